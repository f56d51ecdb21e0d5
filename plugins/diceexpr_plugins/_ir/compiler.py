"""From a tree to its term: one case for each kind of node."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple, assert_never

import diceexpr as dx
from diceexpr.helpers import used_as_pools
from diceexpr_plugins._ir import forms, questions
from diceexpr_plugins._ir.eliminate import conditioned, eliminate
from diceexpr_plugins._ir.questions import View
from diceexpr_plugins._ir.terms import (
    ONE,
    ZERO,
    Bindings,
    Kind,
    Term,
    Variable,
    applied,
    constant,
    row,
)
from diceexpr_plugins._ir.words import Codes, Shape, shape_of
from diceexpr_plugins._rules.arithmetic import COMPARISONS
from diceexpr_plugins._rules.cards import deck_of
from diceexpr_plugins._rules.nodes import NumberNode, always_has_value, known

_UNITS_PER_NODE = 8
_LARGEST_ALIAS = 30
_ROLL, _UNSURE_ROLL = Kind(rolls=True, is_pool=True), Kind(rolls=True, can_fail=True, is_pool=True)


class Scope(NamedTuple):
    terms: Mapping[str, Term]
    shapes: Mapping[str, Shape]

    def plus(self, name: str, term: Term, shape: Shape = False) -> "Scope":
        return Scope({**self.terms, name: term}, {**self.shapes, name: shape})


class Compiler:
    """The names of a part that is sure to run all join one list, in whatever `let` they stand."""

    def __init__(
        self,
        tree: dx.Expr,
        codes: Codes,
        budget: dx.Budget,
        loop: Callable[["Compiler", dx.Loop, Scope], Scope],
    ) -> None:
        self.codes, self.budget = codes, budget
        self._tree, self._loop = tree, loop
        self._pools: set[int] | None = None
        self._open: Bindings = {}
        self.compares_faces = False
        """Whether the faces of word dice are set against anything but a word that is written."""

    def is_pool(self, node: dx.Expr) -> bool:
        """Say whether anything asks about the dice of a value that is named."""
        if self._pools is None:
            self._pools = set(map(id, used_as_pools(self._tree)))
        return id(node) in self._pools

    def shape(self, node: dx.Expr, scope: Scope) -> Shape:
        return shape_of(node, scope.shapes) if self.codes.words else False

    @contextmanager
    def opened(self) -> Iterator[Bindings]:
        """Gather the names of a part that may not run, or may run again."""
        outer, self._open = self._open, {}
        yield self._open
        self._open = outer

    def closed(self, node: dx.Expr, scope: Scope, *, as_pool: bool = False) -> Term:
        with self.opened() as bindings:
            body = self.value(node, scope, as_pool=as_pool)
        return eliminate(bindings, body, self.budget)

    def _branch(self, node: dx.Expr, scope: Scope, *, as_pool: bool = False) -> Term:
        """As `closed`, but what an outer pool is asked with is rolled before that pool."""
        with self.opened() as bindings:
            body = self.value(node, scope, as_pool=as_pool)
        parts = (part for term in (body, *bindings.values()) for part in term.walk(set(bindings)))
        for ask in [part for part in parts if questions.subject(part) not in (None, *bindings)]:
            for name in [name for name in bindings if name in ask.reads]:
                if not bindings[name].can_fail and bindings[name].reads.isdisjoint(bindings):
                    self._open[name] = bindings.pop(name)
        return eliminate(bindings, body, self.budget)

    def value(self, node: dx.Expr, scope: Scope, *, as_pool: bool) -> Term:
        return self.pool(node, scope) if as_pool else self.number(node, scope)

    def named(self, term: Term, name: str = "") -> Variable:
        variable = Variable(name, is_pool=term.is_pool, width=forms.width(term))
        variable.fewest, variable.is_listed = questions.fewest(term), not term.is_pool
        self._open[variable] = term
        return variable

    def known(self, term: Term) -> Term:
        """Return a term that rolls nothing itself."""
        return self.named(term) if term.random else term

    def _numbers(self, nodes: Iterable[dx.Expr], scope: Scope) -> list[Term]:
        return [self.known(self.number(node, scope)) for node in nodes]

    def bind(self, name: str, node: dx.Expr, scope: Scope) -> Scope:
        term = self.value(node, scope, as_pool=self.is_pool(node))
        return scope.plus(name, self._shared(term, name), self.shape(node, scope))

    def _shared(self, term: Term, name: str) -> Term:
        """Return what stands for a name. A view of named pools is asked of those."""
        if term.op == "one":
            return questions.one(self._shared(term.args[0], name))
        if term.op == "join" and any(not v.is_listed for v in term.reads):
            return questions.joined([self._shared(member, "") for member in term.args])
        is_view = term.is_pool and not (term.random or term.can_fail)
        if term.op in ("constant", "variable") or (
            is_view and len(list(term.walk(term.reads))) < _LARGEST_ALIAS
        ):
            return term
        return self.named(term, name)

    def number(self, expr: dx.Expr, scope: Scope) -> Term:
        budget = self.budget
        budget.spend(_UNITS_PER_NODE)
        match node := known(expr):
            case dx.Number(value):
                return constant(value)
            case dx.Sum(terms) | dx.Pool(terms, ()) | dx.Group(terms, ()):
                return forms.linear([(1, self.number(term, scope)) for term in terms], budget)
            case (
                dx.Dice()
                | dx.Pool()
                | dx.Group()
                | dx.Repeat()
                | dx.WordDice()
                | dx.Draw()
                | dx.Computed()
                | dx.Only()
            ):
                return questions.total(self.pool(node, scope), budget)
            case dx.Name(name):
                term = scope.terms[name]
                return questions.total(term, budget) if term.is_pool else term
            case dx.Negate(operand):
                return forms.linear([(-1, self.number(operand, scope))], budget)
            case dx.Product(factors):
                return forms.product(node, [self.number(each, scope) for each in factors], budget)
            case dx.Compare(left, symbol, right):
                self._note_test(left, [left, right], scope)
                return forms.compared(
                    self.number(left, scope), symbol, self.number(right, scope), budget
                )
            case dx.Not(operand):
                return forms.compared(self.number(operand, scope), "==", ZERO, budget)
            case dx.Logic(word, (first, *others)):
                terms_ = [
                    self.number(first, scope),
                    *(self._branch(each, scope) for each in others),
                ]
                return forms.logic(word, [forms.truth(term, budget) for term in terms_])
            case dx.Word(text):
                return constant(self.codes.of_word[text])
            case dx.Record():
                return row(self._numbers(node.children, scope))
            case dx.Count(pool):
                dice = self.pool(pool, scope)
                view, bound = self._test("count", node, scope)
                return questions.total(dice, budget, (view,), bound)
            case dx.Size(pool):
                return questions.total(self.pool(pool, scope), budget, (View("size"),))
            case dx.Nth(pool) | dx.Extreme(_, pool):
                dice = self.pool(pool, scope)
                (rank,) = self._numbers(node.children[1:], scope) or [ONE]
                return questions.ranked(dice, rank, node, budget)
            case dx.Call():
                return self._call(node, scope)
            case dx.Label() | dx.Expansion() | dx.If() | dx.Lookup() | dx.Let() | dx.Loop():
                return self._passed_on(node, scope, as_pool=False)
            case dx.Logic() | dx.Aim() | dx.Choose() | dx.ChooseNumber() | dx.ChooseDice():
                raise AssertionError("a game is compiled block by block")
        assert_never(node)

    def pool(self, expr: dx.Expr, scope: Scope) -> Term:
        self.budget.spend(_UNITS_PER_NODE)
        match node := known(expr):
            case dx.Dice(count, die, modifiers):
                return self._thrown("dice", count, scope, [], (die, modifiers), node)
            case dx.WordDice(count):
                return self._thrown("copies", count, scope, [self._face(node, scope)])
            case dx.Repeat(count, body, modifiers):
                return _modified(
                    self._thrown("copies", count, scope, [self.closed(body, scope)]), modifiers
                )
            case dx.Pool(members, modifiers):
                return _modified(self._members(dx.Pool, members, scope), modifiers)
            case dx.Group(members, modifiers):
                return _modified(self._members(dx.Group, members, scope), modifiers)
            case dx.Computed():
                return self._computed(node, scope)
            case dx.Only(pool):
                dice = self.pool(pool, scope)
                return questions.viewed(dice, *self._test("only", node, scope))
            case dx.Draw(count, deck, drawn):
                size, cards = self.number(count, scope), self._face(deck_of(deck), scope)
                gone = self._members(dx.Pool, drawn, scope)
                deal = Term(
                    "deal", (cards, gone, size), self.shape(deck, scope), _UNSURE_ROLL, (node,)
                )
                return self.named(deal) if gone.reads else deal
            case dx.Name(name):
                term = scope.terms[name]
                return term if term.is_pool else questions.one(term)
            case dx.Label() | dx.Expansion() | dx.If() | dx.Lookup() | dx.Let() | dx.Loop():
                return self._passed_on(node, scope, as_pool=True)
        assert isinstance(node, NumberNode)
        return questions.one(self.number(node, scope))

    def _passed_on(
        self,
        node: dx.Label | dx.Expansion | dx.If | dx.Lookup | dx.Let | dx.Loop,
        scope: Scope,
        *,
        as_pool: bool,
    ) -> Term:
        match node:
            case dx.If() | dx.Lookup():
                selector, branches = self.selector(node, scope), node.children[1:]
                if selector.op == "constant":
                    return self.value(branches[selector.data], scope, as_pool=as_pool)
                return forms.case(
                    selector, [self._branch(b, scope, as_pool=as_pool) for b in branches]
                )
            case dx.Let(bindings, body, None):
                for name, value in bindings:
                    scope = self.bind(name, value, scope)
                return self.value(body, scope, as_pool=as_pool)
            case dx.Let(_, body):
                return self.given(
                    node, scope, lambda inner: self.value(body, inner, as_pool=as_pool)
                )
            case dx.Loop():
                return self.value(node.result, self._loop(self, node, scope), as_pool=as_pool)
        return self.value(node.children[0], scope, as_pool=as_pool)

    def selector(self, node: dx.If | dx.Lookup, scope: Scope) -> Term:
        """Return the place of the branch that is taken."""
        subject = self.number(node.children[0], scope)
        if isinstance(node, dx.If):
            return forms.compared(subject, "==", ZERO, self.budget)
        with suppress(dx.DiceValueError):  # It may be in a branch that is never reached.
            if subject.op == "constant":
                return constant(node.place(subject.data))
        return applied(node.place, [subject], can_fail=True)

    def given(self, let: dx.Let, scope: Scope, body: Callable[[Scope], Term]) -> Term:
        assert let.given is not None
        with self.opened() as bindings:
            for name, value in let.bindings:
                scope = self.bind(name, value, scope)
            fails = forms.compared(self.number(let.given, scope), "==", ZERO, self.budget)
            fails = self.known(fails)
        with self.opened() as later:
            result = body(scope)
        return conditioned(bindings, fails, later, result, let.given, self.budget)

    def _thrown(
        self,
        op: str,
        count: dx.Expr,
        scope: Scope,
        rest: list[Term],
        data: object = None,
        at: object = None,
    ) -> Term:
        size = self.number(count, scope)
        is_sure = size.op == "constant" and type(size.data) is int and size.data >= 0
        kind = _ROLL if is_sure and not (op == "dice" and rest) else _UNSURE_ROLL
        return Term("dice" if op == "dice" else "copies", (size, *rest), data, kind, at or count)

    def _members(self, maker: type, members: Sequence[dx.Expr], scope: Scope) -> Term:
        if maker is dx.Pool:
            return questions.joined([self.pool(each, scope) for each in members])
        return questions.joined([questions.one(self.number(each, scope)) for each in members])

    def _computed(self, node: dx.Computed, scope: Scope) -> Term:
        numbers = self._numbers(node.numbers, scope)
        if all(number.op == "constant" for number in numbers):
            with suppress(dx.DiceValueError):  # It may be in a branch that is never reached.
                fixed = node.fixed([number.data for number in numbers])
                return self.pool(fixed, scope)
        first = node.operands[0]
        if node.makes is dx.Dice:
            return self._thrown("dice", first, scope, numbers, node, node)
        if node.makes is dx.WordDice:
            return self._thrown("copies", first, scope, [self._face(node, scope)])
        if node.makes is dx.Repeat:
            pool = self._thrown("copies", first, scope, [self.closed(node.operands[1], scope)])
        else:
            pool = self._members(node.makes, node.operands, scope)
        return questions.viewed(pool, View("modify", node, len(numbers)), numbers)

    def _face(self, die: dx.Dice | dx.WordDice | dx.Computed, scope: Scope) -> Term:
        numbers = self._numbers(die.numbers, scope) if isinstance(die, dx.Computed) else []
        return Term("face", numbers, die, Kind(rolls=True, can_fail=bool(numbers)))

    def _test(self, action: str, node: dx.Count | dx.Only, scope: Scope) -> tuple[View, list[Term]]:
        is_word = self._note_test(node.bound, [node.bound], scope)
        score = self.codes.score(node.operator) if is_word else COMPARISONS[node.operator]
        view = View("only" if action == "only" else "count", score, 1)
        return view, self._numbers([node.bound], scope)

    def _note_test(self, side: dx.Expr, sides: Sequence[dx.Expr], scope: Scope) -> bool:
        """Say whether a test is of words."""
        is_word = bool(self.shape(side, scope))
        if is_word and not any(_is_written(each, scope) for each in sides):
            self.compares_faces = True
        return is_word

    def _call(self, node: dx.Call, scope: Scope) -> Term:
        if node.arguments and node.roles[0].gives == "pool":
            self.compares_faces |= bool(self.shape(node.arguments[0], scope))
            pool = self.pool(node.arguments[0], scope)
            return questions.folded(pool, node.name, self._numbers(node.arguments[1:], scope))
        args = [self.number(each, scope) for each in node.arguments]
        if node.name in ("min", "max"):  # Reserved names, so their meaning is known.
            return forms.extreme("min" if node.name == "min" else "max", args)
        return applied(node.name, args, can_fail=not always_has_value(node))


def _modified(pool: Term, modifiers: tuple[object, ...]) -> Term:
    return questions.viewed(pool, View("modify", modifiers)) if modifiers else pool


def _is_written(node: dx.Expr, scope: Scope) -> bool:
    return isinstance(node, dx.Word) or (
        isinstance(node, dx.Name) and scope.terms[node.name].op == "constant"
    )
