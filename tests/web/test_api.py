"""The one function behind both back ends, with no browser."""

import csv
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


def blocks(panel, kind, view="exactly"):
    return [block for block in panel["views"][view] if block["kind"] == kind]


def tables(text, **request):
    return [table["rows"] for table in blocks(ask("odds", text, **request)["panels"][0], "table")]


def roll(text):
    [only] = ask("roll", text)["rolls"]
    return only


def workings(shown):
    """Return a roll's line, with `~` before each die that is struck out."""

    def dice(throw):
        faces = ("~" * die["unused"] + die["value"] for die in throw["dice"])
        return f"<{' '.join([throw['name'], *faces]).strip()}>"

    return "".join(it["text"] + "".join(map(dice, it["throws"])) for it in shown["workings"])


@pytest.mark.parametrize("example", START["examples"], ids=lambda example: example["title"])
def test_every_example_is_drawn_and_rolled(example):
    state = {key: value for key, value in example["state"].items() if key != "view"}
    reply = ask("find" if "find" in state else "odds", **state)
    panels = reply["found"][0]["panels"] if "find" in state else reply.get("panels")
    assert reply["problems"] == []
    assert panels or reply["sheet"]
    rolled = (
        ask("roll", reply["found"][0]["expression"]) if "find" in state else ask("roll", **state)
    )
    assert (rolled["problems"], bool(rolled["rolls"])) == ([], True)


@pytest.mark.parametrize("text", [text for lines in START["guide"].values() for text, _ in lines])
def test_every_line_of_the_guide_is_answered(text):
    reply = ask("odds", text)
    assert (reply["problems"], bool(reply["panels"])) == ([], True)


def test_each_view_of_each_curve_is_that_of_its_table():
    rolls = ["4d6kh3", "1d20", "2d4*2"]
    [panel] = ask("odds", "\n".join(rolls))["panels"]
    for place, table in enumerate(map(dx.distribution, rolls)):
        chances = {
            "exactly": table.probability,
            "at-least": table.at_least,
            "at-most": table.at_most,
        }
        for view, chance in chances.items():
            line = blocks(panel, "plot", view)[0]["lines"][place]
            assert line["ys"] == pytest.approx([100 * chance(Fraction(x)) for x in line["xs"]])


def test_several_outputs_keep_the_notation_that_read_them():
    assert ask("odds", "output 2d6\noutput [highest 1 of 2d8]")["dialect"] == "anydice"


def test_who_beats_whom_is_a_grid():
    assert tables("1d2; 1d4; 3", exact=True)[1] == [
        ["1d2", "", "1/8", "0"],
        ["1d4", "5/8", "", "1/4"],
        ["3", "1", "1/2", ""],
    ]


def test_a_value_reaches_only_a_name_that_has_none():
    values = {"a": "2", "n": "9", "old": "1..5"}
    reply = ask("odds", "for n = 1..2\nn+a+b", values=values)
    assert (reply["names"], reply["problems"][0]["advice"]) == ({"a": "", "b": ""}, True)
    rows = tables("for n = 1..2\nn+a+b", values=values | {"b": "10"})[0]
    assert [row[:2] for row in rows] == [["1", "13"], ["2", "14"]]
    assert ask("odds", "1d4+a", values=values)["swept"] is False
    assert ask("odds", "1d4+old", values=values)["swept"] is True


def test_an_estimate_never_takes_the_place_of_answers_that_it_cannot_give():
    huge = "1d1000000*1d1000000 > 10000000000"
    assert ask("odds", f"{huge}\n1d2 > 1")["estimated"] is True
    reply = ask("odds", f"{huge}\nmaximize(let r = 1d6 in choose(r, 1d6))")
    assert (reply["estimated"], len(reply["panels"]), len(reply["problems"])) == (False, 1, 1)


def test_a_roll_whose_moments_are_in_reach_is_estimated_too():
    reply = ask("odds", "8000d6")
    assert reply["estimated"] is True
    assert 10 < len(blocks(reply["panels"][0], "plot")[0]["places"]) <= 30  # Of some 250 rolls.


def test_only_light_requests_are_answered_by_the_worker_kept_for_them():
    light, heavy = (json.dumps({"text": text}).encode() for text in ("2d6", "2d6; 900d100"))
    assert api.respond_if_light(ENGINE, "odds", light) == api.respond(ENGINE, "odds", light)
    assert api.respond_if_light(ENGINE, "run", heavy) == api.TOO_HEAVY


def test_the_worker_kept_for_light_requests_leaves_nothing_out():
    text = "1d250*1d250"  # Its luck takes more than a light request could spare.
    assert not api.reply(ENGINE, "roll", {"text": text}, 200_000)["rolls"][0]["luck"]
    response = api.respond_if_light(ENGINE, "roll", json.dumps({"text": text}).encode())
    assert json.loads(response.body)["rolls"][0]["luck"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("d6,d8", "6,8"), ("6 8", "6,8"), ("D6, D8", "6,8"), ("Standard", "standard")],
)
def test_dice_may_be_named_as_people_type_them(typed, meant):
    replies = [ask("find", "2-14", find="range-fit", options={"dice": it}) for it in (typed, meant)]
    assert replies[0]["found"] == replies[1]["found"] != []


