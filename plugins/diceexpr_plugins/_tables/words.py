"""Words and records as numbers, so that every table is a table of numbers."""

from collections.abc import Callable, Iterator

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._rules.nodes import PassingNode, with_roles
from diceexpr_plugins._rules.words import symbol_score

_MOST_NAMED = 20  # More words than this tell most faces apart.


class Codes:
    """A word's code is its place in `words`, and a record's is the order in which it was met.

    The engine has checked that neither is mixed with numbers, so a node's kind decodes its table.
    """

    def __init__(self, tree: dx.Expr, words: tuple[str, ...]) -> None:
        self.words = words
        self.of_word = {word: code for code, word in enumerate(words)}
        self._records: dict[tuple[Exact, ...], int] = {}
        self._values: dict[str, dx.Expr] = {}
        for node in tree.walk() if words else ():
            if isinstance(node, dx.Let | dx.Loop):
                for child, role in with_roles(node):
                    self._values.setdefault(role.binds or "", child)
        if words and self.is_numeric(tree):
            self._merge_faces(tree)

    def _merge_faces(self, tree: dx.Expr) -> None:
        """Give one code to the faces that no question tells apart: 52 cards may be 2 kinds."""
        nodes = list(tree.walk())
        for node in nodes:
            if isinstance(node, dx.Call) and node.roles[0].gives == "pool":
                return
            if isinstance(node, dx.Count | dx.Compare) and self.gives_words(node.children[1]):
                sides = node.children[isinstance(node, dx.Count) :]
                if not any(isinstance(side, dx.Word) for side in sides):
                    return
        named = {
            node.text: symbol_score("==", node.text) for node in nodes if isinstance(node, dx.Word)
        }
        first: dict[object, int] = {}
        for word, code in self.of_word.items() if len(named) <= _MOST_NAMED else ():
            if word not in named:
                self.of_word[word] = first.setdefault(tuple(f(word) for f in named.values()), code)

    def of_record(self, values: tuple[Exact, ...]) -> int:
        return self._records.setdefault(values, len(self._records))

    def gives_words(self, node: dx.Expr) -> bool:
        return bool(self.words) and isinstance(self._source(node), dx.Word | dx.WordDice)

    def score(self, operator: str, word: Exact) -> Callable[[Exact], int]:
        """Return what each face adds to the count of a word."""
        score = symbol_score(operator, self.words[int(word)])
        return lambda face: score(self.words[int(face)])

    def _source(self, node: dx.Expr) -> dx.Expr:
        """Return a node that makes this one's value. Any will do, as all are of one kind."""
        while True:
            match node:
                case dx.Name(name) if name in self._values:
                    node = self._values[name]
                case (
                    dx.Pool((inner, *_))
                    | dx.Group((inner, *_))
                    | dx.Repeat(_, inner)
                    | dx.Draw(_, inner)
                ):
                    node = inner
                case dx.Computed(makes=dx.WordDice):
                    return dx.Word("")
                case _:
                    passes = isinstance(node, PassingNode)
                    results = (
                        [c for c, r in with_roles(node) if r.gives == "result"] if passes else []
                    )
                    if not results:
                        return node
                    node = results[0]

    def is_numeric(self, tree: dx.Expr) -> bool:
        return not isinstance(self._source(tree), dx.Word | dx.WordDice | dx.Record)

    def decoded(self, tree: dx.Expr, table: Table) -> dx.Outcomes:
        """Return the outcomes of a tree that is not numeric."""
        if not isinstance(record := self._source(tree), dx.Record):
            return dx.Outcomes({self.words[int(c)]: n for c, n in table}, truncated=table.cut)
        are_words = [self.gives_words(value) for _, value in record.fields]
        records = list(self._records)

        def values(row: tuple[Exact, ...]) -> Iterator[Exact | str]:
            return (self.words[int(v)] if w else v for v, w in zip(row, are_words, strict=True))

        rows = sorted((records[int(code)], ways) for code, ways in table)
        counts = {tuple(values(row)): n for row, n in rows} if any(are_words) else dict(rows)
        fields = [name for name, _ in record.fields]
        return dx.Outcomes(counts, fields=fields, truncated=table.cut)  # type: ignore[arg-type]
