"""A strategy as its player sees it: on a card, as data, and in a roll."""

import re
from collections import Counter
from fractions import Fraction

import pytest

import diceexpr as dx
from games import ONE_REROLL, PIG_TURN, SMITE, YAHTZEE

LONG = "maximize(let r = 1d40 in choose_number(0, 6) == r*r%7)"


def report(text, full=False, **keywords):
    return dx.Report(dx.run(text, **keywords), full=full)


def rules(text, **keywords):
    card = report(text, **keywords).text(width=120).partition("Best play")[2]
    rows = (re.split("  +", line) for line in card.splitlines())
    return [": ".join(row) for row in rows if len(row) == 2 and row[0] != "when"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ONE_REROLL, ["r 1 to 3: 1d6", "r 4 to 6: r"]),
        (
            "use year_zero; maximize(gamble(0.3, 2, 5, 3, 2))",
            ["sixes 0, ones 0: 1", "sixes 1, ones 0 or 1: 1", "otherwise: 0"],
        ),
        (PIG_TURN, ["t 0 to 19: 0", "t 20 to 25: 1"]),
        (SMITE, ["h 1, steps left 1 to 3: 1", "h 1, steps left 4: 0", "h 2: 1"]),
        (YAHTZEE, ["always: the largest set (of two, the higher)"]),
        ("maximize(1d6 == choose_number(1, 6))", ["always: the same as 1d6"]),
        (
            "maximize(2d4+choose(0, 1d6-4) >= 7)",
            ["2d4 is 2 to 4: 0", "2d4 is 5 or 6: 1d6-4", "2d4 is 7 or 8: 0"],
        ),
        ("maximize(let k = choose_dice(4d6) in k+(4-size(k))d6)", ["always: every 4 or more"]),
        (
            'maximize(let sky = 1d{"fog", "rain", "sun"} in choose(sky == "sun", 1d2-1))',
            ['sky "fog" or "rain": 1d2-1', 'sky "sun": sky == "sun"'],
        ),
        (
            "def again(r) = choose(r, 1d4); maximize(again(again(1d4)))",
            ["r 1 or 2: 1d4", "r 3 or 4: r"],
        ),
    ],
)
def test_a_card_is_as_a_player_would_write_it(text, expected):
    assert rules(text) == expected


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        (
            ONE_REROLL,
            "a mean of 4.25, against 3.5 for always taking the first option: a gain of 0.75.",
        ),
        ("minimize(choose(1d6, 1d4))", "a mean of 2.5, against 3.5 for"),
        ("maximize(choose(3, 1d6) > 3)", "a chance of 50.00%, against 0"),
        ("maximize(choose(1d6, 3))", "a mean of 3.5, and so does always taking"),
    ],
)
def test_a_card_says_what_best_play_gains(text, sentence):
    assert f"Best play gives {sentence}" in report(text).text(width=200)


def test_a_long_card_is_abridged_unless_it_is_asked_for_in_full():
    assert len(report(LONG).text().splitlines()) < 40
    assert "abridged" in report(LONG).text()
    assert "abridged" not in report(LONG, full=True).text()
    assert len(rules(LONG, full=True)) > 20


@pytest.mark.parametrize("evaluator", ["distribution", "moments", "strategy"])
def test_every_format_has_the_strategy(evaluator):
    found = report(ONE_REROLL, evaluator=evaluator)
    for shown in (found.text(), found.markdown(), found.discord(), str(found.blocks())):
        assert "r 1 to 3" in shown
    [data] = found.data()
    assert data["first_option_worth"] == "7/2"
    assert data["strategy"] == [
        {
            "choice": "choose(r, 1d6)",
            "number": 1,
            "when": {"r": str(r)},
            "pick": pick,
            "worth": mean,
        }
        for r, pick, mean in zip(
            range(1, 7), ["1d6"] * 3 + ["r"] * 3, ["7/2"] * 3 + ["4", "5", "6"], strict=True
        )
    ]


def test_a_notebook_and_a_spreadsheet_have_it_too():
    assert "r 1 to 3" in dx.distribution(ONE_REROLL)._repr_html_()
    rows = report("maximize(choose_dice(2d2, 1))", evaluator="strategy").csv().splitlines()
    assert [row.split(",")[-4:-1] for row in rows[1:]] == [
        ["2d2 1 1", "1", "1"],
        ["2d2 2 1", "2", "2"],
        ["2d2 2 2", "2", "2"],
    ]


def test_each_value_of_a_sweep_gets_its_own_strategy():
    answers = dx.run("for n = 4, 8\nmaximize(let r = 1d(n) in choose(r, 1d(n)))")
    assert [each.result.mean for each in answers] == [3, Fraction(11, 2)]


def test_a_comparison_shows_the_card_of_each_game():
    found = report(f"Plain: 1d6\nClever: {ONE_REROLL}", compare=True)
    assert "Clever: Best play gives" in found.text()
    assert ["strategy" in side for side in found.data()[0]["expressions"]] == [False, True]


def test_a_roll_plays_the_strategy_and_shows_each_pick():
    seen = Counter()
    for seed in range(60):
        roll = dx.roll(ONE_REROLL, seed=seed)
        [data] = dx.Report(roll).data()[0]["rolls"]
        dice = [int(throw["dice"][0]["value"]) for throw in data["throws"]]
        pick = "r" if dice[0] >= 4 else "1d6"
        assert data["picks"] == [{"choice": "choose(r, 1d6)", "number": 1, "pick": pick}]
        assert (len(dice), dice[-1]) == (1 + (pick == "1d6"), roll.total)
        assert str(roll).startswith(f"{ONE_REROLL} (1d6 ({dice[0]}), chose {pick}")
        seen[pick] += 1
    assert min(seen["r"], seen["1d6"]) > 15


def test_chosen_dice_keep_their_labels():
    roll = dx.roll("maximize(choose_dice(pool(1d{5}[fire], 1d{1}[cold]), 1))")
    assert "chose {5}" in str(roll)
    assert "fire: 5" in str(roll)


def test_a_roll_finds_its_pick_among_words_in_any_order():
    game = 'maximize(count(choose_dice(3d{"miss", "crit", "hit"}, 1), "hit"))'
    for seed in range(20):
        [data] = dx.Report(dx.roll(game, seed=seed)).data()[0]["rolls"]
        has_hit = "hit" in [die["value"] for die in data["throws"][0]["dice"]]
        assert (data["total"] == "1") == (data["picks"][0]["pick"] == ["hit"]) == has_hit
