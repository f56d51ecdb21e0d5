"""Tables as FLINT polynomials: the coefficient of x^i counts the ways to the ith grid point.

FLINT is imported on use, since plain dice do without it and it is slow to load.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from diceexpr.helpers import Exact, simplest
from diceexpr_plugins._exact.algebra.table import Table

if TYPE_CHECKING:
    from flint import fmpz_mpoly, fmpz_poly


_FEW_POWERS = 16


def grid(origin: Exact, step: Exact, length: int) -> Sequence[Exact]:
    origin = simplest(origin)
    if isinstance(origin, int) and isinstance(step, int):
        return range(origin, origin + step * length, step)
    return [simplest(origin + step * index) for index in range(length)]


def laid_out(table: Table, origin: Exact, step: Exact) -> Sequence[int]:
    """Return the counts at every point of a grid, with zeros where the table has no value."""
    length = (table.values[-1] - origin) // step + 1
    if length == len(table):
        return table.counts
    counts = [0] * length
    for value, count in table:
        counts[(value - origin) // step] = count
    return counts


def on_grid(counts: Sequence[int], origin: Exact, step: Exact, total: int) -> Table:
    """Undo `laid_out`."""
    values = grid(origin, step, len(counts))
    if not all(counts):
        values = [value for value, count in zip(values, counts, strict=True) if count]
        counts = [count for count in counts if count]
    return Table(values, counts, total)


def dense(counts: Iterable[int]) -> fmpz_poly:
    from flint import fmpz_poly

    return fmpz_poly(list(counts))


def composed(outer: Sequence[int], inner: fmpz_poly) -> fmpz_poly:
    """Return the sum of outer[j] * inner^j."""
    if len(outer) > _FEW_POWERS:
        return dense(outer)(inner)
    # This keeps the long coefficients of `outer` out of the polynomial products.
    result, power = dense(outer[:1]), dense([1])
    for factor in outer[1:]:
        power *= inner
        result += power * factor
    return result


def dense_counts(polynomial: fmpz_poly) -> list[int]:
    return list(map(int, polynomial.coeffs()))


def sparse_ring() -> Any:
    """Return the ring of polynomials that store only their terms, however far apart."""
    from flint import fmpz_mpoly_ctx

    return fmpz_mpoly_ctx.get(("x",))


def sparse_table(polynomial: fmpz_mpoly, origin: Exact, step: Exact, total: int) -> Table:
    values = [simplest(origin + step * int(power)) for (power,) in reversed(polynomial.monoms())]
    return Table(values, list(map(int, reversed(polynomial.coeffs()))), total)
