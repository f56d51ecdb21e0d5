"""What the text alone shows about a pool: how many dice it has."""

from math import inf

from diceexpr import _tree as n
from diceexpr._tree.computed import Maker
from diceexpr._tree.modifiers import Explode, Select
from diceexpr._tree.traversal import results


def unlabelled(node: n.Expr) -> n.Expr:
    while isinstance(node, n.Label):
        node = node.operand
    return node


def may_be_pool(node: n.Expr) -> bool:
    return isinstance(unlabelled(node), Maker | n.Name | n.Computed | n.Draw | n.Only)


def is_several(pool: n.Expr) -> bool:
    """Say whether there may be several dice, with none dropped."""
    while isinstance(pool := unlabelled(pool), Maker):
        if _may_drop(pool):
            return False
        if isinstance(pool, n.Dice | n.Repeat):
            return not isinstance(pool.count, n.Number) or pool.count.value > 1
        if len(pool.members) > 1:
            return True
        pool = pool.members[0]
    return False


def keeps_several(pool: n.Expr) -> bool:
    """Say whether more than one die, or one total of a group, may be left."""
    pool = unlabelled(pool)
    if not isinstance(pool, Maker):
        return False
    if isinstance(pool, n.Group) and len(pool.members) == 1:
        return any(isinstance(part, n.Dice) and keeps_several(part) for part in pool.walk())
    left = _most_dice(pool)
    for each in pool.modifiers:
        if isinstance(each, Select):
            amount = min(each.amount, left if left < inf else 2**53)
            left = amount if each.action[0] == "k" else left - amount
    return left > 1


def _may_drop(pool: Maker) -> bool:
    selections = [each for each in pool.modifiers if isinstance(each, Select)]
    if any(each.amount for each in selections if each.action in ("dh", "dl")):
        return True
    kept = [each.amount for each in selections if each.action in ("kh", "kl")]
    return bool(kept) and min(kept) < _most_dice(pool)


def _most_dice(pool: Maker) -> float:
    """Return an upper bound on the dice, before any are dropped."""
    most = 0
    stack: list[n.Expr] = [pool]
    while stack:
        match node := unlabelled(stack.pop()):
            case n.Pool(members):
                stack += members
            case n.Group(members):
                most += len(members)
            case n.Dice(n.Number(int(count))) | n.Repeat(n.Number(int(count))):
                if any(isinstance(m, Explode) and not m.compound for m in node.modifiers):
                    return inf
                most += count
            case _ if may_be_pool(node) or results(node):
                return inf
            case _:
                most += 1
    return most
