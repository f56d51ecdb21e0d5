"""Rolls against the oracle and against the table."""

import os
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings

import diceexpr as dx
import oracle
from chi_squared import assert_fits
from diceexpr.testing import check_rolls, expressions
from diceexpr_plugins.roll import chance


def many(expr, times):
    """Roll many times in one call, where each total is a die of a pool."""
    tree = dx.parse(expr) if isinstance(expr, str) else expr
    pool = dx.Repeat(dx.Number(times), tree, (dx.Select("dl", 0),))
    dice = dx.roll(pool, seed=7).as_dict()["throws"][-1]["dice"]
    return [Fraction(die["value"]) for die in dice]


@settings(max_examples=80)
@given(expressions())
def test_random_trees_roll_as_the_oracle_says(expr):
    try:
        chances = oracle.odds(expr)
    except oracle.RefusedError:
        with pytest.raises(dx.DiceValueError):
            dx.roll(expr, seed=0)
    else:
        assert_fits(many(expr, 150), chances)


@pytest.mark.parametrize(
    "text",
    [
        "1d{1,1,2,7..9}",
        "1d4ro1",
        "1d4ro1rr2",
        "1d4rr1ro2",
        "1d60rr<=57rr59",
        "1d4rr1!limit2",
        "1d4!limit2rr1",
        "1d4min3!3limit2",
        "1d3!!limit2ro>=5",
        "1d3!plimit3",
        "2d3!limit2kh1",
        "2d3!!limit2kh1",
        "4d4dl1kl2max3",
        "pool(2d4kh1,2d3)dh1",
        "let a = 1d4, b = (a)d2 in b given a+1d2 > 3",
    ],
)
def test_modifiers_roll_as_the_oracle_says(text):
    assert_fits(many(text, 2000), oracle.odds(text))


@pytest.mark.parametrize("text", ["3d6!", "2d4!!p>=3kh1", "count(6d10!, >=8)", "12d20kh5"])
def test_seeded_rolls_fit_the_table(text):
    check_rolls(text, rolls=600)


def test_a_huge_die_is_fair_in_its_high_and_low_digits():
    # A scaled float would leave the low digits 0; a remainder would favour the low third.
    totals = many(f"1d{3 * 2**200}-1", 1500)
    assert_fits([total // 2**200 for total in totals], dict.fromkeys(range(3), Fraction(1, 3)))
    assert_fits([total % 8 for total in totals], dict.fromkeys(range(8), Fraction(1, 8)))


def test_the_test_itself_notices_a_loaded_die():
    with pytest.raises(AssertionError):
        assert_fits(many("1d6ro1", 2000), oracle.odds("1d6"))


def test_a_seed_repeats_a_roll_and_other_seeds_differ():
    assert dx.roll("20d20!", seed=5) == dx.roll("20d20!", seed=5)
    seeds = [0, 1, -1, 2**80, 2**80 + 1]
    assert len({dx.roll(f"1d{10**30}", seed=seed).total for seed in seeds}) == len(seeds)


def test_without_a_seed_rolls_differ():
    assert dx.roll(f"1d{10**30}").total != dx.roll(f"1d{10**30}").total


@pytest.mark.parametrize(("sides", "count"), [(1, 3), (20, 1), (6, 2), (2, 5), (5, 3), (127, 1)])
def test_the_systems_bytes_give_every_throw_exactly_as_often(monkeypatch, sides, count):
    every_pair = (bytes(pair) for pair in product(range(256), repeat=2))
    monkeypatch.setattr(chance, "urandom", lambda size: next(every_pair) if size == 2 else None)
    seen = Counter()
    with suppress(StopIteration):
        while True:
            seen[tuple(chance.system(1, sides, count))] += 1
    assert set(seen) == set(product(range(1, sides + 1), repeat=count))
    assert len(set(seen.values())) == 1


def test_dice_from_several_batches_of_bytes_are_fair(monkeypatch):
    monkeypatch.setattr(chance, "urandom", Random(1).randbytes)
    dice = dx.roll("6000d6").as_dict()["throws"][0]["dice"]
    assert len(dice) == 6000
    assert_fits([die["value"] for die in dice], oracle.odds("1d6"))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_throws_its_own_dice():
    text = f"1d{10**30}"
    dx.roll(text)
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            os.write(writer, str(dx.roll(text).total).encode())
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    os.close(writer)
    with open(reader) as pipe:
        assert int(pipe.read()) != dx.roll(text).total
