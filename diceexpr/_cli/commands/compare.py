"""`diceexpr compare`."""

from typing import Any

import click

from diceexpr._answers.comparisons import comparisons
from diceexpr._answers.evaluations import evaluating
from diceexpr._cli.batch import Batch
from diceexpr._cli.commands.eval import EvaluatorCommand, with_flag
from diceexpr._cli.flags import expression_flags, plot_flag, view_flag
from diceexpr._cli.plugin_flags import plugin_options

_EXAMPLES = """\b
Examples:
  diceexpr compare 2d6 1d12
  diceexpr compare "Greatsword: 2d6+3" "Greataxe: 1d12+3" --plot weapons.svg
  diceexpr compare "2d20kh1 >= ac" "1d20+3 >= ac" --for ac=10..22
"""


@click.command("compare", cls=EvaluatorCommand, epilog=_EXAMPLES)
@with_flag
@view_flag("at-least")
@plot_flag
@expression_flags
@click.pass_context
def command(ctx: click.Context, /, evaluator: str, **flags: Any) -> None:
    """Set two or more rolls side by side, and see which beats which.

    With no EXPR, read expressions from standard input, one a line.
    """
    batch = Batch(ctx, **flags)
    questions = [each for asked in batch.questions() for each in asked]
    if len(questions) < 2:
        ctx.fail("Give at least two expressions to compare.")
    solve = evaluating(batch.engine, evaluator, plugin_options(ctx))
    batch.write([comparisons(batch.request, questions, solve)], usual_view="at-least")
