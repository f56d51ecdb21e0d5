"""Terms: what a tree becomes once its labels, definitions and scopes are gone."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from itertools import chain
from typing import Any, Literal, NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact

Op = Literal[
    "constant",
    "variable",
    "sum",  # Data: a factor for each argument, and a constant.
    "product",  # Data: the symbol before each argument but the first, and their nodes.
    "compare",  # Data: the symbol.
    "max",
    "min",
    "case",  # The first argument is the place of one of the others.
    "apply",  # Data: a function of the arguments' values, or the name of a plugin's.
    "item",  # Data: a place in the argument, which is a row.
    "row",
    "dice",  # A count, and any computed numbers. Data: the die and modifiers, or a `Computed`.
    "face",  # One die of words, or one with computed faces. Data: its node.
    "copies",  # A count, and what is rolled so many times.
    "one",  # A number as a pool of one.
    "join",
    "view",  # A pool, and the numbers of the `View` that is the data.
    "deal",  # A `face` for the deck, the cards that are gone, and the size of each hand.
    "hands",  # Independent pools that one fold goes over.
    "ask",  # A pool, and the numbers of the `Asking` that is the data.
    "block",  # The inputs of the `Block` that is the data.
    "loop",  # The inputs of the `Chain` that is the data.
]
ASSOCIATIVE = frozenset(["sum", "max", "min"])


class Slot(Enum):
    """How an argument is evaluated, which says whether a roll may be moved into it."""

    ONCE = 1
    MAYBE = 2
    """At most once."""
    KNOWN = 3
    """Once, and it must roll nothing."""
    REPEATED = 4


class Kind(NamedTuple):
    """What an operation is by itself, whatever its arguments."""

    rolls: bool = False
    can_fail: bool = False
    is_pool: bool = False


PLAIN, POOL, PARTIAL = Kind(), Kind(is_pool=True), Kind(can_fail=True)
_NOTHING: frozenset["Variable"] = frozenset()


class Term:
    """An operation on terms. Two that are equal and `random` are rolled apart."""

    __slots__ = (
        "_hash",
        "args",
        "at",
        "can_fail",
        "data",
        "depth",
        "kind",
        "op",
        "random",
        "reads",
    )

    def __init__(
        self,
        op: Op,
        args: Iterable["Term"] = (),
        data: Any = None,
        kind: Kind = PLAIN,
        at: Any = None,
    ) -> None:
        self.op, self.args, self.data, self.kind = op, tuple(args), data, kind
        self.at = at
        """The node, or nodes, that a refusal points to."""
        reads, (random, can_fail, _) = _NOTHING, kind
        depth = data.depth if op == "block" else 0
        for arg in self.args:
            depth = depth if depth > arg.depth else arg.depth
            random, can_fail = random or arg.random, can_fail or arg.can_fail
        if read := [arg.reads for arg in self.args if arg.reads]:
            reads = read[0].union(*read[1:]) if len(read) > 1 else read[0]
        self.reads: frozenset[Variable] = reads
        self.depth: int = depth + 1
        self.random: bool = random
        self.can_fail: bool = can_fail
        self._hash: int | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash((self.op, self.args, self.data))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Term)
            and hash(self) == hash(other)
            and (self.op, self.kind, self.data, self.args)
            == (other.op, other.kind, other.data, other.args)
        )

    def __repr__(self) -> str:
        return f"{self.op}({', '.join(map(repr, self.args or [self.data]))})"

    @property
    def is_pool(self) -> bool:
        return self.kind.is_pool

    @property
    def written(self) -> dx.Expr | None:
        """A node to point to: its own, or that of its first roll."""
        own = [self.at] if isinstance(self.at, dx.Expr) else []
        return next(filter(None, chain(own, (arg.written for arg in self.args))), None)

    def with_args(self, args: Iterable["Term"]) -> "Term":
        return Term(self.op, args, self.data, self.kind, self.at)

    def slot(self, place: int) -> Slot:
        match self.op:
            case "case":
                return Slot.MAYBE if place else Slot.ONCE
            case "copies":
                return Slot.REPEATED if place else Slot.ONCE
            case "dice" | "view" | "ask":
                return Slot.KNOWN if place else Slot.ONCE
            case "deal":
                return Slot.ONCE if place and len(self.args) == 3 else Slot.KNOWN
            case "block" | "loop" | "face" | "item" | "row":
                return Slot.KNOWN
        return Slot.ONCE

    def walk(self, reading: "frozenset[Variable] | set[Variable]") -> Iterator["Term"]:
        """Yield the parts that read any of some variables, each before its arguments."""
        stack = [self]
        while stack:
            if not (term := stack.pop()).reads.isdisjoint(reading):
                yield term
                stack += reversed(term.args)

    def replaced(self, values: Mapping[Any, "Term"], reading: Iterable["Variable"]) -> "Term":
        """Return this with other terms in place of some, which each read one of `reading`."""
        read = frozenset(reading)

        def visit(term: Term) -> Term:
            if term.reads.isdisjoint(read):
                return term
            return values.get(term) or (
                term.with_args(map(visit, term.args)) if term.args else term
            )

        return visit(self)


class Variable(Term):
    """A named roll, or what is kept of some. Each is bound in one place."""

    __slots__ = ("fewest", "is_listed", "is_word", "width")
    __hash__ = object.__hash__

    def __init__(self, name: str = "", *, is_pool: bool = False, width: float = 20) -> None:
        super().__init__("variable", (), name, POOL if is_pool else PLAIN)
        self.reads = frozenset([self])
        self.width = width
        """About how far apart its least and greatest values are."""
        self.is_word = False
        self.fewest = 0
        """The dice that a pool is sure to have."""
        self.is_listed = True
        """Whether a pool's dice are at hand, so that what is asked of it need not be gathered."""

    def __eq__(self, other: object) -> bool:
        return self is other

    def __repr__(self) -> str:
        return self.data or f"_{id(self) % 997}"


Bindings = dict[Variable, Term]
"""Each may read those before it."""


class Step(NamedTuple):
    """Roll one variable, and then know only what is `kept`."""

    variable: Variable
    roll: Term
    kept: Bindings


class Block:
    """Steps from some parameters to a body, over the rolls that no test `fails`."""

    def __init__(
        self, parameters: list[Variable], steps: list[Step], body: Term, fails: Term | None
    ) -> None:
        self.parameters, self.steps, self.body, self.fails = parameters, steps, body, fails
        self.depth = 1 + max([body.depth, *(step.roll.depth for step in steps)])

    def __repr__(self) -> str:
        return f"{self.parameters}: {self.steps} in {self.body}"


def constant(value: Exact) -> Term:
    return Term("constant", (), value)


def item(values: Term, place: int, *, is_pool: bool = False) -> Term:
    return Term("item", [values], place, POOL if is_pool else PLAIN)


def applied(function: str | Callable[..., Any], args: Iterable[Term], *, can_fail: bool) -> Term:
    return Term("apply", args, function, PARTIAL if can_fail else PLAIN)


ZERO, ONE = constant(0), constant(1)


def row(values: Iterable[Term]) -> Term:
    return Term("row", values)
