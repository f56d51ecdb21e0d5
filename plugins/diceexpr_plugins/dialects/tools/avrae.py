"""Avrae: operators take selectors, like neighbours unite, and the total is cut toward zero."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import diceexpr as dx
from diceexpr_plugins._rules.nodes import unlabelled
from diceexpr_plugins.dialects.tools import arithmetic
from diceexpr_plugins.dialects.tools.reader import Reader
from diceexpr_plugins.dialects.tools.terms import Term, Test, UnsupportedError

_ADVANTAGE = re.compile(r"(?<!\S)(adv|dis)(?!\S)", re.I)


class _Operation(NamedTuple):
    """Neighbours with one operator, which select the union of what each would."""

    word: str
    start: int
    end: int
    tests: tuple[Test, ...] = ()
    ranks: Mapping[str, int] = {}
    """How many of the highest (`h`) and of the lowest (`l`) are selected."""

    @property
    def is_mixed(self) -> bool:
        return len(self.ranks) + bool(self.tests) > 1


class _Operated(NamedTuple):
    tree: dx.Expr
    term: Term
    operations: Sequence[_Operation]


class Avrae(Reader):
    name = "Avrae"
    commands = ("!",)
    times = r"\*|//?|%"
    is_javascript = False
    special_dice: ClassVar[Mapping[str, tuple[str, int]]] = {
        "%": ("d{0,10,20,30,40,50,60,70,80,90}", 0)
    }
    modifier = r"rr|ro|ra|mi|ma|[ekp]"

    _last: _Operated | None = None
    """The term just read. Plain brackets around it pass its dice on."""

    def finished(self, tree: dx.Expr) -> dx.Expr:
        if words := _ADVANTAGE.findall(self.ignored):
            tree = self._with_advantage(tree, words)
            self.ignored = _ADVANTAGE.sub("", self.ignored).strip()
        if arithmetic.may_be_fractional(tree):
            tree = self.spelt(arithmetic.truncated(tree), self.start, _1=tree)
        return super().finished(tree)

    def _with_advantage(self, tree: dx.Expr, words: Sequence[str]) -> dx.Expr:
        first = next(node for node in tree.walk() if isinstance(node, dx.Dice) or not node.children)
        if first != dx.dice(1, 20) or words[1:] or not re.match(r"1?d20", self.text[self.start :]):
            raise self.unsupported(f"'{words[0]}' on anything but a leading 1d20", self.position)
        better = self.spelt("2d20kh1" if words[0].lower() == "adv" else "2d20kl1", self.start)
        self.unconfirmed(f"'{words[0]}' makes the 1d20 {better}")
        return tree.rewrite(lambda node: better if node is first else None)

    def expression(self) -> dx.Expr:
        start = self.position
        tree = super().expression()
        while found := self.take(r"\s*+([<>=!]=|[<>])"):
            operator: Any = found[1]
            compared = dx.Compare(tree, operator, super().expression())
            tree = self.shallow(compared.at(self.typed, start), start)
        return tree

    def signed(self) -> dx.Expr:
        has_sign = self.sees(r"\s*+[-+]")
        tree = super().signed()
        if has_sign:  # Even a plus makes a number of some dice.
            self._last = None
        return tree

    def operand(self) -> dx.Expr:
        start = self.position
        if self.take(r"\(\s*+\)"):
            return self.modified(Term.of_dice(dx.Number(0), "d1", 1), start, is_set=True)
        if not self.take(r"\("):
            return super().operand()
        members = self.members(")")
        if members[1:] or self.text[start : self.position - 1].rstrip().endswith(","):
            return self.modified(Term.of_totals(members), start, is_set=True)
        if not self.sees(self.modifier):
            return members[0]
        inner = unlabelled(members[0])
        if self._last and self._last.tree is inner:
            return self.modified(self._last.term, start, self._last.operations, is_set=True)
        return self.modified(Term.of_totals(members), start, is_set=True)

    def group(self) -> dx.Expr:
        """Read `{strengthMod}`. Avrae has no groups, and puts a character's value there."""
        if not (found := self.take(r"\{[a-z]\w*+\}")):
            raise self.expected("a number or dice")
        return dx.Name(self.parameter(found[0], found.start())).at(self.typed, found.start())

    def modified(
        self, term: Term, start: int, earlier: Sequence[_Operation] = (), *, is_set: bool = False
    ) -> dx.Expr:
        operations = [*earlier, *self._operations(is_set)]
        operated, total = term, None
        for operation in operations:
            with self.applying(operation.start, operation.end):
                if operation is operations[-1] and operation.word in "kp" and operation.is_mixed:
                    operated, total = self._total(operated, operation)
                else:
                    operated = _applied(operated, operation)
        self._last = _Operated(self.tree(operated, start, total), term, operations)
        return self._last.tree

    def _operations(self, is_set: bool) -> list[_Operation]:
        operations: list[_Operation] = []
        for word, at in self.modifiers():
            if is_set and word not in "kp":
                raise self.error(dx.DiceSyntaxError, f"'{word}' must follow dice, not a set.", at)
            kind = None if word in ("mi", "ma") else self.take("[hl<>]")
            if not isinstance(number := self.number(), dx.Number):
                raise self.expected("a selector, such as 3, <3, >3, h3 or l3,")
            unites = operations and operations[-1].word == word and word not in ("mi", "ma")
            last = operations.pop() if unites else _Operation(word, at, at)
            selector, value = kind[0].lower() if kind else "==", int(number.value)
            if selector not in ("h", "l"):
                last = last._replace(tests=(*last.tests, Test(selector, value)))
            else:
                most = max(value, last.ranks.get(selector, 0))
                last = last._replace(ranks={**last.ranks, selector: most})
            operations.append(last._replace(end=self.position))
        return operations

    def _total(self, term: Term, operation: _Operation) -> tuple[Term, str]:
        """Return a term and its total after a last, mixed `k` or `p`, which need leave no pool."""
        keeps = operation.word == "k"
        if len(operation.ranks) == 2:
            self.note("Among equal dice, Avrae's h and l select the same ones, which count once.")
        is_both_ends = keeps and operation.ranks == {"h": 1, "l": 1} and term.size
        term, pool = term.named()
        if is_both_ends and not operation.tests:
            return term, f"max({pool})+(if min({pool}) < max({pool}) then min({pool}) else 0)"
        taken = [f"alike*(face {test.operator} {test.number})" for test in operation.tests]
        for end, amount in operation.ranks.items():
            beyond = "above" if end == "h" else "(size-above-alike)"
            taken.append(f"min(alike, {amount}-{beyond})")
        selected = f"max(0, {', '.join(taken)})"
        size = f"count({pool}, >=0)+count({pool}, <0)" if term.size is None else term.size
        step = f"t = t+face*{selected if keeps else f'(alike-{selected})'}, above = above+alike"
        loop = f"loop t = 0, above = 0 for face, alike over {pool} next {step} in t"
        return term, loop.replace("size", f"({size})")


def _applied(term: Term, operation: _Operation) -> Term:
    word, _, _, tests, ranks = operation
    if word in ("mi", "ma"):
        return term.clamped("min" if word == "mi" else "max", tests[0].number)
    if word == "ra":
        if any(ranks.values()):
            return term.with_one_more()
        return term.exploded_at_most(1, tests) if tests else term
    if not ranks:
        match word:
            case "k":
                return term.only(tests)
            case "p":
                return term.without(tests)
            case "e":
                return term.exploded(tests)
        return term.rerolled(tests, once=word == "ro")
    if operation.is_mixed:
        raise UnsupportedError("a union of unlike selectors that is not the last k or p")
    ((end, amount),) = ranks.items()
    if word == "ro":
        return term.rerolled_by_rank(end, amount)
    if word in ("rr", "e"):
        raise UnsupportedError("which selects by rank again and again")
    return term.selected(("k" if word == "k" else "d") + end, amount)
