"""The plain mapping that a plugin's evaluator returns."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from math import isfinite
from typing import Any

from diceexpr._answers.answer import Custom
from diceexpr._numbers import Exact
from diceexpr._views.blocks import Block, Figures, Line
from diceexpr._views.layout.cells import number
from diceexpr._views.layout.digest import Digest
from diceexpr._views.layout.figures import as_both, as_outcome
from diceexpr._views.view import CORE_KEYS, Fields, Style, View, beside, with_decimals

_DEEPEST = 12


class CustomView(View[Custom]):
    def fields(self) -> Fields:
        return {"expression": self.expression(), **beside(CORE_KEYS, self.found.fields)}

    def rows(self) -> list[Fields]:
        return [with_decimals(beside(CORE_KEYS, self.found.fields), self.found.fields)]

    def blocks(self, style: Style) -> Iterable[Block]:
        """Return its own text, or a line for each key with what is nested indented below."""
        if self.found.text is not None:
            title = [self.title()] if self.answer.title else []
            return [*title, *map(Line, self.found.text.expandtabs().splitlines())]
        pairs = [
            ("  " * (len(path) - 1) + path[-1], "" if _is_nested(value) else value_text(value))
            for path, value in _entries(self.found.fields, ())
        ]
        return [self.title(), Figures(pairs)]

    def digest(self) -> Digest:
        entries = _entries(self.found.fields, ())
        values = {".".join(path): value for path, value in entries if not _is_nested(value)}
        points = {
            key: Fraction(value)
            for key, value in values.items()
            if isinstance(value, Exact) or (isinstance(value, float) and isfinite(value))
        }
        cells = {
            key: number(points[key])
            if key in points and type(each) is not bool
            else value_text(each)
            for key, each in values.items()
        }
        return Digest(cells, points)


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
