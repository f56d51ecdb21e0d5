"""The figures that sum up a roll."""

from dataclasses import dataclass
from fractions import Fraction
from math import isqrt, ldexp

from diceexpr._numbers import Exact
from diceexpr._results.shown import shown

_PRECISION_BITS = 128


@dataclass(frozen=True)
class Moments:
    """Mean, variance and range. `min` and `max` are None where the roll has no bound."""

    mean: Fraction
    variance: Fraction
    min: Exact | None
    max: Exact | None
    exact: bool = True
    """False if the mean or the variance rests on a cut tail."""
    bounds_exact: bool = True
    """False if `min` and `max` are only outer bounds."""

    @property
    def stdev(self) -> float | None:
        """The standard deviation, or None if it is past a float's range."""
        # The variance can be past a float's range while its root is not, so scale it first.
        top, bottom = self.variance.numerator, self.variance.denominator
        halvings = (top.bit_length() - bottom.bit_length() - _PRECISION_BITS) // 2
        scaled = (top >> 2 * halvings if halvings > 0 else top << -2 * halvings) // bottom
        try:
            return ldexp(isqrt(scaled), halvings)
        except OverflowError:
            return None

    def __repr__(self) -> str:
        return shown(self)
