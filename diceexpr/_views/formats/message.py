"""Displays as one message of a greatest length: plain text, or Markdown for Discord."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from diceexpr._text import abridged
from diceexpr._views.blocks import Line, Note, Refusal
from diceexpr._views.displays import Display
from diceexpr._views.formats.text import FEWEST_ROWS, MOST_ROWS, laid_out
from diceexpr._views.layout.screen import Screen, wrapped

_ROW_CHOICES = (MOST_ROWS, 24, 18, 13, 9, FEWEST_ROWS)
_SHORTEST_CUT = 24  # A line cut shorter than this would say nothing.
_SHORTEST_ROLL = 120  # Its title and its total, at the two ends, still show.
_UNWRAPPED = Screen(width=10**9)
_BREAK = "\u200b"  # It has no width, and parts a sign from what would give it a meaning.
_MARKUP = re.compile(r"[\\*_~|`\[<]|(?<=\w):(?=/)|:(?=\w+:)|^[-#>+]")
_NUMBERED = re.compile(r"^[0-9]+(?=\.(?:\s|$))")  # It would start a list, and be renumbered.


class _Piece(NamedTuple):
    """One line. A `column` needs letters of one width, and a `message` is the last to be cut."""

    text: str
    kind: Literal["column", "line", "message", "caret"]
    is_roll: bool = False


_Displays = Callable[[], Iterable[Display]]
_Writer = Callable[[Sequence[_Piece]], str]


def text_message(displays: _Displays, screen: Screen, longest: int | None) -> str:
    def write(pieces: Sequence[_Piece]) -> str:
        lines = (line for piece in pieces for line in wrapped(piece.text, screen.width))
        return "\n".join(lines).strip("\n")

    return _fitted(displays, screen, longest, write)


def discord_message(displays: _Displays, screen: Screen, longest: int) -> str:
    return _fitted(displays, screen, longest, _for_discord)


def _for_discord(pieces: Sequence[_Piece]) -> str:
    """Discord has no tables, so columns go in a code block, which no backtick may close."""
    parts: list[str] = []
    for is_code, group in groupby(pieces, lambda piece: piece.kind in ("column", "caret")):
        lines = [piece.text for piece in group]
        if not is_code:
            parts += map(_escaped, lines)
        elif code := "\n".join(lines).strip("\n").replace("`", f"`{_BREAK}"):
            parts.append(f"```\n{code}\n```")
    return "\n".join(parts).replace("@", f"@{_BREAK}")


def _escaped(line: str) -> str:
    return _NUMBERED.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", line.strip()))


def _fitted(displays: _Displays, screen: Screen, longest: int | None, write: _Writer) -> str:
    """Return the fullest message that fits: with fewer bars, or failing that with lines cut."""
    pieces: list[_Piece] = []
    for rows in _ROW_CHOICES:
        fuller, pieces = pieces, list(_pieces(displays(), screen, rows))
        text = write(pieces)
        if longest is None or _length(text) <= longest:
            return text
        if pieces == fuller and _length(text) > 4 * longest:
            break
    limit = longest or 0
    rooms = range(limit + 1)
    too_much = bisect_left(rooms, True, key=lambda n: _length(write(_cut(pieces, n))) > limit)
    return write(_cut(pieces, too_much - 1)) if too_much else ""


def _length(text: str) -> int:
    """Count as a chat's own script would, where an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def _pieces(displays: Iterable[Display], screen: Screen, rows: int) -> Iterator[_Piece]:
    for number, display in enumerate(displays):
        if number and not display.is_listing:
            yield _Piece("", "column")
        for block, lines in laid_out(display, screen, rows):
            if not isinstance(block, Note | Refusal):
                kind: Literal["line", "column"] = "line" if isinstance(block, Line) else "column"
                is_roll = isinstance(block, Line) and not block.comment
                yield from (_Piece(line, kind, is_roll) for line in lines)
            elif any(lines):  # A chat wraps sentences by itself.
                error = block.error if isinstance(block, Refusal) else None
                text = block.text + (error._place() if error else "")
                yield _Piece(_UNWRAPPED.legible(text), "message")
                carets = error._caret_lines(screen.width) if error else ()
                yield from (_Piece(line, "caret") for line in carets)


def _cut(pieces: Sequence[_Piece], room: int) -> list[_Piece]:
    """Return what fits in some room. The messages come last, and may take half of it."""
    body = [piece for piece in pieces if piece.kind in ("column", "line")]
    messages = list(dict.fromkeys(piece for piece in pieces if piece.kind == "message"))
    messages = _first(messages, max(room // 2, room - _size(body)), "notes")
    room -= _size(messages)
    return [*_first(_with_shorter_rolls(body, room), room, "lines"), *messages]


def _with_shorter_rolls(body: list[_Piece], room: int) -> list[_Piece]:
    """Return the lines with dice left out of long rolls, so that more totals fit."""
    head = body[:room]  # No later line can fit.

    def size(most: int) -> int:
        return sum(min(len(it.text), most if it.is_roll else room) + 1 for it in head)

    choices = range(_SHORTEST_ROLL + 1, room)
    most = _SHORTEST_ROLL + bisect_left(choices, True, key=lambda n: size(n) > room)
    cut = (it._replace(text=abridged(it.text, most)) if it.is_roll else it for it in head)
    return [*cut, *body[len(head) :]]


def _size(pieces: Iterable[_Piece]) -> int:
    return sum(len(piece.text) + 1 for piece in pieces)


def _first(pieces: Sequence[_Piece], room: int, what: str) -> list[_Piece]:
    """Return the first pieces that fit, and a line that counts the rest."""
    kept: list[_Piece] = []
    for piece in pieces:
        if len(piece.text) >= room:
            # Both ends stay, as a roll's total is its last.
            if piece.kind != "column" and room >= _SHORTEST_CUT and not kept:
                kept.append(piece._replace(text=abridged(piece.text, room)))
            break
        kept.append(piece)
        room -= len(piece.text) + 1
    left = len(pieces) - len(kept)
    rest = f"({left:,} more {what[:-1] if left == 1 else what} left out)"
    return [*kept, _Piece(rest, "line")] if left else kept
