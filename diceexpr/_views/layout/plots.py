"""The one layout of a chart: its marks, places and labels. Each format only draws it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from diceexpr._numbers import Exact
from diceexpr._text import printable
from diceexpr._views.layout.bins import Bin
from diceexpr._views.layout.cells import Cell
from diceexpr._views.layout.curve import heading
from diceexpr._views.layout.figures import approximate, as_outcome
from diceexpr._views.layout.screen import shortened, told_apart
from diceexpr._views.layout.series import Series

Mark = Literal["bars", "stacks", "shades", "points", "lines", "steps-pre", "steps-post"]
"""Shades are a row of cells for each line. A step rises before its point, or after it."""

MOST_LINES = 12
MOST_ROWS = 250
_MOST_PLACES = 500
_FEW_ROWS = 40
_UNSEEN_TAIL = 0.001
_LONGEST_LABEL = 70
_FLOAT_DIGITS = 12


class Line(NamedTuple):
    label: str
    xs: list[float]
    ys: list[float]
    cells: list[Cell]
    """What each point reads as."""


class Plot(NamedTuple):
    title: str
    x_label: str
    y_label: str
    lines: Sequence[Line]
    mark: Mark
    places: Mapping[float, str]
    """What each x stands for, in order."""
    is_named: bool = False
    """Whether the places are 0, 1 and so on, and not to scale. Their bars lie on their sides."""
    pitch: float = 1
    """The width of a place."""


class Axis:
    """Exact numbers as floats, moved and scaled if a float could not tell them apart."""

    def __init__(self, name: str, low: Exact, high: Exact) -> None:
        size = approximate(max(-low, high)).adjusted() if low or high else 0
        spread = approximate(high - low).adjusted() if high > low else size
        self._origin = low if size - spread > _FLOAT_DIGITS else 0
        self._exponent = spread if abs(spread) > _FLOAT_DIGITS else 0
        self._scale: int = 10 ** abs(self._exponent)
        self.label = name
        if self._origin:
            self.label += f", counted from {as_outcome(low)}"
        if self._exponent:
            self.label += f", in units of 1e{self._exponent}"

    def place(self, value: Exact) -> float:
        value -= self._origin
        if self._exponent < 0:
            return value.numerator * self._scale / value.denominator
        return value.numerator / (value.denominator * self._scale)


def chance_plot(
    names: Sequence[str],
    labels: Sequence[str],
    series: Sequence[Series],
    bins: Sequence[Bin] = (),
    view: str = "exactly",
) -> Plot:
    """Return the chances of some rolls, row by row. Rows of numbers have bins; words have none."""
    rows = _bulk(series, view) if bins else range(len(labels))
    shown = bins[rows.start : rows.stop]
    x_label, xs, pitch = _scale(shown, view)
    is_named = not xs
    places = dict(zip(rows, xs or map(float, range(len(rows))), strict=True))
    lines = []
    for name, (chances, percents, cells) in zip(short_labels(names), series, strict=True):
        # A total that a roll cannot make gets no mark.
        made = [row for row in rows if chances[row] or is_named or view != "exactly"]
        xs, ys = [places[row] for row in made], [100 * chances[row] for row in made]
        texts: list[Cell] = [cells[row]._replace(text=percents[row]) for row in made]
        lines.append(Line(name, xs, ys, texts))

    are_grouped = any(low < high for low, high in shown)
    y_label = "Chance of each group of outcomes (%)" if are_grouped else "Chance (%)"
    mark: Mark = "lines" if are_grouped or not any(map(_skips_a_total, lines)) else "points"
    if view != "exactly":
        y_label = f"Chance of {heading(view)} this (%)"
        mark = "steps-pre" if view == "at-least" else "steps-post"
    title = lines[0].label if len(lines) == 1 else ""
    named = {x: short_label(labels[row]) for row, x in places.items()}
    mark = "bars" if is_named or len(lines) == 1 else mark
    return Plot(title, x_label, y_label, lines, mark, named, is_named, pitch)


def _bulk(series: Sequence[Series], view: str) -> range:
    """Return the rows that are worth drawing. Long, thin tails would squeeze the rest."""
    count = len(series[0].chances)
    if count <= _FEW_ROWS:
        return range(count)

    def tails(chances: Sequence[float]) -> tuple[int, int]:
        if view == "exactly":
            below = list(accumulate(chances, initial=0.0))
        else:
            below = [0, *chances] if view == "at-most" else [*(1 - each for each in chances), 1]
        # Rounded, so that every view leaves out the same rows.
        low = sum(round(each, 9) <= _UNSEEN_TAIL for each in below[1:])
        return low, sum(round(1 - each, 9) <= _UNSEEN_TAIL for each in below[:-1])

    lows, highs = zip(*(tails(each.chances) for each in series), strict=True)
    return range(min(lows), count - min(highs))


def _scale(bins: Sequence[Bin], view: str) -> tuple[str, list[float], float]:
    """Return the axis's label, each row's place on it, and the width of a place.

    A few rows that are far apart get no places, since to scale their bars could not be seen.
    """
    if not bins:
        return "Outcome", [], 1
    axis = Axis("Outcome", bins[0].low, bins[-1].high)
    ends = [(axis.place(low), axis.place(high)) for low, high in bins]
    gaps = [after[0] - before[0] for before, after in pairwise(ends)] or [1]
    pitch = sorted(gaps)[len(gaps) // 2] if any(low < high for low, high in bins) else min(gaps)
    if not all(gaps) or (len(bins) <= _FEW_ROWS and sum(gaps) > _MOST_PLACES * pitch):
        return "Outcome", [], 1
    at = {"at-least": 0, "at-most": 1}.get(view)
    return axis.label, [sum(each) / 2 if at is None else each[at] for each in ends], pitch


def _skips_a_total(line: Line) -> bool:
    return any(after - before > 1 for before, after in pairwise(line.xs))


def short_label(text: str) -> str:
    return shortened(printable(text), _LONGEST_LABEL)


def short_labels(texts: Iterable[str]) -> list[str]:
    return told_apart(list(map(printable, texts)), _LONGEST_LABEL)
