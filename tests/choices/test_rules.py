"""A card may be short, but a player who follows it must make every pick of the strategy."""

import re
from itertools import combinations, combinations_with_replacement, product
from random import Random

import pytest

from diceexpr._views.card.phrases import aspects_of, ways_to_pick
from diceexpr._views.card.rules import rules_for

POOLS = [pool for n in range(5) for pool in combinations_with_replacement((4, 3, 2, 1), n)]
VALUES = {"hp": range(6), "left": range(3), "foe": ["imp", "orc", "rat"], "p": POOLS[5:15]}


def rules_of(names, picks):
    aspects = [aspects_of(name, {key[at] for key in picks}) for at, name in enumerate(names)]
    cases = {key: frozenset([(0, pick)]) for key, pick in picks.items()}
    looks = {text: (at, look) for at, each in enumerate(aspects) for text, look in each}
    return rules_for(cases, aspects), looks


def fits(value, values):
    """A run of numbers is shown by its ends."""
    return values[0] <= value <= values[-1] if isinstance(value, int) else value in values


@pytest.mark.parametrize("seed", range(40))
def test_each_situation_falls_under_one_rule_which_gives_its_pick(seed):
    random = Random(seed)
    names = random.sample(sorted(VALUES), random.randint(0, 3))
    situations = [*product(*map(VALUES.get, names))]
    noise, matter = random.choice([0, 0.1, 1]), random.randint(0, 3)
    picks = {
        key: random.choice("abc") if random.random() < noise else str(key[:matter]).count("1") % 2
        for key in random.sample(situations, len(situations) * 2 // 3 + 1)
    }
    rules, looks = rules_of(names, {key: str(pick) for key, pick in picks.items()})
    for key, pick in picks.items():
        seen = {text: look(key[at]) for text, (at, look) in looks.items()}
        found = [rule.pick for rule in rules if all(fits(seen[n], v) for n, v in rule.when)]
        assert found == [str(pick)]


def test_a_name_that_changes_no_pick_is_left_out_and_a_pool_is_read_by_what_matters():
    picks = {(hp, p): "stay" if 4 in p else "push" for hp in range(3) for p in POOLS}
    rules, _ = rules_of(["hp", "p"], picks)
    assert rules == [((("count(p, 4)", [0]),), "push"), ((("count(p, 4)", [1, 2, 3, 4]),), "stay")]


def followed(text, pool):
    """Return the dice that a player takes for a description."""
    numbers = [int(each) for each in re.findall(r"\d+", text)]
    n, distinct = (numbers or [1])[0], sorted(set(pool), reverse=True)
    if text.startswith("{"):
        return numbers
    if text.endswith("from the largest sets, higher first"):
        faces = sorted(distinct, key=pool.count, reverse=True)
        taken = (face for face, n in zip(faces, numbers, strict=False) for _ in range(n))
        return sorted(taken, reverse=True)
    if text.startswith("all but "):
        rest = list(pool)
        for die in followed(text.removeprefix("all but "), pool):
            rest.remove(die)
        return rest
    return {
        "all": lambda: pool,
        "none": list,
        "every": lambda: [die for die in pool if die == n],
        "every or more": lambda: [die for die in pool if die >= n],
        "every or less": lambda: [die for die in pool if die <= n],
        "the highest": lambda: pool[:n],
        "the lowest": lambda: pool[-n:],
        "one of each face": lambda: distinct,
        "one of each face from to": lambda: [die for die in distinct if n <= die <= numbers[1]],
        "the largest set (of two, the higher)": lambda: max(
            ([face] * pool.count(face) for face in distinct), key=len
        ),
    }[re.sub(r" \d+", "", text)]()


def test_every_description_of_some_dice_leads_to_them():
    for pool in POOLS:
        for picked in {each for n in range(len(pool) + 1) for each in combinations(pool, n)}:
            for _, text in ways_to_pick(pool, picked, (4, 3, 2, 1)):
                assert tuple(followed(text, pool)) == picked, (pool, text)
