"""The nodes that test, choose, name and call."""

from collections.abc import Mapping
from dataclasses import field, replace
from typing import Literal

from diceexpr._text import printable
from diceexpr._tree.expr import Definition, Expr
from diceexpr._tree.pools import Comparator
from diceexpr._tree.printer import Pieces, Precedence, bracketed, listed, operand
from diceexpr._tree.roles import BRANCH, NUMBER, POOL, RESULT, Role

Bindings = tuple[tuple[str, Expr], ...]
Takes = Literal["numbers", "dice", "dice or words"]
"""What a function's first argument is."""
_CORE_CALLS = ("count", "nth", "pool", "repeat")


class Compare(Expr, left=NUMBER, right=NUMBER):
    """A test of two totals: 1 or 0."""

    left: Expr
    operator: Comparator
    right: Expr
    _precedence = Precedence.COMPARISON

    def _pieces(self) -> Pieces:
        return listed((self.left, self.right), f" {self.operator} ", Precedence.SUM)


class Logic(Expr, operands=Role("maybe")):
    """`and`, `or`: 1 or 0. Operands after the one that decides it are not evaluated."""

    operator: Literal["and", "or"]
    operands: tuple[Expr, ...]

    def _check(self) -> None:
        self._freeze("operands")
        self._require(len(self.operands) >= 2, f"'{self.operator}' needs at least two operands.")
        self._set("_precedence", Precedence.AND if self.operator == "and" else Precedence.OR)

    @property
    def roles(self) -> tuple[Role, ...]:
        return (NUMBER, *super().roles[1:])

    def _pieces(self) -> Pieces:
        return listed(self.operands, f" {self.operator} ", Precedence(self._precedence + 1))


class Not(Expr, operand=NUMBER):
    """`not a`: 1 if the operand is 0, else 0."""

    operand: Expr
    _precedence = Precedence.NOT

    def _pieces(self) -> Pieces:
        return ["not ", *operand(self.operand, Precedence.NOT)]


class If(Expr, condition=NUMBER, then=BRANCH, otherwise=BRANCH):
    """`then` if the condition is not 0, else `otherwise`. Only that branch is evaluated."""

    condition: Expr
    then: Expr
    otherwise: Expr
    _precedence = Precedence.OPEN_ENDED

    def _pieces(self) -> Pieces:
        return ["if ", self.condition, " then ", self.then, " else ", *closed(self.otherwise)]


class Let(Expr, bindings=POOL, body=RESULT, given=Role("repeatedly")):
    """Roll each binding once, in order, and all of them again until `given` holds."""

    bindings: Bindings
    body: Expr
    given: Expr | None = None
    _precedence = Precedence.OPEN_ENDED

    def _check(self) -> None:
        self._set("bindings", tuple(map(tuple, self.bindings)))
        self._require(self.bindings, "'let' needs at least one name.")
        for name, _ in self.bindings:
            self._require_name(name)

    @property
    def roles(self) -> tuple[Role, ...]:
        each = POOL if self.given is None else Role("repeatedly", "pool")
        named = (Role(each.runs, each.gives, name) for name, _ in self.bindings)
        return (*named, *super().roles[len(self.bindings) :])

    def _bound_names(self) -> list[str]:
        return [name for name, _ in self.bindings]

    def _renamed(self, names: Mapping[str, str]) -> Expr:
        return replace(self, bindings=renamed(self.bindings, names))

    def _pieces(self) -> Pieces:
        head = ["let ", *assigned(self.bindings), " in "]
        if self.given is None:
            return [*head, self.body]
        return [*head, *closed(self.body), " given ", *operand(self.given, Precedence.OR)]


def closed(part: Expr) -> Pieces:
    """Return a part in brackets if it could take a `given` that is not its own."""
    return bracketed(part, part._precedence is Precedence.OPEN_ENDED and not isinstance(part, If))


def assigned(bindings: Bindings) -> Pieces:
    return [piece for name, value in bindings for piece in (", ", f"{name} = ", *closed(value))][1:]


def renamed(bindings: Bindings, names: Mapping[str, str]) -> Bindings:
    return tuple((names.get(name, name), value) for name, value in bindings)


class Call(Expr, arguments=NUMBER):
    """`floor(x)`, `max(a, b)`: a plugin's function; until it is lowered, also a macro or `def`."""

    name: str
    arguments: tuple[Expr, ...]
    _definition: Definition | None = field(default=None, kw_only=True)  # type: ignore[misc]
    _takes: Takes = field(default="numbers", kw_only=True, compare=False)
    """Only the engine knows this, so lowering fills it in."""

    def _check(self) -> None:
        self._freeze("arguments")
        self._require_name(self.name)
        is_extreme = self.name in ("min", "max") and len(self.arguments) == 1
        self._require(
            self.name not in _CORE_CALLS and not is_extreme,
            f"This {self.name}() has a node of its own, and is not a Call.",
        )

    @property
    def roles(self) -> tuple[Role, ...]:
        roles = super().roles
        return roles if self._takes == "numbers" else (POOL, *roles[1:])

    def _pieces(self) -> Pieces:
        return [f"{self.name}(", *listed(self.arguments, ", "), ")"]


class Expansion(Expr, body=RESULT):
    """What a call of a definition stands for. It prints as its `body`; `call` is as written."""

    body: Expr
    call: str

    def _check(self) -> None:
        self._set("_precedence", getattr(self.body, "_precedence", Precedence.ATOM))

    def _pieces(self) -> Pieces:
        return [self.body]


class Label(Expr, operand=RESULT):
    """`2d6[fire]`. Control characters in the text are spelled out, so it is safe to show."""

    operand: Expr
    text: str

    def _check(self) -> None:
        self._require(not {"[", "]"} & set(self.text), "A label cannot hold square brackets.")
        self._set("text", printable(self.text))

    def _pieces(self) -> Pieces:
        return [*operand(self.operand, Precedence.ATOM), f"[{self.text}]"]
