"""The `moments` evaluator: mean, variance and range, by formula wherever there is one."""

import diceexpr as dx


def moments(expr: dx.Expr, engine: dx.Engine) -> dx.Moments | dx.Outcomes:
    """The mean, variance and range, with no table wherever a formula exists."""
    from diceexpr_plugins.moments.summary import summarise

    return summarise(expr, engine)


@dx.hookimpl
def diceexpr_evaluators() -> list[dx.Evaluator]:
    return [dx.Evaluator("moments", moments)]
