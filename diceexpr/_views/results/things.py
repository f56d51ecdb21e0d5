"""A pool of words: how many of each to expect, and the chance of any."""

from collections.abc import Iterator

from diceexpr._results.things import Things
from diceexpr._views.blocks import Block, table_of
from diceexpr._views.layout.cells import Cell, chance
from diceexpr._views.layout.curve import slack_of
from diceexpr._views.layout.digest import Digest
from diceexpr._views.layout.facts import mean_cell, range_text, span_text, table_caveats, word_label
from diceexpr._views.results.words import NO_MOMENTS
from diceexpr._views.view import Fields, Style, View, decimals, optional_text

_KEYS = ("value", "mean", "any", "margin", "any_margin")


class ThingsView(View[Things]):
    @property
    def _samples(self) -> int | None:
        return next((table.samples for table in self.found.values()), None)

    def fields(self) -> Fields:
        is_exact = not any(table.truncated or table.samples for table in self.found.values())
        things = [{key: row[key] for key in _KEYS if key in row} for row in self.rows()]
        sampled = {"samples": self._samples, "margin": None} if self._samples else {}
        about = {"expression": self.expression(), **NO_MOMENTS, "exact": is_exact, **sampled}
        return about | {"things": things}

    def rows(self) -> Iterator[Fields]:
        for word, table in self.found.items():
            exact = {"mean": table.mean, "any": table.at_least(1)}
            texts = {key: optional_text(value) for key, value in exact.items()}
            row: Fields = {"value": word, **texts, **decimals(exact)}
            if table.samples:
                row["margin"] = table.moments.margin
                row["any_margin"] = table.margin(table.at_least(1))
            yield row

    def blocks(self, style: Style) -> Iterator[Block]:
        yield self.title()
        rows: list[list[Cell]] = [
            [
                word_label(word),
                mean_cell(table.moments),
                chance(table.at_least(1), slack=slack_of(table)),
                span_text(table.min, table.max) if table.samples else range_text(table.moments),
            ]
            for word, table in self.found.items()
        ]
        yield table_of(["thing", "mean", "any", "seen" if self._samples else "range"], rows)

    def digest(self) -> Digest:
        tables = {word_label(word): table for word, table in self.found.items()}
        cells = {word: mean_cell(table.moments) for word, table in tables.items()}
        means = {word: table.mean for word, table in tables.items() if table.mean is not None}
        return Digest(cells, means, "mean", self.caveats())

    def caveats(self) -> list[str]:
        return max(map(table_caveats, self.found.values()), default=[])
