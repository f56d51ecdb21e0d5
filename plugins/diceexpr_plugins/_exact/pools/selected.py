"""Pools whose dice are no longer independent: after keep and drop, or once they are known."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

import diceexpr as dx
from diceexpr.helpers import Exact, simplest
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.ranks import face
from diceexpr_plugins._exact.algebra.ranks_by_face import Score
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.pools.random_pools import (
    DiceSet,
    DiceSets,
    Layouts,
    RandomPool,
    Reading,
)
from diceexpr_plugins._rules.chains import dice_in, window


class Selected(RandomPool):
    """What keep and drop leave of a pool."""

    def __init__(self, pool: RandomPool, selections: tuple[dx.Select, ...]) -> None:
        self.pool = pool
        self.selections = selections

    def mapped(self, change: Score, budget: dx.Budget) -> RandomPool:
        return Selected(self.pool.mapped(change, budget), self.selections)

    def total(self, score: Score, budget: dx.Budget) -> Table:
        return self.read([Reading(score)], budget)

    def read(self, readings: Sequence[Reading], budget: dx.Budget) -> Table:
        narrowed = [Reading(score, self.selections + later) for score, later in readings]
        return self.pool.read(narrowed, budget)

    def dice_sets(self, reach: int | None, budget: dx.Budget) -> DiceSets:
        return listed_sets(self, budget)

    def layouts(self, budget: dx.Budget) -> Layouts:
        layouts, cut = self.pool.layouts(budget)
        narrowed = []
        for chance, layout in layouts:
            kept = window(dice_in(layout.ranks), self.selections)
            narrowed.append((chance, layout._replace(ranks=layout.ranks[kept.start : kept.stop])))
        return narrowed, cut

    def tables(self) -> Iterator[Table]:
        return self.pool.tables()

    def sizes(self) -> tuple[int, int]:
        fewest, most = (window(size, self.selections) for size in self.pool.sizes())
        return dice_in(fewest), dice_in(most)


class Known(RandomPool):
    """Dice that have been rolled, in ascending order."""

    def __init__(self, dice: tuple[Exact, ...]) -> None:
        self.dice = dice

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Known) and self.dice == other.dice

    def __hash__(self) -> int:
        return hash(self.dice)

    def mapped(self, change: Score, budget: dx.Budget) -> RandomPool:
        budget.spend(len(self.dice))
        return Known(tuple(map(change, self.dice)))

    def total(self, score: Score, budget: dx.Budget) -> Table:
        return self.read([Reading(score)], budget)

    def read(self, readings: Sequence[Reading], budget: dx.Budget) -> Table:
        return Table.constant(simplest(sum(self.answer(reading, budget) for reading in readings)))

    def answer(self, reading: Reading, budget: dx.Budget) -> Exact:
        size = len(self.dice)
        budget.spend(3 + size // 2 + len(reading.selections))
        ranks = window(size, reading.selections)
        return simplest(sum(map(reading.score, self.dice[size - ranks.stop : size - ranks.start])))

    def dice_sets(self, reach: int | None, budget: dx.Budget) -> DiceSets:
        budget.spend(5 + 2 * len(self.dice))
        dice_set = DiceSet({Table.constant(value): n for value, n in Counter(self.dice).items()})
        return [(Fraction(1), dice_set)], 0

    def tables(self) -> Iterator[Table]:
        return map(Table.constant, set(self.dice))

    def sizes(self) -> tuple[int, int]:
        return len(self.dice), len(self.dice)


def listed_sets(pool: RandomPool, budget: dx.Budget) -> DiceSets:
    """Return a set of fixed dice for each roll of a pool whose dice are not independent."""
    if pool.sizes() == (1, 1):
        return [(Fraction(1), DiceSet({pool.total(face, budget): 1}))], 0
    rolls, table = every_roll(pool, budget)
    budget.check_table(len(table), 3000)
    budget.spend(len(table) * (15 + prices.row(table.bits, whole=False)))
    fixed = {value: Table.constant(value) for value in faces_of(pool, budget)}
    dice_sets = [
        (Fraction(ways, table.total), DiceSet(fixed[value] for value in roll.dice))
        for roll, ways in zip(rolls, table.counts, strict=True)
    ]
    return dice_sets, table.cut


def faces_of(pool: RandomPool, budget: dx.Budget) -> list[Exact]:
    tables = set(pool.tables())
    budget.spend(sum(prices.sorting(len(t), t.value_bits, whole=t.whole) for t in tables))
    return sorted({value for table in tables for value in table.values})


def every_roll(pool: RandomPool, budget: dx.Budget) -> tuple[Iterator[Known], Table]:
    """List the rolls of a pool, order apart: the last resort. The table has their counts.

    Each face scores 1 in a digit of its own, so a total spells out how many dice show each face.
    """
    if isinstance(pool, Known):
        return iter([pool]), Table.constant(0)
    if pool.sizes() == (1, 1):
        table = pool.total(face, budget)
        budget.spend(2 * len(table))
        return (Known((value,)) for value in table.values), table
    faces, most = faces_of(pool, budget), pool.sizes()[1]
    width = max(most.bit_length(), 1)
    budget.check_table(len(faces), width * len(faces))
    digits = {value: 1 << width * place for place, value in enumerate(faces)}
    table = pool.total(digits.__getitem__, budget)
    budget.check_table(len(table), 56 * most)
    budget.spend(len(table) * (3 + min(most, len(faces)) * (1 + width * len(faces) // 4000)))
    return (_unpacked(int(packed), faces, width) for packed in table.values), table


def _unpacked(packed: int, faces: Sequence[Exact], width: int) -> Known:
    dice: list[Exact] = []
    while packed:
        place = (packed.bit_length() - 1) // width
        count = packed >> width * place
        dice += [faces[place]] * count
        packed -= count << width * place
    return Known(tuple(reversed(dice)))
