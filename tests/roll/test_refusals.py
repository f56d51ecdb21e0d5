"""Rolls that cost too much or have no value, and the functions of plugins."""

from types import SimpleNamespace

import pytest

import diceexpr as dx

STRICT = dx.Engine(limits=dx.Limits.strict())
TOO_DEAR = "1d1000000000*1d1000000000"  # Beside this, no table is made: only the dice can tell.


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("10001d6", "dice"),
        ("repeat(100000, repeat(100000, 1d6))", "dice"),
        ("(1d6+100000000000)d6", "dice"),
        ("1d1000000000!>=2", "dice"),
        ("let x = 1d1000000000000 in x given x == 1", "dice"),
        ("repeat(1000000000000, 1)", "work"),
        ("let p = 1d6, " + "p = pool(p,p), " * 60 + "q = 1 in p", "work"),
        ("let a = 1d6+9, " + "a = a*a, " * 40 + "b = 1 in a", "number_digits"),
        ("let a = 1d6+9, " + "a = a*a, " * 13 + "b = 1 in repeat(9000, -a)", "work"),
    ],
    ids=lambda value: value[:30],
)
def test_a_roll_past_a_limit_names_it(text, limit):
    with pytest.raises(dx.LimitError, match=f"'{limit}' limit"):
        STRICT.roll(text, seed=1)


def test_the_dice_limit_can_be_reached_exactly():
    assert STRICT.roll("10000d1").total == 10000


def test_a_branch_not_taken_throws_no_dice():
    assert STRICT.roll("if 1d1 > 1 then 99999d6 else 0 and 99999d6").total == 0


def test_rerolling_nearly_every_face_takes_two_dice():
    engine = dx.Engine(limits=dx.Limits(dice=2))
    assert engine.roll(f"1d{10**40}rr<={10**40 - 1}", seed=1).total == 10**40


@pytest.mark.parametrize("text", ["6/(1d20-1)", "(1d20-2)d6", "nth((1d20)d6, 2)"])
def test_a_roll_that_can_go_wrong_is_refused_whatever_comes_up(text):
    for seed in range(5):
        with pytest.raises(dx.DiceValueError):
            dx.roll(text, seed=seed)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1/(x-x)", "divisor"),
        ("(-x)d6", "negative"),
        ("repeat(x/(2*x), 1)", "fraction"),
        ("nth(2d6, x+2)", "too few"),
        ("max((x-x)d6)", "empty"),
    ],
)
def test_without_a_table_what_comes_up_is_still_checked(text, cause):
    with pytest.raises(dx.DiceValueError, match=cause):
        dx.roll(f"let x = {TOO_DEAR} in {text}", seed=1)


def test_the_deepest_tree_fits_the_stack():
    expr = dx.parse("1d1")
    for _ in range(99):
        expr = dx.Logic("and", (dx.Repeat(dx.Number(1), expr), dx.Number(1)))
    assert str(dx.roll(expr)).endswith(" = 1")


def test_a_repeated_roll_costs_the_same_as_the_first():
    def cost(expr, engine):
        before = engine.budget.work_left
        engine.roll(expr, seed=1)
        return {"work": before - engine.budget.work_left}

    hook = dx.hookimpl(lambda: [dx.Evaluator("cost", cost)])
    engine = dx.Engine(plugins=[SimpleNamespace(diceexpr_evaluators=hook)])
    assert engine.evaluate("7d13kh4", "cost") == engine.evaluate("7d13kh4", "cost")


def engine_with(*functions):
    hook = dx.hookimpl(lambda: list(functions))
    return dx.Engine(plugins=[SimpleNamespace(diceexpr_functions=hook)], installed=False)


def test_functions_of_plugins_are_called():
    engine = engine_with(
        dx.PoolFunction("digits", lambda dice, base: sum(d * base**i for i, d in enumerate(dice))),
        dx.Function("less", lambda first, second: first - second),
        dx.Macro("twice", lambda tree: tree + tree),
    )
    assert engine.roll("digits(pool(3,2d1,2), 5+5)").total == 3211
    assert engine.roll("less(5d1, twice(1d1))").total == 3


def test_luck_is_not_shared_between_engines_whose_functions_differ():
    plain = engine_with(dx.Function("f", lambda number: number)).roll("f(1d9)", seed=1)
    shifted = engine_with(dx.Function("f", lambda number: number + 100)).roll("f(1d9)", seed=1)
    assert shifted.as_dict()["luck"] == plain.as_dict()["luck"]
