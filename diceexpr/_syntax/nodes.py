"""The tree: a closed set of frozen nodes, taken apart with `match`.

Every node stands for a pool of values, and is their sum where a number is wanted. `Dice`, `Pool`,
`Group` and `Repeat` make pools; `Name`, `Label`, `If` and `Let` pass them on; any other node is a
pool of one. Constructors refuse what the language cannot spell, so `parse(str(e)) == e`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar, Literal, Self, TypeVar, dataclass_transform

from diceexpr._errors import DiceValueError, Origin
from diceexpr._numbers import Exact, decimal_places, simplest
from diceexpr._syntax.dice import Clamp, Die, Modifier, Select, check_modifiers, united
from diceexpr._text import abridged, printable

Comparator = Literal["==", "!=", "<", "<=", ">", ">="]
Operator = Literal["*", "/", "//", "%"]
KEYWORDS = ("and", "else", "given", "if", "in", "let", "minus", "not", "or", "plus", "then")
CORE_CALLS = ("count", "nth", "pool", "repeat")

_NAME = re.compile(rf"(?![dw][0-9]|df|(?:d|{'|'.join(KEYWORDS)})$)[a-z_][a-z0-9_]*")
_Node = TypeVar("_Node")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def _node(cls: type[_Node]) -> type[_Node]:
    return dataclass(frozen=True, repr=False)(cls)


@_node
class Expr:
    """A dice expression. `str()` is its canonical form; `+ - * / // %` build larger ones."""

    notes: tuple[str, ...] = field(default=(), compare=False, kw_only=True)
    """How doubtful spellings were read. Not part of equality."""
    _origin: Origin | None = field(default=None, compare=False, kw_only=True)

    if TYPE_CHECKING:  # Not a field: `trees.children` sets it on first use.
        _children: ClassVar[tuple[Expr, ...]]

    @property
    def children(self) -> tuple[Expr, ...]:
        """The nodes directly below this one, as written from left to right."""
        return trees.children(self)

    @property
    def parameters(self) -> frozenset[str]:
        """The names that no `let` gives a value."""
        return frozenset(name.name for name in scopes.free_names(self))

    def with_children(self, children: Sequence[Expr]) -> Expr:
        """Return this node over other children, given in the order of `children`."""
        return trees.with_children(self, children)

    def walk(self) -> Iterator[Expr]:
        """Yield this node and all below it, parents first."""
        return trees.walk(self)

    def rewrite(self, rule: Callable[[Expr], Expr | None]) -> Expr:
        """Apply a rule to every node, children first. It returns a replacement, or None."""
        return trees.rewrite(self, rule)

    def bind(self, /, **values: Operand) -> Expr:
        """Give parameters their values. Names that the expression does not use are ignored."""
        return scopes.bind(self, {name.lower(): _operand(value) for name, value in values.items()})

    def __str__(self) -> str:
        return printer.canonical(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {abridged(str(self), 200)}>"

    def __neg__(self) -> Expr:
        return Negate(self)

    def __add__(self, other: Operand) -> Expr:
        return Sum((self, _operand(other)))

    def __radd__(self, other: Operand) -> Expr:
        # The built-in sum() starts from 0, which should not show in the result.
        return self if other == 0 else _operand(other) + self

    def __sub__(self, other: Operand) -> Expr:
        return Sum((self, Negate(_operand(other))))

    def __rsub__(self, other: Operand) -> Expr:
        return _operand(other) - self

    def __mul__(self, other: Operand) -> Expr:
        return Product((self, _operand(other)), ("*",))

    def __rmul__(self, other: Operand) -> Expr:
        return _operand(other) * self

    def __truediv__(self, other: Operand) -> Expr:
        return Product((self, _operand(other)), ("/",))

    def __rtruediv__(self, other: Operand) -> Expr:
        return _operand(other) / self

    def __floordiv__(self, other: Operand) -> Expr:
        return Product((self, _operand(other)), ("//",))

    def __rfloordiv__(self, other: Operand) -> Expr:
        return _operand(other) // self

    def __mod__(self, other: Operand) -> Expr:
        return Product((self, _operand(other)), ("%",))

    def __rmod__(self, other: Operand) -> Expr:
        return _operand(other) % self

    def _require(self, condition: object, message: str) -> None:
        if not condition:
            raise DiceValueError(message, at=self)

    def _require_name(self, name: str) -> None:
        if not is_name(name):
            raise DiceValueError(f"'{abridged(printable(name))}' cannot be a name.", at=self)

    def _require_count(self, count: Expr) -> None:
        whole = not isinstance(count, Number) or isinstance(count.value, int)
        self._require(whole, "The number of dice must be a whole number.")

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def _freeze(self, *names: str) -> None:
        """Turn fields into tuples, so that a node built from lists still hashes and compares."""
        for name in names:
            self._set(name, tuple(getattr(self, name)))

    def _placed(self, origin: Origin | None) -> Self:
        """Return this node as found somewhere else in the user's text."""
        moved = copy(self)
        moved._set("_origin", origin)
        return moved


