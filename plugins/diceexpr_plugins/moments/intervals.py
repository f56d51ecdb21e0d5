"""Interval arithmetic that knows whether each end is the true one, or only an outer bound."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import NamedTuple

from diceexpr.helpers import Exact

Extended = Exact | float
"""An exact number or an infinity; never any other float."""


def plus(left: Extended, right: Extended) -> Extended:
    # Python would turn the finite one into a float, which can overflow.
    return left if isinstance(left, float) else right if isinstance(right, float) else left + right


def times(left: Extended, right: Extended) -> Extended:
    if not left or not right:
        return 0
    if isinstance(left, float) or isinstance(right, float):
        return inf if (left > 0) == (right > 0) else -inf
    return left * right


class End(NamedTuple):
    value: Extended
    true: bool = True
    """Whether the value is reached; for an infinity, whether there really is no bound."""

    def __neg__(self) -> "End":
        return End(-self.value, self.true)


@dataclass(frozen=True)
class Interval:
    """The operators are for independent values."""

    low: End
    high: End

    @classmethod
    def of(cls, low: Extended, high: Extended, *, true: bool = True) -> "Interval":
        return cls(End(low, true), End(high, true))

    @classmethod
    def around(cls, ends: Iterable[End]) -> "Interval":
        ends = list(ends)
        return cls(-max(-end for end in ends), max(ends))

    @classmethod
    def union(cls, ranges: Iterable["Interval"]) -> "Interval":
        return cls.around(end for each in ranges for end in (each.low, each.high))

    @property
    def is_true(self) -> bool:
        return self.low.true and self.high.true

    @property
    def loosened(self) -> "Interval":
        return Interval.of(self.low.value, self.high.value, true=False)

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    def __add__(self, other: "Interval") -> "Interval":
        pairs = (self.low, other.low), (self.high, other.high)
        return Interval(*(End(plus(a.value, b.value), a.true and b.true) for a, b in pairs))

    def __mul__(self, other: "Interval") -> "Interval":
        return Interval.around(
            End(times(a.value, b.value), a.true and b.true)
            for a in (self.low, self.high)
            for b in (other.low, other.high)
        )

    def rising(self, function: Callable[[Exact], Exact]) -> "Interval":
        """Apply a function that never falls, and that is unbounded both ways."""
        ends = self.low, self.high
        return Interval(
            *(End(v if isinstance(v, float) else function(v), true) for v, true in ends)
        )

    def reciprocal(self) -> "Interval":
        """Bound 1/x, for an x that is never 0."""
        if self.low.value <= 0 <= self.high.value:
            return ANYTHING
        return Interval.around(
            End(0, False) if isinstance(value, float) else End(Fraction(1, value), true)
            for value, true in (self.low, self.high)
        )

    def confirmed(self, least: Exact, greatest: Exact) -> "Interval":
        """Mark as true the ends that these real outcomes reach."""
        low, high = self.low, self.high
        return Interval(
            End(low.value, low.true or low.value == least),
            End(high.value, high.true or high.value == greatest),
        )


ANYTHING = Interval.of(-inf, inf, true=False)
