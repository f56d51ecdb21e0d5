"""The rolls of a book. The creatures are our own."""

import textwrap

import pytest
from markdown_it import MarkdownIt

import diceexpr as dx

HAG = """\
## Marsh Hag

*Medium fey, chaotic evil*

**Armor Class** 14

**Hit Points** 27 (5d8 + 5)

**Skills** Stealth +4

### Actions

***Claw.*** *Melee Weapon Attack:* +5 to hit, reach 5 ft., one target. *Hit:* 7 (1d8 + 3) \
slashing damage plus 7 (2d6) cold damage.

***Pike (Day Only).*** *Melee Attack Roll:* +4, reach 10 ft. *Hit:* 4 (1d10 - 1) piercing damage, \
plus 2 (1d4) fire damage if the pike is lit.
"""
HAG_ROLLS = [
    (7, "Marsh Hag: Hit Points", 27.5),
    (13, "Marsh Hag: Claw, to hit", 15.5),
    (13, "Marsh Hag: Claw, slashing plus cold damage", 14.5),
    (15, "Marsh Hag: Pike, to hit", 14.5),
    (15, "Marsh Hag: Pike, piercing damage", 4.5),
    (15, "Marsh Hag: Pike, plus fire damage if the pike is lit", 2.5),
]


def read(text, dialect="book"):
    answers = list(dx.run(text, dialect=dialect))
    assert [each.error for each in answers] == [None] * len(answers)
    return answers


def rolls(text, dialect="book"):
    return [(each.line, each.title, each.result.mean) for each in read(text, dialect)]


@pytest.mark.parametrize("text", [HAG, HAG.replace("\n", "\r\n"), HAG.replace(" + ", "\xa0+\xa0")])
def test_a_stat_block(text):
    assert rolls(text, "auto") == HAG_ROLLS


def test_a_page_of_html():
    page = f"<!doctype html><script>d6 = 2d6</script>\n{MarkdownIt().render(HAG)}"
    found = rolls(page, "auto")
    assert [each[1:] for each in found] == [each[1:] for each in HAG_ROLLS]
    assert [each[0] for each in found] == [5, 8, 8, 9, 9, 9]


def test_lines_may_break_anywhere():
    lines = [line.replace("*", "").lstrip("# ") for line in HAG.splitlines()]
    for width in range(26, 90, 3):
        text = "\n".join(piece for line in lines for piece in textwrap.wrap(line, width))
        assert [each[1:] for each in rolls(text, "auto")] == [each[1:] for each in HAG_ROLLS], width


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("Hit: 7 (1d8\n+ 3) slash-\ning damage plus\n\n7\n(2d6) cold damage.", [14.5]),
        ("Hit: 5 (1d8 +\n1) fire damage", [5.5]),
        ("- 1d6\n- 2 more", [3.5]),
        ("Hit: 14 (2\nd8 + 5) fire damage plus 7 (2d 6) cold damage.", [21]),
        ("It falls 10 × 1d6 feet, with 1,000 x (1d4 + 1) gp.", [35, 3500]),
        ("It takes 3 (1d6) fire damage plus 3 (1d6) cold damage at the end of its turn.", [7]),
        ("Hit: 1 piercing damage plus 7 (2d6) poison damage.", [8]),
        ("Hit: 3 (1d6) fire damage plus 1 cold damage.", [4.5]),
        ("takes 3 (1d6) fire damage and 7 (2d6) cold damage", [3.5, 7]),
        ("takes 3 (1d6) fire damage plus 7 (2d6) cold damage on a failed save", [10.5]),
        ("3 (1d6) fire damage, or 4 (1d8) fire damage plus 2 (1d4) cold damage if big", [3.5, 7]),
        ("3 (1d6) fire damage plus an extra 4 (1d8) radiant damage to undead", [3.5, 4.5]),
        (
            "Melee ◆ +1 axe +8 (sweep), Damage 1d8+1 slashing plus 1d6 fire and 1d6 evil",
            [18.5, 12.5],
        ),
        ("AC 7 [12], HD 1+1, Att 2 × claw (1d4), SV D12 W13 P14, NA 1d4 (2d6)", [2.5, 2.5, 7]),
        ("4 HP, 8 STR, 9 DEX, 3 WIL, claws (d2+d2), bite (d10, blast)", [1.75, 5.5]),
        ("1d4 goblins plus 1d6 wolves", [2.5, 3.5]),
        ("2d4*10 gp, 1d6*10 sp and (1d4+1) x 1,000 cp", [50, 35, 3500]),
        ("2d4 +1 arrows, 1d4+1/level, 1d8+4/19–20", [5, 2.5, 8.5]),
        ("3 (1d6) magical fire damage plus 7 (2d6) cold damage", [10.5]),
        ("<p><![ 1d6</p>", [3.5]),
        ("2d6+1 x 100 gp, or 1d10 × 10 + 5 sp", [800, 60]),
        ("1d6<sup>2</sup> rats", [3.5]),
        ("| Dagger | 1d4 | +2 |\n|-|-|-|\n| Axe | 1d6 | +1 |", [2.5, 3.5]),
    ],
)
def test_what_is_added_up(text, means):
    assert [each.result.mean for each in read(text)] == means


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It deals 1d6 per level.", "per level"),
        ("It deals 1d6 fire damage for each sin.", "for each sin"),
        ("Regain 1d8 + your Wisdom modifier.", "+ your Wisdom modifier"),
        ("If the mule kicks, the target takes 2d6 damage.", "if the mule kicks"),
    ],
)
def test_words_that_change_dice_are_in_the_title(text, words):
    assert words in read(text)[0].title


