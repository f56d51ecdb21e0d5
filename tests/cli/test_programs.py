"""Programs at the command line: `run`, statements on a line, `--use` and `--dialect`."""

from pathlib import Path

import pytest

import diceexpr as dx
from diceexpr._cli import inputs, prompt

PROGRAM = """\
# A fighter's options.
def hit(bonus) =
  1d20+bonus >= ac
for ac = 11, 16..17
Sword: hit(0)
"Axe: heavy": hit(-5)
2d6
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("fighter.dice").write_text(PROGRAM)
    Path("house.dice").write_text("def f() = 1d4\n\ndef g() =\n  6//(1d2-1)\n")


def brief(done):
    assert done.status == 0, done.err
    return [(o.get("title"), o.get("parameters", {}).get("ac"), o["mean"]) for o in done.objects]


def test_run_answers_every_output_in_order(run):
    assert brief(run("run", "fighter.dice", "--format=json")) == [
        ("Sword", "11", "1/2"),
        ("Sword", "16", "1/4"),
        ("Sword", "17", "1/5"),
        ("Axe: heavy", "11", "1/4"),
        ("Axe: heavy", "16", "0"),
        ("Axe: heavy", "17", "0"),
        (None, None, "7"),
    ]


@pytest.mark.parametrize("flag", ["--set=ac=6", "--for=ac=6"])
def test_a_flag_overrides_the_programs_own_sweep(run, flag):
    done = run("run", "fighter.dice", flag, "--format=json")
    assert brief(done) == [("Sword", "6", "3/4"), ("Axe: heavy", "6", "1/2"), (None, None, "7")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_program_reads_the_same_however_it_was_saved(run, encoding, newline):
    text = PROGRAM + "Épée: 1d6×2\n"
    saved = text.replace("\n", newline).encode(encoding)
    Path("saved.dice").write_bytes(saved)
    clean = run("run", "--format=json", stdin=text.encode())
    assert clean.objects[-1]["title"] == "Épée"
    assert run("run", "saved.dice", "--format=json") == clean


def test_the_csv_of_a_program_has_one_header(run):
    rows = run("run", "fighter.dice", "--format=csv").rows
    assert {(row["title"], row["parameters.ac"]) for row in rows} >= {("Sword", "16"), ("", "")}
    assert "input" not in {row["input"] for row in rows}


def test_run_takes_an_evaluator_or_compares(run):
    assert (
        run("run", "fighter.dice", "--with=roll", "--seed=1").lines[0].startswith("Sword, ac=11: ")
    )
    done = run("run", "fighter.dice", "--compare", "--set=ac=11")
    assert "Sword against Axe: heavy" in done.out


def test_a_refused_statement_loses_no_other(run):
    done = run("run", "--format=json", stdin="1d4\n2d\nfor x = 3..1\nnothing()\n1d6\n")
    assert [o.get("mean") or o["error"]["line"] for o in done.objects] == ["5/2", 2, 3, 4, "7/2"]
    assert done.status == 2


def test_a_used_file_lies_beside_its_user(run):
    Path("game/rules").mkdir(parents=True)
    Path("game/main.dice").write_text('use "rules/a.dice"\na()')
    Path("game/rules/a.dice").write_text('use "b.dice"\ndef a() = b()+1')
    Path("game/rules/b.dice").write_text("def b() = 1d3")
    assert brief(run("run", "game/main.dice", "--format=json")) == [(None, None, "3")]


def test_one_file_by_two_names_is_no_clash(run):
    text = f'use "{Path("house.dice").absolute()}"; use "./house.dice"; f()'
    assert brief(run("eval", text, "--use=house.dice", "--format=json")) == [(None, None, "5/2")]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('use "none.dice"; 1', "Cannot read 'none.dice'"),
        ('use "loop.dice"; 1', "uses itself"),
        ('use "folder.dice"; 1', "not a file"),
        ('use "secret.txt"; 1', "only if its name ends in .dice"),
        ('use "nosy.dice"; 1', "only if its name ends in .dice"),
        ("use dnd5; 1", "Did you mean 'dnd5e'?"),
        ("def f() = 1d6", "nothing to answer"),
    ],
)
def test_a_line_that_cannot_be_answered_gets_one_refusal(run, text, says):
    Path("loop.dice").write_text('use "../' + Path.cwd().name + '/loop.dice"')
    Path("folder.dice").mkdir()
    Path("secret.txt").write_text("swordfish ! !")
    Path("nosy.dice").write_text('use "secret.txt"')
    done = run("eval", text, "--format=json", "--debug")
    [answer] = done.objects
    assert says in answer["error"]["message"]
    assert "swordfish" not in done.out + done.err


@pytest.mark.parametrize("output_format", ["text", "markdown", "csv", "json"])
def test_an_error_in_a_definition_shows_its_file_and_line(run, output_format):
    done = run("eval", "g()", "--use", "house.dice", "--format", output_format)
    assert "house.dice, line 4" in done.err
    if output_format == "json":
        assert {"file": "house.dice", "line": 4}.items() <= done.objects[0]["error"].items()


def test_a_used_file_that_is_broken_refuses_the_command(run):
    Path("broken.dice").write_text("\ndef f() = 2d")
    done = run("eval", "1", "2", "--use=broken.dice", "--format=json")
    assert (done.status, [each["error"]["line"] for each in done.objects]) == (2, [2])


@pytest.mark.parametrize("command", ["eval", "roll", "compare 1d6", "transform plus"])
def test_every_command_takes_titles_definitions_and_a_dialect(run, command):
    words = (*command.split(), "--use=house.dice", "--use=pbta")
    done = run(*words, "def h() = f()+advantage(); Mine: h()")
    assert (done.status, "Mine" in done.out) == (0, True)
    assert run(*words, "2d6 goblins").status == 0
    assert run(*words, "2d6 goblins", "--dialect=native").status == 2
    assert "Did you mean 'roll20'?" in run(*words, "1", "--dialect=roll2").err


def test_a_program_given_as_a_roll_points_to_run(run):
    assert "diceexpr run" in run("roll", "fighter.dice").err


@pytest.mark.parametrize("text", ["A: 1d4; B: 1d0; C: 1d4", "1d0; 1d4"])
def test_a_fault_before_a_semicolon_is_named(run, text):
    assert "number of sides" in run("eval", text).err


def test_what_a_line_declares_ends_with_it(run):
    done = run("eval", "--format=json", stdin="def f() = 3; f(); f()+1\nf()\n")
    assert [(o["input"], o.get("mean")) for o in done.objects] == [
        ("f()", "3"),
        ("f()+1", "4"),
        ("f()", None),
    ]


def test_at_the_prompt_definitions_last_and_help_helps(run, monkeypatch, tmp_path):
    typed = iter(["def f() = 1d4+n", "for n = 1, 2", "help", "2d", "f()", None])
    monkeypatch.setattr(prompt, "_ask", lambda: next(typed))
    monkeypatch.setattr("click.get_app_dir", lambda _: str(tmp_path))
    monkeypatch.setattr(inputs, "is_interactive", lambda *_: True)
    monkeypatch.setattr("diceexpr._cli.batch.is_interactive", lambda *_: True)
    done = run("eval", "--format=json")
    assert [each.get("mean") for each in done.objects] == [None, "7/2", "9/2"]
    assert (done.status, "4d6kh3" in done.err.partition("\n")[2]) == (0, True)


def test_the_examples_in_the_prompts_help_are_answered():
    examples = [line[:31].strip().split("   ") for line in prompt._HELP.splitlines()[:-2]]
    answers = list(dx.run("\n".join(each for line in examples for each in line) + "\nhits(ac)"))
    assert len(answers) > 10
    assert [answer.input for answer in answers if answer.error] == []


def test_a_name_that_nothing_uses_gets_a_note(run):
    assert "'dx'" in run("eval", "dex", "1", "--set=dex=1", "--for=dx=1..2").err
    assert "'dex'" not in run("eval", "dex", "1", "--set=dex=1").err
    assert "'ca'" in run("run", stdin="for ca = 1..2\n1d6").err


def test_a_stray_name_is_read_as_a_rulebook_means_it_unless_it_has_a_value(run):
    assert brief(run("eval", "1d12+6/x3", "--format=json"))[0][2] == "25/2"
    assert brief(run("eval", "1d12+6/x3", "--set=x3=2", "--format=json"))[0][2] == "19/2"
    assert "'dex' has no value" in run("eval", "1d20+dex").err


def test_a_sheets_name_can_be_set_as_it_is_pasted(run):
    done = run(
        "eval", "@{selected|dex}", "--dialect=roll20", "--set=@{selected|dex}=3", "--format=json"
    )
    assert brief(done)[0][2] == "3"
    [answer] = dx.run("@abilities.str.mod", dialect="foundry", parameters={"abilities.str.mod": 4})
    assert answer.result.mean == 4


@pytest.mark.parametrize(
    ("guess", "command"),
    [
        ("2d6+3", "eval"),
        ("-1d6+3 --format=csv", "eval"),
        ("--for n=1..2 (n)d6", "eval"),
        ("dF", "eval"),
        ("d% --with=moments", "eval"),
        ("plus 2d6 --top=1", "transform"),
        ("fighter.dice", "run"),
    ],
)
def test_the_command_can_be_left_out(run, guess, command):
    done = run(*guess.split())
    assert done == run(command, *guess.split())
    assert (done.status, bool(done.out)) == (0, True)


def test_a_command_keeps_its_name_from_a_transformer(run, installed):
    class Rival:
        @dx.hookimpl
        def diceexpr_transformers(self):
            return [dx.Transformer("inverse", lambda expr, _: [dx.Candidate(expr)])]

    installed["rival"] = Rival
    assert run("inverse", "1d3").out == "1/2\n"
    assert run("help", "roll") == run("roll", "--help")


def test_plugins_lists_each_packs_definitions(run):
    [packs] = [each for each in run("plugins", "--format=json").objects if each["packs"]]
    assert "move(stat)" in packs["definitions"]["pbta"]
    for output_format in ("text", "markdown"):
        shown = run("plugins", "--format", output_format).out
        assert all(each in shown for each in ("move(stat)", "Apocalypse", "roll20"))


@pytest.mark.parametrize("command", ["eval", "eval --file -", "run", "run -"])
def test_standard_input_reads_no_file_but_those_that_use_names(run, command):
    words = (*command.split(), "--format=json")
    for name in ("house.dice", "missing.dice"):
        refusal = run(*words, stdin=f'use "{name}"; f()').objects[0]["error"]
        assert "with --use" in refusal["message"]
    assert run(*words, "--use=house.dice", stdin="f()").objects[0]["mean"] == "5/2"


def test_a_list_in_a_file_can_use_another(run):
    Path("rolls.txt").write_text('use "house.dice"; f()')
    assert run("eval", "--file=rolls.txt", "--format=json").objects[0]["mean"] == "5/2"
