"""Random pools of dice, kept in the form they were written until something is asked of them."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact, bits_in
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.explosions import Explosion
from diceexpr_plugins._exact.algebra.highest import Kinds
from diceexpr_plugins._exact.algebra.ranks import joint, score_of_ranks, scored
from diceexpr_plugins._exact.algebra.ranks_by_face import Score, Window
from diceexpr_plugins._exact.algebra.sums import added, random_copies
from diceexpr_plugins._exact.algebra.table import Table, chances, in_whole_weights, mix
from diceexpr_plugins._rules.chains import dice_in, window

DiceSet = Counter[Table]
"""Independent dice: how many have each table."""
DiceSets = tuple[list[tuple[Fraction, DiceSet]], Exact]
"""The sets of dice that a pool can be, each with its chance; and the cut of those chances."""

UNITS_PER_SET = 25


class Reading(NamedTuple):
    """Add up `score(face)` for the dice that the selections leave."""

    score: Score
    selections: tuple[dx.Select, ...] = ()


class Layout(NamedTuple):
    """Kinds of dice or cards, and which ranks of them are in the pool."""

    kinds: Kinds
    ranks: range
    is_dealt: bool = False
    """Whether the kinds are hands from one deck, and so a pool each."""

    @property
    def hands(self) -> tuple[int, ...]:
        """The size of each."""
        return tuple(size for _, size in self.kinds) if self.is_dealt else (dice_in(self.ranks),)


Layouts = tuple[list[tuple[Exact, Layout]], Exact]
"""As `DiceSets`, for a pass over the faces."""


class RandomPool(ABC):
    @abstractmethod
    def mapped(self, change: Score, budget: dx.Budget) -> "RandomPool":
        """Change each die by a function that keeps dice in order."""

    @abstractmethod
    def total(self, score: Score, budget: dx.Budget) -> Table:
        """Return the table of the sum of every die's score."""

    @abstractmethod
    def dice_sets(self, reach: int | None, budget: dx.Budget) -> DiceSets:
        """With a `reach`, only that many dice from one end of the pool will be looked at."""

    @abstractmethod
    def tables(self) -> Iterator[Table]:
        """Yield tables that between them hold every face."""

    @abstractmethod
    def sizes(self) -> tuple[int, int]:
        """Return the fewest dice, and a bound on the most that any table of this pool counts."""

    def layouts(self, budget: dx.Budget) -> Layouts:
        dice_sets, cut = self.dice_sets(None, budget)
        return [
            (p, Layout(list((+each).items()), range(each.total()))) for p, each in dice_sets
        ], cut

    def read(self, readings: Sequence[Reading], budget: dx.Budget) -> Table:
        """Return the table of the sum of several readings of one roll."""
        if not any(reading.selections for reading in readings):
            return self.total(joint([reading.score for reading in readings]), budget)
        dice_sets, cut = self.dice_sets(_reach(readings), budget)
        budget.spend(
            len(dice_sets) * (UNITS_PER_SET + sum(len(each.selections) for each in readings))
        )
        weights = in_whole_weights([chance for chance, _ in dice_sets])
        tables = (
            _read_set(dice_set, readings, budget)
            for _, dice_set in prices.with_forecast(dice_sets, budget)
        )
        return mix(zip(weights, tables, strict=True), cut, budget)


def _reach(readings: Sequence[Reading]) -> int | None:
    """Return how many dice the readings keep at most, if each starts by keeping some."""
    firsts = [reading.selections[0] for reading in readings if reading.selections]
    if len(firsts) == len(readings) and all(first.action in ("kh", "kl") for first in firsts):
        return max(first.amount for first in firsts)
    return None


def _merged(
    dice_sets: list[tuple[Fraction, DiceSet]], reach: int | None, budget: dx.Budget
) -> list[tuple[Fraction, DiceSet]]:
    """Return like sets as one. Past the reach, more dice that all show one face change nothing."""
    merged: dict[tuple[tuple[Table, int], ...], Fraction] = {}
    for chance, dice_set in dice_sets:
        budget.spend(prices.row(bits_in(chance), whole=False))
        kinds = tuple(
            (table, count if reach is None or len(table) > 1 else min(count, reach))
            for table, count in dice_set.items()
        )
        merged[kinds] = merged[kinds] + chance if kinds in merged else chance
    return [(chance, DiceSet(dict(kinds))) for kinds, chance in merged.items()]


def _read_set(dice_set: DiceSet, readings: Sequence[Reading], budget: dx.Budget) -> Table:
    windows = [Window(score, window(dice_set.total(), chosen)) for score, chosen in readings]
    return score_of_ranks([kind for kind in dice_set.items() if kind[1]], windows, budget)


