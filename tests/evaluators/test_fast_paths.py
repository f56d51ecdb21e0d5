"""Each algorithm of the distribution plugin by itself, against listing every roll."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

import diceexpr as dx
import oracle
from diceexpr_plugins._exact.algebra import highest, sums
from diceexpr_plugins._exact.algebra.ranks import face, score_of_ranks
from diceexpr_plugins._exact.algebra.ranks_by_face import Window, ranks_by_face
from diceexpr_plugins._exact.algebra.table import Table

NEAR = st.integers(-3, 6)
VALUES = NEAR | st.sampled_from(
    [10**12, -(10**6), Fraction(1, 2), Fraction(-2, 3), Fraction(1, 2**70)]
)
SCORES = st.sampled_from([face, abs, lambda v: int(v >= 2), lambda v: int(v == 1), lambda v: -v])


def budget():
    return dx.Budget(dx.Limits())


def table_of(counts):
    return Table.counted(counts, 0, budget())


def tables(values=VALUES, most=3):
    return st.dictionaries(values, st.integers(1, 3), min_size=1, max_size=most).map(table_of)


FAIR = st.builds(
    lambda first, sides, step: table_of({(first + i) * step: 1 for i in range(sides)}),
    NEAR,
    st.integers(2, 4),
    st.sampled_from([1, 3, Fraction(1, 2)]),
)
DICE_SETS = st.lists(st.tuples(tables(), st.integers(1, 2)), min_size=1, max_size=3)


def listed(kinds, rule):
    counts = Counter()
    for roll in product(*(list(table) for table, count in kinds for _ in range(count))):
        counts[rule(sorted((value for value, _ in roll), reverse=True))] += prod(n for _, n in roll)
    return counts


def assert_same_odds(table, counts):
    assert list(table.values) == sorted(counts)
    assert sum(table.counts) == table.total
    assert dx.Distribution(dict(table)) == dx.Distribution(counts)


def convolved(parts):
    counts = {0: 1}
    for part in parts:
        later = Counter()
        for (total, ways), (value, more) in product(counts.items(), part):
            later[total + value] += ways * more
        counts = later
    return counts


@given(st.lists(tables(most=4) | tables(st.integers(0, 60), most=50), min_size=1, max_size=4))
def test_unlike_tables_add(parts):
    assert_same_odds(sums.added(parts, budget()), convolved(parts))


@given(tables(most=4), st.integers(0, 9))
def test_copies_add(table, count):
    assert_same_odds(sums.copies(table, count, budget()), convolved([table] * count))


@given(tables() | FAIR, tables(st.integers(0, 12)))
def test_a_random_number_of_copies(table, counts):
    expected = Counter()
    for count, weight in counts:
        for value, ways in convolved([table] * count).items():
            expected[value] += weight * ways * table.total ** (12 - count)
    assert_same_odds(sums.random_copies(table, counts, budget()), expected)


@given(st.integers(2, 5), st.integers(2, 5), st.data())
def test_the_highest_of_fair_dice(sides, dice, data):
    keep = data.draw(st.integers(1, dice))
    die = table_of(dict.fromkeys(range(-2, 3 * sides - 2, 3), 1))
    expected = listed([(die, dice)], lambda roll: sum(roll[:keep]))
    assert_same_odds(highest.highest_of_fair(die, 3, dice, keep), expected)


@given(tables(NEAR, most=2), st.integers(2, 10), st.data())
def test_the_highest_of_any_dice(die, dice, data):
    keep = data.draw(st.integers(1, dice))
    expected = listed([(die, dice)], lambda roll: sum(roll[:keep]))
    assert_same_odds(highest.highest_of_any(die, 1, dice, keep), expected)


@given(st.lists(st.integers(0, 300), min_size=1, max_size=3), st.integers(2, 5), st.data())
def test_both_methods_for_the_highest_of_any_dice(later_faces, dice, data):
    keep, faces = data.draw(st.integers(1, dice)), [1, *later_faces[1:], later_faces[0] + 1]
    die = table_of({value: ways for value, ways in enumerate(faces) if ways})
    counts = listed([(die, dice)], lambda roll: sum(roll[:keep]))
    expected = [counts[total] for total in range(max(counts) + 1)]
    assert highest.highest_by_shifts(faces, dice, keep) == expected
    assert highest.highest_by_composition(faces, dice, keep) == expected


@given(st.integers(1, 24), st.integers(0, 5))
def test_the_two_methods_agree_on_hands_too_large_to_list(keep, dropped):
    dice_set = [3, 0, 1, 7], keep + dropped, keep
    assert highest.highest_by_composition(*dice_set) == highest.highest_by_shifts(*dice_set)


@given(DICE_SETS, st.data())
def test_one_rank(kinds, data):
    rank = data.draw(st.integers(0, sum(count for _, count in kinds) - 1))
    assert_same_odds(highest.ranked_die(kinds, rank), listed(kinds, lambda r: r[rank]))


@given(st.lists(tables(), min_size=1, max_size=2), SCORES, SCORES, st.integers(0, 1))
def test_a_rank_with_a_score_of_every_die(dice, of_rank, of_each, rank):
    kinds = [(die, 6 // len(dice)) for die in dice]
    windows = [Window(of_rank, range(rank, rank + 1)), Window(of_each, range(6))]
    expected = listed(kinds, lambda roll: of_rank(roll[rank]) + sum(map(of_each, roll)))
    assert_same_odds(ranks_by_face(kinds, windows, budget()), expected)


@given(DICE_SETS, st.data())
def test_any_windows_by_the_sweep_and_by_whatever_is_chosen(kinds, data):
    ends = st.sets(st.integers(0, sum(count for _, count in kinds)), min_size=2, max_size=2)
    ranks = ends.map(lambda pair: range(*sorted(pair)))
    windows = data.draw(st.lists(st.builds(Window, SCORES, ranks), min_size=1, max_size=2))
    expected = listed(kinds, lambda roll: sum(score(roll[r]) for score, rs in windows for r in rs))
    assert_same_odds(ranks_by_face(kinds, windows, budget()), expected)
    assert_same_odds(score_of_ranks(kinds, windows, budget()), expected)


@pytest.mark.parametrize("name", ["min", "max"])
@pytest.mark.parametrize("bound", ["0", "1", "2.5", "4", "9"])
@pytest.mark.parametrize("roll", ["2d4", "1d6-3", "1d7/2"])
def test_a_fixed_floor_or_ceiling_is_a_pool_of_two(name, bound, roll):
    clamped, pooled = (
        dx.distribution(f"{name}({a}, {b})") for a, b in [(roll, bound), (bound, roll)]
    )
    assert clamped.counts == pooled.counts


POOLED = [
    "count(pool(p, q), ==max(pool(p, q)))",
    "count(pool(p, q), ==max(p))",
    "count(pool(p, q), >=t+1)+max(p)",
    "pool(p, q)kh2-min(pool(q, p))",
    "pool(p, p, q, q, 1d4)kl3",
    "max(pool(p, q))+max(p, q)",
    "max(pool(p, q))+p+q",
]


@pytest.mark.parametrize("body", POOLED)
def test_named_pools_that_are_pooled_again(body):
    text = f"let p = 2d4, q = 2d3, t = 1d2 in {body}"
    found = dx.distribution(text)
    assert {value: found.probability(value) for value in found.counts} == oracle.odds(text)


@pytest.mark.parametrize("body", POOLED[:3])
def test_large_named_pools_that_are_pooled_again_list_no_rolls(body):
    strict = dx.Engine(limits=dx.Limits.strict(), installed=False)
    assert len(strict.distribution(f"let p = 10d10, q = 10d8, t = 1d6 in {body}").counts) >= 20
