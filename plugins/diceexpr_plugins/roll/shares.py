"""How much of a number each label accounts for.

A labelled number carries its shares with it, so names, branches and kept dice pass them on with
no rule of their own. The shares of a number always add up to it.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._rules.arithmetic import calculate
from diceexpr_plugins.roll.costs import holding_units
from diceexpr_plugins.roll.record import Value

Shares = dict[tuple[str, ...], Exact]
"""The amount under each set of labels. Labels may nest, and `()` is what has none."""

_COMMON = 1 << 30
_CHECK_DIE = ((1, 20),)


class Labelled:
    shares: Shares


class _LabelledInt(int, Labelled):
    pass


class _LabelledFraction(Fraction, Labelled):
    pass


def bare(value: Value) -> Value:
    """Return a value without its labels."""
    if not isinstance(value, Labelled):
        return value
    return int(value) if isinstance(value, int) else Fraction(value)  # type: ignore[call-overload]


def shares_of(number: Exact) -> Shares:
    return number.shares if isinstance(number, Labelled) else {(): number}


def shared(
    number: Exact, parts: Iterable[tuple[tuple[str, ...], Exact]], budget: dx.Budget
) -> Exact:
    """Return a number that carries the parts that it is the sum of."""
    shares: Shares = {}
    for labels, amount in parts:
        budget.spend(len(labels) + holding_units(amount))
        if labels in shares:
            amount = calculate("+", shares[labels], amount, budget)
        shares[labels] = amount
    return _carrying(number, shares)


def _carrying(number: Exact, shares: Shares) -> Exact:
    carrier = _LabelledInt(number) if isinstance(number, int) else _LabelledFraction(number)
    carrier.shares = shares
    return carrier


def with_label(values: list[Value], label: str, budget: dx.Budget) -> list[Value]:
    """Return a pool with all its numbers under one more label."""

    def labelled(value: Value) -> Value:
        if type(value) is int and abs(value) < _COMMON:
            return _wholly(value, label)
        if isinstance(value, str | dict):
            return value
        parts = ((_joined(old, (label,)), n) for old, n in shares_of(value).items())
        return shared(value, parts, budget)

    budget.spend(len(values))
    return list(map(labelled, values))


@lru_cache(maxsize=256)  # Dice that are alike share one object, so a million stay small.
def _wholly(number: int, label: str) -> Exact:
    return _carrying(number, {(label,): number})


def labelled_like(model: Value, number: Exact, budget: dx.Budget) -> Exact:
    """Return a number that takes another's place, under its labels if it has only one set."""
    if isinstance(model, Labelled) and len(model.shares) == 1:
        return shared(number, [(labels, bare(number)) for labels in model.shares], budget)
    return number


def mapped(number: Exact, function: Callable[[Exact], Exact], budget: dx.Budget) -> Exact:
    """Return a number scaled or rounded, and its shares with it.

    It is their running total that is mapped, so that rounded shares still add up.
    """
    if not isinstance(number, Labelled):
        return function(number)
    parts = []
    running: Exact = 0
    result: Exact = 0
    for labels, amount in number.shares.items():
        running = calculate("+", running, amount, budget)
        before, result = result, function(running)
        parts.append((labels, calculate("+", result, -before, budget)))
    return shared(result, parts, budget)


def product(symbol: str, left: Exact, right: Exact, budget: dx.Budget) -> Exact:
    """Return `left * right`, or the like. A label on a multiplier covers what it multiplies."""
    result = calculate(symbol, left, right, budget)
    if symbol == "%" or not (isinstance(left, Labelled) or isinstance(right, Labelled)):
        return result
    lefts, rights = shares_of(left), shares_of(right)
    if symbol != "*":
        lefts = shares_of(mapped(left, lambda n: calculate(symbol, n, right, budget), budget))
        rights = shares_of(labelled_like(right, 1, budget))
    parts = (
        (_joined(one, other), calculate("*", amount, factor, budget))
        for one, amount in lefts.items()
        for other, factor in rights.items()
    )
    return shared(result, parts, budget)


def _joined(labels: tuple[str, ...], more: tuple[str, ...]) -> tuple[str, ...]:
    return labels + tuple(label for label in more if label not in labels)


def label_totals(shares: Shares) -> dict[str, Exact]:
    """Return the total of each label, under its first spelling: `Fire` and `fire` are one."""
    spellings: dict[str, str] = {}
    totals: dict[str, Exact] = {}
    for labels, amount in shares.items():
        firsts = (spellings.setdefault(each.casefold(), each) for each in map(str.strip, labels))
        for label in dict.fromkeys(firsts):
            totals[label] = totals.get(label, 0) + amount
    return totals


def implied_labels(terms: Sequence[dx.Expr]) -> dict[int, str]:
    """Return the label that each term of a sum takes from a later one, by its place.

    `2d8+4[piercing]` is all piercing, as a stat block means it: the label of a constant reaches
    back to the dice that it modifies. After a d20 it only names a bonus, as in `1d20+4[str]`.
    """
    implied: dict[int, str] = {}
    dice = None  # The place of the last dice, while no label has come since.
    for place, term in enumerate(terms):
        term = term.operand if isinstance(term, dx.Negate) else term
        thrown = [node for node in term.walk() if isinstance(node, dx.Dice | dx.Computed)]
        if isinstance(term, dx.Label) and not thrown and dice is not None:
            implied |= dict.fromkeys(range(dice, place), term.text)
        is_check = any(isinstance(n, dx.Dice) and n.die.runs == _CHECK_DIE for n in thrown)
        if is_check or any(isinstance(node, dx.Label) for node in term.walk()):
            dice = None
        elif thrown:
            dice = place
    return implied
