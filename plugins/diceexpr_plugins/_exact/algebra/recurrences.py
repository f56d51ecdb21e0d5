"""Sums of like dice whose counts follow from their neighbours, with no polynomial products."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

FairTerm = tuple[int, int, int]
"""A weight, the least total, and the sides of the dice."""


def fair_sum(dice: int, sides: int) -> list[int]:
    """Return the coefficients c of ((1-x^k)/(1-x))^n, for n dice of k sides numbered from 0.

    The function satisfies a first-order differential equation, which gives

        (m+1) c[m+1] = (m+n) c[m] + (m+1-k-nk) c[m+1-k] + (nk-n+k-m) c[m-k]

    The table is symmetric, so its second half shares the numbers of its first.
    """
    n, k = dice, sides
    length = n * (k - 1) + 1
    padded = [0] * k + [1]  # padded[m + k] is c[m].
    near, far = 1 - k - n * k, n * k - n + k
    count = 1
    for m in range((length - 1) // 2):
        count = ((m + n) * count + (m + near) * padded[m + 1] + (far - m) * padded[m]) // (m + 1)
        padded.append(count)
    half = padded[k:]
    return half + half[: length - len(half)][::-1]


def fair_sums_added(terms: Sequence[Iterable[FairTerm]], length: int) -> list[int]:
    """Return the coefficients of the sum of weight x^start ((1-x^k)/(1-x))^n over terms[n].

    Expand each numerator by the binomial theorem, and do Horner's rule in 1/(1-x), which is a
    running sum, for all the terms at once.
    """
    counts = [0] * length
    for dice in reversed(range(len(terms))):
        counts = list(accumulate(counts))
        signed = binomial_terms(dice, 1, -1, dice + 1)
        for weight, start, sides in terms[dice]:
            for power, binomial in zip(range(start, length, sides), signed, strict=False):
                counts[power] += weight * binomial
    return counts


def binomial_terms(dice: int, miss: int, hit: int, terms: int) -> list[int]:
    """Return the first coefficients of (miss + hit x)^dice: the ways to get 0, 1, 2... hits."""
    terms = min(terms, dice + 1)
    if not miss:
        return [hit**dice if hits == dice else 0 for hits in range(terms)]
    ways = [miss**dice]
    for hits in range(terms - 1):
        ways.append(ways[-1] * ((dice - hits) * hit) // ((hits + 1) * miss))
    return ways
