"""Dialects that read a whole text: which one a text is in, and what it finds there."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from diceexpr._errors import DiceError
from diceexpr._extensions.guard import Entry, Guard, blame
from diceexpr._limits import Limits, exceeded
from diceexpr._results.outputs import Output
from diceexpr._text import printable
from diceexpr._tree.traversal import check_depth

SUFFIX = ".dice"


def dialect_of(
    text: str, file: str | None, dialects: Iterable[Entry], is_native: Callable[[], bool]
) -> Entry | None:
    """Return the dialect that claims a file's suffix, or else knows a text that is not ours."""
    name = (file or "").lower()
    if name.endswith(SUFFIX):
        return None
    readers = [entry for entry in dialects if entry.item.whole_text]
    for entry in readers:
        if name.endswith(tuple(entry.item.suffixes)):
            return entry
    for entry in readers:
        with Guard(entry):
            is_known = entry.item.recognizes and entry.item.recognizes(text)
        if is_known:
            return None if is_native() else entry
    return None


def outputs_of(
    entry: Entry, text: str, file: str | None, limits: Limits, engine: object
) -> Iterator[Output]:
    """Yield what a dialect finds. A refusal that it raises is the last output."""

    def in_file(error: DiceError | None) -> DiceError | None:
        if error and (origin := error._origin) and origin.file is None and origin.text == text:
            error._origin = origin._replace(file=file)
        return error

    name = entry.item.name
    try:
        if len(text) > limits.document:
            raise exceeded(limits, "document")
        with Guard(entry):
            for output in entry.item.function(text, engine):
                if not isinstance(output, Output):
                    raise blame(entry, f"it yielded {type(output).__name__}, not an Output.")
                if output.expression:
                    check_depth(output.expression, limits)
                title = output.title and printable(output.title)
                yield replace(output, title=title, error=in_file(output.error), _dialect=name)
    except DiceError as error:
        in_file(error)
        line = error.line or 1
        yield Output(text.split("\n", line)[line - 1], line, error=error, _dialect=name)
