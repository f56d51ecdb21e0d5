"""The score of some ranks of a set of independent dice: choosing the cheapest method."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.highest import (
    Kinds,
    highest_of_any,
    highest_of_fair,
    ranked_die,
    total_bits,
)
from diceexpr_plugins._exact.algebra.ranks_by_face import Score, Window, ranks_by_face
from diceexpr_plugins._exact.algebra.sums import EMPTIEST_GRID, added, copies, multisets_bound
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._rules.chains import dice_in

_UNITS_PER_BAND = 40
_FEW_DICE = 400  # In all the rolls of a pool. Listing these is quicker than any method.


def face(value: Exact) -> Exact:
    """The plain score: a die counts for what it shows."""
    return value


def scored(table: Table, score: Score, budget: dx.Budget) -> Table:
    return table if score is face else table.mapped(score, budget)


def joint(scores: Sequence[Score]) -> Score:
    return scores[0] if len(scores) == 1 else lambda value: sum(score(value) for score in scores)


def score_of_ranks(kinds: Kinds, windows: Sequence[Window], budget: dx.Budget) -> Table:
    """Return the table of the sum of all the windows' scores."""
    cut = sum(table.cut * count for table, count in kinds)
    size = sum(count for _, count in kinds)
    windows = [window for window in windows if window.ranks]
    if not windows:
        return Table.constant(0).with_cut(cut)
    if all(window.ranks == range(size) for window in windows):
        score = joint([window.score for window in windows])
        return added([copies(scored(t, score, budget), n, budget) for t, n in kinds], budget)
    rolls = multisets_bound(len(kinds[0][0]), size) if len(kinds) == 1 < len(windows) else inf
    if rolls * size <= _FEW_DICE:
        budget.spend(int(rolls) + size * len(kinds[0][0]) * len(windows))
        return Table.counted(by_listing(*kinds[0], windows), cut, budget)
    if len(bands := _bands(kinds)) > 1:
        return added(list(_band_scores(bands, windows, budget)), budget)
    budget.check_bits(total_bits(kinds))
    if len(windows) == 1 and (ordered := _as_faces(kinds, windows[0], size, budget)):
        return _ranks_sum(*ordered, size, budget).with_cut(cut)
    looked_at = [ranks for _, ranks in windows if ranks != range(size)]
    if size - min(ranks.start for ranks in looked_at) < max(ranks.stop for ranks in looked_at):
        kinds = _mirrored(kinds)
        windows = [Window(_of_negative(score), _from_below(r, size)) for score, r in windows]
    return ranks_by_face(kinds, windows, budget).with_cut(cut)


def by_listing(die: Table, dice: int, windows: Sequence[Window]) -> dict[Exact, int]:
    """Return the ways to each score, from every roll of like dice in descending order."""
    gains = [
        [sum(score(value) for score, ranks in windows if rank in ranks) for value in die.values]
        for rank in range(dice)
    ]
    # Each roll so far: its lowest face, how many dice show that, its score and its ways.
    rolls: list[tuple[int, int, Exact, int]] = [(len(die) - 1, 0, 0, 1)]
    for placed, gain in enumerate(gains, 1):
        rolls = [
            (
                shown,
                (n := alike + 1 if shown == low else 1),
                total + gain[shown],
                ways * die.counts[shown] * placed // n,
            )
            for low, alike, total, ways in rolls
            for shown in range(low + 1)
        ]
    counts: dict[Exact, int] = {}
    for _, _, total, ways in rolls:
        counts[total] = counts.get(total, 0) + ways
    return counts


def _bands(kinds: Kinds) -> list[Kinds]:
    """Split a set of dice, from the top, wherever no die below can beat any die above."""
    bands: list[list[tuple[Table, int]]] = []
    floor = None
    for kind in sorted(
        kinds, key=lambda kind: (kind[0].values[-1], kind[0].values[0]), reverse=True
    ):
        values = kind[0].values
        if floor is None or values[-1] <= floor:
            bands.append([])
        bands[-1].append(kind)
        floor = values[0] if floor is None else min(floor, values[0])
    return list(bands)


