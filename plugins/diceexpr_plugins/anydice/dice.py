"""Operations on dice, by the solver's algebra. Call each through `Machine.dice`."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import partial
from itertools import groupby
from math import gcd
from operator import mul
from typing import cast

from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import operations, prices, sums
from diceexpr_plugins._exact.algebra.ranks import face, score_of_ranks
from diceexpr_plugins._exact.algebra.ranks_by_face import Window
from diceexpr_plugins._exact.algebra.table import Table, mix, rounded_up
from diceexpr_plugins._exact.algebra.tally import Tally
from diceexpr_plugins.anydice.machine import Machine
from diceexpr_plugins.anydice.values import EMPTY, NO_FACES, Items, Pool

_MOST_EXACT_BITS, _ROUNDED_BITS = 16_000, 512


def rows(table: Table) -> list[tuple[int, int]]:
    """Return each face with its weight. AnyDice has no fractions."""
    return cast(list[tuple[int, int]], list(table))


def total(machine: Machine, pool: Pool) -> Table:
    return pool.die if pool.size <= 1 else machine.dice(_sum, pool).die


def _sum(machine: Machine, pool: Pool) -> Pool:
    return Pool(sums.copies(pool.die, pool.size, machine.budget))


def constant(machine: Machine, number: int) -> Pool:
    return Pool(Table.constant(number), terms={1: number})


def numbered(machine: Machine, sides: int) -> Pool:
    if not sides:
        return constant(machine, 0)
    die = Table.of_run(1, abs(sides), machine.budget)
    machine.pay_items(len(die))
    return Pool(die if sides > 0 else die.mirrored(), terms={sides: 1})


def listed(machine: Machine, faces: Items) -> Pool:
    return mixed(machine, _tally(machine, faces), {})


def _tally(machine: Machine, items: Items) -> Tally[int]:
    machine.pay_items(len(items), per_unit=2)
    counts: Tally[int] = Tally(machine.budget)
    for item in items:
        counts[item] += 1
    return counts


def copies(machine: Machine, count: int, faces: Pool) -> Pool:
    """Return `count d faces`."""
    if not faces.die:
        return EMPTY
    if count in (0, 1):
        return faces if count else constant(machine, 0)
    terms = faces.terms and {sides: n * abs(count) for sides, n in faces.terms.items()}
    pool = Pool(total(machine, faces), abs(count), terms)
    return pool if count > 0 else negated(machine, pool)


def random_copies(machine: Machine, count: Pool, faces: Pool) -> Pool:
    """Return `count d faces`, where the count is rolled."""
    if not count.die or not faces.die:
        return Pool(NO_FACES)
    counts, die, budget = total(machine, count), total(machine, faces), machine.budget
    cases = []
    for sign in (1, -1):
        if part := {sign * n: ways for n, ways in counts if (n < 0) == (sign < 0)}:
            some = Table.counted(part, 0, budget)
            table = sums.random_copies(die, some, budget)
            cases.append((some.total, table if sign > 0 else table.mirrored()))
    return Pool(_shortened(machine, mix(cases, counts.cut, budget)))


def negated(machine: Machine, pool: Pool) -> Pool:
    machine.pay_items(len(pool.die))
    terms = pool.terms and {-sides: count for sides, count in pool.terms.items()}
    return Pool(pool.die.mirrored(), pool.size, terms)


def added(machine: Machine, left: Pool, right: Pool) -> Pool:
    tables = [total(machine, pool) for pool in (left, right) if pool.die]
    terms = None
    if left.terms and right.terms:
        terms = Counter(left.terms)
        terms.update(right.terms)
    machine.pay_items(sum(map(len, tables)), per_unit=8)
    return Pool(sums.added(tables, machine.budget), terms=terms) if tables else EMPTY


def compared(machine: Machine, symbol: str, left: Pool, right: Pool) -> Pool:
    if not left.die or not right.die:
        return EMPTY
    tables = total(machine, left), total(machine, right)
    test = operations.compared("==" if symbol == "=" else symbol, *tables, machine.budget)
    return Pool(_shortened(machine, test))


def paired(machine: Machine, function: Callable[[int, int], int], left: Pool, right: Pool) -> Pool:
    """Apply a function of numbers to every pair of totals."""
    if not left.die or not right.die:
        return EMPTY
    tables, budget = (total(machine, left), total(machine, right)), machine.budget
    pairs, bits = len(tables[0]) * len(tables[1]), tables[0].bits + tables[1].bits
    budget.spend(pairs // 2 + prices.products(pairs, tables[0].bits, tables[1].bits))
    counts: Tally[int] = Tally(budget)
    firsts = rows(tables[0])
    for second, second_ways in rows(tables[1]):
        for first, first_ways in firsts:
            counts[function(first, second)] += first_ways * second_ways
        budget.check_table(len(counts), bits)
    return mixed(machine, counts, {}, tables[0].cut + tables[1].cut)


def counted(machine: Machine, wanted: Items, pool: Pool) -> Pool:
    """Return how many pairs of a die and an item are equal."""
    if not pool.die:
        return EMPTY
    times = _tally(machine, wanted)
    hits = pool.die.mapped(lambda value: times[int(value)], machine.budget)
    return Pool(sums.copies(_shortened(machine, hits), pool.size, machine.budget))


def ranked(machine: Machine, ranks: range, *pools: Pool) -> Pool:
    """Return the sum of the dice at some ranks of all the pools, the highest being rank 0."""
    return _scored(machine, [Window(face, ranks)], pools)


def picked(machine: Machine, positions: Items, pool: Pool) -> Pool:
    """Return `positions @ pool`."""
    machine.pay_items(len(positions), per_unit=1)
    size, from_top = pool.size, machine.highest_first
    ranks = [at - 1 if from_top else size - at for at in positions if 0 < at <= size]
    times = [(rank, len(list(same))) for rank, same in groupby(sorted(ranks))]
    windows = []
    # Ranks that follow one another and count equally often make one window.
    for (_, count), run in groupby(enumerate(times), lambda x: (x[1][0] - x[0], x[1][1])):
        first, *others = [rank for _, (rank, _) in run]
        score = face if count == 1 else partial(mul, count)
        windows.append(Window(score, range(first, first + 1 + len(others))))
    return _scored(machine, windows, [pool])


def _scored(machine: Machine, windows: list[Window], pools: Iterable[Pool]) -> Pool:
    if not (kinds := [(pool.die, pool.size) for pool in pools if pool.die]):
        return EMPTY
    return Pool(_shortened(machine, score_of_ranks(kinds, windows, machine.budget)))


def exploded(machine: Machine, pool: Pool) -> Pool:
    if not pool.die:
        return EMPTY
    table, depth, budget = total(machine, pool), machine.explode_depth, machine.budget
    length, bits = (depth + 1) * len(table), prices.power_bits(table.total, depth + 1)
    budget.check_table(length, bits)
    budget.spend(length + depth + prices.products(length + 2 * depth, bits, table.bits))
    *others, (top, top_ways) = rows(table)
    counts: Tally[int] = Tally(budget)
    weight = table.total**depth
    for explosions in range(depth):
        for value, ways in others:
            counts[explosions * top + value] += weight * ways
        weight = weight // table.total * top_ways
    for value, ways in rows(table):
        counts[depth * top + value] += weight * ways
    cut = (
        f"As in AnyDice, a die explodes at most {'once' if depth == 1 else f'{depth:,} times'}. "
        f'To go further, write: set "explode depth" to {depth * 2}'
    )
    return Pool(mixed(machine, counts, {}, table.cut * (depth + 1)).die, cuts=frozenset([cut]))


def mixed(
    machine: Machine, numbers: Mapping[int, int], pools: Mapping[Pool, int], error: Exact = 0
) -> Pool:
    """Return the die of some results, by weights that may be off by an `error`.

    Empty results are dropped, which magnifies that error as much as it does the other weights.
    """
    machine.budget.spend(10 + 2 * len(pools))
    cases = [(weight, total(machine, pool)) for pool, weight in pools.items() if pool.die]
    if numbers:
        table = Table.counted(cast(Mapping[Exact, int], numbers), 0, machine.budget)
        cases.append((table.total, table))
    cuts = frozenset[str]().union(*[pool.cuts for pool in pools])
    if not cases:
        return Pool(NO_FACES, 0, cuts=cuts)
    if error:
        kept = sum(weight for weight, _ in cases)
        dropped = sum(weight for pool, weight in pools.items() if not pool.die)
        error = rounded_up(error.numerator * (kept + dropped), error.denominator * kept)
    return Pool(_shortened(machine, mix(cases, error, machine.budget)), cuts=cuts)


def _shortened(machine: Machine, table: Table) -> Table:
    """Cancel the weights, and round any that are still very long, keeping every face.

    A loop that combines a die with itself doubles their length each time. The table's `cut` then
    bounds its distance from the exact odds.
    """
    budget = machine.budget
    budget.spend(len(table) // 8 + (table.bits >> 9) ** 2)
    if (common := gcd(*table.counts)) > 1:
        budget.spend(prices.products(4 * len(table), table.bits, common.bit_length()))
        counts = [ways // common for ways in table.counts]
        table = Table(table.values, counts, table.total // common, table.cut)
    if table.bits <= (_ROUNDED_BITS if table.cut else _MOST_EXACT_BITS):
        return table
    counts = [ways >> table.bits - _ROUNDED_BITS or 1 for ways in table.counts]
    error = min(table.cut + Fraction(2 * len(table), 1 << _ROUNDED_BITS), Fraction(1))
    return Table(table.values, counts, sum(counts), error)
