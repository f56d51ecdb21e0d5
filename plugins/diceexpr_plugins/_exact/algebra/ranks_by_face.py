"""Any ranks of any set of dice, by going through its faces from the highest down.

The state is how many dice of each kind are still unplaced, with a polynomial of the score so far.
Kinds that look the same from some face down, like a d12 and a d10 from 10, merge there, so
ordinary mixed dice need only one state for each number of dice placed.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from math import lcm, prod
from typing import Any, NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.highest import Kinds, total_bits, total_ways
from diceexpr_plugins._exact.algebra.polynomials import sparse_ring, sparse_table
from diceexpr_plugins._exact.algebra.recurrences import binomial_terms
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._rules.chains import dice_in

Score = Callable[[Exact], Exact]
_States = dict[tuple[int, ...], Any]


class Window(NamedTuple):
    """Add up `score(face)` for the dice at these ranks, the highest being rank 0."""

    score: Score
    ranks: range


class _Level(NamedTuple):
    """Neighbouring faces that no window tells apart."""

    scores: tuple[Exact, ...]
    ways: list[int]  # For each kind.


def ranks_by_face(kinds: Kinds, windows: Sequence[Window], budget: dx.Budget) -> Table:
    levels = _levels(kinds, windows, budget)
    # Exponents must be whole and not negative, so scale the scores and take off the least.
    scale = 1
    for denominator in {score.denominator for level in levels for score in level.scores}:
        scale = lcm(scale, denominator)
        budget.spend(len(levels) * (scale.bit_length() >> 6))
    least = [min(scores) for scores in zip(*(level.scores for level in levels), strict=True)]
    walk = _FacePass(kinds, [window.ranks for window in windows], budget)
    for kind, (_, count) in enumerate(kinds):
        # Between its first face and its last, a kind goes from each state to every later one.
        middle_faces = sum(bool(level.ways[kind]) for level in levels) - 2
        steps = middle_faces * min(count, walk.depth) ** 2 // 2
        prices.require(steps * prices.sparse_terms(2, walk.bits), budget)
    for level, twins in prices.with_forecast([*zip(levels, _twins(levels), strict=True)], budget):
        gains = [int((score - low) * scale) for score, low in zip(level.scores, least, strict=True)]
        walk.merge(twins)
        for kind in sorted(set(twins)):
            if level.ways[kind]:
                walk.place(kind, level.ways[kind], gains)
    origin = sum(low * dice_in(window.ranks) for low, window in zip(least, windows, strict=True))
    step = 1 if scale == 1 else Fraction(1, scale)
    budget.spend(3 * len(walk.finished) * prices.row(walk.bits, whole=scale == 1))
    return sparse_table(walk.finished, origin, step, total_ways(kinds))


def _levels(kinds: Kinds, windows: Sequence[Window], budget: dx.Budget) -> list[_Level]:
    rows = sum(prices.sorting(len(t), t.value_bits, whole=t.whole) for t, _ in kinds)
    budget.spend(rows * (2 + len(windows) + len(kinds) // 2))
    faces = sorted(
        ((value, kind, ways) for kind, (table, _) in enumerate(kinds) for value, ways in table),
        reverse=True,
    )
    levels: list[_Level] = []
    for value, kind, ways in faces:
        scores = tuple(window.score(value) for window in windows)
        if not levels or levels[-1].scores != scores:
            levels.append(_Level(scores, [0] * len(kinds)))
        levels[-1].ways[kind] += ways
    return levels


def _twins(levels: Sequence[_Level]) -> list[list[int]]:
    """At each level, give each kind the first kind that has the same ways from there down."""
    twins = [[0] * len(levels[0].ways)]
    for level in reversed(levels):
        first: dict[tuple[int, int], int] = {}
        looks = zip(twins[-1], level.ways, strict=True)
        twins.append([first.setdefault(look, kind) for kind, look in enumerate(looks)])
    return twins[:0:-1]


class _FacePass:
    def __init__(self, kinds: Kinds, ranks: Sequence[range], budget: dx.Budget) -> None:
        self._ranks = ranks
        self._budget = budget
        self._ring = sparse_ring()
        self._size = sum(count for _, count in kinds)
        self.depth = max(window.stop for window in ranks)  # Dice below this do not score.
        self._lower_ways = [table.total for table, _ in kinds]
        self._states: _States = {tuple(count for _, count in kinds): self._ring.constant(1)}
        self._count_bits = self.bits = total_bits(kinds)
        budget.check_bits(self.bits)
        self.finished = self._ring.constant(0)

    def merge(self, twins: Sequence[int]) -> None:
        self._budget.spend(len(self._states) * (2 + len(twins) // 4))
        merged: _States = {}
        for unplaced, polynomial in self._states.items():
            counts = [0] * len(unplaced)
            for twin, count in zip(twins, unplaced, strict=True):
                counts[twin] += count
            _accumulate(merged, tuple(counts), polynomial)
        self._states = merged

    def place(self, kind: int, ways: int, gains: Sequence[int]) -> None:
        """Let any number of the unplaced dice of one kind show the current face."""
        self.bits = max(self.bits, self._count_bits + max(gains).bit_length())
        self._lower_ways[kind] -= ways
        lower = self._lower_ways[kind]
        following: _States = {}
        finished = self._ring.constant(0)
        held = len(self.finished)

        @cache
        def score_above(rank: int) -> int:
            pairs = zip(gains, self._ranks, strict=True)
            return sum(gain * max(min(own.stop, rank) - own.start, 0) for gain, own in pairs)

        def monomial(placed: int, showing: int, ways: int) -> Any:
            """Return `ways` times x to the score of the next `showing` ranks."""
            power = score_above(placed + showing) - score_above(placed)
            return self._ring.from_dict({(power,): ways}) if power else ways

        for unplaced, polynomial in prices.with_forecast(self._states.items(), self._budget):
            placed, mine = self._size - sum(unplaced), unplaced[kind]
            needed = self.depth - placed
            options = min(mine, needed) + 1
            each = prices.sparse_terms(2 * len(polynomial), self.bits) + len(gains) + len(unplaced)
            self._budget.spend(options * each + prices.products(options, self.bits, self.bits // 4))
            for showing, choices in enumerate(binomial_terms(mine, 1, ways, needed)):
                if lower or showing == mine:
                    after = (*unplaced[:kind], mine - showing, *unplaced[kind + 1 :])
                    term = polynomial * monomial(placed, showing, choices)
                    held += _accumulate(following, after, term)
            if mine >= needed:  # The rest cannot score, so all that is left is to count them.
                enough = (ways + lower) ** mine - sum(binomial_terms(mine, lower, ways, needed))
                others = (
                    w**n
                    for k, (w, n) in enumerate(zip(self._lower_ways, unplaced, strict=True))
                    if k != kind
                )
                finished += polynomial * monomial(placed, needed, enough * prod(others))
            self._budget.check_memory(2 * held * (self.bits // 8 + 60) + 400 * len(following))
        if len(finished):
            self._budget.spend(prices.sparse_terms(len(self.finished), self.bits))
            self.finished += finished
            self._budget.check_table(len(self.finished), self.bits)
        self._states = following


def _accumulate(states: _States, key: tuple[int, ...], polynomial: Any) -> int:
    """Add to a state, and return how many terms it gained."""
    before = states.get(key)
    states[key] = polynomial if before is None else before + polynomial
    return len(states[key]) - (0 if before is None else len(before))