@pytest.mark.parametrize(
    ("text", "total", "shown"),
    [
        ("1d1+3", "4", "1d1<1> + 3"),
        ("max(2d1)", "1", "max(2d1<1 ~1>)"),
        ("pool(2d1,1d{8})kh1", "8", "pool(2d1<~1 ~1>,1d{8}<8>)kh1"),
        ("max(1d1+5, 1d{3}+5)", "8", "max(1d1<~1> + 5, 1d{3}<3> + 5)"),
        ("repeat(2, 2d{3}kh1+2)", "5, 5", "repeat(2, 2d{3}kh1<3 ~3><3 ~3> + 2)"),
        ("repeat(2, 1d1 >= 2)", "No, No", "repeat(2, 1d1<1><1> >= 2)"),
        ("def f(p) = min(p); f(2d1)", "1", "f(2d1)<2d1 1 ~1>"),
        ("1d1+5 >= 1d1+2", "Yes", "1d1<1> + 5 >= 1d1<1> + 2"),
        ("def hit() = 1d1 > 1; hit()", "No", "hit()<1d1 1>"),
        ('repeat(2, 1d{"gem"})', "2 gem", 'repeat(2, 1d{"gem"}<gem><gem>)'),
        ("output [highest 1 of 2d1]", "1", "[highest 1 of 2d1]"),
    ],
)
def test_a_roll_shows_each_die_once_and_what_it_came_to(text, total, shown):
    assert (roll(text)["total"], workings(roll(text))) == (total, shown)


def test_rolls_and_counts_are_of_the_values_nearest_to_the_target():
    asked = {"text": "for b = 3..4\nfor dc = 1..40\n1d20+b >= dc", "target": "65%"}
    assert [it["title"] for it in ask("roll", **asked)["rolls"]] == ["b=3, dc=11", "b=4, dc=12"]
    rows = csv.DictReader(ask("counts", **asked)["text"].splitlines())
    assert {row["parameters.dc"] for row in rows} == {"11", "12"}
    assert "such as 65%" in ask("roll", asked["text"], target="x")["problems"][0]["message"]
    assert len(ask("roll", "1d4", target="x")["rolls"]) == 1


@pytest.mark.parametrize(
    ("query", "values", "total"),
    [
        ("|0", {}, "1"),
        ("|-2|5", {}, "-1"),
        ("| 0.5", {"b": ""}, "3/2"),
        ("|2", {"b": "7"}, "8"),
        ("|Aid (+1), 2|Normal,0", {}, "3"),
    ],
)
def test_a_query_starts_at_its_default(query, values, total):
    [rolled] = ask("roll", f"/r 1d1+?{{B{query}}}", values=values)["rolls"]
    assert rolled["total"] == total


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("1+Mx(1d6, 2)", "1+max(1d6, 2)"),
        ("use dnd5e\nA: atack(7, 15, 2d6, 4)", "use dnd5e\nA: attack(7, 15, 2d6, 4)"),
        ("atack(7, 15, 2d6, 4)", "use dnd5e; attack(7, 15, 2d6, 4)"),
        ("1d4\nattack(7, 15, 2d6, 4)", "use dnd5e\n1d4\nattack(7, 15, 2d6, 4)"),
        ("use dnd5; 1d4", "use dnd5e; 1d4"),
        ("def f() = flor(1d6/2)\nf()", "def f() = floor(1d6/2)\nf()"),
        ("def smite() = 2d8; 1+smit()", "def smite() = 2d8; 1+smite()"),
    ],
)
def test_the_nearest_name_is_a_rewrite(text, meant):
    assert ask("odds", text)["problems"][0]["rewrites"][0] == meant
    assert ask("odds", meant)["problems"] == []


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("atack(", ["use dnd5e; attack("]),
        ("use dnd5e\n1d4\nA: 1+atack(7, ", ["use dnd5e\n1d4\nA: 1+attack(7, "]),
        ("def smite() = 2d8; smit(", ["def smite() = 2d8; smite("]),
        ("max(", []),
    ],
)
def test_the_nearest_name_is_offered_before_a_call_is_closed(text, meant):
    assert ask("odds", text)["problems"][0]["rewrites"] == meant


def test_the_screen_is_exported_with_the_escapes_of_the_command_line():
    table = {"kind": "table", "caption": "", "header": ["@a|b", "-5%"], "rows": [["1/2", "=1"]]}
    assert ask("csv", "", blocks=[table])["text"] == "'@a|b,-5%\n'1/2,'=1\n"
    assert ask("markdown", "", blocks=[table])["text"].startswith("| &#64;a\\|b |")


def test_a_label_has_one_total_in_any_case():
    assert roll("1d1[Fire]+2d1[fire]+1d1[ fire ]")["labels"] == [["Fire", "4"]]


