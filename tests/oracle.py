"""The language, read as plainly as it can be: list every way that a roll can go.

This is the reference for the evaluators, so it shares no code with them and takes no short cuts.
It is only for small trees, and for explosions that have a limit.

Everything is a mapping from what can happen to its chance. A pool is a sorted tuple.
"""

import math
import operator
from collections import defaultdict
from fractions import Fraction

import diceexpr as dx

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
FUNCTIONS = {
    "abs": abs,
    "ceil": math.ceil,
    "floor": math.floor,
    "max": max,
    "min": min,
    "round": lambda number: math.floor(number + Fraction(1, 2)),
}


class RefusedError(Exception):
    """Some way for the dice to fall has no value."""


def odds(expr):
    """Return the chance of each total, in ascending order."""
    tree = dx.parse(expr) if isinstance(expr, str) else expr
    return dict(sorted(totals(tree, {}).items()))


def mean(chances):
    return sum(value * chance for value, chance in chances.items())


def variance(chances):
    centre = mean(chances)
    return sum((value - centre) ** 2 * chance for value, chance in chances.items())


# Chances


def certain(outcome):
    return {outcome: Fraction(1)}


def then(chances, step):
    """Follow each outcome by `step(outcome)`, which gives chances of its own."""
    result = defaultdict(Fraction)
    for outcome, chance in chances.items():
        for later, later_chance in step(outcome).items():
            result[later] += chance * later_chance
    return dict(result)


def each(chances, function):
    return then(chances, lambda outcome: certain(function(outcome)))


def both(first, second, function):
    return then(first, lambda a: each(second, lambda b: function(a, b)))


def joined(independent_pools):
    result = certain(())
    for chances in independent_pools:
        result = both(result, chances, lambda a, b: tuple(sorted(a + b)))
    return result


def alone(chances):
    """Make each number a pool of one."""
    return each(chances, lambda number: (number,))


def require(condition):
    if not condition:
        raise RefusedError


# Nodes


def totals(node, names):
    return each(pools(node, names), sum)


def pools(node, names):
    match node:
        case dx.Name(name):
            return certain(names[name])
        case dx.Label(operand):
            return pools(operand, names)
        case dx.Dice(count, die, modifiers):
            return copies(totals(count, names), lambda: alone(faces(die)), modifiers, die)
        case dx.Repeat(count, body, modifiers):
            return copies(totals(count, names), lambda: alone(totals(body, names)), modifiers)
        case dx.Pool(members, modifiers):
            return modified(joined(pools(member, names) for member in members), modifiers)
        case dx.Group(members, modifiers):
            return modified(joined(alone(totals(member, names)) for member in members), modifiers)
        case dx.If(condition, yes, no):
            return then(totals(condition, names), lambda true: pools(yes if true else no, names))
        case dx.Let():
            return then(bound(node, names), lambda inner: pools(node.body, dict(inner)))
    return alone(numbers(node, names))


def numbers(node, names):
    match node:
        case dx.Number(value):
            return certain(value)
        case dx.Negate(operand):
            return each(totals(operand, names), operator.neg)
        case dx.Not(operand):
            return each(totals(operand, names), lambda value: int(value == 0))
        case dx.Sum(terms):
            result = certain(0)
            for term in terms:
                result = both(result, totals(term, names), operator.add)
            return result
        case dx.Product((first, *others), symbols):
            result = totals(first, names)
            for symbol, factor in zip(symbols, others, strict=True):
                values = totals(factor, names)
                require(symbol == "*" or 0 not in values)
                result = both(result, values, OPERATORS[symbol])
            return result
        case dx.Compare(left, symbol, right):
            return each(both(totals(left, names), totals(right, names), OPERATORS[symbol]), int)
        case dx.Logic(word, operands):
            return logic(int(word == "or"), operands, names)
        case dx.Count(pool, symbol, limit):
            return both(
                pools(pool, names),
                totals(limit, names),
                lambda dice, value: sum(OPERATORS[symbol](die, value) for die in dice),
            )
        case dx.Nth(pool, rank):
            return both(pools(pool, names), totals(rank, names), nth)
        case dx.Extreme(which, pool):
            return each(pools(pool, names), lambda p: nth(p, 1 if which == "max" else len(p)))
        case dx.Call(name, arguments):
            # The built-in functions take one argument, or take them in any order.
            values = joined(alone(totals(argument, names)) for argument in arguments)
            return each(values, lambda numbers: FUNCTIONS[name](*numbers))
    raise NotImplementedError(node)


def logic(decisive, operands, names):
    if not operands:
        return certain(1 - decisive)
    return then(
        each(totals(operands[0], names), bool),
        lambda true: (
            certain(decisive) if true == decisive else logic(decisive, operands[1:], names)
        ),
    )


def nth(dice, rank):
    require(rank in range(1, len(dice) + 1))
    return dice[-int(rank)]


def bound(let, names):
    """Return the chances of the names in force inside a `let`, as tuples of pairs."""

    def bind(scopes, name, value):
        return then(scopes, lambda s: each(pools(value, dict(s)), lambda p: (*s, (name, p))))

    scopes = certain(tuple(names.items()))
    for name, value in let.bindings:
        scopes = bind(scopes, name, value)
    if let.given is None:
        return scopes
    holds = then(scopes, lambda s: each(totals(let.given, dict(s)), lambda true: true and s))
    return rescaled({scope: chance for scope, chance in holds.items() if scope})


def rescaled(chances):
    require(chances)
    whole = sum(chances.values())
    return {outcome: chance / whole for outcome, chance in chances.items()}


# Dice


def faces(die):
    listed = [face for first, last in die.runs for face in range(first, last + 1)]
    return {face: Fraction(listed.count(face), len(listed)) for face in listed}


def copies(counts, one, modifiers, die=None):
    require(all(count >= 0 and count == int(count) for count in counts))
    thrown = then(counts, lambda count: joined(one() for _ in range(int(count))))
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
