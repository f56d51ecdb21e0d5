"""What books and chats print, and what `auto` makes of it."""

import subprocess
import sys

import pytest

import diceexpr as dx


def refusal(text, dialect="auto"):
    with pytest.raises(dx.DiceError) as caught:
        dx.distribution(text, dialect=dialect)
    return caught.value


@pytest.mark.parametrize(
    ("typed", "native"),
    [
        (
            "Hit: 12 (2d6 + 5) cutting damage plus 4 (1d8) cold.",
            "(2d6+5)[cutting damage]+1d8[cold]",
        ),
        ("7 (2d6) fire damage and 3 (1d6) cold damage", "2d6[fire damage]+1d6[cold damage]"),
        ("Hit: 1 piercing damage.", "1[piercing damage]"),
        ("Hit Points 45 (6d10 + 12)", "6d10+12"),
        ("5d8+5 (27 hp)", "5d8+5"),
        ("27 hp (5d8+5)", "5d8+5"),
        ("2d6 (avg 7)", "2d6"),
        ("2d6 x 1,000 sp", "(2d6*1000)[sp]"),
        ("3d6 × 1,000 (10,500) gp", "(3d6*1000)[gp]"),
        ("2d6x10gp", "(2d6*10)[gp]"),
        ("1d6 ft.", "1d6[ft]"),
        ("3d4 Kobolde der Höhle", "3d4[Kobolde der Höhle]"),
        ("1d8+3 (slashing) plus an extra 2d6 holy", "(1d8+3)[slashing]+2d6[holy]"),
        ("1d8+4/19–20/×2 plus 1d6 fire", "1d8+4+1d6[fire]"),
        ("1d8[steel] + 3 cold", "1d8[steel]+3[cold]"),
        ("1d8 cold - 1d4 + 2 fire", "1d8[cold]-1d4+2[fire]"),
        ("(1d8 cold + 1d6 fire)*2", "(1d8[cold]+1d6[fire])*2"),
        ("1d8 + STR slashing", "(1d8+str)[slashing]"),
        ("1d20 + @abilities.dex.mod", "1d20+abilities_dex_mod"),
        ("2d6+9/×4", "2d6+9"),
        ("1d6 (18-20/x2)", "1d6"),
        ("−1 to hit", "(1d20-1)[to hit]"),
        ("+4 to hit with advantage", "(2d20kh1+4)[to hit]"),
        ("1 in 8", "1d8 <= 1"),
        ("a 3-in-6 chance", "1d6 <= 3"),
        ("/roll d20+2 stealth (dis) # sneaking", "(2d20kl1+2)[stealth]"),
        ("[[/r 3d6]]", "3d6"),
        ("!r 1d20 > 5 and 1d6 > 2", "1d20 > 5 and 1d6 > 2"),
        ("4d6, drop the lowest die", "4d6dl1"),
        ("5d6 keep best three + 2", "5d6kh3+2"),
        ("roll a d12", "1d12"),
        ("4d6-L", "4d6dl1"),
        ("5d8 - 2H + 1", "5d8dh2+1"),
        ("claws (d6)", "1d6"),
        ("Damage 1d8+2 piercing plus Improved Grab", "(1d8+2)[piercing]"),
        ("1d4 plus poison", "1d4"),
        ("**Hit:** 5 (1d6+2) *cold* damage", "(1d6+2)[cold damage]"),
        ("_Hit:_ 3 (1d6)", "1d6"),
        ("__HP__ 9 (2d8)", "2d8"),
        ("**Bite: 2d4**", "2d4"),
        ("_2d6_", "2d6"),
        ("`/r 2d6*2`", "2d6*2"),
        ("* 1d6", "1d6"),
        ("2. 1d4 rats", "1d4[rats]"),
        ('"1d2+1"', "1d2+1"),
        ("'3d6", "3d6"),
        ("1d20+2 avec désavantage", "2d20kl1+2"),
        ("Melee Attack Roll: +9, reach 10 ft.", "1d20+9"),
        ("*Melee or Ranged Attack Roll:* −1", "1d20-1"),
        ("Attack Roll +3 with advantage", "2d20kh1+3"),
        ("+7 to hit, reach 5 ft., one target.", "(1d20+7)[to hit]"),
        ("2-12 (2d6) wolves", "2d6[wolves]"),
    ],
)
@pytest.mark.parametrize("dialect", ["auto", "rulebook"])
def test_a_phrase_is_read(typed, native, dialect):
    assert dx.parse(typed, dialect=dialect) == dx.parse(native)


@pytest.mark.parametrize(
    "words",
    [
        *("per level", "or so", "halved", "Half on a save", "doubles", "re-rolling", "exploded"),
        *("maximized", "(minimum 1)", "each", "twice", "rounded up", "plus your level", "vs AC"),
        *("fire 3", "fire, 1d6 cold", "and add strength", "three hundred", "successes", "kh"),
        *("fire/round", "a level", "½ damage", "less armour", "fire & 1d6 cold"),
        *("adv", "keep highest and lowest", "with proficiency", "and dex", "fire; save negates"),
        *("unique", "no duplicates", "mit Bonuswürfel", "par niveau", "mitad"),
    ],
)
def test_words_that_could_change_the_roll_are_no_label(words):
    for dialect in ("auto", "native"):
        error = refusal(f"2d6 {words}", dialect)
        assert not any("[" in rewrite for rewrite in error.rewrites)


