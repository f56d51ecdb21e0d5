"""Arithmetic, tests and functions of independent tables."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, product
from math import prod
from operator import mul, sub

import diceexpr as dx
from diceexpr.helpers import Exact, bits_in, simplest
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.algebra.tally import Tally
from diceexpr_plugins._rules.arithmetic import COMPARISONS, OPERATIONS, operation_units

_PROBES_PER_UNIT = 20
_FLIPPED = str.maketrans("<>", "><")


def shifted(table: Table, offset: Exact, budget: dx.Budget) -> Table:
    values = table.values
    if not offset:
        return table
    if isinstance(values, range) and isinstance(offset, int):
        budget.check_table(len(table), bits_in(offset))
        values = range(values.start + offset, values.stop + offset, values.step)
    else:
        _pay_values("+", table, offset, budget)
        values = [simplest(value + offset) for value in values]
    return Table(values, table.counts, table.total, table.cut)


def scaled(table: Table, factor: Exact, budget: dx.Budget) -> Table:
    if not factor:
        return Table((0,), (table.total,), table.total, table.cut)
    if factor < 0:
        table, factor = table.mirrored(), -factor
    values = table.values
    _pay_values("*", table, factor, budget)
    if isinstance(values, range) and isinstance(factor, int):
        values = range(values.start * factor, values.stop * factor, values.step * factor)
    else:
        values = [simplest(value * factor) for value in values]
    return Table(values, table.counts, table.total, table.cut)


def clamped(
    table: Table, choose: Callable[[Exact, Exact], Exact], bound: Exact, budget: dx.Budget
) -> Table:
    """Return the table of `max(value, bound)`, or of `min`."""
    ends = [table.values[0], table.values[-1]]
    if (new_ends := [choose(end, bound) for end in ends]) == [bound, bound]:
        return Table.constant(bound).with_cut(table.cut)
    if new_ends == ends:
        return table
    return table.mapped(lambda value: choose(value, bound), budget)


def _pay_values(symbol: str, table: Table, operand: Exact, budget: dx.Budget) -> None:
    left, right = table.value_bits, bits_in(operand)
    budget.check_table(len(table), left + right - 1)
    whole = table.whole and isinstance(operand, int)
    units = len(table) * operation_units(symbol, left, right, whole=whole)
    budget.spend(units // 4 if whole else units * 3)


def pay_crowding(table: Table, budget: dx.Budget) -> None:
    """Pay for the hash collisions of a table's values, before they go into any dict."""
    budget.spend(len(table) * (table.crowding - 1) // _PROBES_PER_UNIT)


def pay_summary(table: Table, budget: dx.Budget) -> None:
    """Pay for handing a table over and taking its mean and variance, which most callers do."""
    rows, bits = len(table), table.value_bits
    if table.whole:
        budget.spend(rows + prices.products(rows, bits, bits + 2 * table.bits))
        return
    # A sum of fractions is as long as their common denominator.
    common = sum(d.bit_length() for d in {value.denominator for value in table.values})
    longest = table.bits + 2 * (bits + (64 if table.step else common))
    budget.spend(rows * 15 + prices.products(8 * rows, longest, 2 * bits) + (longest >> 9) ** 2)


def pairs_price(symbol: str, left: Table, right: Table) -> int:
    """Price `combined`."""
    pairs = len(left) * len(right)
    whole = left.whole and right.whole
    each = operation_units(symbol, left.value_bits, right.value_bits, whole=whole) - 1
    each += 0 if whole and symbol != "/" else prices.row(0, whole=False)
    return pairs * each + pairs // 3 + prices.products(pairs, left.bits, right.bits)


def combined(symbol: str, left: Table, right: Table, budget: dx.Budget) -> Table:
    """Apply `+ * / // %` to every pair of values."""
    budget.spend(pairs_price(symbol, left, right))
    operation = OPERATIONS[symbol]
    value_bits = left.value_bits + right.value_bits - 1
    if symbol == "+" and left.whole and right.whole:
        value_bits = max(left.value_bits, right.value_bits)
    budget.check_table(max(len(left), len(right)), value_bits)
    counts: Tally[Exact] = Tally(budget)
    for second, second_ways in right:
        for first, first_ways in left:
            counts[operation(first, second)] += first_ways * second_ways
        budget.check_table(len(counts), max(left.bits + right.bits, value_bits))
    return Table.counted(counts, left.cut + right.cut, budget)


def compared(symbol: str, left: Table, right: Table, budget: dx.Budget) -> Table:
    """Test one table against another in linear time, with running totals."""
    if len(left) > len(right):
        left, right, symbol = right, left, symbol.translate(_FLIPPED)
    whole = left.whole and right.whole
    sorting = prices.sorting(len(left), left.value_bits + right.value_bits, whole=whole)
    products = prices.products(2 * len(left), left.bits, right.bits)
    budget.spend(sorting + products + prices.products(len(right), right.bits, 0))
    below = [0, *accumulate(right.counts)]
    greater = equal = 0
    for value, ways in left:
        place = bisect_left(right.values, value)
        greater += ways * below[place]
        if place < len(right) and right.values[place] == value:
            equal += ways * right.counts[place]
    total = left.total * right.total
    holds = COMPARISONS[symbol]
    passes = greater * holds(1, 0) + equal * holds(0, 0) + (total - greater - equal) * holds(0, 1)
    return verdict(passes, total, left.cut + right.cut)


def verdict(passes: int, total: int, cut: Exact) -> Table:
    """Return the table of a test."""
    if 0 < passes < total:
        return Table(range(2), (total - passes, passes), total, cut)
    return Table((int(passes > 0),), (total,), total, cut)


def truth(table: Table) -> Table:
    """Return the table of `value != 0`."""
    place = bisect_left(table.values, 0)
    zeros = table.counts[place] if place < len(table) and table.values[place] == 0 else 0
    return verdict(table.total - zeros, table.total, table.cut)


def highest(tables: Sequence[Table], budget: dx.Budget) -> Table:
    """Return the table of the greatest of several: the product of their running totals."""
    floor = max(table.values[0] for table in tables)
    alike, bits = Counter(tables), sum(table.bits for table in tables)
    values = sorted({value for table in alike for value in table.values if value >= floor})
    budget.check_table(len(values), bits)
    whole = all(table.whole for table in alike)
    budget.spend(len(alike) * prices.sorting(len(values), tables[0].value_bits, whole=whole))
    budget.spend(prices.products(len(values) * len(alike), bits, bits // 2))
    at_most = [1] * len(values)
    for table, count in alike.items():
        below = [0, *accumulate(table.counts)]
        own = (below[bisect_right(table.values, value)] ** count for value in values)
        at_most = list(map(mul, at_most, own))
    counts = list(map(sub, at_most, [0, *at_most]))
    return Table(values, counts, at_most[-1], sum(table.cut for table in tables))


def applied(function: Callable[..., Exact], tables: Sequence[Table], budget: dx.Budget) -> Table:
    """Call a function, which pays for itself, on every combination of values."""
    calls, bits = prod(map(len, tables)), sum(table.bits for table in tables)
    budget.check_bits(bits)
    prices.require(8 * calls, budget)
    budget.spend(calls * (2 if all(table.whole for table in tables) else 20))
    budget.spend(
        prices.products(calls * len(tables), bits, bits - max([0, *(t.bits for t in tables)]))
    )
    counts: Tally[Exact] = Tally(budget)
    arguments = product(*(table.values for table in tables))
    for values, ways in zip(arguments, product(*(table.counts for table in tables)), strict=True):
        value = function(*values)
        if value not in counts:
            budget.check_table(len(counts) + 1, bits + bits_in(value))
        counts[value] += prod(ways)
    return Table.counted(counts, sum(table.cut for table in tables), budget)
