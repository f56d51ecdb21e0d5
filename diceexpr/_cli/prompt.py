"""Asking for expressions at a terminal."""

import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

_PROMPT = "dice> "
_GREETING = "Type an expression such as 4d6kh3. 'help' shows more, and 'quit' or Ctrl-D ends."
_HELP = """\
2d6+3   4d6kh3   2d20kl1+5     Sums; keep the highest or lowest dice
3d6!   2d6ro<=2   4dF          Explode; reroll once; Fate dice
1d20+5 >= 15                   The chance of a test
count(8d10, >=8)               How many dice reach a number
2d6 -> {..6: "no", 7..: "yes"} Name the outcomes
Sword: 1d8+3                   Give a roll a title
def hits(ac) = 1d20+5 >= ac    Define a roll, and then ask hits(15)
for ac = 12..18                Answer later rolls that use ac, for each value
use dnd5e                      Take the definitions of a pack, or of "my.dice"

What you define lasts until you quit. 'diceexpr --help' lists the commands."""
_FAREWELLS = ("exit", "quit")
_CRIES_FOR_HELP = ("help", "?")
_INTERRUPTED_STATUS = 130


def prompted() -> Iterator[str]:
    click.echo(_GREETING, err=True)
    path = Path(click.get_app_dir("diceexpr"), "history")
    with suppress(ImportError, OSError):
        from diceexpr._cli.history import load

        load(path)
    while (line := _ask()) is not None and line.strip().lower() not in _FAREWELLS:
        # Now, since Ctrl-C during the work ends the process at once.
        with suppress(ImportError, OSError, UnicodeError):
            from diceexpr._cli.history import add

            add(line, path)
        if line.strip().lower() in _CRIES_FOR_HELP:
            click.echo(_HELP, err=True)
        else:
            yield line


def _ask() -> str | None:
    # Readline must get the chance to put the terminal back as it found it.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        if sys.stdout.isatty():
            return input(_PROMPT)
        click.echo(_PROMPT, nl=False, err=True)  # Not among the redirected results.
        return input()
    except EOFError:
        click.echo(err=True)
        return None
    except KeyboardInterrupt:
        click.echo(err=True)
        raise click.exceptions.Exit(_INTERRUPTED_STATUS) from None
    finally:
        signal.signal(signal.SIGINT, previous)
