"""Giving a name its cases: a number, the answers to its questions, or at worst its dice."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from operator import itemgetter
from typing import cast

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra.prices import with_forecast
from diceexpr_plugins._exact.algebra.sums import multisets_bound
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.algebra.tally import Mixture
from diceexpr_plugins._rules.nodes import NumberNode
from diceexpr_plugins._tables.cases import Cases, Evaluating, Row, Rows
from diceexpr_plugins._tables.formulas import Run, Scope, Value
from diceexpr_plugins._tables.pools import RandomPool, Reading
from diceexpr_plugins._tables.selected import every_roll, faces_of
from diceexpr_plugins._tables.uses import argument, arguments

Bindings = Sequence[tuple[str, dx.Expr]]
_UNITS_PER_CASE = 8


def let_cases(let: dx.Let, outer: Scope, evaluator: Evaluating) -> Cases:
    cases, body = Cases(outer, evaluator.budget), evaluator.formulas.of(let.body)
    used = frozenset().union(*map(evaluator.survey.names, let.children[len(let.bindings) :]))
    later = _UNITS_PER_CASE + (body.units * 3 // 2 if body and not let.given else 0)
    bind(cases, _bounds_first(let.bindings, evaluator), used, evaluator, later=later)
    if let.given is not None:
        cases.keep_where(let.given, evaluator)
    return cases


def _bounds_first(bindings: Bindings, evaluator: Evaluating) -> Bindings:
    """Return the bindings with `t` before `p` in `count(p, >=t)`, if `t` waits for no other."""
    survey, own = evaluator.survey, dict(bindings)
    asked = (question for name in own for question in survey.questions.get(name) or ())
    bounds = {name for each in asked for part in arguments(each) for name in survey.names(part)}
    ready = {
        n for n in bounds & survey.scalars & own.keys() if survey.names(own[n]).isdisjoint(own)
    }
    return sorted(bindings, key=lambda binding: binding[0] not in ready)


def bind(
    cases: Cases,
    bindings: Bindings,
    used: Collection[str],
    evaluator: Evaluating,
    *,
    stale: Collection[str] = (),
    later: int = 0,
) -> None:
    """Bind each name in turn, and keep those that are `used` afterwards.

    A question cannot be settled in advance if it has a name that is `stale` by the time it is put.
    """
    survey = evaluator.survey
    last_use = {n: place for place, (_, v) in enumerate(bindings) for n in survey.names(v)}
    last_use |= dict.fromkeys(used, len(bindings))
    pending = []
    for place, (name, value) in enumerate(bindings):
        formula = evaluator.formulas.of(value) if name in survey.scalars else None
        pending += [(name, formula)] if formula else []
        is_last = place == len(bindings) - 1
        if pending and (is_last or not formula):
            names = (*cases.names, *dict(pending))
            cases.assign(
                pending, {n for n in names if last_use.get(n, -1) >= place + bool(formula)}
            )
            pending = []
        if not formula:
            live = {each for each in (*cases.names, name) if last_use.get(each, -1) > place}
            rows = _Binding(name, value, name in live, evaluator, stale)
            cases.extend([name] * (name in live), rows, live, later * is_last)


class _Binding:
    """Call it for what one name can hold in a scope."""

    def __init__(
        self,
        name: str,
        value: dx.Expr,
        is_live: bool,
        evaluator: Evaluating,
        stale: Collection[str],
    ) -> None:
        self._name, self._value, self._is_live = name, value, is_live
        self._evaluator, self._stale = evaluator, stale
        self._budget, names = evaluator.budget, evaluator.survey.names
        self._is_scalar = name in evaluator.survey.scalars
        self._asked = None if self._is_scalar else evaluator.survey.questions[name]
        self._needs = names(value).union(*(names(each) - {name} for each in self._asked or ()))
        self._last: tuple[object, Rows] | None = None

    def __call__(self, scope: Scope) -> Rows:
        inputs = [scope.get(each) for each in self._needs]
        if self._last is None or self._last[0] != inputs:
            # A name that is never used is still rolled, so that its errors are not skipped.
            values, table = self._values(scope)
            rows = [(value,) for value in values] if self._is_live else [()] * len(table)
            self._last = inputs, Rows(rows, table.counts, table.total, table.cut)
        return self._last[1]

    def _values(self, scope: Scope) -> tuple[Iterable[Value], Table]:
        if self._is_scalar:
            table = self._evaluator.table(self._value, scope)
            return table.values, table
        pool = self._evaluator.pool(self._value, scope)
        if self._asked is not None:
            # A question that fails may be in a branch that is only reached when it has an answer.
            with suppress(dx.DiceValueError):
                if answers := self._answers(list(self._asked), pool, scope):
                    return answers
        return every_roll(pool, self._budget)

    def _answers(
        self, asked: list[dx.Expr], pool: RandomPool, scope: Scope
    ) -> tuple[Iterable[Value], Table] | None:
        """Return None if some question cannot be settled before the dice are known."""
        survey, formulas = self._evaluator.survey, self._evaluator.formulas
        pivots: set[dx.Expr] = set()
        for question in asked:
            parts = arguments(question)
            names = question.parameters if isinstance(question, dx.Loop) else survey.names(question)
            is_known = all(n in scope and n not in self._stale for n in names if n != self._name)
            if not (is_known and formulas.of(question)):
                return None
            inner = (n for part in parts if self._name in survey.names(part) for n in part.walk())
            pivots.update(n for n in inner if n.children and survey.subject(n) == self._name)
            if any(_uses_total(part, self._name) for part in parts):
                return None
        from diceexpr_plugins._tables.questions import joint_answers

        if not pivots:
            fewest = pool.sizes()[0]
            return joint_answers(
                pool, [formulas.asking(q, scope, fewest) for q in asked], self._budget
            )
        if not all(isinstance(pivot, dx.Extreme | dx.Nth) for pivot in pivots):
            return None
        return self._by_pivots(asked, sorted(map(asked.index, pivots)), pool, scope)

    def _by_pivots(
        self, asked: list[dx.Expr], places: list[int], pool: RandomPool, scope: Scope
    ) -> tuple[Iterable[Value], Table] | None:
        """Answer `count(p, ==max(p))`: guess each die that others ask about, and check it."""
        from diceexpr_plugins._tables.questions import joint_answers

        budget, formulas = self._budget, self._evaluator.formulas
        faces, (fewest, most) = len(faces_of(pool, budget)), pool.sizes()
        if multisets_bound(faces, most) <= 5 * faces ** (1 + len(places)):
            return None  # Listing the rolls is quicker.
        if any(self._name in self._evaluator.survey.names(argument(asked[at])) for at in places):
            return None
        pivots = [cast(Reading, formulas.asking(asked[at], scope, fewest)) for at in places]
        mixture: Mixture[Row] = Mixture(budget)
        worst: Exact = 0
        for dice in with_forecast(list(joint_answers(pool, pivots, budget)[0]), budget):
            guesses = dict(zip(places, dice, strict=True))
            guessed = {**scope, self._name: tuple(guesses.get(n, 0) for n in range(len(asked)))}
            questions = [formulas.asking(question, guessed, fewest) for question in asked]
            for place, pivot in zip(places, pivots, strict=True):
                questions[place] = pivot._replace(score=partial(_is_face, guesses[place]))
            rows, table = joint_answers(pool, questions, budget)
            right = {
                tuple(guesses.get(*each) for each in enumerate(row)): ways
                for row, ways in zip(rows, table.counts, strict=True)
                if all(row[place] for place in places)
            }
            mixture.add_rows(1, right, list(right.values()), table.total)
            worst = max(worst, table.cut)
        return cast(Iterable[Value], mixture.counts), Table.listing(mixture.counts, worst)


def _is_face(face: Exact, die: Exact) -> int:
    return int(die == face)


def _uses_total(part: dx.Expr, name: str) -> bool:
    """Say whether a part has a name anywhere but as the pool of `max`, `min` or `nth`."""
    if isinstance(part, dx.Extreme | dx.Nth) and isinstance(part.pool, dx.Name):
        return any(_uses_total(child, name) for child in part.children[1:])
    return part == dx.Name(name) or any(_uses_total(child, name) for child in part.children)


class Inputs:
    """Call it for all that some nodes take from a scope: `min(a, 3)`, say, and not `a` itself.

    Their tables can be remembered by that. Risk has six distinct throws, however many armies.
    """

    def __init__(self, nodes: Iterable[dx.Expr], scope: Scope, evaluator: Evaluating) -> None:
        survey, self._budget = evaluator.survey, evaluator.budget
        self._runs: list[Run] = []
        self._units = 2
        stack = [(node, True) for node in nodes]
        while stack:
            node, as_pool = stack.pop()
            outer = [name in scope for name in survey.names(node)]
            is_number = not as_pool or isinstance(node, NumberNode)
            if isinstance(node, dx.Name) and any(outer):
                self._runs.append(cast(Run, itemgetter(node.name)))
            elif (
                any(outer) and all(outer) and is_number and (formula := evaluator.formulas.of(node))
            ):
                self._runs.append(formula.run)
                self._units += formula.units + 1
            elif any(outer):
                stack += survey.parts(node, as_pool)

    def __call__(self, scope: Scope) -> tuple[object, ...]:
        self._budget.spend(self._units)
        values: list[object] = []
        for run in self._runs:
            try:
                values.append(run(scope))
            except dx.DiceValueError:
                values.append(None)  # It is refused only if its branch is reached.
        return tuple(values)
