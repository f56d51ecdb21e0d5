"""A table under construction, and the weighted mix of several."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import gcd, lcm
from typing import Any

import diceexpr as dx
from diceexpr.helpers import Exact, bits_in, simplest
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.tally import HASH_BITS, Mixture, Tally
from diceexpr_plugins._rules.faces import Faces

_FINEST_GRID_BITS = 64
_CUT_PRECISION_BITS = 20
_PENDING_ROWS = 20_000


class Table:
    """Ascending values, each with a count above 0. Evenly spaced integers may be a `range`.

    `cut` bounds the total variation from the true odds, where an endless explosion was cut.
    """

    def __init__(
        self, values: Sequence[Exact], counts: Sequence[int], total: int, cut: Exact = 0
    ) -> None:
        self.values = values
        self.counts = counts
        self.total = total
        self.cut = cut
        self._whole: bool | None = None

    @classmethod
    def constant(cls, value: Exact) -> "Table":
        return cls((value,), (1,), 1)

    @classmethod
    def of_rows(cls, counts: Mapping[Any, int], cut: Exact) -> "Table":
        """Return a table of rows, or of pools. It has no order, and no arithmetic."""
        return cls(list(counts), list(counts.values()), sum(counts.values()), cut)

    @classmethod
    def counted(cls, counts: Mapping[Exact, int], cut: Exact, budget: dx.Budget) -> "Table":
        whole = set(map(type, counts)) <= {int}
        widest = max(map(bits_in, (min(counts), max(counts)) if whole else counts))
        budget.spend(prices.sorting(len(counts), widest, whole=whole))
        values = sorted(counts)
        ways = [counts[value] for value in values]
        return cls(values if whole else list(map(simplest, values)), ways, sum(ways), cut)

    @classmethod
    def of_run(cls, first: int, last: int, budget: dx.Budget) -> "Table":
        budget.check_table(last - first + 1, last.bit_length())
        budget.spend(10)
        return cls(range(first, last + 1), [1] * (last - first + 1), last - first + 1)

    @classmethod
    def of_faces(cls, faces: Faces, budget: dx.Budget) -> "Table":
        """Return the table of some faces, given that one of them shows."""
        if len(faces.runs) == 1:
            return cls.of_run(*faces.runs[0][:2], budget)
        budget.check_table(max(run.length for run in faces.runs), bits_in(faces.highest))
        budget.spend(10 * len(faces.runs))
        scale = lcm(*(run.chance.denominator for run in faces.runs))
        mixture: Mixture[Exact] = Mixture(budget)
        for run in faces.runs:
            values = range(run.first, run.last + 1)
            budget.check_table(run.length, bits_in(run.first) + scale.bit_length())
            mixture.add_rows(int(run.chance * scale), values, [1] * run.length, total=1)
        return cls.counted(mixture.counts, 0, budget)

    def __len__(self) -> int:
        return len(self.counts)

    def __iter__(self) -> Iterator[tuple[Exact, int]]:
        return zip(self.values, self.counts, strict=True)

    @property
    def rows(self) -> Sequence[Any]:
        """The values, where they are not numbers, or are places."""
        return self.values

    def with_rows(self, rows: Sequence[Any]) -> "Table":
        return Table(rows, self.counts, self.total, self.cut)

    @property
    def bits(self) -> int:
        return self.total.bit_length()

    @property
    def span(self) -> Exact:
        return self.values[-1] - self.values[0]

    @property
    def whole(self) -> bool:
        if self._whole is None:
            self._whole = isinstance(self.values, range) or set(map(type, self.values)) <= {int}
        return self._whole

    @property
    def value_bits(self) -> int:
        values = self.values
        if self.whole:
            return max(values[0].numerator.bit_length(), values[-1].numerator.bit_length())
        return self._fraction_bits

    @cached_property
    def _fraction_bits(self) -> int:
        return max(map(bits_in, self.values))

    @cached_property
    def step(self) -> Exact | None:
        """The widest spacing of a grid through all the values; 0 for a single value."""
        if isinstance(self.values, range):
            return self.values.step if len(self) > 1 else 0
        return common_step(after - before for before, after in pairwise(self.values))

    @property
    def is_fair(self) -> bool:
        """Whether there is one way to each of some evenly spaced values."""
        return self.total == len(self) and self.span == (self.step or 0) * (len(self) - 1)

    @property
    def crowding(self) -> int:
        """The most values with one hash; see `Tally`."""
        if self.whole and self.value_bits <= HASH_BITS:
            return 1
        return max(Counter(map(hash, self.values)).values())

    def with_cut(self, cut: Exact) -> "Table":
        return self if cut == self.cut else Table(self.values, self.counts, self.total, cut)

    def mapped(self, function: Callable[[Exact], Exact], budget: dx.Budget) -> "Table":
        budget.spend(len(self) * prices.row(self.bits + self.value_bits, whole=self.whole))
        counts: Tally[Exact] = Tally(budget)
        for value, count in self:
            counts[function(value)] += count
        return Table.counted(counts, self.cut, budget)

    def mirrored(self) -> "Table":
        values = self.values
        if isinstance(values, range):
            values = range(-values[-1], -values[0] + 1, values.step)
        else:
            values = [-value for value in reversed(values)]
        return Table(values, self.counts[::-1], self.total, self.cut)


class Deck(Table):
    """A table whose faces are drawn without replacement."""


def common_step(gaps: Iterable[Exact | None]) -> Exact | None:
    """Return the greatest common divisor, of fractions too; None if it is too fine to use."""
    numerator, denominator = 0, 1
    for gap in gaps:
        if gap is None:
            return None
        numerator, denominator = gcd(numerator, gap.numerator), lcm(denominator, gap.denominator)
        if denominator.bit_length() > _FINEST_GRID_BITS:
            return None
    return numerator if denominator == 1 else Fraction(numerator, denominator)


def mix(cases: Iterable[tuple[int, Table]], cut: Exact, budget: dx.Budget) -> Table:
    """Return tables mixed by weight. `cut` is that of the weights."""
    mixture: Mixture[Exact] = Mixture(budget)
    pending: dict[Table, int] = {}  # Many cases lead to one table: add it once for them all.
    rows = 0
    worst: Exact = 0
    for weight, table in cases:
        if rows > _PENDING_ROWS:
            _flush(pending, mixture, budget)
            rows = 0
        if table not in pending:
            rows += len(table) * (1 + table.bits // 1000)
            worst = max(worst, table.cut)
        pending[table] = pending.get(table, 0) + weight
    if len(pending) == 1 and not mixture.counts:
        return next(iter(pending)).with_cut(cut + worst)
    _flush(pending, mixture, budget)
    return Table.counted(mixture.counts, cut + worst, budget)


def _flush(pending: dict[Table, int], mixture: Mixture[Exact], budget: dx.Budget) -> None:
    for table, weight in pending.items():
        if not table.whole:
            budget.spend(len(table) * prices.row(table.value_bits, whole=False))
        mixture.add_rows(weight, table.values, table.counts, table.total, table.value_bits)
    pending.clear()


def rounded_up(part: int, total: int) -> Fraction:
    """Return a bound on `part / total` that is short, and so quick to add to others."""
    scale = 1 << max(total.bit_length() - part.bit_length(), 0) + _CUT_PRECISION_BITS
    return Fraction(-(-part * scale // total), scale)


def in_whole_weights(shares: Sequence[Exact]) -> list[int]:
    scale = lcm(*(share.denominator for share in shares))
    return [share.numerator * (scale // share.denominator) for share in shares]


def chances(count: Table, budget: dx.Budget) -> list[tuple[int, Fraction]]:
    """Return each number of dice in a table, with its chance."""
    budget.spend(len(count) * 3 * prices.row(count.bits, whole=False))
    return [(int(value), Fraction(ways, count.total)) for value, ways in count]
