"""Running an evaluator for a command, and saying what its result leaves out."""

from collections.abc import Iterator, Mapping

from diceexpr._cli.batch import Batch
from diceexpr._engine.guard import guarded
from diceexpr._errors import LimitError
from diceexpr._limits import Limits, exceeded
from diceexpr._output.answer import Answer, Rolls
from diceexpr._output.plain import Custom, custom
from diceexpr._output.records import error_bound
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments
from diceexpr._results.roll import Roll
from diceexpr._syntax.nodes import Expr


def evaluated(
    batch: Batch, evaluator: str, options: Mapping[str, object], answer: Answer, expr: Expr
) -> Distribution | Moments | Rolls | Custom:
    result = batch.engine.evaluate(expr, evaluator, **options)
    if isinstance(result, Distribution) and batch.format == "csv":
        _check_csv_size(result, answer.input, batch.engine.limits)
    if isinstance(result, Distribution | Moments):
        caveats = list(_caveats(result))
        if batch.format != "text":  # The displays say the same for themselves.
            answer.note(caveats)
        return result
    if isinstance(result, Roll):
        return Rolls(iter([result]))
    # The result's own `as_dict` and `__str__` are the plugin's code too.
    with guarded(batch.engine._registry.find("evaluator", evaluator)):
        return custom(result)


def _check_csv_size(table: Distribution, text: str, limits: Limits) -> None:
    if len(table.counts) * len(text) > limits.memory:
        excess = exceeded(limits, "memory").message
        raise LimitError(f"CSV repeats the input on every row; JSON does not. {excess}")


def _caveats(result: Distribution | Moments) -> Iterator[str]:
    moments = result._moments if isinstance(result, Distribution) else result
    if isinstance(result, Distribution) and result.truncated:
        bound = error_bound(result.truncated)
        yield f"An endless tail was cut: no chance is off by more than about {bound:.1e}."
    if not moments.exact:
        yield "The mean and variance rest on a cut tail, so they leave out the rarest results."
    if not moments.bounds_exact:
        yield "The least and greatest values are outer bounds: the roll may not reach them."
