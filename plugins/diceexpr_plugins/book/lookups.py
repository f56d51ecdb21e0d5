"""A random table as a lookup, and the slips in its ranges."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import diceexpr as dx
from diceexpr.helpers import abridged, printable
from diceexpr_plugins.book.passages import Passage
from diceexpr_plugins.book.tables import Row, Table

_NO_ROW = "(no row)"
_QUOTES = str.maketrans('"“”', "'''")
_MOST_TOTALS = 10_000


def lookup(table: Table, engine: dx.Engine) -> tuple[dx.Expr, list[dx.Slip]]:
    """Return a tree in which every total has a word: that of its first row, if it has any."""
    subject = replace(engine.parse(_as_thrown(table), dialect="rulebook"), notes=())
    odds = engine.limited(outcomes=_MOST_TOTALS).distribution(subject)
    totals = [int(total) for total in odds.counts]
    rows, slips = table.rows, []
    holders: list[list[int]] = [[] for _ in totals]
    # With a modifier, as in `d20 + level`, any row may be reached.
    is_modified = re.search(r"[-−–+] ?[^\W\d]{2}|\bplus\b", table.heading)
    for place, row in enumerate(rows):
        reached = holders[bisect_left(totals, row.low) : bisect_right(totals, row.high)]
        engine.budget.spend(len(reached) + 1)
        for each in reached:
            each.append(place)
        if not reached and not is_modified:
            reach = f"{table.roll} gives {totals[0]} to {totals[-1]}"
            message = f"The row {row.label} cannot be reached: {reach}."
            slips.append(dx.Slip(row.line, "unreachable", message))
    found = []
    for (low, high), places in _runs(totals, holders):
        span = f"{low}" if low == high else f"{low} to {high}"
        if not places:
            line = next((row for row in rows if row.low > high), rows[-1]).line
            slips.append(dx.Slip(line, "gap", f"The {table.roll} table has no row for {span}."))
        elif places[1:]:
            first, second = (rows[place] for place in places[:2])
            message = f"The rows {first.label} and {second.label} both hold {span}."
            slips.append(dx.Slip(second.line, "overlap", message))
        found.append(((low, high), dx.Word(_word(rows[places[0]]) if places else _NO_ROW)))
    slips = [replace(each, message=printable(abridged(each.message, 200))) for each in slips]
    return dx.Lookup(subject, tuple(found)), slips


def _as_thrown(table: Table) -> str:
    """Return the roll, as the table's own rows show that its dice are read."""
    ends = [end for row in table.rows for end in (row.low, row.high)]
    roll = table.roll.lower().removeprefix("1") if table.roll[1] in "dD" else table.roll
    if re.fullmatch(r"d(44|66|88)", roll) and min(ends) >= 11:
        return f"1d{roll[1]}*10 + 1d{roll[1]}"
    if roll in ("d10", "d100", "d%", "d1000") and min(ends) == 0 and max(ends) % 10 == 9:
        return f"{roll} - 1"
    return table.roll


def _runs(
    totals: Sequence[int], holders: Sequence[list[int]]
) -> Iterator[tuple[tuple[int, int], list[int]]]:
    for places, run in groupby(zip(totals, holders, strict=True), key=lambda pair: pair[1]):
        alike = [total for total, _ in run]
        yield (alike[0], alike[-1]), places


def _word(row: Row) -> str:
    texts = filter(None, (Passage(cell).text for cell in row.cells))
    return "; ".join(texts).translate(_QUOTES) or row.label
