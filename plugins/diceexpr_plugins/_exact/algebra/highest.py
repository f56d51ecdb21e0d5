"""The highest dice of a set of dice, by conditioning on a threshold rather than listing rolls."""

from collections.abc import Iterator, Sequence
from math import prod

from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.polynomials import (
    composed,
    dense,
    dense_counts,
    laid_out,
    on_grid,
)
from diceexpr_plugins._exact.algebra.recurrences import FairTerm, binomial_terms, fair_sums_added
from diceexpr_plugins._exact.algebra.table import Table

Kinds = Sequence[tuple[Table, int]]
"""Independent dice: each table, and how many dice have it."""

# Shifts make keep^2 copies of the answer for each face, so past these a composition is quicker.
_MOST_KEPT_BY_SHIFTS, _MOST_BITS_BY_SHIFTS = 16, 2_000_000


def total_bits(kinds: Kinds) -> int:
    return sum(prices.power_bits(table.total, count) for table, count in kinds)


def total_ways(kinds: Kinds) -> int:
    return prod(table.total**count for table, count in kinds)


def ranked_die(kinds: Kinds, rank: int) -> Table:
    """Return the table of the die with `rank` dice above it.

    It is at most v when no more than `rank` dice are above v, which is a binomial sum.
    """
    steps: dict[Exact, list[tuple[int, int]]] = {}
    for kind, (table, _) in enumerate(kinds):
        for value, ways in table:
            steps.setdefault(value, []).append((kind, ways))
    at_most = [0] * len(kinds)
    values, counts, reached = [], [], 0
    for value in sorted(steps):
        for kind, ways in steps[value]:
            at_most[kind] += ways
        above = [1]
        for (table, count), low in zip(kinds, at_most, strict=True):
            above = _product(above, binomial_terms(count, low, table.total - low, rank + 1), rank)
        if (so_far := sum(above)) > reached:
            values.append(value)
            counts.append(so_far - reached)
            reached = so_far
    return Table(values, counts, reached)


def _product(left: list[int], right: list[int], degree: int) -> list[int]:
    if left == [1]:
        return right
    result = [0] * min(len(left) + len(right) - 1, degree + 1)
    for shift, factor in enumerate(left):
        for power, ways in enumerate(right[: len(result) - shift], shift):
            result[power] += factor * ways
    return result


def _threshold_weights(dice: int, keep: int, below: int, at: int) -> list[int]:
    """Return W[j]: the ways for the lowest kept die to be at a threshold, with j dice above it.

    With d dropped dice, W[j] = C(dice, j) G(dice-j), where G(r) counts the ways for r dice to be
    at most the threshold with at most d below it: G(r+1) = (below+at) G(r) - C(r,d) below^(d+1)
    at^(r-d).
    """
    dropped = dice - keep
    ways, excess = (below + at) ** dropped, below ** (dropped + 1)
    rest = []
    for others in range(dropped, dice):
        ways = (below + at) * ways - excess
        excess = excess * (at * (others + 1)) // (others + 1 - dropped)
        rest.append(ways)
    return [c * g for c, g in zip(binomial_terms(dice, 1, 1, keep), reversed(rest), strict=True)]


def highest_of_fair(table: Table, step: Exact, dice: int, keep: int) -> Table:
    """Return the sum of the highest fair dice: over thresholds t, x^(t keep) sum_j W[j] A^j.

    With a faces above t, A = x(1-x^a)/(1-x), so each term is itself a sum of fair dice.
    """
    sides = len(table)
    length = (sides - 1) * keep + 1
    weights = [_threshold_weights(dice, keep, below, 1) for below in range(sides)]

    def terms(above: int) -> Iterator[FairTerm]:
        for threshold in range(sides - (above > 0)):
            yield weights[threshold][above], threshold * keep + above, max(sides - 1 - threshold, 1)

    counts = fair_sums_added([terms(above) for above in range(keep)], length)
    return on_grid(counts, table.values[0] * keep, step, table.total**dice)


def highest_of_any(table: Table, step: Exact, dice: int, keep: int) -> Table:
    """Return the sum of the highest like dice, as `highest_of_fair`, whatever the polynomial A."""
    length, bits = keep * (table.span // step) + 1, total_bits([(table, dice)])
    faces = laid_out(table, table.values[0], step)
    if keep <= _MOST_KEPT_BY_SHIFTS and length * bits <= _MOST_BITS_BY_SHIFTS:
        counts = highest_by_shifts(faces, dice, keep)
    else:
        counts = highest_by_composition(faces, dice, keep)
    return on_grid(counts, table.values[0] * keep, step, table.total**dice)


def highest_by_composition(faces: Sequence[int], dice: int, keep: int) -> list[int]:
    """Return the counts of the sum, by one composition for each threshold."""
    whole_die, result, below = dense(faces), dense([]), 0
    for threshold, ways in enumerate(faces):
        if ways:
            above = whole_die.right_shift(threshold + 1).left_shift(1)
            weights = _threshold_weights(dice, keep, below, ways)
            result += composed(weights, above).left_shift(threshold * keep)
            below += ways
    return dense_counts(result)


def highest_by_shifts(faces: Sequence[int], dice: int, keep: int) -> list[int]:
    """Return the counts of the sum, with no product of polynomials.

    Let y stand for the faces above the threshold t, so that t adds sum_j W[j] x^(t(keep-j)) y^j.
    Passing a face of w ways turns y into w x^t + y, a Taylor shift, and after the last face y is 0.
    Each coefficient of y is a polynomial in x, packed into one integer.
    """
    from flint import fmpz

    width = (sum(faces) ** dice).bit_length() // 8 + 1
    of_y, below = [fmpz()] * keep, 0
    for threshold, ways in enumerate(faces):
        if ways:
            shift, factor = 8 * width * threshold, fmpz(ways)
            for done in range(keep - 1):
                for j in reversed(range(done, keep - 1)):
                    of_y[j] += (of_y[j + 1] * factor) << shift
            for j, weight in enumerate(_threshold_weights(dice, keep, below, ways)):
                of_y[j] += fmpz(weight) << shift * (keep - j)
            below += ways
    packed = int(of_y[0]).to_bytes(width * ((len(faces) - 1) * keep + 1), "little")
    return [int.from_bytes(packed[i : i + width], "little") for i in range(0, len(packed), width)]
