"""One throw of the dice."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import starmap
from typing import Any

from diceexpr._numbers import Exact, exact_text, json_number
from diceexpr._text import abridged


@dataclass(frozen=True)
class Roll:
    """What came up. The `roll` evaluator returns a subclass that also knows every die."""

    total: Exact | Any
    """A number; for a program, perhaps a word, a tuple of words, or a mapping of fields."""

    def as_dict(self, *, number: Callable[[Exact], object] | None = None) -> dict[str, object]:
        """Return this roll as data that `json.dumps` takes.

        A whole number is an int, and a fraction or a huge number is text, as in "7/2". To have
        them all in another form, pass a function such as `Fraction` as `number`.
        """
        return {"total": _data(self.total, number or json_number)}

    def __str__(self) -> str:
        """Return one line for a chat message, always under 1,800 characters."""
        return abridged(_text(self.total))

    def __repr__(self) -> str:
        return f"<Roll {abridged(str(self), 200)}>"

    def __hash__(self) -> int:
        total = self.total
        return hash((frozenset(total.items()) if isinstance(total, Mapping) else total,))


def tally(words: Iterable[str]) -> str:
    """Return `3 pearl, 1 ruby`. A word that starts with a number of its own needs no 1."""

    def counted(word: str, count: int) -> str:
        if not word[:1].isdigit():
            return f"{count} {word or chr(34) * 2}"
        return word if count == 1 else f"{count} × {word}"

    return ", ".join(starmap(counted, Counter(words).most_common())) or "nothing"


def _data(total: Any, number: Callable[[Exact], object]) -> object:
    if isinstance(total, Mapping):
        return {name: _data(value, number) for name, value in total.items()}
    if isinstance(total, tuple):
        return [_data(value, number) for value in total]
    return total if isinstance(total, str) else number(total)


def _text(total: Any) -> str:
    if isinstance(total, Mapping):
        return f"({', '.join(f'{name} = {_text(value)}' for name, value in total.items())})"
    if isinstance(total, tuple):
        return tally(total)
    return f'"{total}"' if isinstance(total, str) else exact_text(total)
