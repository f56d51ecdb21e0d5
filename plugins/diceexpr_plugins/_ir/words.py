"""Words as numbers, so that every table is a table of numbers, or of rows of them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._rules.nodes import with_roles
from diceexpr_plugins._rules.words import symbol_score

_MOST_NAMED = 20  # More words than this tell most faces apart.
Shape = bool | tuple[tuple[str, bool], ...]
"""Whether a value is a word; for a record, that of each field."""


def shape_of(node: dx.Expr, names: Mapping[str, Shape]) -> Shape:
    """Follow one path to a value. The engine has checked that all are of one kind."""
    match node:
        case dx.Name(name):
            return names.get(name, False)
        case dx.Word() | dx.WordDice():
            return True
        case dx.Record(fields):
            return tuple((name, bool(shape_of(value, names))) for name, value in fields)
        case dx.Computed() if node.makes in (dx.Dice, dx.WordDice):
            return node.makes is dx.WordDice
        case dx.Pool() | dx.Group() | dx.Only() | dx.ChooseDice():
            return any(shape_of(member, names) for member in node.children[:1])
        case dx.Repeat(_, inner) | dx.Draw(_, inner):
            return shape_of(inner, names)
    for child, role in with_roles(node):
        if role.gives == "result":
            return shape_of(child, names)
        if role.binds:
            names = {**names, role.binds: shape_of(child, names)}
    return False


class Codes:
    """A word's code is its place among a tree's words."""

    def __init__(self, words: tuple[str, ...]) -> None:
        self.words = words
        self.of_word = {word: code for code, word in enumerate(words)}
        self._scores: dict[str, Callable[[Exact, Exact], int]] = {}

    def merge_all_but(self, named: Iterable[str]) -> None:
        """Give one code to faces that no named word tells apart: 52 cards may be 2 kinds."""
        scores = {word: symbol_score("==", word) for word in named}
        first: dict[object, int] = {}
        for word, code in self.of_word.items() if len(scores) <= _MOST_NAMED else ():
            if word not in scores:
                self.of_word[word] = first.setdefault(tuple(f(word) for f in scores.values()), code)

    def score(self, operator: str) -> Callable[[Exact, Exact], int]:
        """Return what a face adds to the count of a word. Like questions share the function."""
        words = self.words
        return self._scores.setdefault(
            operator, lambda face, word: symbol_score(operator, words[int(word)])(words[int(face)])
        )

    def decoded(self, value: Any, shape: Shape) -> Any:
        if isinstance(shape, tuple):
            return tuple(self.decoded(v, w) for v, (_, w) in zip(value, shape, strict=True))
        if shape and isinstance(value, tuple):
            return tuple(self.words[code] for code in value)
        return self.words[value] if shape else value
