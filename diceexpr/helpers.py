"""The few helpers that most plugins need, for exact numbers, faces and the user's text."""

from diceexpr._front_end import option_text
from diceexpr._lowering.check_kinds import gives_things
from diceexpr._numbers import Exact, bits_in, exact_text, simplest
from diceexpr._results.roll import tally
from diceexpr._syntax.prose import why_not_a_label
from diceexpr._text import abridged, one_of, printable
from diceexpr._tree.faces import Trigger
from diceexpr._tree.flow import used_as_pools
from diceexpr._tree.verdicts import asks_yes_or_no

__all__ = [
    "Exact", "Trigger", "abridged", "asks_yes_or_no", "bits_in", "exact_text", "gives_things",
    "one_of", "option_text", "printable", "simplest", "tally", "used_as_pools", "why_not_a_label",
]  # fmt: skip
