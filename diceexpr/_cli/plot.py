"""`--plot`: gathering what a batch found, to draw it at the end."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from diceexpr._errors import DiceValueError
from diceexpr._numbers import Exact
from diceexpr._output.answer import Answer, Candidates, Compared, Rolls
from diceexpr._results.distribution import Distribution

if TYPE_CHECKING:
    from diceexpr._display.sweep import Digest

MOST_CURVES = 12


class Plot:
    """A chart in the making: tables over one another, or figures against a swept name."""

    def __init__(self, path: str) -> None:
        from diceexpr._display.chart import check_chart_path

        check_chart_path(path)
        self._path = path
        self._tables: list[tuple[str, Distribution]] = []
        self._sweeps: list[tuple[Mapping[str, Exact], str, Digest]] = []
        self.is_crowded = False

    @property
    def is_empty(self) -> bool:
        return not (self._tables or self._sweeps)

    def add_table(self, table: Distribution, label: str | None = None) -> None:
        self.is_crowded = len(self._tables) == MOST_CURVES
        if not self.is_crowded:
            self._tables.append((label or str(table._expression or ""), table))

    def add(self, answer: Answer, *, swept: bool) -> None:
        from diceexpr._output.digests import digest_of

        if swept and not isinstance(answer.result, Rolls | Candidates):
            self._sweeps.append((answer.parameters, answer.input, digest_of(answer)))
        elif isinstance(answer.result, Distribution):
            self.add_table(answer.result, str(answer.expression))
        elif isinstance(answer.result, Compared):
            for table in answer.result.comparison.tables:
                self.add_table(table)

    def save(self, view: str) -> None:
        from diceexpr._display.chart import save_chart, save_sweep_chart

        if self.is_empty:
            raise DiceValueError("There is no table to chart, and no --for to chart figures over.")
        if self._sweeps:
            inputs = list(dict.fromkeys(text for _, text, _ in self._sweeps))
            rows = [
                (parameters, _named(digest, text) if len(inputs) > 1 else digest)
                for parameters, text, digest in self._sweeps
            ]
            save_sweep_chart(self._path, rows, names=inputs)
        else:
            save_chart(self._path, self._tables, view=view)


def _named(digest: "Digest", text: str) -> "Digest":
    """Tell one input's lines from those of the others."""
    points = {f"{text} {name}".strip(): point for name, point in digest.points.items()}
    return replace(digest, points=points)


def _start_plot(ctx: click.Context, _: click.Parameter, path: str | None) -> Plot | None:
    return None if path is None or ctx.resilient_parsing else Plot(path)


plot_flag = click.option(
    "--plot",
    type=click.Path(dir_okay=False, writable=True),
    callback=_start_plot,
    help="Also draw a chart, as .png, .svg or .pdf.",
)
