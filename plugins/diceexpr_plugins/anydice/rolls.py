"""The rolls of a pool, as a function's sequence parameter sees them."""

from collections.abc import Iterator
from itertools import accumulate, combinations_with_replacement
from math import comb

from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.sums import multisets_bound
from diceexpr_plugins._exact.algebra.tally import Tally
from diceexpr_plugins.anydice.dice import rows
from diceexpr_plugins.anydice.machine import Machine
from diceexpr_plugins.anydice.values import Items, Pool, Questions, Roll


def number_of_rolls(pool: Pool) -> int:
    return multisets_bound(len(pool.die), pool.size)


def every_roll(machine: Machine, pool: Pool) -> list[tuple[Items, int]]:
    """Return each sorted roll with its weight, in the order in which AnyDice takes them."""
    rolls, bits = number_of_rolls(pool), prices.power_bits(pool.die.total, pool.size)
    machine.budget.spend(rolls + prices.products(rolls * pool.size, bits, pool.die.bits))
    machine.budget.check_table(rolls, bits)
    machine.budget.check_memory(rolls * pool.size * 8)
    return list(_weighed(_faces(machine, pool), pool.size))


def _faces(machine: Machine, pool: Pool) -> list[tuple[int, int]]:
    return rows(pool.die)[:: -1 if machine.highest_first else 1]


def _weighed(faces: list[tuple[int, int]], size: int) -> Iterator[tuple[Items, int]]:
    for roll in combinations_with_replacement(faces, size):
        weight, alike, last = 1, 0, None
        for placed, face in enumerate(roll, 1):
            alike = alike + 1 if face is last else 1
            weight, last = weight * face[1] * placed // alike, face
        yield tuple([value for value, _ in roll]), weight


def distinct_rolls(machine: Machine, pool: Pool, asked: Questions) -> list[tuple[Roll, int]]:
    """Return one roll for each set of answers to some questions, weighing all that give them.

    Every answer is a sum over the dice, so the faces are placed in turn, each any number of times.
    The answers so far are the digits of one integer, in a base that leaves room for all of them.
    """
    budget, size = machine.budget, pool.size
    bits = prices.power_bits(pool.die.total, size)
    budget.check_bits(bits)
    machine.pay_items(size)
    faces, picked = _gains(machine, pool, asked)
    weights: list[Tally[int]] = [Tally(budget) for _ in range(size + 1)]
    samples: list[dict[int, Items]] = [{} for _ in range(size + 1)]
    weights[0][0], samples[0][0] = 1, ()
    step_price = prices.products(100, bits, bits // 4) + 30 + size
    for left, (value, ways, gain) in zip(reversed(range(len(faces))), faces, strict=True):
        for placed in reversed(range(size)):
            before = weights[placed]
            ends = range(placed + 1 if left else size, size + 1) if before else ()
            budget.spend(1 + len(ends) * (len(before) + 4) * step_price // 100)
            for end in ends:
                count, after, sample = end - placed, weights[end], samples[end]
                shift = count * gain + value * (picked[end] - picked[placed])
                factor, dice = comb(end, count) * ways**count, (value,) * count
                for answers, weight in before.items():
                    if answers + shift not in sample:
                        sample[answers + shift] = samples[placed][answers] + dice
                    after[answers + shift] += weight * factor
        budget.check_table(sum(map(len, weights)), bits + 56 * size)
    return [
        (Roll(tuple(sorted(samples[size][answers], reverse=machine.highest_first)), asked), weight)
        for answers, weight in weights[size].items()
    ]


def _gains(
    machine: Machine, pool: Pool, asked: Questions
) -> tuple[list[tuple[int, int, int]], list[int]]:
    """Return each face with its weight and its scores, and the picks among the first so many."""
    faces, size = _faces(machine, pool), pool.size
    lengths = [len(by) for _, by in asked.scores if isinstance(by, tuple)]
    lengths += map(len, asked.picks)
    machine.budget.spend(len(faces) * (1 + len(asked) + sum(lengths) // 10))
    digit = pool.die.value_bits + (size * max(lengths, default=1)).bit_length() + 2
    picks = [0] * (size + 1)
    for place, positions in enumerate(asked.picks, len(asked.scores)):
        for position in positions:
            if 0 < position <= size:
                picks[position] += 1 << digit * place
    merged: dict[int, tuple[int, int, int]] = {}
    for rank, (value, ways) in enumerate(faces):
        scores = (function((value,), by) for function, by in asked.scores)
        gain = sum(score << digit * place for place, score in enumerate(scores))
        kind = rank if asked.picks else gain  # Faces that score alike differ only in their order.
        merged[kind] = value, ways + merged.get(kind, (0, 0))[1], gain
    return list(merged.values()), list(accumulate(picks))
