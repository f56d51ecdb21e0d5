"""Rolls that give words, side by side. Words have no order, so neither roll beats the other."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import cast

from diceexpr._results.comparison import Pair
from diceexpr._results.outcomes import Outcomes
from diceexpr._views.blocks import Bars, Block, Sentences, word_bars
from diceexpr._views.layout.curve import slack_of
from diceexpr._views.layout.digest import Digest
from diceexpr._views.layout.facts import outcome_label
from diceexpr._views.results.sides import SidesView, as_far_as, points
from diceexpr._views.results.words import table_fields, unlisted
from diceexpr._views.view import Fields, Style


class WordComparisonView(SidesView):
    def table_fields(self, table: Outcomes) -> Fields:
        return table_fields(table)

    def _bars(self) -> Bars:
        tables = cast(Sequence[Outcomes], self.found.result)
        return word_bars([", ".join(tables[0].fields) or "outcome", *self.names], tables)

    def blocks(self, style: Style) -> Iterator[Block]:
        yield from self.sweep_heading()
        yield self._bars()
        yield Sentences(list(map(self._sentence, self.found.pairs)))

    def _sentence(self, pair: Pair) -> str:
        first, second = self.names[pair.first], self.names[pair.second]
        slack = slack_of(self.found.result[pair.first], self.found.result[pair.second])
        if pair.gap_at is None:
            doubt = f", {as_far_as(slack)}" if slack else ""
            return f"{first} and {second} have the same odds{doubt}."
        leader, other = (first, second) if pair.gap_leader == pair.first else (second, first)
        gap = points(pair.gap, slack)
        outcome = f'"{pair.gap_at}"' if isinstance(pair.gap_at, str) else outcome_label(pair.gap_at)
        return f"Largest gap: {leader} is {gap} more likely than {other} to give {outcome}."

    def digest(self) -> Digest:
        bars = self._bars()
        cells = {
            f"{label} ({name})": series.cells[row]
            for row, label in enumerate(bars.labels)
            for name, series in zip(self.names, bars.series, strict=True)
        }
        lines = {heading: Fraction(share.value) for heading, share in cells.items()}
        absent = unlisted(min(self.found.result, key=lambda table: table.total))
        return Digest(cells, lines, "chance", self.caveats(), lists_words=True, unlisted=absent)
