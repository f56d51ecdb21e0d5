"""Parts of a tree that roll no dice, compiled once, since a `let` runs them for every case."""

from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple, cast

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra.ranks import face
from diceexpr_plugins._rules.arithmetic import COMPARISONS, as_rank, calculate, zero_divisor
from diceexpr_plugins._rules.chains import clamped, selections
from diceexpr_plugins._rules.nodes import ArithmeticNode
from diceexpr_plugins._tables.folds import SET_FOLDS, Fold
from diceexpr_plugins._tables.pools import Reading
from diceexpr_plugins._tables.selected import Known
from diceexpr_plugins._tables.uses import Survey, argument, arguments
from diceexpr_plugins._tables.words import Codes

Value = Exact | tuple[Exact, ...] | Known
"""What a name holds in one case: a number, the answers to its questions, or else its dice."""
Scope = Mapping[str, Value]
Run = Callable[[Scope], Exact]

_COMBINING = ArithmeticNode | dx.Label | dx.If | dx.Lookup | dx.Record | dx.Pool


class Formula(NamedTuple):
    run: Run
    units: int


class Formulas:
    def __init__(self, survey: Survey, codes: Codes, budget: dx.Budget) -> None:
        self._survey = survey
        self._codes = codes
        self._budget = budget
        self._compiled: dict[int, tuple[dx.Expr, Formula | None]] = {}

    def of(self, node: dx.Expr) -> Formula | None:
        """Return a node's formula, or None if it has dice or pools to work out."""
        if id(node) not in self._compiled:
            # Keeping the node keeps its id from being used again.
            self._compiled[id(node)] = node, self._compile(node)
        return self._compiled[id(node)][1]

    def asking(self, question: dx.Expr, scope: Scope, fewest: int) -> Reading | Fold:
        """Return how to answer a question whose other parts are formulas, given the least size."""
        if isinstance(question, dx.Loop):
            return self._fold(question, scope)
        return self.asking_with(question, self._run(argument(question))(scope), fewest)

    def asking_with(self, question: dx.Expr, value: Exact, fewest: int) -> Reading | Fold:
        """Return how to answer a question, for one value of its argument."""
        match question:
            case dx.Count(_, symbol, bound):
                if self._codes.gives_words(bound):
                    return Reading(self._codes.score(symbol, value))
                passes = COMPARISONS[symbol]
                return Reading(lambda die: int(passes(die, value)))
            case dx.Nth():
                rank = as_rank(value, fewest, question)
                return Reading(face, (dx.Select("kh", rank), dx.Select("kl", 1)))
            case dx.Extreme(which):
                as_rank(1, fewest, question)
                return Reading(face, (dx.Select("kh" if which == "max" else "kl", 1),))
            case dx.Pool(_, modifiers):
                return Reading(lambda die: clamped(die, modifiers), selections(modifiers))
            case dx.Call():
                return SET_FOLDS[self._survey.set_function(question)](value)
        return Reading(face)

    def _run(self, node: dx.Expr) -> Run:
        return cast(Formula, self.of(node)).run

    def _compile(self, node: dx.Expr) -> Formula | None:
        if isinstance(node, dx.Number | dx.Word):
            value = node.value if isinstance(node, dx.Number) else self._codes.of_word[node.text]
            return Formula(lambda _: value, 0)
        name = self._survey.subject(node)
        if name is None and not isinstance(node, _COMBINING):
            return None
        parts = []
        for child in node.children if name is None else arguments(node):
            if (part := self.of(child)) is None:
                return None
            parts.append(part)
        units = sum(part.units for part in parts)
        if name is not None:
            return Formula(self._question(node, name), 0 if isinstance(node, dx.Loop) else units)
        run = self._combine(node, [part.run for part in parts])
        if isinstance(node, dx.Lookup):  # Only one row is run.
            return run and Formula(run, 3 + parts[0].units + max(p.units for p in parts[1:]))
        return run and Formula(run, units + len(parts))

    def _question(self, node: dx.Expr, name: str) -> Run:
        if name in self._survey.scalars and isinstance(node, dx.Name):
            return cast(Run, itemgetter(name))
        place, budget = (self._survey.questions[name] or {}).get(node, -1), self._budget

        def answer(scope: Scope) -> Exact:
            held = scope[name]
            if isinstance(held, tuple):
                return held[place]
            known = held if isinstance(held, Known) else Known((held,))
            asked = self.asking(node, scope, len(known.dice))
            if isinstance(asked, Reading):
                return known.answer(asked, budget)
            budget.spend(5 + 2 * len(known.dice))
            return asked.over(known.dice)

        return answer

    def _fold(self, loop: dx.Loop, outer: Scope) -> Fold:
        """Return a `for` loop with no dice of its own as a question of its pool."""
        names, steps = list(dict(loop.state)), [(n, self._run(v)) for n, v in loop.step]
        until, result = loop.until and self._run(loop.until), self._run(loop.result)
        units = 5 + sum(cast(Formula, self.of(part)).units + 1 for part in arguments(loop))
        self._budget.spend(units)
        first = dict(outer)
        for name, value in loop.state:
            first[name] = self._run(value)(first)

        def step(state: tuple[Exact, ...], shown: Exact, count: int) -> tuple[Value, ...]:
            if not count:
                return state
            self._budget.spend(units)
            scope = {
                **outer,
                **dict(zip((*names, *loop.names), (*state, shown, count), strict=True)),
            }
            for name, run in () if until and until(scope) else steps:
                scope[name] = run(scope)
            return tuple(scope[name] for name in names)

        return Fold(
            tuple(first[name] for name in names),
            step,
            lambda state: result({**outer, **dict(zip(names, state, strict=True))}),
        )

    def _combine(self, node: dx.Expr, parts: Sequence[Run]) -> Run | None:
        match node, parts:
            case dx.Label(), [only]:
                return only
            case dx.Negate(), [only]:
                return lambda scope: -only(scope)
            case dx.Not(), [only]:
                return lambda scope: int(not only(scope))
            case dx.Compare(_, symbol), [left, right]:
                holds = COMPARISONS[symbol]
                return lambda scope: 1 if holds(left(scope), right(scope)) else 0
            case dx.If(), [condition, then, otherwise]:
                return lambda scope: then(scope) if condition(scope) else otherwise(scope)
            case dx.Lookup() as lookup, [subject, *rows]:
                return lambda scope: rows[lookup.place(subject(scope))](scope)
            case dx.Record(), _:
                code = self._codes.of_record
                return lambda scope: code(tuple([part(scope) for part in parts]))
            case dx.Logic(word), _:
                return _short_circuit(parts, decisive=word == "or")
            case dx.Sum(terms) | dx.Pool(terms, ()), _:
                return self._chain(["+"] * (len(parts) - 1), terms, parts)
            case dx.Product(factors, symbols), _:
                return self._chain(symbols, factors, parts)
            case dx.Call("min" | "max" as name), _:  # Reserved names, so their meaning is known.
                extreme = min if name == "min" else max
                return lambda scope: extreme([part(scope) for part in parts])
            case dx.Call(name), _ if isinstance(
                called := self._survey.functions[name], dx.Function
            ):
                return lambda scope: called.function(*[part(scope) for part in parts])
        return None

    def _chain(self, symbols: Sequence[str], nodes: Sequence[dx.Expr], parts: Sequence[Run]) -> Run:
        steps, budget = list(zip(symbols, nodes[1:], parts[1:], strict=True)), self._budget

        def run(scope: Scope) -> Exact:
            result = parts[0](scope)
            for symbol, node, part in steps:
                operand = part(scope)
                if not operand and symbol not in "+*":
                    raise zero_divisor(node)
                result = calculate(symbol, result, operand, budget)
            return result

        return run


def _short_circuit(parts: Sequence[Run], *, decisive: bool) -> Run:
    def run(scope: Scope) -> int:
        for part in parts:
            if bool(part(scope)) is decisive:
                return int(decisive)
        return int(not decisive)

    return run
