"""Working out the numbers in dice that depend on no roll: `3d(4+2)` becomes `3d6`."""

from collections.abc import Callable
from contextlib import suppress

from diceexpr._errors import AmbiguousError, DiceValueError
from diceexpr._numbers import Exact
from diceexpr._tree import Computed, Expr, Negate, Number, Product, Sum
from diceexpr._tree.computed import rolls_dice

Calculator = Callable[[Expr], Exact]
"""Returns the value of a tree that has neither dice nor free names."""

_MOST_NODES = 20  # A longer constant is named, as copies of it could double at each call.


def is_arithmetic(tree: Expr) -> bool:
    """Say whether a tree is a short sum or product of literals, and so can be copied freely."""
    kinds = Number | Negate | Sum | Product
    return tree._size <= _MOST_NODES and all(isinstance(node, kinds) for node in tree.walk())


def fix_numbers(tree: Expr, calculate: Calculator) -> Expr:
    def fix(node: Expr) -> Expr | None:
        if not isinstance(node, Computed):
            return None
        for number in filter(rolls_dice, node.numbers):
            message = "A number in dice cannot roll. Name its roll first: let s = 1d4 in 2d(s)"
            raise AmbiguousError(message, at=number)
        if not any(number.parameters for number in node.numbers):
            with suppress(DiceValueError):  # It may be in a branch that is never reached.
                values = (n.value if isinstance(n, Number) else calculate(n) for n in node.numbers)
                return node.fixed(list(values))
        return None

    return tree.rewrite(fix)
