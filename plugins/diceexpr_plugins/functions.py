"""The built-in functions."""

import math

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._rules.cards import deck_of
from diceexpr_plugins._rules.sets import LARGEST_SET, LONGEST_RUN, SETS


def _floor(number: Exact) -> int:
    return math.floor(number)


def _ceil(number: Exact) -> int:
    return math.ceil(number)


def _round(number: Exact) -> int:
    """Halves go up, as rulebooks have it; Python's own `round` takes them to the even side."""
    return (2 * number + 1) // 2


def _abs(number: Exact) -> Exact:
    return -number if number < 0 else number


def _min(first: Exact, *others: Exact) -> Exact:
    return min(first, *others)


def _max(first: Exact, *others: Exact) -> Exact:
    return max(first, *others)


def _draw(count: dx.Expr, deck: dx.Expr, *drawn: dx.Expr) -> dx.Expr:
    return dx.Draw(count, deck_of(deck), drawn)


def _only(pool: dx.Expr, face: dx.Expr) -> dx.Expr:
    return dx.Only(pool, "==", face)


def _size(pool: dx.Expr) -> dx.Expr:
    return dx.Size(pool)


def _maximize(aim: dx.Expr) -> dx.Expr:
    return dx.Aim("maximize", aim)


def _minimize(aim: dx.Expr) -> dx.Expr:
    return dx.Aim("minimize", aim)


def _choose(*options: dx.Expr) -> dx.Expr:
    return dx.Choose(options)


def _choose_number(low: dx.Expr, high: dx.Expr) -> dx.Expr:
    return dx.ChooseNumber(low, high)


def _choose_dice(
    pool: dx.Expr, least: dx.Expr | None = None, most: dx.Expr | None = None
) -> dx.Expr:
    return dx.ChooseDice(pool, least, most)


@dx.hookimpl
def diceexpr_functions() -> list[dx.Function | dx.Fold | dx.Macro]:
    return [
        dx.Function("floor", _floor),
        dx.Function("ceil", _ceil),
        dx.Function("round", _round),
        dx.Function("abs", _abs),
        dx.Function("min", _min),
        dx.Function("max", _max),
        LARGEST_SET,
        SETS,
        LONGEST_RUN,
        # These have nodes, but are macros so that a definition or a plugin can take their names.
        dx.Macro("draw", _draw),
        dx.Macro("only", _only),
        dx.Macro("size", _size),
        dx.Macro("maximize", _maximize),
        dx.Macro("minimize", _minimize),
        dx.Macro("choose", _choose),
        dx.Macro("choose_number", _choose_number),
        dx.Macro("choose_dice", _choose_dice),
    ]
