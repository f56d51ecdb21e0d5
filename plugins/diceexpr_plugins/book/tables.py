"""Finding random tables, and their rows, in cells or in bare lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import NamedTuple

from diceexpr_plugins._rules.printed import SUM, plain
from diceexpr_plugins._rules.spelt_dice import Respelt
from diceexpr_plugins.book.markup import Line
from diceexpr_plugins.book.passages import Passage

_N = r"[-−]?[0-9]{1,4}+"
_RANGE = (
    rf"(?:(?P<up_to>≤|<=|[Uu]p to)|(?P<from>≥|>=)|(?P<under><)|(?P<over>>))? ?(?P<low>{_N})"
    rf"(?:(?: ?(?:-{{1,3}}|[–—−]|\.\.) ?| to )(?P<high>{_N})(?![dD][0-9])\+?"
    r"|(?P<listed>(?:(?:, ?| or )[0-9]{1,2}+(?![\w]))++)"
    r"|(?P<more> ?\+| (?:or|and) (?:more|higher|above|greater|over|up))"
    r"|(?P<less>[-–](?!\S)| (?:or|and) (?:less|lower|fewer|below|under)))?"
)
_RANGE_CELL = re.compile(rf"{_RANGE}[.:*†%]*")
_BARE_ROW = re.compile(rf"(?:[-*•] )?(?P<range>{_RANGE})(?:[.:)]| [-–—])?(?: (?P<text>.*))?")
_FOLD = re.compile(r" (?=[0-9]{1,3}(?:[-–]+[0-9]{1,3})? [^a-z])")
_ROLL = re.compile(SUM)
_BARE_HEADING = re.compile(rf"{SUM}(?:[ :][^.]*)?|[^.]*\({SUM}\):?|(?i:.*\broll\b).*")
_LONGEST_HEADING = 30
_LONGEST_BARE_HEADING = 120
_LONGEST_ROW = 40  # In lines.
_WRAPPED = 30  # A shorter line was not ended by the width of a page.


class Row(NamedTuple):
    low: float
    high: float
    label: str
    line: int
    cells: list[list[Line]]


@dataclass
class Table:
    roll: str
    heading: str
    name: str
    line: int
    rows: list[Row] = field(default_factory=list)

    def takes(self, more: "Table") -> bool:
        """Say whether another table is this one's other half, or its rest under a new heading."""
        return (
            self.roll.lower().removeprefix("1") == more.roll.lower().removeprefix("1")
            and more.rows[0].low > self.rows[0].low
            and more.rows[-1].high > self.rows[-1].high
        )


def tables_at(lines: Sequence[Line], start: int) -> tuple[list[Table], int]:
    """Return the tables that a line is the heading of, and the index of the line after them."""
    read = _in_cells if lines[start].cells else _in_bare_lines
    halves, end = read(lines, start)
    halves = [table for table in halves if table.rows]
    if len({row.label for table in halves for row in table.rows}) < 2:
        return [], start
    return halves, end


def _row(found: re.Match[str], label: str, line: int, cells: list[list[Line]]) -> Iterator[Row]:
    def total(digits: str) -> int:
        return 10 ** len(digits) if digits in ("00", "000") else int(digits.replace("−", "-"))

    low: float = total(found["low"])
    high: float = total(found["high"]) if found["high"] else low
    if found["high"] and found["low"] in ("00", "000"):
        low = 0
    elif found["high"] == "0" and low > 0:
        high = 10
    if found["less"] or found["up_to"] or found["under"]:
        low, high = -inf, high - bool(found["under"])
    elif found["more"] or found["from"] or found["over"] or label.endswith("+"):
        low, high = low + bool(found["over"]), inf
    yield Row(low, high, label, line, cells)
    for each in map(total, re.findall("[0-9]+", found["listed"] or "")):
        yield Row(each, each, label, line, cells)


def _rolls(texts: Sequence[str]) -> dict[int, str]:
    """Return the roll that heads each column that has one."""
    rolls = {place: _ROLL.findall(Respelt(text).text) for place, text in enumerate(texts)}
    return {
        place: plain(found[0])
        for place, found in rolls.items()
        if len(found) == 1 and len(texts[place]) <= _LONGEST_HEADING
    }


def _texts(row: Line) -> list[str]:
    return [Passage(cell).text for cell in row.cells]


def _in_cells(lines: Sequence[Line], start: int) -> tuple[list[Table], int]:
    headings = _texts(lines[start])
    rolls = _rolls(headings)
    below = _texts(lines[start + 1]) if rolls and start + 1 < len(lines) else []
    rolls = {
        at: roll for at, roll in rolls.items() if _RANGE_CELL.fullmatch("".join(below[at:][:1]))
    }
    if not rolls:
        return [], start
    # A roll's words are to its right, unless the last column is a roll and the first is not.
    edges = [*rolls, len(headings)]
    columns = {at: slice(at + 1, edge) for at, edge in zip(rolls, edges[1:], strict=True)}
    if edges[-2] == len(headings) - 1 and edges[0]:
        starts = [0, *(at + 1 for at in rolls)]
        columns = {at: slice(first, at) for at, first in zip(rolls, starts, strict=False)}
    tables = {}
    for at, words in columns.items():
        name = ", ".join(filter(None, headings[words]))
        line = lines[start].cells[at][0].number
        tables[at] = Table(rolls[at], headings[at], name, line)
    end = start + 1
    while end < len(lines) and lines[end].cells and (end == start + 1 or not lines[end].opens):
        cells, texts = lines[end].cells, [*_texts(lines[end]), *[""] * len(headings)]
        ranges = {at: _RANGE_CELL.fullmatch(texts[at]) for at in tables}
        if not any(ranges.values()) and _rolls([texts[at] for at in tables]):
            break  # Another heading.
        for at, table in tables.items():
            if found := ranges[at]:
                table.rows += _row(found, texts[at], cells[at][0].number, cells[columns[at]])
            elif table.rows and not texts[at]:
                table.rows[-1].cells.extend(cells[columns[at]])
        end += 1
    return list(tables.values()), end


