"""How much one call may cost."""

from dataclasses import dataclass, fields
from typing import Self

from diceexpr._errors import DiceValueError, LimitError


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Caps on one call. Work is counted, not timed, so every machine gives the same verdict."""

    length: int = 100_000
    """Characters in an expression."""
    document: int = 10_000_000
    """Characters in a text that a dialect reads whole, such as a book."""
    nesting: int = 100
    """Brackets inside brackets. The tree may be twice as deep."""
    literal_digits: int = 1_000
    """Digits in a number as typed."""
    number_digits: int = 1_000_000
    """Digits in a computed number."""
    dice: int = 1_000_000
    """Dice thrown in one roll."""
    outcomes: int = 2_000_000
    """Rows in a table."""
    memory: int = 1 << 30
    """Bytes in a table."""
    work: int = 30_000_000
    """Units of work, each about a microsecond."""

    def __post_init__(self) -> None:
        for limit in fields(self):
            value = getattr(self, limit.name)
            if type(value) is not int or value < 1:
                raise DiceValueError(f"The limit '{limit.name}' must be a whole number above 0.")

    @classmethod
    def strict(cls) -> Self:
        """Return the preset for text from strangers: about a second and 200 MB at most."""
        return cls(
            length=2_000,
            document=50_000,
            nesting=50,
            literal_digits=100,
            number_digits=10_000,
            dice=10_000,
            outcomes=100_000,
            memory=24 << 20,
            work=1_000_000,
        )


_EXCESSES = {
    "length": "The expression is longer than {:,} characters",
    "document": "The document is longer than {:,} characters",
    "nesting": "The expression is nested more than {:,} deep",
    "literal_digits": "A number has more than {:,} digits",
    "number_digits": "The answer needs a number of more than {:,} digits",
    "dice": "The roll throws more than {:,} dice",
    "outcomes": "The table needs more than {:,} outcomes",
    "memory": "The table needs more than {:,} bytes",
    "work": "The answer needs more than {:,} units of work",
}


def exhausted(error: RecursionError | MemoryError) -> LimitError:
    """Return the refusal for running out of what no limit caught in time."""
    if isinstance(error, MemoryError):
        return LimitError("The machine ran out of memory. Lower the 'memory' limit to fit it.")
    return LimitError("The expression is nested too deeply for Python's stack. Simplify it.")


def exceeded(limits: Limits, name: str) -> LimitError:
    """Return the refusal for one limit."""
    excess = _EXCESSES[name].format(getattr(limits, name))
    return LimitError(f"{excess}, the '{name}' limit.", limit=name)
