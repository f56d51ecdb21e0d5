"""What dice and their modifiers mean to the oracle."""

import operator
from collections import Counter
from fractions import Fraction

import diceexpr as dx
from chances import both, certain, each, require, rescaled, then

OPERATORS = {
    "*": operator.mul,
    "/": Fraction,
    "//": operator.floordiv,
    "%": operator.mod,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def joined(independent_pools):
    result = certain(())
    for chances in independent_pools:
        result = both(result, chances, lambda a, b: tuple(sorted(a + b)))
    return result


def alone(chances):
    """Make each number a pool of one."""
    return each(chances, lambda number: (number,))


def sides(die):
    found = Counter()
    for (first, last), weight in zip(die.runs, die.weights or [1] * len(die.runs), strict=True):
        found.update(dict.fromkeys(range(first, last + 1), weight))
    return found


def faces(die):
    return rescaled(sides(die))


def whole(count):
    require(count >= 0 and count == int(count))
    return int(count)


def copies(counts, one, modifiers, die=None):
    thrown = then(counts, lambda count: joined(one() for _ in range(whole(count))))
    return modified(thrown, modifiers, die)


def modified(chances, modifiers, die=None):
    for place, modifier in enumerate(modifiers):
        earlier = modifiers[:place]
        chances = then(chances, lambda pool, m=modifier, e=earlier: applied(m, pool, die, e))
    return chances


def applied(modifier, pool, die, earlier):
    match modifier:
        case dx.Select(action, amount):
            from_top = max(len(pool) - amount, 0)
            parts = {
                "kh": pool[from_top:],
                "dh": pool[:from_top],
                "kl": pool[:amount],
                "dl": pool[amount:],
            }
            return certain(parts[action])
        case dx.Clamp(word, limit):
            return certain(tuple((max if word == "min" else min)(value, limit) for value in pool))
        case dx.Reroll():
            return joined(alone(rerolled(value, modifier, die)) for value in pool)
    extra = faces(die)
    for reroll in earlier:
        if isinstance(reroll, dx.Reroll):
            extra = then(extra, lambda face, reroll=reroll: rerolled(face, reroll, die))
    return joined(exploded(value, modifier, extra) for value in pool)


def hits(value, modifier):
    return any(OPERATORS[point.operator](value, point.value) for point in modifier.points)


def rerolled(value, reroll, die):
    if not hits(value, reroll):
        return certain(value)
    return rescaled({f: c for f, c in faces(die).items() if reroll.once or not hits(f, reroll)})


def exploded(first, explode, extra):
    def extras_after(value, allowed):
        if allowed == 0 or not hits(value, explode):
            return certain(())
        return then(
            extra,
            lambda face: joined(
                [certain((face - explode.penetrate,)), extras_after(face, allowed - 1)]
            ),
        )

    assert explode.limit is not None, "an endless explosion cannot be listed"
    chains = joined([certain((first,)), extras_after(first, explode.limit)])
    return alone(each(chains, sum)) if explode.compound else chains
