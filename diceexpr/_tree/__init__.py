"""The tree: frozen nodes, taken apart with `match`."""

from diceexpr._tree.choices import Aim, Choice, Choose, ChooseDice, ChooseNumber
from diceexpr._tree.computed import Computed
from diceexpr._tree.control import Call, Compare, Expansion, If, Label, Let, Logic, Not
from diceexpr._tree.expr import Expr, Name, Negate, Number, Product, Sum, constant
from diceexpr._tree.loops import Loop
from diceexpr._tree.outcomes import Lookup, Record, Word, WordDice
from diceexpr._tree.pools import Count, Dice, Draw, Extreme, Group, Nth, Only, Pool, Repeat, Size
from diceexpr._tree.roles import Role

__all__ = [
    "Aim",
    "Call",
    "Choice",
    "Choose",
    "ChooseDice",
    "ChooseNumber",
    "Compare",
    "Computed",
    "Count",
    "Dice",
    "Draw",
    "Expansion",
    "Expr",
    "Extreme",
    "Group",
    "If",
    "Label",
    "Let",
    "Logic",
    "Lookup",
    "Loop",
    "Name",
    "Negate",
    "Not",
    "Nth",
    "Number",
    "Only",
    "Pool",
    "Product",
    "Record",
    "Repeat",
    "Role",
    "Size",
    "Sum",
    "Word",
    "WordDice",
    "constant",
]
