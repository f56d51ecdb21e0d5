"""Loops, cards, words, tables and records, at their edges: odds, kinds and budgets."""

from fractions import Fraction

import pytest

import diceexpr as dx
from agreement import agrees_with_oracle, outcome_of

STRICT = dx.Engine(limits=dx.Limits.strict(), installed=False)
EVALUATORS = ("distribution", "moments", "roll")


@pytest.mark.parametrize(
    ("computed", "written"),
    [
        ("let s = 8 in 3d(s)", "3d8"),
        ("let k = 2 in 4d8kh(k)", "4d8kh2"),
        ("let k = 1 in 4d8dl(k)dh(k+1)", "4d8dl1dh2"),
        ("let m = 3 in 2d6min(m)max(m+2)", "2d6min3max5"),
        ("let t = 5 in 2d6!(>=t)", "2d6!>=5"),
        ("let t = 5 in 2d6!!(>t-1)limit(t-3)", "2d6!!>=5limit2"),
        ("let s = 4 in 1d(s)!", "1d4!"),
        ("let t = 3 in 2d6ro(<t)", "2d6ro<=2"),
        ("let t = 3 in 2d6rr(t)", "2d6rr3"),
        ("3d{0:3, 1..2:2}kh2", "3d{0,0,0,1,1,2,2}kh2"),
        (
            "1d6 -> {..2: 0, 3: 1d4, 4..: 9}",
            "let r = 1d6 in if r < 3 then 0 else if r > 3 then 9 else 1d4",
        ),
        ("draw(2, 1d4)", "let a = 1d4, b = 1d4 in a+b given a != b"),
    ],
)
def test_a_new_spelling_equals_an_old_one(computed, written):
    assert dx.distribution(computed) == dx.distribution(written)


@pytest.mark.parametrize(
    "text",
    [
        "loop t = 1d4 times 0 next t = 1/0 in t",
        "loop t = 1d4 until 1 next t = 1/0 in t",
        "loop n = 1d3 times n next n = n+1d2 in n",
        "loop n = 1d3 for face, k over (n)d3 next n = n+face*k in n",
        "loop a = 1, b = 2 times 3 next old = a, a = b, b = old+1d2 in a*10+b",
        "loop a = 1, b = a+1d2 times 2 next a = a+b, a = a*2 in a",
        "let r = 1d3 in loop t = 0 times 2 next t = t+r, r = 9 in t+r",
        "loop t = 0 times 3 until 1d3 == 1 next t = t+1 in t",
        "loop t = 0, a = 2 for face, n over a next t = t+face, a = 1 in t",
        "loop t = 0 for face, n over 0d6 next t = 1 in t",
        "loop t = 0 for face, n over 3d3 next t = 10*t+face in t",
        "loop t = 0 for face, n over 4d3kh2 next t = t+(n)d(face) in t",
        "loop t = 0 for face, n over 2d3!limit1 next t = t*n+1 in t",
        "loop t = 0 for face, n over {1d2/2, 1d2, 1} next t = 2*t+face in t",
        "loop t = 0 for face, a, b over 2d3, 2d{2,5} until t > 1 next t = t+a*b+1 in t",
        "let p = 3d3 in loop t = 0 for face, a, b over p, p next t = t+a*b in t-max(p)",
        "let p = 4d3 in largest_set(p)*100+longest_run(p)*10+sets(p, 2)-p",
        "let p = 3d4 in sets(p, min(p)) given longest_run(p) > 1",
        "loop t = 0 times 2 next t = loop u = t times 1d2 next u = u+1d2 in u in t",
        "largest_set(0d6)+longest_run(0d6)+sets(0d6, 1)",
        "let a = draw(2, d{1..3:2}), b = draw(2, d{1..3:2}, a) in sets(pool(a, b), 2)*9+max(b)",
        "let a = draw(1d3, 1d4) in draw(1, 1d4, a)-a",
        "let a = draw(2, 1d4) in repeat(2, draw(1, 1d4, a))",
        "draw(2, d{1,1,2,3}, 1)",
        "draw(6, 1d6)+draw(0, 1d6)",
        'count(2d{"a,b", "a,a", ""}, "a")',
        'let p = 2d{"a,b", "b", ""} in count(p, "a,b")*10+count(p, !="b")',
        'let w = 1d{"a", "b"} in (first = w, same = w == 1d{"a", "b"})',
        '1d4 -> {..4: "in reach", 5: if 1/0 then "a" else "b"}',
    ],
)
def test_an_edge_agrees_with_the_oracle(text):
    assert outcome_of(dx.roll(text, seed=1)) in agrees_with_oracle(text)


