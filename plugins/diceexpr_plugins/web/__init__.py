"""The page: `serve` runs it on this computer, and `site` builds it for any file host.

    page/       what the browser runs; it draws, and knows nothing of dice
    api         from a JSON request to a JSON reply, for both back ends
    panels      a report's blocks, grouped as the page draws them
    sheets      a book, with a line for each roll
    rolls       a roll, as the page draws it
    candidates  the dice that were found, each over its original
    exports     the tables on the screen, as CSV
    start       what the page needs before its first request, with `library.toml`
    server      the local back end, which runs requests in `workers`
    static      builds the other back end, from the scripts in `pyodide/`
    commands    the two commands

This file is imported at every start, so it imports the others only on use.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import diceexpr as dx

if TYPE_CHECKING:
    import click


@dx.hookimpl
def diceexpr_commands() -> list[click.Command]:
    from diceexpr_plugins.web.commands import serve, site

    return [serve, site]
