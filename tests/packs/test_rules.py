"""Each definition of each pack, against the rules of its game in plain Python or icepool."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb

import icepool
import pytest
from icepool import d6

import diceexpr as dx
from agreement import chances_of, outcome_of
from pack_rules import CASES, SIX, rule, steps_to_reach, tally

ENGINE = dx.Engine(limits=dx.Limits.strict(), installed=False)

# Blades in the Dark and Powered by the Apocalypse

READINGS = {
    "highest": [1, 2, 3, 4, 5, 6, 7],
    "action": ["bad", "bad", "bad", "partial", "partial", "full", "critical"],
    "resistance": [5, 4, 3, 2, 1, 0, -1],
    "ticks": [1, 1, 1, 2, 2, 3, 5],
}


@rule("blades", *((f"{name}({n})", name, n) for name in READINGS for n in (-1, 0, 1, 4)))
def blades(name, dice):
    values = READINGS[name]
    if dice < 1:
        return tally(lambda *faces: values[min(faces) - 1], SIX, SIX)
    return tally(lambda *f: values[6 if f.count(6) > 1 else max(f) - 1], *[SIX] * dice)


@rule("blades", ("rolls_to_fill(8, 2)",))
def rolls_to_fill():
    return steps_to_reach(8, icepool.Die(blades("ticks", 2)))


BANDS = ("miss", "partial", "full")


@rule(
    "pbta",
    ("move(1)", 2 @ d6 + 1, BANDS),
    ("move_with(advantage(), -1)", d6.highest(3, 2) - 1, BANDS),
    ("move_with(disadvantage(), 3)", d6.lowest(3, 2) + 3, BANDS),
    ("hold(2, 1, 3)", 2 @ d6 + 2, (0, 1, 3)),
)
def move(total, results):
    return total.map(lambda value: results[(value > 6) + (value > 9)])


# Year Zero


def year_zero(kinds, pushes, read):
    """Give each die a second face, which it shows only if it is thrown again."""
    weights = {1: 1, 3: 4, 6: 1}
    found = Counter()

    def left(faces):
        sixes = [kind for kind, face in zip(kinds, faces, strict=True) if face == 6]
        return max(len(sixes) - 2 * sixes.count("n"), 0)

    for faces in product(weights, repeat=2 * len(kinds)):
        first, second = faces[::2], faces[1::2]
        pushed = pushes(left(first))
        last = [
            old if not pushed or old == 6 or (old == 1 and kind in "bg") else new
            for kind, old, new in zip(kinds, first, second, strict=True)
        ]
        banes = [kind for kind, face in zip(kinds, last, strict=True) if pushed and face == 1]
        found[read(left(last), banes)] += 4 ** faces.count(3)
    return found


@rule(
    "year_zero",
    ("successes(3)", "sss", False),
    ("unpushed(1, 1, 1)", "bsg", False),
    ("unpushed(2, -2, 0)", "bbnn", False),
    ("pushed(2, 1, 1)", "bbsg", True),
    ("pushed(1, -2, 1)", "bnng", True),
)
def sixes(kinds, is_pushed):
    return year_zero(kinds, lambda _: is_pushed, lambda found, _: found)


@rule(
    "year_zero",
    ("attempt(1, 2, 1, 1)", 1, "bbsg"),
    ("attempt(2, 2, 2, 0)", 2, "bbss"),
    ("attempt(1, 2, -1, 1)", 1, "bbng"),
)
def attempt(needed, kinds):
    def read(found, banes):
        return int(found >= needed), banes.count("b"), banes.count("g")

    return year_zero(kinds, lambda found: found < needed, read)


@rule(
    "year_zero",
    ("maximize(gamble(0.5, 1, 1, 1, 1))", Fraction(1, 2), 1, "bsg"),
    ("maximize(gamble(0.1, 2, 2, 1, 0))", Fraction(1, 10), 2, "bbs"),
    ("maximize(gamble(0.25, 1, 2, -1, 0))", Fraction(1, 4), 1, "bbn"),
)
def gamble(cost, needed, kinds):
    @cache
    def result(faces, is_pushed):
        dice = Counter(zip(kinds, faces, strict=True))
        success = int(faces.count(6) - 2 * dice["n", 6] >= needed)
        banes = is_pushed * (dice["b", 1] + dice["g", 1])
        return success - cost * banes, success, banes

    pushed = cache(lambda *again: tally(lambda *faces: result(faces, 1), *again))
    found = Counter()
    for first in product(SIX, repeat=len(kinds)):
        stays = (old == 6 or (old == 1 and k in "bg") for k, old in zip(kinds, first, strict=True))
        again = ((old,) * 6 if stay else SIX for old, stay in zip(first, stays, strict=True))
        options = Counter({result(first, 0): 6 ** len(kinds)}), pushed(*again)
        found += max(options, key=lambda ways: sum(each[0] * n for each, n in ways.items()))
    return found


# Genesys. A capital is a triumph or a despair.

FACES = {
    "boost": "- - s sa aa a",
    "ability": "- s s ss a a sa aa",
    "proficiency": "- s s ss ss a sa sa sa aa aa S",
    "setback": "- - f f t t",
    "difficulty": "- f ff t t t tt ft",
    "challenge": "- f f ff ff t t ft ft tt tt F",
}
CHECK = "pool(skill(1, 2), setback(1), challenge(1))", "ability proficiency setback challenge"


def in_words(successes, advantage, *_):
    form = "{} with advantage" if advantage > 0 else "{} with threat" if advantage else "plain {}"
    return form.format("success" if successes > 0 else "failure")


@rule(
    "genesys",
    *((f"symbols({die}(2))", f"{die} {die}", lambda *all_four: all_four) for die in FACES),
    ("symbols(skill(3, 1))", "proficiency ability ability", lambda *all_four: all_four),
    ("symbols(skill(2, 0))", "ability ability", lambda *all_four: all_four),
    (f"net_successes({CHECK[0]})", CHECK[1], lambda *all_four: all_four[0]),
    (f"net_advantage({CHECK[0]})", CHECK[1], lambda *all_four: all_four[1]),
    (f"succeeds({CHECK[0]})", CHECK[1], lambda *all_four: int(all_four[0] > 0)),
    (f"check({CHECK[0]})", CHECK[1], in_words),
)
def genesys(dice, read):
    def cancelled(*faces):
        n = Counter("".join(faces))
        return read(n["s"] + n["S"] - n["f"] - n["F"], n["a"] - n["t"], n["S"], n["F"])

    return tally(cancelled, *(FACES[die].split() for die in dice.split()))


@rule("genesys", ("pips(force(2))",))
def force():
    faces = ["d"] * 6 + ["dd", "l", "l", "ll", "ll", "ll"]
    return tally(lambda a, b: ((a + b).count("l"), (a + b).count("d")), faces, faces)


# Wargames


def passing(needed, again=()):
    return d6.reroll(again, depth=1).map(lambda face: int(face == 6 or 1 < face >= needed))


def failing(needed, again=()):
    return d6.reroll(again, depth=1).map(lambda face: int(face == 1 or face < needed))


@rule(
    "wargame",
    ("passes(1d6, 1)", passing(1)),
    ("hits(2d6, 7)", (2 @ d6) @ passing(7)),
    ("hits_with(reroll_ones(), 5, 3)", 5 @ passing(3, [1])),
    ("wounds(hits(6, 3), 5)", (6 @ passing(3)) @ passing(5)),
    ("wounds_with(reroll_fails(4), 5, 4)", 5 @ passing(4, [1, 2, 3])),
    ("wounds_with(reroll_fails(8), 5, 8)", 5 @ passing(8, [1, 2, 3, 4, 5])),
    ("unsaved(5, 1)", 5 @ failing(1)),
    ("unsaved(5, save_on(5, -2, 7))", {5: 1}),
    ("unsaved(5, save_on(3, 2, 4))", 5 @ failing(4)),
    ("unsaved_with(reroll_ones(), 5, save_on(2, -1, 4))", 5 @ failing(3, [1])),
    ("not_ignored(1d6, 5)", d6 @ failing(5)),
    ("wound_on(1d12, 5)", {6: 2, 5: 2, 4: 1, 3: 4, 2: 3}),
    ("wound_on(1d8, 4)", {6: 2, 5: 1, 4: 1, 3: 3, 2: 1}),
)
def step(odds):
    return odds


@rule(
    "wargame",
    ("wounds_with_sixes(1d6, 1d6, 4, 3, 5, 2, 0)", d6, passing(5), icepool.Die([2]), False),
    ("wounds_with_sixes(1d6, 1d6, 4, 3, 5, 0, 1)", d6, passing(5), icepool.Die([0]), True),
    (
        "wounds_with_sixes(reroll_fails(3), reroll_ones(), 4, 3, 5, 1d3, 1)",
        *(d6.reroll([1, 2], depth=1), passing(5, [1]), icepool.d3, True),
    ),
)
def wounds_with_sixes(roll, wound, sustained, is_lethal):
    six = (1 if is_lethal else wound) + sustained @ wound
    return 4 @ roll.map({1: 0, 2: 0, 3: wound, 4: wound, 5: wound, 6: six})


@rule(
    "wargame",
    (
        "slain(unsaved(wounds(hits(20, 3), wound_on(4, 4)), 3), 1d3, 2, 10)",
        *(20, passing(3) * passing(4) * failing(3), icepool.d3, 2, 10),
    ),
    ("slain(hits(6, 4), not_ignored(2, 5), 3, 2)", 6, passing(4), 2 @ failing(5), 3, 2),
)
def slain(attacks, gets_through, damage, health, models):
    def after(left, dealt):
        """The unit's wounds fall by no more than its front model has."""
        return left and left - min(dealt, (left - 1) % health + 1)

    unit = icepool.Die([health * models])
    for _ in range(attacks):
        unit = icepool.map(after, unit, gets_through * damage)
    return (health * models - unit) // health


