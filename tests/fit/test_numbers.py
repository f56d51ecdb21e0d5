"""A roll of numbers as one lookup, against a search that lists every table."""

from itertools import combinations_with_replacement

import pytest

import diceexpr as dx


def largest_gap(wanted, chances):
    """Return the most by which the chances of reaching any target differ."""
    return max(
        abs(wanted.at_least(target) - sum(p for value, p in chances if value >= target))
        for target in wanted.counts
    )


def chances_in(expr):
    table = dx.distribution(expr)
    return [(value, table.probability(value)) for value in table.counts]


@pytest.mark.parametrize("roll", ["1d4", "2d3", "2d4kh1"])
@pytest.mark.parametrize("text", ["3d4", "2d6kl1", "1d3*1d3/2", "1d20 == 1", "1d2"])
def test_no_table_has_a_smaller_gap_at_any_target(text, roll):
    wanted, totals = dx.distribution(text), [p for _, p in chances_in(roll)]
    every = combinations_with_replacement(wanted.counts, len(totals))
    least = min(largest_gap(wanted, list(zip(each, totals, strict=True))) for each in every)
    best = next(dx.transform(text, "fit", roll=roll))
    assert largest_gap(wanted, chances_in(best.expr)) == least
    assert best.details["max_error"] == float(least)


@pytest.mark.parametrize("text", ["40d6", "3d6!", "1d1000"])
def test_percentile_dice_come_within_half_a_point_of_any_roll(text):
    best = next(dx.transform(text, "fit", roll="d100"))
    assert largest_gap(dx.distribution(text), chances_in(best.expr)) <= 0.005 + 1e-12
    assert "exact" not in best.comment


def test_a_symmetric_roll_gets_a_symmetric_table():
    assert dx.distribution(next(dx.transform("1d8", "fit", roll="d100")).expr).mean == 4.5
