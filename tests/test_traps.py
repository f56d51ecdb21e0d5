"""Inputs that catch dice tools out. Each gets the right answer, or a clear refusal."""

import csv
import io
import json
import sys

import pytest
from click.testing import CliRunner

import diceexpr as dx
from diceexpr._cli.root import root

STRICT = dx.Engine(limits=dx.Limits.strict())
FORMATS = ["text", "json", "csv"]


def run(*arguments):
    return CliRunner().invoke(root, arguments)


def squarings(start, times):
    bindings = ", ".join(f"n{i + 1} = n{i}*n{i}" for i in range(times))
    return f"let n0 = {start}, {bindings} in n{times}"


@pytest.mark.parametrize("form", FORMATS)
def test_counts_past_pythons_digit_limit_are_written_and_the_limit_is_left_alone(form):
    before = sys.get_int_max_str_digits()
    done = run("eval", "5000d10kh1", "--full", "--format", form)
    assert done.exit_code == 0
    assert "1" + "0" * 5000 in done.stdout
    assert sys.get_int_max_str_digits() == before


def test_a_literal_past_pythons_digit_limit_reads_back():
    text = "1d6+" + "7" * 5000
    assert str(dx.Engine(limits=dx.Limits(literal_digits=5000)).parse(text)) == text


def test_a_total_past_a_float_still_gives_chances():
    answer = json.loads(run("eval", "500d6", "--format", "json").stdout)
    assert sum(row["probability"] for row in answer["outcomes"]) == pytest.approx(1)


@pytest.mark.parametrize("text", ["500d6 >= 3000", "500d6 < 3000", "1d6! >= 600", "1d6! < 600"])
def test_a_tiny_chance_is_not_shown_as_none(text):
    words = run("eval", text).stdout.split()
    assert not {"0%", "0.00%", "100%", "100.00%"} & set(words)


def test_a_sparse_sum_fits_in_a_tiny_budget():
    engine = dx.Engine(limits=dx.Limits(outcomes=36, memory=10_000, work=2_000))
    assert len(engine.distribution("1d6*1000000000000+1d6").counts) == 36


@pytest.mark.parametrize("text", ["1d\u0666", "\uff11d6", "1d6\u00b2", "1d6\u212ah1", "1\u00bd"])
def test_only_ascii_digits_and_letters_are_read(text):
    with pytest.raises(dx.DiceSyntaxError):
        dx.parse(text)


@pytest.mark.parametrize("command", ["eval", "roll"])
@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("1d6\x1b[2J", r"1d6\x1b[2J"),
        ("1d6[\x1b(0\x07\u202e]", r"[\x1b(0\x07\u202e]"),
        ("1d6[bold red]", "[bold red]"),
        ("[/x]", "[/x]"),
    ],
)
def test_control_characters_and_markup_are_shown_as_text(command, text, shown):
    output = run(command, text).output
    assert shown in output
    assert all(char.isprintable() or char == "\n" for char in output)


@pytest.mark.parametrize("text", ["+1d2", "-1d2+0", "\t+1d2"])
def test_the_users_text_in_csv_is_no_formula(text):
    rows = list(csv.DictReader(io.StringIO(run("eval", "--format", "csv", "--", text).stdout)))
    assert rows
    assert not any(row["input"].startswith(tuple("=+-@\t")) for row in rows)


@pytest.mark.parametrize("evaluator", ["distribution", "moments", "roll"])
@pytest.mark.parametrize("start", ["7", "1d6+1", "(1d6+7)/7"])
def test_repeated_squaring_is_refused(evaluator, start):
    with pytest.raises(dx.LimitError):
        STRICT.evaluate(squarings(start, 60), evaluator)


@pytest.mark.parametrize(
    "text",
    [
        f"1d50000*{2**61 - 1}",
        f"1d300*{2**61 - 1}*1d300",
        f"let a = 1d300, b = 1d100 in (a*1000+b+a*b*0)*{2**61 - 1}",
    ],
)
def test_outcomes_that_all_share_a_hash_are_refused_rather_than_slow(text):
    with pytest.raises(dx.LimitError, match="work"):
        STRICT.distribution(text)


def test_compared_tables_share_the_memory_limit():
    limit = "--limit=memory=400000"
    assert run("compare", "1d1000", "1d999", limit).exit_code == 0
    done = run("compare", "1d1000", "1d999", "1d998", limit)
    assert done.exit_code == 2
    assert "memory" in done.stderr


def test_a_cut_table_is_still_shown_when_its_true_figures_cost_too_much():
    text = "let x = 1d6! in x*x"
    call = dx.Engine()._for_call()
    call.distribution(text)
    spent = call.limits.work - call.budget.work_left
    done = run("eval", text, "--format=json", f"--limit=work={spent}")
    answer = json.loads(done.stdout)
    assert answer["outcomes"][0]["value"] == "1"
    assert (answer["min"], answer["exact"], answer["bounds_exact"]) == (None, False, False)


@pytest.mark.parametrize(
    "text",
    [
        "let p = 1000d100 in p-max(p)",
        "let a = 1d900 in max(a, 1d900)*1d20+a",
        "loop a = 0, b = 0, n = 0 until max(a, b) > 45 next a = a+1d4-1, b = b+1d4-1, n = n+1 in n",
    ],
)
def test_work_that_is_far_too_dear_is_refused_after_a_small_part_of_it(text):
    call = dx.Engine(limits=dx.Limits.strict())._for_call()
    with pytest.raises(dx.LimitError, match="work"):
        call.distribution(text)
    assert call.budget.work_left > 0.8 * call.limits.work


def test_a_matrix_that_would_not_fit_is_never_made(monkeypatch):
    monkeypatch.setattr("flint.fmpq_mat", None)
    with pytest.raises(dx.LimitError, match="memory"):
        dx.moments("loop x = 0, y = 0 until max(x*x, y*y) > 1500 next x = x+1dF, y = y+1dF in x")
