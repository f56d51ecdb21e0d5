"""What a designer is told of a slip in a program."""

import pytest

import diceexpr as dx

SMALL = dx.Engine(limits=dx.Limits.strict()).limited(work=100_000)


def said(text):
    answers = list(dx.run(text))
    errors = [answer.error.message for answer in answers if answer.error]
    return " ".join([*errors, *(note for answer in answers for note in answer.notes)])


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('use dnd5e; death_saves() == "Dead"', 'Did you mean "dead"?'),
        ('count(2d{"hit", "miss"}, "hits")', 'Did you mean "hit"?'),
        ("use dnd5e; death_saves", "add brackets"),
        ("2d6 -> {..6: miss, 7..: hit}", 'double quotes: "miss"'),
        ("for ac in 12..20; 1d20 >= ac", "for ac = 12..20"),
        ("hp = 10", "for hp = 10"),
        ("def f(ac) =\n1d20 >= ac", "Indent"),
        ('use cards; count(draw(5, deck()), "heart")', 'Did you mean "hearts"?'),
        ("def best() = 4d6k3; def f() = best(); f()", "In best: k3 is read as kh3"),
        ("loop t = 0 until r == 6 next r = 1d6, t = t+1 in t", "r lasts for one step"),
        ("loop t = 0 until r+q+u+v == 4 next v = d2, u = d2, q = d2, r = d2 in t", "r lasts for"),
        ('size(only(2d{"hit", "miss"}, "hits"))', 'Did you mean "hit"?'),
        ("let n = 3 in d{0:9-n, 1}", "A weight is a whole number, or in brackets"),
        ("let n = 3 in d{1..n}", "in brackets, as in d{1..(n)}"),
        ("use dnd5e; atack(7, 15, 2d6, 4)", "Did you mean 'attack'?"),
        ("def smite() = 2d8; smit()+1", "Did you mean 'smite'?"),
        ("atack(7, 15, 2d6, 4)", "'attack'? To take it from a pack, start with 'use dnd5e;'."),
        ("attack(7, 15, 2d6, 4)", "start with 'use dnd5e;'."),
        ("def f() = advantage(); f()", "'use dnd5e;' or 'use pbta;'"),
    ],
)
def test_a_slip_is_named(text, advice):
    assert advice in said(text)


@pytest.mark.parametrize(
    "text",
    [
        'use dnd5e; death_saves() == "dead"',
        'def same(word) = word; same("a") == "a"',
        "let a = 1, b = 2 in 2d6 -> {..6: a, 7..: b}",
        "use dnd5e; for hit = 1, 2; 1d6+hit",
        'count(2d{"hit,edge", "miss"}, "edge")',
        "let r = 1 in loop t = 0 until t > r next r = 2d6, t = t+max(r) in t",
        "def largest_sets() = 1; largest_set(3d6)",
    ],
)
def test_a_sound_program_gets_no_note(text):
    assert said(text) == ""


def test_for_with_in_is_offered_its_rewrite():
    refused, *_ = dx.run("for ac in 12..20; 1d20 >= ac")
    assert refused.error.rewrites == ("for ac = 12..20; 1d20 >= ac",)


@pytest.mark.parametrize(
    "text", ["largest_set({}dl2)", "longest_run({}dl2)", "pool({}dl2,1d6)kh1", "count({}dl2, 4)"]
)
def test_more_dice_than_a_machine_word_are_refused(text):
    with pytest.raises(dx.LimitError):
        dx.distribution(text.format(f"{10**20}d4"))


@pytest.mark.parametrize(
    ("text", "evaluator", "limit"),
    [
        ("1d10000000%7", "moments", "outcomes"),
        ("loop n = 0 until n < 0 next n = n+1d2 in n", "distribution", "work"),
    ],
)
def test_a_reworded_refusal_still_has_its_limit(text, evaluator, limit):
    with pytest.raises(dx.LimitError) as refusal:
        SMALL.evaluate(text, evaluator)
    assert refusal.value.limit == limit


def test_a_test_that_can_be_overshot_is_named():
    with pytest.raises(dx.LimitError, match="jump past =="):
        SMALL.evaluate("loop x = 0 until x == 9 next x = x+d6 in x")
