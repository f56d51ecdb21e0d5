"""Functions of numbers, functions of pools and macros, under every evaluator."""

import math
from fractions import Fraction

import pytest

import diceexpr as dx
from diceexpr.testing import check_rolls

EVALUATORS = ["distribution", "moments", "roll"]
FUNCTIONS = [
    dx.Function("half", lambda number: Fraction(number, 2)),
    dx.Function("gcd", math.gcd),
    dx.Function("odd", lambda number: number % 2 == 1),
    dx.PoolFunction("spread", lambda dice: dice[-1] - dice[0]),
    dx.PoolFunction("above", lambda dice, bound: sum(die > bound for die in dice)),
    dx.Macro("best", lambda roll: dx.Group((roll, roll), (dx.Select("kh", 1),))),
    dx.Macro("twice", lambda roll: roll + roll),
    dx.Macro("halved_best", lambda roll: dx.parse("half(best(r))").bind(r=roll)),
    dx.Macro("plus_double", lambda a, b: dx.parse("let r = b in a+r+r").bind(a=a, b=b)),
    dx.Macro("handful", lambda: dx.dice(3, 4)),
]


@pytest.mark.parametrize(
    ("text", "same_as"),
    [
        ("half(1d6)", "1d6/2"),
        ("gcd(1d4, 2*1d2)", "d{1,1,1,1,2,2,2,4}"),
        ("odd(1d5)", "1d5%2"),
        ("spread(4d6kh3)", "let p = 4d6kh3 in max(p)-min(p)"),
        ("let p = 3d4 in p+spread(p)", "let p = 3d4 in p+max(p)-min(p)"),
        ("above(pool(2d4,1d6!limit1), 1d3)", "count(pool(2d4,1d6!limit1), >1d3)"),
        ("best(1d20)", "2d20kh1"),
        ("twice(twice(1d4))", "4d4"),
        ("halved_best(1d6)", "2d6kh1/2"),
        ("let r = 1d4 in plus_double(r, 1d6)", "1d4+1d6*2"),
        ("max(handful())", "3d4kh1"),
    ],
)
def test_a_function_works_under_every_evaluator(engine_with, text, same_as):
    engine = engine_with(*FUNCTIONS)
    assert engine.distribution(text) == engine.distribution(same_as)
    assert engine.moments(text) == engine.moments(same_as)
    check_rolls(text, engine=engine, rolls=100)


def test_the_tree_keeps_a_macro_and_a_plugin_sees_it_expanded(engine_with):
    engine = engine_with(*FUNCTIONS, dx.Evaluator("echo", lambda expr, engine: str(expr)))
    assert str(engine.parse("half(twice(d6))")) == "half(twice(1d6))"
    assert engine.evaluate("half(twice(d6))", "echo") == "half(1d6+1d6)"


@pytest.mark.parametrize(
    ("call", "says"),
    [
        ("half(1, 2)", r"half\(number\), but found 2 arguments"),
        ("above(3d6)", r"above\(dice, bound\), but found 1 argument"),
        ("spread()", "Expected a pool"),
        ("twice()", r"twice\(roll\), but found 0 arguments"),
    ],
)
def test_the_wrong_number_of_arguments_is_the_users_fault(engine_with, call, says):
    with pytest.raises(dx.DiceValueError, match=says) as caught:
        engine_with(*FUNCTIONS).distribution(f"1+{call}")
    assert caught.value.column == 3


def test_an_error_inside_a_macro_points_at_its_call(engine_with):
    engine = engine_with(dx.Macro("attack", lambda: dx.parse("1d20+1d4+bonus")))
    with pytest.raises(dx.DiceValueError, match="'bonus' has no value") as caught:
        engine.distribution("2*attack()")
    assert str(caught.value).splitlines()[1:] == ["  2*attack()", "    ^"]


@pytest.mark.parametrize("evaluator", EVALUATORS)
@pytest.mark.parametrize(
    ("offer", "says"),
    [
        (dx.Function("f", lambda number: number // 0), "ZeroDivisionError"),
        (dx.Function("f", lambda number: number / 2), r"returned float.*Fraction\(n, 2\)"),
        (dx.PoolFunction("f", lambda dice: dice[9]), "IndexError"),
        (dx.PoolFunction("f", lambda dice: None), "returned NoneType"),
        (dx.Macro("f", lambda roll: roll.nothing), "AttributeError"),
        (dx.Macro("f", str), "returned str"),
        (dx.Macro("f", lambda roll: dx.Sum((roll, 1))), "holds nodes, not int"),
    ],
)
def test_a_faulty_function_is_blamed_and_not_the_evaluator(engine_with, evaluator, offer, says):
    with pytest.raises(dx.PluginError, match=f"'mine' failed in 'f': .*{says}"):
        engine_with(offer).evaluate("f(2d6)", evaluator)


@pytest.mark.parametrize("evaluator", EVALUATORS)
def test_a_function_may_refuse_its_input(engine_with, evaluator):
    def picky(number):
        raise dx.DiceValueError("Not that one.")

    with pytest.raises(dx.DiceValueError, match="Not that one"):
        engine_with(dx.Function("picky", picky)).evaluate("picky(1d6)", evaluator)


@pytest.mark.parametrize("evaluator", EVALUATORS)
@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("repeat(9000, half(1d10000))", "work"),
        (
            "spread(9000d1000)+repeat(50, spread(100d1000))",
            "(work|outcomes|memory|dice|number_digits)",
        ),
        ("twice(" * 40 + "1d6" + ")" * 40, "work"),
        ("for_ever(1)", "nesting"),
        ("power(1d2+5000)", "number_digits"),
    ],
    ids=["numbers", "pool", "doubling macro", "endless macro", "huge result"],
)
def test_functions_run_under_the_budget(engine_with, evaluator, text, limit):
    engine = engine_with(
        *FUNCTIONS,
        dx.Macro("for_ever", lambda roll: dx.Call("for_ever", (roll,))),
        dx.Function("power", lambda exponent: 10**exponent),
        limits=dx.Limits(work=20_000, number_digits=5_000, dice=10_000),
    )
    with pytest.raises(dx.LimitError, match=f"the '{limit}' limit"):
        engine.evaluate(text, evaluator)
