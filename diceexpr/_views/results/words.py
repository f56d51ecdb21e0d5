"""The chance of each word."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from diceexpr._numbers import Exact, exact_text, integer_text
from diceexpr._results.outcomes import Odds, Outcome, Outcomes
from diceexpr._views.blocks import Block, Table, table_of, word_bars
from diceexpr._views.layout.cells import Cell, Chance, chance, places_to_show
from diceexpr._views.layout.curve import slack_of
from diceexpr._views.layout.digest import Digest
from diceexpr._views.layout.facts import outcome_label, table_caveats
from diceexpr._views.view import Fields, Style, View, decimals, error_bound, flat, sample_fields

NO_MOMENTS: Fields = dict.fromkeys(["mean", "variance", "min", "max", "stdev"])


class WordsView(View[Outcomes]):
    def fields(self) -> Fields:
        return {"expression": self.expression(), **table_fields(self.found)}

    def rows(self) -> Iterator[Fields]:
        table = self.found
        scale = {"total": integer_text(table.total), "truncated": error_bound(table)}
        for outcome, fields in zip(table.counts, outcome_fields(table), strict=True):
            values = zip(table.fields, outcome, strict=False)
            numbers: Fields = {f"value.{name}": v for name, v in values if not isinstance(v, str)}
            yield flat(fields) | scale | decimals(numbers if table.fields else {"value": None})

    def blocks(self, style: Style) -> Iterator[Block]:
        yield self.title()
        if style.full:
            yield every_outcome(self.found)
        else:
            yield word_bars(["outcome", "chance"], [self.found])

    def digest(self) -> Digest:
        shares = chances(self.found)
        points = {word: Fraction(share.value) for word, share in shares.items()}
        return Digest(shares, points, "share", self.caveats(), unlisted=unlisted(self.found))

    def tables(self) -> Sequence[tuple[str, Odds]]:
        return [(self.name(), self.found)]

    def caveats(self) -> list[str]:
        return table_caveats(self.found)


def chances(table: Outcomes) -> dict[str, Chance]:
    slack = slack_of(table)
    return {outcome_label(it): chance(n, table.total, slack) for it, n in table.counts.items()}


def unlisted(table: Odds) -> Chance:
    """Return the chance of an outcome that a table lacks."""
    return chance(0, 1, slack_of(table) if table.samples else 0)


def every_outcome(table: Outcomes) -> Table:
    slack, names = slack_of(table), table.fields or ("outcome",)
    rows: list[list[Cell]] = [
        [*_labels(outcome), chance(count, table.total, slack), integer_text(count)]
        for outcome, count in table.counts.items()
    ]
    last: list[Cell] = [*[""] * len(names), "total", integer_text(table.total)]
    places = places_to_show(min(table.counts.values()) / table.total, slack)
    return table_of([*names, "chance", "count"], [*rows, last], percent_places=places)


def _labels(outcome: Outcome) -> list[str]:
    values = [outcome] if isinstance(outcome, str) else outcome
    return [outcome_label(each) if isinstance(each, str) else exact_text(each) for each in values]


def table_fields(table: Outcomes) -> Fields:
    """Return the keys of a table of numbers, with null for those that need an order."""
    return {
        **NO_MOMENTS,
        "exact": not (table.truncated or table.samples),
        "bounds_exact": True,
        **({"fields": list(table.fields)} if table.fields else {}),
        "total": integer_text(table.total),
        "truncated": error_bound(table),
        **sample_fields(table),
        "outcomes": outcome_fields(table),
    }


def outcome_fields(table: Outcomes) -> Iterator[Fields]:
    for outcome, count in table.counts.items():
        yield {
            "value": outcome_value(outcome, table.fields),
            "count": integer_text(count),
            "probability": count / table.total,
            "at_least": None,
            **({"margin": table.margin(count / table.total)} if table.samples else {}),
        }


def outcome_value(outcome: Outcome | Exact, fields: Sequence[str]) -> object:
    """Return an outcome as JSON has it: a word, an exact number, or an object of those."""
    if isinstance(outcome, tuple):
        return {name: outcome_value(it, ()) for name, it in zip(fields, outcome, strict=True)}
    return outcome if isinstance(outcome, str) else exact_text(outcome)
