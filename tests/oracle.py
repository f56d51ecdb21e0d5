"""The language, read as plainly as it can be: list every way that a roll can go.

This is the reference for the evaluators, so it shares no code with them and takes no short cuts.
It is only for small trees, for explosions that have a limit, and for loops with few states. It
takes trees as they were parsed, so it checks lowering too, and it assumes that their kinds fit.

Everything is a mapping from what can happen to its chance. A pool is a sorted tuple.
"""

import math
import operator
from collections import Counter
from fractions import Fraction
from itertools import count as count_from
from typing import NamedTuple

import diceexpr as dx
from chances import RefusedError, both, certain, each, ends, require, rescaled, then
from oracle_dice import OPERATORS, alone, copies, faces, joined, modified, sides, whole

__all__ = ["RefusedError", "mean", "odds", "variance"]

FUNCTIONS = {
    "abs": abs,
    "ceil": math.ceil,
    "floor": math.floor,
    "max": max,
    "min": min,
    "round": lambda number: math.floor(number + Fraction(1, 2)),
}
POOL_FUNCTIONS = {
    "largest_set": lambda dice: max(map(dice.count, dice), default=0),
    "sets": lambda dice, size: require(size >= 1) or sum(dice.count(f) >= size for f in set(dice)),
    "longest_run": lambda dice: max(
        (next(n for n in count_from() if face + n not in dice) for face in dice), default=0
    ),
}


class Unrolled(NamedTuple):
    """The argument for a parameter such as `damage()`, with the names that it can see."""

    node: dx.Expr
    scope: tuple


def odds(expr):
    """Return the chance of each total, word or record, in ascending order."""
    tree = dx.parse(expr) if isinstance(expr, str) else expr
    return dict(sorted(totals(tree, {}).items()))


def mean(chances):
    return sum(value * chance for value, chance in chances.items())


def variance(chances):
    centre = mean(chances)
    return sum((value - centre) ** 2 * chance for value, chance in chances.items())


# Pools


def total(pool):
    """A word or a record is its own total."""
    return pool[0] if len(pool) == 1 else sum(pool)


def in_order(independent):
    result = certain(())
    for chances in independent:
        result = both(result, chances, lambda earlier, value: (*earlier, value))
    return result


# Nodes


def totals(node, names):
    return each(pools(node, names), total)


def pools(node, names):
    match node:
        case dx.Name(name):
            return certain(names[name])
        case dx.Label(operand) | dx.Expansion(operand):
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
        case dx.WordDice(count):
            return copies(totals(count, names), lambda: alone(rescaled(cards(node, names))), ())
        case dx.Computed(_, blanks):
            values = in_order(totals(blank, names) for blank in blanks)
            return then(values, lambda known: pools(fixed(node, known), names))
        case dx.Only(pool, symbol, limit):
            return both(
                pools(pool, names),
                totals(limit, names),
                lambda dice, value: tuple(die for die in dice if score(die, symbol, value)),
            )
        case dx.Lookup(subject, rows):
            return then(totals(subject, names), lambda value: pools(row(value, rows), names))
        case dx.Loop():
            return looped(node, names)
        case dx.Call(name) if f"{name}()" in names:
            roll = names[f"{name}()"]
            return pools(roll.node, dict(roll.scope))
        case dx.Call() if node._definition:
            body = node._definition.body
            return then(parameters(node, names), lambda inner: pools(body, dict(inner)))
        case dx.Call("draw", (count, deck, *drawn)) | dx.Draw(count, deck, drawn):
            gone = joined(pools(pool, names) for pool in drawn)
            wanted = both(totals(count, names), gone, lambda *pair: pair)
            return then(wanted, lambda pair: dealt(cards(deck, names), *pair))
        case dx.Call("only", (pool, face)):
            return pools(dx.Only(pool, "==", face), names)
    return alone(numbers(node, names))


def numbers(node, names):
    match node:
        case dx.Number(value) | dx.Word(value):
            return certain(value)
        case dx.Record(fields):
            return in_order(totals(value, names) for _, value in fields)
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
                lambda dice, value: sum(score(die, symbol, value) for die in dice),
            )
        case dx.Size(pool) | dx.Call("size", (pool,)):
            return each(pools(pool, names), len)
        case dx.Nth(pool, rank):
            return both(pools(pool, names), totals(rank, names), nth)
        case dx.Extreme(which, pool):
            return each(pools(pool, names), lambda p: nth(p, 1 if which == "max" else len(p)))
        case dx.Call(name, (pool, *others)) if name in POOL_FUNCTIONS:
            values = in_order([pools(pool, names), *(totals(other, names) for other in others)])
            return each(values, lambda arguments: POOL_FUNCTIONS[name](*arguments))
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


