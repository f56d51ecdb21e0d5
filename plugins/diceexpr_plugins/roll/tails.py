"""Telling when the mean of some rolls says nothing, as the roll itself may have none."""

import diceexpr as dx

_MOST_KURTOSIS = 40  # A bell curve has 3, and the wait for a rare event has 9.
_LEAST_GROWTH = 20
NO_MEAN = dx.Moments(
    None,
    None,
    None,
    None,
    bounds_exact=False,
    why_missing="The mean may not exist: a few rare, huge rolls decide it, so it has no estimate.",
)


def may_grow_without_bound(tree: dx.Expr) -> bool:
    """Say whether a result could grow faster than it gets rare.

    Explosions alone cannot: it takes a loop or a function to make a power of them.
    """
    nodes = list(tree.walk())
    explodes = any(
        isinstance(modifier, dx.Explode) and modifier.limit is None
        for node in nodes
        if isinstance(node, dx.Dice)
        for modifier in node.modifiers
    )
    has_powers = any(isinstance(node, dx.Loop | dx.Call) for node in nodes)
    return (explodes and has_powers) or any(isinstance(n, dx.Loop) and n.until for n in nodes)


def has_heavy_tail(rolls: dx.Distribution) -> bool:
    """Say whether a few results, far larger than others, make up most of the spread."""
    sizes = [max(value, -value) for value in rolls.counts if value]
    if len(rolls.counts) < 2 or rolls.mean is None or max(sizes) < _LEAST_GROWTH * min(sizes):
        return False
    span = rolls.max - rolls.min
    gaps = [(float((value - rolls.mean) / span), count) for value, count in rolls.counts.items()]
    second, fourth = (sum(count * gap**power for gap, count in gaps) for power in (2, 4))
    # The kurtosis of a sample cannot pass its size.
    return rolls.total * fourth / second**2 > min(_MOST_KURTOSIS, rolls.total / 5)
