"""The library's way to answer a whole program."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from textwrap import dedent

from diceexpr._answers.answer import Answer, Candidates
from diceexpr._answers.comparisons import compared_where_possible
from diceexpr._answers.evaluations import evaluating_in_one_call
from diceexpr._answers.questions import Input, Question, parameter_name
from diceexpr._answers.request import Request, Solver
from diceexpr._answers.targets import nearest, read_target
from diceexpr._answers.transformations import joined, transforming
from diceexpr._engine.engine import Engine, default_engine
from diceexpr._errors import DiceValueError
from diceexpr._front_end import worded_for
from diceexpr._limits import Limits
from diceexpr._numbers import Exact, exact
from diceexpr._programs.sweeps import UNITS_PER_SETTING, read_sweep
from diceexpr._text import abridged, printable
from diceexpr._tree import Expr

Values = Exact | float | str | Iterable[Exact | float]


def run(
    text: str,
    *,
    engine: Engine | None = None,
    dialect: str | None = None,
    parameters: Mapping[str, Values] | None = None,
    evaluator: str = "distribution",
    transformer: str | None = None,
    options: Mapping[str, object] | None = None,
    top: int | None = None,
    compare: bool = False,
    only: str | None = None,
    target: Exact | float | str | None = None,
) -> Iterator[Answer]:
    """Yield the answer to each output of a line or a program, at each setting of its parameters.

    A refusal is an answer with an `error`. The whole run is one call, with one budget.

    A parameter is a number, several to sweep, or text such as "10..20". The outputs go to the
    `evaluator`, or to the `transformer` for its `top` candidates, with the `options`. With
    `compare`, those whose tables are of one kind and have the same sweeps are set side by side.
    With `only`, just the outputs whose titles hold that text, in any case, are answered.
    With a `target`, such as "65%" or a mean, a sweep keeps only the nearest value of its last name.
    """
    if not isinstance(text, str):
        raise DiceValueError(f"Expected text, but found {type(text).__name__}.")
    call = (engine or default_engine())._for_call()

    def answers() -> Iterator[Answer]:
        with (start := Answer(Question(text)))._attempt():
            fixed, sweeps = _fixed_and_swept(parameters or {}, call.limits)
            request = Request(call, fixed, sweeps, dialect, transformer)
            request.only = only
            aim = None if target is None else read_target(target)
            if aim and compare:
                raise DiceValueError("Ask for a comparison or a target, not both.")
            listing = _listing(call, transformer, options or {}, top) if transformer else None
        if start.error:
            yield start
            return
        inputs = _inputs(call, text, transformer)
        questions = [question for each in inputs for question in request.questions(each)]
        size = sum(question.size for question in questions if question.expression)
        solve = listing or evaluating_in_one_call(call, evaluator, options or {}, size)
        found = request.answers(questions, solve)
        found = nearest(found, aim) if aim else found
        yield from compared_where_possible(request, found) if compare else found

    return _in_prose(answers())


def _inputs(engine: Engine, text: str, transformer: str | None) -> list[Input]:
    """Return a line or a program; or as from a file, if a transformer joins some of its lines."""
    if "\n" not in text:
        return [Input(text)]
    if transformer and len(text) <= engine.limits.length:
        lines = [Input(line, number) for number, line in enumerate(dedent(text).splitlines(), 1)]
        lines = [line for line in lines if line.text.strip()[:1] not in ("", "#")]
        if len(inputs := list(joined(engine, transformer, lines))) < len(lines):
            return inputs
    return [Input(text, file="")]


def _in_prose(answers: Iterator[Answer]) -> Iterator[Answer]:
    """Word each answer for a chat or a page, and leave the caller's own code as it was."""
    while True:
        with worded_for("prose"):
            answer = next(answers, None)
        if answer is None:
            return
        yield answer


def _listing(engine: Engine, name: str, options: Mapping[str, object], top: int | None) -> Solver:
    """Return a solver whose candidates are all found before the answer is given."""
    if top is not None and top < 1:
        raise DiceValueError("top must be 1 or more.")
    most = top or engine._registry.find("transformer", name).item.top
    stream = transforming(engine, name, options, most)

    def solve(answer: Answer, expr: Expr) -> object:
        found = stream(answer, expr)
        assert isinstance(found, Candidates)
        return found._replace(result=list(found.result))

    return solve


def _fixed_and_swept(
    parameters: Mapping[str, Values], limits: Limits
) -> tuple[dict[str, Exact], dict[str, Sequence[Exact]]]:
    fixed: dict[str, Exact] = {}
    sweeps: dict[str, Sequence[Exact]] = {}
    for typed, given in parameters.items():
        name = parameter_name(typed)
        values = _values(name, given, limits)
        if len(values) == 1 and (isinstance(given, str) or not isinstance(given, Iterable)):
            fixed[name] = values[0]
        else:
            sweeps[name] = values
    return fixed, sweeps


def _values(name: str, given: Values, limits: Limits) -> Sequence[Exact]:
    if isinstance(given, str):
        return read_sweep(name, given, limits)[1]
    too_many = limits.work // UNITS_PER_SETTING + 1  # Enough to be refused, however long it is.
    several = islice(given, too_many) if isinstance(given, Iterable) else [given]
    try:
        values = list(dict.fromkeys(map(exact, several)))
    except (TypeError, ValueError):
        values = []
    if not values:
        raise DiceValueError(f"The parameter '{abridged(printable(name))}' needs a number.")
    return values
