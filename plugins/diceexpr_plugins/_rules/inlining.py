"""A tree as a transformer wants it: no definitions, and no name for a roll that is used once."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import diceexpr as dx
from diceexpr_plugins._rules.nodes import with_roles

_UNITS_PER_NODE = 8


def inlined(node: dx.Expr, budget: dx.Budget) -> dx.Expr:
    """Return a tree with the same odds and labels."""

    def rule(part: dx.Expr) -> dx.Expr | None:
        match part:
            case dx.Expansion(body):
                return body
            case dx.Let(given=None):
                return _without_names(part, budget)
        return _fixed(part)

    return node.rewrite(rule)


def _fixed(node: dx.Expr) -> dx.Expr | None:
    """Return plain dice for those whose computed numbers have become literals."""
    if isinstance(node, dx.Computed):
        values = [each.value for each in node.numbers if isinstance(each, dx.Number)]
        with suppress(dx.DiceValueError):  # It may be in a branch that is never reached.
            return node.fixed(values) if len(values) == len(node.numbers) else None
    return None


def _without_names(let: dx.Let, budget: dx.Budget) -> dx.Expr:
    """Move in each value that is plain or used once, where no inner name would capture it."""
    body, kept = let.body, list(let.bindings)
    while kept:
        name, value = kept[-1]
        nodes = list(body.walk())
        budget.spend(len(nodes) * _UNITS_PER_NODE)
        kept.pop()
        uses = Counter(node.name for node in nodes if isinstance(node, dx.Name))
        bound = {role.binds for node in nodes for role in node.roles} | {
            each for node in nodes if isinstance(node, dx.Loop) for each in node.names
        }
        is_once = uses[name] == 1 and dx.Name(name) in _run_once(body)
        is_plain = isinstance(value, dx.Number | dx.Word | dx.Name)
        if (is_plain or is_once) and bound.isdisjoint({name, *value.parameters}):
            body = _substituted(body, {name: value})
        else:
            body = replace(let, bindings=((name, value),), body=body)
    return body


def _substituted(tree: dx.Expr, values: Mapping[str, dx.Expr]) -> dx.Expr:
    return tree.rewrite(lambda n: values.get(n.name) if isinstance(n, dx.Name) else _fixed(n))


def _run_once(root: dx.Expr) -> Iterator[dx.Expr]:
    """Yield the places where a roll would be made exactly once whenever the root is."""
    stack = [root]
    while stack:
        yield (node := stack.pop())
        pairs = list(with_roles(node))
        if isinstance(node, dx.Computed):  # A number in dice may not roll.
            pairs = pairs[: len(node.operands)]
        stack += [child for child, role in pairs if role.runs == "once"]
