"""`diceexpr check`."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from typing import BinaryIO

import click

from diceexpr._answers.request import Request
from diceexpr._cli import messages
from diceexpr._cli.inputs import program_in
from diceexpr._cli.settings import engine_of, find
from diceexpr._errors import NoSolution
from diceexpr._results.outputs import Slip
from diceexpr._text import printable

_EXAMPLES = """\b
Examples:
  diceexpr check bestiary.md treasure.html
  diceexpr check chapters/*.md --format json

Exit status: 0 no slips, 1 some slips, 2 a file could not be checked.
"""


@click.command("check", epilog=_EXAMPLES)
@click.argument("files", nargs=-1, type=click.File("rb"), metavar="FILE...")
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
    request, status = Request(engine_of(ctx), {}, {}, dialect), 0
    written = _as_json if output_format == "json" else _as_text
    for each in files or [sys.stdin.buffer]:
        given = program_in(each, request.engine.limits.document)
        file = given.file or "-"
        for question in request.questions(given):
            if isinstance(error := question.error, NoSolution):
                click.echo(f"note: {printable(file)}: {error.message}", err=True)
            elif error:
                place = f"{file}:{question.line}: "
                click.echo(messages.error_text(error, place=place, caret=False), err=True)
                status = max(status, messages.exit_status(error))
            for slip in question.slips:
                click.echo(written(file, slip))
                status = max(status, 1)
    ctx.exit(status)


def _as_text(file: str, slip: Slip) -> str:
    return printable(f"{file}:{slip.line}: {slip.message}")


def _as_json(file: str, slip: Slip) -> str:
    return json.dumps({"file": file, **asdict(slip)})
