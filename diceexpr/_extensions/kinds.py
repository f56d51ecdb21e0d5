"""What a plugin can register."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, get_args

from diceexpr._errors import DiceValueError
from diceexpr._extensions.options import Option, declared_options
from diceexpr._numbers import Exact
from diceexpr._results.candidate import Candidate
from diceexpr._results.outputs import Output
from diceexpr._tree.expr import Expr, is_name

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

Property = Literal["mean", "variance", "range", "distribution"]
_PROPERTIES = get_args(Property)
_Result = TypeVar("_Result", covariant=True)


def _takes(signature: inspect.Signature, positional: int, keywords: Mapping[str, None]) -> bool:
    try:
        signature.bind(*[None] * positional, **keywords)
    except TypeError:
        return False
    return True


def _named_positionals(signature: inspect.Signature) -> list[str]:
    kinds = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    return [name for name, each in signature.parameters.items() if each.kind in kinds]


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        raise DiceValueError(f"{name!r} must be lower-case letters, digits, - and _.")


@dataclass(frozen=True, eq=False)
class _Extension(Generic[_Result]):
    """A named function of a plugin."""

    name: str
    function: Callable[..., _Result]

    def __post_init__(self) -> None:
        self._check_name(self.name)
        if not callable(self.function):
            raise DiceValueError(f"The function of '{self.name}' cannot be called.")

    _check_name = staticmethod(_check_name)


class _Runner(_Extension[_Result]):
    """Something that is called as `function(expr, engine, **options)`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        # A third positional parameter is most likely an option that lacks its `*`.
        signature = inspect.signature(self.function)
        options = dict.fromkeys(self._options)
        if not _takes(signature, 2, options) or len(_named_positionals(signature)) > 2:
            raise DiceValueError(
                f"'{self.name}' must take (expr, engine, *, options...), "
                f"not ({', '.join(signature.parameters)})."
            )

    @property
    def options(self) -> Mapping[str, Option]:
        """Its options by name, from which a front end can build a form."""
        return dict(self._options)

    @cached_property
    def _options(self) -> Mapping[str, Option]:
        return declared_options(self.name, self.function)

    @cached_property
    def _needs_options(self) -> bool:
        return any(option.required for option in self._options.values())


class Evaluator(_Runner[object]):
    """`function(expr, engine, *, options...)` returns a mapping, or an object of its own."""


@dataclass(frozen=True, eq=False)
class Transformer(_Runner[Iterable[Candidate]]):
    """`function(expr, engine, *, options...)` yields candidates, best first."""

    _: KW_ONLY
    # Not `Collection`: against that, mypy takes `("mean",)` for a tuple of any `str`.
    preserves: Sequence[Property] | Set[Property] = ()
    """What every candidate shares with the input. The test kit checks it."""
    top: int = 1
    """How many candidates the command line shows by default."""
    reader: Callable[[str, Any], Expr] | None = None
    """Turns the user's text into a tree, in place of `Engine.parse`."""
    is_part: Callable[[str], bool | None] | None = None
    """Says whether a line is only part of an input, as a row is of a table. Such lines are joined.

    With None, a line joins any parts just before it.
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.preserves, str):
            raise DiceValueError(
                f"'{self.name}' needs a list, as in preserves=[{self.preserves!r}], not a string."
            )
        for kept in self.preserves:
            if kept not in _PROPERTIES:
                raise DiceValueError(
                    f"'{self.name}' preserves {kept!r}, which is none of {', '.join(_PROPERTIES)}."
                )
        if self.top < 1:
            raise DiceValueError(f"'{self.name}' needs a top of at least 1.")


class _Callable(_Extension[_Result]):
    """Something that the language can call by name."""

    @staticmethod
    def _check_name(name: str) -> None:
        if not is_name(name):
            raise DiceValueError(
                f"{name!r} cannot be typed in an expression: use lower-case letters, digits "
                "and _, and nothing that looks like dice or a keyword."
            )

    @cached_property
    def _signature(self) -> inspect.Signature | None:
        try:
            return inspect.signature(self.function)
        except ValueError:
            return None  # Some functions written in C do not say what they take.

    def _check_arguments(self, count: int) -> None:
        if self._signature is None or _takes(self._signature, count, {}):
            return
        names = ", ".join(
            "..." if parameter.kind is parameter.VAR_POSITIONAL else name
            for name, parameter in self._signature.parameters.items()
        )
        arguments = "1 argument" if count == 1 else f"{count} arguments"
        raise DiceValueError(f"Expected the form {self.name}({names}), but found {arguments}.")


class Function(_Callable[Exact]):
    """`function(*numbers)` returns an int or a Fraction, always the same for the same numbers."""


class PoolFunction(_Callable[Exact]):
    """`function(dice, *numbers)` gets a pool's dice as an ascending tuple, and returns a number."""

    def _check_arguments(self, count: int) -> None:
        if not count:
            raise DiceValueError(f"Expected a pool, as in {self.name}(5d6).")
        super()._check_arguments(count)


class Macro(_Callable[Expr]):
    """`function(*trees)` returns the tree that the call stands for."""


AnyFunction = Function | PoolFunction | Macro


@dataclass(frozen=True, eq=False)
class Dialect(_Extension[object]):
    """`function(text, engine)` returns the tree for a roll in another tool's notation.

    With `whole_text`, it is handed a whole document or program, and yields each `Output`. `auto`
    then takes it for a file with one of its `suffixes`, or for a text that it `recognizes`.
    """

    function: Callable[[str, Any], Expr | Iterable[Output]]
    _: KW_ONLY
    whole_text: bool = False
    recognizes: Callable[[str], bool] | None = None
    suffixes: Sequence[str] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.recognizes or self.suffixes) and not self.whole_text:
            raise DiceValueError(f"'{self.name}' needs whole_text=True to be picked by auto.")
        if not all(re.fullmatch(r"(\.[a-z0-9]+)+", suffix) for suffix in self.suffixes):
            raise DiceValueError(f"The suffixes of '{self.name}' must be a list such as ['.md'].")


@dataclass(frozen=True, eq=False)
class Pack:
    """A `.dice` file of definitions, for `use NAME`. It is read when it is first used."""

    name: str
    file: Traversable

    def __post_init__(self) -> None:
        _check_name(self.name)
        if not hasattr(self.file, "read_text"):
            raise DiceValueError(f"The file of '{self.name}' must be a pathlib.Path.")
