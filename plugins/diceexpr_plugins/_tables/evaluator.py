"""From a tree to its table: one case for each kind of node."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import assert_never, cast

import diceexpr as dx
from diceexpr.helpers import Exact, bits_in
from diceexpr_plugins._exact.algebra import operations as ops
from diceexpr_plugins._exact.algebra import prices
from diceexpr_plugins._exact.algebra.ranks import face
from diceexpr_plugins._exact.algebra.sums import added
from diceexpr_plugins._exact.algebra.table import Table, mix
from diceexpr_plugins._exact.algebra.tally import HASH_BITS, Tally
from diceexpr_plugins._rules.arithmetic import as_count, zero_divisor
from diceexpr_plugins._rules.cards import deck_of
from diceexpr_plugins._rules.chains import selections
from diceexpr_plugins._rules.faces import Faces
from diceexpr_plugins._rules.nodes import NumberNode, known
from diceexpr_plugins._rules.once import once_per_tree
from diceexpr_plugins._tables.accumulate_sums import accumulate_sums
from diceexpr_plugins._tables.bindings import Inputs, let_cases
from diceexpr_plugins._tables.cases import Cases
from diceexpr_plugins._tables.dice import dice_pool, modified
from diceexpr_plugins._tables.folds import SET_FOLDS
from diceexpr_plugins._tables.formulas import Formulas, Scope
from diceexpr_plugins._tables.least_work import least_work
from diceexpr_plugins._tables.pools import Copies, Either, RandomPool, Reading
from diceexpr_plugins._tables.selected import Known, every_roll
from diceexpr_plugins._tables.simplify import simplified
from diceexpr_plugins._tables.uses import Survey, argument
from diceexpr_plugins._tables.words import Codes

_LARGEST_CUT = Fraction(1, 10**12)
_ONE = Table.constant(1)
_UNITS_PER_NODE = 24
_MEMO_BYTES = 4 << 20


@once_per_tree
def _prepared(tree: dx.Expr, budget: dx.Budget) -> tuple[dx.Expr, tuple[str, ...], int]:
    """Return the tree to evaluate, its words in order, and the least work that it can take."""
    simpler = accumulate_sums(simplified(tree, budget), budget)
    return simpler, tree.words, least_work(simpler)


def tabulate(written: dx.Expr, engine: dx.Engine) -> dx.Distribution | dx.Outcomes:
    budget = engine.budget
    tree, words, floor = _prepared(written, budget)
    prices.require(floor, budget)
    evaluator = Tabulator(tree, engine, words)
    # Many explosions, or a `given`, can magnify the cut. Then cut later and start again.
    while (table := evaluator.table(tree, {})).cut >= _LARGEST_CUT:
        tighter = Fraction(1, 1 << (10 * table.cut // _LARGEST_CUT).bit_length())
        evaluator = Tabulator(tree, engine, words, evaluator.tolerance * tighter)
    budget.check_table(len(table), max(table.bits, table.value_bits))
    ops.pay_summary(table, budget)
    if evaluator.codes.is_numeric(tree):
        return dx.Distribution(dict(table), truncated=table.cut)
    budget.spend(5 * len(table))
    return evaluator.codes.decoded(tree, table)


class Tabulator:
    """Subtrees are independent once the scope is fixed, which is what makes tables compose."""

    def __init__(
        self,
        tree: dx.Expr,
        engine: dx.Engine,
        words: tuple[str, ...],
        tolerance: Fraction = _LARGEST_CUT / 10,
    ) -> None:
        self.budget = engine.budget
        self.tolerance = tolerance
        self.survey = Survey(tree, engine)
        self.codes = Codes(tree, words)
        self.formulas = Formulas(self.survey, self.codes, self.budget)
        self._inputs: dict[int, Inputs] = {}
        self._fixed: dict[tuple[object, ...], dx.Expr] = {}
        self._memo: dict[tuple[object, ...], Table] = {}
        self._memo_bytes = 0

    def table(self, node: dx.Expr, scope: Scope, *, is_body: bool = False) -> Table:
        if formula := self.formulas.of(node):
            self.budget.spend(3 + formula.units)
            return Table.constant(formula.run(scope))
        if not scope:
            return self._checked(self._table(node, scope))
        # A `let` comes back to the same node for each case, mostly with nothing that it uses new.
        if is_body or isinstance(node, dx.Let | dx.Loop):
            if id(node) not in self._inputs:
                self._inputs[id(node)] = Inputs([node], scope, self)
            key = (-id(node), *self._inputs[id(node)](scope))
        else:
            key = (id(node), *map(scope.get, self.survey.names(node)))
        self.budget.spend(2 + len(key) // 4)
        if key not in self._memo:
            table = self._checked(self._table(node, scope))
            if self._memo_bytes > _MEMO_BYTES:
                self._memo, self._memo_bytes = {}, 0
            self._memo[key] = table
            self._memo_bytes += 400 + len(table) * (40 + (table.bits + table.value_bits) // 8)
        return self._memo[key]

    def _checked(self, table: Table) -> Table:
        self.budget.spend(_UNITS_PER_NODE)
        if not isinstance(table.values, range) or table.values.step > 1:
            ops.pay_crowding(table, self.budget)
        return table

    def _table(self, expr: dx.Expr, scope: Scope) -> Table:
        budget = self.budget
        match node := known(expr):
            case dx.Sum(terms) | dx.Pool(terms, ()):
                return self._sum(terms, scope)
            case (
                dx.Dice()
                | dx.Pool()
                | dx.Group()
                | dx.Repeat()
                | dx.WordDice()
                | dx.Draw()
                | dx.Computed()
            ):
                return self.pool(node, scope).total(face, budget)
            case dx.If() | dx.Lookup():
                branches, cut = self._branches(node, scope)
                return mix([(n, self.table(each, scope)) for n, each in branches], cut, budget)
            case dx.Product():
                return self._product(node, scope)
            case dx.Label(operand) | dx.Expansion(operand):
                return self.table(operand, scope)
            case dx.Negate(operand):
                return ops.scaled(self.table(operand, scope), -1, budget)
            case dx.Compare(left, symbol, right):
                first, second = self.table(left, scope), self.table(right, scope)
                return ops.compared(symbol, first, second, budget)
            case dx.Not(operand):
                return ops.compared("==", self.table(operand, scope), Table.constant(0), budget)
            case dx.Logic(word, operands):
                return ops.joined_tests(
                    word, (self.table(each, scope) for each in operands), budget
                )
            case dx.Let() | dx.Loop():
                return self._over_cases(*self._cases(node, scope))
            case dx.Call() if self.survey.set_function(node) not in SET_FOLDS:
                return self._call(node, scope)
            case dx.Count() | dx.Nth() | dx.Extreme() | dx.Call():
                return self._answers(node, scope)
            case dx.Record():
                fields = [self.table(value, scope) for value in node.children]
                return ops.applied(lambda *values: self.codes.of_record(values), fields, budget)
            case dx.Number() | dx.Word() | dx.Name():
                return self.table(node, scope)  # Each is a formula.
            case dx.Only() | dx.Size():
                raise dx.LimitError("This can only be rolled.", at=node)
        assert_never(node)

    def pool(self, expr: dx.Expr, scope: Scope) -> RandomPool:
        budget = self.budget
        budget.spend(_UNITS_PER_NODE)
        if isinstance(node := known(expr), NumberNode) or (
            isinstance(node, dx.Loop) and self.survey.subject(node)
        ):
            return Copies(_ONE, self.table(node, scope))
        match node:
            case dx.Dice(count):
                return dice_pool(node, self._count(count, scope), self.tolerance, budget)
            case dx.WordDice(count):
                return Copies(self._count(count, scope), self._faces(node, scope))
            case dx.Name(name):
                held = scope[name]
                assert not isinstance(held, tuple), (
                    "the survey keeps the dice of a name used as a pool"
                )
                return held if isinstance(held, Known) else Known((held,))
            case dx.Pool(members, modifiers):
                return modified(self._joined(members, scope), modifiers, budget)
            case dx.Group(members, modifiers):
                return modified(self._totals(members, scope), modifiers, budget)
            case dx.Repeat(count, body, modifiers):
                counts = self._count(count, scope)
                each = self.table(body, scope) if counts.values[-1] else Table.constant(0)
                return modified(Copies(counts, each), modifiers, budget)
            case dx.Only():
                raise dx.LimitError("This can only be rolled.", at=node)
            case dx.Computed():
                return self.pool(self._fix(node, scope), scope)
            case dx.Draw(count, deck, drawn):
                from diceexpr_plugins._tables.cards import drawn_from

                words = self.codes.words if self.codes.gives_words(deck) else None
                cards, gone = self._faces(deck, scope), self._joined(drawn, scope)
                sizes = self._count(count, scope)
                return drawn_from(
                    node, cards, sizes, gone, lambda c: words[int(c)] if words else c, budget
                )
            case dx.Label(operand) | dx.Expansion(operand):
                return self.pool(operand, scope)
            case dx.If() | dx.Lookup():
                branches, cut = self._branches(node, scope)
                return Either([(n, self.pool(each, scope)) for n, each in branches], cut)
            case dx.Let() | dx.Loop():
                cases, body = self._cases(node, scope)
                budget.check_table(len(cases), 8000)
                return Either([(n, self.pool(body, inner)) for n, inner in cases], cases.cut)
        assert_never(node)

    def _branches(
        self, node: dx.If | dx.Lookup, scope: Scope
    ) -> tuple[list[tuple[int, dx.Expr]], Exact]:
        """Return each branch that is reached, with its ways; and the cut of those."""
        subject, *branches = node.children
        table = self.table(subject, scope)
        if isinstance(node, dx.If):
            return [(n, branches[not yes]) for yes, n in ops.truth(table)], table.cut
        places = table.mapped(node.place, self.budget)
        return [(n, branches[int(place)]) for place, n in places], table.cut

    def _cases(self, node: dx.Let | dx.Loop, scope: Scope) -> tuple[Cases, dx.Expr]:
        if isinstance(node, dx.Let):
            return let_cases(node, scope, self), node.body
        from diceexpr_plugins._tables.loops import loop_cases

        return loop_cases(node, scope, self), node.result

    def _answers(self, question: dx.Expr, scope: Scope) -> Table:
        from diceexpr_plugins._tables.questions import answer_table

        pool, values = self.pool(question.children[0], scope), self.table(argument(question), scope)
        fewest, asking = pool.sizes()[0], self.formulas.asking_with
        cases = prices.with_forecast(list(values), self.budget)
        answers = (
            (n, answer_table(pool, asking(question, v, fewest), self.budget)) for v, n in cases
        )
        return mix(answers, values.cut, self.budget)

    def _fix(self, node: dx.Computed, scope: Scope) -> dx.Expr:
        values = [self.table(number, scope).values[0] for number in node.numbers]
        if (key := (id(node), *values)) not in self._fixed:
            self.budget.spend(_UNITS_PER_NODE * (2 + len(values)))
            self.budget.check_table(len(self._fixed), 8000)
            self._fixed[key] = node.fixed(values)
        return self._fixed[key]

    def _faces(self, die: dx.Expr, scope: Scope) -> Table:
        """Return how many times a die, or a deck, has each face."""
        if not isinstance(die, dx.WordDice):
            die = deck_of(self._fix(die, scope) if isinstance(die, dx.Computed) else die)
        if isinstance(die, dx.Dice):
            table = Table.of_faces(Faces.of(die.die), self.budget)
            counts = [ways * die.die.sides // table.total for ways in table.counts]
            return Table(table.values, counts, die.die.sides)
        weights: Counter[Exact] = Counter()
        for word, weight in cast(dx.WordDice, die).faces:
            weights[self.codes.of_word[word]] += weight
        return Table.counted(weights, 0, self.budget)

    def _joined(self, members: Sequence[dx.Expr], scope: Scope) -> RandomPool:
        from diceexpr_plugins._tables.joined import Joined

        pools = [self.pool(member, scope) for member in members]
        if len(pools) != 1 and all(isinstance(pool, Known) for pool in pools):
            self.budget.spend(sum(pool.sizes()[1] for pool in pools))
            return Known(
                tuple(sorted(die for pool in cast(list[Known], pools) for die in pool.dice))
            )
        return pools[0] if len(pools) == 1 else Joined(pools)

    def _count(self, count: dx.Expr, scope: Scope) -> Table:
        table = self.table(count, scope)
        for value in table.values[:1] if table.whole else table.values:
            as_count(value, count)
        return table

    def _totals(self, members: Sequence[dx.Expr], scope: Scope) -> RandomPool:
        from diceexpr_plugins._tables.joined import Joined

        alike = Counter(members).items()
        return Joined([Copies(Table.constant(n), self.table(each, scope)) for each, n in alike])

    def _sum(self, terms: Sequence[dx.Expr], scope: Scope) -> Table:
        tables, held = [], 0
        is_long = not scope and sum(isinstance(term, dx.Dice) for term in terms) > 1
        for term in _like_dice_joined(terms) if is_long else terms:
            tables.append(table := self.table(term, scope))
            held += len(table) * (8 + table.bits // 8)
            self.budget.check_memory(held)
        return added(tables, self.budget)

    def _product(self, node: dx.Product, scope: Scope) -> Table:
        result = self.table(node.factors[0], scope)
        operands = [self.table(factor, scope) for factor in node.factors[1:]]
        for symbol, factor, operand in zip(node.operators, node.factors[1:], operands, strict=True):
            cut = result.cut + operand.cut
            if symbol != "*" and ops.truth(operand).values[0] == 0:
                raise zero_divisor(factor)
            if symbol == "*" and len(result) == 1:
                result, operand = operand, result
            if symbol in ("*", "/") and len(operand) == 1:
                by: Exact = operand.values[0] if symbol == "*" else Fraction(1, operand.values[0])
                result = ops.scaled(result, by, self.budget).with_cut(cut)
            else:
                result = ops.combined(symbol, result, operand, self.budget)
            self._checked(result)
        return result

    def _over_cases(self, cases: Cases, body: dx.Expr) -> Table:
        if not (formula := self.formulas.of(body)):
            tables = ((n, self.table(body, inner, is_body=True)) for n, inner in cases)
            return mix(tables, cases.cut, self.budget)
        self.budget.spend(len(cases) * (2 + formula.units * 3 // 2))
        counts: Tally[Exact] = Tally(self.budget)
        for ways, inner in cases:
            value = formula.run(inner)
            counts[value] += ways
            if type(value) is not int or value.bit_length() > HASH_BITS:
                self.budget.check_table(len(counts), bits_in(value))
        return Table.counted(counts, cases.cut, self.budget)

    def _call(self, node: dx.Call, scope: Scope) -> Table:
        budget, called = self.budget, self.survey.functions[node.name]
        if node.name in ("min", "max"):  # Reserved names, so their meaning is known.
            if len(node.arguments) == 2 and isinstance(bound := node.arguments[1], dx.Number):
                table = self.table(node.arguments[0], scope)
                return ops.clamped(table, max if node.name == "max" else min, bound.value, budget)
            kept = dx.Select("kh" if node.name == "max" else "kl", 1)
            return self._totals(node.arguments, scope).read([Reading(face, (kept,))], budget)
        if isinstance(called, dx.Function):
            tables = [self.table(each, scope) for each in node.arguments]
            return ops.applied(called.function, tables, budget)
        rolls, ways = every_roll(self.pool(node.arguments[0], scope), budget)
        dice = [roll.dice for roll in rolls]
        places = Table(range(len(dice)), ways.counts, ways.total, ways.cut)
        others = [self.table(other, scope) for other in node.arguments[1:]]
        return ops.applied(
            lambda place, *numbers: called.function(dice[place], *numbers),
            [places, *others],
            budget,
        )


def _like_dice_joined(terms: Sequence[dx.Expr]) -> Iterator[dx.Expr]:
    """Yield the terms of a sum, with `1d6+2d6` as `3d6`."""
    counts: Counter[dx.Dice] = Counter()
    for term in terms:
        match term:
            case dx.Dice(dx.Number(int(count)), _, modifiers) if not selections(modifiers):
                counts[replace(term, count=dx.Number(1))] += count
            case _:
                yield term
    for dice, count in counts.items():
        yield replace(dice, count=dx.Number(count))
