"""`only`, `size`, pools in a loop's state, sets of words, and faces that are worked out."""

from fractions import Fraction

import pytest

import diceexpr as dx
import oracle
from agreement import agrees_with_oracle, outcome_of
from chi_squared import assert_fits

PROGRAMS = [
    "only(3d4, >=3)",
    "only(3d4, 2)",
    "only(3d4, <1d3+1)kh1",
    "let k = 1d2 in only(3d3, !=2)kl(k)",
    "size(only(3d4, !=3))",
    "size(2d3!limit1)+size(0d6)+size(7)",
    "let p = 3d3 in pool(only(p, >1), (3-size(only(p, >1)))d3)",
    "draw(3, d{1..3:2})kh2",
    "let a = draw(2, d{1..3:2}) in draw(2, d{1..3:2}, a)dl1-a",
    'size(only(3d{"hit", "hit,hit", "hit,edge", ""}, "hit"))',
    'count(only(3d{"hit", "hit,edge", "edge"}, !="hit"), "edge")',
    'largest_set(4d{"sun", "moon", "star"})',
    'let p = 3d{"a", "b", "c", "a,b"} in sets(p, 2)*4+count(p, "a")',
    "loop p = 3d3 times 0 next p = p in max(p)",
    "loop t = 2d3 times 1 next t = max(t) in t",
    "loop p = 3d3 times 2 next p = pool(only(p, 3), (count(p, <3))d3) in largest_set(p)",
    "loop p = 2d3 until min(p) >= 2 next p = pool(max(p), 1d3) in p",
    "loop p = 1d2, n = 0 times 2 next n = n+size(p), p = pool(p, 1d2) in n*10+p",
    "max(loop p = 2d3 times 2 next p = pool(p, 1d4)kl2 in p)",
    'loop p = 0d{"a"} times 2 next p = pool(p, 1d{"a", "b"}) in count(p, "a")',
    "let n = 1d3 in 2d{-(n)..0, (n*2):(n-1)}kh1",
    "let n = 1d2 in 1d{0, 1..(n):2}!limit1",
    'let n = 1d3-1 in 1d{"yes":(n), "no":(2-n)}',
    'def f(n) = count(draw(2, d{"land":(n), "spell":(4-n)}), "land"); f(1d3)',
]


@pytest.mark.parametrize("text", PROGRAMS)
def test_rolls_agree_with_the_oracle(text):
    chances = oracle.odds(text)
    assert len(chances) > 1
    assert_fits([outcome_of(dx.roll(text, seed=seed)) for seed in range(200)], chances)


@pytest.mark.parametrize("text", PROGRAMS)
def test_tables_agree_with_the_oracle(text):
    assert agrees_with_oracle(text)


@pytest.mark.parametrize("text", [each for each in PROGRAMS if "def" not in each])
def test_the_canonical_form_parses_back(text):
    assert dx.parse(str(dx.parse(text))) == dx.parse(text)


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("only(4d6, >=5)", Fraction(22, 3)),
        ("size(only(4d6, !=3))", Fraction(10, 3)),
        ("loop p = 5d6 times 0 next p = p in max(p)", Fraction(14077, 2592)),
        ('largest_set(5d{"sun", "moon", "star"})', Fraction(25, 9)),
    ],
)
def test_the_oracle_gives_means_known_from_arithmetic(text, mean):
    assert oracle.mean(oracle.odds(text)) == mean


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("d{1:(0)}", "at least one side"),
        ('d{"a":(0)}', "at least one side"),
        ("d{1:(0-1), 2}", "A weight needs a whole number, 0 or more, but this can be -1"),
        ("let n = 1 in d{(n/2)}", "A face needs a whole number, but this can be 1/2"),
        ("d{(3)..(2)}", "reversed"),
        ("d{1:(1d4)}", "Name its roll first"),
        ('d{"a", (1)}', "all words or all numbers"),
        ('d{"a":("b")}', "A number is needed"),
        ('d{"a":(2)}+1', "A number is needed"),
        ('2d{"a":(2)}kh1', "take no modifiers"),
        ('count(draw(2, d{"a", "b"})kh1, "a")', "A number is needed"),
        ('size(only(2d{"a"}, >"a"))', "no order"),
        ('longest_run(2d{"a"})', "no order"),
        ('only(2d6, "a")', "cannot be mixed"),
        ('loop p = d{"a"} times 1 next p = 2d{"a"} in size(p)', "must start as one"),
        ("max(only(1d1, >1))", "can be empty"),
        ("size()", "Expected the form size(pool)"),
        ("floor(2d6)kh1", "must follow dice"),
    ],
)
def test_what_has_no_meaning_is_refused(text, said):
    with pytest.raises(dx.DiceError) as refusal:
        dx.roll(text)
    assert said in refusal.value.message


