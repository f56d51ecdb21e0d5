"""Giving each name one meaning, and each choice the words that it was written in."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from diceexpr import _tree as n
from diceexpr._text import abridged
from diceexpr._tree.choices import Wording

_LONGEST_TEXT = 200


class Names:
    """The names of one tree. `written` says what a player would call each."""

    def __init__(self, written: Mapping[str, str]) -> None:
        self._written_before = written
        self._copies: Counter[str] = Counter()
        self.written: dict[str, str] = {}

    def fresh(self, stem: str, written: str | None = None) -> str:
        name = stem
        while name in self.written:
            self._copies[stem] += 1
            name = f"{stem}_{self._copies[stem] + 1}"
        self.written[name] = written or self._written_before.get(stem, stem)
        return name

    def spelt(self, tree: n.Expr) -> str:
        """Return a part of the game as it was written: with its calls, and its own names."""

        def as_written(node: n.Expr) -> n.Expr | None:
            if isinstance(node, n.Name):
                return _verbatim(self.written[node.name])
            return _verbatim(node.call) if isinstance(node, n.Expansion) else None

        return abridged(str(tree.rewrite(as_written)), _LONGEST_TEXT)

    def distinct(
        self,
        node: n.Expr,
        scope: Mapping[str, str],
        name: str | None = None,
        within: str | None = None,
    ) -> n.Expr:
        """Return a tree in which no name is bound twice, but for a loop's state in its step."""
        if isinstance(node, n.Name):
            return node._renamed(scope)
        if isinstance(node, n.Expansion):
            name, within = None, node.call
        state = dict(node.state) if isinstance(node, n.Loop) else {}
        inner = dict(scope) if node._bound_names() else {}
        children: list[n.Expr] = []
        bound: list[str] = []
        for child, role in zip(node.children, node.roles, strict=True):
            inner |= {seen: self.fresh(seen) for seen in role.sees}
            given_to = role.binds or (name if role.gives == "result" else None)
            children.append(self.distinct(child, inner or scope, given_to, within))
            if role.binds:
                if role.binds not in state or len(bound) < len(state):
                    inner[role.binds] = self.fresh(role.binds)
                bound.append(inner[role.binds])
            if role.sees:
                node = replace(node, names=tuple(map(inner.get, role.sees)))  # type: ignore[call-arg]
        node = _rebound(node.with_children(children), bound)
        if isinstance(node, n.Choice) and not node.wording.source:
            options = tuple(map(self.spelt, node.options)) if isinstance(node, n.Choose) else ()
            name = name and self._written_before.get(name, name)
            wording = Wording(self.spelt(node), options, name, within, self.written)
            return replace(node, wording=wording)
        return node


def _verbatim(text: str) -> n.Expr:
    """Return a node that prints as any text, and is good for nothing else."""
    name = n.Name("text")
    name._set("name", text)
    return name


def _rebound(node: n.Expr, names: list[str]) -> n.Expr:
    remaining = iter(names)

    def renamed(bindings: tuple[tuple[str, n.Expr], ...]) -> tuple[tuple[str, n.Expr], ...]:
        return tuple((next(remaining), value) for _, value in bindings)

    if isinstance(node, n.Loop):
        return replace(node, state=renamed(node.state), step=renamed(node.step))
    return replace(node, bindings=renamed(node.bindings)) if isinstance(node, n.Let) else node
