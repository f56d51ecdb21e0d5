"""From what people type to a right answer or a clear refusal."""

from fractions import Fraction

import pytest

import diceexpr as dx
import oracle

STRICT = dx.Engine(limits=dx.Limits.strict())


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [
        ("3D4", "1d4+1d4+1d4"),
        ("2W8", "1d8+1d8"),
        ("d%", "1d100"),
        ("3dF", "3d3-6"),
        ("2d{0,4..6}", "2d{0,4,5,6}"),
        ("5..12", "1d8+4"),
        ("1d12 − 2", "1d12-2"),
        ("1d8–3", "1d8-3"),
        ("2d4 × 15", "2d4*15"),
        ("3d4x100", "3d4*100"),
        ("1d8 x 2,500", "1d8*2500"),
        ("\ufeff1d4\xa0+\t2", "1d4+2"),
        ("1d10+1 plus 2d4", "1d10+1+2d4"),
        ("1d8[cold]+2 # frost brand", "1d8+2"),
        ("3d8kl", "min(1d8, 1d8, 1d8)"),
        ("3d8ph1", "3d8kl2"),
        ("2d4kh5", "2d4"),
        ("3d8khmi4", "max(1d8, 1d8, 1d8, 4)"),
        ("1d6rr2rr5", "1d{1,3,4,6}"),
        ("1d8xo", "let x = 1d8 in if x == 8 then x+1d8 else x"),
        ("2d4>=5", "2d4 >= 5"),
        ("2d12kl1>=7", "1d12 >= 7 and 1d12 >= 7"),
        ("1d4 != 2", "1d{0,1,1,1}"),
    ],
)
def test_a_spelling_has_the_odds_of_its_meaning(typed, meaning):
    table = dx.distribution(typed)
    assert {value: table.probability(value) for value in table.counts} == oracle.odds(meaning)
    assert not dx.parse(typed).notes


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [
        ("5d4k2", "5d4kh2"),
        ("5d4d2", "5d4kh3"),
        ("1d8ro<4", "1d8ro<=3"),
        ("3d4/8", "3d4*0.125"),
        ("2d66", "2d{1..66}"),
        ("1d8x8", "8*1d8"),
        ("4d6cs>=5", "4d{0,0,1}"),
    ],
)
def test_a_doubtful_spelling_has_a_note(typed, meaning):
    assert dx.distribution(typed) == dx.distribution(meaning)
    assert dx.parse(typed).notes


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0d8+3", 3),
        ("3d8kh0", 0),
        ("7-2-1+-3d1", 1),
        ("10d1/4*6", 15),
        ("100d1*0.57", 57),
        ("2d1+0.25", Fraction(9, 4)),
        ("2d1+18014398509481983", 2**54 + 1),
        ("(2d1-9)//3", -3),
        ("(2d1-9)%3", 2),
        ("round(5d1/2)+round(-5d1/2)", 1),
        ("let y = 3d8 in y-y", 0),
    ],
)
def test_arithmetic_is_exact_under_every_evaluator(text, value):
    assert list(dx.distribution(text).counts) == [value]
    assert dx.moments(text) == dx.Moments(value, 0, value, value)
    assert dx.roll(text).total == value


