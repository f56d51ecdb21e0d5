"""The default engine's methods, as functions."""

from collections.abc import Iterator
from typing import Any

from diceexpr._engine.engine import default_engine
from diceexpr._programs.statements import is_plain
from diceexpr._results.candidate import Candidate
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments
from diceexpr._results.roll import Roll
from diceexpr._syntax import parser
from diceexpr._tree import Expr


def parse(text: str, *, dialect: str | None = None) -> Expr:
    """Return the tree of an expression. Its `notes` say how doubtful spellings were taken."""
    if dialect or (isinstance(text, str) and not is_plain(text)):
        return default_engine().parse(text, dialect=dialect)
    # Not through the engine: a plugin may parse while the engine is still importing it.
    return parser.parse(text)


def evaluate(expr: Expr | str, evaluator: str = "distribution", /, **options: Any) -> Any:
    """Return the result of any evaluator, by name."""
    return default_engine().evaluate(expr, evaluator, **options)


def distribution(expr: Expr | str, *, dialect: str | None = None) -> Distribution:
    """Return the exact number of ways to get each outcome."""
    return default_engine().distribution(expr, dialect=dialect)


def moments(expr: Expr | str, *, dialect: str | None = None) -> Moments:
    """Return the mean, variance and range, without a table wherever a formula exists."""
    return default_engine().moments(expr, dialect=dialect)


def roll(expr: Expr | str, *, seed: int | None = None, dialect: str | None = None) -> Roll:
    """Return one throw of the dice. The same seed gives the same roll."""
    return default_engine().roll(expr, seed=seed, dialect=dialect)


def transform(expr: Expr | str, transformer: str, /, **options: Any) -> Iterator[Candidate]:
    """Yield a transformer's answers lazily, best first. With none, raise `NoSolution`."""
    return default_engine().transform(expr, transformer, **options)
