"""Going through the faces of some pools from the highest down, and never listing their rolls.

The key is the state of each question, with how many dice of each kind are still to be placed.
"""

from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.table import Table, in_whole_weights
from diceexpr_plugins._exact.algebra.tally import Mixture
from diceexpr_plugins._exact.pools.automata import Automaton, Counts, Machine
from diceexpr_plugins._exact.pools.placing import Placing, placing
from diceexpr_plugins._exact.pools.random_pools import Layouts

_Held = dict[int, int]
"""The ways to reach each state, by its number."""


class Asked(NamedTuple):
    hands: Sequence[Sequence[int]]
    """For each pool that it is of, the hands that make that up."""
    machine: Callable[[Counts], Machine]
    """Given the sizes of those pools."""

    def of(self, counts: Counts) -> Counts:
        return tuple([sum(map(counts.__getitem__, pool)) for pool in self.hands])


def face_pass(choices: Sequence[Layouts], questions: Sequence[Asked], budget: dx.Budget) -> Table:
    """Return the rows of answers that go together, given the layouts of independent pools."""
    budget.check_table(prod(len(layouts) for layouts, _ in choices), 3000)
    together = list(product(*(layouts for layouts, _ in choices)))
    weights = in_whole_weights([prod(chance for chance, _ in each) for each in together])
    mixture: Mixture[Any] = Mixture(budget)
    worst: Exact = 0
    for weight, each in prices.with_forecast([*zip(weights, together, strict=True)], budget):
        walk = _Pass([placing(layout, budget) for _, layout in each], questions, budget)
        ends = walk.ends()
        mixture.add_rows(weight, ends, list(ends.values()), sum(ends.values()))
        cut = sum(table.cut * n for _, layout in each for table, n in layout.kinds)
        worst = max(worst, cut + sum(automaton.cut for automaton in walk.automata))
    return Table.of_rows(mixture.counts, worst + sum(cut for _, cut in choices))


class _Pass:
    def __init__(
        self, pools: Sequence[Placing], questions: Sequence[Asked], budget: dx.Budget
    ) -> None:
        self._pools, self._budget = pools, budget
        self._bits = sum(pool.bits for pool in pools)
        budget.check_bits(self._bits)
        self._faces = sorted({face for pool in pools for face in pool.faces}, reverse=True)
        prices.require(10 * len(self._faces) * len(questions), budget)
        sizes = tuple(size for pool in pools for size in pool.hands)
        most = {face: tuple(n for pool in pools for n in pool.most(face)) for face in self._faces}
        self._questions = questions
        self.automata = [
            Automaton(
                q.machine(q.of(sizes)), {f: q.of(n) for f, n in most.items()}, q.of(sizes), budget
            )
            for q in questions
        ]
        limits = [automaton.most for automaton in self.automata]
        self._most = (
            max(sizes, default=0) if None in limits else max(filter(None, limits), default=0)
        )
        self._states: list[tuple[int, ...]] = [(0,) * len(questions)]

    def ends(self) -> dict[tuple[Any, ...], int]:
        reached: dict[Any, _Held] = {tuple(pool.sizes for pool in self._pools): {0: 1}}
        for face in prices.with_forecast(self._faces, self._budget):
            reached = self._placed(reached, face)
        (held,) = reached.values()
        self._budget.spend(len(held) * (1 + len(self.automata)))
        answers = [automaton.answers for automaton in self.automata]
        return {tuple(map(list.__getitem__, answers, self._states[n])): w for n, w in held.items()}

    def _placed(self, reached: dict[Any, _Held], face: Exact) -> dict[Any, _Held]:
        pools, budget, bits = self._pools, self._budget, self._bits
        for pool in pools:
            pool.turn_to(face, self._most)
        moving = _Moving(self._states, self.automata, self._questions, face, budget)
        following: dict[Any, _Held] = {}
        for left, held in prices.with_forecast(reached.items(), budget):
            each = [pool.options(mine) for pool, mine in zip(pools, left, strict=True)]
            options = prod(len(pool.ways) for pool in each)
            budget.spend(8 + options + prices.products(options * len(held), bits, bits // 4))
            shown, after, ways = (product(*columns) for columns in zip(*each, strict=True))
            last = None
            for counts, key, factor in zip(shown, after, map(prod, ways), strict=True):
                if counts != last:
                    last, moved = counts, moving.moved(held, counts).items()
                if (target := following.get(key)) is None:
                    following[key] = {state: before * factor for state, before in moved}
                    continue
                for state, before in moved:
                    target[state] = target.get(state, 0) + before * factor
        budget.check_table(sum(map(len, following.values())), bits)
        self._states = list(moving.numbers)
        return following


class _Moving:
    """Where one face takes all the questions together. Each move is worked out once."""

    def __init__(
        self,
        states: Sequence[tuple[int, ...]],
        automata: Sequence[Automaton],
        questions: Sequence[Asked],
        face: Exact,
        budget: dx.Budget,
    ) -> None:
        self._states, self._budget = states, budget
        self._parts = [
            (a.layers[face], q, a.most) for a, q in zip(automata, questions, strict=True)
        ]
        self._is_random = automata[0].layers[face].scale is not None
        self._moves: dict[tuple[Counts, ...], dict[int, Any]] = {}
        self.numbers: dict[tuple[int, ...], int] = {}

    def moved(self, held: _Held, counts: tuple[Counts, ...]) -> _Held:
        moves = self._moves.setdefault(counts, {})
        if new := held.keys() - moves.keys():
            self._find(moves, sorted(new), sum(counts, ()))
        moved: _Held = {}
        if self._is_random:
            self._budget.spend(sum(len(moves[state]) for state in held) // 3)
            for state, before in held.items():
                for successor, ways in moves[state]:
                    moved[successor] = moved.get(successor, 0) + before * ways
            return moved
        for state, before in held.items():
            successor = moves[state]
            moved[successor] = moved.get(successor, 0) + before
        return moved

    def _find(self, moves: dict[int, Any], new: Sequence[int], counts: Counts) -> None:
        self._budget.spend(3 + len(new) * (2 + len(self._parts)) // 3)
        numbers = self.numbers
        columns = [
            layer.moves[q.of(counts) if most is None else tuple(min(n, most) for n in q.of(counts))]
            for layer, q, most in self._parts
        ]
        for state in new:
            after = tuple(map(list.__getitem__, columns, self._states[state]))
            if self._is_random:  # Such a question is asked alone.
                moves[state] = [(numbers.setdefault((s,), len(numbers)), n) for s, n in after[0]]
            else:
                moves[state] = numbers.setdefault(after, len(numbers))
