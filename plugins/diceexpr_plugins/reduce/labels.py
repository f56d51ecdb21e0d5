"""The labelled parts of a roll: `20d6[fire]+20d6[cold]+5` has three."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import NamedTuple, cast

import diceexpr as dx
from diceexpr.helpers import abridged, option_text
from diceexpr_plugins._ir.program import compiled
from diceexpr_plugins._ir.terms import Term
from diceexpr_plugins._rules.nodes import sum_of, unlabelled, with_roles
from diceexpr_plugins.reduce import wording

_UNITS_PER_TERM = 20
_UNITS_PER_NODE = 8


class Part(NamedTuple):
    """A roll that is independent of the other parts, and its labels, innermost first."""

    roll: dx.Expr
    labels: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return abridged(" ".join(self.labels), 30) if self.labels else "the rest"

    def labelled(self, roll: dx.Expr) -> dx.Expr:
        return reduce(dx.Label, self.labels, roll)


def noting_merges(expr: dx.Expr, answers: Iterable[dx.Candidate]) -> Iterator[dx.Candidate]:
    """Yield the answers, with a note on each that adds up what the input's labels keep apart."""
    labels = _labels_in(expr)
    merges = len(labels) > 1 or (labels and _has_unlabelled_dice(expr))
    for answer in answers:
        if merges and answer.expr != expr:
            answer = replace(answer, notes=(*answer.notes, wording.merged(labels)))
        yield answer


def parts_of(expr: dx.Expr, budget: dx.Budget) -> list[Part]:
    """Return parts that add up to the roll, one for each label, in the order written."""
    groups: dict[tuple[str, ...], list[Part]] = {}
    for term in _terms(expr.rewrite(lambda node: _inlined(node, budget)), budget):
        groups.setdefault(tuple(map(_folded, term.labels)), []).append(term)
    return [Part(sum_of(term.roll for term in terms), terms[0].labels) for terms in groups.values()]


def _inlined(node: dx.Expr, budget: dx.Budget) -> dx.Expr:
    """Put the values that are plain, or rolled in only one place, where their names are."""
    if not isinstance(node, dx.Let) or node.given:
        return node.body if isinstance(node, dx.Expansion) else node
    body = node.body
    for name, value in reversed(node.bindings):
        budget.spend(_UNITS_PER_NODE * sum(1 for _ in body.walk()))
        if isinstance(value, dx.Number | dx.Word | dx.Name) or _uses(name, body) == 1:
            body = body.bind(**{name: value}).rewrite(_fixed)
        else:
            body = replace(node, bindings=((name, value),), body=body)
    return body


def _fixed(node: dx.Expr) -> dx.Expr | None:
    """Return plain dice for those whose computed numbers have become literals."""
    if isinstance(node, dx.Computed):
        values = [each.value for each in node.numbers if isinstance(each, dx.Number)]
        with suppress(dx.DiceValueError):  # It may be in a branch that is never reached.
            return node.fixed(values) if len(values) == len(node.numbers) else None
    return None


def _uses(name: str, node: dx.Expr) -> int:
    """Count the uses of a name. One that may not be reached exactly once counts as several."""
    if node == dx.Name(name):
        return 1
    numbers = node.numbers if isinstance(node, dx.Computed) else ()  # These may not roll.
    return sum(
        _uses(name, child) * (2 if child in numbers or role.runs != "once" else 1)
        for child, role in with_roles(node)
    )


def _terms(node: dx.Expr, budget: dx.Budget) -> list[Part]:
    budget.spend(sum(1 for _ in node.walk()) + _UNITS_PER_TERM)
    labels = _labels_in(node)
    if not labels:
        return [Part(node)]
    match node:
        case dx.Sum(terms):
            return [part for term in terms for part in _terms(term, budget)]
        case dx.Label(operand, text):
            return [Part(roll, (*inner, text)) for roll, inner in _terms(operand, budget)]
    if (place := _scaled_child(node, budget)) is not None:
        before, after = node.children[:place], node.children[place + 1 :]
        inner = _terms(node.children[place], budget)
        return [Part(node.with_children([*before, roll, *after]), own) for roll, own in inner]
    if len(labels) == 1:
        return [Part(node.rewrite(unlabelled), (labels[0],))]
    raise dx.DiceValueError(
        f"{option_text('by_label', True)} needs labelled parts that are rolled apart and added up, "
        "as in 20d6[fire]+20d6[cold]. Here they depend on one another.",
        at=node,
    )


def _scaled_child(node: dx.Expr, budget: dx.Budget) -> int | None:
    """Return the place of the one child in which a node is linear, if the rest are constants."""
    match node:
        case dx.Negate():
            return 0
        case dx.Repeat(dx.Number(), _, ()):
            return 1
        case dx.Product(factors, operators) if set(operators) <= {"*", "/"}:
            rolled = [at for at, each in enumerate(factors) if not _is_constant(each, budget)]
            if len(rolled) == 1 and ("*", *operators)[rolled[0]] == "*":
                return rolled[0]
    return None


def _is_constant(node: dx.Expr, budget: dx.Budget) -> bool:
    return cast(Term, compiled(node, budget).root).op == "constant"


def _labels_in(expr: dx.Expr) -> list[str]:
    texts = [node.text for node in expr.walk() if isinstance(node, dx.Label)]
    return list({_folded(text): text for text in texts}.values())


def _folded(label: str) -> str:
    return label.strip().casefold()


def _has_unlabelled_dice(expr: dx.Expr) -> bool:
    """Say whether dice are added to the labelled ones. A test that they hang on is no part."""
    while isinstance(expr, dx.Expansion):
        expr = expr.body
    terms = expr.terms if isinstance(expr, dx.Sum) else ()
    bare = (node for term in terms if not _labels_in(term) for node in term.walk())
    return any(isinstance(node, dx.Dice) for node in bare)