def _in_bare_lines(lines: Sequence[Line], start: int) -> tuple[list[Table], int]:
    heading = lines[start]
    first = _text(lines[start + 1]) if start + 1 < len(lines) else ""
    if len(heading.text) > _LONGEST_BARE_HEADING or not _BARE_ROW.fullmatch(first):
        return [], start
    heading = replace(heading, text=Respelt(heading.text).text)
    rolls = list(_ROLL.finditer(heading.text))
    if not rolls or not _BARE_HEADING.fullmatch(heading.text):
        return [], start
    tables = []
    for roll, end in zip(rolls, [*(each.start() for each in rolls[1:]), None], strict=True):
        name = heading.text[roll.end() : end] if rolls[0].start() == 0 else ""
        name = name or re.sub(r"(?i)\broll\b.*", "", heading.text[: rolls[0].start()])
        tables.append(Table(plain(roll[0]), roll[0], name.strip(" :(.-–"), heading.number))
    end, (least, most) = start + 1, _ends(rolls[0][0])
    for place in range(start + 1, len(lines)):
        line, rows = lines[place], tables[0].rows
        parts = _FOLD.split(_text(line), len(tables) - 1) if tables[1:] else [_text(line)]
        found = [_BARE_ROW.fullmatch(part) for part in parts]
        is_full = any(table.rows[-1].high >= most for table in tables if table.rows)
        if rows and rows[0].low not in (least, 0, -inf) and not _is_named(heading.text):
            break
        if line.is_heading or place > end + _LONGEST_ROW or (is_full and place > end):
            break
        if found[0] and _is_next(found[0], rows, most if place > end else inf):
            if rows:
                rows[-1].cells[0] += lines[end:place]
            for table, row in zip(tables, found, strict=False):
                if row:
                    cell = [Line(line.number, row["text"])] if row["text"] else []
                    table.rows += _row(row, row["range"], line.number, [cell])
            end = place + 1
        elif line.opens or line.cells or _is_bare_heading(lines, place, least):
            break
    # Prose has dice and numbered lines too. A table under it must span the whole roll.
    spans = [(row.low, row.high) for table in tables for row in table.rows]
    is_whole = spans and min(spans)[0] <= least and max(spans)[1] >= most
    if not (is_whole or _is_named(heading.text)):
        return [], start
    while end < len(lines) and tables[0].rows and _wraps(lines[end - 1], lines[end]):
        tables[0].rows[-1].cells[0].append(lines[end])
        end += 1
    return tables, end


def _text(line: Line) -> str:
    return " ".join(filter(None, _texts(line))) if line.cells else line.text


def _is_next(found: re.Match[str], rows: Sequence[Row], most: float) -> bool:
    """Tell a row from a wrapped line that happens to start with a number, as in `30 feet`."""
    row = next(_row(found, found["range"], 0, []))
    if not rows or row.low == rows[-1].high + 1:
        return True
    is_lower = not (found["text"] or "")[:1].isupper()
    was_lower = Passage(rows[0].cells[0]).text[:1].islower()
    is_like = was_lower or not is_lower or (most == inf and bool(found["high"]))
    return rows[-1].low <= row.low <= most and is_like


def _is_bare_heading(lines: Sequence[Line], place: int, least: int) -> bool:
    """Say whether a line starts another table: by its form, or as the rows start again."""
    row = _BARE_ROW.fullmatch(lines[place + 1].text) if place + 1 < len(lines) else None
    is_wrapped = row and re.match(r"[a-z]+[.,]|(?:hour|minute|round|day|foot)\b", row["text"] or "")
    starts_again = row and not is_wrapped and next(_row(row, "", 0, [])).low <= least
    text = lines[place].text
    return bool(row and (_is_named(text) or (starts_again and _ROLL.search(text))))


def _is_named(heading: str) -> bool:
    """Say whether a line is a roll and the name of a column, as in `d8 Tracks`."""
    roll = _ROLL.match(heading)
    name = heading[roll.end() :].strip(" :") if roll else ""
    return name[:1].isupper() and not re.search(r"[.,]|damage\b", name)


def _ends(roll: str) -> tuple[int, int]:
    """Return about the least and the most that a roll gives, by its dice alone."""
    dice = re.findall(r"([0-9]*)[dD]([0-9]+)", roll.replace("%", "100"))
    counts = [(int(count or 1), int(sides)) for count, sides in dice]
    return sum(count for count, _ in counts), sum(count * sides for count, sides in counts)


def _wraps(last: Line, line: Line) -> bool:
    """Say whether a line is more of a table's last row."""
    if line.opens or line.cells or line.is_heading or _ROLL.match(line.text):
        return False
    is_unfinished = len(last.text) > _WRAPPED and last.text[-1] not in ".!?"
    return line.text[0].islower() or is_unfinished or bool(_RANGE_CELL.fullmatch(last.text))
