"""Pearson's test of counted rolls against exact chances."""

from collections import Counter

_LEAST_EXPECTED = 8
_SIGMAS = 4.5  # A fair roller fails about once in 300,000 tests.


def assert_fits(rolls, chances):
    seen = Counter(rolls)
    assert set(seen) <= set(chances), "an impossible total came up"
    cells = list(_cells(seen, chances))
    freedom = len(cells) - 1
    if freedom:
        statistic = sum((count - expected) ** 2 / expected for count, expected in cells)
        # Wilson and Hilferty: the cube root of chi-squared over its freedom is nearly normal.
        spread = 2 / (9 * freedom)
        assert (statistic / freedom) ** (1 / 3) < 1 - spread + _SIGMAS * spread**0.5


def _cells(seen, chances):
    """Yield counts beside their expectations, joining neighbours until each is large enough."""
    left, count, expected = seen.total(), 0, 0.0
    for value, chance in sorted(chances.items()):
        count += seen[value]
        expected += float(chance * seen.total())
        if expected >= _LEAST_EXPECTED and left - expected >= _LEAST_EXPECTED:
            yield count, expected
            left, count, expected = left - expected, 0, 0.0
    yield count, expected
