"""The figures of one die, in closed form however many sides or explosions it has."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor, inf

import diceexpr as dx
from diceexpr.helpers import Exact, bits_in
from diceexpr_plugins._exact.algebra.ranks import joint
from diceexpr_plugins._exact.pools.readings import reading
from diceexpr_plugins._ir.questions import Total
from diceexpr_plugins._rules.arithmetic import operation_units
from diceexpr_plugins._rules.chains import Chain, Links
from diceexpr_plugins._rules.faces import Faces, Run
from diceexpr_plugins.moments.figures import Figures
from diceexpr_plugins.moments.intervals import Interval

_OPERATIONS_IN_A_SERIES = 8


def die_figures(die: Faces | Chain, budget: dx.Budget) -> Figures:
    """A chain must have no modifiers left to apply to its total."""
    if isinstance(die, Faces):
        (mean, square), reach = _power_sums(die, budget), faces_range(die)
    else:
        (mean, square), reach = _chain_sums(die, budget), chain_range(die)
    return Figures(mean, square - mean**2, reach, whole=True)


def faces_range(faces: Faces) -> Interval:
    return Interval.of(faces.lowest, faces.highest)


def _power_sums(faces: Faces, budget: dx.Budget) -> tuple[Fraction, Fraction]:
    """Return the sums of chance * face and of chance * face^2."""
    mean = square = Fraction(0)
    for run in faces.runs:
        budget.spend(30 + 4 * ((bits_in(run.chance) + bits_in(run.last)) >> 8) ** 2)
        middle, share = Fraction(run.first + run.last, 2), run.chance * run.length
        mean += share * middle
        square += share * (middle**2 + Fraction(run.length**2 - 1, 12))
    return mean, square


def _chain_sums(chain: Chain, budget: dx.Budget) -> tuple[Fraction, Fraction]:
    """Return E X and E X^2 for a whole chain.

    A roll R that goes on with chance p is followed by a tail T: E X = E R + p E T, and
    E X^2 = E R^2 + 2 E[R; goes on] E T + p E T^2. The tail is the same, with extra rolls for R,
    which unrolls into geometric series.
    """
    first_stop, first_go, extra_stop, extra_go = (_power_sums(f, budget) for f in chain.links)
    extra_mean, extra_square = extra_stop[0] + extra_go[0], extra_stop[1] + extra_go[1]
    rolls, pairs = _series(chain.links.extra_go.chance, chain.limit, budget)
    tail_mean = extra_mean * rolls
    tail_square = extra_square * rolls + 2 * extra_go[0] * extra_mean * pairs
    goes = chain.links.first_go.chance
    mean = first_stop[0] + first_go[0] + goes * tail_mean
    return mean, first_stop[1] + first_go[1] + 2 * first_go[0] * tail_mean + goes * tail_square


def _series(p: Fraction, limit: int | None, budget: dx.Budget) -> tuple[Exact, Exact]:
    """Return the sums of p^i for i < limit, and of (i+1) p^i for i < limit-1."""
    if limit is None:
        return 1 / (1 - p), 1 / (1 - p) ** 2
    if p == 1:
        return limit, limit * (limit - 1) // 2
    bits = limit * (p.denominator - 1).bit_length()
    budget.check_bits(bits)
    budget.spend(_OPERATIONS_IN_A_SERIES * operation_units("/", bits, bits, whole=False))
    last = p ** (limit - 1)
    return (1 - last * p) / (1 - p), ((1 - last) / (1 - p) - (limit - 1) * last) / (1 - p)


def chain_range(chain: Chain) -> Interval:
    """Return the range of a chain's total, before any modifiers of that total."""
    first_stop, first_go, extra_stop, extra_go = chain.links
    endings = [faces_range(first_stop)] if first_stop else []
    go = faces_range(extra_go) if extra_go else Interval.of(0, 0)
    if extra_stop:
        goes = Interval.of(0, inf if chain.limit is None else chain.limit - 1)
        endings.append(faces_range(first_go) + goes * go + faces_range(extra_stop))
    if extra_go and chain.limit is not None:
        endings.append(faces_range(first_go) + Interval.of(chain.limit, chain.limit) * go)
    return Interval.union(endings)


def scored(
    die: Faces | Chain, totals: Sequence[Total], numbers: Sequence[Exact], budget: dx.Budget
) -> Faces | Chain | None:
    """Make each roll show its score, if that is a sum of counts. A chain must not compound."""
    ends = [total.views[-1].action if total.views else "" for total in totals]
    actions = {view.action for total in totals for view in total.views}
    is_whole = all(type(total.factor) is int for total in totals)
    if not is_whole or not {*ends} <= {"count", "size"} or "modify" in actions:
        return None
    remaining = iter(numbers)
    score = joint([reading(total, remaining, int).score for total in totals])
    # A score changes only at a bound, so one face stands for all those between two.
    steps = sorted({edge for bound in numbers for edge in (ceil(bound) - 1, floor(bound))})

    def of_faces(faces: Faces) -> Faces:
        parts = []
        for step in steps:
            below, faces = faces.split([dx.Point("<=", step)], budget)
            parts.append(below)
        scores = ((int(score(part.lowest)), part.chance) for part in (*parts, faces) if part)
        return Faces(tuple(Run(value, value, chance) for value, chance in scores))

    if isinstance(die, Faces):
        return of_faces(die)
    return Chain(Links(*map(of_faces, die.links)), die.limit, False, ())
