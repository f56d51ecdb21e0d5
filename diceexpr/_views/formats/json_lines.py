"""JSON Lines: one object for each answer, written piece by piece."""

import json
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import cast

from diceexpr._answers.answer import Answer
from diceexpr._errors import DiceError, NoSolution
from diceexpr._numbers import exact_text
from diceexpr._views.results import view_of
from diceexpr._views.view import strategy_fields

_FACTS = ("line", "file", "limit", "instead", "name", "rewrites")


def _plain(value: object) -> object:
    return exact_text(value) if isinstance(value, Fraction) else list(cast(Iterator[object], value))


_encode = json.JSONEncoder(default=_plain).encode


def json_pieces(answers: Iterable[Answer], worded: Callable[[DiceError], str]) -> Iterator[str]:
    for answer in answers:
        yield from _object_pieces(_members(answer, worded))
        yield "\n"


def _members(answer: Answer, worded: Callable[[DiceError], str]) -> Iterator[tuple[str, object]]:
    view = view_of(answer)
    fields = view.fields()
    yield "input", answer.input
    if answer.title and "title" not in fields:  # A plugin's key of that name came first.
        yield "title", answer.title
    if answer.dialect and answer.line and "line" not in fields:
        yield "line", answer.line
    if answer.parameters:
        yield "parameters", {name: exact_text(value) for name, value in answer.parameters.items()}
    if answer.target:
        name, wanted, off_by, outside = answer.target
        figures = {"wanted": exact_text(wanted), "off_by": exact_text(off_by)}
        yield "target", {"name": name, **figures, "outside": outside}
    yield from fields.items()
    yield from strategy_fields(view.strategy()).items()
    # Only now, as a streamed result adds notes and errors while it is written.
    yield "notes", view.notes()
    if isinstance(error := answer.error, NoSolution):
        yield from [("results", [])] if answer._found is None else []
        yield "reason", error.reason
    elif error:
        yield "error", _error_fields(error) | {"message": worded(error)}


def _error_fields(error: DiceError) -> dict[str, object]:
    facts = {key: getattr(error, key, None) for key in _FACTS}
    known = {key: list(fact) if key == "rewrites" else fact for key, fact in facts.items() if fact}
    return {"kind": error.kind, "message": error.message, "column": error.column, **known}


def _object_pieces(members: Iterable[tuple[str, object]]) -> Iterator[str]:
    """Write the members all at once, but for any list that must be streamed."""
    start, ready = "{", dict[str, object]()
    for key, value in members:
        if isinstance(value, Iterator):
            yield start + _encode(ready | {key: []})[1:].removesuffix("[]}")
            yield from _array_pieces(value)
            start, ready = ", ", {}
        else:
            ready[key] = value
    yield start + _encode(ready)[1:]  # The notes come after any such list, so this is not empty.


def _array_pieces(items: Iterator[object]) -> Iterator[str]:
    yield "["
    for index, item in enumerate(items):
        yield f"{', ' if index else ''}{_encode(item)}"
    yield "]"
