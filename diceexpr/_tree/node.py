"""The shape of a tree, whatever its nodes mean. Nothing here recurses, so no tree is too deep."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

from diceexpr._errors import DiceValueError, Origin
from diceexpr._tree.roles import Role

Slots = dict[str, Role]
N = TypeVar("N", bound="Node[Any]")


@dataclass(frozen=True, eq=False, repr=False)
class Node(Generic[N]):
    """A node of a tree of `N`s. Each kind says in `_slots` which fields hold its children."""

    _origin: Origin | None = field(default=None, compare=False, kw_only=True)

    _slots: ClassVar[Slots]
    """The fields that hold children, in order, each with the role of those children."""

    @cached_property
    def children(self) -> tuple[N, ...]:
        """The nodes directly below this one, as written from left to right."""
        if "_slots" not in vars(type(self)):  # A subclass of a node could mean anything.
            raise _not_a_node(self)
        found = tuple([child for name in self._slots for _, child in self._entries(name)])
        for child in found:
            if not isinstance(child, Node):
                raise _not_a_node(child)
        return found

    @property
    def roles(self) -> tuple[Role, ...]:
        """What this node does with each of its `children`."""
        return tuple([role for name, role in self._slots.items() for _ in self._entries(name)])

    def with_children(self, children: Sequence[N]) -> N:
        """Return this node over other children, given in the order of `children`."""
        old = self.children
        if len(children) != len(old):
            message = f"This node has {len(old)} children, not {len(children)}."
            raise DiceValueError(message, at=self)
        if all(a is b for a, b in zip(old, children, strict=True)):
            return cast(N, self)
        new = iter(children)
        changes: dict[str, Any] = {}
        for name in self._slots:
            keys = [key for key, _ in self._entries(name)]
            items = tuple(next(new) if key is None else (key, next(new)) for key in keys)
            if items:
                changes[name] = items if type(getattr(self, name)) is tuple else items[0]
        return cast(N, replace(self, **changes))

    def walk(self) -> Iterator[N]:
        """Yield this node and all below it, parents first."""
        stack = [cast(N, self)]
        while stack:
            node = stack.pop()
            yield node
            stack += node.children[::-1]

    def rewrite(self, rule: Callable[[N], N | None]) -> N:
        """Return the tree after a rule has run on every node, children first. None keeps one."""
        done: list[N] = []
        stack = [(cast(N, self), False)]
        while stack:
            node, children_done = stack.pop()
            if children_done:
                first = len(done) - len(node.children)
                node = node.with_children(done[first:])
                del done[first:]
            elif node.children:
                stack.append((node, True))
                stack += [(child, False) for child in reversed(node.children)]
                continue
            replacement = rule(node)
            done.append(node if replacement is None else replacement)
        return done[0]

    def at(self, place: str | N, offset: int = 0) -> Self:
        """Return this node with errors pointing at an offset in the user's text, or at a node."""
        return self._placed(Origin(place, offset) if isinstance(place, str) else place._origin)

    # Written once here: generating them for each kind of node is a tenth of a short run.
    def __eq__(self, other: object) -> bool:
        return self._identity == other._identity if isinstance(other, Node) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity)

    @cached_property
    def _identity(self) -> object:
        return _identity_getter(cast(Any, type(self)))(self)

    def _entries(self, name: str) -> list[tuple[Any, N]]:
        """Return `(key, child)` pairs from a field: a node, None, or several nodes or pairs."""
        held = getattr(self, name)
        if type(held) is tuple:
            return [item if type(item) is tuple else (None, item) for item in held]
        is_absent = held is None and hasattr(type(self), name)
        return [] if is_absent else [(None, held)]

    def _used_name(self) -> str | None:
        """Return the name that this node is, if it is one."""
        return None

    def _bound_names(self) -> list[str]:
        """Return each name that this node's `roles` bring into scope."""
        return []

    def _renamed(self, names: Mapping[str, str]) -> N:
        """Return this node with other names for those that it binds, or is."""
        return cast(N, self)

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def _placed(self, origin: Origin | None) -> Self:
        """Return this node as found somewhere else in the user's text."""
        moved = object.__new__(type(self))
        vars(moved).update(vars(self), _origin=origin)
        return moved


@cache
def _identity_getter(kind: Any) -> Callable[[object], object]:
    return attrgetter("__class__", *(each.name for each in fields(kind) if each.compare))


def _not_a_node(found: object) -> TypeError:
    return TypeError(f"A tree holds nodes, not {type(found).__name__}. See constant().")
