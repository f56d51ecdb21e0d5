"""The flags that several commands share."""

import re
from collections.abc import Callable, Iterable
from copy import copy
from functools import partial
from typing import Any, TypeVar

import click

from diceexpr._cli.assignments import LIMIT_NAMES, limit, setting, sweep
from diceexpr._cli.settings import engine_of
from diceexpr._extensions.discovery import Kind
from diceexpr._extensions.registry import yielded
from diceexpr._text import printable
from diceexpr._views.view import VIEWS

_Flags = Callable[[click.Context], list[click.Parameter]]
_Callback = TypeVar("_Callback", bound=Callable[..., Any])

# `-d6`, `-dF` and `-x+1` are expressions; `-h` and `--ful` are mistakes.
_OPTION_SHAPED = r"(?is)--[a-z].*|-(?!df)[a-z][a-z-]*|-\?"
_ARGUMENTS_KEY, _PARAMS_KEY = "diceexpr.arguments", "diceexpr.params"


class ExpressionCommand(click.Command):
    """A command whose arguments may start with a minus sign. It must have no short options."""

    ignore_unknown_options = True

    def __init__(self, *args: Any, plugin_flags: _Flags = lambda _: [], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.plugin_flags = plugin_flags

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_ARGUMENTS_KEY] = tuple(args)
        return super().parse_args(ctx, args)

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        """Return the plugin's flags and then the core's, which yield their names to those."""
        if _PARAMS_KEY not in ctx.meta or ctx.meta[_PARAMS_KEY][0] is not self:
            theirs = self.plugin_flags(ctx)
            taken = {flag for each in theirs for flag in (*each.opts, *each.secondary_opts)}
            ours = [_yielding(p) if taken & {*p.opts} else p for p in super().get_params(ctx)]
            ctx.meta[_PARAMS_KEY] = self, theirs + ours  # Click tells them apart by identity.
        return list(ctx.meta[_PARAMS_KEY][1])


def _yielding(flag: click.Parameter) -> click.Parameter:
    flag = copy(flag)
    flag.opts = [f"--{yielded(name.removeprefix('--'))}" for name in flag.opts]
    return flag


def positive_integer(typed: str) -> int:
    """Click's own range would put `[x>=1]` in the help."""
    count: int = click.INT(typed)
    if count < 1:
        raise click.BadParameter("It must be 1 or more.")
    return count


def typed_arguments(ctx: click.Context) -> tuple[str, ...]:
    """Return the command's arguments as they were before click took them apart."""
    arguments: tuple[str, ...] = ctx.meta.get(_ARGUMENTS_KEY, ())
    return arguments


def _refuse_options(
    ctx: click.Context, _: click.Parameter, texts: tuple[str, ...]
) -> tuple[str, ...]:
    typed = typed_arguments(ctx)
    escaped = typed[typed.index("--") :] if "--" in typed else ()
    for text in texts:
        if text.startswith("-") and re.fullmatch(_OPTION_SHAPED, text) and text not in escaped:
            from difflib import get_close_matches

            flag = printable(text.partition("=")[0])
            params = [p for p in ctx.command.get_params(ctx) if isinstance(p, click.Option)]
            known = [name for option in params for name in option.opts]
            raise click.NoSuchOption(flag, possibilities=get_close_matches(flag, known), ctx=ctx)
    return texts


def stacked(*flags: Callable[[Any], Any]) -> Callable[[_Callback], _Callback]:
    """Return one decorator for several flags."""

    def add(callback: _Callback) -> _Callback:
        for flag in reversed(flags):
            callback = flag(callback)
        return callback

    return add


def completing(
    choices: Iterable[str],
) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    known = list(choices)
    return lambda _ctx, _param, start: [each for each in known if each.startswith(start)]


def _complete(kind: Kind, ctx: click.Context, _: click.Parameter, start: str) -> list[str]:
    return [name for name in engine_of(ctx).provided(kind) if name.startswith(start)]


format_flag = click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "markdown", "json", "csv"], case_sensitive=False),
    default="text",
    help="How to write the results.  [default: text]",
)

request_flags = stacked(
    format_flag,
    click.option(
        "--set", "fixed", type=setting, metavar="NAME=N", multiple=True, help="Give a name a value."
    ),
    click.option(
        "--for",
        "sweeps",
        type=sweep,
        metavar="NAME=VALUES",
        multiple=True,
        help="Answer for each value, as in ac=10..20 or sides=4,6,8.",
    ),
    click.option(
        "--use",
        "uses",
        metavar="FILE|PACK",
        multiple=True,
        shell_complete=partial(_complete, "pack"),
        help="Take the definitions of a .dice file or a pack.",
    ),
    click.option(
        "--dialect",
        metavar="NAME",
        default="auto",
        show_default=True,
        shell_complete=partial(_complete, "dialect"),
        help="The notation. 'diceexpr plugins' lists them.",
    ),
    click.option(
        "--limit",
        "limits",
        type=limit,
        metavar="NAME=N",
        multiple=True,
        shell_complete=completing(f"{name}=" for name in LIMIT_NAMES),
        help="Change a limit.",
    ),
)
expression_flags = stacked(
    click.argument("expressions", nargs=-1, metavar="[EXPR]...", callback=_refuse_options),
    click.option("--file", type=click.File("rb"), help="Read expressions, one a line."),
    request_flags,
)


def view_flag(usual: str) -> Callable[[_Callback], _Callback]:
    return click.option(
        "--view", type=click.Choice(VIEWS), help=f"Which chances to show.  [default: {usual}]"
    )


def _start_chart(ctx: click.Context, _: click.Parameter, path: str | None) -> object:
    if path is None or ctx.resilient_parsing:
        return None
    from diceexpr._views.formats.chart import Chart

    return Chart(path)


plot_flag = click.option(
    "--plot",
    "chart",
    type=click.Path(dir_okay=False, writable=True),
    callback=_start_chart,
    help="Also draw a chart, as .png, .svg or .pdf.",
)
