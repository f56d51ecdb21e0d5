"""Finding plugins, and reading what the hooks of one offer."""

import inspect
from collections.abc import Callable, Collection, Iterable, Iterator
from importlib import import_module
from typing import Any, Literal, get_args

import pluggy

from diceexpr._errors import DiceValueError
from diceexpr._extensions import hooks
from diceexpr._extensions.kinds import AnyFunction, Dialect, Evaluator, Pack, Transformer
from diceexpr._text import unknown

Kind = Literal["evaluator", "transformer", "function", "command", "dialect", "pack"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_HOOKS = {f"diceexpr_{kind}s": kind for kind in KINDS}
_CLASSES: dict[Kind, tuple[Any, str]] = {
    "evaluator": (Evaluator, "an Evaluator"),
    "transformer": (Transformer, "a Transformer"),
    "function": (AnyFunction, "a Function, PoolFunction, Fold or Macro"),
    "dialect": (Dialect, "a Dialect"),
    "pack": (Pack, "a Pack"),
}


class Plugin:
    """One plugin, and how its loading went."""

    def __init__(
        self,
        name: str,
        load: Callable[[], object],
        distribution: str | None = None,
        version: str | None = None,
    ) -> None:
        self.name, self.distribution, self.version, self._load = name, distribution, version, load
        self.provides: list[tuple[Kind, str]] = []
        self.failure: str | None = None

    @property
    def built_in(self) -> bool:
        return self.distribution == hooks.PROJECT


def installed_plugins() -> Iterator[Plugin]:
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


class Hooks(pluggy.PluginManager):
    """Calls one plugin at a time, so that a hook that raises loses no other plugin's results."""

    def __init__(self) -> None:
        super().__init__(hooks.PROJECT)
        self.add_hookspecs(hooks)

    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        """Refuse a faulty hook ahead of pluggy, whose messages are in its own terms."""
        marked = None if name.startswith("__") else super().parse_hookimpl_opts(plugin, name)
        if marked is None:
            if name in _HOOKS:
                raise DiceValueError(f"{name} lacks @diceexpr.hookimpl.")
        elif (hook := marked.get("specname") or name) in _HOOKS:
            _check_no_arguments(name, getattr(plugin, name))
        elif not marked.get("optionalhook"):
            raise DiceValueError(unknown("hook", hook, _HOOKS))
        return marked

    def offers(self, plugin: object, kinds: Collection[Kind]) -> Iterator[tuple[Kind, Any]]:
        """Yield each thing that some of a plugin's hooks return, or refuse the plugin."""
        self.unregister(name="plugin")
        self.register(plugin, "plugin")
        for hook, kind in _HOOKS.items():
            for items in getattr(self.hook, hook)() if kind in kinds else ():
                yield from ((kind, item) for item in _checked(hook, kind, items))


def _checked(hook: str, kind: Kind, items: object) -> Iterator[Any]:
    if not isinstance(items, Iterable):
        raise DiceValueError(f"{hook} must return a list, not {type(items).__name__}.")
    # click is imported only for a plugin that has commands.
    cls, wanted = _CLASSES.get(kind) or (import_module("click").Command, "a click.Command")
    for item in items:
        if not isinstance(item, cls):
            raise DiceValueError(f"{hook} returned {type(item).__name__}, not {wanted}.")
        if not item.name:
            raise DiceValueError(f"{hook} returned a {kind} with no name.")
        yield item


def _check_no_arguments(name: str, hook: Callable[..., object]) -> None:
    signature = inspect.signature(hook)
    try:
        signature.bind()
    except TypeError:
        wanted = ", ".join(signature.parameters)
        advice = " Pass an instance, not its class." if wanted == "self" else ""
        raise DiceValueError(f"{name} must take no arguments, not ({wanted}).{advice}") from None
