"""Lines joined again into running text, wherever a page's width broke them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace

from diceexpr_plugins.book.markup import Line

_BULLET = re.compile(r"[-+*•] ")
_ENDS_IN_DICE = re.compile(r"d[0-9]+$")
_BROKEN_WORD = re.compile(r"[^\W\d][-\xad]$")
_UNFINISHED = re.compile(r"(?:\b(?:plus|or|Hit:)|[+×]|\([^()]*)$")
_CARRIES_ON = re.compile(r"[a-z]{2}|\([0-9]*d[0-9]")
_NO_CELL = re.compile(r"[-−–+×]$|plus$|[^()]*\([^)]*$")
_TAIL = 40


class Passage:
    """The text of some lines, and where in it each of them `starts`."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.lines = list(lines)
        self.starts: list[int] = []
        pieces, length = [], 0
        for line, following in zip(self.lines, [*self.lines[1:], None], strict=False):
            is_broken = following and following.text[0].islower() and _ends(line, _BROKEN_WORD)
            piece = line.text[:-1] if is_broken else f"{line.text} "
            pieces.append(piece.replace("\xad", "").replace("\t", " "))
            self.starts.append(length)
            length += len(pieces[-1])
        self.text = "".join(pieces).rstrip()

    def index_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def line_at(self, offset: int) -> int:
        return self.lines[self.index_at(offset)].number


def continues(passage: Sequence[Line], line: Line) -> bool:
    """Say whether a line is more of the running text above it."""
    last = passage[-1]
    if line.cells or line.is_heading != last.is_heading:
        return False
    if bullet := _BULLET.match(line.text):  # Or the sign of `1d8`, `+ 3`.
        is_listed = passage[0].text.startswith(bullet[0]) and not _ends(last, _UNFINISHED)
        return not is_listed and line.text[2].isdigit() and _ends(last, _ENDS_IN_DICE)
    if not line.opens:
        return True
    # The foot of a page or of a column leaves an empty line in a sentence.
    is_cut = _ends(last, _UNFINISHED) or (_CARRIES_ON.match(line.text) and last.text[-1] != ".")
    return bool(is_cut) and not line.is_heading


def with_cells(line: Line) -> Line:
    """Return a line as a row of a table, if tabs or pipes make it one."""
    mark = "|" if line.text.startswith("|") or " | " in line.text else "\t"
    if mark not in line.text:
        return line
    texts = [each.strip() for each in line.text.strip("|").split(mark)]
    if mark == "\t" and any(_NO_CELL.match(each) for each in texts if each not in "-–"):
        return line  # These tabs stand for spaces.
    return replace(line, cells=[[Line(line.number, each)] if each else [] for each in texts])


def _ends(line: Line, ending: re.Pattern[str]) -> bool:
    return bool(ending.search(line.text[-_TAIL:]))
