"""The cases of some bindings: what their names can hold together, and in how many ways."""

from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, Protocol

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.operations import truth
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.algebra.tally import Mixture, Tally
from diceexpr_plugins._tables.formulas import Formula, Formulas, Scope, Value
from diceexpr_plugins._tables.pools import RandomPool
from diceexpr_plugins._tables.uses import Survey
from diceexpr_plugins._tables.words import Codes

Row = tuple[Value, ...]
_BITS_PER_NAME = 700


class Evaluating(Protocol):
    """What bindings and loops need of the evaluator."""

    budget: dx.Budget
    codes: Codes
    formulas: Formulas
    survey: Survey
    tolerance: Fraction

    def table(self, node: dx.Expr, scope: Scope) -> Table: ...
    def pool(self, node: dx.Expr, scope: Scope) -> RandomPool: ...


class Rows(NamedTuple):
    """What some new names can hold, with the ways to each row."""

    rows: Sequence[Row]
    counts: Sequence[int]
    total: int
    cut: Exact


class Cases:
    """Iterate over it for each case's weight and scope. `cut` is that of the weights."""

    def __init__(self, outer: Scope, budget: dx.Budget) -> None:
        self.names: list[str] = []
        self.weights: dict[Row, int] = {(): 1}
        self.cut: Exact = 0
        self._outer = outer
        self._budget = budget

    def __len__(self) -> int:
        return len(self.weights)

    def __iter__(self) -> Iterator[tuple[int, Scope]]:
        names, outer = self.names, self._outer
        self._budget.spend(len(self) * (6 + (len(outer) + len(names)) // 8))
        for held, weight in prices.with_forecast(self.weights.items(), self._budget):
            scope = dict(zip(names, held))  # noqa: B905 (`strict` is slow, and this is hot)
            yield weight, {**outer, **scope} if outer else scope

    def rows(self) -> Rows:
        counts = list(self.weights.values())
        return Rows(list(self.weights), counts, sum(counts), self.cut)

    def extend(
        self,
        new: Sequence[str],
        rows_for: Callable[[Scope], Rows],
        live: Collection[str],
        later: int = 0,
    ) -> None:
        """Bind new names in each case, and forget any that is not `live`, so that cases merge.

        `later` is the least that each case will go on to cost.
        """
        mixture: Mixture[Row] = Mixture(self._budget)
        earlier = [name for name in self.names if name in live and name not in new]
        width = len(earlier) + len(new)
        worst: Exact = 0
        for weight, scope in self:
            rows, counts, total, cut = rows_for(scope)
            if not mixture.counts:
                each = 1 + later if new and len(earlier) == len(self.names) else 1
                prices.require(len(self) * len(counts) * each, self._budget)
            if earlier:
                kept = tuple([scope[name] for name in earlier])
                rows = [kept + row for row in rows]
            self._budget.spend(len(rows) * (1 + width // 4))
            mixture.add_rows(weight, rows, counts, total, _BITS_PER_NAME * width)
            worst = max(worst, cut)
        self.names, self.weights = [*earlier, *new], mixture.counts
        self.cut += worst

    def assign(self, formulas: Sequence[tuple[str, Formula]], live: Collection[str]) -> None:
        """Bind names that take no roll, in order."""
        names = [name for name in dict.fromkeys([*self.names, *dict(formulas)]) if name in live]
        self._budget.spend(len(self) * sum(formula.units + 1 for _, formula in formulas))
        weights: Tally[Row] = Tally(self._budget)
        for weight, before in self:
            scope = dict(before)
            for name, formula in formulas:
                scope[name] = formula.run(scope)
            weights[tuple([scope[name] for name in names])] += weight
        self.names, self.weights = names, weights

    def keep_where(self, given: dx.Expr, evaluator: Evaluating) -> None:
        mixture: Mixture[Row | None] = Mixture(self._budget)
        worst: Exact = 0
        for held, (weight, scope) in zip(self.weights, self, strict=True):
            verdict = truth(evaluator.table(given, scope))
            rows = [held if passed else None for passed in verdict.values]
            mixture.add_rows(weight, rows, verdict.counts, verdict.total)
            worst = max(worst, verdict.cut)
        self.weights = {held: ways for held, ways in mixture.counts.items() if held is not None}
        self.cut += worst
        if not self.weights:
            if not self.cut:
                raise dx.DiceValueError("This 'given' never holds.", at=given)
            message = (
                "This 'given' does not hold anywhere in the table, which stops where an endless "
                "explosion gets rarer than 1e-12. Cap the explosion, as in 1d6!limit50."
            )
            raise dx.LimitError(message, at=given)
        if self.cut:
            # Conditioning magnifies an error by at most one over the chance of the condition.
            self.cut *= Fraction(sum(mixture.counts.values()), sum(self.weights.values()))
