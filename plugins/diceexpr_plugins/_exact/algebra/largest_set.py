"""The most dice alike among many, from powers of a truncated exponential series."""

from collections import Counter
from itertools import accumulate, pairwise
from math import factorial
from operator import mul

from diceexpr_plugins._exact.algebra.polynomials import dense, on_grid
from diceexpr_plugins._exact.algebra.recurrences import binomial_terms
from diceexpr_plugins._exact.algebra.table import Table


def largest_set_of(die: Table, dice: int) -> Table:
    """Return the table of the largest set of like dice.

    No face shows more than m times in n! [x^n] prod_faces sum_{k<=m} (wx)^k/k! ways. From m = n/2
    on, only one face can show more, so a binomial tail for each face is enough.
    """
    weights, total = Counter(die.counts), die.total**dice
    fewest, half = -(-dice // len(die)), max(dice // 2, -(-dice // len(die)))
    within = [_none_above(weights, dice, most) for most in range(fewest, half)]
    exactly = [0] * (dice + 1)
    for weight, faces in weights.items():
        for showing, ways in enumerate(binomial_terms(dice, die.total - weight, weight, dice + 1)):
            exactly[showing] += faces * ways
    above = list(accumulate(reversed(exactly[half + 1 :]), initial=0))
    within += [total - ways for ways in reversed(above)]
    return on_grid([after - before for before, after in pairwise([0, *within])], fewest, 1, total)


def _none_above(weights: Counter[int], dice: int, most: int) -> int:
    falling = list(accumulate(range(most, 0, -1), mul, initial=1))[::-1]  # most!/k!, to stay whole.
    series = dense([1])
    for weight, faces in weights.items():
        one_face = dense(weight**k * scale for k, scale in enumerate(falling))
        series = series.mul_low(one_face.pow_trunc(faces, dice + 1), dice + 1)
    return int(series[dice] * factorial(dice) // falling[0] ** weights.total())
