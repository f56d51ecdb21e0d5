"""What the steps of building a table cost, in units of work: about a microsecond each."""

from collections import deque
from collections.abc import Collection, Iterator
from itertools import pairwise
from math import log2
from typing import TypeVar

import diceexpr as dx

# FLINT's products hold several copies of their answer while they run.
_WORKSPACE_COPIES = 6
_SAMPLE_SHARE, _TREND_SHARE = 30, 12  # Of the limit: what is spent before a forecast is trusted.
_RECENT = 3
_BENEFIT_OF_DOUBT = 2  # The first items may be dearer than the others.
_Item = TypeVar("_Item")


def require(units: int, budget: dx.Budget) -> None:
    """Refuse at once work that will be charged step by step, if it cannot all be paid for."""
    if units > budget.work_left:
        budget.spend(units)


def with_forecast(items: Collection[_Item], budget: dx.Budget) -> Iterator[_Item]:
    """Yield items of work, but refuse early if those done show that the rest is far too dear."""
    return iter(items) if len(items) < 3 else _forecasting(items, budget)


def _forecasting(items: Collection[_Item], budget: dx.Budget) -> Iterator[_Item]:
    before, limit = budget.work_left, budget.limits.work
    marks: deque[int] = deque(maxlen=_RECENT + 1)
    for done, item in enumerate(items):
        marks.append(spent := before - budget.work_left)
        if done > 1 and spent > limit // _SAMPLE_SHARE:
            left, mean = len(items) - done, spent // done
            require(mean * left // _BENEFIT_OF_DOUBT, budget)
            if done >= 2 * _RECENT and spent > limit // _TREND_SHARE:
                rate = min(later - earlier for earlier, later in pairwise(marks))
                rising = rate + (rate - mean) * left // done  # If it goes on rising in a line.
                require(left * max(rising // _BENEFIT_OF_DOUBT, rate * 4 // 5), budget)
        yield item


def power_bits(base: int, exponent: int) -> int:
    """Return about how many bits `base**exponent` has, without computing it."""
    return exponent * int(log2(base) * 1024 + 0.5) // 1024 + 1


def row(bits: int, *, whole: bool) -> int:
    """Price computing one value, and filing it in a dict."""
    return 1 + (bits >> 12) if whole else 8 + (bits >> 8) ** 2


def sorting(rows: int, bits: int, *, whole: bool) -> int:
    return 5 + rows * (
        1 + (bits >> 12) if whole else 4 + rows.bit_length() * (1 + (bits >> 9) ** 2)
    )


def products(count: int, left_bits: int, right_bits: int) -> int:
    """Price multiplying Python integers and adding up the results."""
    long, short = max(left_bits, right_bits), min(left_bits, right_bits)
    karatsuba = min(short, 24 * int(short**0.585) + 500)
    return count * (130_000 + long * (karatsuba + 120)) // 600_000


def polynomial(length: int, bits: int) -> int:
    """Price one FLINT product, power or composition, read out, by the size of its answer."""
    return 30 + length * (100 + bits) // 130


def pay_polynomial(length: int, bits: int, budget: dx.Budget, *, rounds: int = 1) -> None:
    budget.check_table(length, bits)
    budget.check_memory(length * (bits + 64) // 8 * _WORKSPACE_COPIES)
    budget.spend(polynomial(length, bits) * rounds)


def sparse_terms(terms: int, bits: int) -> int:
    """Price scaling a sparse FLINT polynomial and adding it to another."""
    return 22 + terms * (500 + bits) // 6000


def rationals(count: int, bits: int) -> int:
    """Price multiplying FLINT's fractions and adding up the results, cancelling each time."""
    return count * (2 + bits // 300 + (bits >> 10) ** 2 // 3)


def solving(size: int, bits: int) -> int:
    """Price FLINT's solution of so many equations, whose answers have about `bits` bits."""
    return (
        0 if size == 1 else 50 + size * size * (size + 2 * bits) // 2500 + rationals(4 * size, bits)
    )
