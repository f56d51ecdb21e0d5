"""From a dice node to its pool."""

from collections.abc import Sequence
from fractions import Fraction

import diceexpr as dx
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.explosions import Explosion
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.pools.random_pools import Chains, Copies, RandomPool
from diceexpr_plugins._exact.pools.selected import Selected
from diceexpr_plugins._rules.chains import Chain, clamped, one_die, selections
from diceexpr_plugins._rules.faces import Faces, Run, adjusted


def dice_pool(dice: dx.Dice, count: Table, tolerance: Fraction, budget: dx.Budget) -> RandomPool:
    """Return the pool of `count` such dice, with a cut of at most `tolerance`."""
    if not count.values[-1]:
        return Copies(count, Table.constant(0))
    if len(dice.die.runs) == 1 and len(selections(dice.modifiers)) == len(dice.modifiers):
        return _selected(Copies(count, Table.of_run(*dice.die.runs[0], budget)), dice.modifiers)
    die = one_die(dice, budget)
    pool: RandomPool
    if isinstance(die, Faces):
        pool = Copies(count, Table.of_faces(die, budget))
    elif die.compound:
        pool = Copies(count, _compounded(die, dice.die, tolerance / count.values[-1], budget))
    else:
        pool = Chains(count, Explosion.of(die, budget), tolerance)
    return _selected(pool, dice.modifiers)


def _compounded(chain: Chain, die: dx.Die, tolerance: Fraction, budget: dx.Budget) -> Table:
    total = Explosion.of(chain, budget).total(tolerance, budget)
    if not chain.of_total:
        return total
    budget.spend(3 * len(total) * prices.row(total.bits, whole=False))
    runs = (Run(int(value), int(value), Fraction(ways, total.total)) for value, ways in total)
    faces = adjusted(Faces(tuple(runs)), chain.of_total, Faces.of(die), budget)
    return Table.of_faces(faces, budget).with_cut(total.cut)


def modified(
    pool: RandomPool, modifiers: Sequence[dx.Clamp | dx.Select], budget: dx.Budget
) -> RandomPool:
    """Apply the modifiers of a pool, group or repeat."""
    if any(isinstance(modifier, dx.Clamp) for modifier in modifiers):
        budget.spend(len(modifiers) * sum(map(len, pool.tables())) // 3)
        pool = pool.mapped(lambda value: clamped(value, modifiers), budget)
    return _selected(pool, modifiers)


def _selected(pool: RandomPool, modifiers: Sequence[object]) -> RandomPool:
    chosen = selections(modifiers)
    return Selected(pool, chosen) if chosen else pool
