"""Random tables, in a book and in our own notation."""

from collections import Counter
from fractions import Fraction

import pytest

import diceexpr as dx


def tables(text):
    """Return the ways to get each word of each table."""
    return [
        {word: float(each.result.probability(word)) for word in each.result.counts}
        for each in dx.run(text, dialect="book")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "| **d4** | Sky |\n|---|---|\n| 1 | Sun |\n| 2–4 | Rain |\n| | |",
        "| | |\n|---|---|\n| Roll (1d4) | Sky |\n| 1 or less | Sun |\n| 2+ | Rain |",
        "| Sky | D% |\n|---|---|\n| Sun | 01--25 |\n| Rain | 26\u201200 |",
        "| d100 | Sky |\n|---|---|\n| 00-24 | Sun |\n| 25-99 | Rain |",
        "| d4 | Sky | d4 | Sky |\n|-|-|-|-|\n| 1 | Sun | 3, 4 | Rain |\n| 2 | Rain | | |",
        "| d44 | Sky |\n|-|-|\n| 11-14 | Sun |\n| 21-44 | Rain |",
        "<table><tr><th>1d4<th>Sky<tr><td>1<td>Sun<tr><td>2 to 4<td><b>Rain</b></table>",
        "d4\tSky\n1\tSun\n2-4\tRain",
        "d4 Sky\n1 Sun\n2 Rain\nd4 Sky\n3 Rain\n4 Rain",
        "d4 Sky d4 Sky\n1 Sun 3 Rain\n2 Rain 4 Rain",
        "## Sky (d4)\n\n1. Sun\n2. Rain\n3. Rain\n4. Rain",
        "<p>Roll 1d4:</p><ol><li>Sun<li>Rain<li>Rain<li>Rain</ol>",
    ],
)
def test_every_form_of_one_table(text):
    assert tables(text) == [{"Sun": 0.25, "Rain": 0.75}]


@pytest.mark.parametrize(
    "text",
    [
        "| d2 | A | d2 | B |\n|-|-|-|-|\n| 1 | a | 1 | c |\n| 2 | b | 2 | d |",
        "| d2 | A |\n|-|-|\n| 1 | a |\n| 2 | b |\n| d2 | B |\n| 1 | c |\n| 2 | d |",
        "Roll 1d2:\n1 a\n2 b\nRoll 1d2:\n1 c\n2 d",
        "d2 A\n1 a\n2 b\nd2 B\n1 c\n2 d",
    ],
)
def test_tables_side_by_side_or_stacked(text):
    assert tables(text) == [{"a": 0.5, "b": 0.5}, {"c": 0.5, "d": 0.5}]


def test_a_wrapped_row_may_start_with_a_number_and_the_text_after_a_table_is_no_row():
    table, roll = dx.run("d2 Pit\n1 A drop of\n30 feet\n2 None\nIt holds 1d4 rats.", dialect="book")
    assert (list(table.result.counts), roll.line) == (["A drop of 30 feet", "None"], 5)


def test_steps_under_some_damage_are_no_table():
    [roll] = dx.run("2d6 fire damage\n1. Run\n2. Hide", dialect="book")
    assert roll.result.mean == 7


def test_each_slip_has_its_line_and_the_table_is_still_answered():
    text = "| d8 | Find |\n|-|-|\n| 1-3 | a |\n| 3 | b |\n| 6-7 | 8 (2d6) damage |\n| 9 | d |"
    [answer] = dx.run(text, dialect="book")
    assert [(slip.line, slip.kind) for slip in answer.slips] == [
        (4, "overlap"),
        (5, "gap"),
        (5, "average"),
        (6, "unreachable"),
        (6, "gap"),
    ]
    assert "4 to 5" in answer.notes[1]
    assert answer.result.probability("(no row)") == Fraction(3, 8)


def test_our_own_tables_read_percentile_rows():
    assert dx.parse("1d100 -> {01..09: 1, 10-00: 2}") == dx.parse("1d100 -> {1..9: 1, 10..100: 2}")


def test_every_gap_is_named_at_once():
    with pytest.raises(dx.DiceValueError, match=r"leaves out 3, 7\.\.8, 10\."):
        dx.evaluate("1d10 -> {1..2: 0, 4..6: 1, 9: 2}")


def test_a_row_out_of_reach_is_noted():
    assert "never reaches the row 8..9" in dx.parse("1d6+1 -> {..7: 0, 8..9: 1}").notes[0]
    assert not dx.parse("1d6! -> {..7: 0, 8..: 1}").notes


@pytest.mark.parametrize("row", ["2d4[giant rats]", "2d4 giant rats"])
@pytest.mark.parametrize("other", ["none", '"none"'])
def test_bare_words_are_offered_quotes(row, other):
    [answer] = dx.run(f"1d2 -> {{1: {row}, 2: {other}}}")
    assert answer.error.rewrites == ('1d2 -> {1: "2d4 giant rats", 2: "none"}',)


ONCE = 'def once() = 1d2 -> {1: "rat", 2: "rat, giant"}; '
TWICE = f"{ONCE} def twice() = 1d2 -> {{1: once(), 2: pool(once(), once())}}; "


@pytest.mark.parametrize(
    ("text", "mean", "some"),
    [
        ('repeat(1d2, d{"rat", "bat"})', "3/4", "5/8"),
        ('let p = 2d{"rat", "rat, giant"} in p', "1", "3/4"),
        (f"{TWICE} twice()", "3/4", "5/8"),
        (f"{TWICE} repeat(2, twice())", "3/2", "55/64"),
        ('repeat(2, repeat(1d2-1, "rat"))', "1", "3/4"),
        ('draw(2, d{"rat", "bat":3})', "1/2", "1/2"),
    ],
)
def test_a_pool_of_words_is_a_result(text, mean, some):
    [data] = dx.Report(dx.run(text)).data()
    assert data["things"][0] == {"value": "rat", "mean": mean, "any": some}
    seen = Counter(word for seed in range(300) for word in dx.roll(text, seed=seed).total)
    assert seen["rat"] / 300 == pytest.approx(float(Fraction(mean)), abs=0.2)
    assert set(seen) == set(dx.evaluate(text))


def test_a_roll_lists_its_words():
    assert str(dx.roll('pool("ruby", repeat(3, "pearl"))')).endswith("= 3 pearl, 1 ruby")
    assert str(dx.roll('repeat(0, "ruby")')).endswith("= nothing")


def test_a_roll_throws_the_dice_in_a_word():
    word = "2d4 skeletons, 9 (2d1+1 × 3) gp, room D4"
    rolls = [dx.roll(f'"{word}"', seed=seed) for seed in range(99)]
    assert {roll.total for roll in rolls} == {word}
    filled = {roll.as_dict()["filled"] for roll in rolls}
    assert filled == {f"{count} skeletons, 9 gp, room D4" for count in range(2, 9)}
    assert rolls[0].as_dict()["filled"] in str(rolls[0])
