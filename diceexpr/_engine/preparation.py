"""Getting a tree ready for a plugin: no macros, no unknown functions, no names without values."""

import re

from diceexpr._engine.budget import Budget
from diceexpr._engine.guard import MalformedTreeError, blame, guarded
from diceexpr._engine.provisions import Macro
from diceexpr._engine.registry import Entry, Registry
from diceexpr._errors import DiceError, DiceValueError
from diceexpr._limits import exceeded
from diceexpr._syntax.nodes import Call, Expr, Name
from diceexpr._syntax.parser import check_depth
from diceexpr._syntax.scopes import free_names
from diceexpr._syntax.trees import levels
from diceexpr._text import abridged

_UNITS_PER_NODE = 10


def prepared(tree: Expr, registry: Registry, budget: Budget) -> Expr:
    try:
        kinds = _measured(tree, budget)
    except TypeError as error:
        raise MalformedTreeError(error) from error
    if Call in kinds:
        tree = _expanded(tree, registry, budget, depth=0)
        kinds = _measured(tree, budget)
    if Name in kinds:
        for name in free_names(tree):
            raise _no_value(name)
    return tree


def _measured(tree: Expr, budget: Budget) -> set[type]:
    """Charge for a tree's size, and return its kinds of node.

    A macro that uses its argument twice doubles the tree at no cost to itself, so this pays for
    each level before it looks at the next.
    """
    kinds: set[type] = set()
    for level in levels(tree):
        budget.spend(len(level) * _UNITS_PER_NODE)
        kinds.update(map(type, level))
    check_depth(tree, budget.limits)
    return kinds


def _expanded(tree: Expr, registry: Registry, budget: Budget, depth: int) -> Expr:
    if depth > budget.limits.nesting:
        raise exceeded(budget.limits, "nesting")

    def expand(node: Expr) -> Expr | None:
        if not isinstance(node, Call):
            return None
        try:
            entry = registry.find("function", node.name)
            entry.item._check_arguments(len(node.arguments))
            if not isinstance(entry.item, Macro):
                return None
            return _expanded(_expansion(entry, node, budget), registry, budget, depth + 1)
        except DiceError as error:
            error._located(node._origin)
            raise

    return tree.rewrite(expand)


def _expansion(macro: Entry, call: Call, budget: Budget) -> Expr:
    with guarded(macro):
        expansion: object = macro.item.function(*call.arguments)
        if not isinstance(expansion, Expr):
            raise blame(macro, f"it returned {type(expansion).__name__}, not an Expr.")
        _measured(expansion, budget)
    if (origin := call._origin) is None:
        return expansion

    def place(node: Expr) -> Expr | None:
        """Have errors in the macro's own nodes point at the call, which is what the user typed."""
        typed = node._origin is not None and node._origin.text is origin.text
        return None if typed else node._placed(origin)

    return expansion.rewrite(place)


def _no_value(use: Name) -> DiceValueError:
    name = abridged(use.name)
    message = f"The name '{name}' has no value. Give it one with --set {name}=N, bind() or let."
    if counted := re.fullmatch(r"([a-z_]+)(d[0-9]\w*)", name):
        message += f" For {counted[1]} dice, write ({counted[1]}){counted[2]}."
    return DiceValueError(message, at=use)
