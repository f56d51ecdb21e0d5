"""Outcome bands, matching dice, advantage and tidy sums for diceexpr."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated

import diceexpr as dx


def bands(
    expr: dx.Expr,
    engine: dx.Engine,
    *,
    weak: Annotated[int, "Lowest total that is a weak hit."] = 7,
    strong: Annotated[int, "Lowest total that is a strong hit."] = 10,
) -> dict[str, Fraction]:
    """Chances of a miss, a weak hit and a strong hit."""
    if strong < weak:
        raise dx.DiceValueError("A strong hit cannot be easier than a weak one.")
    table = engine.distribution(expr)
    hit, strong_hit = table.at_least(weak), table.at_least(strong)
    return {"miss": 1 - hit, "weak_hit": hit - strong_hit, "strong_hit": strong_hit}


@dx.hookimpl
def diceexpr_evaluators() -> list[dx.Evaluator]:
    return [dx.Evaluator("bands", bands)]


def largest_set(dice: tuple[int | Fraction, ...]) -> int:
    """The most dice that show one face."""
    return max(Counter(dice).values(), default=0)


def adv(roll: dx.Expr) -> dx.Expr:
    """Roll twice, and keep the higher total."""
    return dx.Group((roll, roll), (dx.Select("kh", 1),))


@dx.hookimpl
def diceexpr_functions() -> list[dx.PoolFunction | dx.Macro]:
    return [dx.PoolFunction("largest_set", largest_set), dx.Macro("adv", adv)]


def tidy(expr: dx.Expr, engine: dx.Engine) -> Iterator[dx.Candidate]:
    """Gather like dice, and add up the numbers."""
    counts: Counter[dx.Die] = Counter()
    others: list[dx.Expr] = []
    bonus = Fraction(0)
    terms = expr.terms if isinstance(expr, dx.Sum) else (expr,)
    for term in terms:
        match term:
            case dx.Dice(dx.Number(int(count)), die, modifiers=()):
                counts[die] += count
            case dx.Number(value):
                bonus += value
            case dx.Negate(dx.Number(value)):
                bonus -= value
            case _:
                others.append(term)
    kept = [*(dx.Dice(dx.Number(count), die) for die, count in counts.items()), *others]
    if bonus or not kept:
        kept.append(dx.constant(bonus))
    tidied = dx.Sum(tuple(kept)) if len(kept) > 1 else kept[0]
    yield dx.Candidate(tidied, f"terms: {len(terms)} to {len(kept)}", {"terms": len(kept)})


@dx.hookimpl
def diceexpr_transformers() -> list[dx.Transformer]:
    return [dx.Transformer("tidy", tidy, preserves=["distribution"])]
