"""What a plugin can register."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from diceexpr._engine.options import Option, declared_options
from diceexpr._errors import DiceValueError
from diceexpr._numbers import Exact
from diceexpr._results.candidate import Candidate
from diceexpr._syntax.nodes import Expr, is_name

if TYPE_CHECKING:
    from diceexpr._engine.engine import Engine

Property = Literal["mean", "variance", "range", "distribution"]
_PROPERTIES = ("mean", "variance", "range", "distribution")


@dataclass(frozen=True)
class _Runner:
    """Something that is called as `function(expr, engine, **options)`."""

    name: str
    function: Callable[..., object]

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_-]*", self.name):
            raise DiceValueError(f"{self.name!r} must be lower-case letters, digits, - and _.")
        try:
            inspect.signature(self.function).bind(None, None, **dict.fromkeys(self._options))
        except TypeError as error:
            raise DiceValueError(
                f"'{self.name}' must take (expr, engine), then only keyword-only options: {error}."
            ) from None

    @cached_property
    def _options(self) -> Mapping[str, Option]:
        return declared_options(self.name, self.function)


@dataclass(frozen=True)
class Evaluator(_Runner):
    """`function(expr, engine, *, options...)` returns a mapping, or an object of its own."""


@dataclass(frozen=True)
class Transformer(_Runner):
    """`function(expr, engine, *, options...)` yields candidates, best first."""

    function: Callable[..., Iterable[Candidate]]
    _: KW_ONLY
    preserves: Collection[Property] = ()
    """What every candidate shares with the input. The test kit checks it."""
    top: int = 1
    """How many candidates the command line shows by default."""
    reader: Callable[[str, Engine], Expr] | None = None
    """Turns the user's text into a tree, in place of `Engine.parse`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not set(self.preserves) <= set(_PROPERTIES) or self.top < 1:
            raise DiceValueError(
                f"'{self.name}' needs a top of at least 1, and preserves from {_PROPERTIES}."
            )


@dataclass(frozen=True)
class _Callable:
    """Something that the language can call by name."""

    name: str
    function: Callable[..., object]

    def __post_init__(self) -> None:
        if not is_name(self.name):
            raise DiceValueError(
                f"{self.name!r} cannot be typed in an expression: use lower-case letters, digits "
                "and _, and nothing that looks like dice or a keyword."
            )
        if not callable(self.function):
            raise DiceValueError(f"The function of '{self.name}' cannot be called.")


@dataclass(frozen=True)
class Function(_Callable):
    """`function(*numbers)` returns an int or a Fraction, always the same for the same numbers."""

    function: Callable[..., Exact]


@dataclass(frozen=True)
class PoolFunction(_Callable):
    """`function(dice, *numbers)` gets a pool's dice as an ascending tuple, and returns a number."""

    function: Callable[..., Exact]


@dataclass(frozen=True)
class Macro(_Callable):
    """`function(*trees)` returns the tree that the call stands for."""

    function: Callable[..., Expr]


AnyFunction = Function | PoolFunction | Macro
