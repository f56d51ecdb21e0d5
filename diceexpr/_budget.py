"""Counting the work of one call against its limits."""

from collections.abc import Callable

from diceexpr._limits import Limits, exceeded

_BITS_PER_THOUSAND_DIGITS = 3322
_BYTES_PER_ROW = 160  # A Python mapping's slot, key and integer header.
_UNITS_PER_REPORT = 20_000

Watcher = Callable[[float, int], object]
"""Hears now and then of the share of the work limit that is spent, and of the units just ahead."""


class Budget:
    """What one call has spent. Each method raises `LimitError` past its limit.

    Call them before the work, with an estimate, so that a refusal comes at once.
    """

    def __init__(
        self, limits: Limits, parent: "Budget | None" = None, *, _watcher: Watcher | None = None
    ) -> None:
        self.limits = limits
        self._parent = parent
        self._watcher = _watcher
        self._restart()
        self._number_bits = limits.number_digits * _BITS_PER_THOUSAND_DIGITS // 1000 + 1

    @property
    def work_left(self) -> int:
        left = self.limits.work - self._work
        return left if self._parent is None else min(left, self._parent.work_left)

    def spend(self, units: int) -> None:
        """Account for work, at about a microsecond a unit. Refused work is not charged."""
        if self._work + units > self._checkpoint:
            self._check(units)
        if self._parent is not None:
            self._parent.spend(units)
        self._work += units

    def _check(self, units: int) -> None:
        work, limit = self._work + units, self.limits.work
        if work > limit:
            raise exceeded(self.limits, "work")
        self._checkpoint = min(work + _UNITS_PER_REPORT, limit)
        if self._watcher:
            self._watcher(work / limit, units)

    def throw(self, dice: int) -> None:
        """Account for dice thrown."""
        self._dice += dice
        if self._dice > self.limits.dice:
            raise exceeded(self.limits, "dice")

    def check_bits(self, bits: int) -> None:
        """Check the size of a number that is about to be computed."""
        if bits > self._number_bits:
            raise exceeded(self.limits, "number_digits")

    def check_table(self, outcomes: int, bits: int) -> None:
        """Check the size of a table whose rows hold about `bits` bits each."""
        if outcomes > self.limits.outcomes:
            raise exceeded(self.limits, "outcomes")
        self.check_bits(bits)
        self.check_memory(table_bytes(outcomes, bits))

    def check_memory(self, size: int) -> None:
        """Check a number of bytes that is about to be held."""
        if size > self.limits.memory:
            raise exceeded(self.limits, "memory")

    def _restart(self) -> None:
        self._work = self._dice = 0
        self._checkpoint = min(_UNITS_PER_REPORT, self.limits.work)


def table_bytes(outcomes: int, bits: int) -> int:
    return outcomes * (_BYTES_PER_ROW + bits // 7)
