"""The dice of a pool that pass a test."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import comb

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.ranks import face
from diceexpr_plugins._exact.algebra.ranks_by_face import Score
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.pools.random_pools import UNITS_PER_SET, DiceSet, DiceSets, RandomPool


class Filtered(RandomPool):
    """Those that pass may then be changed, as by a clamp."""

    def __init__(
        self, pool: RandomPool, passes: Callable[[Exact], object], change: Score = face
    ) -> None:
        self.pool, self.passes, self.change = pool, passes, change

    def mapped(self, change: Score, budget: dx.Budget) -> RandomPool:
        return Filtered(self.pool, self.passes, lambda die: change(self.change(die)))

    def total(self, score: Score, budget: dx.Budget) -> Table:
        return self.pool.total(lambda d: score(self.change(d)) if self.passes(d) else 0, budget)

    def dice_sets(self, reach: int | None, budget: dx.Budget) -> DiceSets:
        """So many dice of each kind pass, and those are still independent."""
        every, cut = self.pool.dice_sets(None, budget)
        tables = {table for _, dice_set in every for table in dice_set}
        passing = {table: self._passing(table) for table in tables}
        found: dict[frozenset[tuple[Table, int]], Fraction] = {}
        for chance, dice_set in every:
            cases = [(chance, DiceSet())]
            for table, count in dice_set.items():
                die, share = passing[table], Fraction(passing[table].total, table.total)
                sizes = range(count + 1) if 0 < share < 1 else [count * int(share)]
                bits = prices.power_bits(table.total, count)
                budget.check_table(len(found) + len(cases) * len(sizes), 3000 + bits)
                budget.spend(
                    len(cases) * len(sizes) * (UNITS_PER_SET + prices.row(bits, whole=False))
                )
                odds = {k: comb(count, k) * share**k * (1 - share) ** (count - k) for k in sizes}
                cases = [(p * q, s + DiceSet({die: k})) for p, s in cases for k, q in odds.items()]
                cut += chance * count * table.cut
            for share, kept in cases:
                key = frozenset(kept.items())
                found[key] = found.get(key, Fraction()) + share
        return [(chance, DiceSet(dict(key))) for key, chance in found.items()], cut

    def _passing(self, table: Table) -> Table:
        ways: dict[Exact, int] = {}
        for value, count in table:
            if self.passes(value):
                ways[self.change(value)] = ways.get(self.change(value), 0) + count
        return Table(list(ways), list(ways.values()), sum(ways.values()))

    def tables(self) -> Iterator[Table]:
        return filter(len, map(self._passing, self.pool.tables()))

    def sizes(self) -> tuple[int, int]:
        return 0, self.pool.sizes()[1]
