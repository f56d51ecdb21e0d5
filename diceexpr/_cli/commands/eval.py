"""`diceexpr eval`."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import click
from click.shell_completion import CompletionItem

from diceexpr._answers.answer import Answer
from diceexpr._answers.evaluations import evaluating
from diceexpr._answers.targets import Target, nearest, read_target
from diceexpr._cli.batch import Batch
from diceexpr._cli.flags import (
    ExpressionCommand,
    expression_flags,
    plot_flag,
    stacked,
    typed_arguments,
    view_flag,
)
from diceexpr._cli.plugin_flags import description, plugin_flags, plugin_options, summary
from diceexpr._cli.settings import engine_of, find
from diceexpr._errors import DiceError
from diceexpr._extensions.kinds import Evaluator

_DEFAULT = "distribution"
_EXAMPLES = """\b
Examples:
  diceexpr eval 40d6
  diceexpr eval "2d20kh1+5 >= ac" --for ac=10..20
  diceexpr eval "count((n)d6, >=5) >= t" --for n=1..6 --for t=1..4
  diceexpr eval "1d20+b >= dc" --for b=3..7 --for dc=1..30 --target 65%
  diceexpr eval "move(1)" --use pbta --format markdown
  diceexpr eval 4d6kh3 --view at-least --plot stats.png
  diceexpr eval 1000000000d6 --with moments
  diceexpr eval "1d1000000*1d1000000" --with estimate
  diceexpr eval --file rolls.txt --format csv
"""


def _evaluators(ctx: click.Context) -> dict[str, Evaluator]:
    return engine_of(ctx).provided("evaluator")


def _chosen(ctx: click.Context) -> str:
    """Find the value of `--with` ahead of click, which needs the evaluator's flags to parse."""
    words = [word for argument in typed_arguments(ctx) for word in argument.split("=", 1)]
    named = [value for flag, value in pairwise(words) if flag == "--with"]
    return named[-1] if named else _DEFAULT


def _flags(ctx: click.Context) -> list[click.Parameter]:
    evaluator = _evaluators(ctx).get(_chosen(ctx))
    return plugin_flags(evaluator) if evaluator else []


class EvaluatorCommand(ExpressionCommand):
    """A command with `--with`, and so with the flags of the evaluator that it names."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, plugin_flags=_flags, **kwargs)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError:
            # The help that click points to lists an evaluator's flags only if it is named.
            if (name := _chosen(ctx)) != _DEFAULT and name in _evaluators(ctx):
                ctx.info_name = f"{ctx.info_name} --with {name}"
            raise

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        super().format_help_text(ctx, formatter)
        evaluators, name = _evaluators(ctx), _chosen(ctx)
        if name != _DEFAULT and name in evaluators:
            with formatter.section(f"With {name}"):
                formatter.write_text(description(evaluators[name]))
        else:
            with formatter.section("Evaluators"):
                formatter.write_dl([(n, summary(entry)) for n, entry in evaluators.items()])


def _check_evaluator(ctx: click.Context, _: click.Parameter, name: str) -> str:
    find(ctx, "evaluator", name)
    return name


def _complete_evaluator(ctx: click.Context, _: click.Parameter, start: str) -> list[CompletionItem]:
    return [
        CompletionItem(name, help=summary(entry))
        for name, entry in _evaluators(ctx).items()
        if name.startswith(start)
    ]


def _read_target(ctx: click.Context, _: click.Parameter, text: str | None) -> Target | None:
    try:
        return None if text is None else read_target(text)
    except DiceError as error:
        raise click.BadParameter(error.message) from None


def aimed(groups: Iterable[Iterable[Answer]], target: Target | None) -> Iterator[Iterable[Answer]]:
    return (nearest(answers, target) if target else answers for answers in groups)


with_flag = click.option(
    "--with",
    "evaluator",
    metavar="EVALUATOR",
    default=_DEFAULT,
    is_eager=True,  # A misspelt evaluator is the cause of its flags being unknown.
    callback=_check_evaluator,
    shell_complete=_complete_evaluator,
    help=f"Add --help to see its options.  [default: {_DEFAULT}]",
)
evaluator_flags = stacked(
    with_flag,
    click.option(
        "--target",
        metavar="CHANCE%|MEAN",
        callback=_read_target,
        help="Keep only the value of the last --for that comes nearest to this.",
    ),
    click.option("--full", is_flag=True, help="List every outcome with its exact count."),
    view_flag("exactly"),
    plot_flag,
)


@click.command("eval", cls=EvaluatorCommand, epilog=_EXAMPLES)
@evaluator_flags
@expression_flags
@click.pass_context
def command(ctx: click.Context, /, evaluator: str, target: Target | None, **flags: Any) -> None:
    """Work out the exact odds of each EXPR.

    With no EXPR, read expressions from standard input, one a line.
    """
    batch = Batch(ctx, **flags)
    solve = evaluating(batch.engine, evaluator, plugin_options(ctx))
    batch.write(aimed(batch.answers(solve), target))
