"""Counting a pool before a choice. Its counts are then all that is held, and all the card shows."""

from collections.abc import Set
from dataclasses import replace

from diceexpr import _tree as n
from diceexpr._budget import Budget
from diceexpr._lowering.expand_macros import pay_for
from diceexpr._lowering.names import Names

_Steps = list[tuple[str, n.Expr]]
_COUNTING = (n.Count, n.Size, n.Only, n.Name, n.Number, n.Word)  # These neither roll nor fail.


def name_counts(game: n.Expr, names: Names, budget: Budget) -> n.Expr:
    """Return a game in the plain form in which no choice holds a pool that is only counted."""
    counted = {_subject(node) for node in game.walk() if _is_count(node)}

    def named(steps: _Steps, state: Set[str]) -> _Steps:
        done: _Steps = []
        pools: list[str] = []
        while steps:
            if pools and any(isinstance(node, n.Choice) for node in steps[0][1].walk()):
                for pool in pools.copy():
                    counts, steps = _counted(pool, steps, names, budget)
                    done += counts
                    if counts:
                        pools.remove(pool)
            done.append(steps.pop(0))
            if (name := done[-1][0]) in counted and name not in state:
                pools.append(name)
        return done

    def rule(node: n.Expr) -> n.Expr | None:
        if isinstance(node, n.Loop):
            return replace(node, step=tuple(named([*node.step], dict(node.state).keys())))
        if isinstance(node, n.Let) and not node.given:
            *bindings, (_, body) = named([*node.bindings, ("", node.body)], set())
            return replace(node, bindings=tuple(bindings), body=body)
        return None

    return game.rewrite(rule)


def _is_count(node: n.Expr) -> bool:
    return isinstance(node, n.Count | n.Size) and all(
        isinstance(part, _COUNTING) for part in node.walk()
    )


def _counted(pool: str, later: _Steps, names: Names, budget: Budget) -> tuple[_Steps, _Steps]:
    """Return a pool's counts, and the steps that read those instead; or else change nothing."""
    trees = [value for _, value in later]
    for tree in trees:
        pay_for(tree, budget)
    nodes = [node for tree in trees for node in tree.walk()]
    unknown = {name for name, _ in later} | {name for node in nodes for name in node._bound_names()}
    counts = dict.fromkeys(
        node
        for node in nodes
        if _is_count(node) and _subject(node) == pool and unknown.isdisjoint(node.parameters)
    )
    if not counts or any(
        pool in tree.rewrite(lambda node: n.Number(0) if node in counts else None).parameters
        for tree in trees
    ):
        return [], later
    own = {node: n.Name(names.fresh("seen", names.spelt(node))) for node in counts}
    rest = [(name, value.rewrite(own.get)) for name, value in later]
    return [(name.name, node) for node, name in own.items()], rest


def _subject(node: n.Expr) -> str | None:
    while isinstance(node, n.Count | n.Size | n.Only):
        node = node.pool
    return node.name if isinstance(node, n.Name) else None
