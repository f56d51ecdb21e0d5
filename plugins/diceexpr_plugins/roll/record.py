"""What a roll remembers: just enough to describe each die later, if anyone asks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import diceexpr as dx

Value = Any
"""A number, a word or a record's dict. The engine has checked which of them each node gives."""


class Face(NamedTuple):
    """One physical roll of a die."""

    shown: int | str
    rerolled: bool = False
    exploded: bool = False
    skipped: bool = False
    """True if the die went from here straight to a clear face, without the rerolls between."""


class Member(NamedTuple):
    """One value in a pool: a die with every face it showed, or a total with none."""

    value: Value
    faces: tuple[Face, ...] = ()
    dropped: bool = False


@lru_cache(maxsize=256)
def plain_die(shown: int | str) -> Member:
    """Return a die that was rolled once. Those alike are shared, so a million stay small."""
    return Member(shown, (Face(shown),))


@dataclass(frozen=True, slots=True)
class Site:
    """A place in the tree where dice are thrown, cards drawn, or a pool modified."""

    node: dx.Expr = field(compare=False)
    made: dx.Expr = field(compare=False)
    """The node again, or for a `Computed` what it was fixed as."""
    text: str
    labels: tuple[str, ...]

    @property
    def kind(self) -> str:
        if isinstance(self.made, dx.Draw):
            return "cards"
        return "dice" if isinstance(self.made, dx.Dice | dx.WordDice) else "pool"


@dataclass(slots=True)
class Throw:
    """One evaluation of a site."""

    site: Site
    count: int
    """How many dice there were before any exploded."""
    rolled: Sequence[int | str | Member]
    """The face of each die, or all its faces if it may have several. Empty for a pool."""
    values: list[Value]
    kept: Sequence[int] | None = None
    """The places of the values that were not dropped. None for all."""
    unused: Sequence[int] | None = None
    """The places of the dice that the total does not rest on, if they were traced."""

    @property
    def node(self) -> dx.Expr:
        return self.site.node

    def members(self) -> Iterator[Member]:
        kept = range(len(self.values)) if self.kept is None else set(self.kept)
        for place, value in enumerate(self.values):
            die = self.rolled[place] if self.rolled else Member(value)
            die = die if isinstance(die, Member) else plain_die(die)
            is_as_rolled = place in kept and die.value == value
            yield die if is_as_rolled else Member(value, die.faces, place not in kept)


@dataclass(slots=True)
class Called:
    """One call of a definition, or a whole game."""

    node: dx.Expansion | dx.Aim = field(compare=False)
    events: list["Event"]
    values: Sequence[Value]


class Step(NamedTuple):
    """One step of a loop with the test before it, and the state that it left."""

    events: Sequence["Event"]
    state: tuple[Value, ...]
    """For each name a number, a word, or a tuple of the dice of a pool."""


@dataclass(slots=True)
class Looped:
    """One run of a loop, from its first test to its last."""

    node: dx.Loop = field(compare=False)
    names: tuple[str, ...]
    start: tuple[Value, ...]
    steps: list[Step]
    last_test: list["Event"]

    @property
    def events(self) -> list["Event"]:
        return [event for step in self.steps for event in step.events] + self.last_test


@dataclass(slots=True)
class Discarded:
    """What was rolled before a `given` failed."""

    events: list["Event"]


@dataclass(slots=True)
class Picked:
    """One choice, as best play made it."""

    node: dx.Choice = field(compare=False)
    pick: Value
    """An option as it was written, a number, or a tuple of dice."""


Event = Throw | Called | Looped | Discarded | Picked


def walk(events: Sequence[Event], past: type | None = None) -> Iterator[Event]:
    """Yield each event in the order begun, without going into those of one kind."""
    for event in events:
        yield event
        if type(event) is not past and not isinstance(event, Throw | Picked):
            yield from walk(event.events, past)


def throws_in(events: Sequence[Event], past: type | None = None) -> list[Throw]:
    return [event for event in walk(events, past) if isinstance(event, Throw)]


def discarded_in(events: Sequence[Event]) -> list[Throw]:
    """Return the throws that a `given` rolled again."""
    return throws_in([it for it in walk(events, Discarded) if isinstance(it, Discarded)])
