"""Getting a tree ready for a plugin: no macros, no unknown functions, no names without values."""

import inspect
import re
from dataclasses import replace

from diceexpr._engine.budget import Budget
from diceexpr._engine.guard import blame, guarded
from diceexpr._engine.provisions import Macro
from diceexpr._engine.registry import Entry, Registry
from diceexpr._errors import DiceError, DiceValueError
from diceexpr._limits import exceeded
from diceexpr._syntax.nodes import Call, Expr, Name
from diceexpr._syntax.parser import check_depth
from diceexpr._syntax.trees import free_names, levels
from diceexpr._text import abridged

_UNITS_PER_NODE = 10


def prepared(tree: Expr, registry: Registry, budget: Budget) -> Expr:
    kinds = _measured(tree, budget)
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
            _check_arguments(entry, len(node.arguments))
            if not isinstance(entry.item, Macro):
                return None
            with guarded(entry):
                expansion: object = entry.item.function(*node.arguments)
            if not isinstance(expansion, Expr):
                raise blame(entry, f"it returned {type(expansion).__name__}, not an Expr.")
            _measured(expansion, budget)
            expansion = _expanded(expansion, registry, budget, depth + 1)
            return replace(expansion, _origin=node._origin)
        except DiceError as error:
            error._located(node._origin)
            raise

    return tree.rewrite(expand)


def _check_arguments(entry: Entry, count: int) -> None:
    try:
        signature = inspect.signature(entry.item.function)
    except ValueError:
        return  # Some functions written in C do not say what they take.
    try:
        signature.bind(*[None] * count)
    except TypeError:
        names = (
            "..." if parameter.kind is parameter.VAR_POSITIONAL else name
            for name, parameter in signature.parameters.items()
        )
        arguments = "1 argument" if count == 1 else f"{count} arguments"
        message = f"Expected the form {entry.item.name}({', '.join(names)}), but found {arguments}."
        raise DiceValueError(message) from None


def _no_value(use: Name) -> DiceValueError:
    name = abridged(use.name)
    message = f"The name '{name}' has no value. Give it one with --set {name}=N, bind() or let."
    if counted := re.fullmatch(r"([a-z_]+)(d[0-9]\w*)", name):
        message += f" For {counted[1]} dice, write ({counted[1]}){counted[2]}."
    return DiceValueError(message, at=use)
