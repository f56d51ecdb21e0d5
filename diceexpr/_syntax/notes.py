"""Notes on what only the whole tree shows."""

import re
from collections.abc import Iterator
from itertools import islice

from diceexpr import _tree as n
from diceexpr._syntax.source import Source, dialect
from diceexpr._text import abridged
from diceexpr._tree.computed import rolls_dice
from diceexpr._tree.scopes import uses

_ROUNDING = ("floor", "ceil", "round")


def note_meanings(source: Source, root: n.Expr) -> None:
    """Note what only the whole tree shows."""
    text = source.text.lower()  # Most texts need no walk.
    if re.search("[/÷]", text) and _divides_inexactly(root):
        note = "/ gives an exact fraction. Most games round down, which is //."
        if re.search("/ ?(?:1[1-9][-−–]20|x[2-6])", source.text):
            note += f" For a critical range or multiplier, use {dialect('rulebook')}."
        source.note(note)
    if "repeat" in text and (name := next(_repeated_names(root), None)):
        source.note(
            f"{name} is one roll, so repeat gives the same result each time. To roll afresh, "
            f"define it and call it: def {name}() = ...; repeat(2, {name}())"
        )
    nodes = root.walk() if "loop" in text else ()
    for loop in (node for node in nodes if isinstance(node, n.Loop)):
        for note in islice(_loop_slips(loop, root), 1):
            source.note(note)


def _loop_slips(loop: n.Loop, root: n.Expr) -> Iterator[str]:
    state, step = dict(loop.state), dict(loop.step)
    outside = (node for part in (loop.until, loop.result) if part for node in part.walk())
    passing = step.keys() - state.keys()
    for name in (node.name for node in outside if isinstance(node, n.Name)):
        if name in passing and name in root.parameters:
            yield f"{abridged(name)} lasts for one step. To keep it, start it after 'loop'."


def _repeated_names(root: n.Expr) -> Iterator[str]:
    """Yield the named rolls that a `repeat` copies, in a body with no dice of its own."""
    bodies = [node.body for node in root.walk() if isinstance(node, n.Repeat)]
    values = (
        {id(use.node): use.value for use in uses(root) if isinstance(use.binder, n.Let)}
        if bodies
        else {}
    )
    for body in bodies if values else ():
        if not _may_roll(body):
            names = (node for node in body.walk() if isinstance(node, n.Name))
            named = (name for name in names if (value := values.get(id(name))) and _may_roll(value))
            yield from (abridged(name.name) for name in named)


def _may_roll(tree: n.Expr) -> bool:
    calls = (node.name for node in tree.walk() if isinstance(node, n.Call))
    return rolls_dice(tree) or any(name not in (*_ROUNDING, "abs", "min", "max") for name in calls)


def _divides_inexactly(root: n.Expr) -> bool:
    """Say whether there is a `/` that nothing rounds."""
    stack = [root]
    while stack:
        node = stack.pop()
        if isinstance(node, n.Product) and "/" in node.operators and node.operators[-1] != "//":
            return True
        if not (isinstance(node, n.Call) and node.name in _ROUNDING):
            stack += node.children
    return False
