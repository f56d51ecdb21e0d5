"""Statements: definitions, titles, sweeps, and where their errors point."""

import pickle
from fractions import Fraction

import pytest

import diceexpr as dx


def run(text, **options):
    return list(dx.run(text, **options))


def means(text, **options):
    return [answer.error or answer.result.mean for answer in run(text, **options)]


def same(program, plain):
    return dx.distribution(program) == dx.distribution(plain)


# The margin


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_statement_starts_at_the_margin_or_after_a_semicolon(ending):
    lines = [
        "\ufeff# a; b: c",
        "1 +",
        "\t2",
        "",
        "  # more",
        "  + 3; 4;;",
        "max(5,",
        "  6",
        ")",
        "7[a;b]",
    ]
    assert means(ending.join(lines)) == [6, 4, 6, 7]


def test_a_refusal_loses_no_other_output():
    answers = run("1\n2+\ndef f() = 1/\nf()\nuse nothing\n1/0\n3")
    assert [answer.line for answer in answers if answer.error] == [2, 3, 4, 5, 6]
    assert [answer.result.mean for answer in answers if not answer.error] == [1, 3]


def test_the_words_of_statements_and_loops_are_still_names():
    names = ["def", "use", "for", "loop", "times", "over", "until", "next", "draw"]
    for name in names:
        assert means(f"{name} + 1\nlet {name} = 2 in {name}*{name}", parameters={name: 5}) == [6, 4]


@pytest.mark.parametrize(
    ("statement", "title"),
    [
        ("Great axe: 7", "Great axe"),
        ("Épée +1 (two hands):7", "Épée +1 (two hands)"),
        ('"Round 1: bite; claw": 7', "Round 1: bite; claw"),
        ("Long:\n  7", "Long"),
        ("1d{7:2}", None),
        ("1 -> {1: 7}", None),
        ("7[a: b]", None),
    ],
)
def test_titles(statement, title):
    (answer,) = run(statement)
    assert (answer.title, answer.result.mean) == (title, 7)


# Sweeps


def test_a_sweep_covers_the_later_outputs_that_use_its_name():
    answers = run("for n = 1..2, 5\nfor s = 4\n7\n(n)d(s)\nfor n = 3\nn")
    settings = [dict(answer.parameters) for answer in answers]
    assert settings == [{}, *({"n": n, "s": 4} for n in (1, 2, 5)), {"n": 3}]
    assert [answer.result.mean for answer in answers] == [7, 2.5, 5, 12.5, 3]


def test_a_comma_in_a_sweep_always_separates():
    assert means("for n = 1,100\nn") == [1, 100]


def test_a_parameter_overrides_a_sweep():
    assert means("for n = 1..9\nn", parameters={"n": 4}) == [4]


def test_a_sweep_reaches_through_definitions():
    assert means("def f() = ac\ndef g(n) = f()+n\nfor ac = 10, 20\ng(1)") == [11, 21]


# Definitions


@pytest.mark.parametrize(
    ("program", "plain"),
    [
        ("def f(r) = r*r; f(1d6)", "let r = 1d6 in r*r"),
        ("def f(r()) = r()*r(); f(1d6)", "1d6*1d6"),
        ("def f() = 1d6; f()-f()", "1d6-1d6"),
        ("def f(p) = max(p)-min(p); f(3d6)", "let p = 3d6 in max(p)-min(p)"),
        ("def f(n) = (n)d6; max(f(3))", "3d6kh1"),
        ("def f(r()) = 1; f(1/0)", "1"),
        ("def floor_(n) = 9; def sets(n) = n+1; sets(1)", "2"),
        ("def f() = 1; def g() = f(); def f() = 2; 10*f()+g()", "21"),
        ("DEF Hit(N) = N; hit(2)", "2"),
    ],
)
def test_a_name_is_one_roll_and_a_call_rolls_afresh(program, plain):
    assert same(program, plain)


@pytest.mark.parametrize(
    ("program", "plain"),
    [
        ("def f(e()) = let r = 1d4 in r+e(); let r = 100 in f(r)", "1d4+100"),
        ("def f(a, b) = a-b; let a = 1, b = 1d6 in f(b, a)", "1d6-1"),
        ("def f(e()) = loop t = 0 times 2 next t = t+e() in t; let t = 1d4 in f(t)", "2*1d4"),
        ("def f(e) = loop t = 0 for x, n over 3 next t = e in t; let x = 1d8 in f(x)", "1d8"),
        ("def f(e()) = let r = 1d4 in r-e(); f(f(0))", "1d4-1d4"),
        ("def f(r) = let r_2 = 1 in r+r_2; let r = 1d4, r_2 = 9 in f(r+r_2)", "1d4+10"),
        ("def e() = 1; def f(e()) = e(); f(5)+e()", "6"),
    ],
)
def test_no_name_is_captured(program, plain):
    assert same(program, plain)


