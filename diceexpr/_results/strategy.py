"""How to play for the best result."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from diceexpr._numbers import Exact
from diceexpr._results.shown import shown
from diceexpr._tree import Choice, Choose

Value = Exact | str | tuple[Exact | str, ...]
"""A total, a word, or the dice of a pool, highest first."""


@dataclass(frozen=True)
class Decision:
    """What to pick at one choice, in one situation."""

    choice: Choice
    when: Mapping[str, Value]
    """The names of the lowered tree that matter, which are the same each time for one choice."""
    pick: Value
    """The index of an option, a number, or the dice."""
    worth: Exact
    """The mean of the aim from here. If `when` leaves out a running total, only what is to come."""

    @property
    def situation(self) -> dict[str, Value]:
        """`when`, by the names and the operands that were written."""
        named: dict[str, Value] = {}
        for name, value in self.when.items():
            written = self.choice.wording.names.get(name, name)
            while written in named:  # One name has hidden another, or two rolls look alike.
                written += "'"
            named[written] = value
        return named

    @property
    def picked(self) -> Value:
        """`pick`, but for an option the text that was written."""
        if isinstance(self.choice, Choose) and isinstance(self.pick, int):
            return self.choice.wording.options[self.pick]
        return self.pick


class Strategy:
    """The decisions that can come up in best play, and the mean of the aim that they get.

    `decisions` may be a function, which is called when they are first wanted.
    `first_option_worth` is the mean if every choice takes its first option, or None if it has none.
    `exact` is false if the means are rounded, by less than 1e-12.
    """

    def __init__(
        self,
        decisions: Iterable[Decision] | Callable[[], Iterable[Decision]],
        worth: Exact,
        first_option_worth: Exact | None,
        *,
        exact: bool = True,
    ) -> None:
        self._source = decisions
        self.worth = Fraction(worth)
        self.first_option_worth = first_option_worth
        self.exact = exact

    @cached_property
    def decisions(self) -> tuple[Decision, ...]:
        """By choice, and then by situation."""
        found = self._source() if callable(self._source) else self._source
        return tuple(sorted(found, key=lambda each: (each.choice.number, *each.when.values())))

    def rows(self) -> list[dict[str, Any]]:
        """Return a plain dict for each decision, with the keys that it has in JSON."""
        return [
            {
                "choice": each.choice.wording.source,
                "number": each.choice.number,
                "when": {name: _exact(value) for name, value in each.situation.items()},
                "pick": _exact(each.picked),
                "worth": Fraction(each.worth),
            }
            for each in self.decisions
        ]

    def __repr__(self) -> str:
        return shown(self)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "decisions": self.decisions, "_source": ()}


def _exact(value: Value) -> object:
    if isinstance(value, tuple):
        return list(map(_exact, value))
    return value if isinstance(value, str) else Fraction(value)
