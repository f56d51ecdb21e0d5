"""`diceexpr check`."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import BinaryIO

import click

from diceexpr._answers.questions import Input
from diceexpr._answers.request import Request
from diceexpr._cli import messages
from diceexpr._cli.files import program_in
from diceexpr._cli.settings import engine_of, find
from diceexpr._cli.terminal import Terminal
from diceexpr._errors import NoSolution
from diceexpr._syntax.outputs import Slip
from diceexpr._text import printable

_EXAMPLES = """\b
Examples:
  diceexpr check bestiary.md treasure.html
  diceexpr check chapters/*.md --format json

Exit status: 0 no slips, 1 some slips, 2 a file could not be checked.
"""


@click.command("check", epilog=_EXAMPLES)
@click.argument("files", nargs=-1, type=click.File("rb", lazy=True), metavar="FILE...")
@click.option("--format", "output_format", type=click.Choice(["text", "json"]), default="text")
@click.option("--dialect", default="book", metavar="NAME", help="How to read each file.")
@click.pass_context
def command(
    ctx: click.Context, /, files: Sequence[BinaryIO], output_format: str, dialect: str
) -> None:
    """Report the wrong averages in a book, and the gaps and overlaps in its tables.

    A FILE of - is standard input.
    """
    if not files and sys.stdin.isatty():
        ctx.fail("Give the FILE of a book.")
    find(ctx, "dialect", dialect)
    engine, terminal = engine_of(ctx), ctx.with_resource(Terminal(is_eager=False))
    request, status = Request(engine, {}, {}, dialect), 0
    written = _as_json if output_format == "json" else _as_text

    def lines(given: Input) -> Iterator[str]:
        nonlocal status
        file = given.file or "-"
        for question in request.questions(given):
            if isinstance(error := question.error, NoSolution):
                terminal.tell(f"note: {printable(file)}: {error.message}")
            elif error:
                place = f"{file}:{question.line}: "
                terminal.tell(messages.error_text(error, place=place, caret=False))
                status = max(status, messages.exit_status(error))
            for slip in question.slips:
                status = max(status, 1)
                yield f"{written(file, slip)}\n"

    for each in files or [sys.stdin.buffer]:
        with each:  # A book may have more chapters than a process may have open files.
            terminal.write(lines(program_in(each, engine.limits.document)))
    ctx.exit(status)


def _as_text(file: str, slip: Slip) -> str:
    return printable(f"{file}:{slip.line}: {slip.message}")


def _as_json(file: str, slip: Slip) -> str:
    return json.dumps({"file": file, **asdict(slip)})