def test_a_targets_chart_names_what_is_found():
    [panel] = ask("odds", "for b = 0..2; for dc = 10..18; 1d20+b >= dc", target="50%")["panels"]
    assert blocks(panel, "plot")[0]["y_label"] == "dc"


@pytest.mark.parametrize("sweep", ["let n = 2 in", "n +"])
@pytest.mark.parametrize("words", [8, 40])
def test_long_titles_that_differ_in_the_middle_are_told_apart(sweep, words):
    titles = [f"{'Sword ' * words}at level {n} {'plate ' * words}end" for n in (5, 11)]
    text = "for n = 1..2\n" + "\n".join(f"{title}: {sweep} 1d6" for title in titles)
    panel = ask("odds", text)["panels"][0]
    assert panel["title"] == "2 rolls compared"
    first, second = blocks(panel, "plot")[0]["lines"]
    assert ("level 5" in first["label"], "level 11" in second["label"]) == (True, True)
    exported = ask("csv", "", blocks=blocks(panel, "table"))["text"]
    assert (titles[0] if words == 8 else "level 5") in exported


def test_counts_too_long_to_write_are_refused(monkeypatch):
    monkeypatch.setattr(api, "_MOST_DIGITS", 2000)
    text = "20d6; 20d6; 1d4"
    assert ["error" in each for each in ask("run", text)["answers"]] == [False, True, False]
    with pytest.raises(dx.LimitError, match="digits"):
        api.reply(ENGINE, "counts", {"text": text})


def test_too_many_rolls_are_refused_as_rolls():
    with pytest.raises(dx.LimitError, match="51 rolls"):
        api.reply(ENGINE, "roll", {"text": "for n = 1..51; 1d4+n"})


def test_outputs_that_cannot_be_compared_are_shown_alone():
    reply = ask("odds", '1d4\n1d2 -> {1: "a", 2: "b"}')
    assert (reply["problems"], len(reply["panels"])) == ([], 2)


def test_a_refused_output_leaves_the_others_compared():
    reply = ask("odds", "1d4\n1d0\n1d6")
    assert [problem["line"] for problem in reply["problems"]] == [2]
    assert reply["panels"][0]["title"] == "1d4 vs 1d6"


def test_a_sweep_tells_of_a_refusal_once_and_keeps_its_other_rows():
    reply = ask("odds", "for n = -2..2\n(n)d6")
    assert (len(reply["problems"]), len(blocks(reply["panels"][0], "table")[0]["rows"])) == (1, 5)


def test_a_find_may_use_definitions():
    found = ask(
        "find", "def blast() = 10d6\nBoom: blast()", find="reduce", options={"max_rolls": "4"}
    )
    assert len(blocks(found["found"][0]["panels"][0], "plot")[0]["lines"]) == 2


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
        assert [row[:2] for row in blocks(panel, "table")[0]["rows"]] == [
            ["Original", mean],
            ["Found", mean],
        ]


def test_a_roll_has_each_state_of_a_loop():
    text = "loop hp = 5 until hp <= 0 next hp = hp - 3d1kh2 in hp"
    [table] = ask("roll", text)["rolls"][0]["tables"]
    assert table["header"] == ["step", "hp", "dice"]
    dice = [["1", False], [", ", False], ["1", False], [", ", False], ["1", True]]
    assert table["rows"] == [
        ["start", "5", ""],
        ["1", "3", dice],
        ["2", "1", dice],
        ["3", "-1", dice],
    ]


def test_a_long_loop_keeps_its_start_and_its_end():
    [table] = ask("roll", "loop n = 0 times 500 next n = n+1d1 in n")["rolls"][0]["tables"]
    one = [["1", False]]
    assert table["rows"][-3:] == [["59", "59", one], ["…", "", ""], ["500", "500", one]]


def test_a_find_says_when_the_original_is_too_large_to_chart():
    [found] = ask("find", "100000d6", find="reduce", options={"max_rolls": "4"})["found"]
    assert "too large to chart" in blocks(found["panels"][0], "note")[0]["text"]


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


@pytest.mark.parametrize(
    ("text", "omitted"), [("1000d1", "800"), ("for n = 1..40; (200+0*n)d1", "195")]
)
def test_many_dice_are_cut_short(text, omitted):
    rolls = ask("roll", text)["rolls"]
    assert sum(len(each["workings"][0]["throws"][0]["dice"]) for each in rolls) == 200
    assert rolls[0]["omitted"] == f"({omitted} not shown)"


def test_dice_that_do_not_fit_leave_the_expression_whole():
    shown = roll("201d1+100d8+7")
    assert re.sub("<.*>", "", workings(shown)) == "201d1 + 100d8 + 7"
    assert len(workings(roll("200d1" + "+1d1" * 500 + "+7"))) < 700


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
        ("csv", b'{"text": "", "blocks": [3]}', 400, "blocks must"),
        ("walk", b"{}", 404, "/api/run"),
    ],
    ids=range(12),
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
