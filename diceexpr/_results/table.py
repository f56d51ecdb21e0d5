"""What a table of numbers shares with one of words or records."""

from collections.abc import Hashable, Mapping
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType
from typing import Generic, Self, TypeVar

from diceexpr._numbers import Exact
from diceexpr._results.sampling import chance_margin
from diceexpr._results.shown import shown
from diceexpr._results.strategy import Strategy

_Outcome = TypeVar("_Outcome", bound=Hashable)


class Table(Generic[_Outcome]):
    """How many ways each outcome can happen.

    `truncated` is 0, or the most by which a probability can be off where an endless tail was cut
    short. Every outcome in the table can really happen.

    `strategy` is how to play for these odds, if the roll has choices.
    A table that is `sampled` is an estimate: its counts are of so many random rolls, `samples`.
    """

    def __init__(
        self,
        counts: dict[_Outcome, int],
        truncated: Exact,
        strategy: Strategy | None,
        sampled: bool,
    ) -> None:
        self._counts = counts
        self._truncated = Fraction(truncated)
        self.strategy = strategy
        self.samples = self.total if sampled else None

    @property
    def counts(self) -> Mapping[_Outcome, int]:
        """The ways to get each outcome. Numbers ascend; words are as first written. Read-only."""
        return MappingProxyType(self._counts)

    @property
    def truncated(self) -> Fraction:
        return self._truncated

    @cached_property
    def total(self) -> int:
        return sum(self._counts.values())

    def margin(self, chance: Exact | float) -> float:
        """Return the 95% margin of a chance that was read off an estimate; otherwise 0."""
        return chance_margin(float(chance), self.samples) if self.samples else 0.0

    def _with(self, **attributes: object) -> Self:
        table = object.__new__(type(self))
        vars(table).update(vars(self), **attributes)
        return table

    def __eq__(self, other: object) -> bool:
        """Say whether the odds are the same, whatever the scale of the counts."""
        if not isinstance(other, Table):
            return NotImplemented
        return self._counts.keys() == other._counts.keys() and all(
            count * other.total == other._counts[outcome] * self.total
            for outcome, count in self._counts.items()
        )

    def __hash__(self) -> int:
        return hash(frozenset(self._counts))

    def __repr__(self) -> str:
        return shown(self)
