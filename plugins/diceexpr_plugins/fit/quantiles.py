"""Sharing a roll's totals among numbers, so that no target's chance is off by more than it must.

A target's chance is set by one cut alone, so each cut goes as near as it can to its ideal place.
Two cuts may meet, and the number between them then gets no row.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise

import diceexpr as dx
from diceexpr_plugins._rules.arithmetic import operation_units


class Quantiles:
    """The best layout for the weights of ascending numbers. Its members are as in `Layouts`."""

    def __init__(self, weights: Sequence[int], counts: Iterable[int], budget: dx.Budget) -> None:
        below = list(accumulate(counts, initial=0))
        rolled, wanted = below[-1], sum(weights)
        bits = rolled.bit_length(), wanted.bit_length()
        budget.check_table(len(below) + len(weights), sum(bits))
        budget.spend((len(below) + 2 * len(weights)) * operation_units("*", *bits, whole=True))
        places = [count * wanted for count in below]
        self._below, self._budget = below, budget
        self.cuts, widest = [0], 0
        for ideal in accumulate(weight * rolled for weight in weights):
            cut = bisect_left(places, ideal)
            over, under = places[cut] - ideal, ideal - places[cut - 1]
            # A tie goes toward the nearer end, so that a symmetric roll gets a symmetric table.
            is_under = under < over or (under == over and 2 * ideal < places[-1])
            self.cuts.append(cut - is_under)
            widest = max(widest, min(over, under))
        self.error = self.floor = Fraction(widest, places[-1])

    @property
    def chances(self) -> list[Fraction]:
        self._budget.spend(2 * len(self.cuts))
        ends = (self._below[cut] for cut in self.cuts)
        return [Fraction(high - low, self._below[-1]) for low, high in pairwise(ends)]
