"""Names: which `let` each one belongs to, and giving values to the rest."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

from diceexpr._syntax import nodes as n
from diceexpr._syntax.trees import children, rewrite, walk


class _Use(NamedTuple):
    node: n.Name
    let: n.Let | None
    """What binds the name, if anything does."""
    in_given: bool
    """Whether it stands in the `given` of that `let`."""
    value: n.Expr | None
    """What that `let` binds it to."""


def _uses(root: n.Expr) -> Iterator[_Use]:
    """Yield each use of a name, from left to right."""
    binders: defaultdict[str, list[tuple[n.Let, n.Expr]]] = defaultdict(list)
    inside_given: set[int] = set()
    # Nodes to visit, and between them the steps that enter and leave a scope.
    stack: list[n.Expr | Callable[[], object]] = [root]
    while stack:
        step = stack.pop()
        if isinstance(step, n.Name):
            let, bound = binders[step.name][-1] if binders[step.name] else (None, None)
            yield _Use(step, let, id(let) in inside_given, bound)
        elif isinstance(step, n.Let):
            stack += [binders[name].pop for name, _ in step.bindings]
            if step.given is not None:
                stack.append(partial(inside_given.remove, id(step)))
                stack += [step.given, partial(inside_given.add, id(step))]
            stack.append(step.body)
            for name, value in reversed(step.bindings):
                stack += [partial(binders[name].append, (step, value)), value]
        elif isinstance(step, n.Expr):
            stack += reversed(children(step))
        else:
            step()


def free_names(root: n.Expr) -> Iterator[n.Name]:
    return (use.node for use in _uses(root) if use.let is None)


def bound_values(root: n.Expr) -> dict[int, n.Expr]:
    """Return what each bound name stands for, by the `id` of its node."""
    return {id(use.node): use.value for use in _uses(root) if use.value is not None}


def idle_givens(root: n.Expr) -> list[n.Expr]:
    """Return each `given` that uses no name of its own `let`."""
    lets = (node for node in walk(root) if isinstance(node, n.Let))
    givens = {id(let): let.given for let in lets if let.given is not None}
    tested = {id(use.let) for use in _uses(root) if use.in_given} if givens else set()
    return [given for let, given in givens.items() if let not in tested]


def bind(root: n.Expr, values: Mapping[str, n.Expr]) -> n.Expr:
    uses = list(_uses(root))
    wanted = values.keys() & {use.node.name for use in uses if use.let is None}
    # A `let` must not capture the names that a value brings along, so it gives way to them.
    renamed = _fresh_names(root, {name for each in wanted for name in values[each].parameters})
    remaining = iter(uses)  # `rewrite` meets the names in the same order.

    def substitute(node: n.Expr) -> n.Expr | None:
        if isinstance(node, n.Let) and renamed:
            bindings = tuple((renamed.get(name, name), value) for name, value in node.bindings)
            return replace(node, bindings=bindings)
        if not isinstance(node, n.Name):
            return None
        if next(remaining).let is not None:
            return replace(node, name=renamed[node.name]) if node.name in renamed else None
        value = values.get(node.name)
        return value and value._placed(value._origin or node._origin)

    result = rewrite(root, substitute)
    return result if result.notes == root.notes else replace(result, notes=root.notes)


def _fresh_names(root: n.Expr, incoming: Collection[str]) -> dict[str, str]:
    """Choose an unused name for each incoming one that a `let` binds."""
    if not incoming:
        return {}
    bound = {name for node in walk(root) if isinstance(node, n.Let) for name, _ in node.bindings}
    taken = {*bound, *incoming, *root.parameters}
    return {
        name: next(fresh for nth in count(2) if (fresh := f"{name}_{nth}") not in taken)
        for name in bound.intersection(incoming)
    }
