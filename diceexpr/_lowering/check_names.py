"""Refusing a name that has no value."""

import re

from diceexpr._errors import DiceValueError
from diceexpr._text import abridged
from diceexpr._tree import Expr, Name
from diceexpr._tree.scopes import free_names


def check_names(tree: Expr) -> None:
    for use in free_names(tree):
        raise no_value(Name(use.name).at(use.node))


def no_value(use: Name) -> DiceValueError:
    name = abridged(use.name)
    message = f"The name '{name}' has no value."
    if counted := re.fullmatch(r"([a-z_]+)(d[0-9]\w*)", name):
        message += f" For {counted[1]} dice, write ({counted[1]}){counted[2]}."
    error = DiceValueError(message, at=use)
    error.name = use.name
    error.add_note(f"Give it one with bind({name}=N) or let.")
    return error