def test_a_definition_sees_parameters_and_not_the_names_of_its_caller():
    tree = dx.parse("def f() = ac; let ac = 1 in f()+ac")
    assert set(tree.parameters) == {"ac"}
    assert dx.moments(tree.bind(ac=10)).mean == 11
    with pytest.raises(dx.DiceValueError, match="'ac' has no value"):
        dx.moments(tree)


def test_an_answer_shows_a_call_as_it_was_written():
    (answer,) = run("def hit(bonus) = 1d20+bonus >= 15\nhit(2+3)")
    assert str(answer.expression) == "hit(2+3)"


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("def f(n) = f(n-1); f(1)", "use loop"),
        ("def f() = g(); def g() = f(); g()", "use loop"),
        ("def f(a, b()) = a; f(1)", r"f\(a, b\(\)\)"),
        ("def f(a, a) = a; 1", "its own name"),
        ("def f(r()) = r; 1", r"Write r\(\)"),
        ("def max(a) = a; 1", "reserved"),
        ("def d6() = 1; 1", "starts like dice"),
        ("def f = 1; 1", r"def name\(\)"),
        ('use "house.dice"; 1', "Only the command line"),
        ("def f() = 1", "nothing to answer"),
        ("1; 2", "several answers"),
    ],
)
def test_a_bad_statement_is_explained(program, message):
    with pytest.raises(dx.DiceError, match=message):
        dx.distribution(program)


def test_an_error_points_into_its_definition():
    (answer,) = run("# Shares\ndef share(n) =\n  12/n\nshare(1d2-1)")
    assert (answer.line, answer.error.line) == (4, 3)
    assert "12/n" in str(answer.error)


def test_an_error_points_into_its_pack():
    with pytest.raises(dx.DiceValueError) as refusal:
        dx.distribution("use year_zero; successes(-2)")
    assert refusal.value.file == "year_zero.dice"
    assert "(dice)d6" in str(refusal.value)


def test_repeating_a_name_gets_a_note_that_offers_def():
    (note,) = dx.parse("let blow = 1d8+3 in repeat(2, blow)").notes
    assert "def blow()" in note
    assert not dx.parse("let bonus = 1d4 in repeat(2, 1d8+bonus)").notes


def test_an_engine_can_be_given_definitions():
    engine = dx.Engine(definitions="use pbta\ndef stat() =\n  4d6kh3", installed=False)
    for each in (engine, pickle.loads(pickle.dumps(engine)), engine.limited(work=10**6)):
        assert each.distribution("stat()") == dx.distribution("4d6kh3")
    assert engine.evaluate("move(0)").probability("full") == Fraction(1, 6)
    assert means("def stat() = 1\nstat()", engine=engine) == [1]
    assert engine.moments("stat()").max == 18
    with pytest.raises(dx.DiceSyntaxError):
        dx.Engine(definitions="def f() = 1+")


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("Sword #1: 1d8; Épée [2H] #2: 1d12", ["Sword #1", "Épée [2H] #2"]),
        ("Big sword; two hands: 2d6", ["Big sword; two hands"]),
        ("2d6 #1: a comment; still one", [None]),
        ("for ac = 12\nac #2: a comment", [None]),
        ("1d6[a: b]", [None]),
    ],
)
def test_a_title_is_told_from_a_comment_and_a_label(text, titles):
    assert [(each.title, each.error) for each in dx.run(text)] == [(it, None) for it in titles]


def test_a_fault_in_a_heading_is_pointed_at_and_spoils_only_its_statement():
    refusal, answer = dx.run("def f(a b) = 3; 2d6\n")
    assert (refusal.error.column, answer.result.mean) == (9, 7)


@pytest.mark.parametrize("text", ["1d6\n  1d8", "A: 1d6\n\tB: 1d8", "def f() = 1d6\n f()"])
def test_a_stray_indent_is_named(text):
    [answer] = dx.run(text)
    assert "indented line continues" in answer.error.message
    assert answer.error.rewrites == ("\n".join(map(str.strip, text.split("\n"))),)
