"""From a tree to its moments."""

from contextlib import suppress
from fractions import Fraction
from typing import cast

import diceexpr as dx
from diceexpr.helpers import simplest
from diceexpr_plugins._exact.evaluator import Evaluator
from diceexpr_plugins._exact.solver import LARGEST_CUT, TOLERANCE
from diceexpr_plugins._ir.games import Game
from diceexpr_plugins._ir.program import compiled
from diceexpr_plugins._ir.terms import Term
from diceexpr_plugins.moments.counters import chain_figures
from diceexpr_plugins.moments.figures import Figures
from diceexpr_plugins.moments.fold import Fold
from diceexpr_plugins.moments.intervals import ANYTHING, Interval
from diceexpr_plugins.moments.tabled import NotKnownError, counted

_MARGIN = 10_000  # Values are larger at a later cut, and several tables may share it.
_WHY_MISSING = "Its rarest results grow too fast to tell: they may outweigh all the others."


def summarise(tree: dx.Expr, engine: dx.Engine) -> dx.Moments | dx.Outcomes:
    root, shape, codes = compiled(tree, engine.budget)
    if shape:  # Words have no mean, only a table.
        return cast(dx.Outcomes, engine.evaluate(tree))
    if not isinstance(root, Term):
        return _of_game(root, Evaluator(engine, codes, TOLERANCE))
    fold = Fold(engine, codes, LARGEST_CUT)
    try:
        figures = fold.of(root)
    except NotKnownError:
        return _moments(None, fold.outer.of(root))
    reach = figures.range
    if figures.cut and figures.cut > figures.cut_needed:
        with suppress(dx.LimitError, NotKnownError):
            figures = Fold(engine, codes, figures.cut_needed / _MARGIN).of(root)
            reach = figures.range
    return _moments(None if figures.cut and figures.cut > figures.cut_needed else figures, reach)


def _moments(
    figures: Figures | None, reach: Interval, strategy: dx.Strategy | None = None
) -> dx.Moments:
    ends = reach.low, reach.high
    low, high = (None if isinstance(value, float) else simplest(value) for value, _ in ends)
    are_true = all(end.true for end in ends)
    if figures is None:
        return dx.Moments(
            None, None, low, high, False, are_true, why_missing=_WHY_MISSING, strategy=strategy
        )
    mean, variance = Fraction(figures.mean), Fraction(figures.variance)
    return dx.Moments(mean, variance, low, high, not figures.cut, are_true, strategy=strategy)


def _of_game(game: Game, evaluator: Evaluator) -> dx.Moments:
    from diceexpr_plugins._exact.best_play import BestPlay

    play = BestPlay(game, evaluator)
    graph, zeros = play.graph, (0,) * len(game.slopes)
    rows = [
        row + zeros
        for row, stage in zip(graph.rows, graph.stages, strict=True)
        if stage.flow is None
    ]
    figures = chain_figures(graph, game.slopes, play.outcomes(rows))
    if figures is None:  # Some dice explode. The states were all met, so nothing grows faster.
        figures = counted(play.table(), ANYTHING, evaluator.budget)
    return _moments(figures, figures.range, play.strategy)
