"""A floor under the price of a tree's arithmetic, so that a refusal comes before its first step."""

from typing import NamedTuple

import diceexpr as dx
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._rules.nodes import with_roles

_PAIRS_PER_VALUE = 16  # Two runs have a different product, or quotient, for one pair in so many.
_FEWEST_DIVISORS = 64  # Quotients by so many neighbours share no grid that a sum could use.
_FRACTION = prices.row(0, whole=False)


class _Floor(NamedTuple):
    """The least that a node's table costs, and what it is sure to be like."""

    work: int = 0
    values: int = 1
    is_run: bool = False
    """Whether it has consecutive whole numbers."""
    is_scattered: bool = False
    """Whether it has fractions on no common grid."""


def least_work(tree: dx.Expr) -> int:
    return _floor(tree).work


def _floor(node: dx.Expr) -> _Floor:
    parts = [_floor(child) for child, role in with_roles(node) if role.runs == "once"]
    work = sum(part.work for part in parts)
    match node:
        case dx.Number(int()):
            return _Floor(is_run=True)
        case dx.Dice(dx.Number(int(count)), dx.Die(((first, last),)), ()):
            return _Floor(0, count * (last - first) + 1, is_run=True)
        case dx.Label() | dx.Negate():
            return parts[0]
        case dx.Sum() if all(part.is_run for part in parts):
            return _Floor(work, sum(part.values - 1 for part in parts) + 1, is_run=True)
        case dx.Sum():
            *others, finest = sorted(parts, key=lambda part: (part.is_scattered, part.values))
            pairs = finest.values * (widest := max(part.values for part in others))
            is_paired = finest.is_scattered and widest > 1
            return _Floor(work + pairs * _FRACTION * is_paired, max(finest.values, widest))
        case dx.Product(_, symbols):
            result = parts[0]._replace(work=work)
            for symbol, operand in zip(symbols, parts[1:], strict=True):
                result = _multiplied(symbol, result, operand)
            return result
    return _Floor(work)


def _multiplied(symbol: str, left: _Floor, right: _Floor) -> _Floor:
    if min(left.values, right.values) == 1:  # It may be 0.
        return _Floor(left.work)
    pairs = left.values * right.values
    is_whole = symbol != "/" and not (left.is_scattered or right.is_scattered)
    work = left.work + (pairs // 3 if is_whole else pairs * _FRACTION)
    if symbol not in ("*", "/") or not (left.is_run and right.is_run):
        return _Floor(work)
    is_scattered = symbol == "/" and right.values >= _FEWEST_DIVISORS
    return _Floor(work, max(pairs // _PAIRS_PER_VALUE, 2), is_scattered=is_scattered)
