"""`diceexpr transform`, with a subcommand for each transformer."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import click

from diceexpr._cli.batch import Batch
from diceexpr._cli.flags import Count, ExpressionCommand, expression_flags, view_flag
from diceexpr._cli.plot import Plot, plot_flag
from diceexpr._cli.plugin_flags import plugin_flags, plugin_options, prose_and_examples, summary
from diceexpr._cli.settings import engine_of
from diceexpr._engine.engine import Engine
from diceexpr._engine.guard import guarded
from diceexpr._engine.options import REQUIRED
from diceexpr._engine.registry import Entry
from diceexpr._errors import LimitError
from diceexpr._output.answer import Answer, Candidates
from diceexpr._output.plain import plain_fields
from diceexpr._results.candidate import Candidate
from diceexpr._syntax.nodes import Expr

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
        return sorted(engine_of(ctx)._registry.entries["transformer"])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if ctx.resilient_parsing and cmd_name not in self.list_commands(ctx):
            return None
        return _subcommand(engine_of(ctx)._registry.find("transformer", cmd_name))


@click.group("transform", cls=_Transformers, subcommand_metavar="NAME [EXPR]...", epilog=_EXAMPLES)
def command() -> None:
    """Find other dice for the job, with the transformer called NAME."""


def _subcommand(entry: Entry) -> click.Command:
    prose, examples = prose_and_examples(entry)

    @click.command(
        entry.item.name,
        cls=ExpressionCommand,
        params=plugin_flags(entry),
        help=prose,
        short_help=summary(entry),
        epilog=examples or _examples(entry),
    )
    @click.option(
        "--top",
        type=Count(),
        metavar="N",
        help=f"Show the best N answers.  [default: {entry.item.top}]",
    )
    @click.option("--all", "every", is_flag=True, help="Show every answer, as it is found.")
    @click.option("--quiet", is_flag=True, help="Leave out the comment on each answer.")
    @plot_flag
    @view_flag("exactly")
    @expression_flags
    @click.pass_context
    def transform(
        ctx: click.Context, /, top: int | None, every: bool, quiet: bool, view: str, **flags: Any
    ) -> None:
        if top and every:
            ctx.fail("Give --top or --all, not both.")
        batch = Batch(ctx, **flags)
        most = None if every else top or entry.item.top
        solve = partial(_candidates, batch, entry, plugin_options(ctx), most)
        read = partial(batch.engine._read, transformer=entry)
        batch.write(batch.answers(solve, read), view=view, quiet=quiet)

    return transform


def _candidates(
    batch: Batch,
    entry: Entry,
    options: Mapping[str, object],
    most: int | None,
    answer: Answer,
    expr: Expr,
) -> Candidates:
    found = batch.engine.transform(expr, entry.item.name, **options)
    found = _checked(islice(found, most and min(most, sys.maxsize)), entry, answer)
    if batch.plot:
        found = _plotted(found, batch.plot, batch.engine, answer, expr)
    return Candidates(answer.stream(found))


def _plotted(
    found: Iterator[Candidate], plot: Plot, engine: Engine, answer: Answer, original: Expr
) -> Iterator[Candidate]:
    """Lay the candidates over the original, as they pass."""
    for place, candidate in enumerate(found):
        yield candidate
        for expr in [candidate.expr] if place else [original, candidate.expr]:
            try:
                if not plot.is_crowded:
                    plot.add_table(engine.distribution(expr))
            except LimitError:
                answer.note(["The chart leaves out any roll whose table is past the limits."])


def _checked(found: Iterator[Candidate], entry: Entry, answer: Answer) -> Iterator[Candidate]:
    """Pass each candidate's notes to the answer, and make the rest of it safe to write."""
    with guarded(entry):
        for candidate in found:
            str(candidate.expr)  # A malformed tree must fail here, where its plugin is blamed.
            answer.note(map(str, candidate.notes))
            details = plain_fields(candidate.details)
            yield replace(candidate, comment=str(candidate.comment), details=details)


def _examples(entry: Entry) -> str:
    needed = [option for option in entry.item._options.values() if option.default is REQUIRED]
    flags = "".join(f" {option.flag} {4 if option.type is int else '...'}" for option in needed)
    start = f"  diceexpr transform {entry.item.name}"
    return f"\b\nExamples:\n{start} 10d6{flags}\n{start} --file rolls.txt{flags} --format csv"
