"""Random pools of dice, kept in the form they were written until something is asked of them."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import diceexpr as dx
from diceexpr_plugins._common.arithmetic import Exact, bits_in
from diceexpr_plugins._common.chains import window
from diceexpr_plugins.distribution import prices
from diceexpr_plugins.distribution.explosions import Explosion
from diceexpr_plugins.distribution.hands import hand_score, joint, scored
from diceexpr_plugins.distribution.sums import added, random_copies
from diceexpr_plugins.distribution.sweep import Score, Window
from diceexpr_plugins.distribution.table import Table, chances, in_whole_weights, mix

Hand = Counter[Table]
"""Independent dice: how many have each table."""
Hands = tuple[list[tuple[Fraction, Hand]], Exact]
"""The hands that a pool can be, each with its chance; and the cut of those chances."""

_UNITS_PER_HAND = 25


class Reading(NamedTuple):
    """Add up `score(face)` for the dice that the selections leave."""

    score: Score
    selections: tuple[dx.Select, ...] = ()


class Pool(ABC):
    @abstractmethod
    def mapped(self, change: Score, budget: dx.Budget) -> "Pool":
        """Change each die by a function that keeps dice in order."""

    @abstractmethod
    def total(self, score: Score, budget: dx.Budget) -> Table:
        """Return the table of the sum of every die's score."""

    @abstractmethod
    def hands(self, reach: int | None, budget: dx.Budget) -> Hands:
        """With a `reach`, only that many dice from one end of the pool will be looked at."""

    @abstractmethod
    def tables(self) -> Iterator[Table]:
        """Yield tables that between them hold every face."""

    @abstractmethod
    def sizes(self) -> tuple[int, int]:
        """Return the fewest dice, and a bound on the most that any table of this pool counts."""

    def read(self, readings: Sequence[Reading], budget: dx.Budget) -> Table:
        """Return the table of the sum of several readings of one roll."""
        if not any(reading.selections for reading in readings):
            return self.total(joint([reading.score for reading in readings]), budget)
        hands, cut = self.hands(_reach(readings), budget)
        budget.spend(
            len(hands) * (_UNITS_PER_HAND + sum(len(each.selections) for each in readings))
        )
        weights = in_whole_weights([chance for chance, _ in hands])
        tables = (_read_hand(hand, readings, budget) for _, hand in prices.paced(hands, budget))
        return mix(zip(weights, tables, strict=True), cut, budget)


def _reach(readings: Sequence[Reading]) -> int | None:
    """Return how many dice the readings keep at most, if each starts by keeping some."""
    firsts = [reading.selections[0] for reading in readings if reading.selections]
    if len(firsts) == len(readings) and all(first.action in ("kh", "kl") for first in firsts):
        return max(first.amount for first in firsts)
    return None


def _merged(
    hands: list[tuple[Fraction, Hand]], reach: int | None, budget: dx.Budget
) -> list[tuple[Fraction, Hand]]:
    """Join like hands. Past the reach, more dice that all show one face make no difference."""
    merged: dict[tuple[tuple[Table, int], ...], Fraction] = {}
    for chance, hand in hands:
        budget.spend(prices.row(bits_in(chance), whole=False))
        kinds = tuple(
            (table, count if reach is None or len(table) > 1 else min(count, reach))
            for table, count in hand.items()
        )
        merged[kinds] = merged[kinds] + chance if kinds in merged else chance
    return [(chance, Hand(dict(kinds))) for kinds, chance in merged.items()]


def _read_hand(hand: Hand, readings: Sequence[Reading], budget: dx.Budget) -> Table:
    windows = [Window(score, window(hand.total(), chosen)) for score, chosen in readings]
    return hand_score([kind for kind in hand.items() if kind[1]], windows, budget)


@dataclass
class Copies(Pool):
    """A number of like dice."""

    count: Table
    die: Table

    def mapped(self, change: Score, budget: dx.Budget) -> Pool:
        return Copies(self.count, self.die.mapped(change, budget))

    def total(self, score: Score, budget: dx.Budget) -> Table:
        return random_copies(scored(self.die, score, budget), self.count, budget)

    def hands(self, reach: int | None, budget: dx.Budget) -> Hands:
        hands = [(chance, Hand({self.die: n})) for n, chance in chances(self.count, budget)]
        return _merged(hands, reach, budget), self.count.cut

    def tables(self) -> Iterator[Table]:
        yield self.die

    def sizes(self) -> tuple[int, int]:
        return int(self.count.values[0]), int(self.count.values[-1])


