"""A strategy alone, without the table of its results."""

from collections.abc import Iterator

from diceexpr._numbers import exact_text
from diceexpr._results.strategy import Strategy
from diceexpr._views.blocks import Title
from diceexpr._views.layout.cells import Cell, number
from diceexpr._views.layout.digest import Digest
from diceexpr._views.view import Fields, Style, View, as_float, portable


class StrategyView(View[Strategy]):
    def strategy(self) -> Strategy:
        return self.found

    def fields(self) -> Fields:
        worth, exact = exact_text(self.found.worth), self.found.exact
        return {"expression": self.expression(), "worth": worth, "exact": exact}

    def rows(self) -> Iterator[Fields]:
        """Yield a row for each decision. Choices differ in their names, so those share a cell."""
        for decision, row in zip(self.found.decisions, self.found.rows(), strict=True):
            when = ", ".join(f"{name} {_text(at)}" for name, at in decision.situation.items())
            texts = {"when": when, "pick": _text(decision.picked), "worth": _text(decision.worth)}
            yield {**row, **texts, "worth_decimal": as_float(decision.worth)}

    def blocks(self, style: Style) -> list[Title]:
        return [self.title()]

    def digest(self) -> Digest:
        cells: dict[str, Cell] = {"best play": number(self.found.worth)}
        if (plain := self.found.first_option_worth) is not None:
            cells["first option"] = number(plain)
        return Digest(cells, {"": self.found.worth}, "mean")


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_text, value))
    return str(portable(value))
