"""What a player can pick, in the order that ties are settled: the first is preferred."""

from collections import Counter
from collections.abc import Iterable
from math import ceil, floor
from typing import TypeVar

import diceexpr as dx
from diceexpr.helpers import Exact, abridged, exact_text

Face = TypeVar("Face", Exact, str)


def numbers_to_pick(choice: dx.ChooseNumber, low: Exact, high: Exact) -> range:
    if ceil(low) > floor(high):
        ends = abridged(f"{exact_text(low)} to {exact_text(high)}")
        raise dx.DiceValueError(f"There is no whole number to choose from {ends}.", at=choice)
    return range(ceil(low), floor(high) + 1)


def dice_to_pick(
    choice: dx.ChooseDice, pool: Iterable[Face], least: Exact = 0, most: Exact | None = None
) -> list[tuple[Face, ...]]:
    """Return each distinct handful, highest die first: the most dice, and then the highest."""
    showing = Counter(pool)
    size = showing.total()
    fewest, largest = max(ceil(least), 0), size if most is None else min(floor(most), size)
    if fewest > largest:
        wanted = " to ".join(map(exact_text, dict.fromkeys((least, most or 0))))
        message = f"There is no way to choose {abridged(wanted)} of {size} dice."
        raise dx.DiceValueError(message, at=choice)
    handfuls: list[tuple[Face, ...]] = [()]
    for face, alike in sorted(showing.items(), reverse=True):
        size -= alike
        handfuls = [
            held + (face,) * taken
            for held in handfuls
            for taken in range(min(alike, largest - len(held)), -1, -1)
            if len(held) + taken + size >= fewest
        ]
    return sorted(handfuls, key=len, reverse=True)
