"""Loading plugins, each one alone, so that a broken one costs a warning and nothing more."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter
from typing import Any, Literal, NamedTuple, get_args

import pluggy

from diceexpr._engine import hooks
from diceexpr._engine.provisions import AnyFunction, Evaluator, Transformer
from diceexpr._errors import DiceError, DiceValueError, PluginWarning
from diceexpr._text import abridged, printable, unknown

Kind = Literal["evaluator", "transformer", "function", "command"]
KINDS: tuple[Kind, ...] = get_args(Kind)

# A promise: these never grow. A built-in added later yields to a plugin that has its name.
RESERVED_NAMES: dict[Kind, tuple[str, ...]] = {
    "evaluator": ("distribution", "moments", "roll"),
    "transformer": ("range-fit", "reduce"),
    "function": ("abs", "ceil", "count", "floor", "max", "min", "nth", "pool", "repeat", "round"),
    "command": ("compare", "eval", "golf", "plugins", "roll", "transform"),
}
_HOOKS = {f"diceexpr_{kind}s": kind for kind in KINDS}


@dataclass
class Plugin:
    """One plugin, and how its loading went."""

    name: str
    load: Callable[[], object]
    distribution: str | None = None
    version: str | None = None
    provides: list[tuple[Kind, str]] = field(default_factory=list)
    failure: str | None = None

    @property
    def built_in(self) -> bool:
        return self.distribution == hooks.PROJECT


class Entry(NamedTuple):
    """Something registered, and by whom."""

    item: Any
    plugin: Plugin


class Registry:
    """Everything that the plugins provide. It does not change once it is made."""

    def __init__(self, objects: Iterable[object], *, installed: bool) -> None:
        self.entries: dict[Kind, dict[str, Entry]] = {kind: {} for kind in KINDS}
        found = [plugin for plugin in _discovered() if installed or plugin.built_in]
        # The first to ask gets a name, so built-ins go last; theirs are safe in RESERVED_NAMES.
        found.sort(key=lambda plugin: (plugin.built_in, plugin.name, plugin.distribution))
        self.plugins = [*map(_given, objects), *found]
        for plugin in self.plugins:
            try:
                self._register(plugin)
            except (Exception, SystemExit) as error:
                plugin.failure = describe(error)
                message = f"The plugin '{printable(plugin.name)}' was left out. {plugin.failure}"
                warnings.warn(message, PluginWarning, stacklevel=2)

    def find(self, kind: Kind, name: str) -> Entry:
        if name not in self.entries[kind]:
            known = {*self.entries[kind], *RESERVED_NAMES[kind]} - {name}
            raise DiceValueError(unknown(kind, name, known))
        return self.entries[kind][name]

    def _register(self, plugin: Plugin) -> None:
        """Take all that a plugin offers, or none of it."""
        offered: dict[tuple[Kind, str], object] = {}
        for kind, item in _offers(plugin.load()):
            name, holder = item.name, self.entries[kind].get(item.name)
            if (kind, name) in offered:
                raise DiceValueError(f"It registers the {kind} '{name}' twice.")
            if not plugin.built_in and name in RESERVED_NAMES[kind]:
                raise DiceValueError(f"The {kind} name '{name}' is reserved.")
            if holder is None:
                offered[kind, name] = item
            elif not plugin.built_in:
                raise DiceValueError(f"The {kind} '{name}' is taken by '{holder.plugin.name}'.")
        if not offered and not plugin.built_in:
            raise DiceValueError("It registers nothing. Does each hook have @diceexpr.hookimpl?")
        for (kind, name), offer in offered.items():
            self.entries[kind][name] = Entry(offer, plugin)
        plugin.provides = list(offered)


def describe(error: BaseException) -> str:
    """Put any exception on one safe line."""
    text = error.message if isinstance(error, DiceError) else f"{type(error).__name__}: {error}"
    return abridged(printable(" ".join(text.split())), 500)


def _discovered() -> Iterator[Plugin]:
    from importlib.metadata import entry_points

    # Reading a distribution's metadata is slow, so do it once for all of its plugins.
    identify = cache(lambda dist: itemgetter("Name", "Version")(dist.metadata))
    for point in entry_points(group=hooks.PROJECT):
        yield Plugin(point.name, point.load, *identify(point.dist))


def _given(plugin: object) -> Plugin:
    return Plugin(getattr(plugin, "__name__", type(plugin).__name__), lambda: plugin)


def _offers(plugin: object) -> Iterator[tuple[Kind, Any]]:
    # With a manager to itself, a hook that raises cannot lose another plugin's results.
    manager = pluggy.PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    manager.register(plugin, "plugin")
    for name in dir(plugin):
        marked = manager.parse_hookimpl_opts(plugin, name)
        hook = (marked and marked.get("specname")) or name
        if marked is None and name in _HOOKS:
            raise DiceValueError(f"{name} lacks @diceexpr.hookimpl.")
        if marked is not None and hook not in _HOOKS and not marked.get("optionalhook"):
            raise DiceValueError(unknown("hook", hook, _HOOKS))
    for hook, kind in _HOOKS.items():
        for items in getattr(manager.hook, hook)():
            if not isinstance(items, Iterable):
                raise DiceValueError(f"{hook} must return a list, not {type(items).__name__}.")
            for item in items:
                if not isinstance(item, _expected_type(kind)):
                    raise DiceValueError(f"{hook} returned {type(item).__name__}, not a {kind}.")
                yield kind, item


def _expected_type(kind: Kind) -> Any:
    if kind == "command":
        import click

        return click.Command
    return {"evaluator": Evaluator, "transformer": Transformer, "function": AnyFunction}[kind]
