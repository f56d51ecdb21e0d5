"""Compiling a loop's step once: to a chain of stages, or for `for` to a fold."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._ir import flows, forms, questions
from diceexpr_plugins._ir.compiler import Compiler, Scope
from diceexpr_plugins._ir.counters import counters
from diceexpr_plugins._ir.eliminate import eliminate
from diceexpr_plugins._ir.flows import Branch, Chain, Flow, Stage
from diceexpr_plugins._ir.hoisting import Hoisting
from diceexpr_plugins._ir.terms import (
    ONE,
    POOL,
    ZERO,
    Bindings,
    Kind,
    Term,
    Variable,
    applied,
    item,
    row,
)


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
        for name, variable in self.variables.items():
            variable.is_word = first.shapes[name] is True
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
    budget, read = compiler.budget, loop.result.parameters
    with compiler.opened() as starting:
        first = _bound(compiler, loop.state, outer)
        state = State(compiler, loop, first, countable(compiler, loop, first))
        times = [compiler.named(_times(compiler, loop, first))] if loop.times else []
    with compiler.opened() as testing:
        stops = compiler.known(_stops(compiler, loop, state.scope))
    with compiler.opened() as stepping:
        after = _bound(compiler, loop.step, state.scope)
    firsts, nexts = state.values(first), state.values(after)
    pairs = zip(state.counted, state.gains(first), state.gains(after), strict=True)
    counted = {name: (begun, gain) for name, begun, gain in pairs if name in read}

    # A gain that is rolled apart from all else is so many copies of one roll.
    copied: dict[str, tuple[Term, Term]] = {}
    for name, (begun, gain) in list(counted.items()):
        others = [pair for other, pair in counted.items() if other != name]
        start = _private(starting, begun, [*firsts.values(), *times, *(a for a, _ in others)])
        each = _private(stepping, gain, [*nexts.values(), *(b for _, b in others)])
        if start is not None and each is not None:
            copy = eliminate(each, gain, budget)
            is_alone = read.isdisjoint(dict(loop.state).keys() - {name})
            is_simpler = (copy.random and is_alone) or not (nexts or loop.until)
            if copy.reads.isdisjoint(state.variables.values()) and is_simpler:
                copied[name] = eliminate(start, begun, budget), copy
                del counted[name]
                starting, stepping = _without(starting, start), _without(stepping, each)
    if copied and times and not (loop.until or nexts or counted or stepping):
        rounds: Term = compiler.named(eliminate(starting, times[0], budget))
        scope = first
    else:
        ending = {name: variable for name, variable in state.variables.items() if name in read}
        begun_, gains = (
            zip(*counted.values(), *[(ZERO, ONE)] * bool(copied), strict=True)
            if counted or copied
            else ((), ())
        )
        parts = (
            _Part(starting, firsts, begun_),
            _Part(testing, {}, [stops]),
            _Part(stepping, nexts, gains),
        )
        last = compiler.named(_chain(loop, parts, times, list(ending.values()), budget))
        scope = _with_results(first, [*ending, *counted], last, state)
        rounds = item(last, len(ending) + len(counted))
    for name, (begun, copy) in copied.items():
        copies = Term("copies", (rounds, copy), None, Kind(rolls=True, is_pool=True), loop)
        total = forms.linear([(1, begun), (1, questions.total(copies, budget))], budget)
        scope = scope.plus(name, compiler.named(total))
    return scope


def _private(bindings: Bindings, term: Term, others: Sequence[Term]) -> Bindings | None:
    """Return the bindings that a term needs, if nothing else needs any of them."""
    needed = set(term.reads)
    for name, roll in reversed(bindings.items()):
        needed |= roll.reads if name in needed else set()
    own = {name: roll for name, roll in bindings.items() if name in needed}
    rest = [*others, *_without(bindings, own).values()]
    return own if all(each.reads.isdisjoint(own) for each in rest) else None


def _without(bindings: Bindings, taken: Bindings) -> Bindings:
    return {name: roll for name, roll in bindings.items() if name not in taken}


class _Part(NamedTuple):
    """The start, the test or the step: its rolls, the state that it leaves, and what it adds."""

    bindings: Bindings
    values: Bindings
    amounts: Sequence[Term]


def _chain(
    loop: dx.Loop,
    parts: Sequence[_Part],
    times: Sequence[Variable],
    ending: Sequence[Variable],
    budget: dx.Budget,
) -> Term:
    hoist = Hoisting({name for part in parts for name in (*part.bindings, *part.values)})
    start, test, step = (
        _Part(
            {name: hoist(t, is_sure=part is parts[0]) for name, t in part.bindings.items()},
            {name: hoist(t, is_sure=False) for name, t in part.values.items()},
            [hoist(term, is_sure=False) for term in part.amounts],
        )
        for part in parts
    )
    terms = [
        t for p in (test, step) for t in (*p.bindings.values(), *p.values.values(), *p.amounts)
    ]
    live = flows.read_by([*times, *ending, *terms])
    head = Stage(
        tuple(v for v in live if v not in test.bindings and v not in step.bindings), None, loop
    )
    end, onward = Stage(tuple(ending)), _settled(step, head, budget)
    head.flow = _tested(test, onward, end, budget) if loop.until else onward
    first = flows.staged(_settled(start, head, budget))
    carried = tuple(name in head.parameters for name in first.parameters)
    chain = Chain(first, end, len(step.amounts), head if times else None, carried)
    inputs = hoist.bindings
    return Term("loop", [inputs[v] for v in first.parameters], chain, Kind(True, True), loop)


def _named(terms: Sequence[Term]) -> tuple[list[Variable], Bindings]:
    names = [Variable(is_pool=term.is_pool) for term in terms]
    return names, dict(zip(names, terms, strict=True))


def _settled(part: _Part, head: Stage, budget: dx.Budget) -> Flow:
    """Return the flow that makes some rolls, adds to the counters, and goes to a loop's head."""
    bindings, _, gains = part
    values = {name: term for name, term in part.values.items() if name in head.parameters}
    names, results = _named(list(values.values()))
    flow = flows.assigned(dict(zip(values, names, strict=True)), head)
    known = {name: term for name, term in bindings.items() if not term.random}
    early = [gain.replaced(known, known) for gain in gains]
    if all(gain.reads.isdisjoint(bindings) and not gain.can_fail for gain in early):
        return flows.gained(early, flows.rolled(bindings | results, flow, budget))
    amounts, gained = _named(gains)
    return flows.rolled(bindings | results | gained, flows.gained(amounts, flow), budget)


def _tested(test: _Part, step: Flow, end: Flow, budget: dx.Budget) -> Flow:
    (stop,), verdict = _named(test.amounts)
    return flows.rolled(test.bindings | verdict, Branch(stop, (step, end)), budget)


def _times(compiler: Compiler, loop: dx.Loop, scope: Scope) -> Term:
    assert loop.times is not None
    times = compiler.number(loop.times, scope)
    return applied(partial(_as_times, loop), [times], can_fail=True)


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
