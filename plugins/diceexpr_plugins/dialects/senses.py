"""A fork, which is a spelling with several senses, and how a line is taken in each."""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

import diceexpr as dx
from diceexpr.helpers import option_text
from diceexpr_plugins.dialects.edits import Change
from diceexpr_plugins.dialects.idioms import Found
from diceexpr_plugins.dialects.pasted import Pasted

_MOST_SENSES = 10
_MOST_CHANGES = 24


class Whose(Enum):
    OURS = auto()
    """What our own notation would make of it."""
    BOOKS = auto()
    """What it means wherever a book prints it."""
    GUESS = auto()
    """What may be meant. It is offered, and never taken."""


class Sense(NamedTuple):
    meaning: str
    whose: Whose
    changes: list[Change]


SensesOf = Callable[[Pasted, Found], Iterator[Sense]]


class Fork(NamedTuple):
    pattern: str
    senses_of: SensesOf
    is_in_programs: bool

    def senses(self, pasted: Pasted) -> list[Sense]:
        """Return the senses of the whole line, in which every match is taken the same way."""
        senses: dict[tuple[int, str], Sense] = {}
        if self.is_in_programs or not pasted.is_program:
            for found in re.finditer(self.pattern, pasted.masked, re.I):
                pasted.engine.budget.spend(len(found.string) // 20)
                for nth, sense in enumerate(islice(self.senses_of(pasted, found), _MOST_SENSES)):
                    merged = senses.setdefault((nth, sense.meaning), sense._replace(changes=[]))
                    merged.changes.extend(sense.changes)
                    if len(merged.changes) > _MOST_CHANGES:
                        raise _too_many(pasted, found)
        return list(senses.values())


def _too_many(pasted: Pasted, found: Found) -> dx.DiceError:
    native = option_text("dialect", "native")
    message = f"Many parts of this have more than one reading. For our own, use {native}."
    return pasted.error(dx.AmbiguousError, message, found.start())
