"""The ways for the dice of a pool to show one face.

Of n dice, k show a face of weight w in C(n, k) w^k ways; of cards, in C(w, k) ways.
"""

from collections.abc import Iterator
from itertools import product
from math import comb, prod
from operator import sub
from typing import NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.recurrences import binomial_terms
from diceexpr_plugins._exact.algebra.table import Deck
from diceexpr_plugins._exact.pools.automata import Counts
from diceexpr_plugins._exact.pools.random_pools import Layout


class Options(NamedTuple):
    """How many dice of each hand can show a face; for each, what is left and in how many ways."""

    counts: list[Counts]
    left: list[Counts]
    ways: list[int]


class Placing:
    """One pool's part in a pass. What is left is a number for each kind of die."""

    def __init__(self, layout: Layout, budget: dx.Budget) -> None:
        self._layout, self._budget = layout, budget
        kinds = layout.kinds
        budget.spend(
            20 + sum(prices.sorting(len(t), t.value_bits, whole=t.whole) for t, _ in kinds)
        )
        self._weights = [dict(table) for table, _ in kinds]
        self.faces = {face for weights in self._weights for face in weights}
        self.sizes = tuple(count for _, count in kinds)
        self.bits = sum(prices.power_bits(table.total, count) for table, count in kinds)
        self._lower = [table.total for table, _ in kinds]
        self._are_cards = [isinstance(table, Deck) for table, _ in kinds]
        self._here: list[int] = []
        self._options: dict[Counts, Options] = {}

    def most(self, face: Exact) -> Counts:
        return (min(sum(self._most_of_each(face)), *self._layout.hands),)

    def _most_of_each(self, face: Exact) -> Iterator[int]:
        for weights, size, are_cards in zip(
            self._weights, self.sizes, self._are_cards, strict=True
        ):
            yield min(size, weights.get(face, 0)) if are_cards else size * (face in weights)

    def turn_to(self, face: Exact, most: int) -> None:
        """Go on to the next face. More dice than `most` on it make no difference."""
        before, self._here = self._here, [weights.get(face, 0) for weights in self._weights]
        self._lower = list(map(sub, self._lower, self._here))
        self._most, self._widest = most, list(self._most_of_each(face))
        if before != self._here or any(self._are_cards) or not all(self._lower):
            self._options = {}

    def ways_below(self, left: Counts) -> int:
        """Return the ways for some dice to show faces below the current one."""
        kinds = zip(self._are_cards, self._lower, left, strict=True)
        return prod(comb(lower, n) if cards else lower**n for cards, lower, n in kinds)

    def options(self, left: Counts) -> Options:
        if left not in self._options:
            widths = [
                min(n, most) * bool(low) + 1
                for n, most, low in zip(left, self._widest, self._lower, strict=True)
            ]
            self._budget.spend(5 + prod(widths) * (1 + len(left) // 2 + self.bits // 2000))
            self._options[left] = self._found(left)
        return self._options[left]

    def _found(self, left: Counts) -> Options:
        ranks, placed = self._layout.ranks, sum(self.sizes) - sum(left)
        each = list(map(_choices, left, self._here, self._lower, self._are_cards))
        shown = [showing for showing, _ in each]
        skipped, room = max(ranks.start - placed, 0), ranks.stop - max(ranks.start, placed)
        room = max(min(room, self._most), 0)
        kept = (showing - skipped for showing in map(sum, product(*shown)))
        return Options(
            [(0 if n < 0 else n if n < room else room,) for n in kept],
            list(
                product(
                    *(range(n - k.start, n - k.stop, -1) for n, k in zip(left, shown, strict=True))
                )
            ),
            list(map(prod, product(*(ways for _, ways in each)))),
        )


class Dealing(Placing):
    """Hands from one deck. Each is a kind of its own, and takes from what the others leave."""

    def most(self, face: Exact) -> Counts:
        return tuple(self._most_of_each(face))

    def ways_below(self, left: Counts) -> int:
        return _deals(self._lower[0], left)

    def _found(self, left: Counts) -> Options:
        found, here = Options([], [], []), self._here[0]
        for shown in product(*(range(min(n, here) + 1) for n in left)):
            if sum(left) - self._lower[0] <= sum(shown) <= here:
                found.counts.append(tuple(min(n, self._most) for n in shown))
                found.left.append(tuple(map(sub, left, shown)))
                found.ways.append(_deals(here, shown))
        return found


class Showing(Placing):
    """Like, fair dice, where it matters only which faces show. The key is how many have."""

    def __init__(self, layout: Layout, budget: dx.Budget) -> None:
        super().__init__(layout, budget)
        (self._dice,), self.sizes = self.sizes, (0,)

    def _most_of_each(self, face: Exact) -> Iterator[int]:
        yield int(face in self.faces)

    def ways_below(self, left: Counts) -> int:
        """Count the rolls with just those faces, and any lower, by inclusion and exclusion."""
        (shown,), (lower,) = left, self._lower
        self._budget.spend(prices.products(shown + 1, self.bits, self.bits))
        signed = enumerate(binomial_terms(shown, 1, -1, shown + 1))
        return sum(ways * (lower + shown - absent) ** self._dice for absent, ways in signed)

    def _found(self, left: Counts) -> Options:
        counts = range(1 + (self._here[0] and left[0] < self._dice))
        return Options([(n,) for n in counts], [(left[0] + n,) for n in counts], [1] * len(counts))


def _deals(cards: int, hands: Counts) -> int:
    return prod(comb(cards - sum(hands[:place]), size) for place, size in enumerate(hands))


def placing(layout: Layout, budget: dx.Budget, *, sees_counts: bool) -> Placing:
    match layout.kinds:
        case _ if layout.is_dealt:
            return Dealing(layout, budget)
        case [(die, dice)] if not (sees_counts or isinstance(die, Deck)):
            if die.total == len(die) and layout.ranks == range(dice):
                return Showing(layout, budget)
    return Placing(layout, budget)


def _choices(left: int, here: int, lower: int, are_cards: bool) -> tuple[range, list[int]]:
    """Return the numbers of one kind that can show the current face, and the ways for each."""
    if are_cards:
        shown = range(max(left - lower, 0), min(left, here) + 1)
        return shown, [comb(here, k) for k in shown]
    if not (here and lower):
        return (range(left, left + 1), [here**left]) if here else (range(1), [1])
    return range(left + 1), list(binomial_terms(left, 1, here, left + 1))
