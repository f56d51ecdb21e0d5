"""What a roll says of its dice, in JSON and in the chat line."""

import json
import pickle
import re
from fractions import Fraction
from types import SimpleNamespace

import pytest

import diceexpr as dx
from diceexpr_plugins.roll.line import chat_line
from diceexpr_plugins.roll.luck import Luck


def roll_showing(text, *faces):
    """Find a seed that gives these faces, in this order."""
    expr = dx.parse(text)
    for seed in range(5000):
        roll = dx.roll(expr, seed=seed)
        dice = [die for throw in roll.as_dict()["throws"] for die in throw["dice"]]
        if tuple(face["face"] for die in dice for face in die["faces"]) == faces:
            return roll
    raise AssertionError(f"{text} never shows {faces}")


@pytest.mark.parametrize(
    ("text", "faces", "line"),
    [
        ("3d3kh2+1", (3, 1, 2), "3d3kh2 (3, ~1~, 2) + 1 = 6"),
        ("1d3rr1", (1, 1, 3), "1d3rr1 (1r1r3) = 3"),
        ("1d3ro1", (1, 1), "1d3ro1 (1r1) = 1"),
        ("2d3!", (3, 2, 1), "2d3! (3!, 2, 1) = 6"),
        ("1d3!!", (3, 3, 1), "1d3!! (3!+3!+1->7) = 7"),
        ("1d3!p", (3, 3, 1), "1d3!p (3!, 3!->2, 1->0) = 5"),
        ("1d3!o", (3, 3), "1d3!limit1 (3!, 3) = 6"),
        ("1d3ro1!!", (3, 1, 2), "1d3ro1!! (3!+1r2->5) = 5"),
        ("2d3min2", (1, 3), "2d3min2 (1->2, 3) = 5"),
        ("1d2[a-1]-1d2[b+1]", (1, 2), "1d2 (1)[a-1] - 1d2 (2)[b+1] = -1"),
        ("1d2[0]", (2,), "1d2 (2)[0] = 2"),
        ("1dFmin-1-2", (-1,), "1dFmin-1 (-1) - 2 = -3"),
        ("{1d2,1d3}kl1", (2, 1), "{1d2 (2),1d3 (1)}kl1 (~2~, 1) = 1"),
        ("repeat(2, 2d2)/4", (1, 2, 2, 2), "repeat(2, 2d2 (1, 2; 2, 2))/4 = 7/4"),
        ("if 1d2 > 1 then 1d4 else 1d3", (1, 3), "if 1d2 (1) > 1 then 1d4 else 1d3 (3) = 3"),
    ],
)
def test_the_line_marks_each_die(text, faces, line):
    assert re.sub(r" \([^()]*: [^()]*\)$", "", str(roll_showing(text, *faces))) == line


def test_json_has_every_face_and_mark():
    def face(number, rerolled=False, exploded=False):
        return {"face": number, "rerolled": rerolled, "exploded": exploded, "skipped": False}

    record = roll_showing("(1d3ro1!okh1[fire]+1)[hit]", 1, 3, 2).as_dict()
    assert record == {
        "total": 4,
        "luck": {"at_least": 4 / 9, "at_most": 1.0},
        "label_totals": {"fire": 3, "hit": 4},
        "unlabelled": 0,
        "throws": [
            {
                "expression": "1d3ro1!limit1kh1",
                "kind": "dice",
                "sides": 3,
                "labels": ["fire", "hit"],
                "discarded": False,
                "dice": [
                    {
                        "value": 3,
                        "dropped": False,
                        "faces": [face(1, rerolled=True), face(3, exploded=True)],
                    },
                    {"value": 2, "dropped": True, "faces": [face(2)]},
                ],
            }
        ],
    }
    die = record["throws"][0]["dice"][0]
    assert {type(record["total"]), type(die["value"]), type(die["faces"][0]["face"])} == {int}


def test_given_keeps_the_rolls_that_it_discards():
    roll = roll_showing("let x = 1d2 in x+1d3 given x == 2", 1, 1, 2, 3)
    assert [throw["discarded"] for throw in roll.as_dict()["throws"]] == [True, True, False, False]
    assert str(roll) == (
        "let x = 1d2 (2) in x + 1d3 (3) given x == 2 = 5 (2 discarded by given; luck: top 34%)"
    )


def test_a_node_used_twice_is_two_rolls():
    die = dx.parse(f"1d{10**9}")
    roll = dx.roll(die + die, seed=1)
    first, second = map(int, re.findall(r"\((\d+)\)", str(roll)))
    assert first != second
    assert first + second == roll.total


@pytest.mark.parametrize(
    ("text", "faces", "luck"),
    [
        ("1d20", (20,), "top 5%"),
        ("2d6", (1, 1), "bottom 2.8%"),
        ("2d6", (3, 4), "median"),
        ("1d20 >= 15", (17,), "top 30%"),
    ],
)
def test_luck_is_the_smaller_tail(text, faces, luck):
    assert str(roll_showing(text, *faces)).endswith(f" (luck: {luck})")


