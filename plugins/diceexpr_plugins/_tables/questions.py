"""What an expression asks of a named pool, so that only the answers need be told apart.

`let p = 17d20 in count(p, <10) - count(p, >=15)` has 171 pairs of answers, and billions of rolls.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm

import diceexpr as dx
from diceexpr.helpers import Exact, simplest
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.largest_set import largest_set_of
from diceexpr_plugins._exact.algebra.ranks_by_face import Score
from diceexpr_plugins._exact.algebra.table import Table, in_whole_weights, mix
from diceexpr_plugins._exact.algebra.tally import Mixture
from diceexpr_plugins._rules.chains import dice_in, window
from diceexpr_plugins._tables.face_pass import Machine, face_pass
from diceexpr_plugins._tables.folds import LARGEST_SET, Fold
from diceexpr_plugins._tables.pools import Copies, RandomPool, Reading
from diceexpr_plugins._tables.selected import faces_of

_FEWEST_BY_SERIES = 12  # For fewer dice, a pass over the faces is quicker than loading FLINT.


def joint_answers(
    pool: RandomPool, questions: Sequence[Reading | Fold], budget: dx.Budget
) -> tuple[Iterable[tuple[Exact, ...]], Table]:
    """Return the answers that can go together. The table has their counts.

    Each reading is given a digit of its own in one number, so one table holds them all.
    """
    readings = [each for each in questions if isinstance(each, Reading)]
    if len(readings) < len(questions):
        answers, cut = _folded(pool, questions, budget)
        return answers, Table.listing(answers, cut)
    if len(readings) == 1:
        table = pool.read(readings, budget)
        return ((value,) for value in table.values), table
    faces, most = faces_of(pool, budget), pool.sizes()[1]
    budget.spend(3 * len(faces) * len(readings))
    digits: list[tuple[int, int, int]] = []  # The scale, the least value and the base.
    packed, place = [], 1
    for score, chosen in readings:
        scores = [0, *map(score, faces)]
        scale = lcm(*(value.denominator for value in scores))
        least, greatest = int(min(scores) * scale * most), int(max(scores) * scale * most)
        packed.append(Reading(_times(score, scale * place), chosen))
        digits.append((scale, least, greatest - least + 1))
        place *= greatest - least + 1
        budget.check_table(len(faces), place.bit_length())
    table = pool.read(packed, budget)
    budget.spend(len(table) * len(readings) * (1 + place.bit_length() // 2000))
    return (_unpacked(int(value), digits) for value in table.values), table


def answer_table(pool: RandomPool, question: Reading | Fold, budget: dx.Budget) -> Table:
    """Return the table of the answer to one question."""
    if isinstance(question, Reading):
        return pool.read([question], budget)
    if question is LARGEST_SET and isinstance(pool, Copies) and len(pool.count) == 1:
        die, dice = pool.die, int(pool.count.values[0])
        if dice >= _FEWEST_BY_SERIES and 1 < len(die) <= dice * dice:
            bits = (
                prices.power_bits(die.total, dice)
                + min(len(die), dice) * dice * dice.bit_length() // 2
            )
            rounds = len(set(die.counts)) * len(die).bit_length() * dice // 24
            prices.pay_polynomial(dice + 1, bits, budget, rounds=rounds)
            return largest_set_of(die, dice).with_cut(pool.count.cut + die.cut * dice)
    answers, cut = _folded(pool, [question], budget)
    return Table.counted({value: ways for (value,), ways in answers.items()}, cut, budget)


def read_by_folds(pool: RandomPool, readings: Sequence[Reading], budget: dx.Budget) -> Table:
    """Return what `pool.read` does, by a pass over the faces."""
    answers, cut = _folded(pool, readings, budget)
    return mix(
        ((ways, Table.constant(simplest(sum(row)))) for row, ways in answers.items()), cut, budget
    )


def _folded(
    pool: RandomPool, questions: Sequence[Reading | Fold], budget: dx.Budget
) -> tuple[dict[tuple[Exact, ...], int], Exact]:
    """Return the ways to each row of answers, from one pass for each size of the pool."""
    layouts, cut = pool.layouts(budget)
    weights = in_whole_weights([chance for chance, _ in layouts])
    mixture: Mixture[tuple[Exact, ...]] = Mixture(budget)
    worst: Exact = 0
    for weight, (_, layout) in prices.with_forecast([*zip(weights, layouts, strict=True)], budget):
        folds = [_as_fold(each, dice_in(layout.ranks)) for each in questions]
        ends, lost = face_pass([([(1, layout)], 0)], _machine(folds), budget)
        budget.spend(len(ends) * (2 + len(folds)))
        rows = [tuple([f.answer(s) for f, s in zip(folds, end, strict=True)]) for end in ends]
        mixture.add_rows(weight, rows, list(ends.values()), sum(ends.values()))
        worst = max(worst, lost)
    return mixture.counts, cut + worst


def _machine(folds: Sequence[Fold]) -> Machine:
    def step(
        states: tuple[object, ...], shown: Exact, counts: tuple[int, ...]
    ) -> list[tuple[object, int]]:
        pairs = zip(folds, states, strict=True)
        return [(tuple([fold.step(state, shown, counts[0]) for fold, state in pairs]), 1)]

    return Machine({tuple(fold.start for fold in folds): 1}, step, most=max(f.most for f in folds))


def _as_fold(question: Reading | Fold, size: int) -> Fold:
    if isinstance(question, Fold):
        return question
    score, ranks = question.score, window(size, question.selections)
    if not question.selections:
        return Fold(0, lambda total, shown, count: total + score(shown) * count, simplest)

    def step(state: tuple[int, Exact], shown: Exact, count: int) -> tuple[int, Exact]:
        placed, total = state
        end = min(placed + count, ranks.stop)
        return end, total + score(shown) * max(end - max(ranks.start, placed), 0)

    return Fold((0, 0), step, lambda state: simplest(state[1]))


def _times(score: Score, factor: int) -> Score:
    return lambda die: int(score(die) * factor)


def _unpacked(packed: int, digits: Sequence[tuple[int, int, int]]) -> tuple[Exact, ...]:
    answers: list[Exact] = []
    for scale, least, base in digits:
        packed, digit = divmod(packed - least, base)
        answers.append(digit + least if scale == 1 else simplest(Fraction(digit + least, scale)))
    return tuple(answers)
