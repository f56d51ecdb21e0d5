"""Compiling a game, in the plain form that the engine gives it, to one chain of stages.

Rolls are planned only between one choice and the next, so none can move across a choice.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._ir import flows, forms
from diceexpr_plugins._ir.compiler import Compiler, Scope
from diceexpr_plugins._ir.counters import counters, slope
from diceexpr_plugins._ir.flows import Branch, Chain, Choice, Flow, Stage
from diceexpr_plugins._ir.loops import State, countable
from diceexpr_plugins._ir.terms import ZERO, Bindings, Block, Kind, Step, Term, Variable, item, row
from diceexpr_plugins._ir.words import Shape, shape_of

_Link = Callable[[Flow], Flow]
"""Puts something before a flow. Flows are built from the end, where it is known what is read."""
_ARITHMETIC = dx.Name | dx.Number | dx.Sum | dx.Negate | dx.Product


class Game(NamedTuple):
    chain: Chain
    counters: tuple[Variable, ...]
    outcome: Term
    """It reads the values at the chain's end, and the counters."""
    sign: int
    """1 if more is better, and -1 if less is."""
    slopes: tuple[Exact, ...]
    """What a unit of each counter adds to the aim."""
    shapes: dict[Variable, Shape]

    @property
    def as_loop(self) -> Term:
        """A term that reads like the game, for bounds on its size. Its choices are not solved."""
        last, names = Variable(), [*self.chain.end.parameters, *self.counters]
        body = self.outcome.replaced({name: item(last, p) for p, name in enumerate(names)}, names)
        step = Step(last, Term("loop", (), self.chain, Kind(rolls=True)), {last: last})
        return Term("block", (), Block([], [step], body, None))


