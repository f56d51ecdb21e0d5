"""Compiling a tree, once, to the functions that roll it."""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from functools import partial
from itertools import count as numbers
from operator import not_
from typing import NamedTuple, assert_never

import diceexpr as dx
from diceexpr_plugins._rules.cards import deck_of
from diceexpr_plugins._rules.nodes import NumberNode, known
from diceexpr_plugins.roll import arithmetic, control, picks, pools
from diceexpr_plugins.roll.arithmetic import as_pool, as_total
from diceexpr_plugins.roll.cards import Deck
from diceexpr_plugins.roll.loops import LoopRoller
from diceexpr_plugins.roll.run import PoolRoller, Run, TotalRoller
from diceexpr_plugins.roll.shares import bare, implied_labels


class Scope(NamedTuple):
    """What surrounds a node."""

    names: Mapping[str, int] = {}
    labels: tuple[str, ...] = ()
    call: str | None = None
    """The outermost call of a definition, as it was written."""


class Compiler:
    """Makes a roller for each node. Rollers hold no state: that is all in the `Run`."""

    def __init__(self, budget: dx.Budget, pools: Set[int], *, has_labels: bool) -> None:
        self._pools = pools
        """The `id` of each node whose dice something asks about."""
        self._budget = budget
        self._has_labels = has_labels
        self._names = numbers()

    def total(self, expr: dx.Expr, scope: Scope) -> TotalRoller:
        node = known(expr)
        if not isinstance(node, NumberNode):
            return as_total(self.pool(node, scope))
        total, pool = partial(self.total, scope=scope), partial(self.pool, scope=scope)
        match node:
            case dx.Number(constant) | dx.Word(constant):
                return lambda _: constant
            case dx.Sum(terms):
                rollers = list(map(total, terms))
                for place, label in implied_labels(terms).items() if self._has_labels else ():
                    rollers[place] = as_total(control.labelled(as_pool(rollers[place]), label))
                return arithmetic.sum_of(rollers)
            case dx.Negate(operand):
                return arithmetic.negation(total(operand))
            case dx.Product(factors):
                return arithmetic.product_of(node, list(map(total, factors)))
            case dx.Compare(left, operator, right):
                return arithmetic.comparison(total(left), operator, total(right))
            case dx.Logic(word, operands):
                return arithmetic.logic(word, list(map(total, operands)))
            case dx.Not(operand):
                return arithmetic.logic("not", [total(operand)])
            case dx.Call(name, arguments):
                return arithmetic.call_of(name, list(map(pool, arguments)))
            case dx.Count(dice, operator, bound):
                return arithmetic.count_of(pool(dice), operator, total(bound))
            case dx.Size(dice):
                return arithmetic.size_of(pool(dice))
            case dx.Nth(dice, rank):
                return arithmetic.ranked(node, pool(dice), total(rank))
            case dx.Extreme(_, dice):
                return arithmetic.ranked(node, pool(dice), lambda _: 1)
            case dx.Record(fields):
                named = [(name, total(value)) for name, value in fields]
                return lambda run: {name: bare(value(run)) for name, value in named}
        assert_never(node)

    def pool(self, expr: dx.Expr, scope: Scope) -> PoolRoller:
        if isinstance(expr, dx.Aim):
            played = self.pool(expr.body, scope._replace(call=expr.call))
            return picks.game(expr, control.expansion(expr, as_pool(as_total(played))))
        if isinstance(expr, dx.Choice):
            parts = [self.pool(child, scope) for child in expr.children]
            return picks.chosen(expr, picks.picker(expr, scope.names), parts)
        node = known(expr)
        if isinstance(node, NumberNode):
            return as_pool(self.total(node, scope))
        pool, site = partial(self.pool, scope=scope), partial(pools.site_at, node, scope.labels)
        match node:
            case dx.Dice() | dx.WordDice() | dx.Pool() | dx.Group() | dx.Repeat():
                return pools.made_pool(site, list(map(pool, node.children)), node, self._budget)
            case dx.Computed(operands, written):
                ready = partial(pools.made_pool, site, list(map(pool, operands)))
                fixed = pools.computed(node, [self.total(n, scope) for n in written], ready)
                return lambda run: fixed(run)(run)
            case dx.Draw(count, _, drawn):
                deck = self._deck(node, scope)
                return pools.cards(node, pool(count), deck, list(map(pool, drawn)))
            case dx.Only(dice, operator, limit):
                own = site(node, self._budget)
                return pools.only(own, pool(dice), operator, self.total(limit, scope))
            case dx.Name(name):
                return control.named(scope.names[name])
            case dx.Label(operand, text):
                inner = scope._replace(labels=(text, *scope.labels))
                return control.labelled(self.pool(operand, inner), text)
            case dx.Expansion(body, call):
                roller = self.pool(body, scope._replace(call=scope.call or call))
                # The calls that a definition makes are its own business; its arguments are not.
                return control.expansion(node, roller) if call in (scope.call or call) else roller
            case dx.If() | dx.Lookup():
                subject, *rows = node.children
                place = node.place if isinstance(node, dx.Lookup) else not_
                return control.branch(self.total(subject, scope), place, list(map(pool, rows)))
            case dx.Let(bindings, body, given):
                bound, scope = self._bound(bindings, scope)
                return control.let(bound, self.pool(body, scope), self._optional(given, scope))
            case dx.Loop():
                return self._loop(node, scope).roll
        assert_never(node)

    def _optional(self, node: dx.Expr | None, scope: Scope) -> TotalRoller | None:
        return None if node is None else self.total(node, scope)

    def _bound(
        self, bindings: Sequence[tuple[str, dx.Expr]], scope: Scope, state: Mapping[str, int] = {}
    ) -> tuple[list[control.Binding], Scope]:
        """Return some bindings and the scope after them. A loop's state holds no needless dice."""
        self._budget.spend(len(scope.names) // 16)
        names = dict(scope.names)
        scope, bound = scope._replace(names=names), []
        for name, value in bindings:
            roller = self.pool(value, scope)
            names[name] = state[name] if name in state else next(self._names)
            is_total = name in state and id(value) not in self._pools
            bound.append((names[name], as_pool(as_total(roller)) if is_total else roller))
        return bound, scope

    def _loop(self, node: dx.Loop, scope: Scope) -> LoopRoller:
        state = {name: next(self._names) for name, _ in node.state}
        supplied = {name: next(self._names) for name in node.names}
        start, scope = self._bound(node.state, scope, state)
        as_pools = {name for name, value in node.state + node.step if id(value) in self._pools}
        return LoopRoller(
            node,
            _as_defined(tuple(state)) if scope.call else tuple(state),
            [name in as_pools for name in state],
            start,
            self._optional(node.times, scope),
            [self.pool(pool, scope) for pool in node.pools],
            self._optional(node.until, scope),
            self.pool(node.result, scope),
            list(supplied.values()),
            self._bound(node.step, scope._replace(names={**scope.names, **supplied}), state)[0],
        )

    def _deck(self, node: dx.Draw, scope: Scope) -> Callable[[Run], Deck]:
        ready = partial(pools.ready_deck, pools.site_at(node, scope.labels, node, self._budget))
        if isinstance(die := deck_of(node.deck), dx.Computed):
            return pools.computed(die, [self.total(n, scope) for n in die.numbers], ready)
        deck = ready(die, self._budget)
        return lambda _: deck


def _as_defined(names: tuple[str, ...]) -> tuple[str, ...]:
    """Return a definition's names without the `_2` that lowering adds to keep its calls apart."""
    stems = tuple(re.sub(r"(?<=.)_[0-9]+$", "", name) for name in names)
    return stems if len(set(stems)) == len(names) else names
