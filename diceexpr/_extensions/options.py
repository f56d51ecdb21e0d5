"""Options, declared once as keyword-only parameters, for both Python and the command line."""

import inspect
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from math import isfinite
from numbers import Integral
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from diceexpr._errors import DiceValueError
from diceexpr._front_end import option_text
from diceexpr._text import abridged, one_of, printable, unknown

# A promise: this set never grows. A flag that the core gains later yields to a plugin's.
RESERVED_OPTIONS = frozenset(
    [
        "all",
        "debug",
        "file",
        "for",
        "format",
        "full",
        "help",
        "limit",
        "no_plugins",
        "plot",
        "quiet",
        "set",
        "times",
        "top",
        "version",
        "view",
        "with",
    ]
)
_INTEGERS = tuple[int, ...]
_TYPE_WORDS: dict[object, str] = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    Fraction: "an exact number",
    str: "text",
    _INTEGERS: "whole numbers such as 6,8,20",
}
_SEPARATOR = re.compile(r"(?:\s*,\s*|\s+)[dD]?")  # Such numbers are most often sides: d6, d8.


class Option(NamedTuple):
    """One option. It takes any of its `choices`, a value of its `type`, or None if `optional`."""

    name: str
    help: str
    default: object
    type: object
    choices: tuple[str, ...]
    optional: bool
    required: bool
    """Whether it must be given. Its `default` is then None."""

    def convert(self, value: object) -> object:
        """Check a value from Python, or read one from the command line."""
        if (value is None and self.optional) or (isinstance(value, str) and value in self.choices):
            return value
        if isinstance(value, str) and self.type is not str and value.lower() in self.choices:
            return value.lower()
        try:
            return _converted(value, self.type)
        except (TypeError, ValueError, ArithmeticError):
            wanted = [f"'{choice}'" for choice in self.choices]
            wanted += [_TYPE_WORDS[self.type]] if self.type else []
            raise DiceValueError(
                f"The option {option_text(self.name)} takes {one_of(wanted)}, not {_shown(value)}."
            ) from None


def _shown(value: object) -> str:
    try:
        return abridged(printable(repr(value)))
    except ValueError:  # It holds an integer too long for Python to print.
        return f"this {type(value).__name__}"


def _converted(value: Any, wanted: object) -> object:
    if wanted in (bool, str) or isinstance(value, bool):
        if type(value) is wanted:
            return value
    elif wanted == _INTEGERS:
        items = _SEPARATOR.split(value.strip().lstrip("dD")) if isinstance(value, str) else value
        return tuple(_converted(item, int) for item in items)
    elif wanted is int and isinstance(value, Integral | str):
        return int(value)
    elif wanted is float and isfinite(float(value)):
        return float(value)
    # An exponent could ask for a number of a billion digits.
    elif wanted is Fraction and not (isinstance(value, str) and "e" in value.lower()):
        return Fraction(str(value)) if isinstance(value, float) else Fraction(value)
    raise TypeError


def declared_options(owner: str, function: Callable[..., object]) -> dict[str, Option]:
    """Read the options from a function's signature."""
    parameters = inspect.signature(function).parameters.values()
    scope = _globals_of(function)
    return {
        parameter.name: _option(owner, parameter, scope)
        for parameter in parameters
        if parameter.kind is parameter.KEYWORD_ONLY
    }


def _globals_of(function: Callable[..., object]) -> dict[str, Any]:
    """Return the names that a function's annotations can use, when they are strings."""
    while isinstance(function := inspect.unwrap(function), partial):
        function = function.func
    written = function if inspect.isroutine(function) else type(function).__call__
    return getattr(written, "__globals__", {})


def _option(owner: str, parameter: inspect.Parameter, scope: dict[str, Any]) -> Option:
    name, hint = parameter.name, parameter.annotation
    if isinstance(hint, str):
        # Only this annotation is resolved: the others may name things imported for type checks.
        hint = eval(hint, scope)
    hint, *remarks = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    members = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    choices = [c for member in members if get_origin(member) is Literal for c in get_args(member)]
    types = [m for m in members if m is not NoneType and get_origin(m) is not Literal]
    supported = all(isinstance(c, str) for c in choices) and all(t in _TYPE_WORDS for t in types)
    if not supported or len(types) > 1 or not (types or choices):
        raise DiceValueError(
            f"Annotate the option '{name}' of '{owner}' as bool, int, float, Fraction, str, "
            "tuple[int, ...] or a Literal of strings; a union may add a Literal or None."
        )
    # A switch that is not off by default also gets a flag to turn it off.
    has_off_flag = types == [bool] and parameter.default is not False
    if name in RESERVED_OPTIONS or (has_off_flag and f"no_{name}" in RESERVED_OPTIONS):
        raise DiceValueError(f"The option '{name}' of '{owner}' clashes with a core flag.")
    required = parameter.default is parameter.empty
    return Option(
        name,
        help=next((remark for remark in remarks if isinstance(remark, str)), ""),
        default=None if required else parameter.default,
        type=types[0] if types else None,
        choices=tuple(choices),
        optional=NoneType in members,
        required=required,
    )


def checked_options(
    owner: str, declared: Mapping[str, Option], given: Mapping[str, object]
) -> dict[str, object]:
    """Refuse unknown and missing options, and convert the rest."""
    for name in given:
        if name not in declared:
            raise DiceValueError(unknown(f"option of {owner}", name, declared))
    for name, option in declared.items():
        if option.required and name not in given:
            raise DiceValueError(f"{owner} needs the option {option_text(name)}.")
    return {name: declared[name].convert(value) for name, value in given.items()}
