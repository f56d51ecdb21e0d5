"""The library for bots: `run` and `Report`."""

import json
import re
from itertools import count

import pytest
from rich.cells import cell_len

import diceexpr as dx

STRICT = dx.Engine(limits=dx.Limits.strict(), installed=False)
EVIL = "@everyone <@1> ```*a*``` 火"
RUNS = [
    ("40d6", {}),
    (f'"{EVIL}": 3d6![{EVIL}]k2', {}),
    (f"2*900d6[{EVIL}]*3", {"evaluator": "roll"}),
    ("3000d100kh1", {"evaluator": "moments"}),
    ("for n = 1..40; for t = 1..9; (n)d6 >= t*9", {}),
    ("for n = -1..1; A: 6//n; B: n", {}),
    (f'1d2 -> {{1: "{EVIL}", 2: ""}}; let p = 3d6! in (a = p, b = max(p))', {}),
    ("(a = 1d4, b = 1d4, c = 1d4)", {}),
    ("2d6; 1d12; 3d4; 1d6!; 1d20 > 3; 1d(0)", {"compare": True}),
    ("miss 1, hit 3", {"transformer": "fit"}),
    ("7d4", {"transformer": "reduce", "options": {"max_rolls": "1"}}),
    (f"1d6[{EVIL}] + + * {EVIL * 9}", {}),
    ("1d6;" * 80, {}),
    ("", {}),
]


@pytest.fixture(scope="module", params=RUNS, ids=[ascii(text[:20]) for text, _ in RUNS])
def report(request):
    text, keywords = request.param
    return dx.Report(dx.run(text, engine=STRICT, **keywords))


@pytest.mark.parametrize(("width", "longest"), [(20, 2000), (45, 300), (80, 40), (80, 3)])
def test_text_keeps_to_its_width_and_length(report, width, longest):
    text = report.text(width=width, longest=longest)
    assert len(text) <= longest
    assert all(cell_len(line) <= width for line in text.split("\n"))
    assert text or longest < 100


@pytest.mark.parametrize("longest", [2000, 250])
def test_a_discord_message_holds_no_markup_but_its_own_code_blocks(report, longest):
    message = report.discord(longest=longest)
    assert 0 < len(message) <= longest
    assert not re.search("@(?!\u200b)", message)
    parts = re.split(r"^```$", message, flags=re.M)
    assert len(parts) % 2 == 1
    assert not any("``" in code for code in parts[1::2])
    assert not any(re.search(r"[*_~`|<\[]", re.sub(r"\\.", "", prose)) for prose in parts[::2])


def test_every_form_can_be_had_again_and_its_data_is_json(report):
    forms = [report.data, report.blocks, report.markdown, report.csv, report.text]
    assert all(json.dumps(form(), allow_nan=False) == json.dumps(form()) for form in forms)
    assert not re.search(r"--[a-z]{3}|=True|Limits\(", report.text() + json.dumps(report.data()))


def test_notes_and_caveats_outlast_the_table():
    report = dx.Report(dx.run("1d100!+4d6k3"))
    for longest in (5000, 900, 520):
        text = " ".join(report.text(longest=longest).split())
        assert all(words in text for words in ("mean", "tail was cut", "k3 is read as"))


def test_a_roll_that_is_cut_short_keeps_its_total():
    roll = dx.roll("300d6")
    assert f"= {roll.total}" in dx.Report(roll).discord(longest=120)


def test_any_result_has_a_report():
    with pytest.raises(dx.DiceError) as refusal:
        dx.parse("2d6+")
    results = [
        (dx.distribution("2d6"), "16.67%"),
        (dx.Distribution({1: 1, 2: 3}), "75.00%"),
        (dx.moments("2d6"), "35/6"),
        (dx.evaluate('d{"a", "b"}'), "50.00%"),
        (dx.roll("1d1+2"), "= 3"),
        (next(dx.transform("3-18", "range-fit")), "3d6"),
        ({"odds": 3}, "odds  3"),
        (refusal.value, "^"),
    ]
    for result, shown in results:
        assert shown in str(dx.Report(result))
    assert len(json.loads(json.dumps(dx.Report([each for each, _ in results]).data()))) == 8


