"""Rolling words, cards, records, calls and loops."""

import pickle
import re

import pytest

import diceexpr as dx
import floors
import oracle
from chi_squared import assert_fits

STRICT = dx.Engine(limits=dx.Limits.strict(), installed=False)
# Beside this no table is made, so only the dice can tell.
TOO_DEAR = "let dear = 1d1000000000*1d1000000000 in if dear > 0 then ({0}) else ({0})"


def outcomes(tree, times):
    totals = (STRICT.roll(tree, seed=seed).total for seed in range(times))
    return [tuple(total.values()) if isinstance(total, dict) else total for total in totals]


@floors.answers(60, of=100, tree=floors.trees())
def test_random_programs_roll_as_the_oracle_says(tree):
    try:
        chances = oracle.odds(tree)
    except oracle.RefusedError:
        return False
    assert_fits(outcomes(tree, 60), chances)
    roll = STRICT.roll(tree, seed=0)
    revived = pickle.loads(pickle.dumps(roll))
    assert (revived, hash(revived), revived.as_dict()) == (roll, hash(roll), roll.as_dict())
    assert str(revived) == str(roll)
    return True


@pytest.mark.parametrize(
    "text",
    [
        "1d{0:4, 1..3:2, 9}",
        "1d{1:60, 2:2, 3}rr1",
        'count(3d{"", "hit":2, "hit,hit", "hit,edge"}, "hit")',
        'count(2d{"", "hit", "hit,edge"}, !="hit")',
        '2d4 -> {..3: "low", 4..6: 1d{"a", "b":2}, 7..: "high"}',
        "let p = 3d3 in (hits = count(p, 3), banes = count(p, 1))",
        "let s = 1d3+1, k = 1d2 in 3d(s)kh(k)",
        "let k = 1d2 in pool(2d3, 1d4)dl(k)+repeat(2, 1d2)kh(k)",
        "draw(3, d{1..3:2})",
        "let s = 1d2+2 in draw(2, 1d(s))",
        "let a = draw(2, d{1:2, 2..4, 1}) in a*10+draw(2, d{1:2, 2..4, 1}, a)",
        'let a = draw(2, d{"x":2, "y", "x"}) in count(draw(1, d{"x":2, "y", "x"}, a), "x")',
        "loop t = 0 times 2 next t = 2d3, t = t+count(t, 2) in t",
        "loop t = 2 times t next p = 2d3, t = t+max(p) in t",
        "loop t = 0 times 3 until 1d3 == 1 next t = t+1 in t",
        "loop t = 0 for face, a, b over 2d3, 1d4 until t > 30 next t = t*10+face*(a-b) in t",
        'loop w = "on" until w != "on" next w = 1d{"on", "won":2, "lost"} in w',
        "def f(a, b()) = a+a+b()*b(); f(1d2, 1d3)",
    ],
)
def test_each_construct_rolls_as_the_oracle_says(text):
    assert_fits(outcomes(STRICT.parse(text), 700), oracle.odds(text))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('count(2d{"a-1[0]"}, "a")', 'count(2d{"a-1[0]"} ("a-1[0]", "a-1[0]"), =="a") = 0'),
        ('1d1 -> {1: "", 2: "b"}', '1d1 (1) -> {1: "", 2: "b"} = ""'),
        ('(a = 1d1, b = "x")', '(a = 1d1 (1), b = "x") = (a = 1, b = "x")'),
        ("draw(2, d{7:9})-1", "draw(2, 1d{7:9}) (7, 7) - 1 = 13"),
        ("let s = 1d1 in 2d(s)kh1", "let s = 1d1 (1) in 2d(s)kh1 (1, ~1~) = 1"),
        ("def f(n) = (n)d1kh1; f(2)+f(0)", "f(2) (2d1kh1 (1, ~1~) -> 1) + f(0) (0) = 1"),
        ("def g() = 1d1; def f(n) = g()+n; f(2d1)", "f(2d1) (2d1 (1, 1), 1d1 (1) -> 3) = 3"),
        ("def g() = 1d1; def f(a()) = a()+1; f(g())", "f(g()) (g() (1d1 (1) -> 1) -> 2) = 2"),
        (
            "loop t = 1d1 times 2 next t = t+2d1 in t",
            "(loop t = 1d1 (1) times 2 next t = t + 2d1 in t)"
            " (2d1 (1, 1) -> t = 3; 2d1 (1, 1) -> t = 5) = 5",
        ),
        (
            "loop t = 0 until t == 1d1 next t = t+1 in t",
            "(loop t = 0 until t == 1d1 next t = t + 1 in t)"
            " (1d1 (1) -> t = 1; 1d1 (1) -> end) = 1",
        ),
        (
            "def f() = loop t = 0 times 1 next t = 1d1 in t; f()+f()",
            "f() (loop (1d1 (1) -> t = 1) -> 1) + f() (loop (1d1 (1) -> t = 1) -> 1) = 2",
        ),
    ],
)
def test_the_line_shows_words_cards_calls_and_steps(text, line):
    assert str(dx.roll(text)) == line


