"""Replacing each call of a definition by its body, with no name captured."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from diceexpr._budget import Budget
from diceexpr._limits import exceeded
from diceexpr._lowering.check_names import no_value
from diceexpr._lowering.fix_numbers import is_arithmetic
from diceexpr._lowering.names import Names
from diceexpr._text import abridged
from diceexpr._tree import Call, Expansion, Expr, Let, Name, Word
from diceexpr._tree.expr import Definition
from diceexpr._tree.traversal import most_levels

FunctionName = Callable[[Call, bool], str]
"""Returns the registered name for a call in a definition, given whether that is built in."""

_UNITS_PER_NODE = 25
_LONGEST_CALL = 200


class _Scope(NamedTuple):
    names: Mapping[str, Expr]
    """What stands for each name, and for each `roll()`."""
    values: Mapping[str, Expr]
    """The program's parameters."""
    inside: Definition | None = None


def expand_definitions(
    tree: Expr, function_name: FunctionName, budget: Budget
) -> tuple[Expr, Mapping[str, str]]:
    """Return the tree with no such call, and how each of its names was written."""
    expander = _Expander(function_name, budget)
    return expander.expanded(tree, _Scope({}, {}), 0), expander.names.written


class _Expander:
    def __init__(self, function_name: FunctionName, budget: Budget) -> None:
        self._function_name = function_name
        self._budget = budget
        self.names = Names({})

    def expanded(self, node: Expr, scope: _Scope, depth: int) -> Expr:
        if depth > most_levels(self._budget.limits):
            raise exceeded(self._budget.limits, "nesting")._located(node._origin)
        if isinstance(node, Name):
            if node.name in scope.names:
                return scope.names[node.name]._placed(node._origin)
            if node.name not in scope.values:
                raise no_value(node)
            return self.expanded(scope.values[node.name], _Scope({}, {}), depth + 1)
        if isinstance(node, Call):
            if node._definition:
                return self._called(node, node._definition, scope, depth)
            if roll := scope.names.get(f"{node.name}()"):
                return roll
            if scope.inside:
                node = replace(node, name=self._function_name(node, scope.inside.is_built_in))
        if not (fresh := {it: self.names.fresh(it) for it in dict.fromkeys(node._bound_names())}):
            built = node.with_children([self.expanded(c, scope, depth + 1) for c in node.children])
            # A sum takes in the terms of the rolls that it is passed, and so can double too.
            self._budget.spend((len(built.children) - len(node.children)) * _UNITS_PER_NODE)
            return built
        names, children = dict(scope.names), []
        for child, role in zip(node.children, node.roles, strict=True):
            names |= {name: Name(fresh[name]) for name in role.sees}
            children.append(self.expanded(child, scope._replace(names=names), depth + 1))
            names |= {role.binds: Name(fresh[role.binds])} if role.binds else {}
        return node.with_children(children)._renamed(fresh)

    def _called(self, call: Call, definition: Definition, scope: _Scope, depth: int) -> Expr:
        if scope.inside is None:  # Paid in advance, so that definitions that double fail at once.
            self._budget.spend(definition.size * _UNITS_PER_NODE)
        names, bindings = {}, []
        for name, argument in zip(definition.parameters, call.arguments, strict=True):
            value = names[name] = self.expanded(argument, scope, depth + 1)
            if not (name.endswith("()") or isinstance(value, Name | Word) or is_arithmetic(value)):
                bindings.append((self.names.fresh(name), value))
                names[name] = Name(bindings[-1][0])
        inner = _Scope(names, {**scope.values, **dict(definition.values)}, definition)
        body = self.expanded(definition.body, inner, depth + 2)
        if bindings:
            body = Let(tuple(bindings), body, _origin=call._origin)
        return Expansion(body, abridged(str(call), _LONGEST_CALL), _origin=call._origin)
