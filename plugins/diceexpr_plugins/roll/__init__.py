"""The `roll` evaluator: throw the dice, and show each one."""

from typing import Annotated

import diceexpr as dx


def roll(
    expr: dx.Expr,
    engine: dx.Engine,
    *,
    seed: Annotated[int | None, "The same seed gives the same roll."] = None,
) -> dx.Roll:
    """Throw the dice, and show each die, the total and how lucky it was."""
    from diceexpr_plugins.roll.result import rolled

    return rolled(expr, engine, seed)


@dx.hookimpl
def diceexpr_evaluators() -> list[dx.Evaluator]:
    return [dx.Evaluator("roll", roll)]
