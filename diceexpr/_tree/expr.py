"""The base of every node, and the nodes of arithmetic that its operators build.

Every node stands for a pool of values, and is their sum where a number is wanted. Constructors
refuse what the language cannot spell, so `parse(str(e)) == e`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, singledispatch
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from diceexpr._errors import DiceValueError, Origin
from diceexpr._numbers import Exact, decimal_places, decimal_text, exact, simplest
from diceexpr._text import abridged, printable
from diceexpr._tree.node import Node
from diceexpr._tree.printer import Pieces, Precedence, canonical, operand
from diceexpr._tree.roles import NUMBER
from diceexpr._tree.scopes import free_names, fresh_names, uses

Operator = Literal["*", "/", "//", "%"]
KEYWORDS = ("and", "else", "given", "if", "in", "let", "minus", "not", "or", "plus", "then")

_NAME = re.compile(rf"(?![dw][0-9]|df|(?:d|{'|'.join(KEYWORDS)})$)[a-z_][a-z0-9_]*")


class Expr(Node["Expr"]):
    """A dice expression. `str()` is its canonical form; `+ - * / // %` build larger ones."""

    notes: tuple[str, ...] = field(default=(), compare=False, kw_only=True)
    """How doubtful spellings were read. Not part of equality."""

    # Each kind of node declares this and `_pieces`.
    _precedence: ClassVar[Precedence] = Precedence.ATOM

    if TYPE_CHECKING:  # Not a field: only a `Call` has one.
        _definition: ClassVar[Definition | None]
    _definition = None

    @cached_property
    def parameters(self) -> frozenset[str]:
        """The names that nothing in the expression gives a value."""
        own = frozenset(use.name for use in free_names(self))
        return own.union(*(call._definition.unbound for call in self.walk() if call._definition))

    @property
    def caption(self) -> str:
        """What a display calls this expression: its canonical form, unless it has an alias."""
        return str(self)

    @property
    def words(self) -> tuple[str, ...]:
        """The words in the expression, in the order in which they are first written."""
        texts: dict[str, int] = {}  # A pack's words and a program's have no order between them.

        def place(node: Expr) -> tuple[int, int]:
            text, offset, _ = node._origin or Origin("", 0)
            return texts.setdefault(text, len(texts)), offset

        holders = sorted((n for n in self.walk() if n._words()), key=place)
        return tuple(dict.fromkeys(word for node in holders for word in node._words()))

    def bind(self, /, **values: Operand) -> Expr:
        """Return a copy with values for parameters. Names that it does not use are ignored."""
        given = {name.lower(): as_expr(value) for name, value in values.items()}
        every_use = list(uses(self))
        wanted = given.keys() & {use.name for use in every_use if use.binder is None}
        # A binder gives way to the names of a value.
        incoming = {name for each in wanted for name in given[each].parameters}
        renamed = fresh_names(self, incoming, self.parameters) if incoming else {}
        remaining = iter(every_use)

        def substitute(node: Expr) -> Expr | None:
            if node._definition:
                return replace(node, _definition=node._definition.bound(given))  # type: ignore[call-arg]
            if node._used_name() and (use := next(remaining)).binder is None:
                value = given.get(use.name)
                return value and value._placed(value._origin or node._origin)
            return node._renamed(renamed) if renamed else None

        result = self.rewrite(substitute)
        return result if result.notes == self.notes else replace(result, notes=self.notes)

    @cached_property
    def _spelling(self) -> str:
        return canonical(self)

    def __str__(self) -> str:
        return self._spelling

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {abridged(str(self), 200)}>"

    def __neg__(self) -> Expr:
        return Negate(self)

    def __add__(self, other: Operand) -> Expr:
        return Sum((self, as_expr(other)))

    def __radd__(self, other: Operand) -> Expr:
        # The built-in sum() starts from 0, which should not show in the result.
        return self if other == 0 else as_expr(other) + self

    def __sub__(self, other: Operand) -> Expr:
        return Sum((self, Negate(as_expr(other))))

    def __rsub__(self, other: Operand) -> Expr:
        return as_expr(other) - self

    def __mul__(self, other: Operand) -> Expr:
        return Product((self, as_expr(other)), ("*",))

    def __rmul__(self, other: Operand) -> Expr:
        return as_expr(other) * self

    def __truediv__(self, other: Operand) -> Expr:
        return Product((self, as_expr(other)), ("/",))

    def __rtruediv__(self, other: Operand) -> Expr:
        return as_expr(other) / self

    def __floordiv__(self, other: Operand) -> Expr:
        return Product((self, as_expr(other)), ("//",))

    def __rfloordiv__(self, other: Operand) -> Expr:
        return as_expr(other) // self

    def __mod__(self, other: Operand) -> Expr:
        return Product((self, as_expr(other)), ("%",))

    def __rmod__(self, other: Operand) -> Expr:
        return as_expr(other) % self

    def _pieces(self) -> Pieces:
        """Return this node's spelling: text, and the children to be spelt in their places."""
        raise TypeError(f"{type(self).__name__} is not one of the nodes.")

    def _words(self) -> list[str]:
        return []

    def _require(self, condition: object, message: str) -> None:
        if not condition:
            raise DiceValueError(message, at=self)

    def _require_name(self, name: str) -> None:
        if not is_name(name):
            raise DiceValueError(f"'{abridged(printable(name))}' cannot be a name.", at=self)

    def _freeze(self, *names: str) -> None:
        """Turn fields into tuples, so that a node built from lists still hashes and compares."""
        for name in names:
            self._set(name, tuple(getattr(self, name)))


