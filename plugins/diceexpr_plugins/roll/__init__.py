"""The `roll` evaluator: throw the dice, and show each one."""

from collections.abc import Callable
from functools import cache
from typing import Annotated

import diceexpr as dx


def roll(
    expr: dx.Expr,
    engine: dx.Engine,
    *,
    seed: Annotated[int | None, "The same seed gives the same roll."] = None,
    workings: Annotated[bool, "In its data, say where each die stands, and if it counts."] = False,
) -> dx.Roll:
    """Throw the dice, and show each die, the total and how lucky it was."""
    return _imported()(expr, engine, seed, workings)


def estimate(
    expr: dx.Expr,
    engine: dx.Engine,
    *,
    samples: Annotated[int | None, "Roll just so many times."] = None,
    seed: Annotated[int | None, "The same seed gives the same estimate."] = None,
) -> dx.Distribution | dx.Outcomes | dx.Things:
    """Odds with margins, from many rolls, where exact ones are out of reach.

    It rolls until every chance is within one point, at 95%, or the work limit is near.
    """
    from diceexpr_plugins.roll.estimates import estimated

    return estimated(expr, engine, samples, seed)


@cache  # Even a repeated import statement would be a tenth of a small roll's time.
def _imported() -> Callable[[dx.Expr, dx.Engine, int | None, bool], dx.Roll]:
    from diceexpr_plugins.roll.result import rolled

    return rolled


@dx.hookimpl
def diceexpr_evaluators() -> list[dx.Evaluator]:
    return [dx.Evaluator("roll", roll), dx.Evaluator("estimate", estimate)]