def test_a_long_loop_is_abridged_in_the_line_and_whole_in_json():
    roll = dx.roll("loop t = 0 times 900 next t = t+1d1 in t")
    line = str(roll)
    (hidden,) = re.findall(r"; \.\.\. (\d+) more\) = 900$", line)
    assert (len(line) < 1800, line.count("->") + int(hidden)) == (True, 900)
    (loop,) = roll.as_dict()["loops"]
    assert loop["start"] == {"t": 0}
    assert loop["steps"] == [{"throws": [n], "state": {"t": n + 1}} for n in range(900)]


def test_each_throw_belongs_to_one_step_of_nested_loops():
    inner = "(loop b = 0 times 2 next b = 1d1 in b)"
    loops = dx.roll(f"loop a = 0 times 1 next a = 1d1+{inner}+1d1 in a").as_dict()["loops"]
    assert [[step["throws"] for step in loop["steps"]] for loop in loops] == [[[0, 3]], [[1], [2]]]


def test_json_has_words_cards_and_records():
    data = dx.roll('let c = draw(1, d{"ace":4}) in (card = c, n = 1/2)').as_dict()
    assert (data["total"], data["luck"]) == ({"card": "ace", "n": "1/2"}, None)
    (throw,) = data["throws"]
    assert (throw["kind"], throw["sides"], throw["dice"][0]["value"]) == ("cards", None, "ace")


def test_a_huge_deck_costs_only_its_cards():
    deck = f"d{{1..{10**30}:{10**30}}}"
    roll = STRICT.limited(work=5_000).roll(f"let a = draw(5, {deck}) in draw(5, {deck}, a)", seed=1)
    assert len({die["value"] for each in roll.as_dict()["throws"] for die in each["dice"]}) == 10


def test_a_whole_deck_holds_each_card_once():
    text = "let a = draw(70, d{1..50:4}) in pool(a, draw(130, d{1..50:4}, a))dl0"
    cards = [die["value"] for die in dx.roll(text, seed=1).as_dict()["throws"][-1]["dice"]]
    assert sorted(cards) == sorted([*range(1, 51)] * 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("draw(7, 1d6)", "7 cards from a deck of 6"),
        ("draw(1, 1d6, pool(2, 2))", "hold 2 more often"),
        ("draw(1, 1d6, 3/2)", "hold 3/2 more often"),
        ("dear -> {..0: 1}", "has no row"),
        ("1d(-dear)", "needs a whole number"),
        ("loop t = 0 times -dear next t = 1 in t", "negative"),
    ],
)
def test_without_a_table_what_comes_up_is_still_checked(text, cause):
    with pytest.raises(dx.DiceValueError, match=cause):
        dx.roll(TOO_DEAR.format(text), seed=1)


@pytest.mark.parametrize(
    "text",
    [
        "1d100 -> {..99: 1}",
        "let s = 1d100-1 in 1d(s)",
        "draw(1d100, 1d99)",
        "loop s = 0 until s == 2 next s = if s == 1 then 1 else 1d{1, 2:99} in s",
    ],
)
def test_a_program_that_can_go_wrong_is_refused_whatever_comes_up(text):
    with pytest.raises(dx.DiceValueError):
        dx.roll(text, seed=1)


def test_an_endless_loop_is_refused_long_before_the_work_limit_would_stop_it():
    steps = {}
    for work in (1_000_000, 10_000_000):
        with pytest.raises(dx.LimitError, match="has not ended") as refusal:
            dx.Engine(limits=dx.Limits(work=work)).roll(
                "1+(loop n = 0 until n < 0 next n = n+1 in n)"
            )
        assert (refusal.value.limit, refusal.value.column) == ("work", 3)
        steps[work] = int(re.search(r"[\d,]+(?= steps)", refusal.value.message)[0].replace(",", ""))
    assert steps[1_000_000] < steps[10_000_000] < 2 * steps[1_000_000]
