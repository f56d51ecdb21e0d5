"""What is asked of pools, in a form that lets many questions be put to one roll."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

import diceexpr as dx
from diceexpr.helpers import Exact
from diceexpr_plugins._ir import forms
from diceexpr_plugins._ir.terms import PARTIAL, PLAIN, POOL, Kind, Term, Variable, applied
from diceexpr_plugins._rules.arithmetic import as_rank
from diceexpr_plugins._rules.chains import dice_in, selections, window


class View(NamedTuple):
    """One thing that is done to the dice of a pool, given so many numbers."""

    action: Literal["modify", "only", "rank", "count", "size"]
    data: Any = None
    """Modifiers or a `Computed`; a function from a number to a score; or the node to blame."""
    numbers: int = 0

    @property
    def can_fail(self) -> bool:
        return bool(
            self.data if self.action == "rank" else self.action == "modify" and self.numbers
        )

    @property
    def selects(self) -> bool:
        is_modifier = self.action == "modify"
        return self.action == "rank" or (
            is_modifier and bool(self.numbers or selections(self.data))
        )


class Total(NamedTuple):
    """A multiple of the total that is left after some views."""

    factor: Exact
    views: tuple[View, ...]


class Pass(NamedTuple):
    """A `for` loop. Its numbers are its first state, and then its inputs."""

    state: tuple[Variable, ...]
    names: tuple[Variable, ...]
    """The face, and its count in each pool."""
    inputs: tuple[Variable, ...]
    step: Term
    """It gives the next state, as a row."""


class Folding(NamedTuple):
    """A fold over the dice that pass some `only` views."""

    fold: str | dx.Fold | Pass
    """A plugin's function of a pool, by its name; one of the solver's; or a `for` loop."""
    views: tuple[View, ...]
    numbers: int


class Question(NamedTuple):
    """A fold, or a sum of totals."""

    asked: Folding | tuple[Total, ...]
    hands: tuple[tuple[int, ...], ...] | None = None
    """For each pool that it is of, the hands that make that up. None is each hand by itself."""


class Asking(NamedTuple):
    """Questions of one roll. The last arguments are the answers to the first, if those are `known`.

    The others are then answered for the rolls that gave those answers.
    """

    questions: tuple[Question, ...]
    known: int = 0
    gives: Literal["number", "row", "dice"] = "number"

    @property
    def rolls(self) -> bool:
        """Whether it is a `for` loop whose step rolls dice. Such a question is asked alone."""
        fold = getattr(self.questions[0].asked, "fold", None)
        return isinstance(fold, Pass) and fold.step.random

    @property
    def is_of_several(self) -> bool:
        """Whether it is a `for` loop over several pools."""
        fold = getattr(self.questions[0].asked, "fold", None) if self.gives == "number" else None
        return isinstance(fold, Pass) and len(fold.names) > 2


TOTAL = Asking((Question((Total(1, ()),)),))


def viewed(pool: Term, view: View, numbers: Sequence[Term] = ()) -> Term:
    return Term("view", (pool, *numbers), view, Kind(can_fail=view.can_fail, is_pool=True))


def joined(pools: Sequence[Term]) -> Term:
    every = [each for pool in pools for each in members(pool)]
    return every[0] if len(every) == 1 else Term("join", every, None, POOL)


def one(number: Term) -> Term:
    return Term("one", [number], None, POOL)


def members(pool: Term) -> Sequence[Term]:
    return pool.args if pool.op == "join" else [pool]


def _parts(ask: Term) -> list[Sequence[Term]]:
    """Return the members of each pool that a question is of."""
    pool = ask.args[0]
    return list(map(members, pool.args if pool.op == "hands" else [pool]))


def subject(term: Term) -> Variable | None:
    """Return the named roll that a term is a question of, if it is one."""
    if term.op != "ask" or term.kind.can_fail or len(term.args[0].reads) != 1:
        return None
    (roll,), pool = term.args[0].reads, term.args[0]
    are_hands = all(each.op == "item" and each.args[0] is roll for p in _parts(term) for each in p)
    return roll if not roll.is_listed and (pool is roll or are_hands) else None


def put_to(roll: Variable, terms: Iterable[Term]) -> tuple[list[Term], bool]:
    """Return the questions of a roll, and whether anything else needs its dice."""
    parts = [part for term in terms for part in term.walk({roll})]
    asks = [part for part in parts if subject(part) is roll]
    asked = sum(len(part) for ask in asks for part in _parts(ask))
    return list(dict.fromkeys(asks)), sum(part is roll for part in parts) > asked


def fewest(pool: Term) -> int:
    """Return the dice that a pool is sure to have."""
    match pool.op:
        case "variable":
            return pool.fewest if isinstance(pool, Variable) else 0
        case "one":
            return 1
        case "join":
            return sum(map(fewest, pool.args))
        case "dice" | "copies" | "deal":
            count = pool.args[-1 if pool.op == "deal" else 0]
            if count.op != "constant" or (pool.op == "dice" and len(pool.args) > 1):
                return 0
            chosen = selections(pool.data[1]) if pool.op == "dice" else ()
            return dice_in(window(max(int(count.data), 0), chosen))
        case "view" if pool.data.action == "modify" and not pool.data.numbers:
            return dice_in(window(fewest(pool.args[0]), selections(pool.data.data)))
    return 0


def _peeled(
    pool: Term, views: tuple[View, ...], numbers: Sequence[Term], fits: Callable[..., bool]
) -> tuple[Term, tuple[View, ...], Sequence[Term]]:
    """Move views from a pool into a question, outermost first, for as long as they fit."""
    while pool.op == "view" and fits(pool.data, views):
        pool, views, numbers = pool.args[0], (pool.data, *views), (*pool.args[1:], *numbers)
    return pool, views, numbers


def _fits_total(inner: View, outer: Sequence[View]) -> bool:
    # A total counts ranks among all the dice, so it cannot keep some of those that passed.
    return inner.action != "only" or not any(view.selects for view in outer)


def total(
    pool: Term, budget: dx.Budget, views: tuple[View, ...] = (), numbers: Sequence[Term] = ()
) -> Term:
    """Return the total of a pool after some views, asked of each named roll in it apart."""
    pool, views, numbers = _peeled(pool, views, numbers, _fits_total)
    is_additive = not any(view.selects for view in views)
    if pool.op == "one" and not views:
        return pool.args[0]
    if pool.op == "join" and is_additive and (pool.reads or not views):
        return forms.linear([(1, total(m, budget, views, numbers)) for m in pool.args], budget)
    if pool.op == "case" and (pool.reads or not views):
        return forms.case(pool.args[0], [total(m, budget, views, numbers) for m in pool.args[1:]])
    asking = Asking((Question((Total(1, views),)),)) if views else TOTAL
    return _ask(pool, numbers, asking, can_fail=any(view.can_fail for view in views))


def _ask(pool: Term, numbers: Sequence[Term], asking: Asking, *, can_fail: bool) -> Term:
    """A named pool is asked whichever branch is taken, so a refusal waits until it is used."""
    if can_fail and not pool.random:
        return applied(raised, [Term("ask", (pool, *numbers), asking)], can_fail=True)
    return Term("ask", (pool, *numbers), asking, PARTIAL if can_fail else PLAIN)


def ranked(pool: Term, rank: Term, node: dx.Nth | dx.Extreme, budget: dx.Budget) -> Term:
    """Return one die of a pool, counted from the top, or for `min` from the bottom."""
    lowest = isinstance(node, dx.Extreme) and node.which == "min"
    views = (View("modify", (dx.Select("kl", 1),)),) * lowest
    is_sure = rank.op == "constant" and type(rank.data) is int and 1 <= rank.data <= fewest(pool)
    if pool.random and not is_sure:
        return total(pool, budget, (*views, View("rank", node, 1)), [rank])
    if pool.op == "view" and pool.data.action == "only":
        die = folded(pool, _LOWEST if lowest else _NTH, [rank])
    elif lowest:
        die = total(pool, budget, views)
    else:
        die = total(pool, budget, (View("rank", None, 1),), [rank])
    if is_sure:
        return die
    size = total(pool, budget, (View("size"),))
    return applied(partial(_checked_rank, node), [die, rank, size], can_fail=True)


def _nth_step(
    state: tuple[int, Exact], face: Exact, count: int, rank: Exact
) -> tuple[Exact, Exact]:
    seen = state[0]
    return state if seen >= rank else (rank, face) if seen + count >= rank else (seen + count, 0)


_NTH = dx.Fold("nth_of_only", (0, 0), _nth_step, lambda state, _rank: state[1])
_LOWEST = dx.Fold(
    "min_of_only", 0, lambda _, face, _count, _rank: face, lambda face, _rank: face, most=1
)


def _checked_rank(node: dx.Nth | dx.Extreme, die: Exact, rank: Exact, size: int) -> Exact:
    as_rank(rank, size, node)
    return die


def folded(pool: Term, fold: str | dx.Fold | Pass, numbers: Sequence[Term]) -> Term:
    inner, views, every = _peeled(pool, (), numbers, lambda view, _: view.action == "only")
    asking = Asking((Question(Folding(fold, views, len(numbers))),))
    if asking.rolls:
        return Term("ask", (inner, *every), asking, Kind(rolls=True, can_fail=True))
    return _ask(inner, every, asking, can_fail=True)


def is_check(term: Term) -> bool:
    """Say whether an `apply` only refuses its first argument, or else gives it."""
    return getattr(term.data, "func", term.data) in (raised, _checked_rank)


def raised(answer: Any) -> Any:
    if isinstance(answer, dx.DiceError):
        raise answer
    return answer


def as_one_question(term: Term) -> Term:
    """Return a sum of totals of one hand as a single question."""
    parts, _ = forms.addends(term)
    totals = tuple(
        Total(factor * each.factor, each.views)
        for factor, part in parts
        for each in part.data.questions[0].asked
    )
    numbers = [number for _, part in parts for number in part.args[1:]]
    return Term("ask", (parts[0][1].args[0], *numbers), Asking((Question(totals),)))


def is_total(term: Term) -> bool:
    """Say whether a question is a sum of totals that is sure to have an answer."""
    asked = term.data.questions[0].asked
    return not isinstance(asked, Folding) and not any(v.can_fail for t in asked for v in t.views)


def asked_together(
    roll: Term, asks: Sequence[Term], known: Sequence[Term], gives: Literal["number", "row", "dice"]
) -> Term:
    """Return what one roll gives, when the answers to the first questions are `known`."""
    questions = tuple(ask.data.questions[0]._replace(hands=_hands(ask)) for ask in asks)
    numbers = [number for ask in asks for number in ask.args[1:]]
    return Term("ask", (roll, *numbers, *known), Asking(questions, len(known), gives))


def _hands(ask: Term) -> tuple[tuple[int, ...], ...] | None:
    if isinstance(ask.args[0], Variable):
        return None
    return tuple(tuple(hand.data for hand in part) for part in _parts(ask))
