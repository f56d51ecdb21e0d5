"""Holding a transformer to its word."""

from fractions import Fraction
from itertools import islice
from typing import Any

from diceexpr._engine.engine import Engine, default_engine
from diceexpr._errors import DiceError, NoSolution
from diceexpr._extensions.kinds import Property
from diceexpr._results.candidate import Candidate
from diceexpr._results.distribution import Distribution
from diceexpr._tree import Expr
from diceexpr.testing._inputs import skipping_valueless

_CANDIDATES = 5
_CUT_TAIL_TOLERANCE = Fraction(1, 10**6)


def check_transformer(
    name: str, expr: Expr | str, /, *, engine: Engine | None = None, **options: Any
) -> list[Candidate]:
    """Assert that the first five answers keep what the transformer `preserves`, and read back.

    Return those answers. Having no solution is no fault, and gives an empty list.
    """
    engine = engine or default_engine()
    original = engine._read(expr, name)
    with skipping_valueless(original, engine):
        try:
            candidates = list(islice(engine.transform(original, name, **options), _CANDIDATES))
        except NoSolution:
            return []
        for candidate in candidates:
            answer = f"{name} turned {original} into {candidate.expr}"
            if not _reads_back(candidate, engine):
                raise AssertionError(f"{answer}, which does not read back with its comment.")
            for kept in engine.provided("transformer")[name].preserves:
                if not _share(kept, original, candidate.expr, engine):
                    raise AssertionError(f"{answer}, which has another {kept}.")
    return candidates


def _reads_back(candidate: Candidate, engine: Engine) -> bool:
    try:
        return engine.parse(f"{candidate.expr}  # {candidate.comment}") == candidate.expr
    except DiceError:
        return False


def _share(kept: Property, first: Expr, second: Expr, engine: Engine) -> bool:
    if kept == "distribution":
        return same_odds(engine.distribution(first), engine.distribution(second))
    one, other = engine.moments(first), engine.moments(second)
    if kept == "range":
        return (one.min, one.max) == (other.min, other.max)
    wanted, found = (one.mean, other.mean) if kept == "mean" else (one.variance, other.variance)
    if wanted is None or found is None:
        return False
    if one.exact and other.exact:
        return wanted == found
    return abs(wanted - found) <= _CUT_TAIL_TOLERANCE * (1 + abs(wanted))


def same_odds(one: Distribution, other: Distribution) -> bool:
    """Compare two tables, each of which may be off by as much as its cut tail."""
    slack = one.truncated + other.truncated
    values = one.counts.keys() | other.counts.keys()
    return all(abs(one.probability(value) - other.probability(value)) <= slack for value in values)
