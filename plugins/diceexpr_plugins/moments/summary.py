"""From a tree to its moments."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import ceil
from typing import cast

import diceexpr as dx
from diceexpr.helpers import simplest
from diceexpr_plugins._exact.solver import LARGEST_CUT
from diceexpr_plugins._ir.games import Game
from diceexpr_plugins._ir.program import compiled
from diceexpr_plugins._ir.terms import Term
from diceexpr_plugins._ir.words import Codes
from diceexpr_plugins.moments.counters import chain_figures
from diceexpr_plugins.moments.figures import Figures
from diceexpr_plugins.moments.fold import Fold
from diceexpr_plugins.moments.intervals import ANYTHING, End, Interval
from diceexpr_plugins.moments.outer import OuterBounds, is_whole
from diceexpr_plugins.moments.tabled import NotKnownError, counted

_MARGIN = 10_000  # Values are larger at a later cut, and several tables may share it.
_WHY_MISSING = "Its rarest results grow too fast to tell: they may outweigh all the others."


def summarise(tree: dx.Expr, engine: dx.Engine, *, range_only: bool) -> dx.Moments | dx.Outcomes:
    root, shape, codes = compiled(tree, engine.budget)
    if shape:  # Words have no mean, only a table.
        return cast(dx.Outcomes, engine.evaluate(tree))
    if range_only and isinstance(root, Term):
        reach = _range_by_parts(root, Fold(engine, codes, LARGEST_CUT), engine)
        if reach.is_true:
            return replace(_moments(None, reach), why_missing="Only the range was asked for.")

    def at_cut(cut: Fraction) -> tuple[Figures, dx.Strategy | None]:
        if isinstance(root, Term):
            return Fold(engine, codes, cut).of(root), None
        return _of_game(root, engine, codes, cut)

    try:
        figures, strategy = at_cut(LARGEST_CUT)
    except NotKnownError:
        return _moments(None, Fold(engine, codes, LARGEST_CUT).outer.of(cast(Term, root)))
    if not figures.is_close:
        with suppress(dx.LimitError, NotKnownError):
            figures, strategy = at_cut(figures.cut_needed / _MARGIN)
    return _moments(figures if figures.is_close else None, figures.range, strategy)


def _range_by_parts(root: Term, fold: Fold, engine: dx.Engine) -> Interval:
    """Take figures only of the parts whose ends interval arithmetic cannot vouch for."""

    def finite(term: Term) -> Interval:
        if term.random and is_safe(term) and (reach := outer.by_parts(term)).is_true:
            return reach
        return fold.of(term).range

    def is_safe(term: Term) -> bool:
        """Say whether neither a term nor its pools can be refused, which bounds would not show."""
        if term.op in ("block", "loop", "item"):
            return False
        if term.kind.can_fail:
            is_counted = term.op == "copies" or (term.op == "dice" and not term.args[1:])
            if not (is_counted and is_whole(term.args[0]) and outer.of(term.args[0]).low >= End(0)):
                return False
        return all(is_safe(arg) for arg in term.args if arg.is_pool)

    outer = OuterBounds(engine, finite)
    return outer.of(root)


def _moments(
    figures: Figures | None, reach: Interval, strategy: dx.Strategy | None = None
) -> dx.Moments:
    ends = reach.low, reach.high
    low, high = (None if isinstance(value, float) else simplest(value) for value, _ in ends)
    are_true = reach.is_true
    if figures is None:
        return dx.Moments(
            None, None, low, high, False, are_true, why_missing=_WHY_MISSING, strategy=strategy
        )
    mean, variance = Fraction(figures.mean), Fraction(figures.variance)
    return dx.Moments(mean, variance, low, high, not figures.cut, are_true, strategy=strategy)


def _of_game(
    game: Game, engine: dx.Engine, codes: Codes, cut: Fraction
) -> tuple[Figures, dx.Strategy]:
    from diceexpr_plugins._exact.best_play import best_play

    play = best_play(game, engine, codes, cut / 10)
    graph, zeros = play.graph, (0,) * len(game.slopes)
    pairs = zip(graph.rows, graph.stages, strict=True)
    rows = [row + zeros for row, stage in pairs if stage.flow is None]
    figures = chain_figures(graph, game.slopes, play.outcomes(rows))
    if figures is None:  # Some dice explode.
        figures = counted(play.table(), ANYTHING, engine.budget)
        figures = replace(figures, beyond=max(figures.beyond, ceil(play.beyond)))
    return figures, play.strategy
