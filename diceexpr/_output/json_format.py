"""JSON Lines: one object for each answer, written piece by piece."""

import json
from collections.abc import Iterable, Iterator

from diceexpr._errors import NoSolution
from diceexpr._numbers import exact_text
from diceexpr._output import records
from diceexpr._output.answer import Answer, Candidates, Compared, Rolls
from diceexpr._output.plain import Custom
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments

_encode = json.JSONEncoder(default=exact_text).encode  # A `Fraction` becomes an exact string.


def json_pieces(answers: Iterable[Answer]) -> Iterator[str]:
    for answer in answers:
        yield from _object_pieces(_members(answer))
        yield "\n"


def _members(answer: Answer) -> Iterator[tuple[str, object]]:
    yield "input", answer.input
    yield from records.parameters_record(answer.parameters).items()
    yield from _result_record(answer).items()
    yield "notes", answer.notes
    if isinstance(answer.error, NoSolution):
        yield "reason", answer.error.reason
    elif answer.error:
        yield "error", records.error_record(answer.error)


def _result_record(answer: Answer) -> records.Record:
    match answer.result:
        case Distribution() as table:
            return {"expression": str(answer.expression), **records.table_record(table)}
        case Moments() as moments:
            return {"expression": str(answer.expression), **records.moments_record(moments)}
        case Custom() as result:
            return {"expression": str(answer.expression), **records.custom_record(result)}
        case Rolls(rolls):
            thrown = (roll.as_dict() for roll in rolls)
            return {"expression": str(answer.expression), "rolls": thrown}
        case Compared() as compared:
            return records.comparison_record(compared)
        case Candidates(candidates):
            return {"results": map(records.candidate_record, candidates)}
    return {"results": []} if isinstance(answer.error, NoSolution) else {}


def _object_pieces(members: Iterable[tuple[str, object]]) -> Iterator[str]:
    yield "{"
    for index, (key, value) in enumerate(members):
        yield f"{', ' if index else ''}{_encode(key)}: "
        yield from _array_pieces(value) if isinstance(value, Iterator) else [_encode(value)]
    yield "}"


def _array_pieces(items: Iterator[object]) -> Iterator[str]:
    yield "["
    for index, item in enumerate(items):
        yield f"{', ' if index else ''}{_encode(item)}"
    yield "]"
