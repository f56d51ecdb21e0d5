"""From a term to its odds, in many cases at once.

Arguments are independent once the variables are fixed, which is what makes tables compose. Each
result is remembered by the values of its arguments, and so by just what it reads.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain
from math import inf
from operator import getitem
from typing import Any
from weakref import proxy

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact import blocks
from diceexpr_plugins._exact.algebra import operations as ops
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.sums import added, copies
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.columns import (
    CELLS_PER_UNIT,
    Column,
    Frame,
    as_table,
    computed,
    mixed,
    places_of,
    rows_of,
)
from diceexpr_plugins._exact.least_work import least_work
from diceexpr_plugins._exact.pools.asking import Answering, Hands, rolls_of
from diceexpr_plugins._exact.pools.making import as_pool, faces, hands, known_pool, random_pool
from diceexpr_plugins._exact.pools.random_pools import RandomPool, either
from diceexpr_plugins._ir.questions import raised
from diceexpr_plugins._ir.terms import Term
from diceexpr_plugins._ir.words import Codes
from diceexpr_plugins._rules.arithmetic import zero_divisor

_ARITHMETIC = frozenset(["sum", "product", "compare", "max", "min", "item", "row"])
_UNITS_PER_TABLE = 24
_MEMO_BYTES = 8 << 20
_FEW = 8  # So few values cannot crowd a dict.
_NO_NAMES = Frame({}, 1)


class Evaluator:
    def __init__(self, engine: dx.Engine, codes: Codes, tolerance: Fraction) -> None:
        self.budget, self.codes, self.tolerance = engine.budget, codes, tolerance
        self.is_whole = True
        """Whether no outcome has been left out so far. A cut may then come only from rounding."""
        self._answering = Answering(engine, proxy(self))  # A cycle would keep its tables alive.
        self._memo: dict[object, dict[Any, Any]] = {}
        self._memo_bytes = 0

    def table(self, term: Term) -> Table:
        """Return the table of a term that reads nothing."""
        prices.require(least_work(term), self.budget)
        return as_table(self.column(term, _NO_NAMES)[0])

    def tables(self, term: Term, frame: Frame, most: float = inf) -> Sequence[Table]:
        column, listed = self.column(term, frame), self._memo.setdefault(RandomPool, {})
        tables = {}
        for value in dict.fromkeys(column):
            if not isinstance(value, RandomPool | Hands):
                tables[value] = as_table(value)
                continue
            if (rolls := rolls_of(value)) > most:
                raise _too_many(rolls, term)
            if value not in listed:
                listed[value] = self._answering.listed(value)
                self._keep(listed[value])
                self.is_whole &= not listed[value].cut
            tables[value] = listed[value]
        self.budget.spend(len(tables) + frame.size // CELLS_PER_UNIT)
        return list(map(tables.__getitem__, column))

    def column(self, term: Term, frame: Frame) -> Column:
        if term.op == "variable":
            return frame.columns[term]
        if term.op == "constant":
            return [term.data] * frame.size
        if term.reads or frame is _NO_NAMES:
            return self._column(term, frame)
        closed = self._memo.setdefault(None, {})
        if term not in closed:
            closed[term] = self._column(term, _NO_NAMES)[0]
        return [closed[term]] * frame.size

    def _column(self, term: Term, frame: Frame) -> Column:
        if term.op in ("case", "copies"):
            operands = self._reached(term, frame)
            if term.op == "case" and not term.args[0].random:
                return list(map(getitem, zip(*operands[1:], strict=True), operands[0]))
        elif term.op == "sum" and term.random and len(term.args) > 2:
            operands = self._held(term, frame)
        else:
            operands = [self.column(arg, frame) for arg in term.args]
        if not term.random:
            if term.op in _ARITHMETIC and operands:
                return computed(term, operands, self.budget)
            if term.op == "block":
                inputs = dict(zip(term.data.parameters, operands, strict=True))
                return blocks.settled(term.data, Frame(inputs, frame.size), self)
        rows = list(rows_of(operands, frame.size))
        self.budget.spend(2 + frame.size * (2 + len(operands)) // CELLS_PER_UNIT)
        memo = self._memo.setdefault(term, {})
        if new := [row for row in dict.fromkeys(rows) if row not in memo]:
            found: Iterable[tuple[Any, Any]]
            if term.op == "block":
                found = zip(new, blocks.rolled(term, new, self), strict=True)
            else:
                work = self._odds if term.random else self._value
                found = ((row, work(term, row)) for row in self._in_turn(term, new))
            size = 0
            for row, value in found:
                memo[row] = value
                self.budget.check_memory(size := size + self._keep(value))
        return list(map(memo.__getitem__, rows))

    def _in_turn(self, term: Term, rows: list[Any]) -> Iterable[Any]:
        """Rows that differ only in known answers share one table, so they are forecast as one."""
        if term.op != "ask" or not term.data.known:
            return prices.with_forecast(rows, self.budget)
        groups: dict[Any, list[Any]] = {}
        for row in rows:
            groups.setdefault(row[: -term.data.known], []).append(row)
        return chain.from_iterable(prices.with_forecast(groups.values(), self.budget))

    def _held(self, term: Term, frame: Frame) -> list[Column]:
        """Return the columns of many arguments, which must all fit in memory together."""
        operands, size = [], 0
        for arg in term.args:
            operands.append(column := self.column(arg, frame))
            self.budget.check_memory(size := size + _bytes(column[0]) // 4)
        return operands

    def _keep(self, value: Any) -> int:
        """Account for a value that is remembered, and return its bytes."""
        if self._memo_bytes > _MEMO_BYTES:
            self._memo, self._memo_bytes = {}, 0
        self._memo_bytes += (size := _bytes(value))
        if isinstance(value, Table) and len(value) > _FEW and type(value.rows[0]) is not tuple:
            ops.pay_crowding(value, self.budget)
        return size

    def _reached(self, term: Term, frame: Frame) -> list[Column]:
        """Return the columns of the arguments. What rolls or can fail runs only where needed."""
        first = self.column(term.args[0], frame)
        self.budget.spend(2 + frame.size * len(term.args) // CELLS_PER_UNIT)
        if term.op == "case" and len(term.args) == 3 and not (term.random or term.can_fail):
            return [first, *(self.column(arg, frame) for arg in term.args[1:])]
        self.budget.spend(frame.size // 3)
        if term.op == "case":
            places = places_of(first)
        else:
            places = {0: [p for p, count in enumerate(first) if as_table(count).values[-1] > 0]}
        nothing: Column = [None] * frame.size
        operands = [first, *[nothing] * (len(term.args) - 1)]
        for branch, own in sorted(places.items()):
            arg = term.args[1 + branch]
            values = self.column(arg, frame.part(own, arg.reads)) if own else ()
            if len(own) < frame.size:
                self.budget.spend(frame.size // CELLS_PER_UNIT)
                values = list(map(dict(zip(own, values, strict=True)).get, range(frame.size)))
            operands[1 + branch] = values
        return operands

    def _value(self, term: Term, row: tuple[Any, ...]) -> Any:
        if term.op == "apply":
            self.budget.spend(1)
            return self._function(term)(*row)
        if term.op == "ask":
            return self._answering.of_dice(row[0], term.data, row[1:])
        return known_pool(term, row, self.budget)

    def _function(self, term: Term) -> Any:
        return self._answering.function(term.data).function if type(term.data) is str else term.data

    def _odds(self, term: Term, row: tuple[Any, ...]) -> Any:
        budget = self.budget
        budget.spend(_UNITS_PER_TABLE)
        match term.op:
            case "ask":
                is_rolled = term.data.is_of_several and isinstance(row[0], tuple)
                pool = hands(row[0], budget) if is_rolled else as_pool(row[0])
                table = self._answering.of_roll(pool, term.data, row[1:])
                self.is_whole &= not table.cut
                return table
            case "sum":
                return self._sum(term, row)
            case "case":
                cases = [(ways, row[1 + int(branch)]) for branch, ways in as_table(row[0])]
                return self.mixed(term, cases, as_table(row[0]).cut)
            case "face":
                return faces(term, row, self.codes, budget)
            case "loop":
                from diceexpr_plugins._exact.chains.loops import last_rows

                return last_rows(term.data, row, self)
        if term.is_pool:
            return random_pool(term, row, self.codes, self.tolerance, budget)
        tables = list(map(as_table, row))
        match term.op:
            case "compare":
                return ops.compared(term.data, tables[0], tables[1], budget)
            case "product":
                return self._product(term, tables)
            case "max":
                return ops.highest(tables, budget)
            case "min":
                mirrored = {table: table.mirrored() for table in tables}
                return ops.highest([mirrored[table] for table in tables], budget).mirrored()
        if term.data is raised:  # Whatever was rolled has been checked.
            return tables[0]
        return ops.applied(self._function(term), tables, budget)

    def mixed(self, term: Term, cases: Sequence[tuple[int, Any]], cut: Exact) -> Any:
        if not term.is_pool:
            return mixed(cases, cut, self.budget)
        self.budget.check_table(len(cases), 8000)
        return either([(ways, as_pool(pool)) for ways, pool in cases], cut)

    def _sum(self, term: Term, row: tuple[Any, ...]) -> Table:
        factors, offset = term.data
        tables = [Table.constant(offset)] if offset else []
        for (factor, value), count in Counter(zip(factors, row, strict=True)).items():
            table = as_table(value) if count == 1 else copies(as_table(value), count, self.budget)
            tables.append(table if factor == 1 else ops.scaled(table, factor, self.budget))
        return added(tables, self.budget)

    def _product(self, term: Term, tables: Sequence[Table]) -> Table:
        result = tables[0]
        for symbol, operand, node in zip(term.data, tables[1:], term.at, strict=True):
            cut = result.cut + operand.cut
            if symbol != "*" and ops.truth(operand).values[0] == 0:
                raise zero_divisor(node)
            if symbol == "*" and len(result) == 1:
                result, operand = operand, result
            if symbol in ("*", "/") and len(operand) == 1:
                by: Exact = operand.values[0] if symbol == "*" else Fraction(1, operand.values[0])
                result = ops.scaled(result, by, self.budget).with_cut(cut)
            else:
                result = ops.combined(symbol, result, operand, self.budget)
            ops.pay_crowding(result, self.budget)
        return result


def _too_many(rolls: int, pool: Term) -> dx.LimitError:
    message = (
        f"This pool has at least {min(rolls, 10**15):,} different rolls, each a state of its own. "
        "Keep only what matters of it, such as a count or its highest die."
    )
    return dx.LimitError(message, at=pool.written, limit="work")


def _bytes(value: object) -> int:
    if isinstance(value, Table):
        return 400 + len(value.counts) * (40 + value.bits // 8)
    return 400 if isinstance(value, RandomPool) else 150
