"""A loop or a game as stages. A state is a stage, and the values that are read from there on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import NamedTuple

import diceexpr as dx
from diceexpr_plugins._ir.eliminate import Plan
from diceexpr_plugins._ir.terms import ZERO, Bindings, Block, Kind, Step, Term, Variable, item, row

Reads = dict[Variable, None]
"""A set that keeps its order."""


@dataclass(eq=False)
class Stage:
    """Its flow rolls or chooses at most once, and then only assigns."""

    parameters: tuple[Variable, ...]
    flow: "Flow | None" = field(default=None, repr=False)
    """None at the end."""
    loop: dx.Loop | None = None
    """The loop whose test this is."""


class Assign(NamedTuple):
    """Each step gives its values all at once."""

    steps: tuple[Bindings, ...]
    then: "Flow"
    reads: Reads


class Roll(NamedTuple):
    variable: Variable
    roll: Term
    then: "Flow"


class Choice(NamedTuple):
    """`terms` are the node's pool and bounds, where it has them."""

    variable: Variable
    node: dx.Choice
    terms: tuple[Term, ...]
    then: "Flow"


class Branch(NamedTuple):
    selector: Term
    flows: tuple["Flow", ...]


class Gain(NamedTuple):
    """Add to the counters, which no state holds."""

    amounts: tuple[Term, ...]
    then: "Flow"


Flow = Stage | Assign | Roll | Choice | Branch | Gain


@dataclass(eq=False)
class Chain:
    """The row that it gives has the values at its end, and then the counters."""

    start: Stage
    end: Stage
    counters: int
    head: Stage | None = None
    """If it runs a number of times, where each round starts. That number is its first value."""
    carried: tuple[bool, ...] = ()
    """Whether each input is read in every round, and not only at the start."""

    def after(self, rolls: Bindings, inputs: Sequence[Term], budget: dx.Budget) -> "Chain":
        """Return a chain that first makes the rolls that some inputs read."""
        names = [Variable(is_pool=term.is_pool) for term in inputs]
        flow = assigned(dict(zip(self.start.parameters, names, strict=True)), self.start)
        start = staged(rolled(rolls | dict(zip(names, inputs, strict=True)), flow, budget))
        kept = read_by(compress(inputs, self.carried))
        return replace(self, start=start, carried=tuple(v in kept for v in start.parameters))


def reads(flow: Flow) -> Reads:
    match flow:
        case Stage(parameters):
            return dict.fromkeys(parameters)
        case Assign():
            return dict(flow.reads)
        case Roll(variable, roll, then):
            return _read_by([roll], then, [variable])
        case Choice(variable, _, terms, then):
            return _read_by(terms, then, [variable])
        case Gain(amounts, then):
            return _read_by(amounts, then, [])
    return read_by([flow.selector]) | {name: None for each in flow.flows for name in reads(each)}


def read_by(terms: Iterable[Term]) -> Reads:
    parts = (part for term in terms for part in term.walk(term.reads))
    return {part: None for part in parts if isinstance(part, Variable)}


def _read_by(terms: Iterable[Term], then: Flow, bound: Iterable[Variable]) -> Reads:
    later = reads(then)
    for name in bound:
        later.pop(name, None)
    return read_by(terms) | later


def staged(flow: Flow) -> Stage:
    return flow if isinstance(flow, Stage) else Stage(tuple(reads(flow)), flow)


def landing(flow: Flow) -> Flow:
    """Return a flow that may follow a roll: as many of its assignments as lead it, and a stage."""
    return flow._replace(then=staged(flow.then)) if isinstance(flow, Assign) else staged(flow)


def rolled(bindings: Bindings, then: Flow, budget: dx.Budget) -> Flow:
    """Return the flow that makes some rolls one at a time, and keeps what is read after them."""
    wanted = list(reads(then))
    plan = Plan(bindings, wanted, budget)
    plan.settle()
    first, steps = plan.forget(), plan.steps()
    flow = assigned(dict(zip(wanted, plan.outputs, strict=True)), then)
    for variable, roll, kept in reversed(list(map(_merged, steps))):
        flow = assigned(kept, flow)
        is_roll = roll.random
        flow = Roll(variable, roll, landing(flow)) if is_roll else assigned({variable: roll}, flow)
    return assigned(first, flow)


def _merged(step: Step) -> Step:
    """Roll just what is kept of a number. Its values then merge once, not in every state."""
    variable, roll, kept = step
    changed = {name: term for name, term in kept.items() if variable in term.reads}
    if not roll.random or variable.is_pool or variable in kept or len(changed) < 2:
        return step
    inputs = read_by([roll, *changed.values()])
    del inputs[variable]
    inner = Step(variable, roll, {(values := Variable()): row(changed.values())})
    kind = Kind(rolls=True, can_fail=any(term.can_fail for term in (roll, *changed.values())))
    block = Term("block", inputs, Block(list(inputs), [inner], values, None), kind)
    last = Variable()
    items = {name: item(last, p, is_pool=name.is_pool) for p, name in enumerate(changed)}
    return Step(last, block, kept | items)


def assigned(values: Bindings, then: Flow) -> Flow:
    """Return a flow that first gives values, all at once, to those names that it reads."""
    read = reads(then)
    new = {n: t for n, t in values.items() if t is not n and (n in read or t.can_fail)}
    if not new:
        return then
    later, last = (then.steps, then.then) if isinstance(then, Assign) else ((), then)
    return Assign((new, *later), last, _read_by(new.values(), then, new))


def gained(amounts: Sequence[Term], then: Flow) -> Flow:
    return Gain(tuple(amounts), then) if any(amount != ZERO for amount in amounts) else then
