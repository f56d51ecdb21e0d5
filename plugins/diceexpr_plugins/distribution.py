"""The `distribution` evaluator: the exact number of ways to get every total."""

import diceexpr as dx


def distribution(expr: dx.Expr, engine: dx.Engine) -> dx.Distribution | dx.Outcomes:
    """The exact odds of every outcome."""
    from diceexpr_plugins._exact.solver import tabulate

    return tabulate(expr, engine)


def strategy(expr: dx.Expr, engine: dx.Engine) -> dx.Strategy:
    """The best pick at each choice of a game."""
    from diceexpr_plugins._exact.solver import best_strategy

    return best_strategy(expr, engine)


@dx.hookimpl
def diceexpr_evaluators() -> list[dx.Evaluator]:
    return [dx.Evaluator("distribution", distribution), dx.Evaluator("strategy", strategy)]
