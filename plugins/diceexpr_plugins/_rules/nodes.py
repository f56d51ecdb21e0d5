"""The nodes that the built-in evaluators know, as unions for exhaustive matches, and helpers."""

from collections.abc import Iterable
from typing import cast

import diceexpr as dx

PoolNode = dx.Dice | dx.Pool | dx.Group | dx.Repeat | dx.WordDice | dx.Draw | dx.Computed | dx.Only
"""These make pools."""
PassingNode = dx.Name | dx.Label | dx.Expansion | dx.If | dx.Lookup | dx.Let | dx.Loop
"""These pass a pool on."""
QuestionNode = dx.Count | dx.Nth | dx.Extreme | dx.Size
ArithmeticNode = dx.Negate | dx.Sum | dx.Product | dx.Compare | dx.Logic | dx.Not | dx.Call
NumberNode = dx.Number | dx.Word | dx.Record | QuestionNode | ArithmeticNode
"""These are a pool of one."""
Node = PoolNode | PassingNode | NumberNode

_TOTAL_FUNCTIONS = ("abs", "ceil", "floor", "max", "min", "round")  # No plugin can replace these.


def known(expr: dx.Expr) -> Node:
    """Return a node as one of the union, so that a `match` on it can end in `assert_never`."""
    return cast(Node, expr)


def with_roles(node: dx.Expr) -> "zip[tuple[dx.Expr, dx.Role]]":
    return zip(node.children, node.roles, strict=True)


def sum_of(terms: Iterable[dx.Expr]) -> dx.Expr:
    """Return the sum of some terms, or the term itself if there is only one."""
    first, *others = terms
    return dx.Sum((first, *others)) if others else first


def unlabelled(node: dx.Expr) -> dx.Expr:
    """Return a node without its own label. As a rule for `rewrite`, this takes off every label."""
    return node.operand if isinstance(node, dx.Label) else node


def is_extreme(node: dx.Expr) -> bool:
    """Say whether a node is the `min` or the `max` of several totals."""
    return isinstance(node, dx.Call) and node.name in ("min", "max")


def always_has_value(node: dx.Expr) -> bool:
    """Say whether a node is sure to have a value whenever its children do."""
    match node:
        case dx.Dice(count) | dx.WordDice(count) | dx.Repeat(count):
            return isinstance(count, dx.Number)
        case dx.Product(factors, operators):
            divisors = (
                f for f, symbol in zip(factors[1:], operators, strict=True) if symbol != "*"
            )
            return all(isinstance(each, dx.Number) and each.value for each in divisors)
        case dx.Let(given=given):
            return given is None
        case dx.Call(name):
            return name in _TOTAL_FUNCTIONS
    constants = dx.Number | dx.Word | dx.Name | dx.Record
    passing = dx.Label | dx.Expansion | dx.If | dx.Pool | dx.Group | dx.Only
    arithmetic = dx.Sum | dx.Negate | dx.Compare | dx.Count | dx.Size | dx.Logic | dx.Not
    return isinstance(node, constants | passing | arithmetic)
