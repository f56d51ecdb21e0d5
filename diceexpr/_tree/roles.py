"""What a node does with each of its children. Every traversal and analysis follows from this."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Role:
    """The part that one child plays in its parent."""

    runs: Literal["once", "maybe", "repeatedly"] = "once"
    """How often it is evaluated, each time that the parent is."""
    gives: Literal["number", "pool", "result"] = "number"
    """What the parent takes: its total, its dice, or all of it as the parent's own result."""
    binds: str | None = None
    """The name that holds its value, in the parent's later children."""
    sees: tuple[str, ...] = ()
    """Names that the parent itself supplies, to this child and the later ones."""


NUMBER = Role()
POOL = Role(gives="pool")
RESULT = Role(gives="result")
BRANCH = Role("maybe", "result")
