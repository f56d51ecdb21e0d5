"""Variable elimination: the one place that decides which named roll is made where, and when.

A roll that only one part of a term reads moves into that part, so independent parts stay so. The
rest are made one at a time, the cheapest first, and only what is still to be read is kept of them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress
from math import log2

import diceexpr as dx
from diceexpr_plugins._ir import forms, questions
from diceexpr_plugins._ir.hands import gathered
from diceexpr_plugins._ir.hoisting import Hoisting
from diceexpr_plugins._ir.terms import (
    ASSOCIATIVE,
    ZERO,
    Bindings,
    Block,
    Kind,
    Slot,
    Step,
    Term,
    Variable,
    item,
)

_DEEPEST = 60  # A chain of names that each read the last must not become one deep term.
_WIDEST_FACTOR = 4
_UNITS_PER_TERM = 6
_Owner = int | Variable | None
"""The argument of the body that a roll moves into, or the other roll; None if it stays."""


def eliminate(bindings: Bindings, body: Term, budget: dx.Budget) -> Term:
    """Return a term with the odds of a body, that reads none of the bindings."""
    if not bindings:
        return body
    plan = Plan(bindings, [body], budget, is_divisible=True)
    plan.settle()
    return plan.block() if plan.bindings else plan.outputs[0]


def conditioned(
    bindings: Bindings, fails: Term, later: Bindings, body: Term, at: dx.Expr, budget: dx.Budget
) -> Term:
    """As `eliminate`, but the first bindings are rolled again for as long as a test `fails`."""
    tested = set(fails.reads)
    for name, roll in reversed(bindings.items()):
        if name in tested or roll.can_fail:
            tested |= {name, *roll.reads}
    untested = {name: roll for name, roll in bindings.items() if name not in tested}
    body = eliminate(untested | later, body, budget)
    bindings = {name: roll for name, roll in bindings.items() if name in tested}
    return Plan(bindings, [Term("case", (fails, body), None, Kind(rolls=True))], budget).block(at)


class Plan:
    """Rolls that are still to be made, and the outputs that read them."""

    def __init__(
        self,
        bindings: Bindings,
        outputs: Sequence[Term],
        budget: dx.Budget,
        *,
        is_divisible: bool = False,
    ) -> None:
        self.bindings, self.outputs = gathered(bindings, outputs)
        self._budget = budget
        self._is_divisible, self._has_begun = is_divisible, False
        self._answered: dict[Variable, list[tuple[Term, Term]]] = {}
        """For a pool that is asked in instalments, each question so far and its answer."""

    def block(self, given_at: dx.Expr | None = None) -> Term:
        self.settle()
        inputs = self.forget()
        steps = self.steps()
        fails, body = self.outputs[0].args if given_at else (None, self.outputs[0])
        parts = [body, *(t for step in steps for t in (step.roll, *step.kept.values()))]
        rolls, can_fail = any(t.random for t in parts), any(t.can_fail for t in parts)
        kind = Kind(rolls or bool(given_at), can_fail or bool(given_at), body.is_pool)
        return Term(
            "block", inputs.values(), Block(list(inputs), steps, body, fails), kind, given_at
        )

    def steps(self) -> list[Step]:
        """Make every roll. The outputs then read only what the last step keeps."""
        steps = []
        self.settle()
        while self.bindings:
            variable, roll = self._next()
            self._has_begun = True
            self.settle()
            steps.append(Step(variable, roll, self.forget()))
        return steps

    def forget(self) -> Bindings:
        """Return all that need be known of the rolls so far, and read only that from now on."""
        hoist = Hoisting(self.bindings.keys())
        self.bindings = {name: hoist(roll) for name, roll in self.bindings.items()}
        self.outputs = list(map(hoist, self.outputs))
        for answered in self._answered.values():
            answered[:] = [(hoist(ask), hoist(answer)) for ask, answer in answered]
        return hoist.bindings

    def _terms(self) -> list[Term]:
        return [*self.bindings.values(), *self.outputs]

    def _rewrite(self, values: dict[Term, Term], reading: Iterable[Variable]) -> None:
        read = list(reading)
        self.bindings = {name: t.replaced(values, read) for name, t in self.bindings.items()}
        self.outputs = [term.replaced(values, read) for term in self.outputs]

    def settle(self) -> None:
        """Move each roll as far in as it can go."""
        while self.bindings:
            self._budget.spend(
                _UNITS_PER_TERM
                * (len(self.bindings) + sum(len(term.args) for term in self.outputs))
            )
            self._drop_unused()
            before = len(self.bindings)
            self._move_inward()
            if not self._ask_alone() and not self._split() and len(self.bindings) == before:
                return

    def _drop_unused(self) -> None:
        read = set().union(*(term.reads for term in self.outputs))
        read.update(
            v for each in self._answered.values() for pair in each for t in pair for v in t.reads
        )
        for name, roll in reversed(list(self.bindings.items())):
            if name in read or roll.can_fail:  # An unused name is still refused for its faults.
                read |= roll.reads
                if name not in read and roll.is_pool and not _gives_row(roll):
                    self.bindings[name] = questions.total(
                        roll, self._budget, (questions.View("size"),)
                    )
            else:
                del self.bindings[name]

    def _move_inward(self) -> None:
        body = self.outputs[0] if self._is_divisible else ZERO
        if isinstance(body, Variable) and self._is_movable(body):
            self.outputs[0] = self.bindings.pop(body)
            return
        owners = self._owners()
        moved: dict[_Owner, Bindings] = {}
        for name, roll in self.bindings.items():
            if name in moved and roll.op == "loop":  # One chain then serves every start.
                chain = roll.data.after(moved.pop(name), roll.args, self._budget)
                roll = Term("loop", chain.start.parameters, chain, roll.kind, roll.at)
            elif name in moved:
                roll = eliminate(moved.pop(name), roll, self._budget)
            moved.setdefault(owners[name], {})[name] = roll
        self.bindings = moved.pop(None, {})
        if moved:
            args = (eliminate(moved.get(p, {}), a, self._budget) for p, a in enumerate(body.args))
            self.outputs[0] = body.with_args(args)

    def _is_movable(self, name: Variable) -> bool:
        is_read = any(name in roll.reads for roll in self.bindings.values())
        return name in self.bindings and name not in self._answered and not is_read

    def _owners(self) -> dict[Variable, _Owner]:
        """Return where each roll can be made. What a pool is asked with stays beside that pool."""
        pinned = set(self._answered)
        while True:
            owners = self._owners_given(pinned)
            pools = {name for name, owner in owners.items() if owner is None and not name.is_listed}
            asks = (part for term in self._terms() for part in term.walk(pools))
            feeding = {
                name
                for ask in asks
                if questions.subject(ask) in pools
                for number in ask.args[1:]
                for name in number.reads
                if owners.get(name) is not None
            }
            if not feeding:
                return owners
            pinned |= feeding

    def _owners_given(self, pinned: set[Variable]) -> dict[Variable, _Owner]:
        body = self.outputs[0] if self._is_divisible else ZERO
        users: dict[Variable, set[_Owner]] = {name: {None} for name in pinned}
        depths: Counter[Variable] = Counter()
        places = enumerate(body.args) if body.args else None
        for user, term in places or [(None, output) for output in self.outputs]:
            for name in term.reads:
                users.setdefault(name, set()).add(user)
                depths[name] = max(depths[name], term.depth)
        owners: dict[Variable, _Owner] = {}
        for name, roll in reversed(self.bindings.items()):
            first, *others = users.get(name) or [None]
            slot = body.slot(first) if isinstance(first, int) else Slot.ONCE
            fits = slot is Slot.ONCE or (slot is Slot.MAYBE and not roll.can_fail)
            if isinstance(first, Variable):
                fits &= _can_take(self.bindings[first], name)
            if isinstance(first, int) and body.op == "ask":
                fits &= not ((_gives_row(roll) and roll.is_pool) or body.args[first].op == "hands")
            owner = first if fits and not others and depths[name] + roll.depth < _DEEPEST else None
            owners[name] = owner
            for read in roll.reads:
                users.setdefault(read, set()).add(name if owner is None else owner)
                depths[read] = max(depths[read], roll.depth + (owner is not None) * depths[name])
        return owners

    def _split(self) -> bool:
        """Group the arguments of a sum, say, by the rolls that tie them together."""
        body = self.outputs[0] if self._is_divisible else ZERO
        if not (self.bindings and body.op in ASSOCIATIVE):
            return False
        leaders: dict[object, object] = {}

        def leader(each: object) -> object:
            while (above := leaders.setdefault(each, each)) != each:
                leaders[each] = each = leaders[above]
            return each

        numbered: list[tuple[object, Term]] = [*enumerate(body.args), *self.bindings.items()]
        for key, term in numbered:
            for name in term.reads & self.bindings.keys():
                leaders[leader(name)] = leader(key)
        groups: dict[object, list[int]] = {}
        for place in range(len(body.args)):
            groups.setdefault(leader(place), []).append(place)
        tied = [places for places in groups.values() if 1 < len(places) < len(body.args)]
        if self._has_begun and len(tied) == 1:  # A chain of factors stays one block, and flat.
            return False
        if tied:
            self.outputs[0] = forms.regrouped(body, [(p, forms.part_of(body, p)) for p in tied])
        return bool(tied)

    def _ask_alone(self) -> bool:
        """Name the answer in place of a pool that is asked one thing, or one sum of totals."""
        for pool in [name for name in self.bindings if not name.is_listed]:
            if pool in self._answered or _gives_row(self.bindings[pool]):
                continue
            self.bindings = {name: _summed(t, pool) for name, t in self.bindings.items()}
            self.outputs = [_summed(term, pool) for term in self.outputs]
            asks, is_listed = self._asks(pool)
            if is_listed or len(asks) != 1 or not questions.is_total(asks[0]):
                continue
            if all(map(self._is_ready, asks[0].args[1:])):
                roll = questions.asked_together(self.bindings[pool], asks, [], "number")
                answer, pairs = Variable(width=forms.width(roll)), self.bindings.items()
                self.bindings = dict((answer, roll) if n is pool else (n, t) for n, t in pairs)
                self._rewrite({asks[0]: answer}, [pool])
                return True
        return False

    def _asks(self, pool: Variable) -> tuple[list[Term], bool]:
        """Return the questions of a pool, and whether anything else needs its dice."""
        asks, is_listed = questions.put_to(pool, self._terms())
        self._budget.spend(len(self.bindings) + 3 * len(asks))
        return asks, is_listed

    def _is_ready(self, number: Term) -> bool:
        return not number.can_fail and number.reads.isdisjoint(self.bindings)

    def _next(self) -> tuple[Variable, Term]:
        """Take the cheapest roll that can be made now."""
        ready = [n for n, roll in self.bindings.items() if roll.reads.isdisjoint(self.bindings)]
        factors: dict[Variable, list[frozenset[Variable]]] = {}
        for each in (each for term in self._terms() for each in self._factors(term)):
            for variable in each:
                factors.setdefault(variable, []).append(each)
        self._budget.spend(4 * len(factors) + 8 * len(ready))
        name = min(ready, key=lambda each: self._price(each, factors)) if ready[1:] else ready[0]
        asks, urgency = self._askable(name)
        roll = self.bindings[name]
        answered = self._answered.pop(name, [])
        before, known = [ask for ask, _ in answered], [answer for _, answer in answered]
        if not asks:
            del self.bindings[name]
            return name, questions.asked_together(roll, before, known, "dice") if known else roll
        row = Variable(width=name.width)
        answers = [item(row, place) for place in range(len(asks))]
        self._rewrite(dict(zip(asks, answers, strict=True)), [name])
        if urgency:
            self._answered[name] = [*answered, *zip(asks, answers, strict=True)]
        else:
            del self.bindings[name]
        return row, questions.asked_together(roll, [*before, *asks], known, "row")

    def _askable(self, name: Variable) -> tuple[list[Term], int]:
        """Return what a roll can be asked now, and how much better it is to wait."""
        if name.is_listed or not self.bindings[name].random:
            return [], 0
        asks, is_listed = self._asks(name)
        ready = [ask for ask in asks if all(map(self._is_ready, ask.args[1:]))]
        if is_listed or len(ready) == len(asks):
            return [] if is_listed else ready, 0
        return ready, 1 if ready else 2

    def _price(
        self, name: Variable, factors: Mapping[Variable, Sequence[frozenset[Variable]]]
    ) -> tuple[int, float]:
        """Return the bits that a roll adds to what is known, for each factor that it advances."""
        if not self.bindings[name].random:
            return -1, 0
        own = factors.get(name, ())
        freed = [
            variable
            for variable in frozenset().union(*own)
            if all(self.bindings.keys().isdisjoint(each - {name}) for each in factors[variable])
        ]
        bits = log2(1 + name.width) - sum(log2(1 + each.width) for each in freed)
        return self._askable(name)[1], bits / (1 + len(own))

    def _factors(self, term: Term) -> Iterator[frozenset[Variable]]:
        """Yield the sets of variables that must be known at one time."""
        for part in term.walk(set(self.bindings)):
            if part.op not in ASSOCIATIVE and 1 < len(part.reads) <= _WIDEST_FACTOR:
                yield part.reads


def _gives_row(roll: Term) -> bool:
    return roll.op in ("loop", "hands") or (roll.op == "deal" and len(roll.args) > 3)


def _can_take(roll: Term, name: Variable) -> bool:
    """Hands are found among the bindings, so they stay. A loop takes what only starts it."""
    if roll.op == "loop":
        return not any(name in arg.reads for arg in compress(roll.args, roll.data.carried))
    return not _gives_row(roll)


def _summed(term: Term, pool: Variable) -> Term:
    """Return a term in which the totals of a pool that are added up are one question."""
    if pool not in term.reads or not term.args:
        return term
    term = term.with_args(_summed(arg, pool) for arg in term.args)
    places = [
        place
        for place, arg in enumerate(term.args if term.op == "sum" else ())
        if questions.subject(arg) is pool and questions.is_total(arg) and arg.args[0] is pool
    ]
    if len(places) < 2:
        return term
    return forms.regrouped(term, [(places, questions.as_one_question(forms.part_of(term, places)))])
