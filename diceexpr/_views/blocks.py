"""The parts of a display. Views make them, and every format for people knows how to show each.

Their text is plain: a format escapes it as it must.
"""

from collections.abc import Iterable, Sequence
from math import isqrt
from typing import Any, NamedTuple

from diceexpr._errors import DiceError
from diceexpr._results.distribution import Distribution
from diceexpr._results.outcomes import Odds, Outcomes
from diceexpr._views.layout.bins import Bin, binned
from diceexpr._views.layout.cells import Cell, aligned, chance, text_of
from diceexpr._views.layout.curve import Curve, slack_of
from diceexpr._views.layout.digest import merged_order
from diceexpr._views.layout.facts import outcome_label
from diceexpr._views.layout.figures import LONGEST
from diceexpr._views.layout.plots import Plot, chance_plot
from diceexpr._views.layout.series import Series, bin_labels, series_from

_FEW_ROWS = 30


class Title(NamedTuple):
    expression: str
    title: str | None = None


class Figures(NamedTuple):
    """Figures with their labels: a line for each, or run together if they are `at_a_glance`."""

    figures: Sequence[tuple[str, Cell]]
    at_a_glance: bool = False

    def texts(self) -> list[tuple[str, str]]:
        return [(label, text_of(figure)) for label, figure in self.figures]

    def phrases(self) -> list[str]:
        return [f"{label} {text}".strip() for label, text in self.texts()]


class Table(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Sequence[str]]
    caption: str = ""
    cells: Sequence[Sequence[Cell]] = ()
    """What each text stands for, where the table is short enough to hold."""
    widths: Sequence[int] = ()
    """Given for a table of figures that is too long to measure. Its rows are an iterator."""


class Bars(NamedTuple):
    """A row of chances for each label. The header names the labels, and then each series."""

    header: Sequence[str]
    labels: Sequence[str]
    series: Sequence[Series]
    bins: Sequence[Bin] = ()
    """The outcomes of each row, if they are numbers."""
    view: str = "exactly"

    def plot(self) -> Plot:
        return chance_plot(self.header[1:], self.labels, self.series, self.bins, self.view)


class Histogram(NamedTuple):
    """Bars that are not grouped yet, as the format decides how many rows there is room for."""

    header: Sequence[str]
    curves: Sequence[Curve]
    view: str

    def bars(self, rows: int, longest_label: int = LONGEST) -> Bars:
        header, curves, view = self
        # With more rows than its rolls can fill, an estimate would show only their luck.
        filled = [max(isqrt(n), _FEW_ROWS) for curve in curves if (n := curve.table.samples)]
        bins = binned(curves, min([rows, *filled]))
        series = [series_from([curve.chance(*bin, view) for bin in bins]) for curve in curves]
        return Bars(header, bin_labels(curves, bins, view, longest_label), series, bins, view)


class Sentences(NamedTuple):
    sentences: Sequence[str]


class Line(NamedTuple):
    """One item of a listing: a roll, or a candidate and its comment."""

    text: str
    comment: str = ""


class Note(NamedTuple):
    text: str


class Refusal(NamedTuple):
    """An error, with where in a batch it arose."""

    error: DiceError
    text: str


Block = Title | Figures | Table | Bars | Histogram | Sentences | Line | Note | Refusal | Plot


def table_of(
    header: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    caption: str = "",
    *,
    grid: bool = False,
    percent_places: int = 2,
) -> Table:
    """Return a table whose numbers line up: in each column, or throughout if it is a `grid`."""
    if grid:
        texts = iter(aligned([cell for row in rows for cell in row[1:]], percent_places))
        lined_up = [(text_of(row[0]), *(next(texts) for _ in row[1:])) for row in rows]
    else:
        columns = (aligned(column, percent_places) for column in zip(*rows, strict=True))
        lined_up = list(zip(*columns, strict=True))
    return Table(header, lined_up, caption, rows)


def word_bars(header: Sequence[str], tables: Sequence[Outcomes]) -> Bars:
    """Return a row for each word, or record, of any of some tables."""
    outcomes = merged_order(table.counts for table in tables)
    return _bars(header, list(map(outcome_label, outcomes)), outcomes, tables)


def verdict_bars(header: Sequence[str], tests: Sequence[Distribution]) -> Bars:
    return _bars(header, ["true", "false"], [1, 0], tests)


def _bars(
    header: Sequence[str], labels: Sequence[str], outcomes: Sequence[Any], tables: Sequence[Odds]
) -> Bars:
    def series(table: Odds) -> Series:
        ways, slack = table.counts.get, slack_of(table)
        return series_from([chance(ways(each, 0), table.total, slack) for each in outcomes])

    return Bars(header, labels, list(map(series, tables)))
