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
from diceexpr_plugins.reduce.scoring import Floats, Rows, Scorer, grid_for

_WIDEST = 1 << 20  # Nothing wider can be swept, and up to here floats hold the bounds well.
_SLACK = 1e-9


class TooWideError(Exception):
    """The recipes within the error cannot all be scored precisely."""


def sweep(
    problem: Problem, odds: Odds, scorer: Scorer, error: float, keep: int, budget: dx.Budget
) -> dict[Recipe, Score]:
    """Return the best `keep` recipes that have dice and are within the error, and their ties."""
    if not problem.kinds or not problem.max_rolls:
        return {}
    if odds.table.max - odds.table.min > _WIDEST or problem.kinds[-1].span > _WIDEST:
        raise TooWideError
    error += _SLACK
    budget.spend(len(odds.values) * (problem.step_units + (3 if odds.whole else 10)))
    origin = problem.moments.mean // 1
    totals = np.array([float(value - origin) for value in odds.values])
    totals -= float(problem.moments.mean - origin)
    below = np.array(odds.below)
    variance = float(np.diff(below) @ totals**2)
    least = _trimmed_variance(totals, below, error) - 0.25 - _SLACK  # The means can be 0.5 apart.
    most = _variance_ceiling(problem, variance, error)

    terms = list(_narrow_terms(problem, totals, below, error, most, budget))
    kinds = [problem.kinds[term.kind] for term in terms]
    multipliers = np.array([term.multiplier for term in terms])
    term_variances = multipliers**2 * np.array([float(kind.variance) for kind in kinds])
    term_reaches = multipliers * np.array([kind.reach for kind in kinds])
    found: list[tuple[Rows, Floats, np.ndarray]] = []
    for rows, variances in _multisets(term_variances, problem.max_rolls, most, budget):
        reaches = term_reaches[rows].sum(axis=1)
        possible = (variances >= least) & (variances <= variance + 2 * error * (reaches + 0.5) ** 2)
        if possible.any():
            grid = grid_for(int(reaches[possible].max()), 1)
            if not grid.precise:
                raise TooWideError
            errors, lows = scorer.errors(terms, rows[possible], grid, budget)
            near = errors <= error
            found.append((rows[possible][near], errors[near], lows[near]))
            if len(so_far := np.concatenate([errors for _, errors, _ in found])) >= keep:
                error = min(error, np.partition(so_far, keep - 1)[keep - 1] + _SLACK)

    scores = {}
    for rows, errors, lows in found:
        for place in np.flatnonzero(errors <= error):
            budget.spend(8 + rows.shape[1])
            recipe = recipe_of(terms[term] for term in rows[place])
            scores[recipe] = Score(float(errors[place]), bool(lows[place]))
    return scores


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
        budget.spend(50 + size * (rows.shape[1] + 4) // 40)
        budget.check_table(size, 128 * rows.shape[1])
        parents = np.repeat(np.arange(len(rows)), growths)
        added = np.arange(size) - (growths.cumsum() - growths)[parents]
        sums = sums[parents] + variances[added]
        light = sums <= most
        rows, sums = np.column_stack([rows[parents[light]], added[light]]), sums[light]