class GameCompiler:
    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        self._links: list[_Link | Bindings] = []
        self._read: list[Term] = []
        self._shapes: dict[Variable, Shape] = {}
        self._counters: dict[Variable, Exact] = {}

    def game(self, aim: dx.Aim) -> Game:
        node, scope = aim.body, Scope({}, {})
        while _has_choice(node) and (inner := self._entered(_unnested(node), scope, is_last=True)):
            node, scope = inner
        if _has_choice(node):
            outcome: Term = self._block(node, scope, "", as_pool=False)
        else:
            outcome = self._compiler.closed(node, scope)
        end = Stage(tuple(v for v in flows.read_by([outcome]) if v not in self._counters))
        chain = Chain(flows.staged(self._linked(self._links, end)), end, len(self._counters))
        sign = 1 if aim.direction == "maximize" else -1
        slopes = tuple(self._counters.values())
        return Game(chain, tuple(self._counters), outcome, sign, slopes, self._shapes)

    def _linked(self, links: Sequence[_Link | Bindings], flow: Flow) -> Flow:
        rolls: Bindings = {}
        for link in [*reversed(links), None]:
            if isinstance(link, dict):
                rolls = link | rolls
                continue
            flow, rolls = flows.rolled(rolls, flow, self._compiler.budget) if rolls else flow, {}
            flow = link(flow) if link else flow
        return flow

    def _apart(self, build: Callable[[], object]) -> list[_Link | Bindings]:
        outer, self._links = self._links, []
        build()
        inner, self._links = self._links, outer
        return inner

    def _rolled(self, make: Callable[[], Term], name: str = "") -> Variable:
        with self._compiler.opened() as bindings:
            variable = self._compiler.named(make(), name)
        self._links.append(bindings)
        self._read += bindings.values()
        return variable

    def _assign(self, values: Bindings) -> None:
        self._read += values.values()
        self._links.append(lambda then: flows.assigned(values, then))

    def _entered(
        self, node: dx.Expr, scope: Scope, *, is_last: bool = False
    ) -> tuple[dx.Expr, Scope] | None:
        """Do all that comes before the one result of a node, if it has only one."""
        match node:
            case dx.Label(inner) | dx.Expansion(inner):
                return inner, scope
            case dx.Let(bindings, body, None):
                return body, self._bound(bindings, scope)
            case dx.Let(_, body):
                return body, self._given(node, scope)
            case dx.Loop():
                return node.result, self._loop(node, scope, is_last=is_last)
        return None

    def _bound(self, bindings: Iterable[tuple[str, dx.Expr]], scope: Scope) -> Scope:
        for name, value in bindings:
            variable = self._block(value, scope, name, as_pool=self._compiler.is_pool(value))
            self._shapes[variable] = shape_of(value, scope.shapes)
            scope = scope.plus(name, variable, self._shapes[variable])
        return scope

    def _given(self, let: dx.Let, scope: Scope) -> Scope:
        compiler, inner = self._compiler, scope

        def values(found: Scope) -> Term:
            nonlocal inner
            inner = found
            return row(found.terms[name] for name, _ in let.bindings)

        every = self._rolled(lambda: compiler.given(let, scope, values))
        for place, (name, _) in enumerate(let.bindings):
            value = item(every, place, is_pool=inner.terms[name].is_pool)
            variable = self._rolled(lambda value=value: value, name)  # type: ignore[misc]
            self._shapes[variable] = inner.shapes[name]
            scope = scope.plus(name, variable, inner.shapes[name])
        return scope

    def _block(self, node: dx.Expr, scope: Scope, name: str, *, as_pool: bool) -> Variable:
        """Return a variable with a block's value."""
        compiler = self._compiler
        while _has_choice(node) and (inner := self._entered(node, scope)):
            node, scope = inner
        match node:
            case dx.Choose(options):
                return self._either(self._chosen(node, scope), options, scope, name, as_pool)
            case dx.ChooseNumber() | dx.ChooseDice():
                scope = scope.plus("pick", self._chosen(node, scope))
                node = dx.Name("pick")
            case dx.If(_, then, otherwise) if _has_choice(node):
                test = node
                selector = self._rolled(lambda: compiler.selector(test, scope))
                return self._either(selector, (then, otherwise), scope, name, as_pool)
        return self._rolled(lambda: compiler.value(node, scope, as_pool=as_pool), name)

    def _chosen(self, node: dx.Choice, scope: Scope) -> Variable:
        compiler, pick = self._compiler, Variable(is_pool=isinstance(node, dx.ChooseDice))
        parts = () if isinstance(node, dx.Choose) else zip(node.children, node.roles, strict=True)
        terms = tuple(compiler.closed(c, scope, as_pool=role.gives == "pool") for c, role in parts)
        self._shapes[pick] = shape_of(node, scope.shapes) if pick.is_pool else False
        self._read += terms
        # A stage of its own, so that its state is just what the player knows and needs.
        self._links.append(
            lambda then: flows.staged(Choice(pick, node, terms, flows.landing(then)))
        )
        return pick

    def _either(
        self, selector: Term, options: Sequence[dx.Expr], scope: Scope, name: str, as_pool: bool
    ) -> Variable:
        result = Variable(name, is_pool=as_pool)

        def option(node: dx.Expr) -> list[_Link | Bindings]:
            return self._apart(
                lambda: self._assign({result: self._block(node, scope, "", as_pool=as_pool)})
            )

        each = list(map(option, options))

        def branch(then: Flow) -> Flow:
            joined = flows.landing(then)
            return Branch(selector, tuple(self._linked(links, joined) for links in each))

        self._links.append(branch)
        return result

    def _loop(self, loop: dx.Loop, outer: Scope, *, is_last: bool) -> Scope:
        compiler, first = self._compiler, self._bound(loop.state, outer)
        slopes = {}
        if is_last:
            slopes = {
                n: _aim_slope(loop.result, {n: 1})
                for n in countable(compiler, loop, first)
                if _is_unnamed(n, loop) and _is_read_last(n, loop.result)
            }
        counted = {name: found for name, found in slopes.items() if found is not None}
        own = {name: Variable(name) for name in counted}
        self._counters |= {own[name]: found for name, found in counted.items()}
        state = State(compiler, loop, first, list(counted))
        self._shapes |= {v: first.shapes[name] for name, v in state.variables.items()}

        def gain(name: str, scope: Scope) -> Scope:
            """Add to a counter at once, so that no later choice has the amount in its state."""
            if name not in counted:
                return scope
            amount = compiler.number(dx.Name(name), scope)
            self._read.append(amount)
            self._links.append(
                lambda then: flows.gained(
                    [amount if c is own[name] else ZERO for c in self._counters], then
                )
            )
            return scope.plus(name, ZERO)

        def step() -> None:
            scope = state.scope
            for name, value in loop.step:
                scope = gain(name, self._bound([(name, value)], scope))
            self._assign(state.values(scope))

        for name in counted:
            gain(name, first)
        self._assign(state.values(first))
        before, until, stop = len(self._read), loop.until, [ZERO]
        assert until is not None

        def test() -> Term:
            return forms.truth(compiler.number(until, state.scope), compiler.budget)

        testing = self._apart(lambda: stop.append(self._rolled(test)))
        stepping = self._apart(step)
        visible = {*state.scope.terms.values()}
        read = flows.read_by(self._read[before:])

        def head(then: Flow) -> Flow:
            stage = Stage(tuple(v for v in read | flows.reads(then) if v in visible), None, loop)
            onward = self._linked(stepping, stage)
            stage.flow = self._linked(testing, Branch(stop[-1], (onward, flows.landing(then))))
            return stage

        self._links.append(head)
        scope = state.scope
        for name, counter in own.items():
            scope = scope.plus(name, counter)
        return scope


