"""One answer, measured against the input and put into words."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from enum import Enum
from math import gcd
from typing import Self

import diceexpr as dx
from diceexpr_plugins._common.arithmetic import Exact
from diceexpr_plugins.reduce import wording
from diceexpr_plugins.reduce.measuring import Errors, Odds, errors
from diceexpr_plugins.reduce.problem import Problem
from diceexpr_plugins.reduce.recipes import Answer, Recipe, expression, rank, rolls_in


class Standing(Enum):
    """What is known of an answer's place among the others, as its comment puts it."""

    PROVED = ""
    SHORTLIST = "from a shortlist"
    UNRANKED = "unranked, past the shortlist"


@dataclass(frozen=True)
class Report:
    """It keeps no table, so that many can be held at once."""

    expr: dx.Expr
    recipe: Recipe
    rolls: int
    errors: Errors | None
    costs: list[str]
    """Phrases for the comment, after the rolls and the error."""
    notes: tuple[str, ...] = ()

    @classmethod
    def unchanged(cls, problem: Problem, recipe: Recipe) -> Self:
        """Report on an input that is already an answer."""
        low, high = problem.moments.min, problem.moments.max
        assert low is not None
        assert high is not None
        totals = wording.totals(low, high, _step(problem, recipe), missing=0)
        return cls(problem.expr, recipe, problem.input_rolls, Errors(0.0, 0.0), [totals])

    @classmethod
    def of(cls, problem: Problem, answer: Answer) -> Self:
        recipe = answer.recipe
        expr = expression(answer, problem.kinds)
        low, high = _ends(problem, answer)
        step = _step(problem, recipe)
        original = problem.odds
        odds = original and problem.odds_of(expr)
        missing = int((high - low) // step) + 1 - len(odds.values) if odds and step else 0
        costs = [wording.totals(low, high, step, missing)]
        costs += wording.mean_shift(answer.constant - problem.exact_constant(recipe))
        costs += wording.strays(_strays(problem, low, high, odds), odds is not None)
        has_gaps = _misses_totals(original, odds) if original and odds else step > 1
        return cls(
            expr,
            recipe,
            rolls_in(recipe),
            errors(original, odds) if original and odds else None,
            costs,
            notes=(wording.GAPS,) if has_gaps and original and not problem.closest else (),
        )

    def rank(self) -> tuple[object, ...]:
        """Order by measured error. An answer without one goes last."""
        return rank(self.recipe, self.errors.max_error if self.errors else 2)

    def candidate(self, standing: Standing, *, least: bool) -> dx.Candidate:
        """Make the candidate. `least` says that no answer found has a smaller error."""
        max_error, total_variation = self.errors or (None, None)
        phrases = [wording.rolls(self.rolls), wording.error(max_error), *self.costs, standing.value]
        details = {
            "rolls": self.rolls,
            "max_error": max_error,
            "total_variation": total_variation,
            "optimal": least and standing is Standing.PROVED,
        }
        return dx.Candidate(self.expr, "; ".join(filter(None, phrases)), details, self.notes)


def _step(problem: Problem, recipe: Recipe) -> int:
    return gcd(*(term.multiplier * problem.kinds[term.kind].step for term in recipe))


def _ends(problem: Problem, answer: Answer) -> tuple[Exact, Exact]:
    low = high = answer.constant
    for multiplier, kind, rolls in answer.recipe:
        low += rolls * multiplier * problem.kinds[kind].die.lowest
        high += rolls * multiplier * problem.kinds[kind].die.highest
    return low, high


def _strays(problem: Problem, low: Exact, high: Exact, odds: Odds | None) -> list[Exact]:
    """Return the answer's totals that the input cannot give: without tables, only its ends."""
    least, most = problem.moments.min, problem.moments.max
    original = problem.odds

    def is_stray(total: Exact) -> bool:
        if (least is not None and total < least) or (most is not None and total > most):
            return True
        if original is None or total in original.table.counts:
            return False
        # A cut table leaves out rare totals, so only a hole well inside it is believed.
        below = original.below[bisect_left(original.values, total)]
        return min(below, 1 - below) >= 1000 * original.table.truncated

    return [total for total in (odds.values if odds else sorted({low, high})) if is_stray(total)]


def _misses_totals(original: Odds, answer: Odds) -> bool:
    """Say whether the input has a total within the answer's range that the answer skips."""
    first = bisect_left(original.values, answer.table.min)
    last = bisect_right(original.values, answer.table.max)
    return any(total not in answer.table.counts for total in original.values[first:last])
