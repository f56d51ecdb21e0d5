"""How lucky a total is, where the table of the roll is cheap."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins.roll.memory import remembered

_MOST_WORK = 100_000
_MOST_MEMORY = 8 << 20
_SHARE_OF_BUDGET = 4  # The rest is left for the dice.


class Luck(NamedTuple):
    """The chances of a total this high or higher, and this low or lower."""

    at_least: Fraction
    at_most: Fraction


class CumulativeTable:
    """A table as running totals, so that each look-up is a bisection."""

    def __init__(self, table: dx.Distribution) -> None:
        self._values = list(table.counts)
        self._ways_below = [0, *accumulate(table.counts.values())]

    def luck(self, total: Exact) -> Luck:
        ways = self._ways_below[-1]
        below = self._ways_below[bisect_left(self._values, total)]
        up_to = self._ways_below[bisect_right(self._values, total)]
        return Luck(Fraction(ways - below, ways), Fraction(up_to, ways))


def cheap_odds(expr: dx.Expr, engine: dx.Engine, work: int) -> CumulativeTable | None:
    """Return the odds of a roll that began with this much work left, if they are cheap numbers.

    This also refuses a roll that can go wrong, such as `1d6/(1d2-1)`, whatever comes up.
    """
    allowance = max(1, min(_MOST_WORK, work // _SHARE_OF_BUDGET))
    if engine.budget.work_left < allowance:
        return None
    return remembered(_odds_if_any, expr, engine.limited(work=allowance, memory=_MOST_MEMORY))


def _odds_if_any(expr: dx.Expr, engine: dx.Engine) -> CumulativeTable | None:
    try:
        table = engine.evaluate(expr)
    except dx.LimitError:
        return None
    return CumulativeTable(table) if isinstance(table, dx.Distribution) else None
