"""Sums of independent tables, each by one identity. `sums` chooses among them, and pays."""

from collections.abc import Sequence
from math import prod

from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import polynomials as poly
from diceexpr_plugins._exact.algebra.recurrences import (
    FairTerm,
    binomial_terms,
    fair_sum,
    fair_sums_added,
)
from diceexpr_plugins._exact.algebra.table import Table


def dense_product(tables: Sequence[Table], origin: Exact, step: Exact) -> Table:
    """Return the sum of tables on one grid, as the product of their polynomials."""
    factors = [poly.dense(poly.laid_out(table, table.values[0], step)) for table in tables]
    while len(factors) > 1:  # A balanced tree keeps the large products few.
        odd = factors[len(factors) & ~1 :]
        factors = [a * b for a, b in zip(factors[::2], factors[1::2], strict=False)] + odd
    return poly.on_grid(poly.dense_counts(factors[0]), origin, step, prod(t.total for t in tables))


def recurrent_power(table: Table, count: int, origin: Exact, step: Exact) -> Table:
    """Return the sum of copies of a fair die or a two-faced one, each count from the last."""
    if table.is_fair:
        counts = fair_sum(count, len(table))
    else:
        counts = binomial_terms(count, table.counts[0], table.counts[1], count + 1)
    return Table(poly.grid(origin, step, len(counts)), counts, table.total**count)


def dense_power(table: Table, count: int, origin: Exact, step: Exact) -> Table:
    """Return the sum of copies, as a power of the table's polynomial."""
    power = poly.dense(poly.laid_out(table, table.values[0], step)) ** count
    return poly.on_grid(poly.dense_counts(power), origin, step, table.total**count)


def sparse_power(table: Table, count: int, origin: Exact, step: Exact) -> Table:
    """Return what `dense_power` does, holding only the terms that are not 0."""
    terms = {((value - table.values[0]) // step,): ways for value, ways in table}
    power = poly.sparse_ring().from_dict(terms) ** count
    return poly.sparse_table(power, origin, step, table.total**count)


def composition(table: Table, counts: Table, step: Exact) -> Table:
    """Return the sum of the copies past the fewest: the count's polynomial at the table's."""
    extra, weights = int(counts.span), poly.laid_out(counts, counts.values[0], 1)
    outer = [ways * table.total ** (extra - more) for more, ways in enumerate(weights)]
    sums = poly.composed(outer, poly.dense(poly.laid_out(table, 0, step)))
    return poly.on_grid(poly.dense_counts(sums), 0, step, counts.total * table.total**extra)


def fair_mixture(table: Table, counts: Table, origin: Exact, step: Exact, length: int) -> Table:
    """Return the sum of a random number of fair dice, by running sums for all counts at once."""
    sides, most = len(table), int(counts.values[-1])
    terms: list[list[FairTerm]] = [[] for _ in range(most + 1)]
    for count, ways in counts:
        start = (count * table.values[0] - origin) // step
        terms[int(count)].append((ways * sides ** (most - int(count)), start, sides))
    return poly.on_grid(fair_sums_added(terms, length), origin, step, counts.total * sides**most)
