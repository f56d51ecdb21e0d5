"""AnyDice's three kinds of value: numbers, sequences and dice."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from diceexpr_plugins._exact.algebra.table import Table

Items = tuple[int, ...]
NO_FACES = Table((), (), 0)


@dataclass(eq=False, slots=True)
class Pool:
    """Independent copies of one die, which is what AnyDice calls a die. It is never changed.

    Pools are compared by identity. Operations are remembered, so equal work gives the same pool.
    """

    die: Table
    size: int = 1
    terms: Mapping[int, int] | None = None
    """Of a plain sum, how many dice have each number of sides: 3d6-d4+2 is {6: 3, -4: 1, 1: 2}."""
    cuts: frozenset[str] = frozenset()
    """A note on each depth that cut these odds short."""


EMPTY = Pool(NO_FACES, 0)

Score = tuple[Callable[[Items, Any], int], Any]
"""A function that adds something up over the items of a sequence, and its second argument."""


@dataclass(slots=True)
class Questions:
    """What a function has asked about the rolls of one pool."""

    scores: set[Score] = field(default_factory=set)
    picks: set[Items] = field(default_factory=set)
    everything: bool = False
    steps: int = 0
    """Those taken so far to tell the rolls apart."""

    def __len__(self) -> int:
        return len(self.scores) + len(self.picks) + self.everything


@dataclass(eq=False, slots=True)
class Roll:
    """A sequence that stands for all rolls with the same answers, and so notes what is asked."""

    items: Items
    asked: Questions


Sequence = Items | Roll
Value = int | Sequence | Pool
Scope = dict[str, Value]


def items_of(sequence: Sequence) -> Items:
    if isinstance(sequence, tuple):
        return sequence
    sequence.asked.everything = True
    return sequence.items


def kind_of(value: Value) -> str:
    if isinstance(value, int):
        return "a number"
    return "a die" if isinstance(value, Pool) else "a sequence"
