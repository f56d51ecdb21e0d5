"""Reading and lowering each input once, with the same verdict as if nothing were kept.

Refusals are never kept, nor is the work of a third party's macro or dialect, which need not give
the same tree twice.
"""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from diceexpr._budget import Budget
from diceexpr._engine.cache import Cache
from diceexpr._engine.functions import RegisteredFunctions
from diceexpr._extensions.kinds import Macro
from diceexpr._extensions.registry import Registry
from diceexpr._front_end import option_text
from diceexpr._limits import Limits
from diceexpr._lowering.pipeline import lower
from diceexpr._results.moments import Moments
from diceexpr._syntax.parser import parse
from diceexpr._tree import Call, Expr


class _Kept(NamedTuple):
    source: Expr | str
    """Held so that no other tree can take its address."""
    tree: Expr
    work: int = 0


class Prepared:
    """The trees of one registry under one set of limits.

    A tree is known by its address: equal trees may come from different texts, and an error must
    point into the caller's own.
    """

    def __init__(self, registry: Registry, limits: Limits) -> None:
        self.registry, self.limits = registry, limits
        self._parsed: Cache[Expr] = Cache()
        self._read: Cache[_Kept] = Cache()
        self._lowered: Cache[_Kept] = Cache()

    def parsed(self, text: str) -> Expr:
        """Return the tree of one bare expression in our own notation."""
        key = text, option_text("dialect")  # Its notes are worded for one front end.
        if (tree := self._parsed.get(key)) is None:
            self._parsed.put(key, tree := parse(text, self.limits), len(text))
        return tree

    def read(
        self,
        source: Expr | str,
        dialect: str | None,
        read: Callable[[Expr | str, str | None], Expr],
    ) -> Expr:
        """Return what `read` makes of a text, or of a tree."""
        key: Hashable = source if isinstance(source, str) else id(source)
        if dialect:
            key = key, dialect, option_text("dialect")  # Its notes are worded for one front end.
        if kept := self._read.get(key):
            return kept.tree
        tree = read(source, dialect)
        reader = self.registry.entries("dialect").get(dialect or "")
        if reader is None or reader.plugin.built_in:
            size = len(source) if isinstance(source, str) else _size(source)
            self._read.put(key, _Kept(source, tree), size)
        return tree

    def lowered(self, tree: Expr, budget: Budget, moments: Callable[[Expr], Moments]) -> Expr:
        """Return a tree as a plugin takes it, and charge for that."""
        key, work_before = id(tree), budget.work_left
        if (kept := self._lowered.get(key)) and kept.work <= work_before:
            budget.spend(kept.work)
            return kept.tree
        result = lower(tree, RegisteredFunctions(self.registry, budget, moments))
        if result is tree or not self._may_call_foreign_macro(tree):
            work = work_before - budget.work_left
            self._lowered.put(key, _Kept(tree, result, work), _size(tree) + work // 4)
        return result

    def _may_call_foreign_macro(self, tree: Expr) -> bool:
        foreign = {
            name
            for name, entry in self.registry.entries("function").items()
            if isinstance(entry.item, Macro) and not entry.plugin.built_in
        }
        calls = (node for node in tree.walk() if isinstance(node, Call))
        return bool(foreign) and any(call._definition or call.name in foreign for call in calls)


def _size(tree: Expr) -> int:
    """Return the length of the text that a tree keeps alive."""
    return next((len(node._origin.text) for node in tree.walk() if node._origin), 0)
