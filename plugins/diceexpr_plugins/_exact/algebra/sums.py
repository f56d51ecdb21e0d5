"""Choosing the cheapest way to add independent tables, and paying for it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import comb

import diceexpr as dx
from diceexpr.helpers import Exact, bits_in
from diceexpr_plugins._exact.algebra import convolutions, prices
from diceexpr_plugins._exact.algebra.operations import combined, pairs_price, scaled, shifted
from diceexpr_plugins._exact.algebra.table import Table, common_step, mix
from diceexpr_plugins._rules.arithmetic import calculate

# Work too small to be worth loading FLINT for.
_TRIFLE = 150
# A grid with this many points for each possible outcome is better held sparsely.
EMPTIEST_GRID = 4


def added(tables: Sequence[Table], budget: dx.Budget) -> Table:
    """Return the table of a sum."""
    offset: Exact = 0
    varying = []
    for table in tables:
        if len(table) == 1:
            offset = calculate("+", offset, table.values[0], budget)
        else:
            varying.append(table)
    varying.sort(key=lambda table: table.step or 0)
    total = _convolved(varying, budget) if varying else Table.constant(0)
    return shifted(total, offset, budget).with_cut(sum(table.cut for table in tables))


def _convolved(tables: Sequence[Table], budget: dx.Budget) -> Table:
    """Multiply on one grid if that is cheaper; otherwise halve, and add every pair of values."""
    if len(tables) == 1:
        return tables[0]
    bits = sum(table.bits for table in tables)
    budget.check_table(sum(len(table) - 1 for table in tables) + 1, bits)
    if step := common_step(table.step for table in tables):
        length = sum(table.span // step for table in tables) + 1
        if len(tables) == 2:
            by_pairs = pairs_price("+", *tables)
            on_one_grid = by_pairs > max(prices.polynomial(length, bits), _TRIFLE)
        else:
            most_outcomes = 1 << min(sum(len(table).bit_length() for table in tables), 64)
            on_one_grid = _TRIFLE < length <= most_outcomes and _fills_grid(tables, step)
        if on_one_grid:
            origin = sum(table.values[0] for table in tables)
            prices.pay_polynomial(length, bits, budget, rounds=1 + (len(tables) > 2))
            _pay_grid(origin, step, length, budget)
            return convolutions.dense_product(tables, origin, step)
    middle = len(tables) // 2
    fine, coarse = _convolved(tables[:middle], budget), _convolved(tables[middle:], budget)
    if (coarse.step or 0) > fine.span:  # No two pairs have the same sum.
        budget.check_table(len(fine) * len(coarse), bits)
    return (
        combined("+", fine, coarse, budget) if len(tables) == 2 else added([fine, coarse], budget)
    )


def _fills_grid(tables: Sequence[Table], step: Exact) -> bool:
    """Say whether the gaps of each table, finest first, are filled by the sum of those before."""
    reach = step
    for table in tables:
        if table.span > reach * len(table) * EMPTIEST_GRID:
            return False
        reach += table.span
    return True


def _pay_grid(origin: Exact, step: Exact, length: int, budget: dx.Budget) -> None:
    bits = bits_in(origin) + bits_in(step)
    budget.check_table(length, bits)
    if origin.denominator > 1 or step.denominator > 1:
        budget.spend(2 * length * prices.row(bits, whole=False))


def copies(table: Table, count: int, budget: dx.Budget) -> Table:
    """Return the table of the sum of `count` independent copies."""
    if count <= 1:
        return table if count else Table.constant(0)
    origin = calculate("*", table.values[0], count, budget)
    step, cut = table.step, table.cut * count
    if len(table) == 1:
        return Table.constant(origin).with_cut(cut)
    fewest, bits = count * (len(table) - 1) + 1, prices.power_bits(table.total, count)
    budget.check_table(fewest, bits)
    if not step:
        return _added_in_turn(table, count, budget)
    length = count * (table.span // step) + 1
    if length == fewest and (table.is_fair or len(table) == 2):
        _pay_grid(origin, step, length, budget)
        budget.spend(prices.products(length * 2, bits, 2 * table.bits + 100))
        return convolutions.recurrent_power(table, count, origin, step).with_cut(cut)
    most = multisets_bound(len(table), count)
    if length <= most * EMPTIEST_GRID and length <= budget.limits.outcomes:
        prices.pay_polynomial(length, bits, budget)
        _pay_grid(origin, step, length, budget)
        return convolutions.dense_power(table, count, origin, step).with_cut(cut)
    if most > budget.limits.outcomes and not _all_sums_differ(table, count):
        return _added_in_turn(table, count, budget)
    _pay_grid(origin, step, most, budget)
    budget.check_table(most, 3 * (bits + length.bit_length()) + 1000)
    budget.spend(most * 4 + prices.sparse_terms(most * len(table), bits + length.bit_length()))
    return convolutions.sparse_power(table, count, origin, step).with_cut(cut)


def multisets_bound(faces: int, dice: int) -> int:
    """Return how many sets of dice there are, or any huge number if that is too slow to count."""
    return comb(faces + dice - 1, min(dice, faces - 1, 64))


def _all_sums_differ(table: Table, count: int) -> bool:
    """Say whether each value is so far above the last that a sum shows which dice made it."""
    heights = [value - table.values[0] for value in table.values]
    return all(high >= low * count for low, high in pairwise(heights))


def _added_in_turn(table: Table, count: int, budget: dx.Budget) -> Table:
    prices.require(count * count * pairs_price("+", table, table) // 4, budget)
    total = table
    for _ in range(count - 1):
        total = added([total, table], budget)
    return total


def random_copies(table: Table, counts: Table, budget: dx.Budget) -> Table:
    """Return the table of the sum of a random number of copies."""
    fewest, most = int(counts.values[0]), int(counts.values[-1])
    cut = counts.cut + most * table.cut
    if fewest == most:
        return copies(table, most, budget).with_cut(cut)
    if len(table) == 1:
        return scaled(counts, table.values[0], budget).with_cut(cut)
    extra = most - fewest
    budget.check_table(most * (len(table) - 1) + 1, prices.power_bits(table.total, most))
    step = common_step([table.step, table.values[0]])
    if table.is_fair and step == table.step and (fair := _random_fair(table, counts, budget)):
        return fair.with_cut(cut)
    widest = (EMPTIEST_GRID + extra // 4) * len(table)  # The gaps fill as the copies add up.
    if step and table.values[0] >= 0 and table.values[-1] // step <= widest:
        bits = counts.bits + prices.power_bits(table.total, extra)
        length = extra * (table.values[-1] // step) + 1
        # FLINT composes by halving, and past a thousand terms each halving costs a product.
        prices.pay_polynomial(length, bits, budget, rounds=2 * max(extra.bit_length() - 9, 1))
        _pay_grid(0, step, length, budget)
        varying = convolutions.composition(table, counts, step)
    else:
        prices.require(len(counts) * extra * (len(table) - 1) // 2, budget)
        varying = mix(_running_sums(table, counts, budget), 0, budget)
    return added([copies(table, fewest, budget), varying], budget).with_cut(cut)


def _random_fair(table: Table, counts: Table, budget: dx.Budget) -> Table | None:
    """Sum a random number of fair dice by running sums; None if a composition is cheaper."""
    step, sides, most = table.step, len(table), int(counts.values[-1])
    assert step, "the die has several faces"
    corners = [n * table.values[end] for n in (counts.values[0], most) for end in (0, -1)]
    origin, bits = min(corners), counts.bits + prices.power_bits(sides, most)
    length = (max(corners) - origin) // step + 1
    units = prices.products(length * most // 3, bits, 0)
    units += prices.products(len(counts) * most // 2, bits, most // 2)
    composes = table.values[0] >= 0 and units > 3 * prices.polynomial(length, bits)
    if composes or length > EMPTIEST_GRID * most * sides:
        return None
    _pay_grid(origin, step, length, budget)
    budget.check_table(2 * length, bits)
    budget.spend(units)
    return convolutions.fair_mixture(table, counts, origin, step, length)


def _running_sums(table: Table, counts: Table, budget: dx.Budget) -> Iterator[tuple[int, Table]]:
    total, so_far = Table.constant(0), counts.values[0]
    for count, ways in counts:
        total = added([total, copies(table, int(count - so_far), budget)], budget)
        so_far = count
        yield ways, total
