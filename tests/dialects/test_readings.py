"""Where `auto` has two readings it asks, and whatever a refusal offers has an answer."""

import random

import pytest

import diceexpr as dx
from dialects import fuzz_readers
from diceexpr_plugins.dialects import readings
from diceexpr_plugins.dialects.doubts import is_in_doubt, own_tree

ASKED = {
    "Stealth: +4": ["1d20+4", "4"],
    "Initiative: -1": ["1d20-1", "-1"],
    "Attack: +7/+2": ["1d20+7", "1d20+2"],
    "Hit Dice: 3+1": ["3d8+1", "4"],
    "HD: 1/2": ["1d4", "1/2"],
    "No. Appearing: 2-12": ["2d6", "2..12", "-10"],
    "2-7": ["1d6+1", "-5"],
    "30–300 orcs": ["3d10*10", "30..300"],
    "1-4 x 10": ["1d4*10", "-39"],
    "1-2 (1d6)": ["1d6 <= 2", "1d6", "1d2", "-1"],
    "Damage: 1d4/1d4/1d6": ["2d4+1d6", "1d4", "1d6", "1d4/1d4/1d6"],
    "1d6+1/1d8": ["1d6+1+1d8", "1d6+1", "1d8", "1d6+1/1d8"],
    "1d8 (1d10)": ["1d8", "1d10"],
    "2d6 or 1d12": ["2d6", "1d12", "1"],
    "(1d4ro1[a] or 2)+3": ["1d4ro1+3", "5", "4"],
    "2d6 and 1d4": ["2d6+1d4", "2d6", "1d4", "1"],
    "2d6 vs 1d12": ["2d6", "2d6 >= 1d12"],
    "3x 1d20+4": ["3d20+12", "3*1d20+4"],
    "3x1d20+4": ["3d20+12", "3*1d20+4"],
    "2xd6": ["2d6", "2*1d6"],
    "4d6kh3 x6": ["repeat(6, 4d6kh3)", "4d6kh3*6"],
    "4d6 drop lowest x 2": ["repeat(2, 4d6kh3)", "4d6kh3*2"],
    "abs(1d4-2) × 3": ["repeat(3, abs(1d4-2))", "abs(1d4-2)*3"],
    "1d4+1*10 feet": ["(1d4+1)*10", "1d4+10"],
    "Hit: 7 (1d8+3) slashing damage plus 7": ["1d8+10"],
    "25% 1d6 gems": ["(1d4 == 1)*1d6", "1d6", "25 % 1d6"],
    "10% 1d4+1": ["(1d10 == 1)*(1d4+1)", "1d4+1", "10 % 1d4 + 1"],
    "1d6 x 1.000 GM": ["1d6*1000", "1d6"],
    "2.500+1d6": ["2500+1d6", "2.5+1d6"],
    "2x d20+5 adv": ["2d20kh1+2d20kh1+10", "2*2d20kh1+5"],
    "2 × claw (1d4)": ["2d4", "2*1d4"],
    "Initiative: +2 (12)": ["1d20+2"],
    "1-2 (2-4)": ["1d2", "-1", "2..4", "-2"],
    "6#4d6d1": ["repeat(6, 4d6kh3)", "4d6kh3"],
    "!rr 2 1d6": ["2d6", "1d6"],
    "1d4+1 × 10 feet": ["(1d4+1)*10", "1d4+10"],
    "1d6 fire + 1d6 cold x 2": ["2*2d6", "1d6+2*1d6"],
    "d66": ["1d6*10+1d6", "1d66"],
    "2d66+1": ["2d6*10+2d6+1", "2d66+1"],
    "- 1d6": ["1d6", "-1d6"],
    "claws (d6+d6)": ["2d6kh1", "2d6"],
    "bite +3 (1d6)": ["1d20+3", "1d6"],
    "/r 1d20cs>19+5": ["1d20+5", "(1d20 == 20)+5"],
    "/r 2d4!>2 fire": ["2d4!>=3", "2d4!>=2"],
    "2d4!>3": ["2d4!>=3", "2d4!"],
    "d6!>=8": ["d6! >= 8"],
    "/r 2d6ro<3": ["2d6ro<=2", "2d6ro<=3"],
    "!r 8d6/2": ["8d6/2", "8d6//2"],
    "1d4r1+1d2r1": ["1d4rr1+2", "1d4rr1+1d2ro1", "1d4ro1+2", "1d4ro1+1d2ro1"],
}
TITLES = ["", "", "", "Bite: ", "HD: ", "def f() = ", "Run: +2; ", "/r ", "!r ", "- ", "3x ", "2#"]
ENDINGS = ["", "", "", " x 10", " gp", "/1d4", " or 1d8", " (1d6)", "t10", " vs 2d6"]


def refusal(text, **options):
    (answer,) = dx.run(text, **{"dialect": "auto", **options})
    return answer.error


def odds(text):
    return next(iter(dx.run(text, dialect="auto"))).result


@pytest.mark.parametrize(("typed", "meanings"), ASKED.items())
def test_each_reading_is_offered(typed, meanings):
    error = refusal(typed)
    assert error.kind == "ambiguous"
    assert list(map(odds, error.rewrites)) == list(map(dx.distribution, meanings))


