"""Every sum of dice for a range, lazily, in each of the orders that `sort` names."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from heapq import merge
from itertools import groupby, islice, tee
from operator import itemgetter

import diceexpr as dx
from diceexpr_plugins.range_fit.orders import Sort
from diceexpr_plugins.range_fit.ranges import Range
from diceexpr_plugins.range_fit.search import Counts, Search

Handful = dict[int, int]
"""How many dice have each number of sides, the largest dice first."""

_Cost = Callable[[int], int]
_Priced = Iterator[tuple[int, Handful]]

# A die of width w adds (w*w + 2*w) / 12 to the variance, and the sum of the widths is fixed.
_COSTS: dict[Sort, _Cost] = {
    "fewest-dice": lambda width: 1,
    "flattest": lambda width: -width * width,
    "steepest": lambda width: width * width,
}
_TIES_SORTED = 200  # A tie can be endless, so only its start is put in order.
_ROWS_PER_OPEN_KIND = 12  # A paused search holds about this many table rows' memory for each kind.


def ranked(
    target: Range, sides: Sequence[int], max_kinds: int, sort: Sort, budget: dx.Budget
) -> Iterator[Handful]:
    """Yield each handful of dice that is as wide as the target, best first."""
    widths = sorted(side - 1 for side in sides if side - 1 <= target.width)
    if sort == "simplest":
        for kinds in range(1, max_kinds + 1):
            yield from simplest(target, choices(widths, kinds, target.width), budget)
    elif widths:
        priced = _cheapest(target.width, widths, max_kinds, _COSTS[sort], budget)
        for _, tie in groupby(priced, key=itemgetter(0)):
            handfuls = map(itemgetter(1), tie)
            start = islice(handfuls, _TIES_SORTED)
            yield from sorted(start, key=lambda handful: _simplicity(handful, target.low))
            yield from handfuls


def _simplicity(handful: Handful, low: int | Fraction) -> tuple[int, bool, int]:
    rolls = sum(handful.values())
    return len(handful), rolls != low, rolls


def simplest(target: Range, mixes: Iterable[Sequence[int]], budget: dx.Budget) -> Iterator[Handful]:
    """Yield the sums of each mix of widths: those with no modifier, then by number of dice."""
    # Each die shows at least 1, so it takes `low` dice to need no modifier.
    unmodified = target.low if isinstance(target.low, int) else None
    first_pass, second_pass = tee(mixes)

    def family(mix: Sequence[int]) -> _Family:
        return _Family(target.width, mix, _COSTS["fewest-dice"], budget, each=1)

    for mix in first_pass:
        if unmodified is None or unmodified < len(mix):
            break
        yield from family(mix).costing(unmodified)
    for _, handful in _merged(map(family, second_pass), budget, skip=unmodified):
        yield handful


def _cheapest(
    width: int, widths: Sequence[int], max_kinds: int, cost: _Cost, budget: dx.Budget
) -> _Priced:
    if max_kinds >= len(widths):
        return _Family(width, widths[::-1], cost, budget, each=0).ascending()
    families = (
        _Family(width, chosen, cost, budget, each=1)
        for kinds in range(1, max_kinds + 1)
        for chosen in choices(widths, kinds, width)
    )
    return _merged(families, budget)


def choices(widths: Sequence[int], kinds: int, room: int) -> Iterator[tuple[int, ...]]:
    """Yield, descending, each choice of so many ascending `widths` whose sum fits the room."""
    if kinds == 0:
        yield ()
        return
    room_for_widest = room - sum(widths[: kinds - 1])
    for index in reversed(range(kinds - 1, len(widths))):
        if (widest := widths[index]) <= room_for_widest:
            for others in choices(widths[:index], kinds - 1, room - widest):
                yield widest, *others


class _Family:
    """The sums that hold at least `each` die of each of some kinds, and no other dice."""

    def __init__(
        self, width: int, widths: Sequence[int], cost: _Cost, budget: dx.Budget, *, each: int
    ) -> None:
        self.widths = widths
        self.bits = width.bit_length()
        self._each = each
        self._paid = each * sum(map(cost, widths))
        self._search = Search(width - each * sum(widths), widths, cost, budget)

    def costing(self, cost: int) -> Iterator[Handful]:
        return map(self._handful, self._search.costing(cost - self._paid))

    def ascending(self, skip: int | None = None) -> _Priced:
        unpaid = None if skip is None else skip - self._paid
        for cost, counts in self._search.ascending(skip=unpaid):
            yield cost + self._paid, self._handful(counts)

    def _handful(self, counts: Counts) -> Handful:
        pairs = zip(self.widths, counts, strict=True)
        return {width + 1: total for width, count in pairs if (total := count + self._each)}


def _merged(families: Iterable[_Family], budget: dx.Budget, skip: int | None = None) -> _Priced:
    streams = []
    for family in families:
        streams.append(family.ascending(skip))
        budget.check_table(len(streams) * len(family.widths) * _ROWS_PER_OPEN_KIND, family.bits)
    return iter(merge(*streams, key=itemgetter(0)))
