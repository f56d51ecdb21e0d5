"""The figures of a random value, and the laws that combine them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import isqrt
from operator import add, mul
from typing import Any

from diceexpr.helpers import Exact, bits_in
from diceexpr_plugins.moments.intervals import Interval


@dataclass(frozen=True)
class Figures:
    """The operators are for independent values."""

    mean: Exact
    variance: Exact
    range: Interval
    whole: bool
    """True if the value is sure to be a whole number."""
    cut: Exact = 0
    """That of the tables that these came from."""
    beyond: int = 0
    """A bound on the size of a value just past that cut."""

    @property
    def size(self) -> int:
        """About the largest value that counts for anything."""
        return self.beyond or 1 + abs(int(self.mean)) + isqrt(int(self.variance))

    @property
    def cut_needed(self) -> Fraction:
        """The cut at which the mean and variance are each out by a millionth of itself, or of 1."""
        mean, variance = (
            max(abs(Fraction(each)), Fraction(1)) for each in (self.mean, self.variance)
        )
        return min(mean / self.size, variance / self.size**2) / 10**6

    @property
    def is_close(self) -> bool:
        return not self.cut or self.cut <= self.cut_needed

    @classmethod
    def constant(cls, value: Exact) -> "Figures":
        return cls(value, 0, Interval.of(value, value), value.denominator == 1)

    @property
    def bits(self) -> int:
        """The size of the largest number here, apart from the variance, which is about a square."""
        ends = (end.value for end in (self.range.low, self.range.high))
        sizes = [bits_in(value) for value in (self.mean, *ends) if not isinstance(value, float)]
        return max(*sizes, bits_in(self.variance) // 2)

    def _with(self, other: "Figures", law: Callable[[Any, Any], Any], variance: Exact) -> "Figures":
        """Return the figures of a sum or a product, which differ only in their variance."""
        cut = self.cut + other.cut
        mean, reach = law(self.mean, other.mean), law(self.range, other.range)
        beyond = law(self.size, other.size) if cut else 0
        return Figures(mean, variance, reach, self.whole and other.whole, cut, beyond)

    def __add__(self, other: "Figures") -> "Figures":
        return self._with(other, add, self.variance + other.variance)

    def __mul__(self, other: "Figures") -> "Figures":
        """Var(XY) = Var X Var Y + Var X (E Y)^2 + Var Y (E X)^2."""
        variance = self.variance * (other.variance + other.mean**2) + other.variance * self.mean**2
        return self._with(other, mul, variance)

    def repeated(self, count: "Figures") -> "Figures":
        """Sum N copies: Var = E N Var X + Var N (E X)^2, by the law of total variance."""
        variance = count.mean * self.variance + count.variance * self.mean**2
        return replace(self._with(count, mul, variance), whole=self.whole)


def mixture(cases: Sequence[tuple[int, Figures]], cut: Exact) -> Figures:
    """Return the figures of one of several values, picked by weights with that cut."""
    cut += max(case.cut for _, case in cases)
    total = sum(weight for weight, _ in cases)
    mean = Fraction(sum(weight * case.mean for weight, case in cases), total)
    square = Fraction(sum(weight * (case.variance + case.mean**2) for weight, case in cases), total)
    return Figures(
        mean,
        square - mean**2,
        Interval.union(case.range for _, case in cases),
        whole=all(case.whole for _, case in cases),
        cut=cut,
        beyond=max(case.size for _, case in cases) if cut else 0,
    )
