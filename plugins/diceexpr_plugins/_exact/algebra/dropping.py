"""The total of a pool less a few of its lowest and highest dice, by where those are divided off.

Divide the faces just under t, with j < k dice below. Those k lowest dice then add up to the j and
(k-j) t, if at least k dice are at most t. Taking away the cases in which they are not telescopes:

    x^(-lowest k) = sum over divisions and j < k of x^(-the j) (x^(-(k-j) over) - x^(-(k-j) under))

where `over` and `under` are the faces on either side. So only sums of independent dice are needed.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import lcm
from typing import Any, NamedTuple

import diceexpr as dx
from diceexpr_plugins._exact.algebra.polynomials import on_grid
from diceexpr_plugins._exact.algebra.table import Table

Split = dict[tuple[int, int], Any]
"""For each number of dice below and above a stretch of faces, a polynomial of those within."""


class Stretch(NamedTuple):
    """The faces from `low` to `high`, and the signed terms for what is dropped at each end."""

    low: int
    high: int
    ends: list[tuple[int, int, int]]
    """A sign, and the face at which the dice still to be dropped count, below and above."""


def stretches(faces: Sequence[int], lowest: int, highest: int) -> Iterator[Stretch]:
    """Yield each stretch that the identity sums over, to drop so many dice at each end."""
    last = len(faces) - 1
    for start in range(last + 1 if lowest else 1):
        for stop in range(start if highest else last, last + 1):
            below = [(1, faces[start]), (-1, faces[start - 1])][: 1 + (start > 0)]
            above = [(1, faces[stop]), *[(-1, face) for face in faces[stop + 1 : stop + 2]]]
            ends = [(a * b, low, high) for (a, low), (b, high) in product(below, above)]
            yield Stretch(faces[start], faces[stop], ends)


def dropped_ends(selections: Sequence[dx.Select]) -> tuple[int, int] | None:
    """Return how many of the lowest and highest dice go, if the selections only drop."""
    amounts = {"dl": 0, "dh": 0}
    for select in selections:
        if select.action not in amounts:
            return None
        amounts[select.action] += select.amount
    return amounts["dl"], amounts["dh"]


def without_ends(
    splits: Iterator[tuple[Stretch, list[dict[tuple[int, int], dict[int, int]]], int]],
    lowest: int,
    highest: int,
) -> Table:
    """Return the table of what is kept, from each stretch's members and their joint total."""
    from flint import fmpz_poly

    terms = []
    for stretch, members, total in splits:
        joint: Split = {(0, 0): fmpz_poly([1])}
        origin = 0
        for member in members:
            least = min((min(sums) for sums in member.values()), default=0)
            following: Split = {}
            for (j, i), sums in member.items():
                dense = fmpz_poly([sums.get(v, 0) for v in range(least, max(sums) + 1)])
                for (below, above), before in joint.items():
                    if below + j < max(lowest, 1) and above + i < max(highest, 1):
                        key = below + j, above + i
                        following[key] = following.get(key, 0) + before * dense
            joint, origin = following, origin + least
        for ((j, i), sums), (sign, low, high) in product(joint.items(), stretch.ends):
            terms.append((origin - (lowest - j) * low - (highest - i) * high, sign * sums, total))
    least, scale = min(start for start, _, _ in terms), lcm(*{total for _, _, total in terms})
    kept = fmpz_poly()
    for start, sums, total in terms:
        kept += (sums * (scale // total)).left_shift(start - least)
    return on_grid(list(map(int, kept.coeffs())), least, 1, scale)
