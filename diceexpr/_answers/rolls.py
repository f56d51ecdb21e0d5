"""Answers that throw the dice, any number of times."""

from collections.abc import Iterator
from itertools import repeat
from random import Random

from diceexpr._answers.answer import Answer, Rolls
from diceexpr._answers.request import Request, Solver
from diceexpr._engine.engine import Engine
from diceexpr._errors import DiceError, LimitError
from diceexpr._tree import Aim, Expr

_UNITS_PER_ROLL = 30
_MOST_WORK_LIMITS = 10  # What all the rolls of one expression may cost together.


def rolling(request: Request, seed: int | None = None, times: int = 1) -> Solver:
    if times > 1:
        request.afford(times * _UNITS_PER_ROLL, "--times asks for too many rolls.")
    seeds = _seeds(seed)

    def solve(answer: Answer, expr: Expr) -> Rolls:
        thrown = (request.engine.roll(expr, seed=next(seeds)) for _ in range(times))
        stream = answer._stream(thrown)  # The first roll's own refusal comes first.
        if times > 1:
            _check_total_work(request.engine, expr, times * answer._question.size)
        return Rolls(stream)

    return solve


def _seeds(first: int | None) -> Iterator[int | None]:
    """Yield a seed for each roll of a run. Neighbouring first seeds share no later ones."""
    if first is None:
        yield from repeat(None)
    yield first
    source = Random(f"seeds after {first}")
    while True:
        yield source.getrandbits(128)


def _check_total_work(engine: Engine, expr: Expr, rolls: int) -> None:
    """Refuse a run whose rolls each fit the work limit, but together go far past it.

    A trial on one roll's share tells. A real roll's bill would not: it includes the table for its
    luck, which is only worked out once. So is a game's strategy, which the trial is given free.
    """
    if rolls <= _MOST_WORK_LIMITS:
        return
    share = max(_MOST_WORK_LIMITS * engine.limits.work // rolls, 1)
    try:
        if isinstance(engine._lowered(expr), Aim):
            solving = engine._for_call()
            solving.evaluate(expr, "strategy")
            # A third more, as a roll may spend a quarter of all that it has on its luck.
            share += (engine.limits.work - solving.budget.work_left) * 4 // 3
        engine.limited(work=share).roll(expr, seed=0)
    except DiceError as error:
        # Any other refusal is the bad luck of dice that nobody asked for.
        if isinstance(error, LimitError) and error.limit == "work":
            raise error._reworded(
                f"--times asks for too many rolls of this size: {rolls:,} of them need about"
                f" {_MOST_WORK_LIMITS} times the 'work' limit, or more."
            ) from None
