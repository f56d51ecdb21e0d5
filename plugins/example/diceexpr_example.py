"""Outcome bands, matching dice, advantage, tidy sums and die codes for diceexpr."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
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


def add_pairs(pairs: int, face: int | Fraction, count: int) -> int:
    """Return the pairs so far, after a face that so many dice show."""
    return pairs + count // 2


def adv(roll: dx.Expr) -> dx.Expr:
    """Roll twice, and keep the higher total."""
    return dx.Group((roll, roll), (dx.Select("kh", 1),))


@dx.hookimpl
def diceexpr_functions() -> list[dx.Fold | dx.Macro]:
    return [dx.Fold("pairs", start=0, step=add_pairs), dx.Macro("adv", adv)]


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


def opend6(text: str, engine: dx.Engine) -> dx.Expr:
    """Die codes such as 3D+2, where every die has six sides."""
    code = re.match(r"\s*(?:([0-9]{1,3})D(?:\+([0-9]{1,3}))?)?\s*", text, re.IGNORECASE)
    if not code or not code[1] or code.end() < len(text):
        place = dx.Number(0).at(text, code.end() if code else 0)
        raise dx.DiceSyntaxError("Expected a die code, such as 3D+2.", at=place)
    dice, pips = dx.dice(int(code[1]), 6).at(text, code.start(1)), int(code[2] or 0)
    notes = ("Three pips are usually written as one more die.",) if pips >= 3 else ()
    return replace(dice + pips if pips else dice, notes=notes)


@dx.hookimpl
def diceexpr_dialects() -> list[dx.Dialect]:
    return [dx.Dialect("opend6", opend6)]
