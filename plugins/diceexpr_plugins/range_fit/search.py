"""Sums of dice with a given width, cheapest first, in memory that does not grow.

Each kind of die has a width and a cost, so a sum is a point (width, cost). Two tests say whether
the kinds not yet decided can reach what is left of that point. It must lie in their *cone*, between
their least and greatest cost for each unit of width, and on their *lattice*, the points that they
would reach if counts could be negative. The counts that pass both are an arithmetic progression,
so the search meets few dead ends, however wide the range.
"""

from collections.abc import Callable, Iterable, Iterator
from math import gcd
from typing import NamedTuple

import diceexpr as dx
from diceexpr_plugins.range_fit.congruences import solve

Counts = tuple[int, ...]

_UNITS_PER_STEP = 4
_OVERHEAD_BITS = 200
_BIT_PAIRS_PER_UNIT = 30_000


class _Kind(NamedTuple):
    width: int
    cost: int


class _Lattice(NamedTuple):
    """The whole-number combinations of (width_step, cost_shift) and (0, cost_step)."""

    width_step: int
    cost_shift: int
    cost_step: int

    def including(self, kind: _Kind) -> "_Lattice":
        width_step = gcd(self.width_step, kind.width)
        times_kind, _ = solve(kind.width, width_step, self.width_step)
        times_old = (width_step - times_kind * kind.width) // self.width_step
        cancelled = (kind.width * self.cost_shift - self.width_step * kind.cost) // width_step
        cost_step = gcd(self.cost_step, cancelled)
        cost_shift = times_kind * kind.cost + times_old * self.cost_shift
        return _Lattice(width_step, cost_shift % cost_step, cost_step)

    def excess(self, width: int, cost: int) -> int:
        """Return a number that is a multiple of `cost_step` just if the point is on the lattice."""
        return cost - width // self.width_step * self.cost_shift

    def holds(self, width: int, cost: int) -> bool:
        excess = self.excess(width, cost)
        on_level = excess % self.cost_step == 0 if self.cost_step else excess == 0
        return width % self.width_step == 0 and on_level


class Search:
    """The sums of some dice that are `width` wide, as counts in the order of `die_widths`.

    `die_widths` must descend, and `cost(w) / w` must strictly rise or strictly fall with w.
    """

    def __init__(
        self, width: int, die_widths: Iterable[int], cost: Callable[[int], int], budget: dx.Budget
    ) -> None:
        self._width = width
        self._kinds = [_Kind(die, cost(die)) for die in die_widths]
        self._budget = budget
        first, last = self._kinds[0], self._kinds[-1]
        self._cheapest_first = first.cost * last.width < last.cost * first.width
        # A step divides numbers as long as the width by some as long as the cost of a die.
        die_bits = first.cost.bit_length() + first.width.bit_length()
        bit_pairs = (width.bit_length() + die_bits) * (die_bits + _OVERHEAD_BITS)
        self._step_units = _UNITS_PER_STEP + bit_pairs // _BIT_PAIRS_PER_UNIT
        budget.spend(2 * self._step_units * len(self._kinds))
        # _lattices[i] belongs to the kinds from i on.
        self._lattices = [_Lattice(last.width, last.cost, 0)]
        for kind in reversed(self._kinds[:-1]):
            self._lattices.insert(0, self._lattices[0].including(kind))

    def costing(self, cost: int) -> Iterator[Counts]:
        """Yield the sums of exactly this cost."""
        if self._lattices[0].holds(self._width, cost):
            yield from self._costing(0, self._width, cost)

    def ascending(self, *, skip: int | None = None) -> Iterator[tuple[int, Counts]]:
        """Yield each sum after its cost, cheapest first, leaving out those that cost `skip`."""
        lattice = self._lattices[0]
        if self._width % lattice.width_step:
            return
        cost = self._least_cost(min(self._width * k.cost // k.width for k in self._kinds))
        while cost is not None:
            found = False
            for counts in self.costing(cost) if cost != skip else ():
                found = True
                yield cost, counts
            if not lattice.cost_step:  # One kind of die makes only one sum.
                return
            # Mostly the next cost on the lattice has sums too. Search only to cross a gap.
            cost += lattice.cost_step
            if not found:
                cost = self._least_cost(cost)

    def _costing(self, index: int, width: int, cost: int) -> Iterator[Counts]:
        self._budget.spend(self._step_units)
        kind = self._kinds[index]
        if index == len(self._kinds) - 1:
            yield (width // kind.width,)
            return
        rest = self._lattices[index + 1]
        first, step = solve(kind.width, width, rest.width_step)
        if rest.cost_step:
            excess = rest.excess(width - first * kind.width, cost - first * kind.cost)
            change = rest.excess(step * kind.width, step * kind.cost)
            skipped, stride = solve(change, excess, rest.cost_step)
            first, step = first + skipped * step, step * stride
        fewest, most = self._cone(index, width, cost)
        for count in reversed(_progression(first, step, fewest, min(most, width // kind.width))):
            left = width - count * kind.width, cost - count * kind.cost
            for counts in self._costing(index + 1, *left):
                yield count, *counts

    def _cone(self, index: int, width: int, cost: int) -> tuple[int, int]:
        """Return the fewest and most dice of one kind that leave a point in the later cone."""
        kind, near, far = self._kinds[index], self._kinds[index + 1], self._kinds[-1]

        def cross(edge: _Kind, width: int, cost: int) -> int:
            return width * edge.cost - cost * edge.width

        fewest = -(-cross(near, width, cost) // cross(near, *kind))
        return max(fewest, 0), cross(far, width, cost) // cross(far, *kind)

    def _least_cost(self, floor: int) -> int | None:
        """Return the least cost of a sum that is not below `floor`, by branch and bound."""
        best: int | None = None
        cost_step = self._lattices[0].cost_step

        def visit(index: int, width: int, spent: int) -> None:
            nonlocal best
            kind = self._kinds[index]
            if index == len(self._kinds) - 1:
                best = spent + width // kind.width * kind.cost
                return
            cheapest = self._kinds[index + 1 if self._cheapest_first else -1]
            for count in self._cheap_counts_first(index, width, floor - spent):
                self._budget.spend(self._step_units)
                left, cost = width - count * kind.width, spent + count * kind.cost
                bound = max(floor, cost - -left * cheapest.cost // cheapest.width)
                if best is not None and bound > best - cost_step:
                    return
                visit(index + 1, left, cost)

        visit(0, self._width, 0)
        return best

    def _cheap_counts_first(self, index: int, width: int, floor: int) -> Iterable[int]:
        """Return the counts of one kind that leave a width to fill, and a way to cost `floor`."""
        kind = self._kinds[index]
        first, step = solve(kind.width, width, self._lattices[index + 1].width_step)
        fewest, most = self._cone(index, width, floor)
        if self._cheapest_first:
            return reversed(_progression(first, step, 0, min(most, width // kind.width)))
        return _progression(first, step, fewest, width // kind.width)


def _progression(first: int, step: int, least: int, greatest: int) -> range:
    """Return the numbers from `least` to `greatest` that are whole steps away from `first`."""
    return range(least + (first - least) % step, greatest + 1, step)
