"""Identities between tables and closed forms, on rolls too large to enumerate."""

from collections import Counter
from fractions import Fraction
from math import comb, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import diceexpr as dx
from diceexpr.testing import sums

few = settings(max_examples=25)
counts = st.integers(1, 25)
sides = st.integers(1, 20)
scales = st.fractions(-5, 5, max_denominator=4).filter(bool)


@few
@given(sums())
def test_the_table_has_the_closed_form_figures(expr):
    table = dx.distribution(expr)
    assert dx.moments(expr) == dx.Moments(table.mean, table.variance, table.min, table.max)


@few
@given(sums())
def test_counts_add_up_to_the_ways_that_the_dice_can_fall(expr):
    dice = [node for node in expr.walk() if isinstance(node, dx.Dice)]
    ways = prod(node.die.sides**node.count.value for node in dice)
    table = dx.distribution(expr)
    assert sum(table.counts.values()) == table.total == ways


@few
@given(sums(), sums())
def test_a_sum_is_the_convolution_of_its_terms(left, right):
    first, second = dx.distribution(left).counts, dx.distribution(right).counts
    expected = Counter()
    for a, ways in first.items():
        expected.update({a + b: ways * other_ways for b, other_ways in second.items()})
    assert dx.distribution(left + right).counts == expected
    assert dx.distribution(right + left).counts == expected


@few
@given(sums(), scales, scales)
def test_scaling_and_shifting_move_the_outcomes(expr, scale, shift):
    table, moved = dx.distribution(expr), expr * scale + shift
    expected = {value * scale + shift: ways for value, ways in table.counts.items()}
    assert dx.distribution(moved) == dx.Distribution(expected)
    figures = table.mean * scale + shift, table.variance * scale**2, min(expected), max(expected)
    assert dx.moments(moved) == dx.Moments(*figures)


@few
@given(counts, counts, sides)
def test_dice_can_be_split_or_repeated(n, m, k):
    whole = dx.distribution(f"{n + m}d{k}")
    for text in (f"{n}d{k}+{m}d{k}", f"pool({n}d{k},{m}d{k})", f"repeat({n + m}, 1d{k})"):
        assert dx.distribution(text) == whole


@few
@given(counts, counts, sides)
def test_keeping_mirrors_and_complements_dropping(kept, dropped, k):
    dice = f"{kept + dropped}d{k}"
    highest = dx.distribution(f"{dice}kh{kept}")
    assert highest == dx.distribution(f"{dice}dl{dropped}")
    assert highest == dx.distribution(f"{kept * (k + 1)}-{dice}kl{kept}")
    assert highest.mean + dx.moments(f"{dice}kl{dropped}").mean == dx.moments(dice).mean


@few
@given(counts, sides, st.data())
def test_a_rank_reaches_a_face_when_enough_dice_do(n, k, data):
    rank, face = data.draw(st.integers(1, n)), data.draw(st.integers(1, k))
    reaches = dx.distribution(f"nth({n}d{k}, {rank})").at_least(face)
    assert reaches == dx.distribution(f"count({n}d{k}, >={face})").at_least(rank)


@pytest.mark.parametrize(("n", "k"), [(100, 100), (37, 2), (3, 500), (700, 3)])
def test_fair_dice_follow_inclusion_and_exclusion(n, k):
    def ways(total):
        terms = range((total - n) // k + 1)
        return sum((-1) ** i * comb(n, i) * comb(total - i * k - 1, n - 1) for i in terms)

    table = dx.distribution(f"{n}d{k}")
    for total in (n, n + 1, n + 4, n + k, n * (k + 1) // 2, n * k - 1):
        assert table.counts[total] == ways(total)
    assert (table.total, len(table.counts)) == (k**n, n * (k - 1) + 1)


def test_coins_give_the_binomial_coefficients():
    assert dx.distribution("30d{0,1}").counts == {heads: comb(30, heads) for heads in range(31)}


def test_two_counts_of_one_pool_are_a_sum_of_signed_dice():
    net = dx.distribution("let p = 40d10 in count(p, >=7) - count(p, ==1)")
    assert net == dx.distribution("40d{-1,0,0,0,0,0,1,1,1,1}")


def test_the_highest_of_thousands_of_dice():
    table = dx.distribution("7000d4kh1")
    assert table.at_most(3) == Fraction(3, 4) ** 7000
