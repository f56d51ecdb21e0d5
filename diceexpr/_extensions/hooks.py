"""The hooks. Each only returns things to register."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pluggy

from diceexpr._extensions.kinds import AnyFunction, Dialect, Evaluator, Pack, Transformer

if TYPE_CHECKING:
    import click

PROJECT = "diceexpr"

hookimpl = pluggy.HookimplMarker(PROJECT)
"""Marks a function as one of the hooks."""

_hookspec = pluggy.HookspecMarker(PROJECT)


@_hookspec
def diceexpr_evaluators() -> Sequence[Evaluator] | None:
    """Return evaluators, for `eval --with NAME` and `Engine.evaluate`."""


@_hookspec
def diceexpr_transformers() -> Sequence[Transformer] | None:
    """Return transformers, for `transform NAME` and `Engine.transform`."""


@_hookspec
def diceexpr_functions() -> Sequence[AnyFunction] | None:
    """Return functions and macros, for expressions to call."""


@_hookspec
def diceexpr_commands() -> Sequence[click.Command] | None:
    """Return commands. Each finds the `Engine` in its click context's `obj`."""


@_hookspec
def diceexpr_dialects() -> Sequence[Dialect] | None:
    """Return readers of other notations, for `--dialect NAME` and `dialect=`."""


@_hookspec
def diceexpr_packs() -> Sequence[Pack] | None:
    """Return game packs, for `use NAME`."""
