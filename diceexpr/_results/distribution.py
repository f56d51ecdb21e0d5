"""The exact table of a roll."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import isinf, isnan
from numbers import Real
from operator import index, mul, sub
from typing import Any

from diceexpr._errors import DiceError, DiceValueError, MalformedResultError
from diceexpr._numbers import Exact, exact, ratio
from diceexpr._results.moments import Moments
from diceexpr._results.sampling import sample_moments
from diceexpr._results.shown import shown
from diceexpr._results.strategy import Strategy
from diceexpr._results.table import Table
from diceexpr._tree import Expr


class Distribution(Table[Exact]):
    """A table of numbers.

    The counts of a cut table do not give the roll's mean or variance, so whoever cut it passes what
    they know as `moments`.
    """

    _expression: Expr | None = None
    _true_moments: Callable[[], Moments] | None = None
    """Finds the figures that a cut may hide."""

    def __init__(
        self,
        counts: Mapping[Exact, int],
        *,
        truncated: Exact = 0,
        moments: Moments | None = None,
        strategy: Strategy | None = None,
        sampled: bool = False,
    ) -> None:
        if {*map(type, counts)} - {int, Fraction} or {*map(type, counts.values())} - {int}:
            counts = _converted(counts)
        if not counts or min(counts.values()) <= 0:
            raise DiceValueError("A distribution needs an outcome, and each count must be above 0.")
        self._values = sorted(counts)
        in_order = self._values == list(counts)
        ordered = dict(counts) if in_order else {each: counts[each] for each in self._values}
        super().__init__(ordered, truncated, strategy, sampled)
        if moments:
            self.moments = moments

    @property
    def min(self) -> Exact:
        return self._values[0]

    @property
    def max(self) -> Exact:
        return self._values[-1]

    @property
    def mean(self) -> Fraction | None:
        return self.moments.mean

    @property
    def variance(self) -> Fraction | None:
        return self.moments.variance

    @cached_property
    def moments(self) -> Moments:
        """The figures of the roll itself, and not of a cut table of it."""
        if not self.truncated:
            total, first = self.total, self._weighted_sum(squared=False)
            variance = ratio(self._weighted_sum(squared=True) * total - first**2, total**2)
            seen = Moments(ratio(first, total), variance, self.min, self.max)
            return sample_moments(seen, self._values, self.samples) if self.samples else seen
        if self._true_moments:
            with suppress(DiceError):
                return self._true_moments()
        return Moments(None, None, None, None, bounds_exact=False)

    def _weighted_sum(self, *, squared: bool) -> Exact:
        """Add up each outcome, or its square, times its count, without cancelling at each row."""
        if set(map(type, self._values)) == {int}:
            powers = map(mul, self._values, self._values) if squared else self._values
            return int(sum(map(mul, powers, self._counts.values())))
        power = 2 if squared else 1
        by_denominator: defaultdict[int, int] = defaultdict(int)
        for value, count in self._counts.items():
            by_denominator[value.denominator] += value.numerator**power * count
        terms = [ratio(top, bottom**power) for bottom, top in by_denominator.items()]
        # Adding in pairs keeps the common denominators small until the last few steps.
        while len(terms) > 1:
            terms = [sum(terms[at : at + 2], Fraction(0)) for at in range(0, len(terms), 2)]
        return terms[0]

    def probability(self, value: Exact | float) -> Fraction:
        """Return the chance of exactly this outcome."""
        return ratio(self._counts.get(_exact(value), 0), self.total)

    def at_least(self, value: Exact | float) -> Fraction:
        """Return the chance of this outcome or a higher one."""
        return self._chance(self._values[bisect_left(self._values, _exact(value)) :])

    def at_most(self, value: Exact | float) -> Fraction:
        """Return the chance of this outcome or a lower one."""
        return self._chance(self._values[: bisect_right(self._values, _exact(value))])

    def _chance(self, values: list[Exact]) -> Fraction:
        return ratio(sum(map(self._counts.__getitem__, values)), self.total)

    def rows(self) -> list[dict[str, Exact | float]]:
        """Return a plain dict for each outcome, as `pandas.DataFrame` and `csv.DictWriter` take.

        `value` and `count` are exact. `probability` and `at_least` are floats, and may round.
        """
        total = self.total
        remaining = accumulate(self._counts.values(), sub, initial=total)
        return [
            {"value": value, "count": count, "probability": count / total, "at_least": left / total}
            for (value, count), left in zip(self._counts.items(), remaining, strict=False)
        ]

    def _repr_html_(self) -> str:
        return shown(self, html=True)

    def __getstate__(self) -> dict[str, Any]:
        # Take along the figures that need an engine, and not the engine with all its plugins.
        return {**self.__dict__, "moments": self.moments, "_true_moments": None}


def _converted(counts: Mapping[Any, Any]) -> dict[Exact, int]:
    """Return other kinds of number, such as NumPy's, as Python's own."""
    converted: defaultdict[Exact, int] = defaultdict(int)
    for value, count in counts.items():
        try:
            converted[exact(value if isinstance(value, Real) else index(value))] += index(count)
        except (TypeError, ValueError):
            found = f"{type(value).__name__} to {type(count).__name__}"
            message = f"A Distribution maps numbers to whole counts, not {found}."
            raise MalformedResultError(message) from None
    return converted


def _exact(value: Exact | float) -> Any:
    """Read a float as its decimals, so that 0.1 is 1/10. An infinity compares well as it is."""
    if not isinstance(value, float) or isinf(value):
        return value
    if isnan(value):
        raise DiceValueError("nan is not a number.")
    return exact(value)
