"""Compiling a loop's step once: to a chain of stages, or for `for` to a fold."""

from collections.abc import Iterable, Sequence
from functools import partial

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._ir import flows, forms, questions
from diceexpr_plugins._ir.compiler import Compiler, Scope
from diceexpr_plugins._ir.counters import counters
from diceexpr_plugins._ir.eliminate import eliminate
from diceexpr_plugins._ir.flows import Branch, Chain, Flow, Stage
from diceexpr_plugins._ir.hoisting import Hoisting
from diceexpr_plugins._ir.terms import ONE, POOL, ZERO, Bindings, Kind, Term, Variable, applied, item, row


def looped(compiler: Compiler, loop: dx.Loop, outer: Scope) -> Scope:
    """Return the scope of a loop's result."""
    return _passed(compiler, loop, outer) if loop.pools else _chained(compiler, loop, outer)


class State:
    """The variables of a loop's state, and the scope that its test and its step start from."""

    def __init__(
        self, compiler: Compiler, loop: dx.Loop, first: Scope, counted: Sequence[str]
    ) -> None:
        self._compiler, self.counted = compiler, counted
        self.variables = {
            name: Variable(name, is_pool=compiler.is_pool(value))
            for name, value in loop.state
            if name not in counted
        }
        self.scope = Scope(
            {**first.terms, **self.variables, **dict.fromkeys(counted, ZERO)}, first.shapes
        )

    def values(self, scope: Scope) -> Bindings:
        return {v: self._value(name, scope, v.is_pool) for name, v in self.variables.items()}

    def gains(self, scope: Scope) -> list[Term]:
        return [self._value(name, scope, False) for name in self.counted]

    def _value(self, name: str, scope: Scope, as_pool: bool) -> Term:
        return self._compiler.value(dx.Name(name), scope, as_pool=as_pool)


def countable(compiler: Compiler, loop: dx.Loop, first: Scope) -> list[str]:
    starts = dict(loop.state)
    return [n for n in counters(loop) if not first.shapes[n] and not compiler.is_pool(starts[n])]


def _bound(compiler: Compiler, bindings: Iterable[tuple[str, dx.Expr]], scope: Scope) -> Scope:
    for name, value in bindings:
        scope = compiler.bind(name, value, scope)
    return scope


def _stops(compiler: Compiler, loop: dx.Loop, scope: Scope) -> Term:
    return forms.truth(compiler.number(loop.until, scope), compiler.budget) if loop.until else ZERO


def _with_results(scope: Scope, names: Iterable[str], last: Variable, state: State) -> Scope:
    for place, name in enumerate(names):
        is_pool = name in state.variables and state.variables[name].is_pool
        scope = scope.plus(name, item(last, place, is_pool=is_pool), scope.shapes[name])
    return scope


def _chained(compiler: Compiler, loop: dx.Loop, outer: Scope) -> Scope:
    budget = compiler.budget
    with compiler.opened() as starting:
        first = _bound(compiler, loop.state, outer)
        state = State(compiler, loop, first, countable(compiler, loop, first))
        rounds = []
        if loop.times:
            times = compiler.number(loop.times, first)
            rounds = [compiler.named(applied(partial(_as_times, loop), [times], can_fail=True))]
    with compiler.opened() as testing:
        stops = compiler.known(_stops(compiler, loop, state.scope))
    with compiler.opened() as stepping:
        after = _bound(compiler, loop.step, state.scope)
    if rounds and not loop.until and not state.variables and len(state.counted) == 1:
        # With no state to carry, the steps are copies of one roll.
        each = eliminate(stepping, state.gains(after)[0], budget)
        copies = Term("copies", (rounds[0], each), None, Kind(rolls=True, is_pool=True), loop)
        total = forms.linear([(1, state.gains(first)[0]), (1, questions.total(copies, budget))], budget)
        return first.plus(state.counted[0], compiler.named(eliminate(starting, total, budget)))

    hoist = Hoisting({*starting, *testing, *stepping, *state.variables.values()})

    def closed(bindings: Bindings, *, is_sure: bool = False) -> Bindings:
        return {name: hoist(term, is_sure=is_sure) for name, term in bindings.items()}

    starting, testing, stepping = closed(starting, is_sure=True), closed(testing), closed(stepping)
    stops = hoist(stops, is_sure=False)
    firsts, nexts = closed(state.values(first)), closed(state.values(after))
    read = loop.result.parameters
    counted = [name for name in state.counted if name in read]
    state.counted = counted
    begun, gains = ([hoist(t, is_sure=False) for t in state.gains(s)] for s in (first, after))

    ending = {name: variable for name, variable in state.variables.items() if name in read}
    end = Stage(tuple(ending.values()))
    terms = [stops, *testing.values(), *stepping.values(), *nexts.values(), *gains]
    live = flows.read_by([*rounds, *ending.values(), *terms])
    head = Stage(tuple(v for v in live if v not in testing and v not in stepping), None, loop)
    step = _settled(stepping, nexts, gains, head, budget)
    head.flow = _tested(testing, stops, step, end, budget) if loop.until else step
    start = flows.staged(_settled(starting, firsts, begun, head, budget))
    inputs = hoist.bindings
    chain = Chain(start, end, len(counted), head if rounds else None)
    kind = Kind(rolls=True, can_fail=True)
    last = compiler.named(Term("loop", [inputs[v] for v in start.parameters], chain, kind, loop))
    return _with_results(first, [*ending, *counted], last, state)


