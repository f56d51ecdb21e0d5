"""`foundry` against a plain interpreter, which runs each modifier in turn on a list of dice."""

import operator
import random
import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import pytest

import diceexpr as dx

TESTS = {"=": operator.eq, "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
MODIFIERS = [
    *(
        "r1",
        "r<3",
        "r1=2",
        "r1=1",
        "rr1",
        "rr>2",
        "x3",
        "x>2",
        "xo>=2",
        "x2=3",
        "kh1",
        "kl2",
        "dh1",
    ),
    *("dl1", "min2", "min3", "max2", "cs>=2", "cf<2", "df1", "df", "sf<=2", "even", "odd"),
]
LONGEST_FALL = 7


@dataclass
class Result:
    face: int
    counts_as: int
    missed: bool = False
    failed: bool = False


def parsed(modifier):
    parts = re.fullmatch(r"([a-z]+)(?:(\d)(?=[<>=]))?([<>=]*)(\d?)", modifier)
    return parts[1], int(parts[2] or 99), parts[3] or "=", int(parts[4] or 0)


def total(count, modifiers, throw):
    def new():
        return Result(face := throw(), face)

    dice = [new() for _ in range(count)]
    for word, cap, test, number in modifiers:
        if word in ("kh", "kl", "dh", "dl"):
            ranked = sorted(dice, key=lambda die: die.face, reverse=word[1] == "h")
            dice = ranked[:number] if word[0] == "k" else ranked[number:] or ranked
        elif word[0] in "rx":
            waiting, dice = dice, []
            while waiting:
                die = waiting.pop(0)
                matches = cap > 0 and TESTS[test](die.face, number)
                dice += [] if matches and word[0] == "r" else [die]
                if matches:
                    cap -= 1
                    (waiting if word in ("rr", "x") else dice).append(new())
        else:
            for die in dice:
                score(die, word, TESTS[test](die.face, number), number)
    return sum(die.counts_as for die in dice)


def score(die, word, matches, number):
    if word in ("cs", "cf"):
        die.counts_as = int(matches)
        die.missed = not matches if word == "cs" else die.missed
        die.failed = matches if word == "cf" else die.failed
    elif word in ("df", "sf"):
        die.failed |= matches if number else die.missed
        if die.failed:
            die.counts_as = -1 if word == "df" else -die.face
    elif word in ("even", "odd"):
        die.counts_as = int(die.face % 2 == (word == "odd"))
    elif die.face < number if word == "min" else die.face > number:
        die.counts_as = number


def listed_odds(count, modifiers):
    """Return the odds over the falls of d3s that are not too long to list."""
    ways, falls, steps = Counter(), [()], list(map(parsed, modifiers))
    while falls:
        fall = falls.pop()
        try:
            ways[total(count, steps, list(reversed(fall)).pop)] += 3 ** (LONGEST_FALL - len(fall))
        except IndexError:
            falls += [(*fall, face) for face in (1, 2, 3) if len(fall) < LONGEST_FALL]
    return {value: Fraction(count, 3**LONGEST_FALL) for value, count in ways.items()}


def test_modifiers_run_from_left_to_right():
    rng, answered = random.Random(1), 0
    for _ in range(150):
        count, modifiers = rng.randint(1, 3), rng.sample(MODIFIERS, rng.randint(1, 3))
        text = f"{count}d3{''.join(modifiers)}"
        try:
            table = dx.distribution(text, dialect="foundry")
        except (dx.DiceValueError, dx.AmbiguousError) as error:
            refusal = error.message
        else:
            for value, chance in listed_odds(count, modifiers).items():
                assert table.probability(value) >= chance - table.truncated, text
            answered += 1
            continue
        assert re.search("cannot be computed|loses the number", refusal), text
    assert answered >= 100


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("2d6dl2", 7),
        ("{1d6,1d8}dh3", 8),
        ("(1d2)d2dl", Fraction(13, 8)),
        ("4dFcs>0", Fraction(4, 3)),
    ],
)
def test_foundrys_own_quirks_are_kept(text, mean):
    assert dx.moments(text, dialect="foundry").mean == mean


@pytest.mark.parametrize("text", ["2d20khmin10", "4d6xkh3", "4dFx", "3dcmin1", "5d10cs"])
def test_what_foundry_would_skip_is_refused(text):
    with pytest.raises((dx.DiceSyntaxError, dx.AmbiguousError)):
        dx.parse(text, dialect="foundry")
