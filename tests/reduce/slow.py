"""Slow, plain routes to the answers that `reduce` finds quickly."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import accumulate, combinations_with_replacement
from math import ceil, floor, isqrt, lcm

import diceexpr as dx

STANDARD = (4, 6, 8, 10, 12, 20)


def answers(roll, max_rolls, dice=None, *, closest=False, engine=dx):
    return engine.transform(roll, "reduce", max_rolls=max_rolls, dice=dice, closest=closest)


def best(*arguments, **options):
    return next(answers(*arguments, **options))


@cache
def _table(roll):
    return dx.distribution(roll)


def _differences(first, second):
    """Return the differences in the chance of each total, and their common denominator."""
    one, other = _table(first), _table(second)
    differences = [
        one.counts.get(value, 0) * other.total - other.counts.get(value, 0) * one.total
        for value in sorted({*one.counts, *other.counts})
    ]
    return differences, one.total * other.total


def max_error(first, second):
    differences, denominator = _differences(first, second)
    return Fraction(max(map(abs, accumulate(differences))), denominator)


def total_variation(first, second):
    differences, denominator = _differences(first, second)
    return Fraction(sum(map(abs, differences)), 2 * denominator)


def _mean(dice):
    return sum(Fraction(multiplier * (sides + 1), 2) for multiplier, sides in dice)


def _written(dice, constant):
    terms = [
        f"{count}d{sides}" + (f"*{multiplier}" if multiplier > 1 else "")
        for (multiplier, sides), count in sorted(Counter(dice).items(), reverse=True)
    ]
    terms += [str(constant)] if constant or not terms else []
    return dx.parse("+".join(terms).replace("+-", "-"))


def exact_sums(roll, allowed, rolls):
    """Return every sum of so many fair dice with the roll's mean and variance."""
    moments = dx.moments(roll)
    twelfths = int(12 * moments.variance)
    singles = [(a, k) for k in allowed for a in range(1, isqrt(twelfths // (k * k - 1)) + 1)]

    @cache
    def ways(left, rolls, start):
        if rolls == 0 or left <= 0:
            return [()] if rolls == left == 0 else []
        return [
            ((a, k), *rest)
            for place, (a, k) in enumerate(singles[start:], start)
            for rest in ways(left - a * a * (k * k - 1), rolls - 1, place)
        ]

    return [_written(dice, moments.mean - _mean(dice)) for dice in ways(twelfths, rolls, 0)]


def least_errors(roll, allowed, max_rolls, largest_multiplier):
    """Yield the least error of each sum of fair dice, with a mean within a half of the roll's.

    Constants lie on a grid twice as fine as the roll's totals, and totals are counted on it.
    """
    table = _table(roll)
    fine = 2 * lcm(*(total.denominator for total in table.counts))
    wanted = {int(total * fine): ways for total, ways in table.counts.items()}

    def error(own, steps):
        gaps = Counter({total: ways * own.total for total, ways in wanted.items()})
        gaps.subtract({v * fine + steps: ways * table.total for v, ways in own.counts.items()})
        widest = max(map(abs, accumulate(gaps[total] for total in sorted(gaps))))
        return Fraction(widest, own.total * table.total)

    half = Fraction(1, 2)
    singles = [(a, k) for k in allowed for a in range(1, largest_multiplier + 1)]
    for rolls in range(max_rolls + 1):
        for dice in combinations_with_replacement(singles, rolls):
            own, exact = _table(_written(dice, 0)), table.mean - _mean(dice)
            constants = range(ceil((exact - half) * fine), floor((exact + half) * fine) + 1)
            yield min(error(own, steps) for steps in constants)
