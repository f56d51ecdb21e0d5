"""The `diceexpr` command: it finds the others, and lets no traceback out."""

import errno
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from diceexpr._cli import messages
from diceexpr._cli.settings import DEBUG, GLOBAL_FLAGS, engine_of
from diceexpr._errors import DiceError, PluginError
from diceexpr._extensions.discovery import Kind
from diceexpr._extensions.guard import describe, refusal_of
from diceexpr._extensions.registry import yielded
from diceexpr._front_end import worded_for
from diceexpr._text import printable, unknown

_CORE_COMMANDS = ("eval", "roll", "compare", "transform", "plugins")
_LATER_COMMANDS = ("run", "check")  # They came after the first release, so they yield to plugins.
_FILES = (".dice", ".md", ".html")
_WORD = r"(?i)(?!df$)[a-z][a-z_-]*"
_OPTION = r"(?i)--.*|-[a-z?]"
_ROOT_FLAGS = ("--help", "--version", "--")
_CLOSED_PIPE_STATUS = 141  # What a shell reports for any program whose reader has gone.
_NO_ROOM = (errno.ENOSPC, errno.EFBIG)
_CLICK_SIGNALS = (click.ClickException, click.Abort, click.exceptions.Exit)

_EXAMPLES = """\b
Examples:
  diceexpr 40d6
  diceexpr eval "1d20+5 >= ac" --for ac=10..20
  diceexpr roll 4d6kh3 --times 6
  diceexpr compare 2d6 1d12
  diceexpr run fighter.dice --format markdown
  diceexpr check bestiary.md
  diceexpr reduce 40d6 --max-rolls 4

Exit status: 0 done, 1 no solution, 2 bad input or a limit, 3 a plugin failed.
"""


class _Root(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # These flags work in any position, and decide which commands and options there are.
        end = args.index("--") if "--" in args else len(args)
        flags = args[:end]
        ctx.meta.update({flag: flag in flags for flag in GLOBAL_FLAGS})
        others = [arg for arg in flags if arg not in GLOBAL_FLAGS]
        with _without_traceback(ctx):  # --help and --version write from here.
            return super().parse_args(ctx, self._spelt_out(ctx, others + args[end:]))

    def _spelt_out(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Return the arguments with the command that they leave out, if one can be guessed."""
        if not args or args[0] in _CORE_COMMANDS or args[0] in _ROOT_FLAGS:
            return args
        first = args[0]
        if re.fullmatch(_OPTION, first):
            # Flags before a roll are those of `eval`. Before a command, they are a mistake.
            named = {*self.list_commands(ctx), *engine_of(ctx).provided("transformer")}
            return ["eval", *args] if args[1:] and named.isdisjoint(args) else args
        if first in self.list_commands(ctx):
            return args
        if first in engine_of(ctx).provided("transformer"):
            return ["transform", *args]
        if first == "help":
            return [*self._spelt_out(ctx, args[1:]), "--help"]
        if first.lower().endswith(_FILES):
            return [_name_of(ctx, "run"), *args]
        is_misspelt_command = re.fullmatch(_WORD, first)
        return args if is_misspelt_command else ["eval", *args]

    def list_commands(self, ctx: click.Context) -> list[str]:
        first, *others = _CORE_COMMANDS
        run, check = (_name_of(ctx, name) for name in _LATER_COMMANDS)
        return [first, run, *others, check, *engine_of(ctx).provided("command")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        later = (name for name in _LATER_COMMANDS if _name_of(ctx, name) == cmd_name)
        if module := cmd_name if cmd_name in _CORE_COMMANDS else next(later, None):
            command: click.Command = import_module(f"diceexpr._cli.commands.{module}").command
            return command
        found: click.Command | None = engine_of(ctx).provided("command").get(cmd_name)
        if found is None and not ctx.resilient_parsing and not cmd_name.startswith("-"):
            known = [*self.list_commands(ctx), *engine_of(ctx).provided("transformer")]
            ctx.fail(unknown("command", cmd_name, known))
        return found

    def invoke(self, ctx: click.Context) -> Any:
        with worded_for("terminal"), _without_traceback(ctx):
            super().invoke(ctx)
            sys.stdout.flush()


def _name_of(ctx: click.Context, command: str) -> str:
    """Return what one of the later commands is called. `check` yields to a transformer too."""
    kinds: list[Kind] = ["command"] if command == "run" else ["command", "transformer"]
    is_taken = any(command in engine_of(ctx).provided(kind) for kind in kinds)
    return yielded(command) if is_taken else command


@contextmanager
def _without_traceback(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except click.UsageError as error:
        # click quotes an argument as it is. Only a file's name is sure to mean no line break.
        is_name = isinstance(error, click.BadParameter)
        vars(error)["message"] = (printable if is_name else messages.printable_lines)(error.message)
        raise
    except _CLICK_SIGNALS:
        raise
    except BrokenPipeError:
        _drop_unwritten_output()
        ctx.exit(_CLOSED_PIPE_STATUS)
    except Exception as error:
        refusal = _refusal(ctx, error)
        click.echo(messages.error_text(refusal, debug=ctx.meta[DEBUG]), err=True)
        ctx.exit(messages.exit_status(refusal))


def _refusal(ctx: click.Context, error: Exception) -> DiceError:
    """Return an exception as the fault of the input, a plugin, the system or diceexpr itself."""
    if isinstance(error, DiceError):
        return error
    if isinstance(error, OSError) and (_drop_unwritten_output() or error.errno in _NO_ROOM):
        return _caused(DiceError(f"Cannot write the output: {error.strerror or error}."), error)
    name = ctx.invoked_subcommand or ""
    if name in engine_of(ctx).provided("command"):
        return refusal_of(engine_of(ctx)._registry.find("command", name), error)
    if isinstance(error, OSError):
        message = f"Cannot read the input or write the output: {error.strerror or error}."
        return _caused(DiceError(message), error)
    if isinstance(error, MemoryError):
        _drop_unwritten_output()
        return _caused(DiceError("The machine ran out of memory."), error)
    return _caused(PluginError(f"diceexpr itself failed: {describe(error)}"), error)


def _caused(refusal: DiceError, cause: Exception) -> DiceError:
    refusal.__cause__ = cause
    return refusal


def _drop_unwritten_output() -> bool:
    """Keep Python from trying a broken standard output again as it exits. Say if it was broken."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return True
    return False


@click.group(cls=_Root, epilog=_EXAMPLES)
@click.option("--no-plugins", is_flag=True, expose_value=False, help="Load only built-in plugins.")
@click.option("--debug", is_flag=True, expose_value=False, help="Show the traceback of an error.")
@click.version_option(package_name="diceexpr", message="%(prog)s %(version)s")
@click.pass_context
def root(ctx: click.Context) -> None:
    """Exact odds, rolls and better dice for any dice expression.

    A roll with no command is evaluated, and a transformer needs no "transform" before it.
    """
    ctx.obj = engine_of(ctx)
