"""Writing a weight as a sum of dice.

A die of weight w, times a, weighs a*a*w. So an exact answer in r rolls is a way to write the
input's weight as r such squares. Call each possible (weight, kind, multiplier) a coin.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import chain, pairwise
from math import isqrt

import diceexpr as dx
from diceexpr_plugins.reduce.recipes import Recipe, Term, recipe_of

_TABLE_SIZE = 1 << 16
_BITS_PER_UNIT = 1 << 13
_BRANCH_UNITS = 4

Coin = tuple[int, int, int]
_NO_COIN = (0, 0, 0)


class Squares:
    """The ways to reach weights up to `total` with dice of the given weights, lightest first.

    Every die weighs at least the lightest, so only its excess over that matters, and an excess
    that r dice can reach, more can too. One bitset of excesses for each r therefore stops
    changing after a few steps, however many rolls are wanted.
    """

    def __init__(
        self, weights: Sequence[int], total: int, step_units: int, budget: dx.Budget
    ) -> None:
        self.weights = weights
        self.step_units = step_units
        self._lightest = weights[0]
        self._size = min(total, _TABLE_SIZE)
        self._heaviest_listed = self._lightest + self._size
        budget.spend(step_units * sum(1 + isqrt(self._heaviest_listed // w) for w in weights))
        self._coins = sorted(self._coins_between(0, self._heaviest_listed))
        self._reachable = self._bitsets(budget)

    def may_reach(self, weight: int, rolls: int) -> bool:
        """Say whether so many dice might weigh this. False is certain; so is True, if it is low."""
        excess = weight - rolls * self._lightest
        if excess < 0 or rolls == 0:
            return excess == 0
        if excess <= self._size:
            bitset = self._reachable[min(rolls, len(self._reachable) - 1)]
            return bool(bitset[excess >> 3] >> (excess & 7) & 1)
        if rolls == 1:
            return any(weight % w == 0 and _is_square(weight // w) for w in self.weights)
        if len(self.weights) == 1 and rolls <= 3:
            # Two squares never add up to 4**i * (4j + 3), nor three to 4**i * (8j + 7).
            fours = ((weight & -weight).bit_length() - 1) // 2
            modulus = 4 if rolls == 2 else 8
            return (weight >> 2 * fours) % modulus != modulus - 1
        return True

    def recipes(self, weight: int, rolls: int, budget: dx.Budget) -> Iterator[Recipe]:
        """Yield every way for so many dice to weigh this, each once."""
        if not self.may_reach(weight, rolls):
            return
        if rolls == 0:
            yield ()
            return
        terms: list[Term] = []
        stack = [self._branches(weight, rolls, (weight + 1, 0, 0), budget)]
        while stack:
            branch = next(stack[-1], None)
            if branch is None:
                stack.pop()
                continue
            coin, count, weight_left, rolls_left = branch
            terms[len(stack) - 1 :] = [Term(coin[2], coin[1], count)]
            if rolls_left:
                stack.append(self._branches(weight_left, rolls_left, coin, budget))
            else:
                budget.spend(_BRANCH_UNITS + len(terms))
                yield recipe_of(terms)

    def first_choices(self, weight: int, rolls: int) -> int:
        """Count the coins that could be the heaviest of a recipe."""
        if rolls == 0:
            return 0
        return sum(isqrt(weight // w) - isqrt(weight // (w * rolls)) for w in self.weights)

    def _branches(
        self, weight: int, rolls: int, last: Coin, budget: dx.Budget
    ) -> Iterator[tuple[Coin, int, int, int]]:
        """Yield each choice of the heaviest coin left and its count, with what then remains."""
        excess = weight - rolls * self._lightest
        coins = self._coins_below(min(last, (self._lightest + excess + 1, 0, 0)))
        tabled = excess <= self._size
        units = self.step_units * (1 if tabled else 2 + len(self.weights) // 3)
        budget.spend(_BRANCH_UNITS * units)
        for coin, (next_weight, _, _) in pairwise(chain(coins, [_NO_COIN])):
            coin_weight = coin[0]
            if coin_weight * rolls < weight:
                return
            # The other dice weigh at least the lightest coin each, and at most the next one.
            surplus, drop = coin_weight - self._lightest, coin_weight - next_weight
            most = min(rolls, excess // surplus) if surplus else rolls
            fewest = -((rolls * next_weight - weight) // drop) if drop else 1
            budget.spend(units)
            for count in range(most, max(fewest, 1) - 1, -1):
                if count < most:
                    budget.spend(units)
                if self.may_reach(weight - count * coin_weight, rolls - count):
                    yield coin, count, weight - count * coin_weight, rolls - count

    def _coins_below(self, limit: Coin) -> Iterator[Coin]:
        """Yield coins, heaviest first. There can be too many to hold."""
        listed = map(self._coins.__getitem__, reversed(range(bisect_left(self._coins, limit))))
        if limit[0] <= self._heaviest_listed:
            return listed
        heavy = self._coins_between(self._heaviest_listed, limit[0])
        return chain((coin for coin in heavy if coin < limit), listed)

    def _coins_between(self, above: int, up_to: int) -> Iterator[Coin]:
        def of_kind(kind: int, weight: int) -> Iterator[Coin]:
            for multiplier in range(isqrt(up_to // weight), isqrt(above // weight), -1):
                yield multiplier * multiplier * weight, kind, multiplier

        return merge(*(of_kind(*kind) for kind in enumerate(self.weights)), reverse=True)

    def _bitsets(self, budget: dx.Budget) -> list[bytes]:
        excesses = {weight - self._lightest for weight, _, _ in self._coins}
        mask = (2 << self._size) - 1
        bitsets: list[bytes] = []
        previous, reachable = 0, 1
        while reachable != previous:
            budget.spend((len(excesses) + 8) * (1 + self._size // _BITS_PER_UNIT) // 2)
            budget.check_table(len(bitsets) * (1 + self._size // 1024), 0)
            bitsets.append(reachable.to_bytes(self._size // 8 + 1, "little"))
            previous = reachable
            for excess in excesses:
                reachable |= previous << excess
            reachable &= mask
        return bitsets


def _is_square(number: int) -> bool:
    return isqrt(number) ** 2 == number
