"""Pools too large to enumerate, against another library."""

from fractions import Fraction

import pytest
from icepool import Pool, d, d4, d6, d8, d10, d12, d20

import diceexpr as dx

RECIPES = {
    "20d20kh7": lambda: d20.highest(20, 7),
    "15d8kl6": lambda: d8.lowest(15, 6),
    "13d10dl3dh4": lambda: d10.pool(13)[3:-4].sum(),
    "nth(21d12, 8)": lambda: d12.pool(21)[-8],
    "12d6ro<=2kh5": lambda: d6.reroll([1, 2], depth=1).highest(12, 5),
    "12d8rr1rr5dl2": lambda: d8.reroll([1, 5], depth="inf").highest(12, 10),
    "10d8min3max7kh4": lambda: d8.clip(3, 7).highest(10, 4),
    "12d6!limit4": lambda: 12 @ d6.explode(depth=4),
    "7d10!!limit3kh4": lambda: d10.explode(depth=3).highest(7, 4),
    "8d6!!>=5limit2kl3": lambda: d6.explode([5, 6], depth=2).lowest(8, 3),
    "5d6!limit3kh3": lambda: d6.explode_to_pool(5, depth=3).highest(3).sum(),
    "(4d6)d8": lambda: (4 @ d6) @ d8,
    "(2d4)d6kh3": lambda: (2 @ d4).map(lambda count: d6.highest(count, min(count, 3))),
    "pool(4d6,4d8,3d12)kh5": lambda: Pool({d6: 4, d8: 4, d12: 3}).highest(5).sum(),
    "pool(5d4,5d10)dl2dh3": lambda: Pool({d4: 5, d10: 5})[2:-3].sum(),
    "{3d6,2d10,1d20}kl2": lambda: Pool([3 @ d6, 2 @ d10, d20]).lowest(2).sum(),
    "repeat(7, 4d6kh3)dl1": lambda: d6.highest(4, 3).highest(7, 6),
    "count(14d10kh9, >=6)": lambda: d10.pool(14).highest(9).keep_outcomes(range(6, 11)).size(),
    "let p = 6d8 in max(p)-min(p)": lambda: (
        d8.pool(6).expand().map(lambda p: p[-1] - p[0], star=False)
    ),
    "6d6*3d8//1d4": lambda: (6 @ d6) * (3 @ d8) // d4,
    "9d7-4d13%5": lambda: 9 @ d(7) - (4 @ d(13)) % 5,
}


@pytest.mark.parametrize("text", RECIPES)
def test_table_and_moments_match(text):
    die = RECIPES[text]()
    expected = {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}
    table = dx.distribution(text)
    assert {value: table.probability(value) for value in table.counts} == expected
    assert dx.moments(text) == dx.Moments(die.mean(), die.variance(), min(expected), max(expected))
