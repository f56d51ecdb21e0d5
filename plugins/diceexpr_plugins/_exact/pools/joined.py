"""The pool that several independent ones make together."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import prod

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.dropping import Stretch, dropped_ends, stretches, without_ends
from diceexpr_plugins._exact.algebra.ranks_by_face import Score
from diceexpr_plugins._exact.algebra.sums import added
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.pools.random_pools import (
    UNITS_PER_SET,
    Chains,
    DiceSet,
    DiceSets,
    Layout,
    Layouts,
    RandomPool,
    Reading,
)
from diceexpr_plugins._exact.pools.selected import faces_of
from diceexpr_plugins._rules.chains import dice_in

_WIDEST_TO_DROP = 200


class Joined(RandomPool):
    """All the dice of independent pools."""

    def __init__(self, members: Sequence[RandomPool]) -> None:
        nested = (each.members if isinstance(each, Joined) else [each] for each in members)
        self.members: list[RandomPool] = [member for inner in nested for member in inner]

    def mapped(self, change: Score, budget: dx.Budget) -> RandomPool:
        return Joined([member.mapped(change, budget) for member in self.members])

    def total(self, score: Score, budget: dx.Budget) -> Table:
        return added([member.total(score, budget) for member in self.members], budget)

    def read(self, readings: Sequence[Reading], budget: dx.Budget) -> Table:
        ends = dropped_ends(readings[0].selections)
        chains = [member for member in self.members if isinstance(member, Chains)]
        if len(readings) == 1 < len(chains) and ends and 0 < sum(ends) <= self.sizes()[0]:
            score = readings[0].score
            scores = [score(die) for die in faces_of(self, budget)]
            rising = sorted(scores)
            is_small = all(type(each) is int and abs(each) <= _WIDEST_TO_DROP for each in scores)
            # A score that keeps dice in order, or just reverses it, can stand in for their faces.
            if is_small and scores in (rising, rising[::-1]):
                lowest, highest = ends if scores == rising else ends[::-1]
                faces = sorted(set(map(int, scores)))
                return self._without_ends(score, faces, lowest, highest, budget)
        return super().read(readings, budget)

    def _without_ends(
        self, score: Score, faces: list[int], lowest: int, highest: int, budget: dx.Budget
    ) -> Table:
        """Drop dice without multiplying out the lengths of the members' chains."""
        cuts: list[Exact] = []
        # One table holds the total within a stretch, and how many dice are below and above it.
        dice = self.sizes()[1] + 1
        half = dice * max(-faces[0], faces[-1])
        under, over = 2 * half + 1, (2 * half + 1) * dice

        def split(
            stretch: Stretch,
        ) -> tuple[Stretch, list[dict[tuple[int, int], dict[int, int]]], int]:
            def coded(die: Exact) -> Exact:
                value = score(die)
                return under if value < stretch.low else over if value > stretch.high else value

            tables = [member.total(coded, budget) for member in self.members]
            members: list[dict[tuple[int, int], dict[int, int]]] = [{} for _ in tables]
            for table, member in zip(tables, members, strict=True):
                for value, ways in table:
                    outside, within = divmod(int(value) + half, under)
                    above, below = divmod(outside, dice)
                    if below < max(lowest, 1) and above < max(highest, 1):
                        member.setdefault((below, above), {})[within - half] = ways
            length = sum(max(s) - min(s) + 1 for member in members for s in member.values())
            budget.spend(sum(map(len, tables)))
            rounds = max(lowest, 1) * max(highest, 1) * 2
            prices.pay_polynomial(
                length, sum(table.bits for table in tables), budget, rounds=rounds
            )
            cuts.append(sum(table.cut for table in tables))
            return stretch, members, prod(table.total for table in tables)

        every = prices.with_forecast(list(stretches(faces, lowest, highest)), budget)
        return without_ends(map(split, every), lowest, highest).with_cut(max(cuts))

    def dice_sets(self, reach: int | None, budget: dx.Budget) -> DiceSets:
        dice_sets = [(Fraction(1), DiceSet())]
        cut: Exact = 0
        for member in self.members:
            more, lost = member.dice_sets(reach, budget)
            pairs, kinds = len(dice_sets) * len(more), len(dice_sets[0][1]) + len(more[0][1])
            budget.check_table(pairs, 3000 + 400 * kinds)
            budget.spend(pairs * (UNITS_PER_SET + kinds))
            dice_sets = [(a * b, first + second) for a, first in dice_sets for b, second in more]
            cut += lost
        return dice_sets, cut

    def layouts(self, budget: dx.Budget) -> Layouts:
        each = [member.layouts(budget) for member in self.members]
        every = [layout for layouts, _ in each for _, layout in layouts]
        if any(dice_in(ranks) < sum(n for _, n in kinds) for kinds, ranks, _ in every):
            return super().layouts(budget)  # A member has dropped dice of its own.
        choices = prod(len(layouts) for layouts, _ in each)
        budget.check_table(choices, 3000 + 400 * len(each))
        budget.spend(choices * (UNITS_PER_SET + 4 * len(each)))
        joined: list[tuple[Exact, Layout]] = []
        for chosen in product(*(layouts for layouts, _ in each)):
            kinds = [kind for _, layout in chosen for kind in layout.kinds]
            size = sum(count for _, count in kinds)
            joined.append((prod(chance for chance, _ in chosen), Layout(kinds, range(size))))
        return joined, sum(cut for _, cut in each)

    def tables(self) -> Iterator[Table]:
        return (table for member in self.members for table in member.tables())

    def sizes(self) -> tuple[int, int]:
        sizes = [member.sizes() for member in self.members]
        return sum(fewest for fewest, _ in sizes), sum(most for _, most in sizes)
