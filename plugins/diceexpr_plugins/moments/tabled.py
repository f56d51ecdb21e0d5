"""The figures of a term that has no formula, from its table, if that is close enough to tell."""

from contextlib import suppress
from fractions import Fraction
from math import inf
from typing import Any

import diceexpr as dx
from diceexpr_plugins._exact.algebra import operations
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.evaluator import Evaluator
from diceexpr_plugins._exact.solver import LARGEST_CUT, closely
from diceexpr_plugins._ir.terms import Term
from diceexpr_plugins._ir.words import Codes
from diceexpr_plugins.moments.figures import Figures
from diceexpr_plugins.moments.intervals import Extended, Interval
from diceexpr_plugins.moments.outer import OuterBounds
from diceexpr_plugins.moments.tails import magnitude

_CLOSE = Fraction(1, 10**6)
"""The error that a mean or a variance may have, as a share of itself or of 1."""


class NotKnownError(Exception):
    """The rare outcomes that a table leaves out could change its mean or its variance."""

    def __init__(self, term: Term, reach: Interval) -> None:
        self.term, self.reach = term, reach


class Tabler:
    def __init__(self, engine: dx.Engine, codes: Codes, outer: OuterBounds) -> None:
        self._engine, self._codes, self._outer = engine, codes, outer

    def value(self, term: Term) -> Any:
        """Return the value of a term that rolls nothing."""
        return term.data if term.op == "constant" else self.table(term).values[0]

    def table(self, term: Term) -> Table:
        return self._tabled(term, LARGEST_CUT)[0]

    def _tabled(self, term: Term, cut: Fraction) -> tuple[Table, Evaluator]:
        try:
            return closely(lambda each: (each.table(term), each), self._engine, self._codes, cut)
        except dx.LimitError as error:
            message = f"diceexpr knows no formula for this, so it needs a table. {error.message}"
            raise dx.LimitError(message, at=_written(term), limit=error.limit) from None

    def figures(self, term: Term) -> Figures:
        table, evaluator = self._tabled(term, LARGEST_CUT)
        reach = Interval.of(table.values[0], table.values[-1])
        if not table.cut or evaluator.is_whole:
            return counted(table, reach, self._engine.budget)
        reach = self._outer.of(term).confirmed(table.values[0], table.values[-1])
        if reach.low.value == reach.high.value:  # Then nothing beyond the cut can differ.
            return Figures.constant(table.values[0])
        figures = counted(table, reach, self._engine.budget)
        if (cut := self._cut_needed(term, table, figures)) >= table.cut:
            return figures
        with suppress(dx.LimitError):
            if cut:
                table, _ = self._tabled(term, cut / 100)
                figures = counted(table, reach, self._engine.budget)
                if self._cut_needed(term, table, figures) >= table.cut:
                    return figures
        raise NotKnownError(term, reach)

    def _cut_needed(self, term: Term, table: Table, figures: Figures) -> Fraction:
        """Return a cut so small that the figures would be close; 0 if none is known."""
        low, high = figures.range.low.value, figures.range.high.value
        span: Extended = 2 * magnitude(term, table, self._engine.budget) if table.cut else 1
        if not isinstance(low, float) and not isinstance(high, float):
            span = min(span, high - low)
        if span == inf:
            return Fraction()
        reach = Fraction(span)
        return _CLOSE * min(
            max(abs(Fraction(figures.mean)), 1) / reach,
            max(Fraction(figures.variance), 1) / reach**2,
        )


def counted(table: Table, reach: Interval, budget: dx.Budget) -> Figures:
    """Return the figures of a table's own counts."""
    operations.pay_summary(table, budget)
    own = dx.Distribution(dict(table))
    assert own.mean is not None
    assert own.variance is not None
    return Figures(own.mean, own.variance, reach, table.whole and not table.cut, not table.cut)


def _written(term: Term) -> dx.Expr | None:
    """Return a node to point to: the term's own, or that of its first roll."""
    if isinstance(term.at, dx.Expr):
        return term.at
    return next(filter(None, map(_written, term.args)), None)
