"""The rolls of a pool, as a function's sequence parameter sees them."""

from collections.abc import Iterator
from itertools import accumulate
from math import comb

from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.sums import multisets_bound
from diceexpr_plugins._exact.algebra.tally import Tally
from diceexpr_plugins.anydice.dice import rows
from diceexpr_plugins.anydice.machine import Machine
from diceexpr_plugins.anydice.values import Items, Pool, Questions, Roll

_MOST_QUESTIONS = 40


def number_of_rolls(pool: Pool) -> int:
    return multisets_bound(len(pool.die), pool.size)


def every_roll(machine: Machine, pool: Pool) -> list[tuple[Items, int]]:
    """Return each sorted roll with its weight."""
    count, size = number_of_rolls(pool), pool.size
    bits = prices.power_bits(pool.die.total, size)
    machine.budget.spend(count * (8 + size) // 8 + prices.products(count, bits, bits // 2))
    machine.budget.check_table(count, bits + 56 * size)
    rolls: list[list[tuple[Items, int]]] = [[((), 1)], *([] for _ in range(size))]
    for _, placed, end, dice, ways in _placings(machine, _faces(machine, pool), size):
        rolls[end] += [(roll + dice, weight * ways) for roll, weight in rolls[placed]]
    return rolls[size]


def _faces(machine: Machine, pool: Pool) -> list[tuple[int, int]]:
    return rows(pool.die)[:: -1 if machine.highest_first else 1]


def _placings(
    machine: Machine, faces: list[tuple[int, int]], size: int
) -> Iterator[tuple[int, int, int, Items, int]]:
    """Yield each way for a face to follow the dice placed so far, with those dice and their ways.

    Fuller rolls come first, so that none takes the same face twice. The last face fills all.
    """
    for index, (value, weight) in enumerate(faces):
        for placed in reversed(range(size if index else 1)):
            for end in range(placed + 1 if index + 1 < len(faces) else size, size + 1):
                count = end - placed
                bits = end + prices.power_bits(weight, count)
                machine.budget.spend(2 + count // 16 + prices.products(8, bits, bits))
                yield index, placed, end, (value,) * count, comb(end, count) * weight**count


def distinct_rolls(
    machine: Machine, pool: Pool, asked: Questions, most_steps: int
) -> list[tuple[Roll, int]] | None:
    """Return one roll for each set of answers to some questions, weighing all that give them.

    Every answer is a sum over the dice, so those of a roll so far can be the digits of one integer.
    The result is None once the questions have cost so many steps in all.
    """
    if asked.everything or len(asked) > _MOST_QUESTIONS:
        return None
    if len(asked.scores) >= len(pool.die) or len(asked.picks) >= pool.size:
        return None  # So many questions nearly always tell every roll from every other.
    budget, size = machine.budget, pool.size
    bits = prices.power_bits(pool.die.total, size)
    budget.check_table(size, bits)
    machine.pay_items(size, per_unit=1)
    faces, gains, picked = _gains(machine, pool, asked)
    weights: list[Tally[int]] = [Tally(budget) for _ in range(size + 1)]
    samples: list[dict[int, Items]] = [{} for _ in range(size + 1)]
    weights[0][0], samples[0][0] = 1, ()
    step_price, held = prices.products(100, bits, bits // 4) + 30 + size, 0
    for index, placed, end, dice, ways in _placings(machine, faces, size):
        before, after, sample = weights[placed], weights[end], samples[end]
        asked.steps += len(before)
        if asked.steps > most_steps:
            return None
        budget.spend(len(before) * step_price // 100)
        shift = len(dice) * gains[index] + dice[0] * (picked[end] - picked[placed])
        held -= len(after)
        for earlier, weight in before.items():
            if (answers := earlier + shift) not in sample:
                sample[answers] = samples[placed][earlier] + dice
            after[answers] += weight * ways
        held += len(after)
        budget.check_table(held, bits + 56 * size)
    return [
        (Roll(tuple(sorted(samples[size][answers], reverse=machine.highest_first)), asked), weight)
        for answers, weight in weights[size].items()
    ]


def _gains(
    machine: Machine, pool: Pool, asked: Questions
) -> tuple[list[tuple[int, int]], list[int], list[int]]:
    """Return the faces that differ, the scores of each, and the picks among the first so many."""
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
    faces = [(value, ways) for value, ways, _ in merged.values()]
    return faces, [gain for _, _, gain in merged.values()], list(accumulate(picks))
