"""AnyDice's rules, with answers worked out by hand or in our own language."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

import diceexpr as dx

DEPTH = 'set "maximum function depth" to'
LOWEST_FIRST = 'set "position order" to "lowest first"'


def run(text, dialect="anydice", **keywords):
    return list(dx.run(text, dialect=dialect, **keywords))


def odds(table):
    return {value: Fraction(ways, table.total) for value, ways in table.counts.items()}


@pytest.mark.parametrize(
    ("program", "ours"),
    [
        ("\\ a\nnote \\ N:3 S:4 output NdS \\ more \\ +1", "3d4+1"),
        ("output 2^2^3 + -2^2*1000", "4064"),
        ("output 1|1&0", "0"),
        ("output #41d4", "2d4"),
        ("output 3d2d4", "(3d2)d4"),
        ("output -7/2 + 7/0 + 2^-1", "-3"),
        ("output 2^70+1", str(2**70 + 1)),
        ("X: d4 output X-X", "1d4-1d4"),
        ("output 2@-3d4", "-nth(3d4, 2)"),
        ("output (d3-2)d4", "(1d3-2)*1d4"),
        ("output 5-d{}", "5"),
        ("output {1 . . 2:2, d{9,9,7}}", "d{1:2,2:2,7,9}"),
        ("output ({4,5,6}>4) + 10*({1,9}<{2})", "12"),
        ("output d6<={1,2}", "1d6<=3"),
        ("output {1,3}@-8264", "-14"),
        (f"{LOWEST_FIRST} output {{1,2}}@4d6", "4d6kl2"),
        ("output [middle 2 of 5d6]", "5d6dh1kh2"),
        ("output [highest 2 of 2d6 and d8 and d10]", "pool(2d6,1d8,1d10)kh2"),
        ("output [count {5,6,6} in 40d6]", "40d{0:4,1,2}"),
        ('set "explode depth" to 3 output [explode d6]', "1d6!limit3"),
        ("function: if X:n { if X>2 { result: X } } output [if d4]", "1d2+2"),
        ("function: f X:n { X: X+10 result: X } output [f d3]", "1d3+10"),
        ("function: f X X { result: X } output [f 1 2]", "1"),
        ("function: g { result: V } function: f V:n { result: [g] } output [f d3]", "1d3"),
        ("function: g { result: V } V: 1 X: [g] V: 2 output X+[g]", "3"),
        ("function: g { result: 1 } X: [g] function: g { result: 2 } output X+[g]", "3"),
        ("function: f R:s { K: K+1 result: K*(R=4 & 1@R=2) } K: 0 output [f 2d2]", "0"),
        ("function: f R:s { K: K+1 result: K } K: 0 output [f 2d2]", "d{1,2,2,3}"),
        (f"{DEPTH} 600 function: f {{ result: 1+[f] }} output [f]", "600"),
        ("output 2d6 − 1 named “minus”", "2d6-1"),
        ("\ufeffoutput\xa02d6\r\n", "2d6"),
    ],
)
def test_a_program_has_the_odds_of_our_spelling(program, ours):
    [answer] = run(program)
    assert odds(answer.result) == odds(dx.distribution(ours))


@pytest.mark.parametrize(
    ("body", "pool", "ours"),
    [
        ("result: (R>7)-(R=1)", "30d10", "30d{-1,0:6,1:3}"),
        ("result: {1,2}@R", "20d12", "20d12kh2"),
        ("result: [ones R]", "25d20", "count(25d20, 1)"),
        ("if R=6 { result: 1@R } result: R>3", "12d6", "let p = 12d6 in "
         "if max(p) == 6 then 6 else count(p, >3)"),
    ],
)  # fmt: skip
def test_a_pool_is_answered_without_listing_rolls_that_a_function_cannot_tell_apart(
    body, pool, ours
):
    text = f"function: ones S:s {{ result: S=1 }} function: f R:s {{ {body} }} output [f {pool}]"
    [answer] = run(text, engine=dx.Engine(limits=dx.Limits.strict()))
    assert odds(answer.result) == odds(dx.distribution(ours))


def test_titles_lines_and_sources():
    text = 'A:2d6 S:{1}\noutput  [absolute A]\nloop N over {7} {\noutput N named "[N] [A] [S] [x]"}'
    first, second = run(text)
    assert (first.title, first.line, first.input) == ("output 1", 2, "output [absolute A]")
    assert (second.title, second.line) == ("7 2d6 {?} [x]", 4)
    assert first.expression.caption == "[absolute A]"


def test_a_plain_sum_keeps_its_dice():
    [answer] = run("X: 2d6 output X + 2d(d8+1) - d4 + X")
    assert str(answer.expression) == "4d6+2d8-1d4+2"


def test_only_the_outputs_that_a_depth_cut_have_its_note():
    again = "function: f X:n { if X=1 { result: [f d2] } result: X }"
    answers = run(f"{again} E: [explode d6] output E>9 output [f d2]+1 output [f 2] output d6")
    exploded, recursive, *others = [" ".join(answer.notes) for answer in answers]
    assert 'set "explode depth"' in exploded
    assert DEPTH in recursive
    assert others == ["", ""]
    assert run("output [maximum of [explode d6]]")[0].notes


def test_odds_that_double_in_length_are_rounded_and_say_so():
    keep = "function: X:n or D:d { if X>1 { result: X } result: D }"
    exact, rounded = run(
        f"{keep} D: d3 loop I over {{1..40}} {{ D: [D or D] if I=5 | I=40 {{ output D }} }}"
    )
    assert odds(exact.result)[1] == Fraction(1, 3**32)
    assert not exact.notes
    bound = Fraction(rounded.notes[0].split()[-1].rstrip("."))
    assert abs(odds(rounded.result)[2] - Fraction(1, 2)) < bound < Fraction(1, 10**100)


def test_an_output_with_no_outcomes_or_past_a_limit_is_refused_alone():
    answers = run("output d{} output d9999999 output d4")
    assert [answer.error and answer.error.kind for answer in answers] == ["value", "limit", None]


@pytest.mark.parametrize(
    ("line", "column", "words"),
    [
        ("output 2 +", 11, "ends in the middle"),
        ("output [highest 1 of 2d6", 8, "'[' is not closed"),
        ("output 2 * )", 12, "should come before ')'"),
        ("output 1 \\ note", 10, "comment is not closed"),
        ('output 1 named "a', 16, "text is not closed"),
        ("output 1 == 1", 11, "single '='"),
        ("X = 3", 3, "with a colon"),
        ("output 3D6", 10, "small letter"),
        ("output 1.5", 9, "whole numbers"),
        ("output d%", 9, "d100"),
        ("// a note", 2, "backslashes"),
        ("Output 3", 2, "all capitals"),
        ("ouput 3", 1, "A statement starts with"),
        ("result: 3", 1, "belongs in a function"),
        ("function: f { output 1 }", 15, "'output' cannot be inside"),
        ("function: f { result: 1 X: 2 }", 25, "must be the last"),
        ("function: f X:q { }", 15, "n for a number"),
        ('set "depth" to 3', 5, '"explode depth"'),
        ('set "explode depth" to 0', 1, "above 0"),
        ("output 1+GONE", 10, "GONE has no value"),
        ('output 1 named "a [GONE]"', 20, "GONE has no value"),
        ("output [higest 1 of d6]", 8, "Did you mean [highest _ of _]?"),
        ("function: f A B { } output [f d4 d6]", 28, "run together"),
        ("function: f A B { } output [f d9999 d9999]", 28, "run together"),
        ("if d6>3 { }", 4, "pass it to a function"),
        ("loop X over 3 { }", 13, "needs a sequence"),
        ("output {1..d6}", 12, "cannot be a die"),
        ("function: f { result: d2@3 } output [f]", 25, "position cannot be a die"),
        ("output 0^(d2-2)", 9, "no negative power"),
    ],
)
def test_a_fault_has_its_place_and_its_cause(line, column, words):
    error = run(f"Z: 1\n{line}")[-1].error
    assert (error.line, error.column) == (2, column)
    assert words in error.message


def test_a_very_deep_expression_is_refused():
    [answer] = run(f"output {'-' * 1100}1")
    assert (answer.error.limit, answer.error.column) == ("nesting", 1006)


def test_a_program_needs_an_output():
    assert "no 'output'" in run("X: d6")[0].error.message


@pytest.mark.parametrize(
    "text",
    [
        "loop A over {1..9999} { loop B over {1..9999} { } }",
        "S: {1} loop A over {1..99} { S: {S,S} }",
        "X: 2 loop A over {1..999} { X: X*X }",
        "X: 9^(9^9)",
        "X: {1:10^30}",
        'set "explode depth" to 10^30 X: [explode d1]',
        "function: f R:s { result: {R} } X: [f 30d30]",
        f"{DEPTH} 10^9 function: f {{ result: 1+[f] }} X: [f]",
        "function: f X:n { result: X*(2^61-1) } X: [f d90000]",
        "X: d6 loop A over {1..999} { X: [highest of X and X] } output X",
    ],
)
def test_a_runaway_is_stopped_and_earlier_outputs_stay(text):
    first, last = run(f"output [explode d6]\n{text}", engine=dx.Engine(limits=dx.Limits.strict()))
    assert first.result.max == 18
    assert (last.error.kind, last.error.line) == ("limit", 2)


@pytest.mark.parametrize(
    ("text", "dialect"),
    [
        ("output 2d6", "anydice"),
        ("output [explode d6]", "anydice"),
        ("X: d6\noutput [explode X]", "anydice"),
        ("loop N over {1} { output Nd6 }", "anydice"),
        ("output: 2d6", None),
        ("for output = 1..2\noutput [fire]", None),
        ("2d6 # output 3", None),
    ],
)
def test_auto_knows_a_program_by_its_outputs(text, dialect):
    answer = run(text, "auto")[0]
    assert (answer.dialect, answer.error) == (dialect, None)


IDIOMS = re.findall(
    r"^\| [^|]+ \| `([^`]*output [^`]+)` \| `([^`]+)`",
    (Path(__file__).parents[2] / "docs" / "anydice.md").read_text("utf-8"),
    re.MULTILINE,
)


def test_the_manual_s_ten_idioms_have_the_same_odds_both_ways():
    assert len(IDIOMS) == 10
    for program, ours in IDIOMS:
        assert odds(run(program)[0].result) == odds(dx.distribution(ours)), ours
