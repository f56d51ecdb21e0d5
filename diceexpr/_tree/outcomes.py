"""The nodes that name outcomes: words, dice of words, lookup tables and records."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from math import inf

from diceexpr._errors import DiceValueError
from diceexpr._numbers import Exact, exact_text
from diceexpr._text import abridged, printable
from diceexpr._tree.control import Bindings, assigned
from diceexpr._tree.expr import Expr, Negate, Number, Sum
from diceexpr._tree.faces import Die
from diceexpr._tree.pools import Dice, counted, require_count
from diceexpr._tree.printer import Pieces, Precedence, operand
from diceexpr._tree.roles import BRANCH, NUMBER

Span = tuple[int | None, int | None]
"""The least and the greatest total of a row. None leaves an end open."""


def _checked_word(owner: Expr, text: str) -> str:
    owner._require(not re.search('["“”]', text), "A word cannot hold double quotes.")
    return printable(text)


class Word(Expr):
    """`"miss"`. Control characters in the text are spelled out, so it is safe to show."""

    text: str

    def _check(self) -> None:
        self._set("text", _checked_word(self, self.text))

    def _words(self) -> list[str]:
        return [self.text]

    def _pieces(self) -> Pieces:
        return [f'"{self.text}"']


class WordDice(Expr, count=NUMBER):
    """`2d{"", "hit":2, "hit,edge"}`: dice whose faces are words, each with a weight."""

    count: Expr
    faces: tuple[tuple[str, int], ...]

    def _check(self) -> None:
        require_count(self, self.count)
        self._set("faces", tuple((_checked_word(self, word), n) for word, n in self.faces))
        self._require(self.faces, "A die needs at least one side.")
        whole = all(type(weight) is int and weight > 0 for _, weight in self.faces)
        self._require(whole, "The weight of a face must be a whole number above 0.")

    def _words(self) -> list[str]:
        return [word for word, _ in self.faces]

    def _pieces(self) -> Pieces:
        faces = (f'"{word}"' + (f":{exact_text(n)}" if n > 1 else "") for word, n in self.faces)
        return [*counted(self.count), f"d{{{', '.join(faces)}}}"]


class Lookup(Expr, subject=NUMBER, rows=BRANCH):
    """`2d6 -> {..6: "miss", 7..: "hit"}`. Only the row that is reached is evaluated."""

    subject: Expr
    rows: tuple[tuple[Span, Expr], ...]
    _precedence = Precedence.COMPARISON

    def _check(self) -> None:
        self._set("rows", tuple(((low, high), value) for (low, high), value in self.rows))
        self._require(self.rows, "A lookup table needs at least one row.")
        for (low, high), value in self.rows:
            whole = all(end is None or type(end) is int for end in (low, high))
            self._require(whole, "The totals of a row must be whole numbers.")
            if low is not None and high is not None and low > high:
                raise DiceValueError("This row is reversed: put the smaller total first.", at=value)
        for (_, end, first), (start, _, second) in pairwise(self._ascending):
            if start <= end:
                spans = " and ".join(_span_text(self.rows[place][0]) for place in (first, second))
                later = self.rows[max(first, second)][1]
                raise DiceValueError(f"The rows {abridged(spans)} overlap.", at=later)

    @cached_property
    def _ascending(self) -> list[tuple[float, float, int]]:
        return sorted(
            (-inf if low is None else low, inf if high is None else high, place)
            for place, ((low, high), _) in enumerate(self.rows)
        )

    def place(self, total: Exact) -> int:
        """Return where in `rows` a total falls, or refuse a total that has no row."""
        found = bisect_right(self._ascending, (total, inf, inf)) - 1
        if found < 0 or total > self._ascending[found][1]:
            message = f"The total {abridged(exact_text(total))} has no row in this table."
            if (gaps := self._gaps()) and gaps != [(total, total)]:
                message += f" It leaves out {abridged(', '.join(map(_span_text, gaps)), 200)}."
            raise DiceValueError(message, at=self)
        return self._ascending[found][2]

    def _gaps(self) -> list[Span]:
        """Return the totals with no row: those between rows, or all that plain dice can give."""
        rows = [row[:2] for row in self._ascending]
        least, most = _reach(self.subject) or (rows[0][0], rows[-1][1])
        pairs = pairwise([(-inf, -inf), *rows, (inf, inf)])
        spans = ((max(end + 1, least), min(start - 1, most)) for (_, end), (start, _) in pairs)
        return [(int(low), int(high)) for low, high in spans if -inf < low <= high < inf]

    def _notes(self) -> Iterator[str]:
        """Yield a note on the rows that plain dice cannot reach."""
        least, most = _reach(self.subject) or (-inf, inf)
        beyond = [
            self.rows[at][0] for low, high, at in self._ascending if low > most or high < least
        ]
        if beyond:
            rows = abridged(", ".join(map(_span_text, beyond)))
            yield (
                f"{abridged(str(self.subject))} gives {least} to {most}, and so never reaches "
                f"the row{'s' * (len(beyond) > 1)} {rows}."
            )

    def _pieces(self) -> Pieces:
        rows: Pieces = [p for span, v in self.rows for p in (", ", f"{_span_text(span)}: ", v)]
        return [*operand(self.subject, Precedence.SUM), " -> {", *rows[1:], "}"]


def _reach(node: Expr) -> tuple[int, int] | None:
    """Return the ends of a sum of plain dice and whole numbers, which gives all between them."""
    match node:
        case Number(int(value)):
            return value, value
        case Dice(Number(int(count)), Die(((first, last),)), ()):
            return count * first, count * last
        case Negate(operand) if ends := _reach(operand):
            return -ends[1], -ends[0]
        case Sum(terms) if len(known := list(filter(None, map(_reach, terms)))) == len(terms):
            return sum(low for low, _ in known), sum(high for _, high in known)
    return None


def _span_text(span: Span) -> str:
    low, high = ("" if end is None else exact_text(end) for end in span)
    return low if low and low == high else f"{low}..{high}"


class Record(Expr, fields=NUMBER):
    """`(hits = count(p, 6), banes = count(p, 1))`: several results of one roll."""

    fields: Bindings

    def _check(self) -> None:
        self._set("fields", tuple(map(tuple, self.fields)))
        names = [name for name, _ in self.fields]
        self._require(len(names) >= 2, "A record needs at least two fields.")
        self._require(len(set(names)) == len(names), "Each field of a record needs its own name.")
        for name in names:
            self._require_name(name)

    def _pieces(self) -> Pieces:
        return ["(", *assigned(self.fields), ")"]
