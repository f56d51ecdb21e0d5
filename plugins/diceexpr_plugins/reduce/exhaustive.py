"""Scoring every recipe that could be within some error of the input, to prove which is best.

Recipes are endless, but three bounds leave few. With X the input, Y a recipe and e the error:

1. No window holds more of Y than of any one of its dice, and each holds at least X's share of it
   less 2e. That caps the multipliers.
2. Each tail of Y is at least X's less e. So Y's variance is at least what remains of X's with e
   cut from both ends.
3. Each tail of Y is at most X's plus e, and ends within some reach h of the mean. So Y's
   variance is at most X's plus 2*e*h*h.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

import diceexpr as dx
from diceexpr_plugins.reduce.measuring import Odds
from diceexpr_plugins.reduce.problem import Problem
from diceexpr_plugins.reduce.recipes import Recipe, Score, Term, recipe_of
from diceexpr_plugins.reduce.scoring import Rows, Scorer, grid_for
from diceexpr_plugins.reduce.spectra import Floats

_WIDEST = 1 << 20  # Nothing wider can be listed, and up to here floats hold the bounds well.
_SLACK = 1e-9


class TooWideError(Exception):
    """The recipes within the error cannot all be scored precisely."""


def widest_error(problem: Problem) -> float:
    """Return the largest error at which bound 1 still caps every die's multiplier."""
    if not problem.kinds or not problem.max_rolls:
        return 1
    return (1 - max(kind.likeliest for kind in problem.kinds)) / 2 - 1000 * _SLACK


def recipes_within(
    problem: Problem, odds: Odds, scorer: Scorer, error: float, keep: int, budget: dx.Budget
) -> dict[Recipe, Score]:
    """Score each recipe with dice that may be within the error. Keep the best few, with ties."""
    terms, rows, reach = _contenders(problem, odds, error + _SLACK, budget)
    if not len(rows):
        return {}
    grid = grid_for(reach, 1)
    if not grid.precise:
        raise TooWideError
    errors, shifts = scorer.errors(terms, rows, grid, budget)
    last = min(keep, len(rows)) - 1
    kept = np.flatnonzero(errors <= np.partition(errors, last)[last] + _SLACK)
    budget.spend(len(kept) * (10 + rows.shape[1]))
    recipes = (recipe_of(terms[place] for place in row if place >= 0) for row in rows[kept])
    return dict(zip(recipes, map(Score, errors[kept].tolist(), shifts[kept].tolist()), strict=True))


def _contenders(
    problem: Problem, odds: Odds, error: float, budget: dx.Budget
) -> tuple[list[Term], Rows, int]:
    """Return the recipes that pass the bounds, as terms and rows, and the farthest they reach."""
    if not problem.kinds or not problem.max_rolls:
        return [], np.empty((0, 0), dtype=np.intp), 0
    if max(odds.table.max - odds.table.min, *(kind.span for kind in problem.kinds)) > _WIDEST:
        raise TooWideError
    budget.spend(len(odds.values) * (3 + problem.step_units * odds.value_units))
    origin = problem.mean // 1
    totals = np.array([float(value - origin) for value in odds.values])
    totals -= float(problem.mean - origin)
    below = np.array(odds.below)
    variance = float(np.diff(below) @ totals**2)
    least = _trimmed_variance(totals, below, error) - 0.25 - _SLACK  # The means can be 0.5 apart.
    most = _variance_ceiling(problem, variance, error)

    terms = list(_narrow_terms(problem, totals, below, error, most, budget))
    term_variances = np.array([float(a * a * problem.kinds[kind].variance) for a, kind, _ in terms])
    term_reaches = np.array([a * problem.kinds[kind].reach for a, kind, _ in terms])
    levels, farthest = [np.empty((0, 1), dtype=np.intp)], 0
    for rows, variances in _multisets(term_variances, problem.max_rolls, most, budget):
        reaches = term_reaches[rows].sum(axis=1)
        possible = (variances >= least) & (variances <= variance + 2 * error * (reaches + 0.5) ** 2)
        if possible.any():
            levels.append(rows[possible])
            farthest = max(farthest, int(reaches[possible].max()))
    width = levels[-1].shape[1]
    budget.check_table(sum(map(len, levels)), 128 * width)
    padded = [np.pad(r, ((0, 0), (0, width - r.shape[1])), constant_values=-1) for r in levels]
    return terms, np.concatenate(padded), farthest


def _trimmed_variance(totals: Floats, below: Floats, error: float) -> float:
    """Bound 2: the mean square of the totals, with a chance of `error` cut from each end."""
    from_bottom = np.diff(np.maximum(below, error))
    from_top = np.diff(np.minimum(below, 1 - error))
    return float(np.where(totals < 0, from_bottom, from_top) @ totals**2)


def _variance_ceiling(problem: Problem, variance: float, error: float) -> float:
    """Bound 3 for any recipe, or infinity if the error is too large for one.

    By Cauchy-Schwarz, r dice reach x with x*x <= r * variance * the largest such ratio of one die.
    And h = x + 1/2, so h*h <= 1.1*x*x + 2.75.
    """
    ratio = max(kind.reach**2 / float(kind.variance) for kind in problem.kinds)
    room = 1 - 2.2 * error * ratio * min(problem.max_rolls, 1 << 60)
    return (variance + 5.5 * error) / room if room > 0 else np.inf


def _narrow_terms(
    problem: Problem, totals: Floats, below: Floats, error: float, most: float, budget: dx.Budget
) -> Iterator[Term]:
    """Bound 1: yield each single die and multiplier that is not too spread out."""
    lengths = np.unique(np.rint(np.geomspace(1, totals[-1] - totals[0] + 2, 64))) - 1
    ends = (np.searchsorted(totals, totals + length + _SLACK) for length in lengths)
    needed = np.array([(below[end] - below[:-1]).max() for end in ends]) - 2 * error
    for place, kind in enumerate(problem.kinds):
        if most == np.inf and kind.likeliest >= needed.max():
            raise TooWideError
        for multiplier in count(1):
            budget.spend(10)
            held = (lengths // multiplier + 1) * kind.likeliest
            if (held < needed).any() or multiplier**2 * kind.variance > most:
                break
            yield Term(multiplier, place, 1)


def _multisets(
    variances: Floats, max_rolls: int, most: float, budget: dx.Budget
) -> Iterator[tuple[Rows, Floats]]:
    """Yield the choices of one term, then of two, and so on, with variances of at most `most`."""
    rows, sums = np.arange(len(variances))[:, None], variances
    while len(rows):
        yield rows, sums
        if rows.shape[1] == max_rolls:
            return
        # A row grows by each term up to its own last, so that a choice comes in just one order.
        growths = rows[:, -1] + 1
        size = int(growths.sum())
        budget.spend(50 + size * (rows.shape[1] + 2) // 30)
        budget.check_table(size, 128 * rows.shape[1])
        parents = np.repeat(np.arange(len(rows)), growths)
        added = np.arange(size) - (growths.cumsum() - growths)[parents]
        sums = sums[parents] + variances[added]
        light = sums <= most
        rows, sums = np.column_stack([rows[parents[light]], added[light]]), sums[light]
