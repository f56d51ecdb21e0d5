"""`diceexpr roll`."""

from collections.abc import Iterator
from itertools import repeat
from math import prod
from random import Random
from typing import Any

import click

from diceexpr._cli.batch import Batch
from diceexpr._cli.flags import Count, ExpressionCommand, expression_flags
from diceexpr._engine.engine import Engine
from diceexpr._errors import DiceError, LimitError
from diceexpr._output.answer import Answer, Rolls
from diceexpr._syntax.nodes import Expr

_UNITS_PER_ROLL = 30
_MOST_WORK_LIMITS = 10  # What all the rolls of one expression may cost together.
_EXAMPLES = """\b
Examples:
  diceexpr roll "2d20kh1+5"
  diceexpr roll 4d6kh3 --times 6
  diceexpr roll "8d6!" --seed 42 --format json
"""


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
    luck, which is only worked out once.
    """
    if rolls <= _MOST_WORK_LIMITS:
        return
    share = max(_MOST_WORK_LIMITS * engine.limits.work // rolls, 1)
    try:
        engine.limited(work=share).roll(expr, seed=0)
    except DiceError as error:
        # Any other refusal is the bad luck of dice that nobody asked for.
        if isinstance(error, LimitError) and "'work' limit" in error.message:
            raise LimitError(
                f"--times asks for too many rolls of this size: {rolls:,} of them need about"
                f" {_MOST_WORK_LIMITS} times the 'work' limit, or more."
                " Raise it with --limit work=N."
            ) from None


@click.command("roll", cls=ExpressionCommand, epilog=_EXAMPLES)
@click.option("--seed", type=int, metavar="N", help="Get the same dice on every run.")
@click.option("--times", type=Count(), metavar="N", default=1, help="Roll each EXPR N times.")
@expression_flags
@click.pass_context
def command(ctx: click.Context, /, seed: int | None, times: int, **flags: Any) -> None:
    """Roll each EXPR, and show every die.

    With no EXPR, read expressions from standard input, one a line.
    """
    batch = Batch(ctx, **flags)
    if times > 1:
        batch.afford(times * _UNITS_PER_ROLL, "--times asks for too many rolls.")
    seeds = _seeds(seed)
    settings = prod(map(len, batch.sweeps.values()))

    def rolls(answer: Answer, expr: Expr) -> Rolls:
        thrown = (batch.engine.roll(expr, seed=next(seeds)) for _ in range(times))
        stream = answer.stream(thrown)  # The first roll's own refusal comes first.
        if times > 1:
            _check_total_work(batch.engine, expr, times * settings)
        return Rolls(stream)

    batch.write(batch.answers(rolls))
