"""Sums of like dice whose counts follow from their neighbours, with no polynomial products."""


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


def binomial_terms(dice: int, miss: int, hit: int, terms: int) -> list[int]:
    """Return the first coefficients of (miss + hit x)^dice: the ways to get 0, 1, 2... hits."""
    terms = min(terms, dice + 1)
    if not miss:
        return [hit**dice if hits == dice else 0 for hits in range(terms)]
    ways = [miss**dice]
    for hits in range(terms - 1):
        ways.append(ways[-1] * ((dice - hits) * hit) // ((hits + 1) * miss))
    return ways
