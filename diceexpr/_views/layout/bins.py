"""Grouping the outcomes of one or more tables into few enough rows."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import floor
from typing import NamedTuple

from diceexpr._numbers import Exact, bits_in, simplest
from diceexpr._views.layout.curve import Curve
from diceexpr._views.layout.figures import approximate

_TAIL = Fraction(1, 1000)
_ROUND_MULTIPLES = (1, 2, 3, 4, 5, 10, 15, 25)
_READABLE_BITS = 64
_SAMPLE = 8
_ZOOMS = 3


class Bin(NamedTuple):
    """The least and the greatest outcome of a row."""

    low: Exact
    high: Exact


def binned(curves: Sequence[Curve], rows: int) -> list[Bin]:
    """Share out every outcome among at most this many rows (five or more), none of them empty.

    If there are too many outcomes, each thin tail is folded into one row, and the rest go into
    rows of equal width.
    """
    least, most = whole = extent(curves)
    if singles := _singles(curves, whole, rows):
        return singles
    low, high = bulk(curves, _TAIL)
    # A tail narrower than a row is not worth folding: a flat table has no thin tails.
    reach = Fraction(high - low, rows)
    low = least if low - least < reach else low
    high = most if most - high < reach else high
    bins = equal_bins(curves, Bin(low, high), rows - (low > least) - (high < most))
    if bins[0].low > least:
        bins.insert(0, Bin(least, _last_under(curves, bins[0].low)))
    if bins[-1].high < most:
        bins.append(Bin(_first_over(curves, bins[-1].high), most))
    return bins


def extent(curves: Sequence[Curve]) -> Bin:
    return Bin(min(each.values[0] for each in curves), max(each.values[-1] for each in curves))


def bulk(curves: Sequence[Curve], tail: Fraction) -> Bin:
    """Return the stretch that leaves out at most this chance on each side of any curve."""
    lows, highs = zip(*(curve.middle(tail) for curve in curves), strict=True)
    return Bin(min(lows), max(highs))


def equal_bins(curves: Sequence[Curve], stretch: Bin, rows: int) -> list[Bin]:
    """Cover a stretch with at most this many rows, of a round width. They may reach past it."""
    if singles := _singles(curves, stretch, rows):
        return singles
    low, high = stretch
    step = min(_spacing(curve) or high - low for curve in curves)
    # Rows that start under `low`, to line up with round numbers, may need one row more.
    spare = low > extent(curves).low
    bins = [stretch]
    # Far-apart clusters leave most rows unused, so share the rows out again among the clusters.
    for _ in range(_ZOOMS):
        covered = sum(bin.high - bin.low + step for bin in bins)
        steps = _round_quotient(covered, step * (rows - spare - len(bins) + 1))
        start = _aligned(low, steps, step, curves[0]) if spare else low
        finer = _cut(curves, start, high, steps * step, rows)
        bins = finer or bins
        if not finer or len(bins) > rows // 3:
            break
    return bins


def _singles(curves: Sequence[Curve], stretch: Bin, rows: int) -> list[Bin]:
    """Give each outcome in the stretch a row of its own; none if there are too many."""
    values: set[Exact] = set()
    for curve in curves:
        start = bisect_left(curve.values, stretch.low)
        stop = bisect_right(curve.values, stretch.high)
        values.update(curve.values[start : min(stop, start + rows + 1)])
    return [Bin(value, value) for value in sorted(values)] if len(values) <= rows else []


def _spacing(curve: Curve) -> Exact:
    """Estimate the step between outcomes, or 0 for a constant.

    Rows are a whole number of steps wide, or else a smooth curve would look jagged.
    """
    start = max(len(curve.values) // 2 - _SAMPLE // 2, 0)
    sample = curve.values[start : start + _SAMPLE]
    return min((after - before for before, after in pairwise(sample)), default=0)


def _round_quotient(length: Exact, unit: Exact) -> int:
    """Return the first round number of units that covers a length."""
    digits = approximate(length).adjusted() - approximate(unit).adjusted()
    scale: int = 10 ** max(digits - 2, 0)
    multiples = (multiple * decade for decade in (1, 10, 100) for multiple in _ROUND_MULTIPLES)
    return next(each * scale for each in sorted(multiples) if each * scale * unit >= length)


def _aligned(low: Exact, steps: int, step: Exact, curve: Curve) -> Exact:
    """Say where rows this many steps wide should start, at or a little under `low`."""
    if max(bits_in(low), bits_in(step)) > _READABLE_BITS:
        return low
    # Wide rows start at round numbers. Narrow ones centre on the median, which shows symmetry.
    anchor = 0 if steps % 5 == 0 else curve.median() - Fraction(step * (steps - 1), 2)
    offset = (low - anchor) % (steps * step)
    return simplest(low - (floor(offset) if type(step) is int else offset))


def _cut(curves: Sequence[Curve], start: Exact, high: Exact, width: Exact, rows: int) -> list[Bin]:
    """Cut rows of this width from `start` until one holds `high`; none if it takes too many."""
    bins: list[Bin] = []
    while len(bins) < rows:
        low = min(
            curve.values[bisect_left(curve.values, start)]
            for curve in curves
            if curve.values[-1] >= start
        )
        # After a gap, start afresh: staying on the grid would take a slow division.
        end = start + width if low < start + width else low + width
        bins.append(Bin(low, _last_under(curves, end)))
        if end > high:
            return bins
        start = end
    return []


def _last_under(curves: Sequence[Curve], limit: Exact) -> Exact:
    return max(
        curve.values[bisect_left(curve.values, limit) - 1]
        for curve in curves
        if curve.values[0] < limit
    )


def _first_over(curves: Sequence[Curve], limit: Exact) -> Exact:
    return min(
        curve.values[bisect_right(curve.values, limit)]
        for curve in curves
        if curve.values[-1] > limit
    )
