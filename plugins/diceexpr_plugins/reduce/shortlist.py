"""Finding good recipes among too many to score: keep the best few, and redraw parts of them."""

from collections.abc import Callable, Iterable
from heapq import nsmallest
from random import Random

import diceexpr as dx
from diceexpr_plugins.reduce.recipes import Recipe, Score, rank
from diceexpr_plugins.reduce.scoring import Scorer

_PARENTS = 6
UNNOTICEABLE = 0.001  # An error of a tenth of a point is not worth the time to improve.


class Shortlist:
    """Every recipe scored so far. It stays usable if the budget runs out midway."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self.scores: dict[Recipe, Score] = {}

    def add(self, recipes: Iterable[Recipe | None], budget: dx.Budget) -> None:
        fresh = [r for r in dict.fromkeys(recipes) if r is not None and r not in self.scores]
        self.scores.update(self.scorer.scores(fresh, budget))

    def best(self, count: int | None = None) -> list[Recipe]:
        def key(recipe: Recipe) -> tuple[object, ...]:
            return rank(recipe, self.scores[recipe].error)

        return nsmallest(len(self.scores) if count is None else count, self.scores, key=key)

    def improve(
        self,
        vary: Callable[[Recipe], Recipe | None],
        random: Random,
        budget: dx.Budget,
        *,
        brood: int,
        rounds: int,
        patience: int,
        enough: float = UNNOTICEABLE,
    ) -> None:
        """Score a brood of variants each round, until the best stalls or its error is `enough`."""
        parents, stalled = self.best(_PARENTS), 0
        for _ in range(rounds):
            if not parents or stalled == patience or self.scores[parents[0]].error < enough:
                return
            self.add((vary(random.choice(parents)) for _ in range(brood)), budget)
            budget.spend(2 * len(self.scores))
            leader, parents = parents[0], self.best(_PARENTS)
            stalled = stalled + 1 if parents[0] == leader else 0
