"""Telling a test from a roll that happens to give 0 or 1."""

from diceexpr._tree import Call, Compare, Expr, Logic, Not, Number
from diceexpr._tree.traversal import results

_PASSING_CALLS = ("maximize", "minimize", "choose")  # Each gives what an argument does.


def asks_yes_or_no(expr: Expr | None) -> bool:
    """Say whether every way that a roll can end is a test, or a 0 or 1 beside one."""
    endings, stack = [], [expr] if expr else []
    opened = set()
    while stack:
        node = stack.pop()
        if (definition := node._definition) is None:
            is_game = isinstance(node, Call) and node.name in _PASSING_CALLS
            stack += (inner := node.children if is_game else results(node))
            endings += [] if inner else [node]
        elif definition.origin not in opened:
            opened.add(definition.origin)
            stack.append(definition.body)
    is_constant = all(isinstance(ending, Number) for ending in endings)
    return not is_constant and all(map(_is_verdict, endings))


def _is_verdict(expr: object) -> bool:
    return isinstance(expr, Compare | Logic | Not) or expr in (Number(0), Number(1))