def test_the_data_is_that_of_the_command_line_and_has_numbers_of_any_length():
    [answer] = dx.Report(dx.run("Big: 3000d100kh1")).data()
    assert (answer["title"], answer["total"]) == ("Big", "1" + "0" * 6000)
    assert len(answer["mean"]) > 4300


@pytest.mark.parametrize("values", [range(1, 3), [1, 2.0], "1..2", "1, 2"])
def test_parameters_override_a_programs_own(values):
    answers = dx.run("for n = 7..9\n(n)d2+m", parameters={"N": values, "m": "1", "spare": 0})
    assert [(each.parameters, each.result.max) for each in answers] == [
        ({"m": 1, "n": 1}, 3),
        ({"m": 1, "n": 2}, 5),
    ]


@pytest.mark.parametrize(
    ("text", "keywords", "says"),
    [
        ('use "house.dice"; 1', {}, "Only the command line"),
        ("n", {"parameters": {"n": count()}}, "too many values"),
        ("n", {"parameters": {"n": None}}, "needs a number"),
        ("for a = 1..99; for b = 1..99; a+b", {}, "too many values"),
        ("1", {"dialect": "klingon"}, "no dialect"),
        ("1", {"transformer": "fti"}, "no transformer"),
        ("1", {"evaluator": "roll", "options": {"sede": 1}}, "'seed'"),
    ],
)
def test_a_refusal_is_an_answer(text, keywords, says):
    [answer] = dx.run(text, engine=STRICT, **keywords)
    assert (answer.result, says in answer.error.message) == (None, True)


def test_a_run_has_one_budget():
    engine = dx.Engine(limits=dx.Limits(work=20_000), installed=False)
    errors = [answer.error for answer in dx.run("30d20;" * 60, engine=engine)]
    assert (errors[0], errors[-1].limit) == (None, "work")
    assert next(dx.run("30d20", engine=engine)).error is None


def test_what_can_be_compared_is_and_the_rest_stands_alone():
    answers = dx.run('1d4; d{"a"}; 1d6; for n = 1..2; n', compare=True)
    assert [each.input for each in answers] == ["1d4 vs 1d6", 'd{"a"}', "n", "n"]


def test_a_forms_values_reach_a_transformer():
    options = dx.Engine().provided("transformer")["reduce"].options
    assert (options["max_rolls"].type, options["closest"].type) == (int, bool)
    [answer] = dx.run("Fire: 10d6", transformer="reduce", options={"max_rolls": "2"})
    assert (answer.title, answer.result[0].details["rolls"]) == ("Fire", 2)


def test_long_rolls_lose_dice_before_any_loses_its_total():
    answers = list(dx.run("for n = 1..6; (n*100)d6kh3+n*1000", evaluator="roll"))
    message = dx.Report(answers).discord()
    assert 1500 < len(message) <= 2000
    assert re.findall(r"= (\d+)", message) == [str(each.result.total) for each in answers]


@pytest.mark.parametrize("title", ["می\u200cزند", "🧙\u200d♀️", "10\xa0m", "Épée\u202f!"])
def test_joiners_and_no_break_spaces_stay_in_a_title(title):
    report = dx.Report(dx.run(f"{title}: 1d2"))
    for text in (report.text(), report.markdown(), report.discord()):
        assert title in text


def test_a_title_cannot_reorder_the_text_after_it():
    assert r"a\u202eb" in dx.Report(dx.run("a\u202eb: 1d2")).text()


@pytest.mark.parametrize("number", ["1", "12", "120"])
def test_discord_numbers_no_line(number):
    rolled = dx.run(f'"{number}. Orc": 1d1', evaluator="roll")
    assert dx.Report(rolled).discord().startswith(f"{number}\\. Orc")
