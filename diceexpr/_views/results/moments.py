"""The figures of a roll, without its table."""

from collections.abc import Iterator

from diceexpr._results.moments import Moments
from diceexpr._views.blocks import Block, Figures
from diceexpr._views.layout.cells import MISSING, text_of
from diceexpr._views.layout.digest import Digest
from diceexpr._views.layout.facts import mean_point, moment_caveats, moment_figures
from diceexpr._views.layout.figures import as_both, as_decimal
from diceexpr._views.view import Fields, Style, View, decimals, optional_text


class MomentsView(View[Moments]):
    def fields(self) -> Fields:
        return {"expression": self.expression(), **moment_fields(self.found)}

    def rows(self) -> list[Fields]:
        exact = {key: getattr(self.found, key) for key in ("mean", "variance", "min", "max")}
        return [moment_fields(self.found) | decimals(exact)]

    def blocks(self, style: Style) -> Iterator[Block]:
        moments = self.found
        # The fraction of a cut table's mean would look exact, and is not.
        written = as_both if moments.exact else as_decimal
        both = {"mean": moments.mean, "variance": moments.variance}
        figures = {label: MISSING if it is None else written(it) for label, it in both.items()}
        for label, cell in moment_figures(moments).items():
            figures.setdefault(label, text_of(cell))
        yield self.title()
        yield Figures(list(figures.items()))

    def digest(self) -> Digest:
        return Digest(moment_figures(self.found), mean_point(self.found), "mean", self.caveats())

    def caveats(self) -> list[str]:
        return moment_caveats(self.found)


def moment_fields(moments: Moments) -> Fields:
    return {
        "mean": optional_text(moments.mean),
        "variance": optional_text(moments.variance),
        "min": optional_text(moments.min),
        "max": optional_text(moments.max),
        "stdev": moments.stdev,
        "exact": moments.exact,
        "bounds_exact": moments.bounds_exact,
    }
