"""What every command shares: the engine, and the flags that work in any position."""

import warnings
from dataclasses import dataclass
from typing import cast

import click

from diceexpr._engine.engine import Engine
from diceexpr._errors import PluginWarning

_KEY = "diceexpr.settings"


@dataclass(frozen=True)
class Settings:
    debug: bool
    installed: bool
    """Whether to load the plugins of other packages."""

    def attach(self, ctx: click.Context) -> None:
        ctx.meta[_KEY] = self

    @staticmethod
    def of(ctx: click.Context) -> "Settings":
        return cast(Settings, ctx.meta[_KEY])


def engine_of(ctx: click.Context) -> Engine:
    """Return the engine in the root context's `obj`, loading the plugins on first use."""
    root = ctx.find_root()
    if root.obj is None:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", PluginWarning)
            root.obj = Engine(installed=Settings.of(ctx).installed)
        for warning in caught:
            if warning.category is PluginWarning and not ctx.resilient_parsing:
                click.echo(f"warning: {warning.message}", err=True)
    return cast(Engine, root.obj)