def _band_scores(
    bands: list[Kinds], windows: Sequence[Window], budget: dx.Budget
) -> Iterator[Table]:
    """Each band holds fixed ranks, so the bands score independently."""
    above = 0
    for band in bands:
        budget.spend(_UNITS_PER_BAND + 2 * len(windows))
        size = sum(count for _, count in band)
        within = [
            Window(score, range(max(ranks.start - above, 0), min(ranks.stop - above, size)))
            for score, ranks in windows
        ]
        yield score_of_ranks(band, within, budget)
        above += size


def _as_faces(
    kinds: Kinds, window: Window, size: int, budget: dx.Budget
) -> tuple[Kinds, range] | None:
    """Put the scores on the dice themselves, if that keeps their order or just reverses it."""
    if window.score is face:
        return kinds, window.ranks
    scored_kinds = [(table.mapped(window.score, budget), count) for table, count in kinds]
    faces = sorted({value for table, _ in kinds for value in table.values})
    changes = {a < b for a, b in pairwise(map(window.score, faces)) if a != b}
    if len(changes) == 2:
        return None
    return scored_kinds, _from_below(window.ranks, size) if False in changes else window.ranks


def _ranks_sum(kinds: Kinds, ranks: range, size: int, budget: dx.Budget) -> Table:
    if size - ranks.start < ranks.stop or (ranks.stop == size and ranks.start):
        return _ranks_sum(_mirrored(kinds), _from_below(ranks, size), size, budget).mirrored()
    if dice_in(ranks) == 1:
        _pay_ranked_die(kinds, ranks.start, budget)
        return ranked_die(kinds, ranks.start)
    (table, dice), keep = max(kinds, key=lambda kind: len(kind[0])), dice_in(ranks)
    bits, outcomes = total_bits(kinds), multisets_bound(len(table), keep)
    length = keep * (table.span // table.step) + 1 if table.step else outcomes
    budget.check_table(keep * (len(table) - 1) + 1 if len(kinds) == 1 else 1, bits)
    if len(kinds) == 1 and ranks.start == 0 and table.step:
        if table.is_fair:
            _pay_highest_of_fair(len(table), keep, bits, budget)
            return highest_of_fair(table, table.step, dice, keep)
        if length <= outcomes * EMPTIEST_GRID:
            prices.pay_polynomial(length, bits, budget, rounds=len(table) // 2 + 1)
            return highest_of_any(table, table.step, dice, keep)
    if len(kinds) == 1:
        steps = len(table) * ranks.stop**2 // 2
        prices.require(steps * prices.sparse_terms(min(length, outcomes) // 4, bits), budget)
    return ranks_by_face(kinds, [Window(face, ranks)], budget)


def _pay_ranked_die(kinds: Kinds, rank: int, budget: dx.Budget) -> None:
    budget.spend(sum(prices.sorting(len(t), t.value_bits, whole=t.whole) for t, _ in kinds))
    faces, bits = len({value for table, _ in kinds for value in table.values}), total_bits(kinds)
    budget.check_table(faces, bits)
    terms = faces * len(kinds) * (rank + 1)
    products = faces * (len(kinds) + (len(kinds) - 1) * rank * rank // 2)
    budget.spend(3 * terms + prices.products(terms, bits, 100))
    budget.spend(prices.products(products, bits // 2, bits // 2))


def _pay_highest_of_fair(sides: int, keep: int, bits: int, budget: dx.Budget) -> None:
    length = (sides - 1) * keep + 1
    budget.check_table(length * 2, bits)
    budget.spend(prices.products(length * keep // 3, bits, 0))
    budget.spend(prices.products(length * keep // 2, bits, keep // 2))
    budget.spend(sides * 5 + prices.products(length * 4, bits, keep))


def _mirrored(kinds: Kinds) -> Kinds:
    return [(table.mirrored(), count) for table, count in kinds]


def _from_below(ranks: range, size: int) -> range:
    return range(size - ranks.stop, size - ranks.start)


def _of_negative(score: Score) -> Score:
    return lambda value: score(-value)
