"""What every command shares: the engine, and the flags that work in any position."""

import warnings
from typing import Any, cast

import click

from diceexpr._engine.engine import Engine
from diceexpr._errors import PluginWarning
from diceexpr._extensions.discovery import Kind

DEBUG, NO_PLUGINS = GLOBAL_FLAGS = "--debug", "--no-plugins"
"""Each is a key of the context's `meta`, for whether it was given."""


def engine_of(ctx: click.Context) -> Engine:
    """Return the engine in the root context's `obj`, loading the plugins on first use."""
    root = ctx.find_root()
    if root.obj is None:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", PluginWarning)
            root.obj = Engine(installed=not ctx.meta[NO_PLUGINS])
        for warning in caught:
            if warning.category is PluginWarning and not ctx.resilient_parsing:
                click.echo(f"warning: {warning.message}", err=True)
    return cast(Engine, root.obj)


def find(ctx: click.Context, kind: Kind, name: str) -> Any:
    return engine_of(ctx)._registry.find(kind, name).item
