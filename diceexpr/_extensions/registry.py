"""Loading plugins, each one alone, so that a broken one costs a warning and nothing more."""

import warnings
from collections.abc import Collection, Iterable
from contextvars import ContextVar
from importlib import import_module
from threading import Lock
from types import ModuleType
from typing import Any

from diceexpr._errors import DiceValueError, PluginWarning, unknown_name
from diceexpr._extensions import discovery
from diceexpr._extensions.discovery import KINDS, Kind, Plugin
from diceexpr._extensions.guard import Entry, describe, failure_site
from diceexpr._text import printable
from diceexpr._tree.expr import Definitions

# A promise: these never grow. A built-in added later yields to a plugin that has its name.
RESERVED_NAMES: dict[Kind, tuple[str, ...]] = {
    "evaluator": ("distribution", "moments", "roll"),
    "transformer": ("range-fit", "reduce"),
    "function": ("abs", "ceil", "count", "floor", "max", "min", "nth", "pool", "repeat", "round"),
    "command": ("compare", "eval", "golf", "plugins", "roll", "transform"),
}
_CALLER_OF_ENGINE = 3
_WITHOUT_COMMANDS = [kind for kind in KINDS if kind != "command"]

loading = ContextVar("loading", default=False)
"""True while a plugin is imported or its hooks run. An engine made then must not load it again."""


def yielded(name: str, joiner: str = "-") -> str:
    """Return what a built-in is called once a plugin has its name."""
    return f"diceexpr{joiner}{name}"


class Registry:
    """Everything that the plugins provide. It does not change once it is made."""

    def __init__(self, objects: Iterable[object], installed: bool) -> None:
        self._entries: dict[Kind, dict[str, Entry]] = {kind: {} for kind in KINDS}
        self._plugins: list[Plugin] = []
        # A built-in's commands wait until they are asked for, since they need click.
        self._waiting: list[tuple[Plugin, object]] = []
        self._lock, self._hooks = Lock(), discovery.Hooks()
        self.read_packs: dict[str, Definitions] = {}  # A cache.
        self._objects, self._installed = tuple(objects), installed and not loading.get()
        found = [each for each in discovery.installed_plugins() if self._installed or each.built_in]
        # The first to ask gets a name, so built-ins go last; theirs are safe in RESERVED_NAMES.
        found.sort(key=lambda plugin: (plugin.built_in, plugin.name, plugin.distribution or ""))
        loaded: list[object] = []
        for plugin in [*map(_given, self._objects), *found]:
            token = loading.set(True)
            try:
                module = plugin._load()
                # An author's tests pass their plugin in, and often have it installed as well.
                if any(module is earlier for earlier in loaded):
                    continue
                loaded.append(module)
                self._register(plugin, module, _WITHOUT_COMMANDS if plugin.built_in else KINDS)
                self._waiting += [(plugin, module)] if plugin.built_in else []
            except (Exception, SystemExit) as error:
                plugin.failure = describe(error) + failure_site(error)
                message = f"The plugin '{printable(plugin.name)}' was left out. {plugin.failure}"
                warnings.warn(message, PluginWarning, stacklevel=_CALLER_OF_ENGINE)
            finally:
                loading.reset(token)
            self._plugins.append(plugin)

    @property
    def plugins(self) -> list[Plugin]:
        self.entries("command")
        return self._plugins

    def entries(self, kind: Kind) -> dict[str, Entry]:
        if kind == "command":
            with self._lock:
                while self._waiting:
                    self._register(*self._waiting.pop(), ["command"])
        return self._entries[kind]

    def find(self, kind: Kind, name: str) -> Entry:
        if name not in (entries := self.entries(kind)):
            known = {*entries, *RESERVED_NAMES.get(kind, ())} - {name}
            raise unknown_name(kind, name, known)
        return entries[name]

    def _register(self, plugin: Plugin, module: object, kinds: Collection[Kind]) -> None:
        """Take all that a plugin offers, or none of it."""
        offered: dict[tuple[Kind, str], object] = {}
        for kind, item in self._hooks.offers(module, kinds):
            name, holder = item.name, self._entries[kind].get(item.name)
            if (kind, name) in offered:
                raise DiceValueError(f"It registers the {kind} '{name}' twice.")
            if not plugin.built_in and name in RESERVED_NAMES.get(kind, ()):
                raise DiceValueError(f"The {kind} name '{name}' is reserved.")
            if holder and not plugin.built_in:
                raise DiceValueError(f"The {kind} '{name}' is taken by '{holder.plugin.name}'.")
            joiner = "_" if kind == "function" else "-"
            offered[kind, yielded(name, joiner) if holder else name] = item
        if not offered and not plugin.built_in:
            raise DiceValueError(
                "It registers nothing. Does each hook have @diceexpr.hookimpl, and come before "
                "any dice that the module evaluates at import?"
            )
        for (kind, name), offer in offered.items():
            self._entries[kind].setdefault(name, Entry(offer, plugin))
        plugin.provides += offered

    def __reduce__(self) -> tuple[Any, ...]:
        # Another process loads the plugins afresh. A module travels as its name.
        objects = [o.__name__ if isinstance(o, ModuleType) else o for o in self._objects]
        return _reloaded, (objects, self._installed)


def _reloaded(objects: Iterable[object], installed: bool) -> Registry:
    return Registry([import_module(o) if isinstance(o, str) else o for o in objects], installed)


def _given(plugin: object) -> Plugin:
    return Plugin(getattr(plugin, "__name__", type(plugin).__name__), lambda: plugin)
