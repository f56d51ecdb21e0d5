"""The one piece of number theory that counting and searching share."""

from math import gcd


def solve(factor: int, target: int, modulus: int) -> tuple[int, int]:
    """Return the least n >= 0 with `factor * n = target (mod modulus)`, and the step to the next.

    There must be one: the gcd of the factor and the modulus must divide the target.
    """
    common = gcd(factor, modulus)
    step = modulus // common
    return target // common % step * pow(factor // common, -1, step) % step, step
