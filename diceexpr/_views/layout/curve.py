"""Reading chances and quantiles off a table, however long it is."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from itertools import accumulate

from diceexpr._numbers import Exact, simplest
from diceexpr._results.distribution import Distribution
from diceexpr._results.outcomes import Outcomes
from diceexpr._views.layout.cells import Chance, chance
from diceexpr._views.layout.margins import SamplingError

# A running total for every row would double the memory of a table with huge counts.
_BLOCK = 128


def heading(view: str) -> str:
    return "chance" if view == "exactly" else view.replace("-", " ")


def slack_of(*tables: Distribution | Outcomes) -> float:
    """Return the most by which cut tails, or luck, can move a chance; 0 only if they cannot."""
    if samples := [table.samples for table in tables if table.samples]:
        return SamplingError(min(samples))  # It holds for the chance that one beats another, too.
    cut = sum(table.truncated for table in tables if table.truncated and not _is_constant(table))
    return max(float(cut), 1e-300) if cut else 0


def _is_constant(table: Distribution | Outcomes) -> bool:
    """Say whether the roll's true range is one value, so that no cut can have hidden another."""
    if isinstance(table, Outcomes) or len(table.counts) > 1:
        return False
    return table.moments.min == table.moments.max == table.min


class Curve:
    """A table with running totals."""

    def __init__(self, table: Distribution) -> None:
        self.table = table
        self.values = table._values
        self._slack = slack_of(table)
        self._counts = counts = list(table.counts.values())
        blocks = (sum(counts[start : start + _BLOCK]) for start in range(0, len(counts), _BLOCK))
        self._before_block = list(accumulate(blocks, initial=0))
        self.total = self._before_block[-1]

    def ways(self, low: Exact, high: Exact, view: str) -> int:
        """Count the ways to roll from `low` to `high`, at least `low`, or at most `high`."""
        start = 0 if view == "at-most" else bisect_left(self.values, low)
        stop = len(self.values) if view == "at-least" else bisect_right(self.values, high)
        return self._before(stop) - self._before(start)

    def chance(self, low: Exact, high: Exact, view: str) -> Chance:
        return self.chance_of(self.ways(low, high, view), low, high, view)

    def chance_of(self, ways: int, low: Exact, high: Exact, view: str) -> Chance:
        """Return the chance that `ways` counted, claiming no more than a cut table knows."""
        slack = self._slack
        if slack and ways in (0, self.total) and self._is_settled(low, high, view):
            slack = 0
        return chance(ways, self.total, slack)

    def _is_settled(self, low: Exact, high: Exact, view: str) -> bool:
        """Say whether the roll's true range makes this row certain or impossible."""
        least, most = self.table.moments.min, self.table.moments.max
        holds_least = view == "at-most" or (least is not None and low <= least)
        holds_most = view == "at-least" or (most is not None and high >= most)
        is_under = view != "at-least" and least is not None and high < least
        is_over = view != "at-most" and most is not None and low > most
        return (holds_least and holds_most) or is_under or is_over

    def middle(self, tail: Fraction) -> tuple[Exact, Exact]:
        """Return the ends of what is left when at most this chance is taken off each side."""
        spare = self.total * tail.numerator // tail.denominator
        return self._reaching(spare + 1), self._reaching(self.total - spare)

    def median(self) -> Exact:
        """Return the middle outcome, or the point halfway between the middle two."""
        lower, upper = self._reaching((self.total + 1) // 2), self._reaching(self.total // 2 + 1)
        return lower if lower == upper else simplest(Fraction(lower + upper, 2))

    def _before(self, row: int) -> int:
        block = row // _BLOCK
        return self._before_block[block] + sum(self._counts[block * _BLOCK : row])

    def _reaching(self, ways: int) -> Exact:
        """Return the first outcome at which the running total is this many ways."""
        block = bisect_left(self._before_block, ways) - 1
        start = block * _BLOCK
        running = list(accumulate(self._counts[start : start + _BLOCK]))
        return self.values[start + bisect_left(running, ways - self._before_block[block])]
