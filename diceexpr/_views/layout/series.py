"""The labels and chances of binned rows, ready to draw."""

from collections.abc import Sequence
from typing import NamedTuple

from diceexpr._results.moments import Moments
from diceexpr._views.layout.bins import Bin
from diceexpr._views.layout.cells import Chance, aligned
from diceexpr._views.layout.curve import Curve
from diceexpr._views.layout.figures import LONGEST, outcome_labels

_RARE = 0.0001


class Series(NamedTuple):
    """The chance of each row: as a float to draw, and as text to read."""

    chances: list[float]
    percents: list[str]
    cells: Sequence[Chance]


def series_from(chances: Sequence[Chance]) -> Series:
    """Return a column with two decimals, or with four if it takes those to show every chance."""
    least = min((each.value for each in chances if each.text != "0%"), default=1)
    is_fine = _RARE / 100 <= least < _RARE
    return Series([each.value for each in chances], aligned(chances, 4 if is_fine else 2), chances)


def bin_labels(
    curves: Sequence[Curve], bins: Sequence[Bin], view: str, longest: int = LONGEST
) -> list[str]:
    """Name each row by its outcomes, or in a cumulative view by the one that its chance is of."""
    ends = sorted({end for bin in bins for end in bin})
    names = dict(zip(ends, outcome_labels(ends, longest), strict=True))
    if view != "exactly":
        return [names[low if view == "at-least" else high] for low, high in bins]
    labels = [names[low] if low == high else f"{names[low]}..{names[high]}" for low, high in bins]
    # Where a cut table stops says nothing about the roll, so leave that end open.
    true_figures = [curve.table.moments for curve in curves if curve.table.truncated]
    if len(bins) > 1:
        first, last = bins[0], bins[-1]
        if any(_goes_past(m, first, m.min is None or m.min < first.low) for m in true_figures):
            labels[0] = f"<={names[first.high]}"
        if any(_goes_past(m, last, m.max is None or m.max > last.high) for m in true_figures):
            labels[-1] = f">={names[last.low]}"
    return labels


def _goes_past(moments: Moments, end: Bin, may: bool) -> bool:
    """Say whether to leave an end open. A lone outcome needs a surer reason than a folded tail."""
    return may and (moments.bounds_exact or end.low < end.high)
