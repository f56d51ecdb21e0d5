"""The one function behind both back ends, with no browser."""

import json
import re
import subprocess
import sys
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path

import pytest

import diceexpr as dx
from diceexpr_plugins.web import api, start

ENGINE = dx.Engine()
START = start.start_data(ENGINE, "server")


def ask(action, text, **request):
    status, body = api.respond(ENGINE, action, json.dumps({"text": text, **request}).encode())
    assert status == 200, body
    assert not re.search(r"\b(NaN|Infinity)\b", body)  # JavaScript could not read these.
    return json.loads(body)


def chart(text):
    return ask("odds", text)["panels"][0]["chart"]


@pytest.mark.parametrize("example", START["examples"], ids=lambda example: example["title"])
def test_every_example_is_drawn_rolled_and_saved(example):
    state = example["state"]
    reply = ask("find" if "find" in state else "odds", **state)
    panels = reply["found"][0]["panels"] if "find" in state else reply["panels"]
    assert reply["problems"] == []
    assert panels
    assert ask("roll", reply["found"][0]["expression"] if "find" in state else state["text"])[
        "rolls"
    ]
    assert all(ask("export", **state, format=kind)["text"] for kind in ("csv", "markdown"))


@pytest.mark.parametrize("text", [text for lines in START["guide"].values() for text, _ in lines])
def test_every_line_of_the_guide_is_answered(text):
    reply = ask("odds", text)
    assert (reply["problems"], bool(reply["panels"])) == ([], True)


def test_each_view_of_each_curve_is_that_of_its_table():
    rolls = ["4d6kh3", "1d20", "2d4*2"]
    drawn = chart("\n".join(rolls))
    for series, table in zip(drawn["series"], map(dx.distribution, rolls), strict=True):
        chances = {
            "exactly": table.probability,
            "at-least": table.at_least,
            "at-most": table.at_most,
        }
        for view, chance in chances.items():
            wanted = [chance(Fraction(label)) for label in drawn["labels"]]
            assert series["views"][view]["values"] == pytest.approx(wanted)


def test_who_beats_whom_is_a_grid():
    [grid] = ask("odds", "1d2; 1d4; 3", exact=True)["panels"][0]["tables"]
    assert grid["rows"] == [
        ["1d2", "", "1/8", "0"],
        ["1d4", "5/8", "", "1/4"],
        ["3", "1", "1/2", ""],
    ]


def test_gaps_show_and_thin_tails_do_not():
    assert chart("1d{0,4,5}")["slots"] == [0, 4, 5]
    assert chart("1d{0,1,1000000}")["slots"] == [0, 1, 2]
    drawn = chart("40d6")
    shown = [
        int(n) for n, slot in zip(drawn["labels"], drawn["slots"], strict=True) if slot is not None
    ]
    assert (len(drawn["labels"]), shown[0], shown[-1]) == (201, 107, 173)


def test_outputs_that_cannot_be_compared_are_shown_alone():
    reply = ask("odds", '1d4\n1d2 -> {1: "a", 2: "b"}')
    assert (reply["problems"], len(reply["panels"])) == ([], 2)


def test_a_refused_output_leaves_the_others_compared():
    reply = ask("odds", "1d4\n1d0\n1d6")
    assert [problem["line"] for problem in reply["problems"]] == [2]
    assert [each["name"] for each in reply["panels"][0]["chart"]["series"]] == ["1d4", "1d6"]


def test_a_sweep_tells_of_a_refusal_once_and_keeps_its_other_rows():
    reply = ask("odds", "for n = -2..2\n(n)d6")
    assert (len(reply["problems"]), len(reply["panels"][0]["tables"][0]["rows"])) == (1, 5)


def test_a_find_may_use_definitions():
    found = ask(
        "find", "def blast() = 10d6\nBoom: blast()", find="reduce", options={"max_rolls": "4"}
    )
    assert len(found["found"][0]["panels"][0]["chart"]["series"]) == 2


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("def f(x) = 2d6+x\nA: f(4d6)\nB: f(8d6) # big\n\n3d4", ["21", "35", "7.5"]),
        ("def f(x) = 6d6+x; f(1)+1; f(1); f(1)", ["23", "22", "22"]),
        ("def f(x) = 6d6+x\r\nf(1)\r\nf(2) +\r\n  1\r\n", ["22", "24"]),
        ("def f() = 6d6\ndef g() = 1 +\n  f()\nf()\ng()\n2d6 +* 1", ["21", "22"]),
        ("for n = 1..2\ndef f() = 6d6+n\nf()\nf()+10", ["22", "23", "32", "33"]),
        ("def f() = 6d6\n/r f()\n/r f()+1", ["21", "22"]),
    ],
)
def test_each_answer_is_laid_over_its_own_original_alone(text, means):
    found = ask("find", text, find="reduce", options={"max_rolls": "4"}, top=1)["found"]
    for each, mean in zip(found, means, strict=True):
        [panel] = each["panels"]
        assert [row[:2] for row in panel["above"][0]["rows"]] == [
            ["Original", mean],
            ["Found", mean],
        ]


