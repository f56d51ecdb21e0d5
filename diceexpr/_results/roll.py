"""One throw of the dice."""

from dataclasses import dataclass

from diceexpr._numbers import Exact


@dataclass(frozen=True)
class Roll:
    """What came up."""

    total: Exact
