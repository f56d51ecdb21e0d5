"""Explosions with no limit: the cut table, the closed forms and the bounds."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings

import diceexpr as dx
import oracle
from diceexpr.testing import expressions

PROMISE = Fraction(1, 10**12)


def capped(expr, limit):
    """Give every endless explosion a limit."""

    def cap(modifier):
        endless = isinstance(modifier, dx.Explode) and modifier.limit is None
        return replace(modifier, limit=limit) if endless else modifier

    def rule(node):
        if isinstance(node, dx.Dice):
            return replace(node, modifiers=tuple(map(cap, node.modifiers)))
        return None

    return expr.rewrite(rule)


def assert_within_its_bound(table, chances, slack):
    """Check the chance of every set of outcomes, against chances that are off by `slack`."""
    assert table.truncated < PROMISE
    gaps = (table.probability(value) - chances.get(value, 0) for value in table.counts)
    assert sum(gap for gap in gaps if gap > 0) <= table.truncated + slack


@pytest.mark.parametrize(
    "text",
    [
        "2d6!",
        "1d6!p",
        "2d6!kh2",
        "2d6!kl1",
        "1d8rr1!!-1d6!",
        "1d6!ro1",
        "1d6!!max20",
        "{1d8!,1d6!}kh1",
        "(1d2-1)d6!!",
        "count(1d10!, >=8)",
        "count(2d6!, <=2)",
        "1d6!*1d4",
        "let x = 1d6!! in x%4+x//5",
    ],
)
def test_the_cut_moves_no_chance_by_more_than_it_says(text):
    # No die here explodes more than one time in six, so 24 extra rolls leave out under 1e-18.
    chances = oracle.odds(capped(dx.parse(text), 24))
    table = dx.distribution(text)
    assert_within_its_bound(table, chances, slack=Fraction(1, 10**18))
    assert set(table.counts) <= set(chances)
    assert dx.moments(text).mean == pytest.approx(oracle.mean(chances), abs=1e-8)


@pytest.mark.parametrize("sixes", [1, 5, 12])
def test_the_bound_holds_after_a_rare_given(sixes):
    # An explosion has no memory: past some sixes, it is those sixes and a fresh roll.
    table = dx.distribution(f"let x = 1d6! in x-{6 * sixes} given x > {6 * sixes}")
    assert table.truncated > 0
    assert_within_its_bound(table, oracle.odds("1d6!!limit40"), slack=Fraction(1, 6**40))


@pytest.mark.parametrize("text", ["80d6!", "repeat(50, 2d4!!kh1)", "(1d6!)d4", "1d6!>=2"])
def test_the_bound_is_for_all_the_dice_together(text):
    table = dx.distribution(text)
    assert 0 < table.truncated < PROMISE
    assert table.mean == pytest.approx(dx.moments(text).mean, rel=1e-9)


def test_a_given_that_the_cut_table_never_meets_is_past_a_limit():
    with pytest.raises(dx.LimitError):
        dx.Engine(limits=dx.Limits.strict()).distribution("let x = 1d6! in x given x%6 == 0")


def chain(ending, exploding):
    """Return the mean and variance of a geometric number of exploding faces, then an ending."""

    def figures(faces):
        chances = {face: Fraction(faces.count(face), len(faces)) for face in faces}
        return oracle.mean(chances), oracle.variance(chances)

    (last, last_variance), (step, step_variance) = figures(ending), figures(exploding)
    steps = Fraction(len(exploding), len(ending))
    variance = last_variance + steps * step_variance + steps * (1 + steps) * step**2
    return last + steps * step, variance


@pytest.mark.parametrize(
    ("text", "dice", "ending", "exploding", "least", "greatest"),
    [
        ("3d6!", 3, [1, 2, 3, 4, 5], [6], 3, None),
        ("1000000000d4!!", 10**9, [1, 2, 3], [4], 10**9, None),
        ("5d8!>=6", 5, [1, 2, 3, 4, 5], [6, 7, 8], 5, None),
        ("2d4!p", 2, [1, 2, 3], [3], 2, None),
        ("2d4!1", 2, [2, 3, 4], [1], 4, None),
        ("4d6rr<=2!", 4, [3, 4, 5], [6], 12, None),
        ("2dFe-1", 2, [0, 1], [-1], None, 2),
        ("3d{0..3}!0", 3, [1, 2, 3], [0], 3, 9),
        ("count(7d6!, >=5)", 7, [0, 0, 0, 0, 1], [1], 0, None),
        ("count(7d6!, ==1)", 7, [1, 0, 0, 0, 0], [0], 0, 7),
        ("1d700!>=2", 1, [1], list(range(2, 701)), 1, None),
    ],
)
def test_closed_forms_are_exact(text, dice, ending, exploding, least, greatest):
    mean, variance = chain(ending, exploding)
    assert dx.moments(text) == dx.Moments(dice * mean, dice * variance, least, greatest)


@pytest.mark.parametrize(
    ("text", "least", "greatest"),
    [
        ("10-1d6!", None, 9),
        ("1d6!-1d6!", None, None),
        ("3d6!kh2", 2, 12),
        ("3d6!!kh2", 2, None),
        ("1d6!!max9", 1, 9),
        ("min(1d6!, 40)", 1, 40),
        ("min(1d6!, 4000)", 1, 4000),
        ("1d6! > 4000", 0, 1),
        ("1d6!%6", 1, 5),
        ("0*1d6!", 0, 0),
        ("let x = 1d6! in x-x", 0, 0),
        ("let x = 1d6! in x given x < 9", 1, 8),
        ("if 1d6! > 4000 then -1 else 1d4", -1, 4),
    ],
)
def test_bounds_are_the_true_ones_or_are_marked_as_outer(text, least, greatest):
    moments = dx.moments(text)
    if moments.bounds_exact:
        assert (moments.min, moments.max) == (least, greatest)
    assert moments.min is None or (least is not None and moments.min <= least)
    assert moments.max is None or (greatest is not None and moments.max >= greatest)


def test_a_mean_that_rests_on_a_cut_tail_says_so():
    moments = dx.moments("1d6!%7")
    # The sevenths repeat after seven sixes, which gives the true mean.
    one_lap = sum(Fraction((6 * n + f) % 7, 6 ** (n + 1)) for n in range(7) for f in range(1, 6))
    true_mean = one_lap / (1 - Fraction(1, 6**7))
    assert moments.mean == pytest.approx(true_mean, abs=1e-10)
    assert moments.exact == (moments.mean == true_mean)


@settings(max_examples=20)
@given(expressions(endless=True).filter(lambda expr: capped(expr, 1) != expr))
def test_random_tables_lie_within_the_bounds_and_near_the_mean(expr):
    engine = dx.Engine(limits=dx.Limits(work=100_000), installed=False)
    try:
        table, moments = engine.distribution(expr), engine.moments(expr)
    except (dx.DiceValueError, dx.LimitError):
        assume(False)
    assert table.truncated < PROMISE
    assert moments.min is None or moments.min <= table.min
    assert moments.max is None or moments.max >= table.max
    assert moments.mean == pytest.approx(table.mean, rel=1e-6, abs=1e-6)
    assert moments.variance == pytest.approx(table.variance, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "value"), [("1d6! >= 1", 1), ("1d6! < 1", 0), ("min(1d6!, 1)", 1)]
)
def test_a_value_that_no_explosion_can_change_is_exact(text, value):
    assert dx.moments(text) == dx.Moments(value, 0, value, value, exact=True, bounds_exact=True)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("2d6!!kh2", "2d6!"),
        ("1d8!!kh3min1", "1d8!!min1"),
        ("4000000000d6dl0", "4000000000d6"),
        ("ceil(3d6!+1)", "3d6!+1"),
        ("1d4000000000 > 1000000000", "1d4 > 1"),
    ],
)
def test_a_step_that_needs_no_table_keeps_the_closed_form(text, same):
    assert dx.moments(text) == dx.moments(same)


@pytest.mark.parametrize(
    ("text", "least", "greatest"),
    [
        ("let x = 1d6! in x given x < 4", 1, 3),
        ("let x = 1d6! in 2*x given x > 6 and x <= 9.5", 14, 18),
        ("let x = 1d6!/2 in x given x <= 4.5", Fraction(1, 2), Fraction(9, 2)),
    ],
)
def test_a_given_that_bounds_a_name_gives_true_ends(text, least, greatest):
    moments = dx.moments(text)
    assert (moments.min, moments.max, moments.bounds_exact) == (least, greatest, True)