def test_words_come_as_first_written_and_only_if_they_can_happen():
    table = dx.evaluate('1d6 -> {6: "top", 7: "never", 1: "bottom", 2..4: "rest", 5: "top"}')
    assert list(table.counts) == ["top", "bottom", "rest"]


def test_a_record_is_one_roll():
    table = dx.evaluate("let p = 3d6 in (high = max(p), low = min(p))")
    assert table.fields == ("high", "low")
    assert (table.probability((2, 2)), table.probability((1, 2))) == (Fraction(1, 216), 0)
    assert table.marginal("low") == dx.distribution("3d6kl1")


def test_a_weight_costs_nothing_and_a_hundred_rows_are_ordinary():
    assert STRICT.distribution(f"2d{{0:{10**30}, 1}}").probability(2) == Fraction(
        1, (10**30 + 1) ** 2
    )
    rows = ", ".join(f"{n}: {n * n}" for n in range(1, 101))
    assert STRICT.distribution(f"1d100 -> {{{rows}}}") == dx.distribution("let r = 1d100 in r*r")


@pytest.mark.parametrize("evaluator", EVALUATORS)
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('2*"hit"', "A number is needed"),
        ('if "yes" then 1 else 0', "A number is needed"),
        ('1d2 -> {1: "one", 2: 2}', "cannot be mixed"),
        ('1d6 == "6"', "cannot be mixed"),
        ('"a" < "b"', "no order"),
        ('longest_run(3d{"a", "b"})', "Words have no order"),
        ('loop t = 0 for f, n over 2d{"a", "b"} next t = n in t', "A number is needed"),
        ('loop s = 0 times 1 next s = "a" in s', "must stay"),
        ("(a = 1, b = 2)+1", "final result"),
        ("let r = (a = 1, b = 2) in r", "final result"),
        ("if 1d2-1 then (a = 1, b = 2) else (a = 1, c = 2)", "same fields"),
        ("1d8 -> {..5: 0, 5..: 1}", "overlap"),
        ("3 -> {..2: 0, 4..: 1}", "3 has no row"),
        ("draw(5, 1d4)", "5 cards from a deck of 4"),
        ("draw(1, 2d4)", "one plain die"),
        ("draw(1, 1d4, 5)", "more often"),
        ("let s = 0 in 1d(s)", "1 or more"),
        ("loop t = 0 next t = 1 in t", "no end"),
        ("loop t = 0 times -1 next t = 1 in t", "-1"),
    ],
)
def test_what_has_no_value_is_refused_by_every_evaluator(text, message, evaluator):
    with pytest.raises(dx.DiceValueError, match=message):
        dx.evaluate(text, evaluator)


@pytest.mark.parametrize("text", ["2d(1d4)", "4d6kh(1d3)", "def k() = 1d3; 4d6kh(k())"])
def test_a_number_in_dice_cannot_roll(text):
    with pytest.raises(dx.AmbiguousError):
        dx.distribution(text)


@pytest.mark.parametrize("evaluator", EVALUATORS[:2])
def test_a_loop_that_can_get_stuck_shows_where(evaluator):
    with pytest.raises(dx.DiceValueError, match="pit = 7"):
        dx.evaluate(
            "loop pit = 1 until pit == 0 next pit = pit -> {1: 1d{0:99, 7}, 7: 7} in pit", evaluator
        )


def doubling(levels, body):
    steps = (f"def f{n + 1}(r()) = {body.replace('F', f'f{n}')}" for n in range(levels))
    return "; ".join(["def f0(r()) = r()", *steps, f"f{levels}(1d6)"])


@pytest.mark.parametrize("evaluator", EVALUATORS)
@pytest.mark.parametrize(
    "text",
    [
        doubling(40, "F(r())*F(r())%7"),
        doubling(40, "F(r()+r())"),
        doubling(8, "F(F(r()+r()))"),
        "loop n = 1 until n == 0 next n = n+1 in n",
        "loop n = 2 until n == 0 next n = n*n in n",
        "loop n = 0 until n < 0 next n = n+1d6 in 1",
        "loop n = 1 times 1000000000000 next n = n*1d6+1 in n",
        "loop a = 0 times 9999 next a = loop b = a times 9999 next b = (b*b+1d9)%999983 in b in a",
    ],
    ids=lambda text: text[:60],
)
def test_endless_work_is_refused(text, evaluator):
    with pytest.raises(dx.LimitError):
        STRICT.limited(work=100_000).evaluate(text, evaluator)


@pytest.mark.parametrize(
    "text", ["1d6!6!5max(n)", "1d6xxmax(n)", "1d6!6!(>=n)", "1d(n)x!2", "1d(n)x!!", "1d6!!6!!(n)"]
)
def test_explosions_beside_a_computed_number_print_apart(text):
    assert dx.parse(str(dx.parse(text))) == dx.parse(text)
