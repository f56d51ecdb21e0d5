"""Chart files: which answers share a panel, and writing the picture."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from diceexpr._errors import DiceValueError
from diceexpr._files import replacing
from diceexpr._results.distribution import Distribution
from diceexpr._results.outcomes import Odds, Outcomes
from diceexpr._text import abridged, one_of, printable
from diceexpr._views.blocks import Bars, Histogram, verdict_bars, word_bars
from diceexpr._views.formats.drawing import METADATA, picture
from diceexpr._views.layout.curve import Curve
from diceexpr._views.layout.facts import is_test
from diceexpr._views.layout.plots import MOST_LINES, MOST_ROWS, Plot
from diceexpr._views.sweep_plots import sweep_plot
from diceexpr._views.sweeps import Sweep
from diceexpr._views.view import Style, View

_MOST_PANELS = 6


class Chart:
    """A chart in the making. Tables of numbers, tables of words and sweeps each get a panel."""

    def __init__(self, path: str | PathLike[str]) -> None:
        """Refuse a chart that cannot be made, so that no work is spent on it."""
        self._path = Path(path)
        self._tables: list[tuple[str, Odds]] = []
        self._sweeps: list[Sweep] = []
        self._notes: list[str] = []
        if self._path.suffix.lower() not in METADATA:
            ends = one_of(list(METADATA))
            raise DiceValueError(
                f"A chart's name must end in {ends}, and {_quoted(path)} does not."
            )
        try:
            import matplotlib  # noqa: F401
        except ImportError:
            raise DiceValueError(
                "Charts need matplotlib, from the 'plot' extra. "
                'In a checkout of diceexpr, run: pip install ".[plot]"'
            ) from None

    @property
    def is_empty(self) -> bool:
        return not (self._tables or any(sweep.digests for sweep in self._sweeps))

    def add(self, view: View[Any], style: Style) -> None:
        question = view.answer._question
        if question.sweeps and not view.is_listing:
            if not self._sweeps or self._sweeps[-1].question is not question:
                self._sweeps.append(Sweep(question, style.view))
            self._sweeps[-1].add(view)
        elif len(self._tables) <= MOST_LINES:  # One more shows that it is crowded.
            for name, table in view.tables():
                if table is None:
                    self._notes.append(
                        "The chart leaves out any roll whose table is past the limits."
                    )
                else:
                    self._tables.append((name, table))

    @property
    def notes(self) -> list[str]:
        """Sentences on what it leaves out."""
        return list(dict.fromkeys(self._notes))

    def save(self, view: str = "exactly") -> None:
        plots = [*self._table_plots(view), *self._sweep_plots()]
        if not plots:
            raise DiceValueError("There is no table to chart, and no sweep to chart figures over.")
        if len(plots) > _MOST_PANELS:
            self._notes.append(f"The chart shows only the first {_MOST_PANELS} panels.")
        drawn, is_legible = picture(plots[:_MOST_PANELS], self._path.suffix.lower())
        if not is_legible:
            self._notes.append(
                "The chart's font lacks some characters of its labels, and has boxes in their"
                " place. A chart whose name ends in .svg can show any."
            )
        try:
            with replacing(self._path) as draft:
                draft.write_bytes(drawn)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            fault = f"Cannot write the chart to {_quoted(self._path)}: {reason}."
            raise DiceValueError(fault) from None

    def _table_plots(self, view: str) -> list[Plot]:
        shown = self._tables[:MOST_LINES]
        if len(shown) < len(self._tables):
            self._notes.append(f"The chart shows only the first {len(shown)} rolls.")
        plots = []
        for kind in (Distribution, Outcomes):
            if named := [(name, it) for name, it in shown if isinstance(it, kind)]:
                names, tables = zip(*named, strict=True)
                plots.append(_bars(["outcome", *names], tables, view).plot())
        return plots

    def _sweep_plots(self) -> list[Plot]:
        """Return a plot for the sweeps of each measure and parameter. Only single lines share."""
        panels: dict[object, list[Sweep]] = {}
        for sweep in (each.viewed() for each in self._sweeps):
            if any(digest.points for digest in sweep.digests):
                key = (sweep.chief, sweep.across) if sweep.chief else sweep
                panels.setdefault(key, []).append(sweep)
        return list(map(sweep_plot, panels.values()))


def _bars(header: Sequence[str], tables: Sequence[Any], view: str) -> Bars:
    if isinstance(tables[0], Outcomes):
        return word_bars(header, tables)
    if all(map(is_test, tables)):
        return verdict_bars(header, tables)
    return Histogram(header, list(map(Curve, tables)), view).bars(MOST_ROWS)


def _quoted(path: str | PathLike[str]) -> str:
    return f"'{abridged(printable(str(path)), 100)}'"