Operand = Expr | str | int | Fraction | float


@_node
class Number(Expr):
    """A literal: `3`, `0.25`. For negative numbers and other fractions, use `constant`."""

    value: Exact

    def __post_init__(self) -> None:
        value = self.value
        if type(value) is not int or value < 0:
            self._require(
                isinstance(value, Exact) and value >= 0 and decimal_places(value) is not None,
                "A Number is a decimal that is not negative. For any other, use constant().",
            )
            self._set("value", simplest(Fraction(value)))


@_node
class Name(Expr):
    """A name that a `let` binds, or else a parameter."""

    name: str

    def __post_init__(self) -> None:
        self._require_name(self.name)


@_node
class Dice(Expr):
    """`4d6kh3`: `count` dice, then each modifier in turn."""

    count: Expr
    die: Die
    modifiers: tuple[Modifier, ...] = ()

    def __post_init__(self) -> None:
        self._require_count(self.count)
        self._set("modifiers", united(self.modifiers))
        check_modifiers(self.die, self.modifiers)


@_node
class Pool(Expr):
    """`pool(2d6,3d8)kh2`: all the dice of its members."""

    members: tuple[Expr, ...]
    modifiers: tuple[Clamp | Select, ...] = ()

    def __post_init__(self) -> None:
        self._freeze("members", "modifiers")
        self._require(self.members, "A pool needs at least one member.")


@_node
class Group(Expr):
    """`{2d6,1d12}kh1`: a pool of its members' totals."""

    members: tuple[Expr, ...]
    modifiers: tuple[Clamp | Select, ...] = ()

    def __post_init__(self) -> None:
        self._freeze("members", "modifiers")
        enough = len(self.members) >= (2 if self.modifiers else 1)
        self._require(enough, "A group needs a member, and two if it has modifiers.")


@_node
class Repeat(Expr):
    """`repeat(6, 4d6kh3)`: a pool of the totals of independent copies."""

    count: Expr
    body: Expr
    modifiers: tuple[Clamp | Select, ...] = ()

    def __post_init__(self) -> None:
        self._freeze("modifiers")
        self._require_count(self.count)


@_node
class Count(Expr):
    """`count(5d10, >=8)`: how many dice pass. The bound is rolled once for all of them."""

    pool: Expr
    operator: Comparator
    bound: Expr


@_node
class Nth(Expr):
    """`nth(3d6, 2)`: the die of this rank, the highest being 1."""

    pool: Expr
    rank: Expr


@_node
class Extreme(Expr):
    """`max(3d6)`, `min(3d6)`: the highest or the lowest die."""

    which: Literal["min", "max"]
    pool: Expr


@_node
class Negate(Expr):
    operand: Expr


@_node
class Sum(Expr):
    """Two or more terms, none of them a `Sum`. A subtracted term is a `Negate`."""

    terms: tuple[Expr, ...]

    def __post_init__(self) -> None:
        nested = (term.terms if isinstance(term, Sum) else (term,) for term in self.terms)
        flat = [term for terms in nested for term in terms]
        self._require(len(flat) >= 2, "A sum needs at least two terms.")
        self._set("terms", (flat[0], *map(_sign_outermost, flat[1:])))