def _named(terms: Sequence[Term]) -> tuple[list[Variable], Bindings]:
    names = [Variable(is_pool=term.is_pool) for term in terms]
    return names, dict(zip(names, terms, strict=True))


def _settled(
    bindings: Bindings, values: Bindings, gains: Sequence[Term], head: Stage, budget: dx.Budget
) -> Flow:
    """Return the flow that makes some rolls, adds to the counters, and goes to a loop's head."""
    values = {name: term for name, term in values.items() if name in head.parameters}
    names, results = _named(list(values.values()))
    flow = flows.assigned(dict(zip(values, names, strict=True)), head)
    known = {name: term for name, term in bindings.items() if not term.random}
    early = [gain.replaced(known, known) for gain in gains]
    if all(gain.reads.isdisjoint(bindings) and not gain.can_fail for gain in early):
        return flows.gained(early, flows.rolled(bindings | results, flow, budget))
    amounts, gained = _named(gains)
    return flows.rolled(bindings | results | gained, flows.gained(amounts, flow), budget)


def _tested(bindings: Bindings, stops: Term, step: Flow, end: Flow, budget: dx.Budget) -> Flow:
    (stop,), test = _named([stops])
    if any(roll.random for roll in bindings.values()):
        return flows.rolled(bindings | test, Branch(stop, (step, end)), budget)
    return flows.Assign({stop: eliminate(bindings, stops, budget)}, Branch(stop, (step, end)))


def _as_times(loop: dx.Loop, times: Exact) -> Exact:
    if times < 0 or times.denominator != 1:
        raise dx.DiceValueError("'times' needs a whole number, 0 or more.", at=loop.times)
    return times


def _passed(compiler: Compiler, loop: dx.Loop, outer: Scope) -> Scope:
    budget, first = compiler.budget, _bound(compiler, loop.state, outer)
    pools = [compiler.pool(pool, first) for pool in loop.pools]
    state = State(compiler, loop, first, [])
    variables, starts = list(state.variables.values()), list(state.values(first).values())
    scope, names = state.scope, [Variable(name) for name in loop.names]
    with compiler.opened() as testing:
        stops = _stops(compiler, loop, scope)
    stops = eliminate(testing, stops, budget)
    for name in names:
        is_face = name is names[0]
        scope = scope.plus(name.data, name, is_face and compiler.shape(loop.pools[0], first))
    compiler.compares_faces |= bool(scope.shapes[loop.names[0]])
    with compiler.opened() as stepping:
        nexts = list(state.values(_bound(compiler, loop.step, scope)).values())
    stopped: list[Term] = [*variables]
    if stops.random:  # Such a test may not hold the next time, so the state must remember it.
        variables.append(has_stopped := Variable())
        starts, nexts, stopped = [*starts, ZERO], [*nexts, ZERO], [*stopped, ONE]
        stops = forms.case(has_stopped, [stops, ONE])
    step = forms.case(stops, [eliminate(stepping, row(nexts), budget), row(stopped)])
    hoist = Hoisting({*variables, *names})
    step = hoist(step, is_sure=False)
    fold = questions.Pass(tuple(variables), tuple(names), tuple(hoist.bindings), step)
    pool = Term("hands", pools, None, POOL) if pools[1:] else pools[0]
    last = compiler.named(questions.folded(pool, fold, [*starts, *hoist.bindings.values()]))
    return _with_results(first, state.variables, last, state)
