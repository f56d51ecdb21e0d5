"""The chat line: the expression with its dice written in, the total and the luck."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import diceexpr as dx
from diceexpr.helpers import abridged, tally
from diceexpr_plugins.roll.luck import Luck
from diceexpr_plugins.roll.marks import Shown, listed, shown_text, value_text
from diceexpr_plugins.roll.record import Discarded, Event, Picked, Value, discarded_in
from diceexpr_plugins.roll.shares import Shares, label_totals

_WIDTH = 1_799
_TOTAL_WIDTH = 400
_TALLY_WIDTH = 1_000
_LONGEST_TABLE = 120
_ROWS_LEFT_OUT = (((None, None), dx.Label(dx.Word(""), "~")),)
_WORD_WIDTH = 60  # Of one die or one label, in a line that has to be abridged.
_PERCENT_STEPS = tuple(Fraction(1, 10**decimals) for decimals in range(5))
# A word hides what it holds. Every term ends in a digit or a bracket, and no negative face
# follows one.
_MARKS = re.compile(r'(?:""\[=|\[)(?P<slot>[0-9]+)\]|"[^"]*"|(?P<sign>(?<=[0-9\])}])[-+])')


class _Slot(NamedTuple):
    """What is written at one place in the expression."""

    events: Sequence[Shown] = ()
    label: str | None = None
    call: str = ""


class Layout:
    """An expression, with a place in it for each event."""

    def __init__(self, expr: dx.Expr, events: Sequence[Event]) -> None:
        by_node: defaultdict[int, list[Shown]] = defaultdict(list)
        for event in events:
            if not isinstance(event, Discarded | Picked):
                by_node[id(event.node)].append(event)
        self._slots: list[_Slot] = []
        self._template = str(_with_slots(expr, by_node, self._slots)).replace('..: ""[~]', "...")

    def pieces(self, word_width: int = _WORD_WIDTH) -> Iterator[str | Sequence[Shown]]:
        """Yield its text, and between that what happened at each place."""
        done = 0
        for mark in _MARKS.finditer(self._template):
            yield self._template[done : mark.start()]
            done = mark.end()
            if not mark["slot"]:
                yield f" {mark[0]} " if mark["sign"] else abridged(mark[0], word_width)
                continue
            events, label, call = self._slots[int(mark["slot"])]
            yield call if label is None else f"[{abridged(label, word_width)}]"
            if events:
                yield events
        yield self._template[done:]


def chat_line(
    expr: dx.Expr, events: Sequence[Event], total: Value, luck: Luck | None, shares: Shares
) -> str:
    remarks = [_shares_text(shares)] if any(shares) else []
    if discarded := sum(len(throw.values) for throw in discarded_in(events)):
        remarks.append(f"{discarded:,} discarded by given")
    if luck is not None and min(luck) < 1:  # A constant has no luck.
        remarks.append(f"luck: {_luck_text(luck)}")
    is_pool = isinstance(total, tuple)
    shown = abridged(tally(total), _TALLY_WIDTH) if is_pool else value_text(total, _TOTAL_WIDTH)
    ending = f" = {shown}"
    ending += f" ({'; '.join(remarks)})" if remarks else ""
    return _workings(expr, events, _WIDTH - len(ending)) + ending


def _shares_text(shares: Shares) -> str:
    totals = list(label_totals(shares).items())
    totals += [("unlabelled", shares[()])] if shares.get(()) else []
    texts = (f"{abridged(label, _WORD_WIDTH)}: {value_text(n, _WORD_WIDTH)}" for label, n in totals)
    return listed(texts, len(totals), _TOTAL_WIDTH)


def _luck_text(luck: Luck) -> str:
    chance = min(luck)
    if chance > Fraction(1, 2):
        return "median"
    # Two figures, rounded up: "top 0.0001%" is still true of a far rarer roll, and is never 0%.
    step = next((step for step in _PERCENT_STEPS if chance * 10 >= step), _PERCENT_STEPS[-1])
    percent = max(1, math.ceil(chance * 100 / step)) * step
    return f"{'top' if chance == luck.at_least else 'bottom'} {dx.constant(percent)}%"


def _workings(expr: dx.Expr, events: Sequence[Event], width: int) -> str:
    """Write the expression with its dice, showing fewer and fewer of each until it fits."""
    layout = Layout(expr, events)
    for room, word_width in _attempts(width):
        line = ""
        for piece in layout.pieces(word_width):
            line += piece if isinstance(piece, str) else f" ({shown_text(piece, room, word_width)})"
            if len(line) > width:
                break
        else:
            return line
    return abridged(line, width)


def _attempts(width: int) -> Iterator[tuple[int, int]]:
    """Yield the room for the dice of each node, and for each word: in full, then ever less."""
    yield width, width
    room = width
    while room := room * 3 // 4:
        yield room, _WORD_WIDTH


def _with_slots(node: dx.Expr, events: Mapping[int, list[Shown]], slots: list[_Slot]) -> dx.Expr:
    """Put a numbered label wherever text goes, so that the core's printer lays out the rest."""
    own = events.get(id(node), ())
    if isinstance(node, dx.Expansion | dx.Aim):
        return _stand_in(_Slot(own, call=node.call), slots)
    if isinstance(node, dx.Dice) and node.alias:  # It is a table of odds, with no dice to show.
        return _stand_in(_Slot(call=node.alias), slots)
    rebuilt = node.with_children([_with_slots(child, events, slots) for child in node.children])
    if isinstance(rebuilt, dx.Lookup) and _is_long_list(rebuilt.children[1:]):
        return dx.Lookup(rebuilt.subject, _ROWS_LEFT_OUT)
    if isinstance(rebuilt, dx.Label):
        slots.append(_Slot(label=rebuilt.text))
        rebuilt = rebuilt.operand
    elif own or isinstance(node, dx.Dice | dx.Name | dx.Computed):
        slots.append(_Slot(own))
    else:
        return rebuilt
    return dx.Label(rebuilt, str(len(slots) - 1))


def _stand_in(slot: _Slot, slots: list[_Slot]) -> dx.Expr:
    slots.append(slot)
    return dx.Label(dx.Word(""), f"={len(slots) - 1}")


def _is_long_list(rows: Sequence[dx.Expr]) -> bool:
    """Say whether a table has only words, and so many that they would bury the one that came up."""
    words = [row.text for row in rows if isinstance(row, dx.Word)]
    return len(words) == len(rows) and sum(len(word) + 8 for word in words) > _LONGEST_TABLE
