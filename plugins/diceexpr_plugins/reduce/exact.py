"""The search that keeps the mean and the variance, with as many rolls as are allowed."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from math import gcd
from random import Random
from typing import NamedTuple

import diceexpr as dx
from diceexpr_plugins._exact.algebra.prices import require
from diceexpr_plugins.reduce.problem import Problem
from diceexpr_plugins.reduce.recipes import Recipe, recipe_of, rolls_in, scaled, weight_of
from diceexpr_plugins.reduce.sampling import draw_exact, split
from diceexpr_plugins.reduce.squares import Squares

_FEW_ROLLS = 4
_UNSCORED_TIES = 3  # Measuring so few exactly is quicker than importing NumPy.
_QUICK_UNITS = 20_000
_PATIENT_UNITS = 300_000
_SHORTLIST_UNITS = 400_000
_DRAWS = 20


class Ties(NamedTuple):
    """Exact recipes with equally many rolls."""

    recipes: list[Recipe]
    ranked: bool
    """Whether they are in order of their errors, rather than of a guess at them."""
    complete: bool


class ExactSearch:
    """Whether a recipe exists is settled, or refused past `budget`. Ranking may be cut short."""

    def __init__(self, problem: Problem, budget: dx.Budget) -> None:
        self._problem = problem
        self._budget = budget
        self._weight = int(problem.weight)
        self._random = Random(0)
        self._squares = Squares(problem.weights or (1,), self._weight, problem.step_units, budget)
        self._most_rolls = self._weight // self._squares.weights[0]

    def with_most_rolls(self) -> Recipe | None:
        """Return any one recipe that has as many of the allowed rolls as possible."""
        return self._first(range(min(self._problem.max_rolls, self._most_rolls), -1, -1))

    def with_too_many_rolls(self) -> Recipe | None:
        """Return any one recipe that is over the allowed rolls by as little as possible."""
        most = min(self._problem.input_rolls, self._most_rolls)
        return self._first(range(self._problem.max_rolls + 1, most + 1))

    def every(self, rolls: int, budget: dx.Budget) -> Iterator[Recipe]:
        return self._squares.recipes(self._weight, rolls, budget)

    def ties(self, witness: Recipe) -> Ties:
        """Rank the recipes with as many rolls as this one: all of them, or a shortlist."""
        rolls = rolls_in(witness)
        most, units = _listing_effort(rolls)
        listed: list[Recipe] = []
        complete = False
        if rolls > _FEW_ROLLS or self._squares.first_choices(self._weight, rolls) < units:
            with suppress(dx.LimitError):
                listed.extend(islice(self.every(rolls, self._problem.allowance(units)), most + 1))
                complete = len(listed) <= most
        if complete and len(listed) <= _UNSCORED_TIES:
            return Ties(listed, ranked=False, complete=True)
        if not complete and rolls > _FEW_ROLLS:
            listed = []  # A listing starts with one die that outweighs the rest: the worst shape.
        return self._ranked(listed, witness, complete)

    def _ranked(self, listed: list[Recipe], witness: Recipe, complete: bool) -> Ties:
        from diceexpr_plugins.reduce.scoring import Scorer
        from diceexpr_plugins.reduce.shortlist import Shortlist

        shortlist = Shortlist(Scorer(self._problem, nearest=False))
        budget = self._problem.allowance(_SHORTLIST_UNITS)
        rolls = rolls_in(witness)

        def vary(recipe: Recipe) -> Recipe | None:
            kept, taken = split(recipe, self._random.randint(3, 5), self._random)
            weight = weight_of(taken, self._squares.weights)
            drawn = draw_exact(self._squares, weight, rolls_in(taken), self._random, budget)
            return drawn and recipe_of([*kept, *drawn])

        with suppress(dx.LimitError):
            if complete:
                shortlist.add(listed, budget)
            else:
                spaced = _until_spent(self._on_input_steps(rolls, _part(budget)), _DRAWS)
                drawn = _until_spent(self._draws(self._weight, rolls, _part(budget)), _DRAWS)
                shortlist.add(spaced, budget)  # Apart, so that they get a grid of their own.
                shortlist.add([witness, *drawn], budget)
                shortlist.improve(vary, self._random, budget, brood=_DRAWS, rounds=8, patience=2)
                shortlist.add(listed, budget)
        ranked = shortlist.best()
        complete = complete and len(ranked) == len(listed)
        return Ties(ranked or [witness], shortlist.scorer.precise, complete)

    def _first(self, numbers_of_rolls: range) -> Recipe | None:
        for rolls in numbers_of_rolls:
            self._budget.spend(2 * self._problem.step_units)
            if self._squares.may_reach(self._weight, rolls):
                witness = self._witness(rolls)
                if witness is not None:
                    return witness
        return None

    def _witness(self, rolls: int) -> Recipe | None:
        """Find one recipe with so many rolls, or prove that there is none.

        Listing settles small weights at once. For large ones it can lose itself in a dead end
        that a fresh draw steps around, but only it can prove that there is nothing to find.
        """
        with suppress(dx.LimitError):
            return next(self.every(rolls, _part(self._budget, _QUICK_UNITS)), None)
        with suppress(dx.LimitError):
            budget = _part(self._budget, _SHORTLIST_UNITS)
            draws = self._draws(self._weight, rolls, budget, tries=40 * _DRAWS)
            for recipe in chain(self._on_input_steps(rolls, budget), draws):
                return recipe
        with suppress(dx.LimitError):
            return next(self.every(rolls, _part(self._budget, _PATIENT_UNITS)), None)
        # Refuse now, rather than at the end of the budget, a listing that cannot finish.
        steps = self._squares.first_choices(self._weight, rolls) ** min(rolls - 1, 2)
        require(2 * steps, self._budget)
        return next(self.every(rolls, self._budget), None)

    def _draws(
        self, weight: int, rolls: int, budget: dx.Budget, tries: int = _DRAWS
    ) -> Iterator[Recipe]:
        for _ in range(tries):
            if recipe := draw_exact(self._squares, weight, rolls, self._random, budget):
                yield recipe

    def _on_input_steps(self, rolls: int, budget: dx.Budget) -> Iterator[Recipe]:
        """Yield recipes whose totals are spaced like the input's, as for `40d6*1000`."""
        for step in self._steps:
            weight = self._weight // step**2
            few = islice(self._squares.recipes(weight, rolls, budget), _DRAWS)
            for recipe in few if rolls <= _FEW_ROLLS else self._draws(weight, rolls, budget):
                yield scaled(recipe, step)

    @cached_property
    def _steps(self) -> list[int]:
        """The spacing of the input's totals, then a finer one in case no recipe has that."""
        step = self._problem.odds.step if self._problem.odds else 1
        steps = dict.fromkeys([step, step // gcd(step, 900)])
        return [step for step in steps if step > 1 and self._weight % step**2 == 0]


def _part(budget: dx.Budget, units: int = _SHORTLIST_UNITS) -> dx.Budget:
    """Return a budget for one attempt, within another and at most a third of what that has left."""
    return dx.Budget(dx.Limits(work=min(units, budget.work_left // 3 + 1)), budget)


def _until_spent(recipes: Iterator[Recipe], most: int) -> list[Recipe]:
    """Take some recipes, or as many as come before their budget runs out."""
    taken: list[Recipe] = []
    with suppress(dx.LimitError):
        taken.extend(islice(recipes, most))
    return taken


def _listing_effort(rolls: int) -> tuple[int, int]:
    """Return how many ties to list, and for how much work, before settling for a shortlist.

    The fewer the rolls, the more the ties differ, and so the more it pays to see them all.
    """
    if rolls <= _FEW_ROLLS:
        return 5_000, 400_000
    return (1_500, 100_000) if rolls <= 10 else (40, 3_000)


def has_whole_weight(problem: Problem) -> bool:
    """Say whether the variance is known exactly, and is of a size that sums of the dice have."""
    whole = problem.weight.denominator == 1 if problem.kinds else problem.weight == 0
    return problem.moments.exact and whole
