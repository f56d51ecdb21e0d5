"""`diceexpr transform`, with a subcommand for each transformer."""

from typing import Any

import click

from diceexpr._answers.transformations import transforming
from diceexpr._cli.batch import Batch
from diceexpr._cli.flags import (
    ExpressionCommand,
    expression_flags,
    plot_flag,
    positive_integer,
    view_flag,
)
from diceexpr._cli.plugin_flags import (
    flag_of,
    plugin_flags,
    plugin_options,
    prose_and_examples,
    summary,
)
from diceexpr._cli.settings import engine_of, find
from diceexpr._extensions.kinds import Transformer

_EXAMPLES = """\b
Examples:
  diceexpr transform reduce 40d6 --max-rolls 4
  diceexpr transform range-fit 3-18 --all
  echo 40d6 | diceexpr transform reduce --max-rolls 4 | diceexpr eval
  diceexpr transform reduce --help
"""


class _Transformers(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # Every flag belongs to the transformer, even one that was typed ahead of its name.
        names = [arg for arg in args if arg in self.list_commands(ctx)]
        if names and args[0].startswith("-"):
            args.insert(0, args.pop(args.index(names[0])))
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(engine_of(ctx).provided("transformer"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if ctx.resilient_parsing and cmd_name not in self.list_commands(ctx):
            return None
        return _subcommand(cmd_name, find(ctx, "transformer", cmd_name))


@click.group("transform", cls=_Transformers, subcommand_metavar="NAME [EXPR]...", epilog=_EXAMPLES)
def command() -> None:
    """Find other dice for the job, with the transformer called NAME."""


def _subcommand(name: str, item: Transformer) -> click.Command:
    prose, examples = prose_and_examples(item)

    @click.command(
        name,
        cls=ExpressionCommand,
        plugin_flags=lambda _: plugin_flags(item),
        help=prose,
        short_help=summary(item),
        epilog=examples or _examples(name, item),
    )
    @click.option(
        "--top",
        type=positive_integer,
        metavar="N",
        help=f"Show the best N answers.  [default: {item.top}]",
    )
    @click.option("--all", "every", is_flag=True, help="Show every answer, as it is found.")
    @click.option("--quiet", is_flag=True, help="Leave out the comment on each answer.")
    @plot_flag
    @view_flag("exactly")
    @expression_flags
    @click.pass_context
    def transform(ctx: click.Context, /, top: int | None, every: bool, **flags: Any) -> None:
        if top and every:
            ctx.fail("Give --top or --all, not both.")
        batch = Batch(ctx, transformer=name, **flags)
        most = None if every else top or item.top
        batch.write(batch.answers(transforming(batch.engine, name, plugin_options(ctx), most)))

    return transform


def _examples(name: str, item: Transformer) -> str:
    needed = [option for option in item._options.values() if option.required]
    flags = "".join(f" {flag_of(option)} {4 if option.type is int else '...'}" for option in needed)
    start = f"  diceexpr transform {name}"
    return f"\b\nExamples:\n{start} 10d6{flags}\n{start} --file rolls.txt{flags} --format csv"