@dataclass
class Chains(Pool):
    """A number of like dice whose explosions add dice to the pool."""

    count: Table
    explosion: Explosion
    tolerance: Fraction

    @cached_property
    def _each_tolerance(self) -> Fraction:
        return self.tolerance / max(self.count.values[-1], 1)

    def mapped(self, change: Score, budget: dx.Budget) -> Pool:
        return Chains(self.count, self.explosion.scored(change, budget), self.tolerance)

    def total(self, score: Score, budget: dx.Budget) -> Table:
        explosion = self.explosion.scored(score, budget)
        if explosion.is_plain and len(self.count) == 1:
            # Cutting all the chains at once gives a far shorter table than cutting each.
            _, _, stop, go = explosion.links
            goes = explosion.goes(int(self.count.values[0]), self.tolerance, budget)
            stops = random_copies(stop, self.count, budget)
            return added([stops, random_copies(go, goes, budget)], budget)
        return random_copies(explosion.total(self._each_tolerance, budget), self.count, budget)

    def hands(self, reach: int | None, budget: dx.Budget) -> Hands:
        hands: list[tuple[Fraction, Hand]] = []
        cut = self.count.cut
        for chains, chance in chances(self.count, budget):
            shapes, lost = self.explosion.shapes(chains, self.tolerance, budget)
            cut += chance * lost
            budget.check_table(len(hands) + len(shapes), 3000)
            for shape, share in shapes:
                hand = Hand()
                for table, count in zip(self.explosion.links, shape, strict=True):
                    hand[table] += count
                hands.append((chance * share, hand))
        return _merged(hands, reach, budget), cut

    def tables(self) -> Iterator[Table]:
        return iter(self.explosion.links)

    def sizes(self) -> tuple[int, int]:
        extras = self.explosion.extras(self._each_tolerance)
        fewest = 1 if self.explosion.first < 1 else 2 if self.explosion.again < 1 else 1 + extras
        # `hands` cuts the whole pool at once, a little later than `total` cuts one chain.
        return int(self.count.values[0]) * fewest, int(self.count.values[-1]) * (2 * extras + 2)


@dataclass
class Joined(Pool):
    """All the dice of independent pools."""

    members: Sequence[Pool]

    def mapped(self, change: Score, budget: dx.Budget) -> Pool:
        return Joined([member.mapped(change, budget) for member in self.members])

    def total(self, score: Score, budget: dx.Budget) -> Table:
        return added([member.total(score, budget) for member in self.members], budget)

    def hands(self, reach: int | None, budget: dx.Budget) -> Hands:
        hands = [(Fraction(1), Hand())]
        cut: Exact = 0
        for member in self.members:
            more, lost = member.hands(reach, budget)
            pairs, kinds = len(hands) * len(more), len(hands[0][1]) + len(more[0][1])
            budget.check_table(pairs, 3000 + 400 * kinds)
            budget.spend(pairs * (_UNITS_PER_HAND + kinds))
            hands = [(a * b, first + second) for a, first in hands for b, second in more]
            cut += lost
        return hands, cut

    def tables(self) -> Iterator[Table]:
        return (table for member in self.members for table in member.tables())

    def sizes(self) -> tuple[int, int]:
        sizes = [member.sizes() for member in self.members]
        return sum(fewest for fewest, _ in sizes), sum(most for _, most in sizes)


@dataclass
class Either(Pool):
    """One of several pools, by weight."""

    cases: Sequence[tuple[int, Pool]]
    cut: Exact

    def mapped(self, change: Score, budget: dx.Budget) -> Pool:
        return Either([(w, pool.mapped(change, budget)) for w, pool in self.cases], self.cut)

    def total(self, score: Score, budget: dx.Budget) -> Table:
        return self.read([Reading(score)], budget)

    def read(self, readings: Sequence[Reading], budget: dx.Budget) -> Table:
        return mix(((w, pool.read(readings, budget)) for w, pool in self.cases), self.cut, budget)

    def hands(self, reach: int | None, budget: dx.Budget) -> Hands:
        total = sum(weight for weight, _ in self.cases)
        hands: list[tuple[Fraction, Hand]] = []
        worst: Exact = 0
        for weight, pool in self.cases:
            more, lost = pool.hands(reach, budget)
            budget.check_table(len(hands) + len(more), 3000)
            budget.spend(len(more) * prices.row(total.bit_length(), whole=False))
            hands += [(chance * weight / total, hand) for chance, hand in more]
            worst = max(worst, lost)
        return hands, self.cut + worst

    def tables(self) -> Iterator[Table]:
        return (table for _, pool in self.cases for table in pool.tables())

    def sizes(self) -> tuple[int, int]:
        sizes = [pool.sizes() for _, pool in self.cases]
        return min(fewest for fewest, _ in sizes), max(most for _, most in sizes)
