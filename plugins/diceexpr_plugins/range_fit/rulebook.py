"""Rolls as books print them: with d2, d3 and d100, perhaps a multiplier, and in their order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import merge

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins.range_fit.notation import DiceSum
from diceexpr_plugins.range_fit.orders import Sort
from diceexpr_plugins.range_fit.ranges import Range
from diceexpr_plugins.range_fit.ranking import Handful, choices, ranked, simplest

_MOST_POWERS = 3  # Each smaller one takes ten times the dice.
_BOOKISH_KINDS = 2
_D2, _D3 = 1, 2  # Their widths.
_ORDERS: dict[Sort, Callable[[DiceSum], Exact]] = {
    "fewest-dice": lambda roll: roll.rolls,
    "flattest": lambda roll: -roll.variance,
    "steepest": lambda roll: roll.variance,
}


def multipliers(target: Range) -> list[int]:
    """Return the multiplier that was written, or 1, and its greatest round multiples that fit."""
    found = [target.multiplier]
    while target.is_multiple(power := found[-1] * 10):
        # Books print 1d2*10 for 10-20, but nobody means (1d2-1)*10 by 0-10.
        if target.width == power != target.low:
            break
        found.append(power)
    return [*found[:0:-1][:_MOST_POWERS], found[0]]


def as_printed(
    target: Range, sides: Sequence[int], max_kinds: int, sort: Sort, budget: dx.Budget
) -> Iterator[DiceSum]:
    """Yield each roll that has the range, with any of its multipliers, best first."""
    cores = {times: target.divided(times) for times in multipliers(target)}

    def rolls(times: int, handfuls: Iterable[Handful]) -> Iterator[DiceSum]:
        return (DiceSum(handful, cores[times].low, times) for handful in handfuls)

    def of_kinds(times: int, kinds: int, small: bool) -> Iterator[DiceSum]:
        core = cores[times]
        widths = [side - 1 for side in sides if side - 1 <= core.width]
        every = choices(widths, kinds, core.width)
        wanted = (each for each in every if _is_small_change(each, core.width) == small)
        return rolls(times, simplest(core, wanted, budget))

    def oddness(roll: DiceSum) -> tuple[bool, bool, int, bool, int]:
        kinds, is_modified = len(roll.handful), roll.modifier != 0
        # 100-1100 is 1-11 hundreds, not (1d20+9d10)*10. But 10-60 may well be 10d6.
        is_needlessly_fine = roll.multiplier < max(cores) and (kinds > 1 or is_modified)
        return is_needlessly_fine, roll.subtracts_from_several, kinds, is_modified, roll.rolls

    if sort != "simplest":
        streams = (rolls(t, ranked(cores[t], sides, max_kinds, sort, budget)) for t in cores)
        yield from merge(*streams, key=_ORDERS[sort])
        return
    numbers = range(1, max_kinds + 1)
    for small in (False, True):
        for group in (numbers[:_BOOKISH_KINDS], *([kinds] for kinds in numbers[_BOOKISH_KINDS:])):
            streams = (of_kinds(times, kinds, small) for times in cores for kinds in group)
            yield from merge(*streams, key=oddness)


def _is_small_change(widths: Sequence[int], total: int) -> bool:
    """Say whether these kinds make a handful with d2 or d3: anything past 1d2, 1d3 and 2d3."""
    is_printed = (*widths, total) in ((_D2, _D2), (_D3, _D3), (_D3, 2 * _D3))
    return min(widths) <= _D3 and not is_printed
