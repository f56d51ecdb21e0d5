"""The register of what the packs' definitions should give, and the rules of the d20 games."""

from collections import Counter
from functools import cache
from itertools import product

import icepool
from icepool import d4, d6, d8, d20

CASES = {}


def rule(pack, *calls):
    """Register a function that returns the weights of each outcome, as the truth about a call.

    A call is a text and then the arguments for the function.
    """

    def register(function):
        for text, *arguments in calls:
            CASES[pack, text] = lambda arguments=arguments: function(*arguments)
        return function

    return register


def tally(function, *dice):
    return Counter(function(*faces) for faces in product(*dice))


def steps_to_reach(goal, step):
    """The chances of how many steps it takes, for a step that is always above 0."""
    chances, taken, total = {}, 0, icepool.Die([0])
    while sum(chances.values()) < 1:
        taken, total = taken + 1, total + step
        chances[taken] = total.probability(">=", goal) - sum(chances.values())
    return chances


SIX = range(1, 7)
HIGHER, LOWER = icepool.highest(d20, d20), icepool.lowest(d20, d20)

# D&D


@rule("dnd5e", ("maximize(smites(4, 2, 1d20, 7, 15, 1d4, 1, 1d6))", 4, 2))
@cache
def smites(attacks, slots):
    def after(throws):
        plain = (throws @ d4 + 1 if throws else 0) + smites(attacks - 1, slots)
        if not (throws and slots):
            return plain
        spent = throws @ (d4 + d6) + 1 + smites(attacks - 1, slots - 1)
        return max(plain, spent, key=icepool.Die.mean)

    throws = d20.map(lambda roll: 2 if roll == 20 else int(roll >= 8))
    return throws.map(after) if attacks else icepool.Die([0])


@rule(
    "dnd5e",
    ("attack(7, 15, 2d6, 4)", d20, 7, 15, 2 @ d6, 4),
    ("attack(0, 30, 1d4, -3)", d20, 0, 30, d4, -3),
    ("attack(20, 5, 1d4, 0)", d20, 20, 5, d4, 0),
    ("attack_with(advantage(), 5+1d4, 18, 1d8, 3)", HIGHER, 5 + d4, 18, d8, 3),
    ("attack_with(disadvantage(), 5, 12, 1d8, 3)", LOWER, 5, 12, d8, 3),
    ("attack_with(critical_on(19, 1d20), 0, 25, 1d8, 3)", d20, 0, 25, d8, 3, 19),
)
def attack(roll, bonus, ac, damage, extra, critical=20):
    def throws(natural, added):
        return 2 if natural >= critical else int(natural != 1 and natural + added >= ac)

    dealt = icepool.map(throws, roll, bonus).map({1: damage + extra, 2: damage + damage + extra})
    return dealt.map(lambda amount: max(amount, 0))


@rule("dnd5e", ("hit(1d20, 7, 15)",))
def hit():
    return {0: 7, 1: 12, 2: 1}


@rule(
    "dnd5e", ("turn(3, 1d20, 5+1d4, 16, 1d6, 4, 2d6)", 3), ("turn(0, 1d20, 7, 16, 1d6, 4, 2d6)", 0)
)
def turn(attacks):
    if not attacks:
        return icepool.Die([0])
    # After the first hit, the other attacks are plain ones.
    first, others = attack(d20, 5 + d4, 16, 3 @ d6, 4), attack(d20, 5 + d4, 16, d6, 4)
    after_hit = first.reroll([0], depth="inf") + (attacks - 1) @ others
    return (first > 0).if_else(after_hit, turn(attacks - 1))


@rule(
    "dnd5e",
    ("save_for_half(2, 15, 8d6)", d20),
    ("save_for_half_with(advantage(), 2, 15, 8d6)", HIGHER),
)
def save_for_half(roll):
    return (roll >= 13).if_else((8 @ d6) // 2, 8 @ d6)


@rule("dnd5e", ("rounds_to_drop(30, 2d6+1)",))
def rounds_to_drop():
    return steps_to_reach(30, 2 @ d6 + 1)


@rule("dnd5e", ("death_saves()",))
def death_saves(successes=0, failures=0):
    def after(natural):
        if natural == 20:
            return "revived"
        if natural >= 10:
            return "stable" if successes == 2 else death_saves(successes + 1, failures)
        failed = failures + (2 if natural == 1 else 1)
        return "dead" if failed >= 3 else death_saves(successes, failed)

    return icepool.Die({1: 1, 2: 8, 10: 10, 20: 1}).map(after)


# Pathfinder

DEGREES = ["critical failure", "failure", "success", "critical success"]


def degree(natural, bonus, dc):
    total = natural + bonus
    place = 3 if total >= dc + 10 else 2 if total >= dc else 0 if total <= dc - 10 else 1
    return {20: min(place + 1, 3), 1: max(place - 1, 0)}.get(natural, place)


@rule("pf2e", ("degree(1d20, 9, 21)",))
def degrees():
    return {0: 2, 1: 9, 2: 8, 3: 1}


@rule(
    "pf2e",
    *((f"check(9, {dc})", d20, dc) for dc in (0, 5, 10, 19, 20, 29, 30, 38, 39)),
    ("check_with(fortune(), 9, 20)", HIGHER, 20),
    ("check_with(misfortune(), 9, 20)", LOWER, 20),
)
def check(roll, dc):
    return roll.map(lambda natural: DEGREES[degree(natural, 9, dc)])


@rule(
    "pf2e",
    ("strike(9, 15, 1d8+4)", d20, 9, d8 + 4),
    ("strike(9, 15, 1d4-2)", d20, 9, icepool.Die([1, 1, 1, 2])),
    ("strike_with(fortune(), 9, 15, 1d6, 1d8)", HIGHER, 9, d6, d8),
)
def strike(roll, bonus, damage, deadly=0):
    return roll.map(lambda natural: [0, 0, damage, damage * 2 + deadly][degree(natural, bonus, 15)])


@rule(
    "pf2e",
    ("strikes(4, 5, 9, 15, 1d8+4)", (9, 4, -1, -1)),
    ("strikes(2, -4, 9, 15, 1d8+4)", (9, 5)),
)
def strikes(bonuses):
    return sum(strike(d20, bonus, d8 + 4) for bonus in bonuses)


@rule(
    "pf2e",
    ("fatal_strike(9, 15, 2, 6, 4, 8)", d20, 2 @ d6 + 4, 2 * (2 @ d8 + 4) + d8),
    ("fatal_strike_with(fortune(), 9, 15, 1, 4, 1d6, 8)", HIGHER, d4 + d6, 2 * (d8 + d6) + d8),
)
def fatal_strike(roll, damage, critical):
    return roll.map(lambda natural: [0, 0, damage, critical][degree(natural, 9, 15)])


@rule(
    "pf2e",
    ("basic_save(9, 18, 1d6)", d20, SIX, [1, 1, 1, 2, 2, 3]),
    ("basic_save_with(fortune(), 9, 18, 1d6)", HIGHER, SIX, [1, 1, 1, 2, 2, 3]),
    ("basic_save(9, 18, 1d4-3)", d20, [0, 0, 0, 1], [0, 0, 0, 1]),
)
def basic_save(roll, full, half):
    taken = [icepool.Die(full) * 2, icepool.Die(full), icepool.Die(half), 0]
    return roll.map(lambda natural: taken[degree(natural, 9, 18)])