def _sign_outermost(term: Expr) -> Expr:
    """Turn the adding of a negative fraction into a subtraction: `1d6-1/3`, not `1d6+-1/3`."""
    if type(term) is Product and term.operators == ("/",):
        match term.factors:
            case Negate(Number() as above), Number() as below:
                size = Product((above, below), ("/",), _origin=term._origin)
                return Negate(size, _origin=term._origin)
    return term


@_node
class Product(Expr):
    """Factors with an operator between each two, applied from the left."""

    factors: tuple[Expr, ...]
    operators: tuple[Operator, ...]

    def __post_init__(self) -> None:
        self._freeze("factors", "operators")
        self._require(
            len(self.factors) == len(self.operators) + 1 >= 2,
            "A product needs at least two factors, and an operator between each two.",
        )
        if isinstance(first := self.factors[0], Product):
            self._set("factors", (*first.factors, *self.factors[1:]))
            self._set("operators", (*first.operators, *self.operators))


@_node
class Compare(Expr):
    """A test of two totals: 1 or 0."""

    left: Expr
    operator: Comparator
    right: Expr


@_node
class Logic(Expr):
    """`and`, `or`: 1 or 0. Operands after the one that decides it are not evaluated."""

    operator: Literal["and", "or"]
    operands: tuple[Expr, ...]

    def __post_init__(self) -> None:
        self._freeze("operands")
        self._require(len(self.operands) >= 2, f"'{self.operator}' needs at least two operands.")


@_node
class Not(Expr):
    operand: Expr


@_node
class If(Expr):
    """`then` if the condition is not 0, else `otherwise`. Only that branch is evaluated."""

    condition: Expr
    then: Expr
    otherwise: Expr


@_node
class Let(Expr):
    """Roll each binding once, in order, and all of them again until `given` holds."""

    bindings: tuple[tuple[str, Expr], ...]
    body: Expr
    given: Expr | None = None

    def __post_init__(self) -> None:
        self._freeze("bindings")
        self._require(self.bindings, "'let' needs at least one name.")
        for name, _ in self.bindings:
            self._require_name(name)


@_node
class Call(Expr):
    """A function that a plugin provides: `floor(x)`, `max(a, b)`."""

    name: str
    arguments: tuple[Expr, ...]

    def __post_init__(self) -> None:
        self._freeze("arguments")
        self._require_name(self.name)
        is_extreme = self.name in ("min", "max") and len(self.arguments) == 1
        self._require(
            self.name not in CORE_CALLS and not is_extreme,
            f"This {self.name}() has a node of its own, and is not a Call.",
        )


@_node
class Label(Expr):
    """`2d6[fire]`. Control characters in the text are spelled out, so it is safe to show."""

    operand: Expr
    text: str

    def __post_init__(self) -> None:
        self._require(not {"[", "]"} & set(self.text), "A label cannot hold square brackets.")
        self._set("text", printable(self.text))


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def constant(value: int | Fraction | float) -> Expr:
    """Return the expression for any number. A float is read as its decimals: 0.1 is 1/10."""
    if type(value) is int:
        return Number(value) if value >= 0 else Negate(Number(-value))
    try:
        exact = Fraction(str(value)) if isinstance(value, float) else Fraction(value)
        exact = Fraction(int(exact.numerator), int(exact.denominator))  # NumPy's would overflow.
    except (TypeError, ValueError, OverflowError):
        raise DiceValueError(f"{abridged(repr(value))} is not a number.") from None
    if decimal_places(abs(exact)) is None:
        return constant(exact.numerator) / Number(exact.denominator)
    return Number(exact) if exact >= 0 else Negate(Number(-exact))


def dice(count: int, sides: int, *modifiers: Modifier) -> Dice:
    """Return ordinary dice: `dice(4, 6, Select("kh", 3))` is `4d6kh3`."""
    return Dice(constant(count), Die(((1, sides),) if sides > 0 else ()), modifiers)


def _operand(value: Operand) -> Expr:
    if isinstance(value, str):
        from diceexpr._syntax.parser import parse

        return parse(value)
    return value if isinstance(value, Expr) else constant(value)


# These take nodes apart, so they can only be imported once the nodes exist.
from diceexpr._syntax import printer, scopes, trees  # noqa: E402
