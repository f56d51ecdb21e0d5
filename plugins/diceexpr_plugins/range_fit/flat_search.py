"""The fewest expected throws that make each of so many outcomes equally likely.

The outcomes are numbered by digits in a mixed radix. A digit is one die, or several read together
as a number; it is divided down where it has faces to spare, and thrown again where they do not
share out evenly. A small digit wastes less when it is thrown again, and a large one is thrown again
less often, so the search splits off single dice while that could pay, and takes the rest as one.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from heapq import nsmallest
from itertools import combinations, combinations_with_replacement, islice
from math import ceil, comb, gcd, log, prod
from typing import NamedTuple

import diceexpr as dx

# How widely to look. Each is a count, so that every machine finds the same answer.
_SPLITS_FOLLOWED = 12
_SPLITS_FINISHED = 24
_MIXES_TRIED = 150
_DICE_VARIED = 12
_KIND_CHOICES_TRIED = 20
_SMALL_RADIXES = 30
_VAST = 10**18


class Digit(NamedTuple):
    """Dice that pick one of `radix` values. The first is rerolled until it is at most `top`."""

    radix: int
    sides: tuple[int, ...]
    top: int

    @property
    def readings(self) -> int:
        """How many numbers the dice can show."""
        return self.top * prod(self.sides[1:])

    @property
    def share(self) -> int:
        """How many readings stand for each value. On those left over, all is thrown again."""
        return self.readings // self.radix

    @property
    def throws(self) -> Fraction:
        """The throws of one attempt, over its chance of success."""
        attempt = Fraction(self.sides[0], self.top) + len(self.sides) - 1
        return attempt * Fraction(self.readings, self.share * self.radix)


class Plan(NamedTuple):
    """Digits, after the figures that rank them: fewest throws, then the easiest to read."""

    throws: Fraction = Fraction(0)
    extra_steps: int = 0
    not_decimal: int = 0
    total_sides: int = 0
    digits: tuple[Digit, ...] = ()

    def followed_by(self, other: "Plan") -> "Plan":
        return Plan(
            self.throws + other.throws,
            self.extra_steps + other.extra_steps,
            self.not_decimal + other.not_decimal,
            self.total_sides + other.total_sides,
            self.digits + other.digits,
        )


def best_plan(outcomes: int, sides: Sequence[int], max_kinds: int, budget: dx.Budget) -> Plan:
    """Plan a roll for 2 or more outcomes, from at most `max_kinds` of the ascending `sides`."""
    # For a vast range the largest dice are the ones to use, and each search is long.
    tried = _KIND_CHOICES_TRIED if outcomes < _VAST else 1
    choices = islice(combinations(sides[::-1], max_kinds), tried)
    return min(_best_with(outcomes, chosen, budget) for chosen in choices)


def _best_with(outcomes: int, sides: Sequence[int], budget: dx.Budget) -> Plan:
    """Run a beam search over the factors split off. Here and below, `sides` descend."""

    @cache
    def as_one_digit(radix: int) -> Plan:
        return Plan() if radix == 1 else _best_digit(radix, sides, budget)

    def least_throws(split: tuple[int, Plan]) -> Fraction:
        rest, plan = split
        return plan.throws + _fewest_dice(rest, sides[0])

    def promise(split: tuple[int, Plan]) -> tuple[float, Plan]:
        rest, plan = split
        return round(plan.throws + log(rest, sides[0]), 9), plan

    best = as_one_digit(outcomes)
    beam = [(outcomes, Plan())]
    shortlist: list[tuple[int, Plan]] = []
    while beam:
        splits: dict[int, Plan] = {}
        for rest, plan in beam:
            for radix in _factors(rest, sides):
                budget.spend(30 + outcomes.bit_length() // 100)
                longer = plan.followed_by(as_one_digit(radix))
                splits[rest // radix] = min(longer, splits.get(rest // radix, longer))
        best = min(best, splits.pop(1, best))
        hopeful = [split for split in splits.items() if least_throws(split) <= best.throws]
        beam = nsmallest(_SPLITS_FOLLOWED, hopeful, key=promise)
        budget.spend(5 * len(shortlist))
        shortlist = nsmallest(_SPLITS_FINISHED, shortlist + beam, key=promise)
    for rest, plan in shortlist:
        if least_throws((rest, plan)) <= best.throws:
            best = min(best, plan.followed_by(as_one_digit(rest)))
    return best


def _factors(outcomes: int, sides: Sequence[int]) -> list[int]:
    """Return factors that one die can pick among: those that need no reroll, and small ones."""
    small = range(2, min(sides[0], _SMALL_RADIXES) + 1)
    factors = {gcd(outcomes, side) for side in sides} | {f for f in small if outcomes % f == 0}
    return sorted(factors - {1})


def _fewest_dice(outcomes: int, side: int) -> int:
    """Return the least n with `side**n >= outcomes`, or 1 less where floats cannot tell."""
    return ceil(log(outcomes, side) - 1e-9)


def _best_digit(radix: int, sides: Sequence[int], budget: dx.Budget) -> Plan:
    """Find the best dice to read as one number, trying more of them while that could pay."""
    units = 1 + radix.bit_length() * (sides[0].bit_length() + 100) // 100_000
    best: tuple[float, int, tuple[int, ...], int] | None = None
    count = max(_fewest_dice(radix, sides[0]), 1)
    while best is None or count < best[0]:
        for others, below in _mixes(count - 1, sides):
            budget.spend(units * (len(sides) + 2) + count // 100)
            for side in sides:
                if kept := side * below // radix * radix:
                    top = -(-kept // below)
                    throws = ((count - 1) * top + side) * below / kept
                    if best is None or throws <= best[0]:
                        found = throws, side + sum(others), (side, *others), top
                        best = min(best or found, found)
        count += 1
    digit = Digit(radix, best[2], best[3])
    rerolls = (digit.top < digit.sides[0]) + (digit.readings % radix > 0)
    divisions = len(digit.sides) if digit.share > 1 else 0
    return Plan(digit.throws, rerolls + divisions, radix != 10, sum(digit.sides), (digit,))


def _mixes(count: int, sides: Sequence[int]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Yield ways to pick so many dice, with their product. Of many, most are the largest kind."""
    varied = min(count, _DICE_VARIED)
    while comb(len(sides) + varied - 1, varied) > _MIXES_TRIED:
        varied -= 1
    bulk, bulk_product = (sides[0],) * (count - varied), sides[0] ** (count - varied)
    for mix in combinations_with_replacement(sides, varied):
        yield bulk + mix, bulk_product * prod(mix)
