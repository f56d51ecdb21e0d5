"""Drawing recipes at random, where there are too many to list. The generators are seeded.

Dice of about equal weight give the most bell-shaped sum, but equal multipliers leave it lumpy.
So each die takes about an equal share of the weight left, scattered by a `spread` that is drawn
afresh for each recipe.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import islice
from math import isqrt
from random import Random

import diceexpr as dx
from diceexpr_plugins.reduce.recipes import Recipe, Term, recipe_of, weight_of
from diceexpr_plugins.reduce.squares import Squares

_TRIES_PER_TERM = 12
_DRAW_UNITS = 5
_FEW_ROLLS = 5  # So few are drawn one at a time, and more in handfuls.
_PAIR_BITS = 16  # The last two dice are found by a scan, so their weight must be this small.
_SCALE = 1 << 20  # Weights can be past a float's range, so they are scaled by whole numbers.


def times(number: int, factor: float) -> int:
    return number * round(factor * _SCALE) // _SCALE


def draw_exact(
    squares: Squares, weight: int, rolls: int, random: Random, budget: dx.Budget
) -> Recipe | None:
    """Try to draw so many dice with exactly this weight."""
    weights, spread = squares.weights, random.random()
    terms = []
    while rolls > 2:
        for _ in range(_TRIES_PER_TERM):
            budget.spend(_DRAW_UNITS * squares.step_units)
            term = _draw_term(weights, weight, rolls, spread, random)
            term = _leaving_little(term, weights, weight, rolls, random)
            rest = weight - term.rolls * term.multiplier**2 * weights[term.kind]
            if term.multiplier > 0 and squares.may_reach(rest, rolls - term.rolls):
                break
        else:
            break
        terms.append(term)
        weight, rolls = rest, rolls - term.rolls
    if weight > rolls * weights[-1] << _PAIR_BITS + 4:
        return None
    endings = list(islice(squares.recipes(weight, rolls, budget), 3))
    return recipe_of([*terms, *random.choice(endings)]) if endings else None


def draw_near(
    weights: Sequence[int], weight: int, rolls: int, random: Random, budget: dx.Budget, units: int
) -> Recipe:
    """Draw at most so many dice with about this weight. One step costs `units`."""
    spread = random.random()
    rolls = min(rolls, weight // weights[0] + random.getrandbits(1))
    terms = []
    while rolls > 0 and 2 * weight > weights[0]:
        budget.spend(_DRAW_UNITS * units * (1 if rolls > 1 else 3))
        if rolls > 1:
            term = _draw_term(weights, weight, rolls, spread, random)
        else:
            fits = [_draw_term(weights, weight, 1, 0, random) for _ in range(3)]
            _, term = min((abs(weight - weight_of([fit], weights)), fit) for fit in fits)
        terms.append(term)
        weight, rolls = weight - weight_of([term], weights), rolls - term.rolls
    return recipe_of(terms)


def split(recipe: Recipe, picks: int, random: Random) -> tuple[list[Term], list[Term]]:
    """Take a few dice, or handfuls, out of a recipe. Return what is kept and what is taken."""
    kept, taken = list(recipe), []
    for _ in range(picks):
        if kept:
            multiplier, kind, rolls = kept.pop(random.randrange(len(kept)))
            count = random.randint(1, rolls) if random.getrandbits(1) else 1
            taken.append(Term(multiplier, kind, count))
            if count < rolls:
                kept.append(Term(multiplier, kind, rolls - count))
    return kept, taken


def _draw_term(
    weights: Sequence[int], weight: int, rolls: int, spread: float, random: Random
) -> Term:
    excess = max(weight - rolls * weights[0], 0)
    share = weights[0] + times(excess, 2 ** (spread * random.uniform(-2.5, 1.5))) // rolls
    kind = random.randrange(max(bisect_right(weights, 3 * share), 1))
    # Rounding up at random matters where the share is just above the lightest die.
    halves = isqrt(4 * share // weights[kind]) + random.choice((0, 1, 1, 1, 2))
    multiplier = max(halves // 2, 1)
    count = 1 if rolls <= _FEW_ROLLS else random.randint(1, rolls // 2)
    if surplus := multiplier**2 * weights[kind] - weights[0]:
        count = max(min(count, excess // surplus), 1)
    return Term(multiplier, kind, count)


def _leaving_little(
    term: Term, weights: Sequence[int], weight: int, rolls: int, random: Random
) -> Term:
    """Raise a term, if need be, so that the dice after it can finish the recipe.

    The largest square that fits leaves about the root of the weight. So each roll before the
    last two doubles the digits that can be dealt with.
    """
    rolls_after = rolls - term.rolls
    if rolls_after > weight.bit_length().bit_length():
        return term
    room = weights[0] << ((_PAIR_BITS - 4 << rolls_after - 2) + 4)
    each = term.rolls * weights[term.kind]
    if weight - each * term.multiplier**2 <= room:
        return term
    largest = isqrt(weight // each)
    smallest = min(isqrt((weight - room) // each) + 1, largest - _TRIES_PER_TERM)
    return term._replace(multiplier=random.randint(smallest, largest))
