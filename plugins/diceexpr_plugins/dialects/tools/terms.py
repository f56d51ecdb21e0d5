"""Dice under modifiers that run from left to right, each on the dice that are there by then.

Our own modifiers say this as far as they can. Past that the pool is named, and the next is made
from it: `2d4kh1`, then exploded, is `let p = 2d4kh1 in pool(p,(count(p, ==4))d4!4)`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice
from typing import NamedTuple, Self

import diceexpr as dx
from diceexpr_plugins._rules.arithmetic import COMPARISONS

_MOST_COPIED_NODES = 20
_MOST_CAPPED_ROLLS = 20
_OPPOSITES = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "==": "!="}


class UnsupportedError(Exception):
    """The tool allows this, but our notation cannot say it. The text names the construct."""


class Test(NamedTuple):
    """A test of one die, against a whole number or else a name in the term's template."""

    operator: str
    number: int | str

    def __str__(self) -> str:
        return f"{self.operator}{self.number}"

    @property
    def opposite(self) -> "Test":
        return Test(_OPPOSITES[self.operator], self.number)

    def passes(self, face: int) -> bool:
        return COMPARISONS[self.operator](face, int(self.number))

    def after(self, word: str) -> str:
        """Return a reroll or an explosion on this test."""
        if isinstance(self.number, str):
            return f"{word}({self})"
        point = dx.Point.of(self.operator, self.number)
        return f"{word}{point.operator.removeprefix('==')}{point.value}"