@pytest.mark.parametrize(
    "text",
    [
        *("12-2", "2 - 12", "3-5+10", "3 x 4", "Flat: 7", "-1d6", "1d6/1d4", "Half: 8d6/2"),
        *("3*1d6", "2d6 x 10 + 5", "1d100 + 1d6×10", "1d4+1*10", "4d6d66", "max(1-3, 1d6)"),
        *('Loot: "2d4 rats"', '"hit"', "1d6[2-12 or d66]", "1d6 # 3x 2-12", "1d20+bonus"),
        *("1d6 -> {1-3: 0, 4-6: 1}", "1d20 > 9 or 1d6 > 2"),
    ],
)
def test_our_own_notation_stays_as_it_is(text):
    assert dx.parse(text, dialect="auto") == dx.parse(text)


@pytest.mark.parametrize(
    ("typed", "native"),
    [
        ("1 x 1d6", "1*1d6"),
        ("/r 4d6k3", "4d6kh3"),
        ("/r 1d8+@str slashing", "(1d8+str)[slashing]"),
        ("/r 3d6even", "repeat(3, 1d6%2 == 0)"),
        ("- Goblin (2d6)", "2d6"),
        ("1d20+3 con save", "(1d20+3)[con save]"),
    ],
)
def test_readings_that_agree_or_stand_alone_are_answered(typed, native):
    assert dx.parse(typed, dialect="auto") == dx.parse(native)


@pytest.mark.parametrize(
    ("printed", "native"),
    [("d66", "1d6*10+1d6"), ("1d4+1 × 10", "(1d4+1)*10"), ("- 1d6", "1d6")],
)
def test_rulebook_takes_what_a_book_means(printed, native):
    assert dx.parse(printed, dialect="rulebook") == dx.parse(native)


def test_a_name_with_a_value_is_no_idiom():
    (swept,) = dx.run("for l = 2; 4d6-L", dialect="auto")
    (given,) = dx.run("4d6-L", dialect="auto", parameters={"l": 2})
    assert swept.result.mean == given.result.mean == 12


def test_a_title_loses_only_the_mark_that_closes_after_it():
    titles = [a.title for a in dx.run("**Hit:** 1d6; *a* b: 1d6", dialect="auto")]
    assert titles == ["Hit", "*a* b"]


@pytest.mark.parametrize("part", ["1-2/", "d66+", "1d6 or "])
def test_a_long_line_of_doubts_is_refused(part):
    assert refusal(part * 100 + "1").kind == "ambiguous"


@pytest.mark.parametrize("title", ["Fighter, level 11, with advantage", "Monk (level 5, AC 18)"])
def test_a_title_may_be_a_list_if_only_its_roll_has_dice(title):
    _, titled, untitled = dx.run(f"1d4\n{title}: 2d6+4\n1d20+5, {title}: 2d6", dialect="auto")
    assert (titled.title, titled.result.mean) == (title, 11)
    assert (untitled.title, untitled.result) == (None, None)


@pytest.mark.parametrize("roll", ["dF 2", "W20", "d(6) 2", "Attack +5", "Stealth - 1"])
def test_a_roll_in_a_list_is_never_taken_for_a_title(roll):
    [answer] = dx.run(f"{roll}, damage: 2d6", dialect="auto")
    assert (answer.title, answer.result) == (None, None)


def test_both_ends_are_offered_in_plain_terms():
    assert refusal("!r 4d20kh1kl1").rewrites[1].startswith("let p = 4d20 in max(p)+")


def test_a_dead_end_is_not_offered():
    error = refusal("6d10>=6f1t10")
    assert not error.rewrites
    assert "count(" not in error.message
    assert "'t10'" in error.message


def test_in_a_file_a_rewrite_mends_one_statement():
    first, second = dx.run("A: 2-7\nB: d66\n", dialect="auto")
    assert first.error.rewrites[0] == "A: 1d6+1\nB: d66\n"
    assert second.error.rewrites[0] == "A: 2-7\nB: 1d6*10+1d6\n"


@pytest.mark.parametrize("dialect", ["auto", "native"])
def test_every_rewrite_has_an_answer_or_lacks_only_a_value(dialect):
    rng, offered = random.Random(19), 0
    engine = dx.Engine(limits=dx.Limits(work=30_000), installed=False)
    for _ in range(150):
        roll = rng.choice([*ASKED]) if rng.random() < 0.3 else fuzz_readers.sample(rng, "auto")
        text = rng.choice(TITLES) + roll[:60] + rng.choice(ENDINGS)
        text = text.replace("#", "") + "; f()" if text.startswith("def") else text
        try:
            engine.parse(text, dialect=dialect)
        except dx.DiceError as error:
            rewrites = error.rewrites
        else:
            continue
        for rewrite in rewrites if "\n" not in text else ():
            offered += 1
            for answer in dx.run(rewrite, dialect=dialect, engine=engine):
                error = answer.error
                assert not error or error.name or error.kind == "limit", (text, rewrite)
    assert offered >= 10


def test_the_quick_route_agrees_with_the_whole_reading():
    rng, engine, quick = random.Random(2), dx.Engine(), 0
    terms = [*"1269", "12", "d6", "2d8", "d66", "1d20cs>19", "d6!>5", "d4!!>=9", "abs(3)", "(2-7)"]
    terms.append("2-15")
    operators = [*"+-*/x×–", " + ", " - ", " * ", " x ", " or ", " and ", " plus ", " > "]
    for _ in range(800):
        text = rng.choice(["", "", "", "- ", "+", "if 1 then 2 else "]) + rng.choice(terms)
        text += "".join(rng.choice(operators) + rng.choice(terms) for _ in range(rng.randrange(3)))
        try:
            tree = engine.parse(text)
        except dx.DiceError:
            continue
        assert own_tree(text, engine) == tree, text
        if not is_in_doubt(text, tree, engine):
            quick += 1
            assert readings.read(text, engine, tree) == tree, text
    assert quick > 40
