"""Names: which node binds each one."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import count
from typing import Generic, NamedTuple

from diceexpr._tree.node import N


class Use(NamedTuple, Generic[N]):
    name: str
    node: N
    binder: N | None = None
    """The node that binds the name, if any does."""
    value: N | None = None
    """The child of the binder that the name stands for, if there is one."""


def uses(root: N) -> Iterator[Use[N]]:
    """Yield each use of a name, in the order that `rewrite` meets them."""
    binders: defaultdict[str, list[tuple[N, N | None]]] = defaultdict(list)
    # Nodes to visit, and between them the steps that enter and leave a scope.
    stack: list[N | Callable[[], object]] = [root]
    while stack:
        step = stack.pop()
        if callable(step):
            step()
        elif name := step._used_name():
            yield Use(name, step, *binders[name][-1]) if binders[name] else Use(name, step)
        elif names := step._bound_names():
            stack += [binders[name].pop for name in names]
            for child, role in reversed([*zip(step.children, step.roles, strict=True)]):
                stack += [partial(binders[role.binds].append, (step, child))] if role.binds else []
                stack += [child, *(partial(binders[n].append, (step, None)) for n in role.sees)]
        else:
            stack += step.children[::-1]


def free_names(root: N) -> Iterator[Use[N]]:
    return (use for use in uses(root) if use.binder is None)


def fresh_names(root: N, incoming: Collection[str], free: Collection[str]) -> dict[str, str]:
    """Return an unused name for each incoming one that the tree binds."""
    bound = {name for node in root.walk() for name in node._bound_names()}
    taken = {*bound, *incoming, *free}
    return {
        name: next(fresh for nth in count(2) if (fresh := f"{name}_{nth}") not in taken)
        for name in bound.intersection(incoming)
    }
