"""Replacing each call of a macro by the tree that it stands for."""

from collections.abc import Callable
from dataclasses import replace

from diceexpr._budget import Budget
from diceexpr._errors import DiceError
from diceexpr._limits import exceeded
from diceexpr._tree import Call, Expr
from diceexpr._tree.control import Takes
from diceexpr._tree.traversal import check_depth

Expander = Callable[[Call], Expr | Takes]
"""Checks a call, and returns a macro's expansion, or else what the function takes."""

_UNITS_PER_NODE = 10


def pay_for(tree: Expr, budget: Budget) -> None:
    """Charge for a tree's size. A macro that uses its argument twice doubles that for nothing."""
    budget.spend(tree._size * _UNITS_PER_NODE)
    check_depth(tree, budget.limits)


def expand_macros(tree: Expr, expander: Expander, budget: Budget, depth: int = 0) -> Expr:
    if depth > budget.limits.nesting:
        raise exceeded(budget.limits, "nesting")

    def expand(node: Expr) -> Expr | None:
        if not isinstance(node, Call):
            return None
        try:
            if isinstance(expansion := expander(node), str):
                return None if expansion == node._takes else replace(node, _takes=expansion)
            return expand_macros(_at(node, expansion), expander, budget, depth + 1)
        except DiceError as error:
            error._located(node._origin)
            raise

    return tree.rewrite(expand)


def _at(call: Expr, expansion: Expr) -> Expr:
    """Have errors in a macro's own nodes point at the call, which is what the user typed."""
    if (origin := call._origin) is None:
        return expansion

    def place(node: Expr) -> Expr | None:
        found = node._origin
        is_typed = found is not None and (found.text is origin.text or found.file is not None)
        return None if is_typed else node._placed(origin)

    return expansion.rewrite(place)