# Cards


@rule(
    "cards",
    ("copies_drawn(7, 4, 60)", 7, 4, 60),
    ('count(draw(13, deck()), "hearts")', 13, 13, 52),
    ('count(draw(5, deck()), "ace")', 5, 4, 52),
    ('count(draw(5, deck()), "queen,spades")', 5, 1, 52),
    ("count(draw(5, ranks()), >=11)", 5, 16, 52),
)
def copies_drawn(cards, copies, size):
    return {n: comb(copies, n) * comb(size - copies, cards - n) for n in range(cards + 1)}


@rule("cards", ("draws_to_find(3, 12)",))
def draws_to_find():
    return Counter(min(places) for places in combinations(range(1, 13), 3))


@rule("cards", ("has_straight(draw(5, ranks()))",))
def has_straight():
    return {1: 10 * 4**5, 0: comb(52, 5) - 10 * 4**5}


@rule("cards", ("poker_hand()",))
def poker_hand():
    unconnected = comb(13, 5) - 10
    return {
        "straight flush": 10 * 4,
        "four of a kind": 13 * 48,
        "full house": 13 * 4 * 12 * 6,
        "flush": unconnected * 4,
        "straight": 10 * (4**5 - 4),
        "three of a kind": 13 * 4 * comb(12, 2) * 4**2,
        "two pair": comb(13, 2) * 6**2 * 44,
        "pair": 13 * 6 * comb(12, 3) * 4**3,
        "high card": unconnected * (4**5 - 4),
    }


@pytest.mark.parametrize(("pack", "call"), CASES)
def test_a_call_has_the_odds_of_the_game(pack, call):
    weights, table = dict(CASES[pack, call]().items()), ENGINE.evaluate(f"use {pack}; {call}")
    whole = sum(weights.values())
    expected = {outcome: Fraction(n, whole) for outcome, n in weights.items() if n}
    assert chances_of(table) == expected
    assert table.truncated == 0
    assert outcome_of(ENGINE.roll(f"use {pack}; {call}", seed=1)) in expected


@pytest.mark.parametrize(("name", "pack"), ENGINE.provided("pack").items())
def test_every_definition_is_checked(name, pack):
    calls = " ".join(call for owner, call in CASES if owner == name)
    defined = re.findall(r"^def (\w+)", pack.file.read_text("utf-8"), re.M)
    assert defined
    assert set(defined) <= set(re.findall(r"(\w+)\(", calls))


def test_the_deck_has_each_card_once():
    table = ENGINE.evaluate("use cards; deck()")
    ranks, suits = zip(*(card.split(",") for card in table.counts), strict=True)
    assert (len(set(ranks)), len(set(suits)), len(table.counts), table.total) == (13, 4, 52, 52)
