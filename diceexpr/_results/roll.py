"""One throw of the dice."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from diceexpr._numbers import Exact, exact_text
from diceexpr._text import abridged


@dataclass(frozen=True)
class Roll:
    """What came up. The `roll` evaluator returns a subclass that also knows every die."""

    total: Exact | Any
    """A number; for a program, perhaps a word, or a record as a mapping of its fields."""

    def as_dict(self) -> dict[str, object]:
        """Return this roll as data, with `Fraction`s. For JSON, use `Report(roll).data()`."""
        return {"total": _data(self.total)}

    def __str__(self) -> str:
        """Return one line for a chat message, always under 1,800 characters."""
        return abridged(_text(self.total))

    def __repr__(self) -> str:
        return f"<Roll {abridged(str(self), 200)}>"

    def __hash__(self) -> int:
        total = self.total
        return hash((frozenset(total.items()) if isinstance(total, Mapping) else total,))


def _data(total: Any) -> object:
    if isinstance(total, Mapping):
        return {name: _data(value) for name, value in total.items()}
    return total if isinstance(total, str) else Fraction(total)


def _text(total: Any) -> str:
    if isinstance(total, Mapping):
        return f"({', '.join(f'{name} = {_text(value)}' for name, value in total.items())})"
    return f'"{total}"' if isinstance(total, str) else exact_text(total)
