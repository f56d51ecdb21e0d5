"""`diceexpr plugins`."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import click

from diceexpr._cli.flags import format_flag
from diceexpr._cli.settings import engine_of
from diceexpr._cli.terminal import write_utf8
from diceexpr._engine.engine import Engine
from diceexpr._errors import DiceError
from diceexpr._extensions.discovery import KINDS, Kind, Plugin
from diceexpr._text import printable
from diceexpr._views.formats.csv_rows import Sheet
from diceexpr._views.formats.markdown import table_lines
from diceexpr._views.layout.screen import Screen, flowed, wrapped
from diceexpr._views.view import Fields

_INDENT = " " * 4

_EXAMPLES = """\b
Examples:
  diceexpr plugins
  diceexpr plugins --no-plugins --format json
"""


class _Pack(NamedTuple):
    summary: str
    """Its first comment, or else why it cannot be read."""
    headings: list[str]


_Packs = Mapping[str, _Pack]


@click.command("plugins", epilog=_EXAMPLES)
@format_flag
@click.pass_context
def command(ctx: click.Context, output_format: str) -> None:
    """List the plugins, what each provides, and why any failed."""
    engine = engine_of(ctx)
    plugins = sorted(engine.plugins, key=lambda plugin: not plugin.built_in)
    packs = {name: _read(engine, name) for name in engine.provided("pack")}
    if output_format == "json":
        sys.stdout.writelines(json.dumps(_record(each, packs)) + "\n" for each in plugins)
        return
    if output_format != "text":
        write_utf8()
    if output_format == "csv":
        sys.stdout.writelines(Sheet().lines(map(_row, plugins), {}, {}))
    else:
        lines = _text_lines if output_format == "text" else _markdown_lines
        sys.stdout.writelines(f"{line}\n" for line in lines(plugins, packs))


def _read(engine: Engine, pack: str) -> _Pack:
    try:
        found = engine._reader().load(pack, is_file=False).values()
    except DiceError as error:
        return _Pack(error.message + error._place(), [])
    definitions = [each for each in found if not isinstance(each, str)]
    text = definitions[-1].origin.text if definitions else ""
    summary = text.partition("\n")[0].lstrip("# ") if text.startswith("#") else ""
    return _Pack(summary, [each.heading for each in definitions])


def _provided(plugin: Plugin, kind: Kind) -> list[str]:
    return [name for provided_kind, name in plugin.provides if provided_kind == kind]


def _record(plugin: Plugin, packs: _Packs) -> Fields:
    lists = {f"{kind}s": _provided(plugin, kind) for kind in KINDS}
    definitions = {pack: packs[pack].headings for pack in _provided(plugin, "pack")}
    return _row(plugin) | lists | ({"definitions": definitions} if definitions else {})


def _row(plugin: Plugin) -> Fields:
    return {
        "name": plugin.name,
        "distribution": plugin.distribution,
        "version": plugin.version,
        **{f"{kind}s": " ".join(_provided(plugin, kind)) for kind in KINDS},
        "failure": plugin.failure,
    }


def _offers(plugin: Plugin) -> Iterator[str]:
    for kind in KINDS:
        if names := _provided(plugin, kind):
            yield f"{kind}{'s' if len(names) > 1 else ''}: {', '.join(names)}"
    if plugin.failure:
        yield f"failed: {plugin.failure}"


def _text_lines(plugins: Sequence[Plugin], packs: _Packs) -> Iterator[str]:
    width = Screen.of(sys.stdout).width - len(_INDENT)
    for plugin in plugins:
        yield printable(f"{plugin.name} ({plugin.distribution} {plugin.version})")
        yield from (printable(f"  {line}") for line in _offers(plugin))
        for pack in _provided(plugin, "pack"):
            summary, headings = packs[pack]
            first, *rest = wrapped(printable(f"use {pack}: {summary}".rstrip(": ")), width)
            yield f"  {first}"
            yield from (_INDENT + line for line in (*rest, *flowed(headings, width, "   ")) if line)


def _markdown_lines(plugins: Sequence[Plugin], packs: _Packs) -> Iterator[str]:
    rows = [[p.name, f"{p.distribution} {p.version}", "; ".join(_offers(p))] for p in plugins]
    yield from table_lines(["Plugin", "From", "Provides"], rows)
    if packs:
        yield ""
        rows = [[name, pack.summary, "; ".join(pack.headings)] for name, pack in packs.items()]
        yield from table_lines(["Pack", "For", "Definitions"], rows)
