"""A distribution on one screen, or in full."""

from collections.abc import Iterator

from diceexpr._numbers import exact_text, integer_text
from diceexpr._results.distribution import Distribution
from diceexpr._views.blocks import Block, Figures, Histogram, Table, verdict_bars
from diceexpr._views.layout.cells import fixed_percent, places_to_show
from diceexpr._views.layout.curve import Curve, heading, slack_of
from diceexpr._views.layout.digest import Digest
from diceexpr._views.layout.facts import (
    chance_cells,
    headline_figures,
    is_test,
    mean_point,
    table_caveats,
    table_figures,
)
from diceexpr._views.results.moments import moment_fields
from diceexpr._views.view import Fields, Style, View, as_float, error_bound, sample_fields

_SHORT_TABLE = 200  # A sweep keeps one of this many outcomes, in case they get a column each.
_FEW_BITS = 10_000
_WIDEST_PADDING = 40  # Lining up longer numbers would fill the output with spaces.


class DistributionView(View[Distribution]):
    def fields(self) -> Fields:
        figures = {"expression": self.expression(), **moment_fields(self.found.moments)}
        # A list is written at once, and so more quickly.
        is_small = len(self.found.counts) * self.found.total.bit_length() < _FEW_BITS
        outcomes = list(self._outcomes()) if is_small else self._outcomes()
        return {**figures, **self._scale(), **sample_fields(self.found), "outcomes": outcomes}

    def rows(self) -> Iterator[Fields]:
        scale = self._scale()
        for value, outcome in zip(self.found.counts, self._outcomes(), strict=True):
            yield {**outcome, **scale, "value_decimal": as_float(value)}

    def _scale(self) -> Fields:
        return {"total": integer_text(self.found.total), "truncated": error_bound(self.found)}

    def _outcomes(self) -> Iterator[Fields]:
        # Dividing two ints rounds correctly at any size, with no overflow and nothing to cancel.
        total = remaining = self.found.total
        margin = self.found.margin if self.found.samples else None
        for value, count in self.found.counts.items():
            yield {
                "value": exact_text(value),
                "count": integer_text(count),
                "probability": count / total,
                "at_least": remaining / total,
                **({"margin": margin(count / total)} if margin else {}),
            }
            remaining -= count

    def blocks(self, style: Style) -> Iterator[Block]:
        """Yield what was rolled, its figures, and a histogram or with `full` every outcome."""
        table, view = self.found, style.view or "exactly"
        curve = Curve(table)
        yield self.title()
        yield Figures(headline_figures(curve), at_a_glance=True)
        if style.full:
            yield _every_outcome(curve, view)
        elif is_test(table):
            yield verdict_bars(["result", "chance"], [table])
        else:
            yield Histogram(["outcome", heading(view)], [curve], view)

    def takes_view(self, *, swept: bool) -> bool:
        return not (swept and is_test(self.found))

    def digest(self) -> Digest:
        table, caveats = self.found, self.caveats()
        if is_test(table):
            return Digest(chance_cells(table), {"": table.probability(1)}, "chance", caveats)
        curve = Curve(table)
        kept = curve if len(table.counts) <= _SHORT_TABLE else None
        return Digest(table_figures(curve), mean_point(table.moments), "mean", caveats, kept)

    def tables(self) -> list[tuple[str, Distribution]]:
        return [(self.name(), self.found)]

    def caveats(self) -> list[str]:
        return table_caveats(self.found)


def _every_outcome(curve: Curve, view: str) -> Table:
    counts, total = curve.table.counts, curve.total
    places = places_to_show(min(counts.values()) / total, slack_of(curve.table))

    def rows() -> Iterator[list[str]]:
        below = 0
        for value, count in counts.items():
            at_most, at_least = below + count, total - below
            ways = count if view == "exactly" else at_most if view == "at-most" else at_least
            percent = fixed_percent(curve.chance_of(ways, value, value, view), places)
            yield [exact_text(value), percent, integer_text(count)]
            below += count
        yield ["total", "", integer_text(total)]

    # Only fractions can be longer in the middle of a table than at its ends.
    sample = [*curve.values[:100], curve.values[-1]]
    value_width = _padding("outcome", *map(exact_text, sample))
    count_width = _padding("count", integer_text(max(counts.values())))
    chance_width = _padding(
        heading(view), "over 99.99%" if curve.table.samples else f"{1:.{places}%}"
    )
    header = ["outcome", heading(view), "count"]
    return Table(header, rows(), widths=[value_width, chance_width, count_width])


def _padding(*texts: str) -> int:
    widest = max(map(len, texts))
    return widest if widest <= _WIDEST_PADDING else len(texts[0])
