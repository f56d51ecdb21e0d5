"""Views of a whole tree: its results, and its depth."""

from collections.abc import Callable

from diceexpr._limits import Limits, exceeded
from diceexpr._tree.expr import Expr


def results(node: Expr) -> list[Expr]:
    """Return the children whose value, dice and all, can be the node's own."""
    pairs = zip(node.children, node.roles, strict=True)
    return [child for child, role in pairs if role.gives == "result"]


def with_results(node: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """Return a node with each of its `results` changed."""
    pairs = zip(node.children, node.roles, strict=True)
    return node.with_children([change(c) if role.gives == "result" else c for c, role in pairs])


def most_levels(limits: Limits) -> int:
    """Return how deep a tree may be. A bracket often holds two levels: `(1+2*(...))`."""
    return 2 * limits.nesting + 4  # The innermost may hold a sum of products of dice.


def check_depth(tree: Expr, limits: Limits) -> Expr:
    """Return a tree, unless it is too deep to recurse over."""
    if tree._height <= (most := most_levels(limits)):
        return tree
    for _ in range(most):
        tree = max(tree.children, key=lambda child: child._height)
    raise exceeded(limits, "nesting")._located(tree._origin)
