"""Totals of a pool. Each is given a digit of its own in one number, so one table holds them all."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import islice
from math import lcm
from typing import Any

import diceexpr as dx
from diceexpr.helpers import Exact, simplest
from diceexpr_plugins._exact.algebra.ranks import face
from diceexpr_plugins._exact.algebra.ranks_by_face import Score
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.pools.automata import Counts, Machine
from diceexpr_plugins._exact.pools.random_pools import RandomPool, Reading
from diceexpr_plugins._exact.pools.selected import faces_of
from diceexpr_plugins._ir.questions import Total, View
from diceexpr_plugins._rules.arithmetic import as_rank
from diceexpr_plugins._rules.chains import clamped, dice_in, selections, window


def modifiers_of(view: View, numbers: Sequence[Exact]) -> Any:
    return view.data.fixed(numbers).modifiers if view.numbers else view.data


def reading(total: Total, numbers: Iterator[Exact], fewest: Callable[[], int]) -> Reading:
    """Return how to read a total, taking its numbers. `fewest` gives the pool's least size."""
    score: Score = face
    passes: Callable[[Exact], object] | None = None
    chosen: tuple[dx.Select, ...] = ()
    for view in total.views:
        own = list(islice(numbers, view.numbers))
        match view.action:
            case "modify":
                modifiers = modifiers_of(view, own)
                if len(selections(modifiers)) < len(modifiers):
                    score = _then(score, clamped, modifiers)
                chosen += selections(modifiers)
            case "rank":
                if view.data:
                    as_rank(own[0], dice_in(window(fewest(), chosen)), view.data)
                chosen += (dx.Select("kh", max(int(own[0]), 0)), dx.Select("kl", 1))
            case "only":
                passes = _both(passes, _then(score, view.data, own[0]))
            case "count":
                score = _then(score, view.data, own[0])
            case "size":
                score = _each_one
    if (
        passes is None
        and total.factor == 1
        and (score is face or total.views[-1].action != "count")
    ):
        return Reading(score, chosen)
    factor, test = total.factor, passes
    return Reading(lambda die: factor * score(die) if test is None or test(die) else 0, chosen)


def _then(first: Score, second: Callable[[Exact, Any], Exact], argument: object) -> Score:
    return lambda die: second(first(die), argument)


def _both(first: Callable[[Exact], object] | None, second: Score) -> Callable[[Exact], object]:
    return second if first is None else lambda die: first(die) and second(die)


def _each_one(_: Exact) -> int:
    return 1


def least_size(pool: RandomPool, budget: dx.Budget) -> int:
    return pool.sizes()[0] or int(pool.total(_each_one, budget).values[0])


def read_together(pool: RandomPool, sums: Sequence[Sequence[Reading]], budget: dx.Budget) -> Table:
    """Return the rows of values that several sums of readings can take in one roll."""
    if len(sums) == 1:
        table = pool.read(sums[0], budget)
        return table.with_rows(list(zip(table.values)))
    faces, most = faces_of(pool, budget), pool.sizes()[1]
    budget.spend(3 * len(faces) * sum(map(len, sums)))
    digits: list[tuple[int, int, int]] = []  # The scale, the least value and the base.
    packed: list[Reading] = []
    place = 1
    for readings in sums:
        scores = [[0, *map(score, faces)] for score, _ in readings]
        scale = lcm(*(value.denominator for each in scores for value in each))
        least, greatest = (int(sum(map(end, scores)) * scale * most) for end in (min, max))
        packed += [Reading(_times(score, scale * place), chosen) for score, chosen in readings]
        digits.append((scale, least, greatest - least + 1))
        place *= greatest - least + 1
        budget.check_table(len(faces), place.bit_length())
    table = pool.read(packed, budget)
    budget.spend(len(table) * len(sums) * (1 + place.bit_length() // 2000) // 2)
    rest, columns = table.values, []
    for scale, least, base in digits:
        column = (
            [(value - least) % base + least for value in rest]
            if least
            else [v % base for v in rest]
        )
        rest = [(value - least) // base for value in rest]
        columns.append(column if scale == 1 else [simplest(Fraction(v, scale)) for v in column])
    return table.with_rows(list(zip(*columns, strict=True)))


def _times(score: Score, factor: int) -> Score:
    return lambda die: int(score(die) * factor)


def as_machine(readings: Sequence[Reading], sizes: Counts) -> Machine:
    """Return a sum of readings as a fold, whose state is the dice placed and the sum so far."""
    windows = [(cache(score), window(sizes[0], chosen)) for score, chosen in readings if chosen]
    plain = [cache(score) for score, chosen in readings if not chosen]
    deepest = max((ranks.stop for _, ranks in windows), default=0)

    def step(shown: Exact, state: tuple[int, Exact], count: int) -> tuple[int, Exact]:
        placed, total = state
        total += count * sum(score(shown) for score in plain)
        for score, ranks in windows:
            total += score(shown) * max(
                min(placed + count, ranks.stop) - max(ranks.start, placed), 0
            )
        return min(placed + count, deepest), total

    return Machine(
        (0, 0),
        lambda shown, cases: [step(shown, state, count) for state, (count,) in cases],
        lambda state: simplest(state[1]),
        None if plain else deepest,
    )