Operand = Expr | str | int | Fraction | float


@dataclass(frozen=True)
class Definition:
    """What a `def` says. A `Call` holds its definition, so that it prints as it was written.

    Two are equal if they were written in one place: comparing bodies could take exponential time.
    """

    name: str
    parameters: tuple[str, ...]
    """One that ends in `()` takes the roll itself, and not its result."""
    origin: Origin
    body: Expr = field(compare=False, repr=False)
    size: int = field(compare=False)
    """The nodes to visit in expanding a call."""
    free: frozenset[str]
    """The program's parameters that it, or a definition that it calls, uses."""
    is_built_in: bool = False
    values: tuple[tuple[str, Expr], ...] = ()
    """What `bind` gave to those parameters."""

    @property
    def heading(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    @property
    def unbound(self) -> frozenset[str]:
        brought = (value.parameters for _, value in self.values)
        return self.free.difference(dict(self.values)).union(*brought)

    def bound(self, values: Mapping[str, Expr]) -> Definition:
        new = {name: values[name] for name in sorted(self.free & values.keys())}
        new |= {name: value.bind(**values) for name, value in self.values}
        return replace(self, values=tuple(new.items()))


Definitions = Mapping[str, Definition | str]
"""Each name's definition, or else why it cannot be called."""


class Number(Expr):
    """A literal: `3`, `0.25`. For negative numbers and other fractions, use `constant`."""

    value: Exact

    def _check(self) -> None:
        value = self.value
        if type(value) is not int or value < 0:
            self._require(
                isinstance(value, Exact) and value >= 0 and decimal_places(value) is not None,
                "A Number is a decimal that is not negative. For any other, use constant().",
            )
            self._set("value", simplest(Fraction(value)))

    def _pieces(self) -> Pieces:
        return [decimal_text(self.value)]


class Name(Expr):
    """A name that a node above binds, or else a parameter."""

    name: str
    default: Exact | None = field(default=None, compare=False, kw_only=True)
    """What a form that asks for its value starts with. Not part of equality."""

    def _check(self) -> None:
        self._require_name(self.name)

    def _pieces(self) -> Pieces:
        return [self.name]

    def _used_name(self) -> str:
        return self.name

    def _renamed(self, names: Mapping[str, str]) -> Expr:
        return replace(self, name=names[self.name]) if self.name in names else self


class Negate(Expr, operand=NUMBER):
    """`-1d4`."""

    operand: Expr
    _precedence = Precedence.SIGN

    def _pieces(self) -> Pieces:
        return ["-", *operand(self.operand, Precedence.SIGN)]


class Sum(Expr, terms=NUMBER):
    """Two or more terms, none of them a `Sum`. A subtracted term is a `Negate`."""

    terms: tuple[Expr, ...]
    _precedence = Precedence.SUM

    def _check(self) -> None:
        nested = (term.terms if isinstance(term, Sum) else (term,) for term in self.terms)
        flat = [term for terms in nested for term in terms]
        self._require(len(flat) >= 2, "A sum needs at least two terms.")
        self._set("terms", (flat[0], *map(_sign_outermost, flat[1:])))

    def _pieces(self) -> Pieces:
        pieces = operand(self.terms[0], Precedence.PRODUCT)
        for term in self.terms[1:]:
            sign, unsigned = ("-", term.operand) if isinstance(term, Negate) else ("+", term)
            pieces += [sign, *operand(unsigned, Precedence.PRODUCT)]
        return pieces


def _sign_outermost(term: Expr) -> Expr:
    """Turn the adding of a negative fraction into a subtraction: `1d6-1/3`, not `1d6+-1/3`."""
    if type(term) is Product and term.operators == ("/",):
        match term.factors:
            case Negate(Number() as above), Number() as below:
                size = Product((above, below), ("/",), _origin=term._origin)
                return Negate(size, _origin=term._origin)
    return term


class Product(Expr, factors=NUMBER):
    """Factors with an operator between each two, applied from the left."""

    factors: tuple[Expr, ...]
    operators: tuple[Operator, ...]
    _precedence = Precedence.PRODUCT

    def _check(self) -> None:
        self._freeze("factors", "operators")
        self._require(
            len(self.factors) == len(self.operators) + 1 >= 2,
            "A product needs at least two factors, and an operator between each two.",
        )
        if isinstance(first := self.factors[0], Product):
            self._set("factors", (*first.factors, *self.factors[1:]))
            self._set("operators", (*first.operators, *self.operators))

    def _pieces(self) -> Pieces:
        steps = zip(("", *self.operators), self.factors, strict=True)
        return [p for symbol, factor in steps for p in (symbol, *operand(factor, Precedence.SIGN))]


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def constant(value: int | Fraction | float) -> Expr:
    """Return the expression for any number. A float is read as its decimals: 0.1 is 1/10."""
    try:
        number = exact(value)
    except (TypeError, ValueError, OverflowError):
        raise DiceValueError(f"{abridged(repr(value))} is not a number.") from None
    if type(number) is not int and decimal_places(number) is None:
        return constant(number.numerator) / Number(number.denominator)
    return Number(number) if number >= 0 else Negate(Number(-number))


@singledispatch
def as_expr(value: Any) -> Expr:
    """Return the tree for an operand. The parser registers itself here, for text."""
    return value if isinstance(value, Expr) else constant(value)