class Copies(RandomPool):
    """A number of like dice."""

    def __init__(self, count: Table, die: Table) -> None:
        self.count = count
        self.die = die

    def mapped(self, change: Score, budget: dx.Budget) -> RandomPool:
        return Copies(self.count, self.die.mapped(change, budget))

    def total(self, score: Score, budget: dx.Budget) -> Table:
        return random_copies(scored(self.die, score, budget), self.count, budget)

    def dice_sets(self, reach: int | None, budget: dx.Budget) -> DiceSets:
        dice_sets = [(chance, DiceSet({self.die: n})) for n, chance in chances(self.count, budget)]
        return _merged(dice_sets, reach, budget), self.count.cut

    def tables(self) -> Iterator[Table]:
        yield self.die

    def sizes(self) -> tuple[int, int]:
        return int(self.count.values[0]), int(self.count.values[-1])


class Chains(RandomPool):
    """A number of like dice whose explosions add dice to the pool."""

    def __init__(self, count: Table, explosion: Explosion, tolerance: Fraction) -> None:
        self.count = count
        self.explosion = explosion
        self.tolerance = tolerance

    @cached_property
    def _each_tolerance(self) -> Fraction:
        return self.tolerance / max(self.count.values[-1], 1)

    def mapped(self, change: Score, budget: dx.Budget) -> RandomPool:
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

    def dice_sets(self, reach: int | None, budget: dx.Budget) -> DiceSets:
        dice_sets: list[tuple[Fraction, DiceSet]] = []
        cut = self.count.cut
        for chains, chance in chances(self.count, budget):
            shapes, lost = self.explosion.shapes(chains, self.tolerance, budget)
            cut += chance * lost
            budget.check_table(len(dice_sets) + len(shapes), 3000)
            for shape, share in shapes:
                dice_set = DiceSet()
                for table, count in zip(self.explosion.links, shape, strict=True):
                    dice_set[table] += count
                dice_sets.append((chance * share, dice_set))
        return _merged(dice_sets, reach, budget), cut

    def tables(self) -> Iterator[Table]:
        return iter(self.explosion.links)

    def sizes(self) -> tuple[int, int]:
        extras = self.explosion.extras(self._each_tolerance)
        fewest = 1 if self.explosion.first < 1 else 2 if self.explosion.again < 1 else 1 + extras
        # `dice_sets` cuts the whole pool at once, a little later than `total` cuts one chain.
        return int(self.count.values[0]) * fewest, int(self.count.values[-1]) * (2 * extras + 2)


class Either(RandomPool):
    """One of several pools, by weight."""

    def __init__(self, cases: Sequence[tuple[int, RandomPool]], cut: Exact) -> None:
        self.cases = cases
        self.cut = cut

    def mapped(self, change: Score, budget: dx.Budget) -> RandomPool:
        return Either([(w, pool.mapped(change, budget)) for w, pool in self.cases], self.cut)

    def total(self, score: Score, budget: dx.Budget) -> Table:
        return self.read([Reading(score)], budget)

    def read(self, readings: Sequence[Reading], budget: dx.Budget) -> Table:
        return mix(((w, pool.read(readings, budget)) for w, pool in self.cases), self.cut, budget)

    def dice_sets(self, reach: int | None, budget: dx.Budget) -> DiceSets:
        total = sum(weight for weight, _ in self.cases)
        dice_sets: list[tuple[Fraction, DiceSet]] = []
        worst: Exact = 0
        for weight, pool in self.cases:
            more, lost = pool.dice_sets(reach, budget)
            budget.check_table(len(dice_sets) + len(more), 3000)
            budget.spend(len(more) * prices.row(total.bit_length(), whole=False))
            dice_sets += [(chance * weight / total, dice_set) for chance, dice_set in more]
            worst = max(worst, lost)
        return dice_sets, self.cut + worst

    def layouts(self, budget: dx.Budget) -> Layouts:
        total = sum(weight for weight, _ in self.cases)
        each = [(Fraction(weight, total), *pool.layouts(budget)) for weight, pool in self.cases]
        budget.spend(sum(len(found) for _, found, _ in each) * prices.row(0, whole=False))
        layouts: list[tuple[Exact, Layout]] = [
            (share * p, layout) for share, found, _ in each for p, layout in found
        ]
        return layouts, self.cut + max(cut for _, _, cut in each)

    def tables(self) -> Iterator[Table]:
        return (table for _, pool in self.cases for table in pool.tables())

    def sizes(self) -> tuple[int, int]:
        sizes = [pool.sizes() for _, pool in self.cases]
        return min(fewest for fewest, _ in sizes), max(most for _, most in sizes)


def either(cases: Sequence[tuple[int, RandomPool]], cut: Exact) -> RandomPool:
    """Return one of several pools. A sure one is itself, so that its own methods apply."""
    return cases[0][1] if len(cases) == 1 and not cut else Either(cases, cut)
