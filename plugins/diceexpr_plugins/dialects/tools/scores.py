"""The total of a pool in which some dice count as something other than their face."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from diceexpr_plugins.dialects.tools.terms import Term, Test

FACE, MINUS_FACE = "face", "-face"


class Score(NamedTuple):
    """What the dice that pass a test count as: a number, a name, `FACE` or `MINUS_FACE`."""

    test: Test | None
    """None passes every die."""
    value: int | str


def total(term: Term, scores: Sequence[Score]) -> tuple[Term, str]:
    """Return a term and its total, where each die counts as the last score that it passes."""
    start = max((nth for nth, score in enumerate(scores) if score.test is None), default=-1)
    base = scores[start].value if start >= 0 else FACE
    rules = [(test, value) for test, value in scores[start + 1 :] if test]
    if base == 0 and len(rules) == 1 and rules[0][1] == 1:
        return term, f"count({term.pool}, {rules[0][0]})"
    numbers = [base, *(number for test, value in rules for number in (test.number, value))]
    if all(isinstance(each, int) or each in (FACE, MINUS_FACE) for each in numbers):
        return _by_stretches(term, base, rules)
    score = str(base)
    for test, value in rules:
        score = f"if face {test.operator} {test.number} then {value} else {score}"
    return term, over_faces(term, f"({score})")


def over_faces(term: Term, score: str) -> str:
    """Return the sum of a score, written in terms of `face`, over a term's dice."""
    return f"loop t = 0 for face, alike over {term.pool} next t = t+alike*{score} in t"


def parity_count(term: Term, remainder: int) -> str:
    """Return how many of a term's dice are even (0) or odd (1)."""
    if term.is_dice and not term.modifiers and term.die[1:].isdigit():
        return f"repeat({term.head.removesuffix(term.die)}, 1{term.die}%2 == {remainder})"
    return over_faces(term, f"(face%2 == {remainder})")


def _by_stretches(
    term: Term, base: int | str, rules: Sequence[tuple[Test, int | str]]
) -> tuple[Term, str]:
    """Return a term and its total, as a part for each stretch of faces that score alike."""

    def score(face: int) -> int | str:
        return next((value for test, value in reversed(rules) if test.passes(face)), base)

    term, pool = term.named()
    edges = sorted({int(test.number) + step for test, _ in rules for step in (0, 1)})
    lowest = term.lowest if term.die else min(edges, default=0) - 2  # A group has no floor.
    starts = [face for face in edges if face > lowest and score(face - 1) != score(face)]
    parts: list[tuple[int, str]] = []
    for first, beyond in zip_longest([lowest, *starts], starts):
        tests = [f">={first}"] * (first > lowest or not starts)
        tests += [] if beyond is None else [f"<{beyond}"]
        *others, last = [f"=={first}"] if beyond == first + 1 else tests
        dice = f"only({pool}, {others[0]})" if others else pool
        if isinstance(value := score(first), str):
            parts.append((1 if value == FACE else -1, f"only({dice}, {last})"))
        elif value:
            parts.append((value, f"count({dice}, {last})"))
    parts.sort(key=lambda part: -part[0])
    added = "".join(f"{times:+}*{part}" for times, part in parts)
    return term, added.replace("+1*", "+").replace("-1*", "-") or f"0*{pool}"
