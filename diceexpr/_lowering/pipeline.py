"""The rewrites and checks, in order."""

from collections.abc import Mapping
from typing import Protocol

from diceexpr import _tree as n
from diceexpr._budget import Budget
from diceexpr._lowering.check_kinds import check_kinds
from diceexpr._lowering.check_names import check_names
from diceexpr._lowering.expand_macros import expand_macros, pay_for
from diceexpr._lowering.fix_numbers import fix_numbers
from diceexpr._numbers import Exact
from diceexpr._tree.control import Takes

_ARITHMETIC = {n.Sum, n.Product, n.Negate}
_NO_POOLS = {*_ARITHMETIC, n.Number, n.Dice, n.Label, n.Compare, n.If, n.Let, n.Name, n.Expansion}


class Functions(Protocol):
    """What lowering needs of the plugins."""

    @property
    def budget(self) -> Budget: ...
    def name_for(self, call: n.Call, is_built_in: bool) -> str: ...
    def expansion(self, call: n.Call) -> n.Expr | Takes: ...
    def calculate(self, tree: n.Expr) -> Exact: ...


def lower(tree: n.Expr, functions: Functions) -> n.Expr:
    """Return the tree with only known functions and bound names, and with its kinds checked."""
    budget, written = functions.budget, tree
    names: Mapping[str, str] = {}
    kinds = _kinds(tree, budget)
    if n.Call in kinds:
        if any(node._definition for node in tree.walk()):
            from diceexpr._lowering.expand_definitions import expand_definitions

            tree, names = expand_definitions(tree, functions.name_for, budget)
            pay_for(tree, budget)
        tree = expand_macros(tree, functions.expansion, budget)
        kinds = _kinds(tree, budget)
    if n.Name in kinds:
        check_names(tree)
    if not kinds.isdisjoint((n.Word, n.WordDice, n.Record, n.Computed)):
        tree = check_kinds(tree)
    if not kinds.isdisjoint(_ARITHMETIC) and not kinds <= _NO_POOLS:
        from diceexpr._lowering.check_pools import check_pools

        check_pools(tree, budget)
    if not kinds.isdisjoint((n.Aim, n.Choose, n.ChooseDice, n.ChooseNumber)):
        from diceexpr._lowering.check_aim import with_aim_outermost
        from diceexpr._lowering.order_choices import order_choices

        tree = order_choices(with_aim_outermost(tree, written), names, budget)
        pay_for(tree, budget)
    if n.Computed in kinds:
        tree = fix_numbers(tree, functions.calculate)
    return tree


def _kinds(tree: n.Expr, budget: Budget) -> set[type[n.Expr]]:
    pay_for(tree, budget)
    return set(map(type, tree.walk()))
