"""A floor under the price of a term's arithmetic, so that a refusal comes before its first step."""

from typing import NamedTuple

from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._ir.questions import TOTAL
from diceexpr_plugins._ir.terms import Slot, Term

_PAIRS_PER_VALUE = 16  # Two runs have a different product, or quotient, for one pair in so many.
_FEWEST_DIVISORS = 64  # Quotients by so many neighbours share no grid that a sum could use.
_FRACTION = prices.row(0, whole=False)


class _Floor(NamedTuple):
    """The least that a term's table costs, and what it is sure to be like."""

    work: int = 0
    values: int = 1
    is_run: bool = False
    """Whether it has consecutive whole numbers."""
    is_scattered: bool = False
    """Whether it has fractions on no common grid."""


def least_work(term: Term) -> int:
    return _floor(term).work


def _floor(term: Term) -> _Floor:
    parts = [_floor(arg) for place, arg in enumerate(term.args) if term.slot(place) is Slot.ONCE]
    work = sum(part.work for part in parts)
    match term.op:
        case "dice" if term.args[0].op == "constant" and not (term.args[1:] or term.data[1]):
            (first, last), *others = term.data[0].runs
            return _Floor(0, int(term.args[0].data) * (last - first) + 1, is_run=not others)
        case "ask" if term.data == TOTAL:
            return parts[0]
        case "sum" if all(part.is_run for part in parts) and {*term.data[0]} <= {1, -1}:
            return _Floor(work, sum(part.values - 1 for part in parts) + 1, is_run=True)
        case "sum" if parts[1:] and all(term.data[0]):
            *rest, finest = sorted(parts, key=lambda part: (part.is_scattered, part.values))
            pairs = finest.values * (widest := max(part.values for part in rest))
            is_paired = finest.is_scattered and widest > 1
            return _Floor(work + pairs * _FRACTION * is_paired, max(finest.values, widest))
        case "product":
            result = parts[0]._replace(work=work)
            for symbol, operand in zip(term.data, parts[1:], strict=True):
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
