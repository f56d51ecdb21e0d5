"""Any ranks of any set of dice, by going through its faces from the highest down.

The state is how many dice of each kind are still unplaced, with a polynomial of the score so far.
Kinds that look the same from some face down, like a d12 and a d10 from 10, merge there, so
ordinary mixed dice need only one state for each number of dice placed.

A score that every die adds to needs no ranks. It can go into the ways to show each face, which are
then polynomials too, so that the pass stops at the last rank that is looked at.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from math import lcm, prod
from operator import mul
from typing import Any, NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.highest import Kinds, total_bits, total_ways
from diceexpr_plugins._exact.algebra.polynomials import sparse_ring, sparse_table
from diceexpr_plugins._exact.algebra.recurrences import binomial_terms
from diceexpr_plugins._exact.algebra.sums import multisets_bound
from diceexpr_plugins._exact.algebra.table import Table, common_step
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
    ways: list[Counter[Exact]]  # For each kind, by what a die adds whatever its rank.


def ranks_by_face(kinds: Kinds, windows: Sequence[Window], budget: dx.Budget) -> Table:
    size = sum(count for _, count in kinds)
    ranked, plain = _parted(kinds, windows, size, budget)
    levels = _levels(kinds, ranked, plain, budget)
    added = {score for level in levels for ways in level.ways for score in ways}
    # Exponents must be whole and not negative, so scale the scores and take off the least.
    scale = 1
    for denominator in {s.denominator for s in added.union(*(each.scores for each in levels))}:
        scale = lcm(scale, denominator)
        budget.spend(len(levels) * (scale.bit_length() >> 6))
    least = [min(scores) for scores in zip(*(level.scores for level in levels), strict=True)]
    base, ring = min(added), sparse_ring()

    def weight(ways: Counter[Exact]) -> Any:
        powers = {(int((score - base) * scale),): n for score, n in ways.items()}
        return ring.from_dict(powers) if len(added) > 1 else ways.total()

    weights = [list(map(weight, level.ways)) for level in levels]
    totals = list(map(sum, zip(*weights, strict=True)))
    walk = _FacePass(kinds, totals, [window.ranks for window in ranked], budget)
    for kind, (_, count) in enumerate(kinds):
        # Between its first face and its last, a kind goes from each state to every later one.
        middle_faces = sum(bool(level.ways[kind]) for level in levels) - 2
        steps = middle_faces * min(count, walk.depth) ** 2 // 2
        prices.require(steps * prices.sparse_terms(2, walk.bits), budget)
    passed = [*zip(levels, weights, _twins(levels), strict=True)]
    for level, ways, twins in prices.with_forecast(passed, budget):
        gains = [int((score - low) * scale) for score, low in zip(level.scores, least, strict=True)]
        walk.merge(twins)
        for kind in sorted(set(twins)):
            if level.ways[kind]:
                walk.place(kind, ways[kind], gains)
    origin = base * size + sum(map(mul, least, (dice_in(window.ranks) for window in ranked)))
    step = 1 if scale == 1 else Fraction(1, scale)
    budget.spend(3 * len(walk.finished) * prices.row(walk.bits, whole=scale == 1))
    return sparse_table(walk.finished, origin, step, total_ways(kinds))


def _parted(
    kinds: Kinds, windows: Sequence[Window], size: int, budget: dx.Budget
) -> tuple[Sequence[Window], list[Score]]:
    """Return the windows to go by rank, and the scores that are cheaper to put into the ways."""
    ranked = [window for window in windows if window.ranks != range(size)]
    plain = [window.score for window in windows if window.ranks == range(size)]
    depth, faces = max((w.ranks.stop for w in ranked), default=size), sum(len(t) for t, _ in kinds)
    if not (plain and ranked) or depth**2 * faces > len(kinds) * size**2:
        return windows, []
    added = sorted({sum(score(v) for score in plain) for table, _ in kinds for v in table.values})
    terms = multisets_bound(len(added), size)
    if step := common_step(value - added[0] for value in added):
        terms = min(terms, size * ((added[-1] - added[0]) // step) + 1)
    # A power cannot be paid for as it goes, so the most that they could cost must fit.
    price = faces * (depth**2 + 1) * prices.sparse_terms(terms * len(added), total_bits(kinds))
    return (ranked, plain) if price < budget.work_left else (windows, [])


def _levels(
    kinds: Kinds, windows: Sequence[Window], plain: Sequence[Score], budget: dx.Budget
) -> list[_Level]:
    rows = sum(prices.sorting(len(t), t.value_bits, whole=t.whole) for t, _ in kinds)
    budget.spend(rows * (2 + len(windows) + len(plain) + len(kinds) // 2))
    faces = sorted(
        ((value, kind, ways) for kind, (table, _) in enumerate(kinds) for value, ways in table),
        reverse=True,
    )
    levels: list[_Level] = []
    for value, kind, ways in faces:
        scores = tuple(window.score(value) for window in windows)
        if not levels or levels[-1].scores != scores:
            levels.append(_Level(scores, [Counter() for _ in kinds]))
        levels[-1].ways[kind][sum(score(value) for score in plain)] += ways
    return levels


def _twins(levels: Sequence[_Level]) -> list[list[int]]:
    """At each level, give each kind the first kind that has the same ways from there down."""
    twins = [[0] * len(levels[0].ways)]
    for level in reversed(levels):
        first: dict[object, int] = {}
        looks = zip(twins[-1], (frozenset(ways.items()) for ways in level.ways), strict=True)
        twins.append([first.setdefault(look, kind) for kind, look in enumerate(looks)])
    return twins[:0:-1]


class _FacePass:
    def __init__(
        self, kinds: Kinds, totals: list[Any], ranks: Sequence[range], budget: dx.Budget
    ) -> None:
        self._ranks = ranks
        self._budget = budget
        self._ring = sparse_ring()
        self._size = sum(count for _, count in kinds)
        self.depth = max(window.stop for window in ranks)  # Dice below this do not score.
        self._lower_ways = totals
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

    def place(self, kind: int, ways: Any, gains: Sequence[int]) -> None:
        """Let any number of the unplaced dice of one kind show the current face."""
        self.bits = max(self.bits, self._count_bits + max(gains).bit_length())
        lower = self._lower_ways[kind] = self._lower_ways[kind] - ways
        following: _States = {}
        finished = self._ring.constant(0)
        held = len(self.finished)

        @cache
        def score_above(rank: int) -> int:
            pairs = zip(gains, self._ranks, strict=True)
            return sum(gain * max(min(own.stop, rank) - own.start, 0) for gain, own in pairs)

        @cache
        def to_the(power: int) -> Any:
            return self._ring.from_dict({(power,): 1})

        def monomial(placed: int, showing: int, ways: Any) -> Any:
            """Return `ways` times x to the score of the next `showing` ranks."""
            power = score_above(placed + showing) - score_above(placed)
            return to_the(power) * ways if power else ways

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
                if not isinstance(enough, int):  # Each of its terms met each of the die's.
                    pairs = len(enough) * len(ways + lower)
                    self._budget.spend((needed + 1) * prices.sparse_terms(pairs, self.bits))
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
