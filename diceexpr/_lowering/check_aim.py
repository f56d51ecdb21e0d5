"""Seeing that choices have one aim, and that it is the outermost part."""

from dataclasses import replace

from diceexpr import _tree as n
from diceexpr._errors import DiceValueError

_DIRECTIONS = ("maximize", "minimize")
_LONGEST_QUOTED = 60


def with_aim_outermost(tree: n.Expr, written: n.Expr) -> n.Aim:
    """Return the tree with its aim as the root, or refuse it with rewrites of what was written."""
    aim = _lifted(tree)
    for node in (aim.body if aim else tree).walk():
        if isinstance(node, n.Aim):
            message = f"{node.direction}() must be the outermost part of a question, and only once."
            bare = written.rewrite(_without_aim)
            direction = (aim or node).direction
            raise _refusal(message, node, [] if bare is written else [f"{direction}({bare})"])
    if aim is None:
        choice = next(node for node in tree.walk() if isinstance(node, n.Choice))
        message = "A choice needs an aim: maximize() or minimize(), around the whole question."
        raise _refusal(message, choice, [f"{direction}({written})" for direction in _DIRECTIONS])
    return aim


def _lifted(node: n.Expr) -> n.Aim | None:
    """Return an aim that is outermost as written, around the calls and labels that hold it."""
    match node:
        case n.Aim():
            return node
        case n.Expansion(n.Let(body=n.Aim() as aim) as call) if call._origin == node._origin:
            return replace(aim, body=replace(node, body=replace(call, body=aim.body)))
        case n.Expansion(inner) | n.Label(inner) if found := _lifted(inner):
            return replace(found, body=node.with_children([found.body]))
    return None


def _without_aim(node: n.Expr) -> n.Expr | None:
    is_call = isinstance(node, n.Call) and node.name in _DIRECTIONS and not node._definition
    return node.children[0] if is_call or isinstance(node, n.Aim) else None


def _refusal(message: str, at: n.Expr, rewrites: list[str]) -> DiceValueError:
    if rewrites and len(rewrites[0]) <= _LONGEST_QUOTED:
        message += f" Write {' or '.join(rewrites)}."
    return DiceValueError(message, at=at, rewrites=rewrites)