def test_the_new_names_are_not_reserved():
    assert dx.roll("def size(a) = a+1; def only(a, b) = a*b; only(size(2), 5)").total == 15
    assert dx.roll("let size = 2, only = 3 in size*only+size(4d6)").total == 10


def test_a_roll_shows_what_only_left_out():
    line = str(dx.roll("only({1,5,2}, >=2)"))
    assert line.startswith("only({1,5,2}, >=2) (~1~, 5, 2) = 7")


def test_a_roll_shows_the_dice_of_a_state_only_if_they_are_asked_about():
    roll = dx.roll("loop p = 2d1, t = 2d1 times 1 next p = pool(p, 3), t = pool(t, 3) in max(p)+t")
    assert "p = {1, 1, 3}, t = 5" in str(roll)
    assert list(map(int, roll.as_dict()["loops"][0]["start"]["p"])) == [1, 1]


@pytest.mark.parametrize(
    ("text", "rewrites"),
    [
        ("count(4d6+1, >=5)", ["count(repeat(4, 1d6+1), >=5)", "count({4d6+1}, >=5)"]),
        ("largest_set(2d6+3d6)", ["largest_set(pool(2d6,3d6))", "largest_set({2d6+3d6})"]),
        ("size(2*(2d6))", ["size({2*2d6})"]),
        ("pool(d6 + d8)kh1", ["pool(pool(1d6,1d8))kh1", "pool({1d6+1d8})kh1"]),
        (
            "def hits(p) = count(p, >=5); hits(3d6+2d6)",
            [f"def hits(p) = count(p, >=5); hits({p})" for p in ("pool(3d6,2d6)", "{3d6+2d6}")],
        ),
        (
            "def f(p) = max(p+1d4); let p = 2d6 in f(p)",
            [f"def f(p) = max({p}); let p = 2d6 in f(p)" for p in ("pool(p,1d4)", "{p+1d4}")],
        ),
        (
            "loop p = 0 times 2 next p = p+1d4 in max(p)",
            [f"loop p = 0 times 2 next p = {p} in max(p)" for p in ("pool(p,1d4)", "{p+1d4}")],
        ),
    ],
)
def test_added_dice_are_no_pool_and_each_rewrite_has_an_answer(text, rewrites):
    with pytest.raises(dx.AmbiguousError, match="a pool of dice is wanted") as refusal:
        dx.distribution(text)
    assert list(refusal.value.rewrites) == rewrites
    assert all(dx.roll(each).total >= 0 for each in rewrites)


@pytest.mark.parametrize(
    "text",
    [
        "let p = 2d6+1d8, q = p in min(q[fire])",
        "nth(if 1d2 == 1 then 3d6 else 3d6-1, 1)",
        "only(-2d6, <0)",
        "count(draw(3, d6)kh2+1, >=5)",
        "loop n = 0 for face, k over 2d6+2d6 next n = n+k in n",
        "let a = draw(1, d6), b = draw(1, d6, a) in draw(1, d6, a+b)",
        "def twice(r()) = max(r()+r()); twice(1d6)",
    ],
)
def test_added_dice_are_found_wherever_a_pool_is_wanted(text):
    with pytest.raises(dx.AmbiguousError, match="a pool of dice is wanted"):
        dx.roll(text)


@pytest.mark.parametrize(
    "text",
    [
        "count(1d20+5, >=15)",
        "count(2d20kh1+5, >=15)",
        "pool(2d3+1, 2d2+2)kh1",
        "pool(2d3+1d3)+1",
        "count(2d3, <1d2+1d2)",
        "loop b = 0, n = 0 times 2 next b = b+1, n = n+count(1d4+b, >=4) in n",
    ],
)
def test_a_sum_with_one_meaning_is_answered(text):
    assert agrees_with_oracle(text)
