"""Asking for expressions at a terminal."""

import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

_PROMPT = "dice> "
_GREETING = "Type an expression such as 4d6kh3. Ctrl-D or 'quit' ends."
_FAREWELLS = ("exit", "quit")
_HISTORY_LINES = 1000
_INTERRUPTED_STATUS = 130


def prompted() -> Iterator[str]:
    click.echo(_GREETING, err=True)
    history = Path(click.get_app_dir("diceexpr"), "history")
    _load_history(history)
    while (line := _ask()) is not None and line.strip().lower() not in _FAREWELLS:
        _save_history(history)  # Now, since Ctrl-C during the work ends the process at once.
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


def _load_history(path: Path) -> None:
    # Windows has no readline, and its console keeps a history of its own.
    with suppress(ImportError, OSError):
        import readline

        readline.set_history_length(_HISTORY_LINES)
        readline.read_history_file(path)


def _save_history(path: Path) -> None:
    with suppress(ImportError, OSError):
        import readline

        path.parent.mkdir(parents=True, exist_ok=True)
        readline.write_history_file(path)
