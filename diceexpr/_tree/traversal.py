"""Views of a whole tree: its results, and its levels."""

from collections.abc import Iterator
from itertools import islice

from diceexpr._limits import Limits, exceeded
from diceexpr._tree.expr import Expr


def results(node: Expr) -> list[Expr]:
    """Return the children whose value, dice and all, can be the node's own."""
    pairs = zip(node.children, node.roles, strict=True)
    return [child for child, role in pairs if role.gives == "result"]


def levels(root: Expr) -> Iterator[list[Expr]]:
    """Yield the nodes at each depth in turn."""
    level = [root]
    while level:
        yield level
        level = [child for node in level for child in node.children]


def most_levels(limits: Limits) -> int:
    """Return how deep a tree may be. A bracket often holds two levels: `(1+2*(...))`."""
    return 2 * limits.nesting + 4  # The innermost may hold a sum of products of dice.


def check_depth(tree: Expr, limits: Limits) -> None:
    """Refuse a tree too deep to recurse over."""
    for too_deep in islice(levels(tree), most_levels(limits), None):
        raise exceeded(limits, "nesting")._located(too_deep[0]._origin)
