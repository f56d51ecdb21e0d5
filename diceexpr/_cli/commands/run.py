"""`diceexpr run`."""

import sys
from collections.abc import Sequence
from typing import Any, BinaryIO

import click

from diceexpr._answers.comparisons import comparisons
from diceexpr._answers.evaluations import evaluating
from diceexpr._answers.targets import Target
from diceexpr._cli.batch import Batch
from diceexpr._cli.commands.eval import EvaluatorCommand, aimed, evaluator_flags
from diceexpr._cli.flags import request_flags
from diceexpr._cli.inputs import program_in
from diceexpr._cli.plugin_flags import plugin_options

_EXAMPLES = """\b
Examples:
  diceexpr run fighter.dice
  diceexpr run fighter.dice --for ac=14..18 --format markdown
  diceexpr run fighter.dice --set ac=15 --compare --plot fighter.png
  diceexpr run treasure.dice --with roll
"""


@click.command("run", cls=EvaluatorCommand, epilog=_EXAMPLES)
@click.argument("files", nargs=-1, type=click.File("rb"), metavar="FILE...")
@click.option("--compare", is_flag=True, help="Set the outputs side by side.")
@click.option("--only", metavar="TEXT", help="Answer only the outputs whose titles hold TEXT.")
@evaluator_flags
@request_flags
@click.pass_context
def command(
    ctx: click.Context,
    /,
    files: Sequence[BinaryIO],
    compare: bool,
    only: str | None,
    evaluator: str,
    target: Target | None,
    **flags: Any,
) -> None:
    """Answer every output of the program in FILE, in order.

    A FILE of - is standard input.
    """
    if not files and sys.stdin.isatty():
        ctx.fail("Give the FILE of a program.")
    if compare and target:
        ctx.fail("Give --compare or --target, not both.")
    batch = Batch(ctx, **flags)
    batch.request.only = only
    longest = max(batch.engine.limits.length, batch.engine.limits.document)
    programs = [program_in(each, longest) for each in files or [sys.stdin.buffer]]
    solve = evaluating(batch.engine, evaluator, plugin_options(ctx))
    if compare:
        questions = [each for asked in batch.questions(programs) for each in asked]
        batch.write([comparisons(batch.request, questions, solve)], usual_view="at-least")
    else:
        batch.write(aimed(batch.answers(solve, programs), target))
