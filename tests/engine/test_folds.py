"""A plugin's question about a pool, as a fold."""

from collections import Counter
from itertools import product

import pytest

import diceexpr as dx
from diceexpr.testing import check_rolls


def engine_with(*functions):
    class Plugin:
        @dx.hookimpl
        def diceexpr_functions(self):
            return list(functions)

    return dx.Engine(plugins=[Plugin()], installed=False)


def digits(number, face, count, base):
    return (number * base + face) * base + count


def test_a_step_sees_each_face_that_shows_from_the_highest_with_the_other_arguments():
    engine = engine_with(dx.Fold("digits", 0, digits, lambda number, base: number + base))
    assert engine.roll("digits({2,5,2}, 10)").total == 5122 + 10
    assert engine.distribution("digits({2,5,2}, 10)").mean == 5122 + 10
    assert engine.distribution("digits(0d6, 7)").mean == 7


def test_a_fold_equals_the_listing_of_every_roll():
    engine = engine_with(dx.Fold("pairs", 0, lambda pairs, face, count: pairs + count // 2))
    rolls = product(range(4), range(4), range(4), range(3))
    listed = Counter(sum(n // 2 for n in Counter(roll).values()) for roll in rolls)
    assert engine.distribution("pairs(pool(3d4,1d3))") == dx.Distribution(listed)
    check_rolls("pairs(pool(3d4,1d3))", engine=engine)


def test_a_step_is_told_of_no_more_dice_than_its_most():
    engine = engine_with(dx.Fold("capped", 0, lambda total, face, count: total + count, most=2))
    assert engine.roll("capped(5d1)").total == engine.distribution("capped(5d1)").mean == 2


def test_only_a_fold_that_says_so_takes_words():
    def kinds(found, face, count):
        return found + 1

    engine = engine_with(dx.Fold("kinds", 0, kinds, takes_words=True), dx.Fold("faces", 0, kinds))
    assert engine.distribution('kinds(2d{"a", "b"})').mean == 1.5
    with pytest.raises(dx.DiceValueError, match="needs numbers"):
        engine.distribution('faces(2d{"a", "b"})')


def test_a_call_with_the_wrong_arguments_shows_the_form():
    with pytest.raises(dx.DiceValueError, match=r"form digits\(dice, base\)"):
        engine_with(dx.Fold("digits", 0, digits)).roll("digits(2d6)")


@pytest.mark.parametrize("evaluator", ["distribution", "roll"])
@pytest.mark.parametrize(
    ("step", "fault"),
    [
        (lambda state, face, count: 1 // 0, "ZeroDivisionError"),
        (lambda state, face, count: [count], "unhashable"),
        (lambda state, face, count: count / 2, "returned float"),
    ],
)
def test_a_faulty_step_is_blamed_on_its_plugin(step, fault, evaluator):
    with pytest.raises(dx.PluginError, match=fault):
        engine_with(dx.Fold("faulty", 0, step)).evaluate("faulty(2d6)", evaluator)


@pytest.mark.parametrize(
    "fields",
    [
        {"start": []},
        {"step": lambda state, count: state},
        {"step": None},
        {"answer": lambda state: state},
        {"answer": 3},
        {"most": 0},
    ],
)
def test_a_malformed_fold_is_refused_when_it_is_made(fields):
    with pytest.raises(dx.DiceValueError, match="'bad' needs"):
        dx.Fold(**{"name": "bad", "start": 0, "step": digits, **fields})
