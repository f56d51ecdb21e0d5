"""The margins of figures that were counted from random rolls. Each is a half-width at 95%."""

from collections.abc import Collection
from dataclasses import replace
from math import sqrt

from diceexpr._numbers import Exact
from diceexpr._results.moments import Moments

_Z = 1.96
_WIDEST_SPAN = 10**300


def chance_margin(chance: float, samples: int) -> float:
    """Return the distance to the further end of Wilson's interval.

    Unlike the textbook's margin, it holds for a chance near 0 or 1, and is never 0.
    """
    pull = _Z**2 / samples
    half_width = sqrt(pull * chance * (1 - chance) + pull**2 / 4)
    return (half_width + pull * abs(chance - 0.5)) / (1 + pull)


def widest_margin(samples: int) -> float:
    """Return a bound on the margin of every chance."""
    return min(_Z / 2 / sqrt(samples), 1)


def sample_moments(seen: Moments, values: Collection[Exact], samples: int) -> Moments:
    """Return what the figures of some rolls say of the roll itself. They do not bound its range."""
    assert seen.mean is not None
    assert seen.variance is not None
    span = max(values) - min(values) or 1
    if samples < 2 or not 1 / _WIDEST_SPAN < span < _WIDEST_SPAN:
        reason = "The mean of these rolls cannot be given a margin."
        return Moments(None, None, None, None, bounds_exact=False, why_missing=reason)
    variance = seen.variance * samples / (samples - 1)
    found = Moments(seen.mean, variance, None, None, exact=False, bounds_exact=False)
    if all(value in (0, 1) for value in values):
        return replace(found, margin=chance_margin(float(seen.mean), samples))
    student = _Z + 2.5 / (samples - 1.9)  # Close to Student's t, and never far under it.
    usual = student * (found.stdev or 0) / sqrt(samples)
    # Where nearly all rolls are alike, their spread says too little: allow for a few more outliers.
    return replace(found, margin=max(usual, float(span) * _Z**2 / samples))