def _has_choice(node: dx.Expr) -> bool:
    return any(isinstance(part, dx.Choice) for part in node.walk())


def _unnested(node: dx.Expr) -> dx.Expr:
    """Move what follows a loop into its result, where it can be seen what a counter is worth."""
    if not isinstance(node, dx.Let) or node.given:
        return node
    (name, value), *later = node.bindings
    rest = dx.Let(tuple(later), node.body) if later else node.body
    match value:
        case dx.Label(inner) | dx.Expansion(inner) if _has_choice(inner):
            return _unnested(dx.Let(((name, inner),), rest))
        case dx.Let(bindings, inner, None) if _has_choice(value):
            return _unnested(dx.Let(bindings, dx.Let(((name, inner),), rest)))
        case dx.Loop(result=result) if _has_choice(value) and _is_read_last(name, rest):
            moved = replace(value, result=_bound_last(name, result, rest))
            if not _has_choice(rest) or _is_only_counted(result, moved):
                return moved
    return dx.Let(((name, value),), rest)


def _is_only_counted(result: dx.Expr, loop: dx.Loop) -> bool:
    """Say whether a loop's first result can wait: it rolls nothing, and no state need hold it."""
    own = [name for name in counters(loop) if _is_unnamed(name, loop)]
    return all(isinstance(part, _ARITHMETIC) for part in result.walk()) and all(
        name in own and _aim_slope(loop.result, {name: 1}) is not None for name in result.parameters
    )


def _is_read_last(name: str, node: dx.Expr) -> bool:
    """Say whether a name is read only after the last choice."""
    if not _has_choice(node):
        return True
    if not isinstance(node, dx.Let) or node.given:
        return False
    is_read = any(name in value.parameters for _, value in node.bindings)
    return not is_read and _is_read_last(name, node.body)


def _bound_last(name: str, value: dx.Expr, node: dx.Expr) -> dx.Expr:
    if isinstance(node, dx.Let) and _has_choice(node):
        return replace(node, body=_bound_last(name, value, node.body))
    return dx.Let(((name, value),), node)


def _aim_slope(result: dx.Expr, slopes: dict[str, Exact]) -> Exact | None:
    return slope(_aim(result), slopes)


def _aim(node: dx.Expr) -> dx.Expr:
    """Return a result with the first field in place of a record."""
    if isinstance(node, dx.Let):
        return replace(node, body=_aim(node.body))
    return node.children[0] if isinstance(node, dx.Record) else node


def _is_unnamed(counter: str, loop: dx.Loop) -> bool:
    """Say whether no other name is worked out from a counter: a player would be shown it."""
    lets = (part for _, value in loop.step for part in value.walk() if isinstance(part, dx.Let))
    bindings = [*loop.step, *(each for let in lets if _has_choice(let) for each in let.bindings)]
    return all(name == counter or counter not in value.parameters for name, value in bindings)
