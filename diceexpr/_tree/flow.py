"""Where a pool's dice come from: through names, branches and a loop's state."""

from collections.abc import Iterator

from diceexpr._tree.expr import Expr, Name
from diceexpr._tree.loops import Loop
from diceexpr._tree.pools import Pool
from diceexpr._tree.scopes import uses
from diceexpr._tree.traversal import results


class Flow:
    """The values that each use of a name in one tree can have."""

    def __init__(self, tree: Expr) -> None:
        self._tree = tree
        self._values: dict[int, list[Expr]] = {}
        self._state: set[int] = set()
        for name, use, binder, value in uses(tree):
            values = self._values.setdefault(id(use), [])  # A macro may put a node in two places.
            if isinstance(binder, Loop) and any(value is start for _, start in binder.state):
                self._state.add(id(use))
                values += [each for bound, each in binder.step if bound == name][-1:]
            values += [value] if value else []

    def is_state(self, node: Expr) -> bool:
        """Say whether a node is a name that a loop carries from one step to the next."""
        return id(node) in self._state

    def sources(self, node: Expr) -> list[Expr]:
        """Return the nodes whose value, dice and all, can be this one's."""
        return self._values[id(node)] if isinstance(node, Name) else results(node)

    def used_as_pools(self, but_listed: bool = False) -> Iterator[Expr]:
        """Yield the nodes whose dice matter; `but_listed` stops at `pool(...)` of several."""

        def taken(node: Expr) -> list[Expr]:
            if but_listed and isinstance(node, Pool) and node.members[1:]:
                return []
            pairs = zip(node.children, node.roles, strict=True)
            return [child for child, role in pairs if role.gives == "pool" and not role.binds]

        stack = [
            each for node in self._tree.walk() if not _only_joins(node) for each in taken(node)
        ]
        stack.reverse()
        seen: set[int] = set()
        while stack:
            if id(node := stack.pop()) not in seen:
                seen.add(id(node))
                yield node
                stack += reversed(taken(node) if _only_joins(node) else self.sources(node))


def _only_joins(node: Expr) -> bool:
    return isinstance(node, Pool) and not node.modifiers


def used_as_pools(tree: Expr) -> Iterator[Expr]:
    """Yield each node of a lowered tree whose dice something asks about, and not only its total."""
    return Flow(tree).used_as_pools()
