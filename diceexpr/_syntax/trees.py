"""Walking and rebuilding trees. Nothing here recurses, so no tree is too deep for it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from diceexpr._errors import DiceValueError
from diceexpr._syntax import nodes as n

# The fields that hold children. `Let` keeps its own beside their names, so it is not here.
_CHILD_FIELDS: dict[type, tuple[str, ...]] = {
    n.Number: (),
    n.Name: (),
    n.Dice: ("count",),
    n.Repeat: ("count", "body"),
    n.Count: ("pool", "bound"),
    n.Nth: ("pool", "rank"),
    n.Extreme: ("pool",),
    n.Negate: ("operand",),
    n.Compare: ("left", "right"),
    n.Not: ("operand",),
    n.If: ("condition", "then", "otherwise"),
    n.Label: ("operand",),
}
_CHILDREN_FIELD: dict[type, str] = {
    n.Pool: "members",
    n.Group: "members",
    n.Sum: "terms",
    n.Product: "factors",
    n.Logic: "operands",
    n.Call: "arguments",
}


def children(node: n.Expr) -> tuple[n.Expr, ...]:
    """Every pass over a tree asks for these, so each node remembers its own."""
    try:
        return node._children
    except AttributeError:
        found = _children(node)
        object.__setattr__(node, "_children", found)
        return found


def _children(node: n.Expr) -> tuple[n.Expr, ...]:
    if isinstance(node, n.Let):
        given = () if node.given is None else (node.given,)
        return (*(value for _, value in node.bindings), node.body, *given)
    if name := _CHILDREN_FIELD.get(type(node)):
        return tuple(getattr(node, name))
    if type(node) not in _CHILD_FIELDS:
        raise TypeError(f"A tree holds nodes, not {type(node).__name__}. See constant().")
    return tuple([getattr(node, name) for name in _CHILD_FIELDS[type(node)]])


def with_children(node: n.Expr, new: Sequence[n.Expr]) -> n.Expr:
    old = children(node)
    if len(new) != len(old):
        raise DiceValueError(f"This node has {len(old)} children, not {len(new)}.", at=node)
    if all(a is b for a, b in zip(old, new, strict=True)):
        return node
    changes: dict[str, object]
    if isinstance(node, n.Let):
        names = [name for name, _ in node.bindings]
        changes = dict(zip(("body", "given"), new[len(names) :], strict=False))
        changes["bindings"] = tuple(zip(names, new, strict=False))
    elif name := _CHILDREN_FIELD.get(type(node)):
        changes = {name: tuple(new)}
    else:
        changes = dict(zip(_CHILD_FIELDS[type(node)], new, strict=True))
    return replace(node, **changes)  # type: ignore[arg-type]


def walk(root: n.Expr) -> Iterator[n.Expr]:
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack += reversed(children(node))


def levels(root: n.Expr) -> Iterator[list[n.Expr]]:
    """Yield the nodes at each depth in turn."""
    level = [root]
    while level:
        yield level
        level = [child for node in level for child in children(node)]


def rewrite(root: n.Expr, rule: Callable[[n.Expr], n.Expr | None]) -> n.Expr:
    done: list[n.Expr] = []
    stack = [(root, False)]
    while stack:
        node, children_done = stack.pop()
        if children_done:
            first = len(done) - len(children(node))
            rebuilt = with_children(node, done[first:])
            replacement = rule(rebuilt)
            done[first:] = [rebuilt if replacement is None else replacement]
        else:
            stack.append((node, True))
            stack += [(child, False) for child in reversed(children(node))]
    return done[0]
