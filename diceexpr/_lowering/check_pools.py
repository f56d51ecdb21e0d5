"""Refusing added dice where a pool is wanted: `count(2d6+3d6, 6)` would ask about one total."""

import re
from collections.abc import Iterator
from itertools import islice

from diceexpr import _tree as n
from diceexpr._budget import Budget
from diceexpr._errors import AmbiguousError
from diceexpr._syntax.parser import is_readable, parse
from diceexpr._syntax.pool_sizes import keeps_several
from diceexpr._text import abridged
from diceexpr._tree.computed import Maker
from diceexpr._tree.flow import Flow

_Arithmetic = n.Sum | n.Product | n.Negate
_AFTER_A_TOTAL = re.compile(r"(?im)[,;)}]| (?:#|(?:in|else|for|times|until|next)\b)|$")
_MOST_ENDS = 20
_LONGEST_OFFER = 80
_UNITS_PER_NODE = 4


def check_pools(tree: n.Expr, budget: Budget) -> None:
    flow = Flow(tree)
    # In `pool(2d6+1, 2d8+2)`, the commas show that each sum is meant as one value.
    for node in flow.used_as_pools(but_listed=True):
        if isinstance(node, _Arithmetic) and _has_several_dice(node, flow, budget):
            raise _refusal(node, budget)


def _has_several_dice(total: n.Expr, flow: Flow, budget: Budget) -> bool:
    """Say whether a total may be made of several dice. One die plus a number has one meaning."""
    dice, stack, followed = 0, [(total, False)], set[int]()
    while stack and dice < 2:
        budget.spend(_UNITS_PER_NODE)
        node, is_repeated = stack.pop()
        if isinstance(node, Maker | n.Draw | n.Only | n.Computed):
            dice += 1 + (is_repeated or _may_be_several(node))
        elif id(node) not in followed:
            followed.update([id(node)] if isinstance(node, n.Name) else [])
            parts = node.children if isinstance(node, _Arithmetic) else flow.sources(node)
            stack += [(part, is_repeated or flow.is_state(node)) for part in parts]
    return dice > 1


def _may_be_several(pool: n.Expr) -> bool:
    return keeps_several(pool) if isinstance(pool, Maker) else pool.children[0] != n.Number(1)


def _refusal(total: n.Expr, budget: Budget) -> AmbiguousError:
    before, typed, after = _as_typed(total, budget) or (None, total, None)
    meanings = [*_as_dice(typed), ("their total as one die", n.Group((typed,)))]
    offers = [f"{tree} for {meaning}" for meaning, tree in meanings]
    if max(map(len, offers)) > _LONGEST_OFFER:
        offers = ["pool(2d6,1d8) for all the dice", "{2d6+1d8} for their total as one die"]
    return AmbiguousError(
        f"{abridged(str(typed))} is one number, but a pool of dice is wanted here. "
        f"Write {', or '.join(offers)}.",
        at=total,
        rewrites=() if before is None else [f"{before}{tree}{after}" for _, tree in meanings],
    )


def _as_typed(total: n.Expr, budget: Budget) -> tuple[str, n.Expr, str] | None:
    """Find a total in the user's line, where it still has its own names and calls."""
    if total._origin is None or total._origin.file:
        return None
    text, start, _ = total._origin
    for end in islice(_AFTER_A_TOTAL.finditer(text, start), _MOST_ENDS):
        if is_readable(part := text[start : end.start()], budget.limits):
            typed = parse(part, budget.limits)
            return (
                (text[:start], typed, text[end.start() :]) if type(typed) is type(total) else None
            )
    return None


def _as_dice(total: n.Expr) -> Iterator[tuple[str, n.Expr]]:
    """Yield the pools that a sum may have been meant as."""
    match total:
        case n.Sum((n.Dice(count, die, ()), n.Number() | n.Negate(n.Number()) as bonus)):
            yield "a bonus on each die", n.Repeat(count, n.Dice(n.Number(1), die) + bonus)
        case n.Sum(terms) if not any(isinstance(term, _Arithmetic | n.Number) for term in terms):
            yield "all the dice", n.Pool(terms)
