"""All that can be worked out about a tree before it is rolled."""

from copy import copy
from functools import partial
from typing import NamedTuple

import diceexpr as dx
from diceexpr.helpers import gives_things, used_as_pools
from diceexpr_plugins._rules.nodes import PoolNode, always_has_value
from diceexpr_plugins._rules.once import once_per_tree
from diceexpr_plugins.roll.compiler import Compiler, Scope
from diceexpr_plugins.roll.costs import fewest_dice
from diceexpr_plugins.roll.run import PoolRoller, Run, TotalRoller

_SHOWN = PoolNode | dx.Expansion | dx.Loop


class Plan(NamedTuple):
    expr: dx.Expr
    """A copy of the tree, in which each place that shows dice is a node of its own."""
    roll: TotalRoller
    fewest_dice: int
    can_go_wrong: bool


def planned(expr: dx.Expr, budget: dx.Budget, kind: type[Compiler] = Compiler) -> Plan:
    # A macro may put one node in two places.
    own = expr.rewrite(lambda node: copy(node) if isinstance(node, _SHOWN) else None)
    nodes = list(own.walk())
    has_loops = any(isinstance(node, dx.Loop) for node in nodes)
    pools = set(map(id, used_as_pools(own) if has_loops else ()))
    compiler = kind(budget, pools, has_labels=any(isinstance(node, dx.Label) for node in nodes))
    is_safe = all(map(always_has_value, nodes))
    if not gives_things(own):
        return Plan(own, compiler.total(own, Scope()), fewest_dice(own), not is_safe)
    own = own if own.children[1:] else own.children[0]
    roll = partial(_words, compiler.pool(own, Scope()))
    return Plan(own, roll, fewest_dice(own), not is_safe)


plan_for = once_per_tree(planned)


def _words(pool: PoolRoller, run: Run) -> tuple[str, ...]:
    """Return a pool's words. A copy that gave none has left its total, 0."""
    return tuple(value for value in pool(run) if isinstance(value, str))
