"""Going through the faces of some pools from the highest down, and never listing their rolls.

The key is the state of each question, with how many dice of each kind are still to be placed.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from operator import contains, getitem
from typing import Any, NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.table import Table, in_whole_weights
from diceexpr_plugins._exact.algebra.tally import Mixture
from diceexpr_plugins._exact.pools.automata import Automaton, Counts, Machine
from diceexpr_plugins._exact.pools.placing import placing
from diceexpr_plugins._exact.pools.random_pools import Layout, Layouts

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
        walk = _Pass([layout for _, layout in each], questions, budget)
        ends = {answers: ways for answers, ways in walk.ends().items() if ways}
        mixture.add_rows(weight, ends, list(ends.values()), sum(ends.values()))
        cut = sum(table.cut * n for _, layout in each for table, n in layout.kinds)
        worst = max(worst, cut + sum(automaton.cut for automaton in walk.automata))
    return Table.of_rows(mixture.counts, worst + sum(cut for _, cut in choices))


class _Pass:
    def __init__(
        self, layouts: Sequence[Layout], questions: Sequence[Asked], budget: dx.Budget
    ) -> None:
        sizes = tuple(size for layout in layouts for size in layout.hands)
        machines = [question.machine(question.of(sizes)) for question in questions]
        self._most = max((sum(sizes) if m.most is None else m.most for m in machines), default=0)
        pools = [placing(layout, budget, sees_counts=self._most > 1) for layout in layouts]
        self._pools, self._budget = pools, budget
        self._bits = sum(pool.bits for pool in pools)
        budget.check_bits(self._bits)
        self._faces = sorted({face for pool in pools for face in pool.faces}, reverse=True)
        prices.require(10 * len(self._faces) * len(questions), budget)
        most = {face: tuple(n for pool in pools for n in pool.most(face)) for face in self._faces}
        self._questions = questions
        self.automata = [
            Automaton(machine, {f: q.of(n) for f, n in most.items()}, q.of(sizes), budget)
            for q, machine in zip(questions, machines, strict=True)
        ]
        self._states: list[tuple[int, ...]] = [(0,) * len(questions)]

    def ends(self) -> dict[tuple[Any, ...], int]:
        """A state whose answers no later face can change leaves at once. In the end, all do."""
        pools, ends = self._pools, defaultdict[tuple[Any, ...], int](int)
        reached: dict[Any, _Held] = {tuple(pool.sizes for pool in pools): {0: 1}}
        later = prod(layer.scale or 1 for layer in self.automata[0].layers.values())
        for face in prices.with_forecast(self._faces, self._budget):
            for pool in pools:
                pool.turn_to(face, self._most)
            moving = _Moving(self._states, self.automata, self._questions, face, self._budget)
            reached, self._states = self._placed(reached, moving), list(moving.numbers)
            settled = moving.settled()
            later //= self.automata[0].layers[face].scale or 1
            for left, held in reached.items() if settled else ():
                self._budget.spend(3 + len(held) // 4)
                lower = later * prod(p.ways_below(n) for p, n in zip(pools, left, strict=True))
                for state in [state for state in held if state in settled]:
                    ends[settled[state]] += held.pop(state) * lower
        return ends or {tuple(automaton.answers[0] for automaton in self.automata): 1}

    def _placed(self, reached: dict[Any, _Held], moving: "_Moving") -> dict[Any, _Held]:
        pools, budget, bits = self._pools, self._budget, self._bits
        following: dict[Any, _Held] = {}
        work = [(left, held) for left, held in reached.items() if held]
        for left, held in prices.with_forecast(work, budget):
            each = [pool.options(mine) for pool, mine in zip(pools, left, strict=True)]
            options = prod(len(pool.ways) for pool in each)
            budget.spend(8 + options + prices.products(options * len(held), bits, bits // 4))
            shown, after, ways = (product(*columns) for columns in zip(*each, strict=True))
            last = None
            for moves, key, factor in zip(
                map(moving.__getitem__, shown), after, map(prod, ways), strict=True
            ):
                if moves is not last:
                    last, moved = moves, moves.moved(held).items()
                if (target := following.get(key)) is None:
                    following[key] = {state: before * factor for state, before in moved}
                    continue
                for state, before in moved:
                    target[state] = target.get(state, 0) + before * factor
        budget.check_table(sum(map(len, following.values())), bits)
        return following


class _Moving(dict[tuple[Counts, ...], "_Moves"]):
    """For the counts of each pool at one face, where those take all the questions together."""

    def __init__(
        self,
        states: Sequence[tuple[int, ...]],
        automata: Sequence[Automaton],
        questions: Sequence[Asked],
        face: Exact,
        budget: dx.Budget,
    ) -> None:
        self.states, self.budget = states, budget
        self._layers = [automaton.layers[face] for automaton in automata]
        self._parts = list(zip(automata, self._layers, questions, strict=True))
        self.is_random = self._layers[0].scale is not None
        self._alike: dict[tuple[int, ...], _Moves] = {}
        self.numbers: dict[tuple[int, ...], int] = {}
        """Those of the states after the face."""

    def __missing__(self, counts: tuple[Counts, ...]) -> "_Moves":
        self.budget.spend(1 + 2 * len(self._parts))
        hands = sum(counts, ())
        columns = [layer.moves[a.capped(q.of(hands))] for a, layer, q in self._parts]
        self[counts] = self._alike.setdefault(tuple(map(id, columns)), _Moves(self, columns))
        return self[counts]

    def settled(self) -> dict[int, tuple[Any, ...]]:
        """Return the answers of those states that are sure of them all."""
        each = [layer.settled for layer in self._layers]
        self.budget.spend(len(self.numbers) * len(each) // 2)
        return {
            number: tuple(map(dict.__getitem__, each, state))
            for state, number in self.numbers.items()
            if all(map(contains, each, state))
        }


class _Moves(dict[int, Any]):
    """What follows each state, worked out when it is first met."""

    def __init__(self, moving: _Moving, columns: Sequence[Sequence[Any]]) -> None:
        self._moving, self._columns = moving, columns

    def __missing__(self, state: int) -> Any:
        moving, numbers = self._moving, self._moving.numbers
        moving.budget.spend(1 + len(self._columns) // 3)
        after = tuple(map(getitem, self._columns, moving.states[state]))
        if moving.is_random:  # Such a question is asked alone.
            self[state] = [(numbers.setdefault((s,), len(numbers)), ways) for s, ways in after[0]]
        else:
            self[state] = numbers.setdefault(after, len(numbers))
        return self[state]

    def moved(self, held: _Held) -> _Held:
        moved: _Held = {}
        if self._moving.is_random:
            self._moving.budget.spend(sum(len(self[state]) for state in held) // 3)
            for state, before in held.items():
                for successor, ways in self[state]:
                    moved[successor] = moved.get(successor, 0) + before * ways
            return moved
        for state, before in held.items():
            successor = self[state]
            moved[successor] = moved.get(successor, 0) + before
        return moved
