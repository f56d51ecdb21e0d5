"""Which dice a total rests on, and where each stands in the expression."""

import pytest

import diceexpr as dx

ENGINE = dx.Engine()


def worked(text, seed=0):
    [answer] = dx.run(text, evaluator="roll", options={"seed": seed, "workings": True})
    return answer.result.as_dict()


def used(roll):
    return [
        die["value"]
        for throw in roll["throws"]
        for place, die in enumerate(throw["dice"])
        if throw["kind"] != "pool" and place not in throw["unused"]
    ]


@pytest.mark.parametrize(
    "text",
    [
        "4d6kh3",
        "max(3d20)",
        "nth(5d20, 2)",
        "min(2d6, 1d12, 3d4)",
        "let p = 4d10 in max(p)",
        "let p = 4d10, q = 1d6 in pool(p)kl2",
        "def best(p) = max(p); best(3d8[fire])+best(2d6)",
        "pool(2d6!, 1d8+1d4, 3d10kl2)kh2",
        "{2d6, 0d6, 1d12, 3d4dl1}dh1",
        "repeat(4, max(2d8)+1d4)kh2",
        "for n = 2..2; pool(3d6, 3d(n+6))kh(n)",
        "only(6d6, >=4)",
        "max(draw(3, d{1..13:4}))",
        "let x = 1d6 in x given x > 4",
        "loop s = 0 times 3 next s = s+max(2d6) in s",
        "maximize(let r = 1d6 in choose(r, 1d6))",
        "maximize(let p = 3d6 in let k = choose_dice(p) in k+(3-size(k))d6)",
        "def f(p) = let k = choose_dice(p) in pool(k, (size(p)-size(k))d6); maximize(f(3d6))",
        "def f(p) = let k = choose_dice(p) in pool(k, (3-size(k))d6); maximize(f(f(3d6)))",
        "let p = pool(2d6, 3d4kh2) in max(p)+0*size(p)",
        "let p = 4d6 in pool(p)min5",
        "pool(pool(2d8)min3, 2d8)min4max6kh3",
    ],
)
def test_the_dice_that_are_used_add_up_to_the_total(text):
    for seed in range(20):
        roll = worked(text, seed)
        assert sum(used(roll)) == roll["total"]
        placed = [place for piece in roll["workings"] for place in piece["throws"]]
        assert sorted(placed) == [n for n, it in enumerate(roll["throws"]) if it["kind"] != "pool"]
        [plain] = dx.run(text, evaluator="roll", options={"seed": seed})
        assert plain.result.total == roll["total"]


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        ("let p = 2d1 in max(p)+count(p, 1)", [1, 1]),
        ("max((1d{2})d1)", [2, 1]),
        ("repeat(1d{2}, 1d1)kh1", [2, 1]),
        ("(1d1-1)d6", [1]),
        ("if 1d1 > 1 then 5 else 2d{3}kh1", [1, 3]),
        ("max(if 1d1 > 0 then 1d{2} else 0, 1d{9})", [9]),
        ("pool(1d1, 1d{2})min5kh1", [5]),
        ("let p = 1d1 in pool(p)min5+p", [1]),
        ("pool(1d1+1)min5", [1]),
        ("size(pool(1d{2}, (1d1)d6))", [1]),
        ("(a = max(2d1), b = 1d{2})", [1, 2]),
        ('size(only(pool(1d{"a"}, 1d{"b"}), "b"))', ["b"]),
    ],
)
def test_a_die_that_decides_something_is_used(text, dice):
    assert used(worked(text)) == dice


@pytest.mark.parametrize(
    ("text", "copies"),
    [
        ("def f() = repeat(2, 2d1)[a]; let n = 1d1 in f()", [2, 2]),
        ("repeat(3, 1d1 > 0)kh2", [True, True]),
        ("repeat(2, 1d1)+1", []),
        ("max(repeat(2, 1d1))", []),
    ],
)
def test_a_roll_that_ends_in_a_repeat_lists_its_copies(text, copies):
    assert repr(worked(text)["copies"]) == repr(copies)


def test_too_many_dice_to_trace_are_refused():
    with pytest.raises(dx.LimitError):
        ENGINE.evaluate("1000000d6", "roll", workings=True)
