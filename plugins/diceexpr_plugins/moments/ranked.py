"""The figures of keep and drop, where a table would be large: for many dice, or for huge ones."""

from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate, islice, pairwise, product
from math import comb
from typing import Any, cast

import diceexpr as dx
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.dropping import stretches
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.pools.readings import modifiers_of
from diceexpr_plugins._ir.questions import TOTAL, Folding, joined, one
from diceexpr_plugins._ir.terms import Term
from diceexpr_plugins._rules.arithmetic import as_count, operation_units
from diceexpr_plugins._rules.chains import adds_dice, dice_in, one_die, selections, window
from diceexpr_plugins._rules.faces import Faces
from diceexpr_plugins.moments.figures import Figures
from diceexpr_plugins.moments.intervals import Interval

_Sums = tuple[Fraction, Fraction]
"""E X and E X^2."""


def ranked_figures(dice: dx.Dice, engine: dx.Engine) -> Figures | None:
    """Return the figures of a fixed number of dice; None where a table is the better way."""
    budget, size = engine.budget, int(cast(dx.Number, dice.count).value)
    die, ranks = one_die(dice, budget), window(size, selections(dice.modifiers))
    kept = dice_in(ranks)
    if not isinstance(die, Faces) or not kept:
        return None
    sides, lowest, highest = sum(run.length for run in die.runs), size - ranks.stop, ranks.start
    terms = max(lowest, 1) * max(highest, 1) * (sides if lowest and highest else 1)
    if len(die.runs) == 1 and sides > (size + 3) ** 2:
        mean, square = _by_interpolation(dice, size, sides, engine)
        shift = kept * (die.lowest - 1)
        mean, square = mean + shift, square + 2 * shift * mean + shift**2
    elif 4 * terms < kept * kept:
        table = Table.of_faces(die, budget)
        bits = prices.power_bits(table.total, size)
        budget.check_bits(bits)
        budget.spend(terms * sides * 8 + prices.products(terms * sides, bits, bits // 2))
        budget.spend(operation_units("/", 2 * bits, 2 * bits, whole=False))  # To cancel them.
        mean, square = sums_without_ends(table, size, lowest, highest)
    else:
        return None
    return Figures(mean, square - mean**2, Interval.of(kept * die.lowest, kept * die.highest), True)


def as_kept_dice(term: Term, value: Callable[[Term], Any]) -> dx.Dice | None:
    """Return the dice that a term only keeps some of: `3d20kh1` for `max(3d20)`, say."""
    if term.op in ("max", "min"):
        chosen = dx.Select("kh" if term.op == "max" else "kl", 1)
        return _as_dice(joined(list(map(one, term.args))), [chosen], value)
    if term.op != "ask" or isinstance(asked := term.data.questions[0].asked, Folding):
        return None
    if asked[1:] or asked[0].factor != 1:
        return None
    modifiers, numbers = [], map(value, term.args[1:])
    for view in asked[0].views:
        own = list(islice(numbers, view.numbers))
        if view.action == "modify":
            modifiers += modifiers_of(view, own)
        elif view.action == "rank" and not view.data:
            modifiers += [dx.Select("kh", max(int(own[0]), 0)), dx.Select("kl", 1)]
        else:
            return None
    return _as_dice(term.args[0], modifiers, value)


def _as_dice(pool: Term, modifiers: list[Any], value: Callable[[Term], Any]) -> dx.Dice | None:
    if pool.op == "join" and len(set(pool.args)) == 1 and pool.args[0].op == "one":
        (each,) = pool.args[0].args
        dice = (
            _as_dice(each.args[0], [], value) if each.op == "ask" and each.data == TOTAL else None
        )
        if not dice or dice.count != dx.Number(1) or adds_dice(dice) or selections(dice.modifiers):
            return None
        return dx.Dice(dx.Number(len(pool.args)), dice.die, (*dice.modifiers, *modifiers))
    if pool.op != "dice" or pool.args[0].random:
        return None
    size, *numbers = map(value, pool.args)
    dice = pool.at.fixed(numbers) if numbers else pool.at
    size = as_count(size, dice.count)
    return dx.Dice(dx.Number(size), dice.die, (*dice.modifiers, *modifiers)).at(pool.at)


def _by_interpolation(dice: dx.Dice, size: int, sides: int, engine: dx.Engine) -> _Sums:
    """Return the sums for dice from 1 to s. Times s^n, each is a polynomial in s."""
    chosen = selections(dice.modifiers)
    small = prices.with_forecast(range(size + 3, 0, -1), engine.budget)
    tables = {s: engine.distribution(dx.dice(size, s, *chosen)) for s in small}
    engine.budget.check_bits(prices.power_bits(sides, size + 2))
    sums = []
    for power in (1, 2):
        points = [
            sum(v**power * n for v, n in tables[s].counts.items()) * s**size // tables[s].total
            for s in sorted(tables)
        ]
        total = 0
        for order in range(len(points)):  # Newton's forward differences.
            total += points[0] * comb(sides - 1, order)
            points = [after - before for before, after in pairwise(points)]
        sums.append(Fraction(total, sides**size))
    return sums[0], sums[1]


def sums_without_ends(die: Table, size: int, lowest: int, highest: int) -> _Sums:
    """Return the sums once dice are dropped, from the identity in `dropping`, differentiated."""
    faces = list(map(int, die.values))
    places = {face: place for place, face in enumerate(faces)}
    running = [
        list(accumulate((n * v**power for v, n in zip(faces, die.counts, strict=True)), initial=0))
        for power in range(3)
    ]
    first = second = 0
    for low, high, ends in stretches(faces, lowest, highest):
        start, stop = places[low], places[high] + 1
        ways, total, squares = (each[stop] - each[start] for each in running)
        under, over = running[0][start], die.total - running[0][stop]
        for below, above in product(range(max(lowest, 1)), range(max(highest, 1))):
            inside = size - below - above  # Many are kept, so this is at least 2.
            choices = comb(size, below) * comb(size - below, above) * under**below * over**above
            weight = choices and choices * ways ** (inside - 2)
            one = inside * total * ways
            two = inside * squares * ways + inside * (inside - 1) * total**2
            shifts = [(sign, (lowest - below) * a + (highest - above) * b) for sign, a, b in ends]
            first += weight * sum(sign * (one - d * ways**2) for sign, d in shifts)
            second += weight * sum(
                sign * (two - 2 * d * one + (d * ways) ** 2) for sign, d in shifts
            )
    return Fraction(first, die.total**size), Fraction(second, die.total**size)
