"""Counting outcomes as they come, within the budget."""

import sys
from collections.abc import Hashable, Iterable, Sequence
from math import gcd
from typing import Generic, TypeVar

import diceexpr as dx
from diceexpr_plugins._exact.algebra import prices

_Key = TypeVar("_Key", bound=Hashable)
HASH_BITS = sys.hash_info.modulus.bit_length() - 1
"""Integers of this size all have different hashes."""


class Tally(dict[_Key, int]):
    """Counts that start from 0.

    Every multiple of 2**61-1 has the same hash, and a dict of them takes quadratic time. So each
    key that shares a hash is charged for, steeply enough to cover looking it up again and again.
    """

    def __init__(self, budget: dx.Budget) -> None:
        self._budget = budget
        self._hashes: dict[int, int] = {}

    def __missing__(self, key: _Key) -> int:
        if not isinstance(key, int) or key.bit_length() > HASH_BITS:
            code = hash(key)
            self._hashes[code] = crowd = self._hashes.get(code, 0) + 1
            self._budget.spend(1 + crowd**3 // 1000)
        return 0


class Mixture(Generic[_Key]):
    """The counts of outcomes over several cases, each case scaled to its weight."""

    def __init__(self, budget: dx.Budget) -> None:
        self.counts: Tally[_Key] = Tally(budget)
        self._budget = budget
        self._scale = 1  # What one unit of weight is worth in `counts`.

    def add_rows(
        self, weight: int, keys: Iterable[_Key], counts: Sequence[int], total: int, width: int = 0
    ) -> None:
        """Add a case whose counts are out of `total`, and whose keys take `width` bits."""
        if self._scale % total:
            growth = total // gcd(total, self._scale)
            self._scale *= growth
            self._pay(len(self.counts), self._scale.bit_length(), growth.bit_length(), width)
            for key in self.counts:
                self.counts[key] *= growth
        factor = weight * (self._scale // total)
        self._pay(len(counts), factor.bit_length(), total.bit_length(), width)
        mixed = self.counts
        for key, count in zip(keys, counts, strict=True):
            mixed[key] += count * factor

    def _pay(self, rows: int, left_bits: int, right_bits: int, width: int) -> None:
        self._budget.check_table(max(rows, len(self.counts)), left_bits + right_bits + width)
        self._budget.spend(3 + rows * width // 2000 + prices.products(rows, left_bits, right_bits))
