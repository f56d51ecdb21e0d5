"""Counting and ranking, against a plain listing of every sum."""

import tracemalloc
from collections import deque
from fractions import Fraction
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import diceexpr as dx
from diceexpr_plugins.range_fit.counting import count_sums
from diceexpr_plugins.range_fit.ranges import Range
from diceexpr_plugins.range_fit.ranking import ranked

STANDARD = (4, 6, 8, 10, 12, 20)
SORTS = ("simplest", "fewest-dice", "flattest", "steepest")
dice_sets = st.just(STANDARD) | st.sets(st.integers(2, 40), min_size=1, max_size=5).map(sorted)


def budget():
    return dx.Budget(dx.Limits())


def every_sum(width, sides):
    if not sides:
        return [] if width else [{}]
    side, *others = sides
    return [
        {side: count, **rest} if count else rest
        for count in range(width // (side - 1) + 1)
        for rest in every_sum(width - count * (side - 1), others)
    ]


def rank(handful, low, sort):
    rolls = sum(handful.values())
    variance = sum(count * (side**2 - 1) for side, count in handful.items())
    return {
        "simplest": (len(handful), rolls != low, rolls),
        "fewest-dice": rolls,
        "flattest": -variance,
        "steepest": variance,
    }[sort]


def in_any_order(handfuls):
    return sorted(sorted(handful.items()) for handful in handfuls)


@settings(max_examples=100)
@given(st.integers(-2, 25), st.integers(1, 60), dice_sets, st.integers(1, 6))
def test_every_order_lists_each_sum_once_and_in_rank(low, width, sides, max_kinds):
    wanted = [handful for handful in every_sum(width, sides) if len(handful) <= max_kinds]
    assert count_sums(width, [side - 1 for side in sides], max_kinds, budget()) == len(wanted)
    for sort in SORTS:
        found = list(ranked(Range(low, width), sides, max_kinds, sort, budget()))
        assert in_any_order(found) == in_any_order(wanted)
        ranks = [rank(handful, low, sort) for handful in found]
        assert ranks == sorted(ranks)


@pytest.mark.parametrize("sort", SORTS)
def test_far_apart_dice_leave_gaps_between_costs(sort):
    sides, width = (2003, 998, 101, 8), 9000
    found = list(ranked(Range(1, width), sides, 4, sort, budget()))
    assert in_any_order(found) == in_any_order(every_sum(width, sides))
    ranks = [rank(handful, 1, sort) for handful in found]
    assert ranks == sorted(ranks)


def test_ties_go_to_the_simpler_sum():
    found = ranked(Range(3, 15), STANDARD, 6, "fewest-dice", budget())
    assert list(found) == [{6: 3}, {10: 1, 4: 2}, {8: 1, 6: 1, 4: 1}, {4: 5}]


def test_a_long_tie_is_listed_whole():
    sides, width = range(2, 12), 32
    found = list(ranked(Range(1, width), sides, 10, "fewest-dice", budget()))
    assert len({tuple(handful.items()) for handful in found}) == len(found)
    assert len(found) == count_sums(width, range(1, 11), 10, budget())


@given(st.integers(1, 3000), st.sets(st.integers(1, 400), min_size=1, max_size=7))
def test_the_count_is_the_ways_to_make_change(width, coins):
    ways = [1] + [0] * width
    for coin in coins:
        for total in range(coin, width + 1):
            ways[total] += ways[total - coin]
    assert count_sums(width, sorted(coins), len(coins), budget()) == ways[width]


def test_a_vast_count_equals_the_closed_form():
    width = 10**200 + 7
    assert count_sums(width, (1, 2, 3), 3, budget()) == round(Fraction((width + 3) ** 2, 12))


@pytest.mark.parametrize("sort", SORTS)
def test_a_stream_takes_flat_memory_and_steady_work(sort):
    spent = budget()
    stream = ranked(Range(1, 999_999), STANDARD, 6, sort, spent)
    tracemalloc.start()
    try:
        deque(islice(stream, 1000), maxlen=0)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 150_000  # Holding the answers would take over 250,000.
    assert dx.Limits().work - spent.work_left < 1000 * 100