@pytest.mark.parametrize("evaluator", ["distribution", "moments", "roll"])
@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("3d8*", "syntax", ""),
        ("(1d4", "syntax", ""),
        ("2 0d4", "syntax", ""),
        ("1d8³", "syntax", ""),
        ("1d8\x00", "syntax", ""),
        ("3d8 cold damage", "syntax", "[cold damage]"),
        ("3d8r2", "ambiguous", "3d8ro2"),
        ("6d6>=5", "ambiguous", "count(6d6, >=5)"),
        ("1d8!=3", "ambiguous", "1d8 != 3"),
        ("5d8kl2!", "ambiguous", "5d8!kl2"),
        ("{1d4+2d8}kl1", "ambiguous", "pool(1d4,2d8)kl1"),
        ("3d0", "value", "side"),
        ("2.5d4", "value", "whole"),
        ("1d3rr<=3", "value", "never end"),
        ("1d4!<=4", "value", "never end"),
        ("(1d6-3)d4", "value", "negative"),
        ("1d8%(1d3-2)", "value", "divisor"),
        ("let y = 2d4 in y given y == 1", "value", "given"),
        ("1d20+wis", "value", "wis"),
        pytest.param("1d4*" + "8" * 1001, "limit", "literal_digits", id="long number"),
        pytest.param("(" * 3000 + "1" + ")" * 3000, "limit", "nesting", id="deep"),
        pytest.param("2*" * 60_000 + "2", "limit", "length", id="long"),
    ],
)
def test_every_evaluator_refuses_alike(text, kind, words, evaluator):
    with pytest.raises(dx.DiceError) as refusal:
        dx.evaluate(text, evaluator)
    assert refusal.value.kind == kind
    assert words in refusal.value.message


@pytest.mark.parametrize(
    ("text", "dice", "sides"),
    [
        ("7000000000d8", 7 * 10**9, 8),
        ("1d5000000000000", 1, 5 * 10**12),
        ("repeat(2000000, repeat(3000000, 1d4))", 6 * 10**12, 4),
    ],
)
def test_a_table_past_the_limits_points_to_moments_which_answers(text, dice, sides):
    with pytest.raises(dx.LimitError, match=r"moments|estimate"):
        dx.distribution(text)
    mean, variance = Fraction(dice * (sides + 1), 2), Fraction(dice * (sides**2 - 1), 12)
    assert STRICT.moments(text) == dx.Moments(mean, variance, dice, dice * sides)


@pytest.mark.parametrize(
    ("text", "evaluator", "offered"),
    [
        ("20000d6", "distribution", ["moments"]),
        ("20000d6", "roll", ["moments"]),
        ("3d9000000ro1kh2", "distribution", ["estimate"]),
        ("3d9000000ro1kh2", "moments", ["estimate"]),
        ("9000000d6kh3", "distribution", []),
        ("9000000d6kh3", "moments", []),
        ("9000000d6kh3", "roll", []),
    ],
)
def test_a_refusal_offers_only_a_way_that_works(text, evaluator, offered):
    with pytest.raises(dx.LimitError) as refusal:
        STRICT.evaluate(text, evaluator)
    assert refusal.value.instead == next(iter(offered), None)
    assert all(STRICT.evaluate(text, way) for way in offered)


@pytest.mark.parametrize(
    "text",
    [
        "+".join(f"1d8*{8**place}" for place in range(14)),
        "(((90d90)d90)d90)d90",
        "repeat(2000000, repeat(2000000, 1d4))kl1",
        "let a = 1d4+1, " + "a = a*a, " * 50 + "b = 1 in a",
    ],
    ids=["many digits", "nested counts", "nested repeats", "repeated squaring"],
)
def test_a_table_that_would_not_fit_is_refused(text):
    with pytest.raises(dx.LimitError):
        STRICT.distribution(text)


def test_far_apart_outcomes_are_not_laid_out_densely():
    far = 10**90
    expected = {high * far + low: 1 for high in range(1, 5) for low in range(1, 9)}
    assert STRICT.distribution(f"1d4*{far}+1d8").counts == expected


def test_a_huge_die_is_rerolled_in_closed_form():
    assert STRICT.moments("1d9000000000rr<=8999999998") == dx.moments("1d2+8999999998")


def test_long_sums_and_deep_brackets_are_read():
    assert dx.distribution("+".join(["1d4"] * 300)) == dx.distribution("300d4")
    assert dx.moments("+".join(["1d4"] * 2000)) == dx.moments("2000d4")
    assert dx.distribution("(1+" * 95 + "1d4" + ")*1" * 95) == dx.distribution("1d4+95")


def test_numbers_past_a_float_stay_exact():
    assert dx.distribution("450d8").probability(450) == Fraction(1, 8**450)
    assert dx.moments(f"1d2*{10**500}").variance == Fraction(10**1000, 4)
