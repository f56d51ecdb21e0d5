"""What the comparisons of numbers and of words share: a name for each side."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from string import ascii_uppercase
from typing import TYPE_CHECKING

from diceexpr._answers.answer import Compared, Odds
from diceexpr._text import abridged, cells, printable
from diceexpr._views.blocks import Block, Figures
from diceexpr._views.layout.facts import table_caveats
from diceexpr._views.layout.figures import approximate, as_percent
from diceexpr._views.layout.margins import SamplingError, with_margin
from diceexpr._views.view import Fields, Style, View, charted, strategy_fields

if TYPE_CHECKING:
    from fractions import Fraction

_LONGEST_NAME = 16
_LONGEST_TITLE = 40
_LONGEST_ROLL = 160


class SidesView(View[Compared]):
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
        titles = [abridged(side.title or "", _LONGEST_TITLE) for side in self.found.sides]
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

    def side_fields(self, place: int) -> Fields:
        side = self.found.sides[place]
        tree = side.expression and side.expression.bind(**self.answer.parameters)
        title = {"title": side.title} if side.title else {}
        game = strategy_fields(self.found.result[place].strategy)
        return {"input": side.input, **title, "expression": str(tree), **game}

    def side_columns(self, first: int, second: int) -> tuple[Fields, Fields]:
        """Return the inputs of a pair, and their titles."""
        a, b = self.found.sides[first], self.found.sides[second]
        titles: Fields = {"first_title": a.title, "second_title": b.title}
        has_titles = any(side.title for side in self.found.sides)
        return {"first": a.input, "second": b.input}, titles if has_titles else {}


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
