"""One call's input, and the dice and rolls that its answers may use."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import cast

import diceexpr as dx
from diceexpr.helpers import Exact, bits_in, option_text
from diceexpr_plugins._ir import forms, terms
from diceexpr_plugins._ir.program import compiled
from diceexpr_plugins._rules.arithmetic import operation_units
from diceexpr_plugins._rules.dice_kinds import DiceOption, allowed_sides
from diceexpr_plugins._rules.written_dice import own_dice, written_rolls
from diceexpr_plugins.reduce.measuring import Odds, odds_of
from diceexpr_plugins.reduce.recipes import Kind, Recipe, Term, mean_of, recipe_of

# Past this, the count of the input's dice is not worth keeping: no search gets that far.
_FAR_MORE_ROLLS = 1 << 64
_FRACTION_STEPS_PER_KIND = 8
_MOST_RESIDUES = 12  # Each is one more constant to score for every recipe.
_ZERO = dx.Number(0)
_PLAIN = dx.Number | dx.Dice | dx.Negate | dx.Sum | dx.Product | dx.Label | dx.Expansion


@dataclass(frozen=True)
class Problem:
    """Variances are counted in whole numbers of `unit`, which are called weights."""

    expr: dx.Expr
    engine: dx.Engine
    moments: dx.Moments
    mean: Fraction
    variance: Fraction
    kinds: tuple[Kind, ...]
    """The allowed dice that have any variance, lightest first."""
    max_rolls: int
    """The most rolls for an answer: no more than asked for, nor than the input has."""
    asked_rolls: int
    input_rolls: int
    own_recipe: Recipe | None
    """The input's recipe, if it is already an answer."""
    closest: bool
    required_odds: Odds | None
    """The input's table, where the search cannot do without it."""

    @cached_property
    def unit(self) -> Fraction:
        """The largest number that divides the variance of every kind."""
        numerator = gcd(*(kind.variance.numerator for kind in self.kinds))
        return Fraction(numerator or 1, lcm(*(kind.variance.denominator for kind in self.kinds)))

    @cached_property
    def weights(self) -> tuple[int, ...]:
        return tuple(int(kind.variance / self.unit) for kind in self.kinds)

    @cached_property
    def weight(self) -> Fraction:
        """The input's own weight. An exact answer needs it to be whole."""
        return self.variance / self.unit

    @cached_property
    def step_units(self) -> int:
        """The price of one step of arithmetic on weights."""
        heaviest = max(self.weights, default=1)
        bits = max(bits_in(self.weight), bits_in(heaviest)) + bits_in(self.mean)
        return operation_units("//", bits, bits, whole=True)

    @cached_property
    def odds(self) -> Odds | None:
        """The input's table, or None if it is past the limits."""
        return self.required_odds or odds_of(self.expr, self.engine)

    def allowance(self, units: int) -> dx.Budget:
        """Return a budget for a stage that may be cut short, and so leaves most of the call's."""
        return self.engine.limited(work=min(units, self.engine.limits.work // 5 + 1)).budget

    def exact_constant(self, recipe: Recipe) -> Fraction:
        """Return the constant that restores the mean."""
        return self.mean - mean_of(recipe, self.kinds)

    @cached_property
    def residues(self) -> tuple[Exact, ...]:
        """What the input's totals have after the point, if they have few; else the least total's.

        A constant that puts an answer's totals between the input's never has a smaller error.
        """
        if self.odds is None:
            return (0,)
        return tuple(self.odds.residues) if self.tries_all_constants else (self.odds.table.min % 1,)

    @property
    def tries_all_constants(self) -> bool:
        return self.odds is not None and len(self.odds.residues) <= _MOST_RESIDUES

    def nearest_constant(self, recipe: Recipe, shift: float) -> Fraction:
        """Return the constant that lands on the input's totals and moves the mean by `shift`.

        It moves the mean by at most a half, however the float was rounded.
        """
        exact, half = self.exact_constant(recipe), Fraction(1, 2)
        shifts = [half - (half + exact - residue) % 1 for residue in self.residues]
        shifts += [-half] if half in shifts else []
        return exact + min(shifts, key=lambda each: abs(each - Fraction(shift)))

    def recipe_units(self, recipe: Recipe) -> int:
        """Price the building and sorting of one recipe."""
        return (3 + 2 * len(recipe)) * self.step_units


def pose(
    expr: dx.Expr, engine: dx.Engine, max_rolls: int, dice: DiceOption | None, *, closest: bool
) -> Problem:
    input_rolls = written_rolls(expr, engine, cap=max_rolls + _FAR_MORE_ROLLS)
    allowed = own_dice(expr) if dice is None else []
    if dice is not None or (input_rolls and not allowed):  # Dice of words cannot be added up.
        allowed = [dx.dice(1, k).die for k in allowed_sides("standard" if dice is None else dice)]
    kinds = [_kind(die, engine) for die in allowed if die.lowest < die.highest]
    kinds.sort(key=lambda kind: (kind.variance, kind.die.weighted_runs))
    own = _own_recipe(expr, allowed, kinds, engine.budget) if input_rolls <= max_rolls else None
    odds = _required_odds(expr, engine) if closest and own is None else None
    moments = odds.table.moments if odds else engine.moments(expr)
    mean, variance = _figures(moments)
    # Weights share a denominator, so each can be as long as all the variances together.
    bits = bits_in(variance) + sum(bits_in(kind.variance) for kind in kinds)
    step_units = operation_units("//", bits, bits_in(variance) + 64, whole=True)
    engine.budget.spend(step_units * (len(kinds) + 1) * _FRACTION_STEPS_PER_KIND)
    return Problem(
        expr,
        engine,
        moments,
        mean,
        variance,
        kinds=tuple(kinds),
        max_rolls=min(max_rolls, input_rolls),
        asked_rolls=max_rolls,
        input_rolls=input_rolls,
        own_recipe=own,
        closest=closest,
        required_odds=odds,
    )


def _own_recipe(
    expr: dx.Expr, allowed: list[dx.Die], kinds: list[Kind], budget: dx.Budget
) -> Recipe | None:
    """Return the recipe of a sum of constants and whole multiples of allowed dice, less signs."""
    for node in expr.walk():  # Dice that are multiplied by 0 would be rolled for nothing.
        if not isinstance(node, _PLAIN) or (isinstance(node, dx.Product) and _ZERO in node.factors):
            return None
    places, found = {kind.die: place for place, kind in enumerate(kinds)}, []
    for factor, term in forms.addends(cast(terms.Term, compiled(expr, budget).root))[0]:
        match term.args[0].at if term.op == "ask" and factor.denominator == 1 else None:
            case dx.Dice(dx.Number(int(rolls)), die, ()) if die in allowed or not rolls:
                found += [Term(abs(int(factor)), places[die], rolls)] if die in places else []
            case _:
                return None
    return recipe_of(found)


def _required_odds(expr: dx.Expr, engine: dx.Engine) -> Odds:
    try:
        return Odds(engine.distribution(expr), engine.budget)
    except dx.LimitError as error:
        cause = "needs the input's table, where an exact answer needs only its moments."
        message = f"{option_text('closest', True)} {cause} {error.message}"
        raise dx.LimitError(message, limit=error.limit) from None


def _figures(moments: dx.Moments) -> tuple[Fraction, Fraction]:
    if moments.mean is None or moments.variance is None:
        raise dx.NoSolution(f"An answer must match the mean and variance. {moments.why_missing}")
    return moments.mean, moments.variance


def _kind(die: dx.Die, engine: dx.Engine) -> Kind:
    return Kind(die, *_figures(engine.moments(dx.Dice(dx.Number(1), die))))
