"""Answers that set rolls side by side."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from diceexpr._answers.answer import Answer, Compared
from diceexpr._answers.questions import Question, with_columns
from diceexpr._answers.request import Request, Solver
from diceexpr._budget import Budget, table_bytes
from diceexpr._errors import DiceValueError
from diceexpr._numbers import Exact
from diceexpr._results.comparison import compare
from diceexpr._results.distribution import Distribution
from diceexpr._results.outcomes import Odds
from diceexpr._tree import Expr


def comparisons(request: Request, questions: Sequence[Question], solve: Solver) -> Iterator[Answer]:
    """Yield each refusal, and one comparison of the other questions for each setting."""
    [whole] = with_columns([_together(questions)])
    if refusal := request.too_large(whole):
        yield refusal
        return
    # A line that is no roll at all, such as a heading, is refused once and left out of a sweep.
    rolls, first = [], next(whole.settings())
    for each in questions:
        check = request.answer(each, first, lambda _, e: request.engine._lowered(e))
        if check.error:
            yield Answer(Question(each.input, each.line, each.title, error=check.error))
        else:
            rolls.append(each)
    if len(rolls) > 1:
        for setting in whole.settings():
            yield from _compared(request, whole, rolls, setting, solve)
    elif len(questions) < 2 and len(rolls) == len(questions):
        refused = DiceValueError("Give at least two rolls to compare.")
        yield Answer(Question(whole.input, error=refused))


def _together(questions: Sequence[Question]) -> Question:
    return Question(
        _joined(questions),
        fixed={name: value for each in questions for name, value in each.fixed.items()},
        sweeps={name: values for each in questions for name, values in each.sweeps.items()},
        dialect=questions[0].dialect,
    )


def _joined(questions: Sequence[Question]) -> str:
    return " vs ".join(each.input for each in questions)


def _compared(
    request: Request,
    whole: Question,
    rolls: Sequence[Question],
    setting: Mapping[str, Exact],
    solve: Solver,
) -> Iterator[Answer]:
    engine, held = request.engine, 0
    tables: list[Odds] = []

    def tabulate(answer: Answer, expr: Expr) -> Odds:
        nonlocal held
        if not isinstance(table := solve(answer, expr), Odds):
            raise DiceValueError("Only tables can be compared, and this evaluator gives none.")
        if tables and _kind(table) != _kind(tables[0]):
            kinds = f"This gives {_kind(table)}, and the first roll gives {_kind(tables[0])}"
            raise DiceValueError(f"{kinds}, so they cannot be compared.")
        # All the tables are held at once, so they share the memory limit.
        size = table_bytes(len(table.counts), table.total.bit_length())
        engine.budget.check_memory(held + size)
        held += size
        tables.append(table)
        return table

    sides = []
    for roll in rolls:
        attempt = request.answer(roll, setting, tabulate)
        if attempt.error:
            attempt._question = whole  # It is a row of that sweep.
            yield attempt
        else:
            sides.append(attempt)
    # The rows of a sweep share their columns, so each needs every roll.
    if len(sides) >= (len(rolls) if whole.sweeps else 2):
        yield _comparison(whole, sides, engine.budget)


def compared_where_possible(request: Request, answers: Iterable[Answer]) -> Iterator[Answer]:
    """Yield comparisons of the outputs that have the same kind and sweeps, and the rest alone."""
    kinds: dict[object, list[list[Answer]]] = {}
    for key, group in groupby(answers, lambda answer: id(answer._question)):
        output = list(group)
        tables = [each._found for each in output if isinstance(each._found, Odds)]
        sweeps = tuple((name, *values) for name, values in output[0]._question.sweeps.items())
        kind = (_kind(tables[0]), sweeps) if len(tables) == len(output) else key
        kinds.setdefault(kind, []).append(output)
    for outputs in kinds.values():
        if len(outputs) == 1:
            yield from outputs[0]
            continue
        [whole] = with_columns([_together([output[0]._question for output in outputs])])
        for sides in zip(*outputs, strict=True):
            yield _comparison(whole, sides, request.engine.budget)


def _comparison(whole: Question, sides: Sequence[Answer], budget: Budget) -> Answer:
    questions = [side._question for side in sides]
    answer = Answer(whole, {name: at for side in sides for name, at in side.parameters.items()})
    answer.input = _joined(questions)
    answer._note(f"{side.title or side.input}: {note}" for side in sides for note in side.notes)
    with answer._attempt():
        tables = [side.result for side in sides]
        answer._found = Compared(tables, questions, compare(tables, budget))
    return answer


def _kind(table: Odds) -> str:
    if isinstance(table, Distribution):
        return "numbers"
    return f"a record of {', '.join(table.fields)}" if table.fields else "words"
