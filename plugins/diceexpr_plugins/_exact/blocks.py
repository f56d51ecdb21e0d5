"""Carrying out a block's steps, for many values of its parameters at once."""

from collections.abc import Iterable, Sequence
from itertools import chain
from math import inf, lcm
from operator import mul
from typing import Any, Protocol

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.table import Table, rounded_up
from diceexpr_plugins._exact.columns import CELLS_PER_UNIT, Column, Frame, repeated, rows_of
from diceexpr_plugins._ir.terms import Block, Step, Term, Variable

_CASE = Variable("case")
"""Which values of the parameters a row started from."""


class Evaluating(Protocol):
    budget: dx.Budget

    def column(self, term: Term, frame: Frame) -> Column: ...

    def tables(self, term: Term, frame: Frame, most: float = inf) -> Sequence[Table]:
        """Return a term's table in each case. A pool's rolls, up to `most`, are listed."""

    def mixed(self, term: Term, cases: Sequence[tuple[int, Any]], cut: Exact) -> Any: ...


def settled(block: Block, frame: Frame, evaluator: Evaluating) -> Column:
    """Return the values of a block that rolls nothing."""
    for variable, roll, kept in block.steps:
        frame.columns[variable] = evaluator.column(roll, frame)
        frame.columns.update({name: evaluator.column(term, frame) for name, term in kept.items()})
    return evaluator.column(block.body, frame)


def rolled(term: Term, starts: Sequence[tuple[Any, ...]], evaluator: Evaluating) -> list[Any]:
    """Return the odds of a block for each row of its parameters."""
    block: Block = term.data
    cases = Cases(term, starts, evaluator)
    parts: list[list[tuple[int, Any]]] = [[] for _ in starts]
    values = evaluator.column(block.body, cases.frame)
    evaluator.budget.spend(len(values) // 4 + 5 * len(starts))
    for case, pair in zip(
        cases.frame.columns[_CASE], zip(cases.weights, values, strict=True), strict=True
    ):
        parts[case].append(pair)
    return [evaluator.mixed(term, part, cut) for part, cut in zip(parts, cases.cuts, strict=True)]


class Cases:
    """The rows of what is known after a block's steps, each with its ways."""

    def __init__(
        self, term: Term, starts: Sequence[tuple[Any, ...]], evaluator: Evaluating
    ) -> None:
        block: Block = term.data
        self._evaluator, self._budget = evaluator, evaluator.budget
        self.frame = Frame.of(block.parameters, starts)
        self.frame.columns[_CASE] = range(len(starts))
        self.weights: Sequence[int] = [1] * len(starts)
        self.cuts: list[Exact] = [0] * len(starts)
        self._bits = 0
        for step in prices.with_forecast(block.steps, self._budget):
            self._take(step)
        if block.fails is not None:
            self._keep_where_not(block.fails, term.at)

    def _take(self, step: Step) -> None:
        variable, roll, kept = step
        frame, budget, column = self.frame, self._budget, self._evaluator.column
        parts: Iterable[tuple[Frame, Iterable[int]]]
        if roll.random:
            parts = self._spread(variable, self._evaluator.tables(roll, frame), kept.values())
        else:
            frame.columns[variable] = column(roll, frame)
            parts = [(frame, self.weights)]
        merged: dict[tuple[Any, ...], int] = {}
        for part, weights in parts:
            columns = [part.columns[_CASE], *(column(term, part) for term in kept.values())]
            for row, ways in zip(rows_of(columns, part.size), weights, strict=True):
                merged[row] = merged.get(row, 0) + ways
            budget.check_table(len(merged), self._bits + 100 * len(kept))
        self.frame, self.weights = Frame.of([_CASE, *kept], list(merged)), list(merged.values())

    def _spread(
        self, variable: Variable, tables: Sequence[Table], kept: Iterable[Term]
    ) -> Iterable[tuple[Frame, Iterable[int]]]:
        budget, distinct = self._budget, set(tables)
        if any(table.cut for table in distinct):
            self._add_cuts(tables)
        scale = lcm(*(table.total for table in distinct))
        names = {_CASE, *(name for term in kept for name in term.reads)}
        cells = sum(map(len, tables))
        budget.spend(10 + len(tables) + cells * (2 + len(names)) // CELLS_PER_UNIT)
        budget.spend(prices.products(cells, self._bits, scale.bit_length()))
        self._bits += scale.bit_length()
        budget.check_bits(self._bits)
        weights = [w * (scale // t.total) for w, t in zip(self.weights, tables, strict=True)]
        before = budget.work_left
        for part, frame in self.frame.spread(variable, tables, names):
            counts = [table.counts for table in tables[part]]
            yield frame, map(mul, repeated(weights[part], map(len, counts)), chain(*counts))
            if not part.start:  # The first cases show the price of the rest.
                prices.require(
                    (before - budget.work_left) * (cells // (frame.size or 1) - 1) * 3 // 4, budget
                )

    def _add_cuts(self, tables: Sequence[Table]) -> None:
        shares: dict[int, dict[Table, int]] = {}
        for case, ways, table in zip(self.frame.columns[_CASE], self.weights, tables, strict=True):
            own = shares.setdefault(case, {})
            own[table] = own.get(table, 0) + ways
        for case, own in shares.items():
            total = sum(own.values())
            self._budget.spend(10 * len(own))
            self.cuts[case] += sum(t.cut * rounded_up(n, total) for t, n in own.items() if t.cut)

    def _keep_where_not(self, fails: Term, given: dx.Expr) -> None:
        verdicts = self._evaluator.column(fails, self.frame)
        totals, passes = [0] * len(self.cuts), [0] * len(self.cuts)
        for case, ways, failed in zip(
            self.frame.columns[_CASE], self.weights, verdicts, strict=True
        ):
            totals[case] += ways
            passes[case] += 0 if failed else ways
        for case, cut in enumerate(self.cuts):
            if not passes[case]:
                raise _never_holds(given, is_cut=bool(cut))
            # Conditioning magnifies an error by at most one over the chance of the condition.
            self.cuts[case] = cut and cut * rounded_up(totals[case], passes[case])
        places = [place for place, failed in enumerate(verdicts) if not failed]
        self.frame = self.frame.part(places, self.frame.columns)
        self.weights = [self.weights[place] for place in places]


def _never_holds(given: dx.Expr, *, is_cut: bool) -> dx.DiceError:
    if not is_cut:
        return dx.DiceValueError("This 'given' never holds.", at=given)
    message = (
        "This 'given' does not hold anywhere in the table, which stops where an endless "
        "explosion gets rarer than 1e-12. Cap the explosion, as in 1d6!limit50."
    )
    return dx.LimitError(message, at=given)
