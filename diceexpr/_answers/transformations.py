"""Answers from a transformer."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import cast

from diceexpr._answers.answer import Answer, Candidates
from diceexpr._answers.plain import plain_fields
from diceexpr._answers.questions import Input
from diceexpr._answers.request import Solver
from diceexpr._engine.engine import Engine
from diceexpr._errors import DiceError
from diceexpr._results.candidate import Candidate
from diceexpr._results.outcomes import Odds
from diceexpr._tree import Expr

_KEPT = 12  # A chart has room for no more, and a stream can be endless.


def transforming(
    engine: Engine, name: str, options: Mapping[str, object], most: int | None
) -> Solver:
    """Return a solver that finds `most` candidates, or with None all of them."""

    def found(answer: Answer, original: Expr, first: list[Candidate]) -> Iterator[Candidate]:
        candidates = engine.transform(original, name, **options)
        for each in islice(candidates, most and min(most, sys.maxsize)):
            with engine._guarding("transformer", name):
                answer._note(map(str, each.notes))
                safe = replace(each, comment=str(each.comment), details=plain_fields(each.details))
            first += [safe] if len(first) < _KEPT else []
            yield safe

    def odds(expr: Expr) -> Odds | None:
        try:
            return cast(Odds, engine.evaluate(expr))
        except DiceError:
            return None

    def solve(answer: Answer, expr: Expr) -> Candidates:
        first: list[Candidate] = []
        return Candidates(answer._stream(found(answer, expr, first)), first, odds)

    return solve


def joined(engine: Engine, name: str, lines: Iterable[Input]) -> Iterator[Input]:
    """Yield inputs, with each run of lines that a transformer takes for parts of one as one."""
    is_part = engine._registry.find("transformer", name).item.is_part
    whole: Input | None = None
    for line in lines:
        verdict = False
        if is_part and len(line.text) <= engine.limits.length and "\n" not in line.text:
            # If the plugin fails on a line, its reader gets that line alone.
            with suppress(DiceError), engine._guarding("transformer", name):
                verdict = is_part(line.text)
        if whole and verdict is not False:
            is_refused = len(whole.text) > engine.limits.length
            whole = whole if is_refused else whole._replace(text=f"{whole.text}\n{line.text}")
            continue
        yield from [whole] if whole else []
        whole = line if verdict else None
        yield from [] if verdict else [line]
    yield from [whole] if whole else []
