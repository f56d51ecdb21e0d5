"""`diceexpr roll`."""

from typing import Any

import click

from diceexpr._answers.rolls import rolling
from diceexpr._cli.batch import Batch
from diceexpr._cli.flags import ExpressionCommand, expression_flags, positive_integer

_EXAMPLES = """\b
Examples:
  diceexpr roll "2d20kh1+5"
  diceexpr roll 4d6kh3 --times 6
  diceexpr roll '8d6!' --seed 42 --format json
"""


@click.command("roll", cls=ExpressionCommand, epilog=_EXAMPLES)
@click.option("--seed", type=int, metavar="N", help="Get the same dice on every run.")
@click.option(
    "--times", type=positive_integer, metavar="N", default=1, help="Roll each EXPR N times."
)
@expression_flags
@click.pass_context
def command(ctx: click.Context, /, seed: int | None, times: int, **flags: Any) -> None:
    """Roll each EXPR, and show every die.

    With no EXPR, read expressions from standard input, one a line.
    """
    batch = Batch(ctx, **flags)
    batch.write(batch.answers(rolling(batch.request, seed, times)))
