from fractions import Fraction

import diceexpr_example
import pytest
from hypothesis import given, settings

import diceexpr as dx
from diceexpr.testing import check_dialect, check_rolls, check_transformer, sums

engine = dx.Engine(plugins=[diceexpr_example], installed=False)


def test_bands():
    chances = engine.evaluate("2d6", "bands")
    assert list(chances.values()) == [Fraction(15, 36), Fraction(15, 36), Fraction(6, 36)]


def test_bands_must_be_in_order():
    with pytest.raises(dx.DiceValueError):
        engine.evaluate("2d6", "bands", weak=10, strong=7)


def test_two_pairs():
    assert engine.distribution("pairs(5d6)").at_least(2) == Fraction(47, 162)


def test_advantage():
    assert engine.distribution("adv(d20)") == engine.distribution("2d20kh1")


@pytest.mark.parametrize("text", ["pairs(5d6)", "adv(2d6+1)"])
def test_rolls_agree_with_the_table(text):
    check_rolls(text, engine=engine)


def test_tidy():
    best = next(engine.transform("1d6+2+2d20kh1+2d6-5", "tidy"))
    assert str(best.expr) == "3d6+2d20kh1-3"


@settings(deadline=None, derandomize=True, database=None, max_examples=25)
@given(sums(), sums())
def test_tidy_keeps_the_odds(first, second):
    assert check_transformer("tidy", first + second, engine=engine)


def test_die_codes():
    assert not check_dialect("opend6", "3D+2", "3d6+2", engine=engine).notes
    assert check_dialect("opend6", "2d+4", "2d6+4", engine=engine).notes
