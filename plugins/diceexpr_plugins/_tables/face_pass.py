"""Going through the faces of some pools from the highest down, and never listing their rolls.

The key is a state of the caller's, with how many dice of each kind are still to be placed. Of n
dice, k show a face of weight w in C(n, k) w^k ways; of cards, in C(w, k) ways.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import comb, inf, prod
from typing import Any, NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.recurrences import binomial_terms
from diceexpr_plugins._exact.algebra.table import Deck, in_whole_weights
from diceexpr_plugins._exact.algebra.tally import Mixture
from diceexpr_plugins._tables.pools import Layout, Layouts

_Counts = tuple[int, ...]
_Held = dict[int, Exact]
"""The ways to reach each state, by its number."""


class _Options(NamedTuple):
    """How many dice of a pool can show a face; for each, what is left and in how many ways."""

    counts: list[int]
    left: list[_Counts]
    ways: list[int]


class Machine(NamedTuple):
    """What a pass carries along."""

    starts: Mapping[Any, int]
    step: Callable[[Any, Exact, _Counts], Iterable[tuple[Any, Exact]]]
    """Returns the states that follow a face, each with its chance."""
    is_final: Callable[[Any], bool] = lambda _: False
    """Says whether no later face can change a state."""
    most: float = inf
    """More dice than this on one face make no difference."""


def face_pass(
    choices: Sequence[Layouts], machine: Machine, budget: dx.Budget
) -> tuple[dict[Any, int], Exact]:
    """Return the ways to end in each state, and their cut, given each pool's layouts."""
    budget.check_table(prod(len(layouts) for layouts, _ in choices), 3000)
    together = list(product(*(layouts for layouts, _ in choices)))
    weights = in_whole_weights([prod(chance for chance, _ in each) for each in together])
    walk = _Pass(machine, budget)
    mixture: Mixture[Any] = Mixture(budget)
    worst: Exact = 0
    for weight, each in prices.with_forecast([*zip(weights, together, strict=True)], budget):
        layouts = [layout for _, layout in each]
        ends = walk.through(layouts)
        counts = in_whole_weights(list(ends.values()))
        mixture.add_rows(weight, map(walk.states.__getitem__, ends), counts, sum(counts))
        worst = max(worst, sum(t.cut * n for layout in layouts for t, n in layout.kinds))
    return mixture.counts, worst + sum(cut for _, cut in choices)


class _Moves(dict[int, list[tuple[int, Exact]]]):
    """The moves from each state for one face and its counts, worked out once."""

    def __init__(self, find: Callable[[int], list[tuple[int, Exact]]]) -> None:
        self._find = find

    def __missing__(self, state: int) -> list[tuple[int, Exact]]:
        self[state] = moves = self._find(state)
        return moves


def _moved(held: _Held, moves: _Moves) -> _Held:
    moved: _Held = {}
    for state, before in held.items():
        for successor, chance in moves[state]:
            moved[successor] = moved.get(successor, 0) + before * chance
    return moved


