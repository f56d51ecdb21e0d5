"""The figures that sum up a roll."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import isqrt, ldexp

from diceexpr._numbers import Exact
from diceexpr._results.shown import shown
from diceexpr._results.strategy import Strategy

_PRECISION_BITS = 128


@dataclass(frozen=True)
class Moments:
    """Mean, variance and range. `min` and `max` are None where the roll has no bound.

    A mean or a variance is None unless it is exact or known to be close: however rare the tail
    that was cut from a table, it can hold any share of either.
    """

    mean: Fraction | None
    variance: Fraction | None
    min: Exact | None
    max: Exact | None
    exact: bool = True
    """False if the mean or the variance is only close, or is missing."""
    bounds_exact: bool = True
    """False if `min` and `max` are only outer bounds."""
    why_missing: str = field(default="", kw_only=True)
    """A sentence on why there is no mean or no variance. Empty if there are both."""
    strategy: Strategy | None = field(default=None, compare=False, kw_only=True)
    """How to play for these figures, if the roll has choices."""
    margin: float | None = field(default=None, kw_only=True)
    """The 95% margin of the mean, if that was estimated from random rolls."""

    def __post_init__(self) -> None:
        if self.mean is None or self.variance is None:
            figure = "mean" if self.mean is None else "variance"
            reason = f"The {figure} is not known, as the tail that was cut could change it."
            object.__setattr__(self, "why_missing", self.why_missing or reason)
            object.__setattr__(self, "exact", False)

    @property
    def stdev(self) -> float | None:
        """The standard deviation, or None if it is missing or past a float's range."""
        if self.variance is None:
            return None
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
