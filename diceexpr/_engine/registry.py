"""Loading plugins, each one alone, so that a broken one costs a warning and nothing more."""

import inspect
import os
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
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
_CALLER_OF_ENGINE = 3
_LOADERS = ("diceexpr", "importlib", "pluggy")

loading = ContextVar("loading", default=False)
"""True while a plugin is imported or its hooks run. An engine made then must not load it again."""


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
        installed = installed and not loading.get()
        found = [plugin for plugin in _discovered() if installed or plugin.built_in]
        # The first to ask gets a name, so built-ins go last; theirs are safe in RESERVED_NAMES.
        found.sort(key=lambda plugin: (plugin.built_in, plugin.name, plugin.distribution or ""))
        self.plugins: list[Plugin] = []
        loaded: list[object] = []
        for plugin in [*map(_given, objects), *found]:
            token = loading.set(True)
            try:
                module = plugin.load()
                # An author's tests pass their plugin in, and often have it installed as well.
                if any(module is earlier for earlier in loaded):
                    continue
                loaded.append(module)
                self._register(plugin, module)
            except (Exception, SystemExit) as error:
                plugin.failure = describe(error) + _place(error)
                message = f"The plugin '{printable(plugin.name)}' was left out. {plugin.failure}"
                warnings.warn(message, PluginWarning, stacklevel=_CALLER_OF_ENGINE)
            finally:
                loading.reset(token)
            self.plugins.append(plugin)

    def find(self, kind: Kind, name: str) -> Entry:
        if name not in self.entries[kind]:
            known = {*self.entries[kind], *RESERVED_NAMES[kind]} - {name}
            raise DiceValueError(unknown(kind, name, known))
        return self.entries[kind][name]

    def _register(self, plugin: Plugin, module: object) -> None:
        """Take all that a plugin offers, or none of it."""
        offered: dict[tuple[Kind, str], object] = {}
        for kind, item in _offers(module):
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
            raise DiceValueError(
                "It registers nothing. Does each hook have @diceexpr.hookimpl, and come before "
                "any dice that the module evaluates at import?"
            )
        for (kind, name), offer in offered.items():
            self.entries[kind][name] = Entry(offer, plugin)
        plugin.provides = list(offered)


def describe(error: BaseException) -> str:
    """Put any exception on one safe line."""
    try:
        text = error.message if isinstance(error, DiceError) else f"{type(error).__name__}: {error}"
    except Exception:  # Its own `__str__` is a plugin's code too.
        text = type(error).__name__
    return abridged(printable(" ".join(text.split())), 500)


def _place(error: BaseException) -> str:
    """Say where a plugin's own module failed, since a warning comes with no traceback."""
    if isinstance(error, SyntaxError):
        return ""  # Its text has the place.
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in _LOADERS
        and not frame.f_code.co_filename.startswith("<")
    ]
    if not places:
        return ""
    # The first file is the plugin's; deeper ones may be libraries that it called.
    path = places[0][0]
    return f" ({printable(os.path.basename(path))}, line {dict(places)[path]})"


def _discovered() -> Iterator[Plugin]:
    from importlib.metadata import distributions

    # Not `entry_points()`: there, one package with damaged metadata hides every plugin.
    seen: set[str] = set()
    for distribution in distributions():
        try:
            points = distribution.entry_points.select(group=hooks.PROJECT)
        except (TypeError, ValueError, OSError):
            continue
        if points:
            metadata: Any = distribution.metadata  # Python 3.11 does not declare its `get`.
            name, version = metadata.get("Name"), metadata.get("Version")
            # Of two copies of a package, the first on the path is the one that gets imported.
            if name is None or name not in seen:
                seen.add(name)
                yield from (Plugin(point.name, point.load, name, version) for point in points)


def _given(plugin: object) -> Plugin:
    return Plugin(getattr(plugin, "__name__", type(plugin).__name__), lambda: plugin)


def _offers(plugin: object) -> Iterator[tuple[Kind, Any]]:
    # With a manager to itself, a hook that raises cannot lose another plugin's results.
    manager = pluggy.PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    for name in dir(plugin):
        marked = manager.parse_hookimpl_opts(plugin, name)
        hook = (marked and marked.get("specname")) or name
        if marked is None and name in _HOOKS:
            raise DiceValueError(f"{name} lacks @diceexpr.hookimpl.")
        if marked is not None and hook not in _HOOKS and not marked.get("optionalhook"):
            raise DiceValueError(unknown("hook", hook, _HOOKS))
        if marked is not None and hook in _HOOKS:
            _check_no_arguments(name, getattr(plugin, name))
    manager.register(plugin, "plugin")
    for hook, kind in _HOOKS.items():
        for items in getattr(manager.hook, hook)():
            if not isinstance(items, Iterable):
                raise DiceValueError(f"{hook} must return a list, not {type(items).__name__}.")
            for item in items:
                expected, wanted = _expected_type(kind)
                if not isinstance(item, expected):
                    raise DiceValueError(f"{hook} returned {type(item).__name__}, not {wanted}.")
                if not item.name:
                    raise DiceValueError(f"{hook} returned a {kind} with no name.")
                yield kind, item


def _check_no_arguments(name: str, hook: Callable[..., object]) -> None:
    """Refuse ahead of pluggy, whose message is in its own terms."""
    signature = inspect.signature(hook)
    try:
        signature.bind()
    except TypeError:
        wanted = ", ".join(signature.parameters)
        advice = " Pass an instance, not its class." if wanted == "self" else ""
        raise DiceValueError(f"{name} must take no arguments, not ({wanted}).{advice}") from None


def _expected_type(kind: Kind) -> tuple[Any, str]:
    if kind == "command":
        import click

        return click.Command, "a click.Command"
    return {
        "evaluator": (Evaluator, "an Evaluator"),
        "transformer": (Transformer, "a Transformer"),
        "function": (AnyFunction, "a Function, PoolFunction or Macro"),
    }[kind]
