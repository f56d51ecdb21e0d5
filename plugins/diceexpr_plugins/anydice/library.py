"""AnyDice's built-in functions.

Those that ask about a pool take it whole, where AnyDice would go through all its rolls.
"""

from collections.abc import Callable
from functools import partial

from diceexpr_plugins.anydice import dice
from diceexpr_plugins.anydice.machine import ITEMS_PER_UNIT, Machine
from diceexpr_plugins.anydice.operators import INFIX, as_pool
from diceexpr_plugins.anydice.values import EMPTY, Items, Pool, Sequence, Value, items_of


def _absolute(machine: Machine, number: int) -> int:
    return abs(number)


def _extreme(rank: int, machine: Machine, left: Value, right: Value) -> Value:
    if isinstance(left, Pool) or isinstance(right, Pool):
        return machine.dice(_extreme_total, rank, as_pool(machine, left), as_pool(machine, right))
    return (min if rank else max)(machine.summed(left), machine.summed(right))


def _extreme_total(machine: Machine, rank: int, *pools: Pool) -> Pool:
    totals = [Pool(dice.total(machine, pool)) for pool in pools if pool.die]
    return dice.ranked(machine, range(rank, rank + 1), *totals) if len(totals) == 2 else EMPTY


def _count(machine: Machine, wanted: Sequence, source: Value) -> Value:
    wanted = items_of(wanted)
    if isinstance(source, Pool):
        return machine.dice(dice.counted, wanted, source)
    source = (source,) if isinstance(source, int) else source
    length = len(source if isinstance(source, tuple) else source.items)
    if units := len(wanted) * (4 + length) // 50:
        machine.budget.spend(units)
    return machine.score(_pairs, source, wanted)


def _pairs(items: Items, wanted: Items) -> int:
    return sum(map(items.count, wanted))


def _contains(machine: Machine, source: Value, number: int) -> Value:
    return INFIX[">"](machine, _count(machine, (number,), source), 0)


def _rearranged(
    arrange: Callable[[Machine, Items], Items], machine: Machine, value: Value
) -> Value:
    if isinstance(value, Pool):  # Each roll would be rearranged, and then summed.
        return machine.dice(dice.added, value, EMPTY)
    items = (value,) if isinstance(value, int) else items_of(value)
    if len(items) > ITEMS_PER_UNIT:
        machine.pay_items(len(items), per_unit=3)
    return arrange(machine, items)


def _sorted(machine: Machine, items: Items) -> Items:
    return tuple(sorted(items, reverse=machine.highest_first))


def _maximum(machine: Machine, pool: Pool) -> int:
    machine.cuts |= pool.cuts
    return pool.size * int(pool.die.values[-1]) if pool.die else 0


def _keep(halves: int, machine: Machine, count: int, *pools: Pool) -> Pool:
    """Sum some dice, after skipping none, half or all of the others from the top."""
    size = sum(pool.size for pool in pools if pool.die)
    if count <= 0:
        return as_pool(machine, 0)
    count = min(count, size)
    skipped = (size - count) * halves // 2
    return machine.dice(dice.ranked, range(skipped, skipped + count), *pools)


def _explode(machine: Machine, pool: Pool) -> Pool:
    return machine.dice(dice.exploded, pool)


BUILT_IN: dict[str, Callable[..., Value]] = {
    "absolute :n": _absolute,
    "highest of :? and :?": partial(_extreme, 0),
    "lowest of :? and :?": partial(_extreme, 1),
    ":? contains :n": _contains,
    "count :s in :?": _count,
    "reverse :?": partial(_rearranged, lambda machine, items: items[::-1]),
    "sort :?": partial(_rearranged, _sorted),
    "maximum of :d": _maximum,
    "middle :n of :d": partial(_keep, 1),
    "explode :d": _explode,
    **{
        f"{end} :n of :d{' and :d' * more}": partial(_keep, halves)
        for end, halves in (("highest", 0), ("lowest", 2))
        for more in range(3)
    },
}
"""Each function by its pattern, where a parameter is a colon and its type."""
