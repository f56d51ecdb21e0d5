"""`diceexpr roll`."""

from collections.abc import Iterator
from itertools import repeat
from random import Random
from typing import Any

import click

from diceexpr._cli.batch import Batch
from diceexpr._cli.flags import ExpressionCommand, expression_flags
from diceexpr._output.answer import Answer, Rolls
from diceexpr._syntax.nodes import Expr

_UNITS_PER_ROLL = 30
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


@click.command("roll", cls=ExpressionCommand, epilog=_EXAMPLES)
@click.option("--seed", type=int, metavar="N", help="Get the same dice on every run.")
@click.option(
    "--times", type=click.IntRange(min=1), metavar="N", default=1, help="Roll each EXPR N times."
)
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

    def rolls(answer: Answer, expr: Expr) -> Rolls:
        thrown = (batch.engine.roll(expr, seed=next(seeds)) for _ in range(times))
        return Rolls(answer.stream(thrown))

    batch.write(batch.answers(rolls))