def score(face, symbol, value):
    if not isinstance(face, str):
        return OPERATORS[symbol](face, value)
    found = 1 if face == value else [word.strip() for word in face.split(",")].count(value)
    return found if symbol == "==" else found == 0


def row(value, rows):
    for (low, high), result in rows:
        if (low is None or low <= value) and (high is None or value <= high):
            return result
    raise RefusedError


def fixed(computed, values):
    try:
        return computed.fixed(values)
    except dx.DiceValueError:
        raise RefusedError from None


# Names. A scope is a tuple of pairs, so that it can be an outcome; a later pair hides an earlier.


def extended(scope, bindings):
    """Return the chances of a scope after some bindings."""

    def bind(scopes, name, value):
        return then(scopes, lambda s: each(pools(value, dict(s)), lambda pool: (*s, (name, pool))))

    scopes = certain(scope)
    for name, value in bindings:
        scopes = bind(scopes, name, value)
    return scopes


def bound(let, names):
    scopes = extended(tuple(names.items()), let.bindings)
    if let.given is None:
        return scopes
    holds = then(scopes, lambda s: each(totals(let.given, dict(s)), lambda true: true and s))
    return rescaled({scope: chance for scope, chance in holds.items() if scope})


def parameters(call, names):
    """Return the chances of the scope inside a definition, which has none of its caller's names."""

    def passed(name, argument):
        if name.endswith("()"):
            return certain((name, Unrolled(argument, tuple(names.items()))))
        return each(pools(argument, names), lambda pool: (name, pool))

    return in_order(map(passed, call._definition.parameters, call.arguments))


# Loops


def looped(loop, names):
    """Follow pairs of a state and the steps to come, each of which is the names that it adds."""
    outer, own = tuple(names.items()), [name for name, _ in loop.state]

    def state_in(scope):
        return tuple((name, dict(scope)[name]) for name in own)

    def plans(state):
        inside = dict(outer + state)
        if loop.pools:
            thrown = in_order(pools(pool, inside) for pool in loop.pools)
            return each(thrown, lambda dice: (state, face_by_face(dice, loop.names)))
        if loop.times is None:
            return certain((state, None))
        return each(totals(loop.times, inside), lambda times: (state, ((),) * whole(times)))

    def onward(position):
        """Return the chances of the next position. None is the end."""
        state, plan = position
        if plan == ():
            return None
        stops = totals(loop.until, dict(outer + state)) if loop.until else certain(0)
        return then(
            each(stops, bool), lambda stop: certain((state, ())) if stop else step(*position)
        )

    def step(state, plan):
        scopes = extended(outer + state + (plan[0] if plan else ()), loop.step)
        return each(scopes, lambda scope: (state_in(scope), plan and plan[1:]))

    starts = then(each(extended(outer, loop.state), state_in), plans)
    return then(ends(starts, onward), lambda end: pools(loop.result, dict(outer + end[0])))


def face_by_face(thrown, names):
    showing = sorted({face for pool in thrown for face in pool}, reverse=True)
    rows = ([face, *(pool.count(face) for pool in thrown)] for face in showing)
    return tuple(tuple((n, (v,)) for n, v in zip(names, row, strict=True)) for row in rows)


# Cards


def cards(deck, names):
    """Return how many of each card a deck has."""
    found = Counter()
    match deck:
        case dx.Dice(_, die):
            return sides(die)
        case dx.WordDice(_, words):
            for word, weight in words:
                found[word] += weight
        case dx.Computed(_, blanks):
            (values,) = in_order(totals(blank, names) for blank in blanks)
            return cards(fixed(deck, values), names)
        case dx.Label(inner) | dx.Expansion(inner):
            return cards(inner, names)
        case dx.Call(name) if f"{name}()" in names:
            roll = names[f"{name}()"]
            return cards(roll.node, dict(roll.scope))
        case dx.Call():
            (scope,) = parameters(deck, names)
            return cards(deck._definition.body, dict(scope))
    return found


def dealt(deck, wanted, gone):
    """Return the chances of a hand, taking one card after another."""
    require(Counter(gone) <= deck)

    def one_more(hand):
        left = rescaled(deck - Counter(gone + hand))
        return each(left, lambda card: tuple(sorted((*hand, card))))

    hands = certain(())
    for _ in range(whole(wanted)):
        hands = then(hands, one_more)
    return hands
