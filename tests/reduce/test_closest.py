"""The closest mode, against a search that tries every small sum of dice."""

from fractions import Fraction
from itertools import islice

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import diceexpr as dx
from diceexpr.testing import expressions
from reduce.slow import answers, best, least_errors, max_error

ATTACK = "let r = 2d20kh1 in if r == 20 then 4d6+4 else if r > 1 and r+7 >= 17 then 2d6+4 else 0"


@pytest.mark.parametrize(
    ("roll", "max_rolls", "target"),
    [
        ("40d6", 4, 0.0037),
        ("40d6", 3, 0.0058),
        ("40d6", 2, 0.0146),
        ("10d6", 3, 0.0044),
        ("8d6", 3, 0.0059),
        ("40d8", 4, 0.004),
    ],
)
def test_reaches_the_known_errors_and_proves_them_best(roll, max_rolls, target):
    answer = best(roll, max_rolls, "standard", closest=True)
    assert max_error(roll, answer.expr) <= target
    assert answer.details["optimal"]


@pytest.mark.parametrize(
    ("roll", "max_rolls", "dice"),
    [
        ("12d6", 2, (6, 20)),
        ("9d4", 3, (4, 10)),
        ("7d8", 4, (6,)),
        ("4d6kh3", 2, (3, 6)),
        ("3d6!limit2", 3, (4, 5)),
        ("8d6/2", 2, (4, 6)),
        ("12d4/2", 1, (4, 6, 8)),
        ("6d10/3+0.25", 2, (2, 3)),
        ("5d4*2", 2, (4, 6)),
        ("2d20kh1", 1, (4, 6, 20)),
        ("1d6*1d6", 2, (4, 12)),
        ("4d20 >= 42", 2, (4, 6)),
        (ATTACK, 2, (4, 6)),
    ],
)
def test_the_best_few_are_those_of_an_exhaustive_search(roll, max_rolls, dice):
    errors = least_errors(roll, dice, max_rolls, largest_multiplier=8 if max_rolls <= 2 else 4)
    found = list(islice(answers(roll, max_rolls, dice, closest=True), 3))
    assert found[0].details["optimal"]
    assert [answer.details["max_error"] for answer in found] == pytest.approx(
        sorted(errors)[:3], abs=1e-12
    )


@settings(max_examples=8)
@given(
    st.integers(2, 100),
    st.sampled_from([4, 6, 8, 10, 12, 20]),
    st.integers(1, 30),
    st.sampled_from([None, "standard"]),
)
def test_is_never_worse_than_the_exact_answer(count, sides, max_rolls, dice):
    roll = dx.dice(count, sides)
    try:
        exact = best(roll, max_rolls, dice)
    except dx.NoSolution:
        reject()
    closest = best(roll, max_rolls, dice, closest=True)
    assert closest.details["max_error"] <= exact.details["max_error"] + 1e-10


@settings(max_examples=25)
@given(expressions(), st.integers(0, 3), st.sampled_from([None, (4, 7)]))
def test_answers_for_any_roll_that_has_a_table(roll, max_rolls, dice):
    try:
        table = dx.distribution(roll)
    except dx.DiceError:
        reject()
    answer = best(roll, max_rolls, dice, closest=True)
    assert answer.details["rolls"] <= max_rolls
    assert abs(dx.moments(answer.expr).mean - table.mean) <= Fraction(1, 2)
    assert answer.details["max_error"] == pytest.approx(max_error(roll, answer.expr), abs=1e-12)


def test_answers_for_an_endless_explosion():
    answer = best("8d6!", 4, "standard", closest=True)
    assert abs(dx.moments(answer.expr).mean - dx.moments("8d6!").mean) <= Fraction(1, 2)
    assert answer.details["max_error"] == pytest.approx(max_error("8d6!", answer.expr), abs=1e-12)


def test_a_multiplied_roll_does_as_well_as_the_roll_itself():
    plain = best("40d6", 4, closest=True).details["max_error"]
    engine = dx.Engine().limited(work=300_000)
    assert best("40d6*1000", 4, closest=True, engine=engine).details["max_error"] <= plain


def test_with_no_rolls_the_best_constant_is_proved():
    answer = best("1d2", 0, closest=True)
    assert (answer.details["max_error"], answer.details["optimal"]) == (0.5, True)


def test_totals_with_many_different_fractions_prove_nothing():
    assert not best("6d10/13", 1, (2, 3), closest=True).details["optimal"]


def test_a_roll_with_no_table_is_refused():
    with pytest.raises(dx.LimitError, match="an exact answer"):
        best("1000000000d6", 4, closest=True)
