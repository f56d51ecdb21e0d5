"""Arithmetic in normal form: sums are linear forms, and whatever is constant is worked out."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Literal

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._ir.terms import ONE, PARTIAL, PLAIN, POOL, ZERO, Term, constant
from diceexpr_plugins._rules.arithmetic import COMPARISONS, calculate

Addend = tuple[Exact, Term]


def addends(term: Term) -> tuple[list[Addend], Exact]:
    """Return any number as multiples of terms, and a constant."""
    if term.op == "sum":
        return list(zip(term.data[0], term.args, strict=True)), term.data[1]
    return ([], term.data) if term.op == "constant" else ([(1, term)], 0)


def sum_of(parts: Sequence[Addend], offset: Exact = 0) -> Term:
    """Return the sum of addends that need no collecting."""
    if not parts:
        return constant(offset)
    if len(parts) == 1 and parts[0][0] == 1 and not offset:
        return parts[0][1]
    factors, terms = zip(*parts, strict=True)
    return Term("sum", terms, (factors, offset))


def linear(parts: Iterable[Addend], budget: dx.Budget) -> Term:
    """Return a sum with no sums in it, in which `x+2*x` is `3*x`."""
    rolled: list[Addend] = []
    known: dict[Term, Exact] = {}
    total: Exact = 0
    for outer, part in parts:
        inner, offset = addends(part)
        if offset:
            total = calculate("+", total, calculate("*", outer, offset, budget), budget)
        for factor, term in inner:
            factor = factor if outer == 1 else calculate("*", outer, factor, budget)
            if term.random:
                rolled.append((factor, term))
            else:
                known[term] = calculate("+", known.get(term, 0), factor, budget)
    every = [*((factor, term) for term, factor in known.items()), *rolled]
    return sum_of([each for each in every if each[0] or each[1].can_fail], total)


def product(node: dx.Product, factors: Sequence[Term], budget: dx.Budget) -> Term:
    """Return a product, whose constant factors become those of a sum wherever they can."""
    args = [factors[0]]
    blamed: list[dx.Expr] = []
    symbols: list[str] = []

    def so_far() -> Term:
        divisors = [arg for symbol, arg in zip(symbols, args[1:], strict=True) if symbol != "*"]
        is_safe = all(each.op == "constant" and each.data for each in divisors)
        kind = PLAIN if is_safe else PARTIAL
        return Term("product", args, tuple(symbols), kind, tuple(blamed)) if symbols else args[0]

    for symbol, factor, written in zip(node.operators, factors[1:], node.factors[1:], strict=True):
        first = args[0]
        is_number = not symbols and factor.op == "constant" and (factor.data or symbol == "*")
        if is_number and first.op == "constant":
            args = [constant(calculate(symbol, first.data, factor.data, budget))]
        elif is_number and symbol in ("*", "/"):
            by = factor.data if symbol == "*" else Fraction(1, factor.data)
            args = [linear([(by, first)], budget)]
        elif not symbols and symbol == "*" and first.op == "constant":
            args = [linear([(first.data, factor)], budget)]
        else:
            args.append(factor)
            symbols.append(symbol)
            blamed.append(written)
    return so_far()


def compared(left: Term, symbol: str, right: Term, budget: dx.Budget) -> Term:
    if left.op == right.op == "constant":
        return ONE if COMPARISONS[symbol](left.data, right.data) else ZERO
    if left.reads and right.reads and "sum" in (left.op, right.op):
        # One running total then serves both sides.
        left, right = linear([(1, left), (-1, right)], budget), ZERO
    return Term("compare", (left, right), symbol)


def is_test(term: Term) -> bool:
    """Say whether a term is sure to be 0 or 1."""
    if term.op in ("min", "max"):
        return all(map(is_test, term.args))
    return term.op == "compare" or (term.op == "constant" and term.data in (0, 1))


def truth(term: Term, budget: dx.Budget) -> Term:
    return term if is_test(term) else compared(term, "!=", ZERO, budget)


def extreme(which: Literal["min", "max"], terms: Iterable[Term]) -> Term:
    args = [arg for term in terms for arg in (term.args if term.op == which else [term])]
    if numbers := [arg.data for arg in args if arg.op == "constant"]:
        bound = constant(max(numbers) if which == "max" else min(numbers))
        args = [*(arg for arg in args if arg.op != "constant"), bound]
    return Term(which, args) if len(args) > 1 else args[0]


def case(selector: Term, branches: Sequence[Term]) -> Term:
    if selector.op == "constant":
        return branches[int(selector.data)]
    return Term("case", (selector, *branches), None, POOL if branches[0].is_pool else PLAIN)


def logic(word: str, tests: Sequence[Term]) -> Term:
    """Return `and` or `or` of tests. The order matters only where a later one could fail."""
    decisive = ONE if word == "or" else ZERO
    if decisive in tests:
        tests = tests[: tests.index(decisive) + 1]
    if not any(test.can_fail for test in tests[1:]):
        return extreme("max" if word == "or" else "min", tests)
    first, rest = (
        logic(word, half) for half in (tests[: len(tests) // 2], tests[len(tests) // 2 :])
    )
    return case(first, [rest, ONE] if word == "or" else [ZERO, rest])


def part_of(term: Term, places: Sequence[int]) -> Term:
    """Return what some arguments of an associative term come to."""
    if term.op == "sum":
        return sum_of([(term.data[0][place], term.args[place]) for place in places])
    return term.with_args(term.args[p] for p in places) if len(places) > 1 else term.args[places[0]]


def regrouped(term: Term, groups: Iterable[tuple[Sequence[int], Term]]) -> Term:
    """Return an associative term with one argument in place of each group of them."""
    groups = list(groups)
    taken = {place for places, _ in groups for place in places}
    others = [place for place in range(len(term.args)) if place not in taken]
    if term.op == "sum":
        kept = [(term.data[0][place], term.args[place]) for place in others]
        return sum_of([*((1, part) for _, part in groups), *kept], term.data[1])
    args = [*(part for _, part in groups), *(term.args[place] for place in others)]
    return term.with_args(args) if len(args) > 1 else args[0]


def width(term: Term) -> float:
    """Guess how far apart a term's least and greatest totals are. It only orders the work."""
    widths = [getattr(term, "width", 0), *map(width, term.args)]
    match term.op:
        case "compare":
            return 1
        case "sum":
            return sum(widths)
        case "dice" | "copies":
            count = term.args[0].data if term.args[0].op == "constant" else widths[1] + 1
            sides = term.at.die.sides if isinstance(term.at, dx.Dice) else widths[-1] + 6
            return float(min(abs(count) * sides, 10**9))
        case "face" | "deal" | "block" | "loop":
            return 20
    return max(widths)