class _Pass:
    def __init__(self, machine: Machine, budget: dx.Budget) -> None:
        self._machine = machine
        self._budget = budget
        self.states: list[Any] = []
        self._numbers: dict[Hashable, int] = {}
        self._finals: set[int] = set()
        self._moves: dict[tuple[Exact, _Counts], _Moves] = {}
        self._units_per_move = 0  # More than nothing once a step has thrown dice.

    def through(self, layouts: Sequence[Layout]) -> _Held:
        budget = self._budget
        pools = [_Placing(layout, self._machine.most, budget) for layout in layouts]
        bits = sum(pool.bits for pool in pools)
        budget.check_bits(bits)
        starts: _Held = {self._number(s): ways for s, ways in self._machine.starts.items()}
        reached = {tuple(pool.sizes for pool in pools): starts}
        ends: _Held = {}
        faces = sorted({face for pool in pools for face in pool.faces}, reverse=True)
        prices.require(10 * len(faces), budget)
        for face in prices.with_forecast(faces, budget):
            for pool in pools:
                pool.turn_to(face)
            reached = self._placed(reached, face, pools, bits)
            for left, held in reached.items() if self._finals else ():
                lower = prod(pool.ways_below(each) for pool, each in zip(pools, left, strict=True))
                for state in self._finals.intersection(held):
                    ends[state] = ends.get(state, 0) + held.pop(state) * lower
        for held in reached.values():
            for state, ways in held.items():
                ends[state] = ends.get(state, 0) + ways
        return ends

    def _placed(
        self, reached: dict[Any, _Held], face: Exact, pools: Sequence["_Placing"], bits: int
    ) -> dict[Any, _Held]:
        following: dict[Any, _Held] = {}
        work = [(left, held) for left, held in reached.items() if held]
        for left, held in prices.with_forecast(work, self._budget):
            each = [pool.options(mine) for pool, mine in zip(pools, left, strict=True)]
            options = prod(len(pool.ways) for pool in each)
            steps = options * len(held)
            self._budget.spend(8 + 2 * options + steps * self._units_per_move)
            self._budget.spend(prices.products(steps, bits, bits // 4))
            shown, after, ways = (product(*columns) for columns in zip(*each, strict=True))
            last: _Counts | None = None
            for counts, key, factor in zip(shown, after, map(prod, ways), strict=True):
                if counts != last:
                    last, moved = counts, _moved(held, self._moves_for(face, counts))
                if (target := following.get(key)) is None:
                    following[key] = {state: before * factor for state, before in moved.items()}
                    continue
                for state, before in moved.items():
                    target[state] = target.get(state, 0) + before * factor
        self._budget.check_table(sum(map(len, following.values())), bits)
        return following

    def _moves_for(self, face: Exact, counts: _Counts) -> _Moves:
        if (known := self._moves.get((face, counts))) is not None:
            return known

        def find(state: int) -> list[tuple[int, Exact]]:
            self._budget.spend(6)
            moves = [
                (self._number(s), p)
                for s, p in self._machine.step(self.states[state], face, counts)
            ]
            if isinstance(moves[0][1], Fraction):
                self._units_per_move = max(self._units_per_move, 4 * len(moves))
            return moves

        return self._moves.setdefault((face, counts), _Moves(find))

    def _number(self, state: Hashable) -> int:
        if (number := self._numbers.setdefault(state, len(self.states))) == len(self.states):
            self.states.append(state)
            self._budget.check_table(number, 3000)
            if self._machine.is_final(state):
                self._finals.add(number)
        return number


class _Placing:
    """One pool's part in a pass."""

    def __init__(self, layout: Layout, most: float, budget: dx.Budget) -> None:
        self._layout, self._most, self._budget = layout, most, budget
        budget.spend(
            20 + sum(prices.sorting(len(t), t.value_bits, whole=t.whole) for t, _ in layout.kinds)
        )
        self._ways = [dict(table) for table, _ in layout.kinds]
        self.faces = {face for ways in self._ways for face in ways}
        self.sizes = tuple(count for _, count in layout.kinds)
        self.bits = sum(prices.power_bits(table.total, count) for table, count in layout.kinds)
        self._lower = [table.total for table, _ in layout.kinds]
        self._are_cards = [isinstance(table, Deck) for table, _ in layout.kinds]
        self._here: list[int] = []
        self._options: dict[_Counts, _Options] = {}

    def turn_to(self, face: Exact) -> None:
        self._here = [ways.get(face, 0) for ways in self._ways]
        self._lower = [lower - here for lower, here in zip(self._lower, self._here, strict=True)]
        self._options = {}

    def ways_below(self, left: _Counts) -> int:
        """Return the ways for some dice to show faces below the current one."""
        kinds = zip(self._are_cards, self._lower, left, strict=True)
        return prod(comb(lower, n) if cards else lower**n for cards, lower, n in kinds)

    def options(self, left: _Counts) -> _Options:
        if left not in self._options:
            sizes = [
                min(n, w) if cards else n * bool(w and lower)
                for n, w, lower, cards in zip(
                    left, self._here, self._lower, self._are_cards, strict=True
                )
            ]
            self._budget.spend(5 + prod(size + 1 for size in sizes) * (2 + self.bits // 2000))
            ranks, placed = self._layout.ranks, sum(self.sizes) - sum(left)
            found = _Options([], [], [])
            for chosen in product(
                *map(self._choices, left, self._here, self._lower, self._are_cards)
            ):
                end = placed + sum(showing for showing, _ in chosen)
                within = min(ranks.stop, end) - max(ranks.start, placed)
                found.counts.append(int(min(max(within, 0), self._most)))
                found.left.append(tuple(n - k for n, (k, _) in zip(left, chosen, strict=True)))
                found.ways.append(prod(ways for _, ways in chosen))
            self._options[left] = found
        return self._options[left]

    def _choices(self, left: int, here: int, lower: int, are_cards: bool) -> list[tuple[int, int]]:
        """Return each number of one kind that can show the current face, with its ways."""
        if are_cards:
            return [(k, comb(here, k)) for k in range(max(left - lower, 0), min(left, here) + 1)]
        if not (here and lower):
            return [(left, here**left)] if here else [(0, 1)]
        return list(enumerate(binomial_terms(left, 1, here, left + 1)))