def test_a_text_with_no_rolls_says_so():
    text = "Stealth +4. A D20 Test in room D4 gains a +1 to hit. Hit: 1 fire damage. #1d4"
    [answer] = dx.run(text, dialect="book")
    assert answer.error.message == "This text has no rolls in it."


@pytest.mark.parametrize(
    ("text", "slips"),
    [
        ("Hit: 11\n(2d6 + 3) piercing damage", [(1, "The average of 2d6 + 3 is 10, not 11.")]),
        ("3 (1d6) fire damage plus\n8 (2d6) cold damage", [(2, "The average of 2d6 is 7, not 8.")]),
        ("Hit Points 1 (1d4 - 2)", []),
        ("It grows at levels 5 (2d6), 11 (3d6), and 17 (4d6).", []),
        ("Melee bite +9 (2d6), Damage 1d4", []),
    ],
)
def test_averages(text, slips):
    assert [(slip.line, slip.message) for each in read(text) for slip in each.slips] == slips


@pytest.mark.parametrize(
    "program",
    [
        "Bite: +4 to hit\nDamage: 7 (1d8+3) piercing\nHP: 27 (5d8+5)",
        "# One two three four five six seven eight. Nine.\n2d6 +\n1d8 fire",
        '1d4 -> {1..4: "One two three four five six seven eight. Nine."}\n2d6 +',
    ],
)
def test_a_program_is_not_taken_for_a_book_even_with_a_slip_in_it(program):
    assert {each.dialect for each in dx.run(program, dialect="auto")} == {None}


@pytest.mark.parametrize(
    "condition",
    [
        *("as long as it is lit", "once per turn", "during the day", "on a 20", "each round"),
        *("at the start of its next turn", "for 1 minute", "(Wolf Form Only)"),
    ],
)
def test_a_rider_with_a_condition_is_not_added(condition):
    hit, rider = rolls(f"Hit: 5 (1d6 + 2) piercing damage plus 3 (1d6) fire damage {condition}.")
    assert hit[1:] == ("piercing damage", 5.5)
    assert rider[1:] == (f"plus fire damage {condition.strip('()')}", 3.5)


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("## Troll\nHit Dice: 6+3\nDamage: 1d6/1d6+1/1d10", ["Troll: Damage"] * 3),
        ("At 5th level (2d8) and 11th level (3d8).", ["at 5th level", "at 11th level"]),
        ("It has 2 × 1d6 claws. It lives 20 - 1d6 days.", ["2 × claws", "20 - days"]),
    ],
)
def test_a_title_keeps_what_stands_by_its_roll(text, titles):
    assert [each[1] for each in rolls(text)] == titles


@pytest.mark.parametrize(
    "text",
    [
        "Hit: 15 (4d6 slashing) damage.",
        "It takes 28 (8d6) fire damage, or 15 (4d6) on a success.",
        "Hit Points 7 (2d6) or 15 (4d6)",
    ],
)
def test_an_average_is_checked_wherever_its_place_shows_it_to_be_one(text):
    assert "The average of 4d6 is 14, not 15." in read(text)[-1].notes


@pytest.mark.parametrize(
    ("printed", "roll"),
    [
        ("Four d6s decide it.", "4d6"),
        ("Roll four D6's.", "4d6"),
        ("You roll three\nd10 for it.", "3d10"),
        ("It gains 2 d8 + 1 hit points.", "2d8+1"),
        ("Damage: 2 d8", "2d8"),
        ("12 d4s fall.", "12d4"),
        ("Twenty-four d6s fall.", "24d6"),
        ("Sixteen d6s fall.", "16d6"),
        ("Throw a pair of d8s + 2.", "2d8+2"),
        ("Throw two hundred d4s.", "200d4"),
        ("Throw half a dozen d8s.", "6d8"),
        ("Throw two six-sided dice.", "2d6"),
        ("Throw 3 10-sided dice.", "3d10"),
        ("It takes one d8 + two d6s.", "1d8+2d6"),
        ("Roll four d6s and record the total of the highest three dice.", "4d6kh3"),
        ("Roll 4d6 and add the three highest.", "4d6kh3"),
        ("Roll four 6-sided dice, ignoring the lowest.", "4d6dl1"),
        ("Roll two d20s and use the higher roll.", "2d20kh1"),
        ("Roll 2d20 and take the lower.", "2d20kl1"),
        ("Roll 2d6 and add the higher modifier.", "2d6"),
        ("At level 5 d8 is the die.", "1d8"),
        ("Wizard 5 d6", "1d6"),
        ("Roll 5 d6", "5d6"),
        ("Make three d20 rolls.", "1d20"),
        ("Give someone d6 coins.", "1d6"),
    ],
)
def test_dice_that_are_counted_or_chosen_in_words(printed, roll):
    (answer,) = read(printed)
    assert answer.result == dx.distribution(roll)


def test_dice_in_words_head_a_table_and_are_thrown_in_its_rows():
    assert "3 of gold" in str(dx.roll('1d1 -> {1: "three d1s of gold"}'))
    for row in ("| {} | {} |\n", "{} {}\n"):
        rows = [("Roll two d6s", "Find"), ("2-6", "Mud"), ("7-12", "Gold")]
        (table,) = read("".join(row.format(*each) for each in rows))
        assert table.result.counts == {"Mud": 15, "Gold": 21}


def test_a_roll_after_dice_in_words_keeps_its_text_and_its_line():
    first, second = read("Twenty-four six-sided dice fall,\nand it takes 9 (2d6) damage.")
    assert (first.input, second.input) == ("Twenty-four six-sided dice", "9 (2d6) damage")
    assert second.line == 2
