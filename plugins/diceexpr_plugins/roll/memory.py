"""Keeping what a solver found for a tree from one roll to the next, at the same price each time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast

import diceexpr as dx

_Found = TypeVar("_Found")


class _Attempt(NamedTuple):
    found: Any
    work: int
    functions: list[object]
    """What the tree's calls meant: a name may be one thing to one engine, and not to the next."""


@dataclass
class _Memo:
    attempt: _Attempt | None = None


@lru_cache(maxsize=16)
def _shared_memo(*key: object) -> _Memo:
    return _Memo()


def remembered(
    find: Callable[[dx.Expr, dx.Engine], _Found], expr: dx.Expr, engine: dx.Engine
) -> _Found:
    memo, budget = _shared_memo(find, expr, engine.limits), engine.budget
    called = [node.name for node in expr.walk() if isinstance(node, dx.Call)]
    functions: list[object] = list(map(engine.provided("function").get, called)) if called else []
    if (attempt := memo.attempt) and attempt.functions == functions:
        budget.spend(attempt.work)  # A verdict must not depend on what was rolled before.
        return cast(_Found, attempt.found)
    work_before = budget.work_left
    found = find(expr, engine)
    memo.attempt = _Attempt(found, work_before - budget.work_left, functions)
    return found
