"""The `moments` evaluator: mean, variance and range, by formula wherever there is one."""

from typing import Annotated

import diceexpr as dx


def moments(
    expr: dx.Expr,
    engine: dx.Engine,
    *,
    range_only: Annotated[bool, "Find only the range, which seldom needs a table."] = False,
) -> dx.Moments | dx.Outcomes:
    """The mean, variance and range, with no table wherever a formula exists."""
    from diceexpr_plugins.moments.summary import summarise

    return summarise(expr, engine, range_only=range_only)


@dx.hookimpl
def diceexpr_evaluators() -> list[dx.Evaluator]:
    return [dx.Evaluator("moments", moments)]