@pytest.mark.parametrize(
    ("typed", "column", "says", "rewrites"),
    [
        ("1d8 + your Wisdom modifier", 7, "a name", ["1d8 + wisdom_modifier"]),
        ("1d8 + half your level", 7, "a name", []),
        ("1d20+5 adv dis", 8, "'adv' could change", []),
        ("/r 7 (2d6) cold + 1d0 fire", 21, "at least one", []),
        ("/r 3 (1d6) cold + dex", 19, "'dex' has no value", []),
        ("/r 2d6r1 fire", 7, "Roll20", ["2d6rr1[fire]", "2d6ro1[fire]"]),
        ("6d8=8", 4, "dialect='roll20'", ["count(6d8, ==8)"]),
        ("if 1d6 > 3 then 2", 18, "Expected 'else'", []),
        ("Attack: 1d20+5, damage: 2d6", 23, "found ':'", []),
        ("/r 1d20: 2d6", 8, "found ':'", []),
        ("my rolls", 4, "found 'rolls'", []),
    ],
)
def test_a_refusal_points_into_the_users_text(typed, column, says, rewrites):
    error = refusal(typed)
    assert says in error.message
    assert (error.column, list(error.rewrites)) == (column, rewrites)
    assert f"\n  {typed}\n" in str(error)


def test_only_a_wrong_average_has_a_note():
    assert dx.parse("10 (3d6)", dialect="auto").notes == ()
    (note,) = dx.parse("11 (3d6)", dialect="auto").notes
    assert "21/2" in note


def test_a_name_that_looks_like_a_word_of_a_phrase_stays_a_name():
    for text in ("max(1d20, adv)", "1d20 > dis", "2d6+bonus"):
        assert dx.parse(text, dialect="rulebook") == dx.parse(text)


def test_x3_is_a_multiplier_only_where_it_has_no_value():
    (unset,) = dx.run("1d12+6/x3", dialect="auto")
    (given,) = dx.run("1d12+6/x3", dialect="auto", parameters={"x3": 2})
    assert (unset.result.max, given.result.max) == (18, 15)


def test_auto_imports_no_reader_for_our_own_notation():
    program = (
        "import sys, diceexpr; diceexpr.parse('4d6kh3', dialect='auto');"
        "print([name for name in sys.modules if name.endswith('.readings')])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("typed", "dialect", "rewrites"),
    [
        ("1d20+7 (2d6)", "auto", ["1d20+7", "2d6"]),
        ("d20 + 7 (2d6) fire", "auto", ["1d20+7", "2d6"]),
        ("giant bite +5 (1d8+4)", "auto", ["1d20+5", "1d8+4"]),
        ("-1 (1d4)", "auto", ["1d20-1", "1d4"]),
        ("1d6+1d8+1d10 keep highest 2", "auto", []),
        ("2d6 + 1d8, drop the lowest", "auto", []),
        ("1-2 in 6", "auto", ["1d6 <= 2"]),
        ("surprised on 1–3 on a d8", "auto", ["1d8 <= 3"]),
        ("3-4 on 1d6", "auto", ["let x = 1d6 in x >= 3 and x <= 4"]),
        ("Fire Breath (Recharge 5–6)", "auto", ["1d6 >= 5"]),
        ("[[1d20]]+5", "native", ["(1d20)+5"]),
        ("+7 to hit", "native", ["1d20+7"]),
        ("+5 attack", "native", []),
        ("2d6 re rolls", "auto", []),
        ("1d12 brutal", "auto", []),
    ],
)
def test_a_refusal_offers_only_what_was_meant(typed, dialect, rewrites):
    error = refusal(typed, dialect)
    assert list(error.rewrites) == rewrites
    assert "rulebook" not in error.message


def test_an_average_may_follow_a_sign_in_a_sum_of_damage():
    assert dx.parse("4 (1d8) + 7 (2d6)", dialect="auto") == dx.parse("1d8+2d6")


@pytest.mark.parametrize(
    ("typed", "dialect", "example"),
    [
        ("2d6 + 3 fire, half on save", "auto", "(2d6+3)//2"),
        ("2d6 + 3 halved", "native", "(2d6 + 3)//2"),
        ("10d6, half on a save", "rulebook", " 10d6//2"),
        ("7 (2d6) fire plus 1d4 cold, halved", "auto", "(2d6[fire]+1d4)//2"),
        ("1d4+1 per level", "auto", "repeat(n, 1d4+1)"),
        ("/r 3d8 doubled", "rulebook", "2*3d8 "),
        ("1d20+7 versus AC", "auto", "1d20+7 >= 15"),
        ("1d8-2, minimum", "auto", "max(1d8-2, 1)"),
        ("half of 4d6", "auto", "(2d6+3)//2"),
    ],
)
def test_advice_on_words_shows_the_dice_before_them(typed, dialect, example):
    assert example in refusal(typed, dialect).message
