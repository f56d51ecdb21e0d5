"""Merging the faces that no count tells apart. A loop can then hold 15d10 in 16 states."""

from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from math import ceil, floor

import diceexpr as dx
from diceexpr_plugins._rules.nodes import with_roles


def with_faces_merged(tree: dx.Expr) -> dx.Expr:
    """Return a tree with the same odds, whose pools have few faces if they are only counted."""
    read: set[str] = set()
    edges = sorted({edge for node in tree.walk() for edge in _edges(node)})

    def visit(node: dx.Expr, is_counted: bool) -> dx.Expr:
        if isinstance(node, dx.Name) and not is_counted:
            read.add(node.name)
        children = [
            visit(child, role.binds not in read if role.binds else _counts(node, role, is_counted))
            for child, role in with_roles(node)
        ]
        node = node.with_children(children)
        if is_counted and isinstance(node, dx.Dice) and _only_selects(node):
            return replace(node, die=_merged(node.die, edges))
        return node

    while True:  # A name whose faces are read may show that those of an earlier one are.
        known, merged = len(read), visit(tree, is_counted=False)
        if len(read) == known:
            return merged


def _edges(node: dx.Expr) -> list[int]:
    """Return each face at which a test's verdict can change."""
    if not (isinstance(node, dx.Count | dx.Only) and isinstance(node.bound, dx.Number)):
        return []
    reaches, passes = ceil(node.bound.value), floor(node.bound.value) + 1
    return {">=": [reaches], "<": [reaches], ">": [passes], "<=": [passes]}.get(
        node.operator, [reaches, passes]
    )


def _counts(node: dx.Expr, role: dx.Role, is_counted: bool) -> bool:
    """Say whether a child's dice are only counted, given whether those of its parent are."""
    if role.gives != "pool":
        return role.gives == "result" and is_counted
    match node:
        case dx.Size() | dx.Count(bound=dx.Number()):
            return True
        case dx.Only(bound=dx.Number()):
            return is_counted
    return is_counted and isinstance(node, dx.Pool) and _only_selects(node)


def _only_selects(node: dx.Dice | dx.Pool) -> bool:
    """Merged faces keep their order, so keep and drop leave the same counts."""
    return all(isinstance(modifier, dx.Select) for modifier in node.modifiers)


def _merged(die: dx.Die, edges: list[int]) -> dx.Die:
    faces = [edges[0] - 1 if edges else 1, *edges]
    ways: Counter[int] = Counter()
    for (first, last), weight in die.weighted_runs:
        inside = edges[bisect_right(edges, first) : bisect_right(edges, last)]
        for start, stop in pairwise([first, *inside, last + 1]):
            ways[faces[bisect_right(edges, start)]] += weight * (stop - start)
    return dx.Die(tuple((face, face) for face in ways), weights=tuple(ways.values()))
