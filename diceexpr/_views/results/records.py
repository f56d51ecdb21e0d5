"""Several results of one roll: a grid with its margins for two, and a list for more."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from heapq import nlargest

from diceexpr._numbers import Exact
from diceexpr._results.distribution import Distribution
from diceexpr._results.outcomes import Odds
from diceexpr._views.blocks import Block, Figures, Note, Table, table_of
from diceexpr._views.layout.bins import binned
from diceexpr._views.layout.cells import Cell, chance
from diceexpr._views.layout.curve import Curve, slack_of
from diceexpr._views.layout.digest import Digest
from diceexpr._views.layout.facts import mean_cell, mean_point, outcome_label
from diceexpr._views.layout.series import bin_labels
from diceexpr._views.results.words import WordsView, chances, every_outcome, unlisted
from diceexpr._views.view import Style

_MOST_ROWS = 24
_MOST_COLUMNS = 12
_GROUPED_COLUMNS = 8  # These fit a screen.
_MARGIN = "any"


class RecordsView(WordsView):
    @cached_property
    def _margins(self) -> dict[str, Odds]:
        return {name: self.found.marginal(name) for name in self.found.fields}

    def caveats(self) -> list[str]:
        margins = self._margins if slack_of(self.found) else {}
        return super().caveats() + [
            f"{name}: {margin.moments.why_missing}"
            for name, margin in margins.items()
            if isinstance(margin, Distribution) and margin.moments.why_missing
        ]

    def blocks(self, style: Style) -> Iterator[Block]:
        margins = self._margins
        yield self.title()
        numeric = {name: it for name, it in margins.items() if isinstance(it, Distribution)}
        if numeric:
            means = [(f"mean {name}", mean_cell(it.moments)) for name, it in numeric.items()]
            yield Figures(means, at_a_glance=True)
        if style.full:
            yield every_outcome(self.found)
        elif len(margins) == 2:
            yield self._grid(margins)
        else:
            yield from self._likeliest()

    def _grid(self, margins: Mapping[str, Odds]) -> Table:
        table, slack = self.found, slack_of(self.found)
        (down, first), (across, second) = margins.items()
        rows, row_of = _groups(first, _MOST_ROWS)
        is_narrow = len(second.counts) <= _MOST_COLUMNS
        columns, column_of = _groups(second, _MOST_COLUMNS if is_narrow else _GROUPED_COLUMNS)
        ways: Counter[tuple[int, int]] = Counter()
        for outcome, count in table.counts.items():
            for row in (row_of[outcome[0]], len(rows)):
                for column in (column_of[outcome[1]], len(columns)):
                    ways[row, column] += count
        places = range(len(columns) + 1)
        body: list[list[Cell]] = [
            [label, *(chance(ways[row, column], table.total, slack) for column in places)]
            for row, label in enumerate([*rows, _MARGIN])
        ]
        body[-1][-1] = chance(1)  # No cut can move this one.
        caption = f"Chance, with {down} down and {across} across"
        return table_of([down, *columns, _MARGIN], body, caption, grid=True)

    def _likeliest(self) -> Iterator[Block]:
        table, slack = self.found, slack_of(self.found)
        shown = set(nlargest(_MOST_ROWS, table.counts, key=table.counts.__getitem__))
        rows: list[list[Cell]] = [
            [*map(outcome_label, outcome), chance(count, table.total, slack)]
            for outcome, count in table.counts.items()
            if outcome in shown
        ]
        yield table_of([*table.fields, "chance"], rows)
        if len(shown) < len(table.counts):
            yield Note(f"These are the {len(shown)} likeliest of {len(table.counts):,} outcomes.")

    def digest(self) -> Digest:
        cells: dict[str, Cell] = {}
        means: dict[str, Exact] = {}
        shares: dict[str, Exact] = {}
        for name, margin in self._margins.items():
            if isinstance(margin, Distribution):
                cells[f"mean {name}"] = mean_cell(margin.moments)
                means |= mean_point(margin.moments, name)
            else:
                for word, share in chances(margin).items():
                    cells[f"{name} {word}"] = share
                    shares[f"{name} {word}"] = Fraction(share.value)
        return Digest(
            cells,
            means or shares,
            "mean" if means else "chance",
            self.caveats(),
            lists_words=bool(shares),
            unlisted=unlisted(self.found),
        )

    def tables(self) -> Sequence[tuple[str, Odds]]:
        title = self.answer.title
        return [(f"{title}: {n}" if title else n, it) for n, it in self._margins.items()]


def _groups(margin: Odds, most: int) -> tuple[list[str], dict[object, int]]:
    """Return the labels along one side of a grid, and the place of each value among them."""
    if not isinstance(margin, Distribution):
        places: dict[object, int] = {word: place for place, word in enumerate(margin.counts)}
        return list(map(outcome_label, margin.counts)), places
    curves = [Curve(margin)]
    bins = binned(curves, most)
    lows = [each.low for each in bins]
    places = {value: bisect_right(lows, value) - 1 for value in margin.counts}
    return bin_labels(curves, bins, "exactly"), places
