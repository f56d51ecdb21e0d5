"""The commands `serve` and `site`."""

from importlib.util import find_spec
from pathlib import Path

import click

import diceexpr as dx


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=7776,
    metavar="N",
    help="The port to listen on, or 0 for any that is free. Default: 7776.",
)
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
@click.pass_obj
def serve(engine: dx.Engine, port: int, no_open: bool) -> None:
    """Open the page: odds as you type, in a browser.

    Only this computer can reach it. Programs can POST to /api/run.
    """
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise dx.DiceError(
            "serve needs the extra 'web'. In a clone of diceexpr, run: pip install \".[web]\""
        )
    from diceexpr_plugins.web import server

    def announce(address: str) -> None:
        click.echo(f"The page is at {address} (Ctrl+C stops it)")
        if not no_open:
            server.open_browser(address)

    server.serve(engine, port, announce)


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.pass_obj
def site(engine: dx.Engine, folder: Path) -> None:
    """Build the page as a static site, for any file host.

    It needs Node.js, and fetches Pyodide with npm and two wheels with pip.
    """
    from diceexpr_plugins.web.static import build

    try:
        build(engine, folder, lambda step: click.echo(step, err=True))
    except OSError as error:
        raise dx.DiceError(f"Cannot write the site: {error}") from None
    click.echo(f"The site is in {click.format_filename(folder)}")