def test_a_roll_has_each_state_of_a_loop():
    text = "loop hp = 5 until hp <= 0 next hp = hp - 3d1kh2 in hp"
    [table] = ask("roll", text)["rolls"][0]["loops"]
    assert table["head"] == ["step", "hp", "dice"]
    assert table["rows"] == [
        ["start", "5", ""],
        ["1", "3", "1, 1"],
        ["2", "1", "1, 1"],
        ["3", "-1", "1, 1"],
    ]


def test_a_long_loop_keeps_its_start_and_its_end():
    [table] = ask("roll", "loop n = 0 times 500 next n = n+1d1 in n")["rolls"][0]["loops"]
    assert table["rows"][-3:] == [["59", "59", "1"], ["…", "", ""], ["500", "500", "1"]]


def test_a_find_says_when_the_original_is_too_large_to_chart():
    [found] = ask("find", "100000d6", find="reduce", options={"max_rolls": "4"})["found"]
    assert "too large to chart" in found["panels"][0]["notes"][0]


@pytest.mark.parametrize(
    "text",
    [
        "7",
        "1d6/7",
        "1d6*1" + "0" * 400,
        "for n = 1..2; 1d6*n*1" + "0" * 400,
        "for n = 1..1; 1d(n)",
        "for n = 0.5, 1; 1d6*n",
        "for n = 1..3; (a = 1d(n), b = 1d2)",
        "for n = 1..3; 1d6+n; 1d8+n; 2d4",
        "for n = 1..2; for m = 1..2; for k = 1..2; n+m+k+1d2",
        "1d6 > 3; 1d8 > 3; 1d10 > 3",
        "(a = 1d2, b = 1d2, c = 1d2); (a = 1d3, b = 1d2, c = 1d2)",
        '1d{"a", "b"}; 1d{"b", "c"}',
        "1d6!; 1d8!; 1d10!",
        "1d1000",
        '"\ud83d": 1d6',
    ],
    ids=range(15),
)
def test_odd_programs_are_answered(text):
    assert ask("odds", text)["problems"] == ask("roll", text)["problems"] == []


def test_a_roll_of_many_dice_is_cut_short():
    [roll] = ask("roll", "1000d1")["rolls"]
    assert (roll["total"], len(roll["throws"][0]["dice"]), roll["omitted"]) == (
        "1000",
        200,
        "and 800 more",
    )


@pytest.mark.parametrize(
    ("action", "body", "status", "words"),
    [
        ("run", b"3d6", 400, "must be JSON"),
        ("run", b"[" * 100_000, 400, "must be JSON"),
        ("run", b"\xff", 400, "must be JSON"),
        ("run", b'["3d6"]', 400, "must have a text"),
        ("run", b'{"text": 3}', 400, "must be text"),
        ("run", b'{"text": "3", "dialekt": "x"}', 400, "dialekt"),
        ("run", b'{"text": "3", "dialect": null}', 200, '"mean": "3"'),
        ("run", b'{"text": "3", "dialect": "klingon"}', 200, "klingon"),
        ("run", b'{"text": "1000000d1000000"}', 200, '"kind": "limit"'),
        ("odds", b'{"text": "for n = 1..2001; n"}', 400, "2,000 answers"),
        ("walk", b"{}", 404, "/api/run"),
    ],
    ids=range(11),
)
def test_a_faulty_request_is_told_why(action, body, status, words):
    response = api.respond(ENGINE, action, body)
    assert (response.status, words in response.body) == (status, True)


def test_the_limits_in_the_manual_are_those_of_the_code():
    manual = (Path(__file__).parents[2] / "docs" / "page.md").read_text("utf-8")
    limits = asdict(dx.Limits(**api.LIMITS))
    assert re.findall(r"^\| `(\w+)` \| ([\d,]+) \|$", manual, re.M) == [
        (name, f"{value:,}") for name, value in limits.items()
    ]


def test_the_page_needs_none_of_the_terminals_or_the_servers_packages():
    code = (
        "import sys, diceexpr; from diceexpr_plugins.web import api;"
        "[api.reply(diceexpr.Engine(), 'odds', {'text': text}) for text in ('3d6; 2d8', '2d')];"
        "print(*{'click', 'rich', 'numpy', 'starlette'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
