"""Many cases side by side, so that each operation is looked up once for them all."""

import operator
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, repeat
from typing import Any, NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact, bits_in
from diceexpr_plugins._exact.algebra.table import Table, mix
from diceexpr_plugins._exact.algebra.tally import Mixture, Tally
from diceexpr_plugins._ir.questions import raised
from diceexpr_plugins._ir.terms import Term, Variable
from diceexpr_plugins._rules.arithmetic import COMPARISONS, OPERATIONS, calculate, zero_divisor

Column = Sequence[Any]
"""A term's value in each case. Where it is still to be rolled, that is a table or a random pool."""
CELLS_PER_UNIT = 14
_UNITS_PER_FRACTION = 20  # To compare it, hash it and sort it, as most are.
_CELLS_AT_ONCE = 10_000


class Frame(NamedTuple):
    columns: dict[Any, Column]
    size: int

    @classmethod
    def of(cls, names: Sequence[Variable], rows: Sequence[Sequence[Any]]) -> "Frame":
        return cls(dict(zip(names, zip(*rows, strict=True), strict=True)), len(rows))

    def rows(self, names: Iterable[Any]) -> Iterable[tuple[Any, ...]]:
        return rows_of([self.columns[name] for name in names], self.size)

    def part(self, places: Sequence[int], names: Iterable[Any]) -> "Frame":
        if len(places) == self.size:
            return self
        columns: dict[Any, Column] = {
            name: list(map(self.columns[name].__getitem__, places)) for name in names
        }
        return Frame(columns, len(places))

    def spread(
        self, variable: Variable, tables: Sequence[Table], names: Iterable[Any]
    ) -> Iterator[tuple[slice, "Frame"]]:
        """Yield a case for each value in each case's table, some cases at a time."""
        kept = [name for name in names if name is not variable]
        lengths = [len(table.counts) for table in tables]
        step = max(_CELLS_AT_ONCE // (max(lengths) or 1), 1)
        for start in range(0, self.size, step):
            part = slice(start, start + step)
            columns: dict[Any, Column] = {
                name: list(repeated(self.columns[name][part], lengths[part])) for name in kept
            }
            columns[variable] = list(chain.from_iterable([table.values for table in tables[part]]))
            yield part, Frame(columns, len(columns[variable]))


def rows_of(columns: Sequence[Column], size: int) -> Iterable[tuple[Any, ...]]:
    return zip(*columns, strict=True) if columns else repeat((), size)


def repeated(column: Column, times: Iterable[int]) -> Iterator[Any]:
    return chain.from_iterable(map(repeat, column, times))


def places_of(selectors: Column) -> dict[int, list[int]]:
    """Return the cases that can take each branch."""
    places: dict[int, list[int]] = {}
    for place, selector in enumerate(selectors):
        for branch in selector.rows if type(selector) is Table else (selector,):
            places.setdefault(branch, []).append(place)
    return places


def as_table(value: Any) -> Table:
    return value if isinstance(value, Table) else Table.constant(value)


def mixed(cases: Sequence[tuple[int, Any]], cut: Exact, budget: dx.Budget) -> Table:
    """Return numbers, or rows, or tables of either, mixed by weight."""
    first = cases[0][1]
    for _, value in cases:
        raised(value)
    is_row = isinstance(first.values[0] if isinstance(first, Table) else first, tuple)
    if not any(isinstance(value, Table) for _, value in cases):
        budget.spend(len(cases) // 3)
        counts: dict[Any, int] = {}
        for ways, value in cases:
            counts[value] = counts.get(value, 0) + ways
        return Table.of_rows(counts, cut) if is_row else Table.counted(counts, cut, budget)
    tables = [(ways, as_table(value)) for ways, value in cases]
    if not is_row:
        return mix(tables, cut, budget)
    mixture: Mixture[Any] = Mixture(budget)
    for ways, table in tables:
        mixture.add_rows(ways, table.values, table.counts, table.total)
    return Table.of_rows(mixture.counts, cut + max(table.cut for _, table in tables))


def computed(term: Term, operands: Sequence[Column], budget: dx.Budget) -> Column:
    """Return the column of a term that only works something out."""
    first = operands[0]
    budget.spend(2 + len(operands) * (1 + len(first) // CELLS_PER_UNIT))
    match term.op:
        case "sum":
            return _sum(operands, term.data[0], term.data[1], budget)
        case "product":
            for symbol, operand, node in zip(term.data, operands[1:], term.at, strict=True):
                if symbol != "*" and not all(operand):
                    raise zero_divisor(node)
                first = _calculated(symbol, first, operand, budget)
            return first
        case "compare":
            return list(bytes(map(COMPARISONS[term.data], first, operands[1])))
        case "max" | "min":
            return list(map(max if term.op == "max" else min, *operands))
        case "item":
            return list(map(operator.itemgetter(term.data), first))
    return list(zip(*operands, strict=True))


def _sum(
    operands: Sequence[Column], factors: Sequence[Exact], offset: Exact, budget: dx.Budget
) -> Column:
    size = len(operands[0])
    total: Column | None = [offset] * size if offset else None
    for factor, operand in zip(factors, operands, strict=True):
        if factor == -1 and total is not None and _is_small(total) and _is_small(operand):
            total = list(map(operator.sub, total, operand))
            continue
        part = operand if factor == 1 else _calculated("*", operand, [factor] * size, budget)
        total = part if total is None else _calculated("+", total, part, budget)
    assert total is not None
    return total


def _is_small(column: Column) -> bool:
    """Say whether a column has only whole numbers that fit a machine's word, with room to add."""
    with suppress(TypeError, OverflowError):
        array("q", column)
        return True
    return False


def _calculated(symbol: str, left: Column, right: Column, budget: dx.Budget) -> Column:
    if symbol != "/" and _is_small(left) and _is_small(right):
        result = list(map(OPERATIONS[symbol], left, right))
        if symbol != "*" or _is_small(result):
            return result
    else:
        budget.spend(len(left) * _UNITS_PER_FRACTION)
        result = [calculate(symbol, a, b, budget) for a, b in zip(left, right, strict=True)]
    distinct: Tally[Exact] = Tally(budget)  # It charges for values that crowd one hash.
    for value in result:
        distinct[value] += 1
    budget.check_table(len(distinct), max(map(bits_in, distinct)))
    return result
