"""Sharing a roll's totals among rows, in order, as near as can be to their weights.

A layout is the list of its cuts: row i gets the totals from cut i up to, but not including, cut
i+1. Chances are whole numbers on one scale, so that every comparison is exact.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise

import diceexpr as dx
from diceexpr_plugins._rules.arithmetic import operation_units

_STEPS_PER_UNIT = 3

_Paths = dict[int, tuple[int, int]]
"""For each place of one cut: the least cost of the rows before it, and the cut before."""


class Layout:
    """The layout for ascending numbers, in which no target's chance is off by more than it must.

    A target's chance is set by one cut alone, so each cut goes as near as it can to its ideal
    place. Two cuts may meet, and the number between them then gets no row.
    """

    def __init__(self, weights: Sequence[int], counts: Iterable[int], budget: dx.Budget) -> None:
        below = list(accumulate(counts, initial=0))
        rolled, wanted = below[-1], sum(weights)
        bits = rolled.bit_length(), wanted.bit_length()
        budget.check_table(len(below) + len(weights), sum(bits))
        budget.spend((len(below) + 2 * len(weights)) * operation_units("*", *bits, whole=True))
        self._budget = budget
        self._scale = rolled * wanted
        self._step_units = operation_units("*", sum(bits), sum(bits), whole=True)
        self._below = [count * wanted for count in below]
        self._shares = [weight * rolled for weight in weights]
        self._ideals = list(accumulate(self._shares))

    @property
    def floor(self) -> Fraction:
        """A quick bound under `error`."""
        return self.error

    @property
    def error(self) -> Fraction:
        """The least that the largest gap can be."""
        return Fraction(self._least_gap, self._scale)

    @cached_property
    def chances(self) -> list[Fraction]:
        """The chance of each row, between the best `cuts`."""
        self._budget.spend(len(self._shares) * 4 * self._step_units)
        ends = (self._below[cut] for cut in self.cuts)
        return [Fraction(high - low, self._scale) for low, high in pairwise(ends)]

    @cached_property
    def cuts(self) -> list[int]:
        return [0, *map(self._nearest, self._ideals)]

    @cached_property
    def _least_gap(self) -> int:
        places = zip(self.cuts[1:], self._ideals, strict=True)
        return max(abs(self._below[cut] - ideal) for cut, ideal in places)

    def _nearest(self, ideal: int) -> int:
        cut = bisect_left(self._below, ideal)
        over, under = self._below[cut] - ideal, ideal - self._below[cut - 1]
        # A tie goes toward the nearer end, so that a symmetric roll gets a symmetric table.
        return cut - (under < over or (under == over and 2 * ideal < self._scale))


class FullLayout(Layout):
    """The layout that gives every row a total, with the least gap between a row and its share."""

    @property
    def _slack(self) -> int:
        return len(self._below) - 1 - len(self._shares)

    @property
    def floor(self) -> Fraction:
        """Some row takes the likeliest total, and each takes one."""
        steps = [high - low for low, high in pairwise(self._below)]
        gap = max(max(steps) - max(self._shares), min(steps) - min(self._shares), 0)
        return Fraction(gap, self._scale)

    @cached_property
    def cuts(self) -> list[int]:
        """The layout with the least `error`, and among those the least sum of squared gaps."""
        every = self._paths(self._least_gap, lambda cost, gap: cost + gap * gap)
        cuts = [len(self._below) - 1]
        for paths in reversed(every):
            cuts.append(paths[cuts[-1]][1])
        return cuts[::-1]

    @cached_property
    def _least_gap(self) -> int:
        # A narrow search is much the quicker, so widen it until it holds a layout.
        ceiling = self._rounded_gap()
        for bound in (ceiling // 8, ceiling // 2):
            if paths := self._paths(bound, max)[-1]:
                break
        else:
            paths = self._paths(ceiling, max)[-1]
        return paths[len(self._below) - 1][0]

    def _rounded_gap(self) -> int:
        """Return the largest gap if each cut goes as near as it can to its ideal place."""
        below, start, widest = self._below, 0, 0
        for row, (share, ideal) in enumerate(zip(self._shares, self._ideals, strict=True), 1):
            end = min(max(self._nearest(ideal), start + 1), row + self._slack)
            widest, start = max(widest, abs(below[end] - below[start] - share)), end
        return widest

    def _paths(self, bound: int, add: Callable[[int, int], int]) -> list[_Paths]:
        """Return the cheapest paths to each cut in turn, with no gap above `bound`."""
        below, rows = self._below, len(self._shares)
        every: list[_Paths] = []
        reached: _Paths = {0: (0, 0)}
        held = 0
        for row, (share, ideal) in enumerate(zip(self._shares, self._ideals, strict=True), 1):
            # The rows that are left must be able to make up for the drift so far.
            drift = (rows - row) * bound
            first = bisect_left(below, ideal - drift)
            stop = min(bisect_right(below, ideal + drift), row + self._slack + 1)
            moves = []
            for start in reached:
                aim = below[start] + share
                low = max(bisect_left(below, aim - bound), start + 1, first)
                moves.append((start, aim, range(low, min(bisect_right(below, aim + bound), stop))))
            steps = sum(len(ends) for _, _, ends in moves) + 5 * len(moves)
            self._budget.spend(2 + steps * self._step_units // _STEPS_PER_UNIT)
            paths: _Paths = {}
            for start, aim, ends in moves:
                so_far = reached[start][0]
                for end in ends:
                    cost = add(so_far, abs(below[end] - aim))
                    if end not in paths or cost < paths[end][0]:
                        paths[end] = cost, start
            every.append(reached := paths)
            self._budget.check_memory((held := held + len(paths)) * (160 + bound.bit_length() // 3))
            if not paths:
                break
        return every