@dataclass(frozen=True)
class Term:
    """A pool, as a template in our own notation."""

    head: str
    """The dice or the group, before any modifier."""
    parts: tuple[tuple[str, dx.Expr], ...] = ()
    """The trees that the template has names for."""
    die: str = ""
    """The spelling of one more die; empty for a group."""
    lowest: int = 1
    size: int | None = None
    """How many dice there are, where that is certain."""
    modifiers: tuple[str, ...] = ()
    bindings: tuple[str, ...] = ()

    @classmethod
    def of_dice(cls, count: dx.Expr, die: str, lowest: int) -> Self:
        if isinstance(count, dx.Number):
            return cls(f"{count}{die}", (), die, lowest, int(count.value))
        return cls(f"(_0){die}", (("_0", count),), die, lowest)

    @classmethod
    def with_sides(cls, count: dx.Expr, sides: dx.Expr) -> Self:
        if count == sides == dx.Number(0):  # Macros write 0d0 to make a number count as a roll.
            sides = dx.Number(1)
        term, number = cls.of_dice(count, "", 1).holding(sides)
        die = f"d{_argument(number)}"
        return replace(term, head=term.head + die, die=die)

    @classmethod
    def of_totals(cls, members: Sequence[dx.Expr]) -> Self:
        group = dx.Group(tuple(members))
        if len(members) == 1:  # Our notation gives a group of one no modifiers.
            return cls("pool(_0)", (("_0", group),), size=1)
        return replace(cls.of_pools(members), head=f"{{{_names(members)}}}", size=len(members))

    @classmethod
    def of_pools(cls, members: Sequence[dx.Expr]) -> Self:
        parts = tuple((f"_{nth}", member) for nth, member in enumerate(members))
        return cls(f"pool({_names(members)})", parts)

    @property
    def pool(self) -> str:
        is_bare = self.modifiers and self.head.startswith("only")  # That takes no modifiers.
        return (f"pool({self.head})" if is_bare else self.head) + "".join(self.modifiers)

    @property
    def is_dice(self) -> bool:
        """Whether this is still one spelling of dice, each independent of the others."""
        is_selected = any(each.startswith(("k", "d")) for each in self.modifiers)
        return bool(self.die) and self.head.endswith(self.die) and not is_selected

    def template(self, total: str | None = None) -> str:
        body = total or self.pool
        return f"let {', '.join(self.bindings)} in {body}" if self.bindings else body

    def holding(self, number: dx.Expr) -> tuple[Self, int | str]:
        """Return the term, and how its template may say a number any number of times."""
        if isinstance(number, dx.Number) and isinstance(number.value, int):
            return self, number.value
        name = f"_{len(self.parts) + 1}"
        term = replace(self, parts=(*self.parts, (name, number)))
        is_long = any(islice(number.walk(), _MOST_COPIED_NODES, None))
        return term._bound("n", name) if is_long or rolls(number) else (term, name)

    def named(self) -> tuple[Self, str]:
        """Return the term with its pool rolled once under a name, and that name."""
        term, name = self._bound("p", self.pool)
        return replace(term, head=f"pool({name})", modifiers=()), name

    def _bound(self, letter: str, value: str) -> tuple[Self, str]:
        name = f"{letter}{len(self.bindings) + 1 if self.bindings else ''}"
        return replace(self, bindings=(*self.bindings, f"{name} = {value}")), name

    def then(self, *modifiers: str) -> Self:
        """Return the term with some of our own modifiers, which may change its size."""
        return replace(self, modifiers=(*self.modifiers, *modifiers), size=None)

    def clamped(self, bound: str, number: int | str) -> Self:
        return replace(self.then(bound + _argument(number)), size=self.size)

    def selected(self, action: str, amount: int | str) -> Self:
        term = self.then(action + _argument(amount))
        if self.size is None or isinstance(amount, str):
            return term
        taken = min(amount, self.size)
        return replace(term, size=taken if action[0] == "k" else self.size - taken)

    def _pooling(self, *members: str, size: int | None = None) -> Self:
        return replace(self, head=f"pool({','.join(members)})", modifiers=(), size=size)

    def _passing(self, test: Test) -> Self:
        return replace(self, head=f"only({self.pool}, {test})", modifiers=(), size=None)

    def rerolled(self, tests: Sequence[Test], *, once: bool) -> "Term":
        word = "ro" if once else "rr"
        rerolls = [test.after(word) for test in tests]
        if self.is_dice:
            # Neighbours would unite, so a clamp that changes nothing stands between them.
            is_neighbour = self.modifiers and self.modifiers[-1].startswith(word)
            gap = [f"min{self.lowest}"] if is_neighbour else []
            return replace(self.then(*gap, *rerolls), size=self.size)
        term, pool = self.named()
        fresh = f"({matches(pool, tests)}){self.die}{'' if once else ''.join(rerolls)}"
        return term._pooling(term.without(tests).pool, fresh, size=self.size)

    def rerolled_at_most(self, cap: int, test: Test) -> "Term":
        """Return the term with no more than `cap` of its dice rerolled, each once."""
        if self.size is not None and cap >= self.size:
            return self.rerolled([test], once=True)
        if test.operator != "==":
            raise UnsupportedError("a cap on rerolls of several faces")
        term, pool = self.named()
        others, spared = f"only({pool}, {test.opposite})", f"pool(only({pool}, {test}))dl{cap}"
        fresh = f"(min(count({pool}, {test}), {cap})){self.die}"
        return term._pooling(others, spared, fresh, size=self.size)

    def rerolled_by_rank(self, end: str, amount: int) -> Self:
        """Return the term with its highest (`h`) or lowest (`l`) dice rerolled once."""
        if self.size is None:
            raise UnsupportedError("a reroll by rank among an uncertain number of dice")
        fresh = f"{min(amount, self.size)}{self.die}"
        return self._pooling(self.selected(f"d{end}", amount).pool, fresh, size=self.size)

    def exploded(self, tests: Sequence[Test], *, once: bool = False) -> Self:
        """Return the term with a plain die added for each match. No tests means the top face."""
        explosions = [test.after("!") for test in tests] or ["!"]
        if self.is_dice and not any(each.startswith(("r", "!")) for each in self.modifiers):
            return self.then(*explosions, *["limit1"] * once)
        term, pool = self.named()
        fresh = f"({matches(pool, tests or [self.top])}){self.die}"
        return term._pooling(pool, fresh + ("" if once else "".join(explosions)))

    def exploded_at_most(self, cap: int, tests: Sequence[Test]) -> Self:
        """Return the term with a die added for each match, new ones too, up to `cap` in all."""
        if cap > _MOST_CAPPED_ROLLS:
            raise UnsupportedError(f"a cap of more than {_MOST_CAPPED_ROLLS} on a whole term")
        term = self
        for added in range(cap):
            term, pool = term.named()
            term = term._pooling(pool, f"({matches(pool, tests)} > {added}){self.die}")
        return term

    def with_one_more(self) -> Self:
        """Return the term with one more die, if it has any."""
        if self.size is not None:
            more = min(self.size, 1)
            return self._pooling(self.pool, f"{more}{self.die}", size=self.size + more)
        return self.exploded_at_most(1, [Test(">=", self.lowest)])

    @property
    def top(self) -> Test:
        sides = self.die.strip("d()")
        return Test("==", int(sides) if sides.isdigit() else sides if "(" in self.die else 1)

    def without(self, tests: Sequence[Test]) -> "Term":
        """Return the term less the dice that match."""
        return reduce(Term._passing, (test.opposite for test in tests), self)

    def only(self, tests: Sequence[Test]) -> "Term":
        """Return the dice that match."""
        if len(tests := _disjoint(tests)) < 2:
            return reduce(Term._passing, tests, self)
        term, pool = self.named()
        return term._pooling(*(f"only({pool}, {test})" for test in tests))


def rolls(tree: dx.Expr) -> bool:
    return any(isinstance(node, dx.Dice | dx.Computed) for node in tree.walk())


def matches(pool: str, tests: Sequence[Test]) -> str:
    """Return how many dice of a named pool pass any of some tests."""
    either = _disjoint(tests) or [Test(">=", 0), Test("<", 0)]
    return "+".join(f"count({pool}, {test})" for test in either)


def _disjoint(tests: Sequence[Test]) -> Sequence[Test]:
    """Return tests that no value passes twice, or none if every value passes.

    Only Avrae has several at once, and they are `<`, `>` or `==` with a literal.
    """
    if len(tests) == 1:
        return tests
    below = max((int(t.number) for t in tests if t.operator == "<"), default=None)
    above = min((int(t.number) for t in tests if t.operator == ">"), default=None)
    if below is not None and above is not None and below > above:
        return []
    ends = [Test(op, end) for op, end in (("<", below), (">", above)) if end is not None]
    singles = (test for test in dict.fromkeys(tests) if test.operator == "==")
    return [*ends, *(t for t in singles if not any(e.passes(int(t.number)) for e in ends))]


def _argument(number: int | str) -> str:
    return f"({number})" if isinstance(number, str) else str(number)


def _names(members: Sequence[dx.Expr]) -> str:
    return ",".join(f"_{nth}" for nth in range(len(members)))
