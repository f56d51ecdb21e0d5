"""The names of a loop that are only added to. No state need hold them."""

from collections.abc import Mapping
from fractions import Fraction

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._rules.nodes import with_roles

Slopes = Mapping[str, Exact | None]


def counters(loop: dx.Loop) -> list[str]:
    """Return the state names that nothing but the result depends on."""
    return [name for name, _ in loop.state if name in dict(loop.step) and _counts(loop, name)]


def _counts(loop: dx.Loop, counter: str) -> bool:
    slopes: dict[str, Exact | None] = {counter: 1}
    if loop.until and slope(loop.until, slopes) != 0:
        return False
    for name, value in loop.step:
        slopes[name] = slope(value, slopes)
        if slopes[name] is None:
            return False
    return all(slopes.get(name, 0) == (name == counter) for name, _ in loop.state)


def slope(node: dx.Expr, slopes: Slopes) -> Exact | None:
    """Return how much a node grows with one unknown, given how names do; None if not steadily."""
    if isinstance(node, dx.Name):
        return slopes.get(node.name, 0)
    if isinstance(node, dx.Loop):
        return None if any(slopes.get(name, 0) != 0 for name in node.parameters) else 0
    results, others = set(), []
    for child, role in with_roles(node):
        if (found := slope(child, slopes)) is None:
            return None
        if role.binds:
            slopes = {**slopes, role.binds: found}
        elif role.gives == "result":
            results.add(found)
        else:
            others.append(found)
    if not any(others):
        return None if len(results) > 1 else next(iter(results), 0)
    match node:
        case dx.Sum():
            return sum(others)
        case dx.Negate():
            return -others[0]
        case dx.Product((dx.Number(factor), _) | (_, dx.Number(factor)), ("*",)):
            return factor * sum(others)
        case dx.Product((dx.Negate(dx.Number(size)), _) | (_, dx.Negate(dx.Number(size))), ("*",)):
            return -size * sum(others)
        case dx.Product((_, dx.Number(divisor)), ("/",)) if divisor:
            return others[0] / Fraction(divisor)
    return None
