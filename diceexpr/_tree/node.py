"""The shape of a tree, whatever its nodes mean. Nothing here recurses, so no tree is too deep."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, ClassVar, Generic, Self, TypeVar, cast, dataclass_transform

from diceexpr._errors import DiceValueError, Origin
from diceexpr._tree.roles import Role

N = TypeVar("N", bound="Node[Any]")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
class _Declared(Generic[N]):
    """Makes each kind of node a frozen dataclass.

    The class's keywords name the fields that hold its children, in order, each with their role.
    """

    children: tuple[N, ...] = ()
    """The nodes directly below this one, as written from left to right. It is no field."""
    _slots: ClassVar[Mapping[str, Role]] = {}
    _identity_of: ClassVar[Callable[[object], object]]

    def __init_subclass__(cls, **slots: Role) -> None:
        if cls.__module__.rpartition(".")[0] != __package__:
            raise TypeError(f"{cls.__name__} cannot be a node: no evaluator would know it.")
        super().__init_subclass__()
        kind: Any = dataclass(frozen=True, eq=False, repr=False)(cls)
        cls._slots = slots
        cls._identity_of = attrgetter("__class__", *(f.name for f in fields(kind) if f.compare))


class Node(_Declared[N]):
    """A node of a tree of `N`s."""

    _origin: Origin | None = field(default=None, compare=False, kw_only=True)

    # Of the tree from here down, so that no limit takes a walk. A shared node counts each time.
    _height = _size = 1

    def __post_init__(self) -> None:
        self._check()
        if self._slots:
            children = tuple([child for name in self._slots for child in self._held(name)])
            height, size = 0, 1
            for child in children:
                if not isinstance(child, Node):
                    found = type(child).__name__
                    raise TypeError(f"A tree holds nodes, not {found}. See constant().")
                height, size = max(height, child._height), size + child._size
            vars(self).update(children=children, _height=height + 1, _size=size)

    @property
    def roles(self) -> tuple[Role, ...]:
        """What this node does with each of its `children`."""
        return tuple([role for name, role in self._slots.items() for _ in self._held(name)])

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
            if type(held := getattr(self, name)) is tuple:
                items = ((it[0], next(new)) if type(it) is tuple else next(new) for it in held)
                changes[name] = tuple(items)
            elif held is not None:
                changes[name] = next(new)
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
        return type(self)._identity_of(self)

    def _check(self) -> None:
        """Refuse fields that the language cannot spell, and put the rest in their one form."""

    def _held(self, name: str) -> list[N]:
        """Return the children in a field: a node, None, or several nodes or `(key, node)` pairs."""
        if type(held := getattr(self, name)) is tuple:
            return [item[1] if type(item) is tuple else item for item in held]
        is_absent = held is None and hasattr(type(self), name)
        return [] if is_absent else [held]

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
