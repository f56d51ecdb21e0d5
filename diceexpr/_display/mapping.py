"""The plain mapping that a plugin's evaluator returns."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from diceexpr._display.columns import labelled_lines
from diceexpr._display.figures import as_both, as_outcome
from diceexpr._display.screen import Screen

_DEEPEST = 12  # This also ends a mapping that holds itself.


def mapping_lines(mapping: Mapping[Any, object], screen: Screen) -> Iterator[str]:
    """Yield a line for each key, with what is nested indented below its own."""
    pairs = [
        ("  " * (len(path) - 1) + path[-1], "" if _is_nested(value) else value_text(value))
        for path, value in _entries(mapping, ())
    ]
    return labelled_lines(pairs, screen)


def flattened(mapping: Mapping[Any, object]) -> dict[str, object]:
    """Return the innermost values, under keys such as `bands.miss`."""
    entries = _entries(mapping, ())
    return {".".join(path): value for path, value in entries if not _is_nested(value)}


def value_text(value: object, depth: int = 0) -> str:
    match value:
        case None:
            return "none"
        case bool():
            return "yes" if value else "no"
        case int() | Fraction():
            return as_both(value)
        case float():
            return f"{value:.6g}"
        case list() | tuple() if depth < _DEEPEST:
            items = ", ".join(value_text(item, depth + 1) for item in value)
            return f"[{items}]" if depth else items
        case list() | tuple() | Mapping():
            return "..." if value else ""
        case _:
            return str(value)


def _is_nested(value: object) -> bool:
    if isinstance(value, list | tuple):
        return any(isinstance(item, Mapping) for item in value)
    return isinstance(value, Mapping)


def _entries(nested: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], object]]:
    for key, value in nested.items() if isinstance(nested, Mapping) else enumerate(nested, 1):
        is_number = type(key) in (int, Fraction)
        inner = (*path, as_outcome(key) if is_number else value_text(key))
        yield inner, value
        if _is_nested(value) and len(inner) < _DEEPEST:
            yield from _entries(value, inner)
