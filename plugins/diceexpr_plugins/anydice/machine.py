"""What one run of a program keeps, apart from its variables."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import diceexpr as dx
from diceexpr_plugins._exact.algebra.tally import Tally
from diceexpr_plugins.anydice.values import Items, Pool, Roll, Sequence, Value

SMALL = 1 << 60
ITEMS_PER_UNIT = 16

_BYTES_PER_ENTRY, _BYTES_PER_ITEM = 400, 40
_MEMORY_SHARE = 4  # What is remembered may fill a quarter of the limit.


class _MostOf(dx.Budget):
    """Nine tenths of a budget, so that a program that is stopped can still show its outputs."""

    def __init__(self, whole: dx.Budget) -> None:
        super().__init__(whole.limits)
        self._whole, self._left = whole, whole.work_left * 9 // 10

    @property
    def work_left(self) -> int:
        return self._left

    def spend(self, units: int) -> None:
        self._whole.spend(units if units <= self._left else self.limits.work + 1)
        self._left -= units


class Machine:
    def __init__(self, budget: dx.Budget) -> None:
        self.budget: dx.Budget = _MostOf(budget)
        self.depth = 0
        self.maximum_depth = 10
        self.explode_depth = 2
        self.highest_first = True
        self.cuts: frozenset[str] = frozenset()
        """Those of dice that were turned into numbers, which can reach any later output."""
        self._too_long: int = 10**budget.limits.literal_digits
        self.forget()

    def forget(self) -> None:
        # A tally charges for keys that share a hash, which a dict would be slow to tell apart.
        self._places: Tally[Hashable] = Tally(self.budget)
        self._results: list[Value | None] = [None]
        self._bytes = 0

    def recall(self, key: tuple[Hashable, ...]) -> Value | None:
        self.budget.spend(2 + _items_in(key) // ITEMS_PER_UNIT)
        return self._results[self._places[key]]

    def remember(self, key: tuple[Hashable, ...], result: Value) -> None:
        if self._bytes > self.budget.limits.memory // _MEMORY_SHARE:
            self.forget()
        self._bytes += _BYTES_PER_ENTRY + _BYTES_PER_ITEM * _items_in((*key, result))
        if isinstance(result, Pool):
            self._bytes += len(result.die) * (2 * _BYTES_PER_ITEM + result.die.bits // 7)
        self._places[key] = len(self._results)
        self._results.append(result)

    def dice(self, operation: Callable[..., Pool], *operands: Any) -> Pool:
        """Return `operation(self, *operands)`, worked out once, with the cuts of its operands."""
        key = (operation, *operands)
        if not isinstance(pool := self.recall(key), Pool):
            self.budget.spend(15)
            pool = operation(self, *operands)
            for operand in operands:
                if isinstance(operand, Pool) and not operand.cuts <= pool.cuts:
                    pool = replace(pool, cuts=pool.cuts | operand.cuts)
            if pool.die:
                self.checked(pool.size * int(max(-pool.die.values[0], pool.die.values[-1])))
            self.remember(key, pool)
        return pool

    def checked(self, number: int) -> int:
        """Refuse a number that is too long to be the face of a die."""
        if not -SMALL < number < SMALL:
            self.budget.spend(number.bit_length() >> 6)
            if abs(number) >= self._too_long:
                raise self.long_number()
        return number

    def long_number(self) -> dx.LimitError:
        digits = self.budget.limits.literal_digits
        message = f"A number has more than {digits:,} digits, the 'literal_digits' limit."
        return dx.LimitError(message, limit="literal_digits")

    def pay_items(self, length: int, *, per_unit: int = 4, of: int = 0) -> None:
        """Pay for a new sequence, or for a part `of` a longer one."""
        if max(length, of) > self.budget.limits.outcomes:
            most = self.budget.limits.outcomes
            message = f"A sequence needs more than {most:,} items, the 'outcomes' limit."
            raise dx.LimitError(message, limit="outcomes")
        self.budget.spend(1 + length // per_unit)

    def score(self, function: Callable[[Items, Any], int], sequence: Sequence, by: Any) -> int:
        """Return `function(items, by)`, which must be the sum of its values for each item."""
        if isinstance(sequence, Roll):
            sequence.asked.scores.add((function, by))
            sequence = sequence.items
        if len(sequence) > ITEMS_PER_UNIT:
            self.budget.spend(len(sequence) // ITEMS_PER_UNIT)
        return function(sequence, by)

    def summed(self, value: int | Sequence) -> int:
        return value if isinstance(value, int) else self.checked(self.score(sum, value, 0))


def _items_in(values: tuple[object, ...]) -> int:
    return len(values) + sum([len(value) for value in values if isinstance(value, tuple)])
