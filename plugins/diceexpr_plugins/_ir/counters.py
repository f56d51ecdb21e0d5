"""The names of a loop that are only added to. No state need hold them."""

from collections.abc import Mapping
from fractions import Fraction

import diceexpr as dx
from diceexpr.helpers import Exact, simplest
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
        case dx.Product(factors, symbols) if sum(map(bool, others)) == 1:
            growth = Fraction(1)
            for factor, symbol, own in zip(factors, ("*", *symbols), others, strict=True):
                by = own if own and symbol == "*" else _number(factor)
                if by is None or symbol not in ("*", "/") or (symbol == "/" and not by):
                    return None
                growth = growth * by if symbol == "*" else growth / by
            return simplest(growth)
    return None


def _number(node: dx.Expr) -> Exact | None:
    """Return the value of a number as it is written: `3`, `-3` or `(3/2)`."""
    match node:
        case dx.Number(value):
            return value
        case dx.Negate(operand) if (size := _number(operand)) is not None:
            return -size
        case dx.Product((first, dx.Number(divisor)), ("/",)) if divisor:
            return None if (size := _number(first)) is None else size / Fraction(divisor)
    return None
