"""The figures of a term that has no formula, from its table."""

from dataclasses import replace
from fractions import Fraction
from math import ceil
from typing import Any

import diceexpr as dx
from diceexpr_plugins._exact.algebra import operations
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.evaluator import Evaluator
from diceexpr_plugins._exact.solver import closely
from diceexpr_plugins._exact.tails import magnitude
from diceexpr_plugins._ir.terms import Term
from diceexpr_plugins._ir.words import Codes
from diceexpr_plugins.moments.figures import Figures
from diceexpr_plugins.moments.intervals import Interval
from diceexpr_plugins.moments.outer import OuterBounds


class NotKnownError(Exception):
    """There is no bound on the rare outcomes that a table leaves out."""


class Tabler:
    def __init__(self, engine: dx.Engine, codes: Codes, outer: OuterBounds, cut: Fraction) -> None:
        self._cut = cut
        self._engine, self._codes, self._outer = engine, codes, outer

    def value(self, term: Term) -> Any:
        """Return the value of a term that rolls nothing."""
        return term.data if term.op == "constant" else self.table(term).values[0]

    def table(self, term: Term) -> Table:
        return self._tabled(term)[0]

    def _tabled(self, term: Term) -> tuple[Table, Evaluator]:
        def work(tolerance: Fraction) -> tuple[Table, Evaluator]:
            evaluator = Evaluator(self._engine, self._codes, tolerance)
            return evaluator.table(term), evaluator

        try:
            return closely(work, self._cut / 10)
        except dx.LimitError as error:
            message = f"diceexpr knows no formula for this, so it needs a table. {error.message}"
            raise dx.LimitError(message, at=term.written, limit=error.limit) from None

    def figures(self, term: Term) -> Figures:
        table, evaluator = self._tabled(term)
        budget, reach = self._engine.budget, Interval.of(table.values[0], table.values[-1])
        if not table.cut or evaluator.is_whole:
            return counted(table, reach, budget)
        reach = self._outer.of(term).confirmed(table.values[0], table.values[-1])
        if reach.low.value == reach.high.value:  # Then nothing beyond the cut can differ.
            return Figures.constant(table.values[0])
        top = max(-table.values[0], table.values[-1])
        bounds = max(-reach.low.value, reach.high.value), magnitude(term, table.cut, top, budget)
        if isinstance(beyond := min(bounds), float):
            raise NotKnownError
        return replace(counted(table, reach, budget), beyond=2 * ceil(beyond))


def counted(table: Table, reach: Interval, budget: dx.Budget) -> Figures:
    """Return the figures of a table's own counts."""
    operations.pay_summary(table, budget)
    own = dx.Distribution(dict(table))
    assert own.mean is not None
    assert own.variance is not None
    beyond = 2 + 2 * int(max(-table.values[0], table.values[-1])) if table.cut else 0
    return Figures(own.mean, own.variance, reach, table.whole and not table.cut, table.cut, beyond)
