"""Rolls: a line for each, as they come."""

from collections.abc import Iterable, Iterator, Mapping

from diceexpr._answers.answer import Rolls
from diceexpr._numbers import Exact, exact_text
from diceexpr._results.roll import Roll, tally
from diceexpr._views.blocks import Line
from diceexpr._views.view import Fields, Style, View, as_float, decimals


class RollsView(View[Roll | Rolls]):
    is_listing = True

    def _rolls(self) -> Iterable[Roll]:
        return self.found.result if isinstance(self.found, Rolls) else [self.found]

    def fields(self) -> Fields:
        rolls = (roll.as_dict(number=exact_text) for roll in self._rolls())
        return {"expression": self.expression(), "rolls": rolls}

    def rows(self) -> Iterator[Fields]:
        for number, roll in enumerate(self._rolls(), 1):
            total = roll.total
            if type(total) is int or not isinstance(total, Mapping):  # The quicker test first.
                yield {"roll": number, "total": _text(total), "total_decimal": as_float(total)}
            else:
                values = {f"total.{name}": value for name, value in total.items()}
                numbers = {key: v for key, v in values.items() if not isinstance(v, str)}
                texts = {key: _text(value) for key, value in values.items()}
                yield {"roll": number, **texts, **decimals(numbers)}

    def blocks(self, style: Style) -> Iterator[Line]:
        label = self.label()
        for roll in self._rolls():
            yield Line(f"{label}: {roll}" if label else str(roll))


def _text(value: Exact | str | tuple[str, ...]) -> str:
    if isinstance(value, tuple):
        return tally(value)
    return value if isinstance(value, str) else exact_text(value)
