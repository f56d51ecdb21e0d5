"""The search that keeps only the mean, to within a half, and seeks the least error."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from random import Random

import diceexpr as dx
from diceexpr_plugins.reduce.exhaustive import TooWideError, recipes_within, widest_error
from diceexpr_plugins.reduce.measuring import Odds
from diceexpr_plugins.reduce.problem import Problem
from diceexpr_plugins.reduce.recipes import (
    Recipe,
    Solution,
    Term,
    grade,
    recipe_of,
    rolls_in,
    scaled,
    weight_of,
)
from diceexpr_plugins.reduce.sampling import draw_near, split, times
from diceexpr_plugins.reduce.scoring import Scorer
from diceexpr_plugins.reduce.shortlist import UNNOTICEABLE, Shortlist

_ALTERNATIVES = 32  # How many recipes are listed, of the endless many that there are.
_BROOD = 80
_LONE_DIE_EXCESS = 100
_CLIMB_UNITS = 300_000
_QUICK_SWEEP_UNITS = 10_000
_SWEEP_UNITS = 200_000
# A search as small as four rolls for 40d8 is promised to be complete, so it may take longer.
_SMALL_ROLLS, _SMALL_VARIANCE, _SMALL_SWEEP_UNITS = 4, 210, 15_000_000
_SMALL_ENOUGH = 0.02  # From this error, the listing finishes a small search sooner than the climb.


class ClosestSearch:
    """Climbs to a good recipe, whose error then bounds a listing of all that could be better."""

    def __init__(self, problem: Problem, odds: Odds, seeds: Sequence[Recipe]) -> None:
        self._problem = problem
        self._odds = odds
        self._random = Random(0)
        self._places_proved = 0
        self._small = problem.max_rolls <= _SMALL_ROLLS and problem.variance <= _SMALL_VARIANCE
        self._shortlist = Shortlist(Scorer(problem, nearest=True))
        budget = problem.allowance(_CLIMB_UNITS)
        with suppress(dx.LimitError):
            self._shortlist.add([(), *seeds], budget)
            # With few kinds of dice, an exact answer's error often bounds a short listing already.
            settled = bool(seeds) and self._prove(1, _QUICK_SWEEP_UNITS)
            if problem.kinds and problem.max_rolls and not settled:
                self._climb(budget)

    @property
    def precise(self) -> bool:
        """Whether the answers come in order of their errors, rather than of a guess at them."""
        return self._shortlist.scorer.precise

    def answers(self) -> Iterator[tuple[Solution, bool]]:
        """Yield the best few, each with whether its place is proved.

        Each further answer loosens the bounds of the proof, so they are proved a few at a time.
        """
        shown: set[Recipe] = set()
        units = _SMALL_SWEEP_UNITS if self._small else _SWEEP_UNITS
        count, proved = 1, True
        while count <= _ALTERNATIVES:
            proved = proved and (count <= self._places_proved or self._prove(count, units))
            for recipe in self._shortlist.best(count) or [()]:
                if recipe not in shown:
                    shown.add(recipe)
                    yield self._answer(recipe), proved and self._problem.tries_all_constants
            count *= 2

    def _prove(self, count: int, units: int) -> bool:
        """Try to make sure that the shortlist holds the best `count` recipes there are."""
        problem, shortlist = self._problem, self._shortlist
        if () not in shortlist.scores or not self.precise:
            return False
        error = min(self._error_of(count), widest_error(problem))
        work = min(units, problem.engine.budget.work_left * 3 // 4 + 1)
        budget = problem.engine.limited(work=work).budget
        try:
            listed = recipes_within(
                problem, self._odds, shortlist.scorer, error, _ALTERNATIVES, budget
            )
        except (dx.LimitError, TooWideError):
            return False
        shortlist.scores |= listed
        if self.precise and grade(self._error_of(count)) <= grade(error):
            self._places_proved = count
        return self._places_proved == count

    def _error_of(self, place: int) -> float:
        """Return the error of the recipe in this place on the shortlist, or else the worst."""
        best = self._shortlist.best(place)
        return self._shortlist.scores[best[-1]].error if len(best) == place else 1

    def _answer(self, recipe: Recipe) -> Solution:
        score = self._shortlist.scores.get(recipe)
        return Solution(recipe, self._problem.nearest_constant(recipe, score.shift if score else 0))

    def _climb(self, budget: dx.Budget) -> None:
        problem, random = self._problem, self._random
        whole_weight = round(problem.weight)

        def draw(weight: int, rolls: int, step: int) -> Recipe:
            recipe = draw_near(
                problem.weights, weight // step**2, rolls, random, budget, problem.step_units
            )
            return scaled(recipe, step)

        def vary(recipe: Recipe, step: int) -> Recipe:
            kept, taken = split(recipe, random.randint(1, 4), random)
            # The best variance is near the input's for a bell curve, but not for other shapes.
            aim = random.choice([whole_weight, weight_of(recipe, problem.weights)])
            aim = times(aim, 1 + random.uniform(-1, 1) * random.choice([0, 0.003, 0.03, 0.3]))
            spare = problem.max_rolls - rolls_in(kept)
            rolls = random.choice([spare, min(rolls_in(taken), spare), spare - 1])
            return recipe_of([*kept, *draw(aim - weight_of(kept, problem.weights), rolls, step)])

        # Even a die with more variance than the input can be closer to it than a constant is.
        if problem.weights[0] <= _LONE_DIE_EXCESS * problem.weight:
            self._shortlist.add([(Term(1, 0, 1),)], budget)
        # Totals spaced like the input's can match it far better than any that fall in between.
        for step in dict.fromkeys([self._odds.step, 1]):
            aims = (times(whole_weight, random.uniform(0.85, 1.1)) for _ in range(_BROOD))
            self._shortlist.add((draw(aim, problem.max_rolls, step) for aim in aims), budget)
            self._shortlist.improve(
                partial(vary, step=step),
                random,
                budget,
                brood=_BROOD,
                rounds=16,
                patience=4,
                enough=_SMALL_ENOUGH if self._small else UNNOTICEABLE,
            )
