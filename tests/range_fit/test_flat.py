"""`--flat`: the tables are flat, and the throws are few and truly reported."""

from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import diceexpr as dx

STANDARD = (4, 6, 8, 10, 12, 20)


def flat(text, **options):
    (answer,) = dx.transform(text, "range-fit", flat=True, **options)
    return answer


def throws_in(node):
    """Work out the expected throws from the expression alone."""
    match node:
        case dx.Dice(_, die):
            return Fraction(die.sides, len(dx.distribution(node).counts))
        case dx.Let(((name, roll),), given=condition):
            return throws_in(roll) / dx.distribution(condition.bind(**{name: roll})).probability(1)
    return sum(map(throws_in, node.children))


@cache
def throws_by_plain_methods(outcomes):
    """Try every split into factors, each from up to four dice that are all thrown again."""
    products = (
        (count, prod(dice))
        for count in range(1, 5)
        for dice in combinations_with_replacement(STANDARD, count)
    )
    whole = [Fraction(n * p, p - p % outcomes) for n, p in products if p >= outcomes]
    split = [
        throws_by_plain_methods(factor) + throws_by_plain_methods(outcomes // factor)
        for factor in range(2, outcomes)
        if outcomes % factor == 0
    ]
    return min(whole + split)


@pytest.mark.parametrize(
    ("text", "roll", "effort"),
    [
        ("1-6", "1d6", "1 throw;"),
        ("0-9", "1d10-1", "1 throw;"),
        ("1-5", "ceil(1d10/2)", "1 throw;"),
        ("1-7", "1d8rr8", "1.14 throws expected"),
        ("1-30", "ceil(1d6/2)*10+1d10-10", "2 throws;"),
        ("1-1000", "1d10*100+1d10*10+1d10-110", "3 throws;"),
    ],
)
def test_the_answers_that_players_know(text, roll, effort):
    answer = flat(text)
    assert str(answer.expr) == roll
    assert answer.comment.startswith(effort)


@settings(max_examples=50)
@given(
    st.integers(-20, 20),
    st.integers(1, 400),
    st.just(STANDARD) | st.sets(st.integers(2, 20), min_size=1, max_size=3).map(tuple),
    st.none() | st.integers(1, 2),
)
def test_the_table_is_flat_and_the_details_are_true(low, width, dice, max_kinds):
    answer = flat(f"{low}..{low + width}", dice=dice, max_kinds=max_kinds)
    table = dx.distribution(str(answer.expr))
    assert list(table.counts) == list(range(low, low + width + 1))
    assert len(set(table.counts.values())) == 1
    assert not table.truncated

    used = [node.die.sides for node in answer.expr.walk() if isinstance(node, dx.Dice)]
    assert set(used) <= set(dice)
    assert len(set(used)) <= (max_kinds or len(dice))
    assert answer.details == {
        "rolls": len(used),
        "solutions": "1",
        "mean": table.mean,
        "variance": table.variance,
        "expected_throws": throws_in(answer.expr),
    }


@pytest.mark.parametrize("outcomes", [521, 1536])
def test_many_digits_are_flat_too(outcomes):
    table = dx.distribution(flat(f"1-{outcomes}", dice=(2,)).expr)
    assert table == dx.distribution(f"1d{outcomes}")


def test_it_is_never_worse_than_the_plain_methods():
    for outcomes in [*range(2, 150), *range(150, 3000, 37)]:
        throws = flat(f"1-{outcomes}").details["expected_throws"]
        assert throws <= throws_by_plain_methods(outcomes), outcomes


def test_a_vast_range_reads_back_under_strict_limits():
    engine = dx.Engine(limits=dx.Limits.strict())
    (answer,) = engine.transform(f"1-{10**99}", "range-fit", flat=True)
    assert engine.parse(str(answer.expr)) == answer.expr
    assert answer.details["expected_throws"] < 78  # No fewer than 77 d20 have enough readings.


def test_an_answer_too_long_to_read_back_is_refused():
    engine = dx.Engine(limits=dx.Limits(length=50))
    with pytest.raises(dx.LimitError, match="'length' limit"):
        next(engine.transform("1-1000000", "range-fit", flat=True, dice=(2,)))