def test_a_tiny_chance_is_not_shown_as_nothing():
    for chance in (Fraction(1, 6**500), Fraction(0)):  # 0 is a total past a cut tail.
        line = chat_line(dx.parse("1"), [], 1, Luck(chance, Fraction(1)), {})
        assert line == "1 = 1 (luck: top 0.0001%)"


def test_luck_is_left_out_where_it_is_dear_or_empty():
    roll = dx.roll("3d1000000000", seed=1)
    assert roll.as_dict()["luck"] is None
    assert "luck" not in str(roll)
    assert str(dx.roll("2d1+3")) == "2d1 (1, 1) + 3 = 5"


@pytest.mark.parametrize(
    "text",
    [
        "5000d6",
        "repeat(900, 4d6kh3)kh5",
        "+".join(["1d6"] * 700),
        "1d6[" + "é" * 3000 + "]",
        "1d10000!!>=2",
        "3d" + "9" * 1000,
        "let a = 1d6*" + "7" * 1000 + " in a*a*a*a*a*a/11",
    ],
    ids=lambda text: text[:24],
)
def test_a_long_roll_fits_a_message_and_keeps_its_total(text):
    roll = dx.roll(text, seed=2)
    line = str(roll)
    assert len(line) < 1800
    assert "..." in line or "about" in line
    assert f" = {roll.total if roll.total < 10**400 else 'about '}" in line


def test_an_abridged_line_counts_what_it_hides_and_json_hides_nothing():
    roll = dx.roll("3000d6+2d4[cold]", seed=2)
    shown, hidden = re.match(r"3000d6 \((.*), \.\.\. ([\d,]+) more\) \+ 2d4 ", str(roll)).groups()
    assert len(shown.split(", ")) + int(hidden.replace(",", "")) == 3000
    assert "[cold]" in str(roll)
    dice = [die for throw in roll.as_dict()["throws"] for die in throw["dice"]]
    assert (len(dice), sum(die["value"] for die in dice)) == (3002, roll.total)


def test_a_huge_total_is_rounded_in_the_line():
    assert str(dx.roll("-" + "9" * 500)).endswith(" = about -1.000e500")


def test_control_characters_in_a_label_are_spelled_out():
    assert str(dx.roll("1d1[\x1b\x07]")) == r"1d1 (1)[\x1b\x07] = 1 (\x1b\x07: 1)"


def test_a_roll_survives_pickling():
    roll = dx.roll("4d6kh3[str]", seed=4)
    revived = pickle.loads(pickle.dumps(roll))
    assert (revived, hash(revived), str(revived)) == (roll, hash(roll), str(roll))


def faces_of(roll):
    return [face for die in roll.as_dict()["throws"][0]["dice"] for face in die["faces"]]


@pytest.mark.parametrize("text", ["4d100rr<=97", "1d1000rr<=999"])
def test_affordable_rerolls_are_all_thrown(text):
    faces = faces_of(dx.roll(text, seed=1))
    assert len(faces) > 8
    assert not any(face["skipped"] for face in faces)


def test_skipped_rerolls_are_marked():
    roll = dx.roll("1d1000000rr<=999999", seed=1)
    assert [face["skipped"] for face in faces_of(roll)] == [True, False]
    assert "r(skip)1000000)" in str(roll)


def test_long_rerolls_skip_rather_than_pass_a_limit():
    roll = dx.Engine(limits=dx.Limits.strict()).roll("100d1000rr<=999", seed=1)
    assert roll.total == 100_000
    assert any(face["skipped"] for face in faces_of(roll))


def test_luck_is_worked_out_only_when_it_is_asked_for():
    def costs(expr, engine):
        left = [engine.budget.work_left]
        roll = engine.roll(expr)
        left.append(engine.budget.work_left)
        assert "luck" in str(roll)
        return left[0] - left[1], left[1] - engine.budget.work_left

    hook = dx.hookimpl(lambda: [dx.Evaluator("costs", costs)])
    engine = dx.Engine(plugins=[SimpleNamespace(diceexpr_evaluators=hook)], installed=False)
    rolling, showing = engine.evaluate("3d1000", "costs")
    assert showing > 10 * rolling
    # This engine could not be pickled, and its rolls still can.
    roll = engine.roll("3d1000")
    assert pickle.loads(pickle.dumps(roll)).as_dict() == roll.as_dict()


def test_rolls_are_equal_only_if_their_dice_are():
    one, other = roll_showing("2d2", 1, 2), roll_showing("2d2", 2, 1)
    assert len({one, other, roll_showing("2d2", 1, 2)}) == 2
    with pytest.raises(AttributeError):
        one.total = 4


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("2d1[fire]+1", 3),
        ("3d1[fire]/2", "3/2"),
        (f"1d1+{2**53}", str(2**53 + 1)),
        ("loop p = 2d1 times 1 next p = 3d1 in (n = size(p), half = 1/2)", {"n": 3, "half": "1/2"}),
    ],
)
def test_a_roll_is_data_for_json(text, total):
    data = dx.roll(text).as_dict()
    assert json.loads(json.dumps(data)) == data
    assert data["total"] == total
