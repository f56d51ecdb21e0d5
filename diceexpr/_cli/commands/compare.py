"""`diceexpr compare`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

import click

from diceexpr._cli.batch import Batch
from diceexpr._cli.evaluation import evaluated
from diceexpr._cli.flags import ExpressionCommand, expression_flags, view_flag
from diceexpr._cli.inputs import Line
from diceexpr._cli.plot import plot_flag
from diceexpr._engine.budget import table_bytes
from diceexpr._numbers import Exact
from diceexpr._output.answer import Answer, Compared
from diceexpr._results.comparison import compare
from diceexpr._results.distribution import Distribution
from diceexpr._syntax.nodes import Expr

_EXAMPLES = """\b
Examples:
  diceexpr compare 2d6 1d12
  diceexpr compare 4d6kh3 3d6+2 2d6+6 --plot stats.svg
  diceexpr compare "2d20kh1 >= ac" "1d20+3 >= ac" --for ac=10..22
"""


@click.command("compare", cls=ExpressionCommand, epilog=_EXAMPLES)
@view_flag("at-least")
@plot_flag
@expression_flags
@click.pass_context
def command(ctx: click.Context, /, view: str, **flags: Any) -> None:
    """Set two or more rolls side by side, and see which beats which.

    With no EXPR, read expressions from standard input, one a line.
    """
    batch = Batch(ctx, **flags)
    lines = list(batch.lines())
    if len(lines) < 2:
        ctx.fail("Give at least two expressions to compare.")
    batch.write([_answers(batch, lines)], view=view)


def _answers(batch: Batch, lines: Sequence[Line]) -> Iterator[Answer]:
    # A line that is no roll at all, such as a title, is refused once and left out of a sweep.
    rolls = []
    for line in lines:
        check = batch.answer(line, next(batch.settings()), lambda _, e: batch.engine._prepared(e))
        if check.error:
            yield Answer(line.text, line.number, error=check.error)
        else:
            rolls.append(line)
    if len(rolls) > 1:
        for parameters in batch.settings():
            yield from _compared(batch, rolls, parameters)


def _compared(
    batch: Batch, lines: Sequence[Line], parameters: Mapping[str, Exact]
) -> Iterator[Answer]:
    held = 0

    def tabulate(answer: Answer, expr: Expr) -> object:
        nonlocal held
        table = cast(Distribution, evaluated(batch, "distribution", {}, answer, expr))
        # All the tables are held at once, so they share the memory limit.
        size = table_bytes(len(table.counts), table.total.bit_length())
        batch.engine.budget.check_memory(held + size)
        held += size
        return table

    attempts = [batch.answer(line, parameters, tabulate) for line in lines]
    yield from (attempt for attempt in attempts if attempt.error)
    sides = [attempt for attempt in attempts if not attempt.error]
    # The rows of a sweep share their columns, so each needs every roll.
    if len(sides) >= (len(lines) if batch.sweeps else 2):
        inputs = [side.input for side in sides]
        tables = [cast(Distribution, side.result) for side in sides]
        answer = Answer(" vs ".join(inputs), parameters=parameters)
        answer.note(f"{side.input}: {note}" for side in sides for note in side.notes)
        with answer.attempt():
            answer.result = Compared(inputs, compare(tables, batch.engine.budget))
        yield answer
