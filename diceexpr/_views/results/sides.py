"""What the comparisons of numbers and of words share: a name for each side, and their data."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from string import ascii_uppercase
from typing import Any

from diceexpr._answers.answer import Compared
from diceexpr._answers.questions import Question
from diceexpr._numbers import exact_text
from diceexpr._results.comparison import Pair
from diceexpr._results.outcomes import Odds
from diceexpr._text import abridged, cells, printable
from diceexpr._views.blocks import Block, Figures
from diceexpr._views.layout.facts import outcome_label, table_caveats
from diceexpr._views.layout.figures import approximate, as_percent
from diceexpr._views.layout.margins import SamplingError, with_margin
from diceexpr._views.layout.screen import told_apart
from diceexpr._views.results.words import outcome_value
from diceexpr._views.view import (
    Fields,
    Style,
    View,
    charted,
    decimals,
    optional_text,
    strategy_fields,
)

_LONGEST_NAME = 16
_LONGEST_TITLE = 120
_LONGEST_ROLL = 160


class SidesView(View[Compared]):
    def table_fields(self, table: Any) -> Fields:
        """Return the keys in JSON of one side's table."""
        raise NotImplementedError

    @cached_property
    def rolls(self) -> list[str]:
        """What each side rolls. In a sweep, its parameters stay free."""
        values = {} if self.answer._question.sweeps else self.answer.parameters
        trees = (side.expression for side in self.found.sides)
        return [
            printable((tree.bind(**values) if values else tree).caption) if tree else ""
            for tree in trees
        ]

    @cached_property
    def names(self) -> list[str]:
        """Each side's title, or its roll if the rolls are short, or else a letter."""
        titles = told_apart([side.title or "" for side in self.found.sides], _LONGEST_TITLE)
        untitled = [roll for roll, title in zip(self.rolls, titles, strict=True) if not title]
        are_short = all(0 < cells(roll) <= _LONGEST_NAME for roll in untitled)
        use_rolls = are_short and len(set(untitled)) == len(untitled)
        names = [
            title or (roll if use_rolls else _letter(place))
            for place, (title, roll) in enumerate(zip(titles, self.rolls, strict=True))
        ]
        return [
            f"{name} ({place})" if names.count(name) > 1 else name
            for place, name in enumerate(names, 1)
        ]

    def sweep_heading(self) -> list[Figures]:
        """Return what the names stand for, unless they are the rolls."""
        pairs = zip(self.names, self.rolls, strict=True)
        legend = [
            (name, abridged(roll, _LONGEST_ROLL)) for name, roll in pairs if roll not in (name, "")
        ]
        return [Figures(legend)] if legend else []

    def chart_names(self) -> list[str]:
        """Return the names for a legend, which has room for a whole roll."""
        names = [
            side.title or roll for side, roll in zip(self.found.sides, self.rolls, strict=True)
        ]
        return names if len(set(names)) == len(names) else self.names

    def tables(self) -> Sequence[tuple[str, Odds]]:
        named = zip(self.chart_names(), self.found.result, strict=True)
        return [(charted(name, table), table) for name, table in named]

    def caveats(self) -> list[str]:
        return list(dict.fromkeys(c for table in self.found.result for c in table_caveats(table)))

    def cards(self, style: Style) -> Iterator[Block]:
        for name, side, table in zip(self.names, self.found.sides, self.found.result, strict=True):
            if table.strategy:
                from diceexpr._views.card.card import card

                yield from card(table.strategy, side.expression, full=style.full, owner=name)

    def fields(self) -> Fields:
        sides = list(map(self._side_fields, self.found.sides, self.found.result))
        pairs = (self._pair_fields(pair, exact_text) for pair in self.found.pairs)
        return {"expressions": sides, "pairs": pairs}

    def _side_fields(self, side: Question, table: Odds) -> Fields:
        tree = side.expression and side.expression.bind(**self.answer.parameters)
        title = {"title": side.title} if side.title else {}
        about = {"input": side.input, **title, "expression": str(tree)}
        return about | strategy_fields(table.strategy) | self.table_fields(table)

    def _pair_fields(self, pair: Pair, written: Callable[[Fraction], object]) -> Fields:
        chances = {key: getattr(pair, key) for key in ("beats", "ties", "loses", "gap")}
        names = getattr(self.found.result[0], "fields", ())
        return {
            "first": pair.first,
            "second": pair.second,
            **{key: None if each is None else written(each) for key, each in chances.items()},
            "gap_at": None if pair.gap_at is None else outcome_value(pair.gap_at, names),
            "gap_leader": pair.gap_leader,
            "crossings": list(map(exact_text, pair.crossings)),
        }

    def rows(self) -> Iterator[Fields]:
        tables, sides = self.found.result, self.found.sides
        has_titles = any(side.title for side in sides)
        for pair in self.found.pairs:
            both = {"first": pair.first, "second": pair.second}.items()
            inputs: Fields = {key: sides[at].input for key, at in both}
            means = {f"{key}_mean": getattr(tables[at], "mean", None) for key, at in both}
            yield {
                **inputs,
                **{key: optional_text(mean) for key, mean in means.items()},
                **self._pair_fields(pair, float),
                **inputs,
                **({"gap_at": outcome_label(pair.gap_at)} if type(pair.gap_at) is tuple else {}),
                "gap_leader": None if pair.gap_leader is None else sides[pair.gap_leader].input,
                "crossings": " ".join(map(exact_text, pair.crossings)),
                **decimals({**means, "gap_at": pair.gap_at}),
                **{f"{key}_title": sides[at].title for key, at in both if has_titles},
            }


def _letter(place: int) -> str:
    lap, index = divmod(place, len(ascii_uppercase))
    return f"{ascii_uppercase[index]}{lap or ''}"


def points(gap: Fraction, slack: float) -> str:
    if isinstance(slack, SamplingError):  # Both chances can be off.
        return f"{with_margin(approximate(100 * gap), 200 * slack)} points"
    return f"{as_percent(gap, slack).removesuffix('%')} points"


def as_far_as(slack: float) -> str:
    """Return the doubt that is left in a verdict."""
    return f"as far as the {'rolls' if isinstance(slack, SamplingError) else 'cut tables'} show"
