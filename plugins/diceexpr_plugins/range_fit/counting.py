"""How many sums of dice have a given width, without listing them.

A die of k sides widens a range by k-1, so this is counting the ways to make change.
"""

from collections.abc import Sequence
from itertools import combinations
from math import gcd

import diceexpr as dx
from diceexpr_plugins._exact.algebra.prices import require
from diceexpr_plugins.range_fit.congruences import solve

_Polynomial = dict[int, int]  # Sparse, since a die can have a trillion sides.
_TERMS_PER_UNIT = 4
_BITS_PER_TERM = 2000  # Adding this many bits takes as long as handling one more term.


def count_sums(width: int, die_widths: Sequence[int], max_kinds: int, budget: dx.Budget) -> int:
    """Count the ways to write `width` > 0 as a sum of `die_widths`, of at most `max_kinds` kinds.

    That is the coefficient of x^width in the sum, over the sets S of few enough kinds, of the
    product over S of x^w / (1-x^w).
    """
    usable = [die for die in die_widths if die <= width]
    if min(max_kinds, len(usable)) <= 2:
        count = sum(width % die == 0 for die in usable)
        for first, second in combinations(usable, 2) if max_kinds > 1 else ():
            budget.spend(3 + first.bit_length() * width.bit_length() // 10_000)
            count += _count_with_both(width, first, second)
        return count
    numerator = {0: 1} if max_kinds >= len(usable) else _numerator(width, usable, max_kinds, budget)
    return _coefficient(numerator, usable, width, budget)


def _count_with_both(width: int, first: int, second: int) -> int:
    """Count the sums that use both of two kinds: their numbers of one kind are a progression."""
    rest = width - first - second
    if rest < 0 or rest % gcd(first, second):
        return 0
    least, step = solve(first, rest, second)
    return (rest // first - least) // step + 1


def _numerator(
    degree: int, die_widths: Sequence[int], max_kinds: int, budget: dx.Budget
) -> _Polynomial:
    """Put the sum over sets of kinds above the denominator that has 1-x^w for every kind.

    Each kind then gives a factor x^w if it is in the set, and 1-x^w if it is not.
    """
    # After each kind, within[k] is the sum over the sets of at most k of the kinds so far.
    within: list[_Polynomial] = [{0: 1}] * (max_kinds + 1)
    for die in die_widths:
        budget.check_table(4 * sum(map(len, within)), len(die_widths) + degree.bit_length())
        for kinds in reversed(range(max_kinds + 1)):
            fewer = within[kinds - 1] if kinds else {}
            budget.spend(_price(len(within[kinds]) + len(fewer), degree.bit_length()))
            without = _plus_shifted(within[kinds], within[kinds], die, degree, sign=-1)
            within[kinds] = _plus_shifted(without, fewer, die, degree)
    return within[max_kinds]


def _coefficient(
    numerator: _Polynomial, die_widths: Sequence[int], power: int, budget: dx.Budget
) -> int:
    """Return the coefficient of x^power in the numerator over the product of each 1-x^w.

    Multiplying above and below by 1+x^w for each odd w leaves only even powers below. Then only
    the terms above with the parity of `power` matter, and every exponent can be halved.
    """
    degree_bits = sum(die_widths).bit_length()
    while power and numerator:
        bits = max(numerator.values(), key=abs).bit_length() + degree_bits
        cost = _price(len(numerator), bits)
        for die in die_widths:
            if die % 2:
                budget.check_table(3 * len(numerator), bits)
                budget.spend(price := _price(len(numerator), bits))
                cost += price
                numerator = _plus_shifted(numerator, numerator, die, power)
        parity = power % 2
        numerator = {at >> 1: ways for at, ways in numerator.items() if at % 2 == parity and ways}
        die_widths = [die if die % 2 else die // 2 for die in die_widths]
        power //= 2
        budget.spend(_price(len(numerator) + len(die_widths), bits))
        # Rounds cost no less until `power` is below the degree, so refuse now rather than then.
        require(cost * (power.bit_length() - degree_bits), budget)
    return numerator.get(0, 0)


def _plus_shifted(
    base: _Polynomial, other: _Polynomial, shift: int, degree: int, sign: int = 1
) -> _Polynomial:
    """Return `base + sign * other * x^shift`, adding no term past `degree`."""
    total = dict(base)
    for at, ways in other.items():
        if (moved := at + shift) <= degree:
            total[moved] = total.get(moved, 0) + (ways if sign > 0 else -ways)
    return total


def _price(terms: int, bits: int) -> int:
    return 2 + terms * (_BITS_PER_TERM + bits) // (_BITS_PER_TERM * _TERMS_PER_UNIT)
