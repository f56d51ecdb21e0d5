"""The solver's odds and strategies, against expectimax and against known answers."""

import pickle
from collections import Counter
from fractions import Fraction

import pytest

import diceexpr as dx
import expectimax
import oracle
from agreement import chances_of, outcome_of
from games import BOLD_PLAY, ONE_REROLL, PIG_TURN, SMITE, YAHTZEE, pig
from random_games import small_games

ENGINE = dx.Engine()


def follower(strategy):
    """Return a player who looks up each pick, and so fails in a situation that is not listed."""

    def sees(value, pool):
        return value == (pool[::-1] if isinstance(value, tuple) else oracle.total(pool))

    def player(choice, names):
        own = (each for each in strategy.decisions if each.choice.number == choice.number)
        [pick] = [it.pick for it in own if all(sees(v, names[n]) for n, v in it.when.items())]
        return pick

    return player


def first_option(choice, names):
    if isinstance(choice, dx.Choose):
        return 0
    [pools] = oracle.in_order(oracle.pools(child, names) for child in choice.children)
    pick = expectimax.picks(expectimax.CHOICES[type(choice)], pools)[0]
    return pick[::-1] if isinstance(choice, dx.ChooseDice) else pick[0]


def check(text, odds):
    table, tree = ENGINE.evaluate(text), ENGINE._lowered(ENGINE.parse(text))
    strategy = table.strategy
    assert chances_of(table) == odds, text
    assert strategy.worth == expectimax.worth(odds), text
    assert expectimax.odds(tree, follower(strategy)) == odds, text
    assert strategy.first_option_worth == expectimax.worth(expectimax.odds(tree, first_option))
    assert outcome_of(ENGINE.roll(text, seed=1)) in odds, text
    assert "Best play gives" in dx.Report(table).text()


@pytest.mark.parametrize("aim", ["2*turns+choose(1d3, 2)", "max(turns, choose(1d3, 2))"])
def test_a_choice_after_a_loop_is_told_only_names_in_scope(aim):
    loop = "loop s = 0, n = 0 until s >= 3 next s = s+choose(1d2, 2*1d2-1), n = n+1 in n"
    text = f"minimize(let turns = {loop} in {aim})"
    check(text, expectimax.odds(text))


PUSH = """maximize(let p = {0}d6, push = choose(0, 1) in count(p, 6)
    +(if push then count((size(p)-count(p, 6)-count(p, 1))d6, 6)-count(p, 1) else 0))"""


@pytest.mark.parametrize(
    "text",
    [
        PUSH.format(2),
        "maximize(let p = 2d3, t = choose(2, 3) in count(p, >=t)*t+size(only(p, 1)))",
        "minimize(let p = 2d3, t = 1d3, c = choose(0, 1) in count(p, >=t)*c-c*max(p)+1d2)",
        "maximize(let p = 2d3 in loop k = 1, t = 0 times 2 next k = choose(k, 1d3), "
        "t = t+count(p, ==k) in t)",
        "maximize(loop t = 0 times 2 next p = 2d3, t = t+choose(count(p, 3), 1d2-1) in t)",
    ],
)
def test_a_pool_that_is_counted_after_a_choice_agrees_with_expectimax(text):
    check(text, expectimax.odds(text))


def test_a_large_pool_that_is_only_counted_is_held_as_its_counts():
    decisions = ENGINE.evaluate(PUSH.format(30)).strategy.decisions
    assert len(decisions) == 31 * 32 // 2
    for each in decisions:
        sixes, ones = each.situation["count(p, ==6)"], each.situation["count(p, ==1)"]
        assert each.pick == (30 - sixes - ones > 6 * ones)


def test_random_games_agree_with_expectimax():
    games = list(small_games(range(100, 140), positions=100))
    assert len(games) > 20
    for text, odds in games:
        check(text, odds)


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        (ONE_REROLL, "17/4"),
        ("minimize(let r = 1d20 in choose(r, 1d20))", "8"),
        ("maximize(1d6+choose(3, 1d6) >= 8)", "1/2"),
        ("maximize(choose(3, 1d6)+1d6 >= 8)", "5/12"),
        ("maximize(repeat(3, let r = 1d6 in choose(r, 1d6)))", "51/4"),
        ("maximize(let p = 3d6 in choose_dice(p, 2))", "203/24"),
        ("maximize(let p = 3d6, kept = choose_dice(p) in kept+(3-size(kept))d6)", "51/4"),
        ("maximize(choose_number(0, loop a = 1 times 2 next a = a+1 in a))", "3"),
        (YAHTZEE, "347897/7558272"),
        (PIG_TURN, "492303203/60466176"),
        (BOLD_PLAY, "621189/2322199"),
        (SMITE, "2617033/80000"),
    ],
)
def test_a_known_game_has_its_mean_in_every_evaluator(text, mean):
    table, moments = dx.distribution(text), dx.moments(text)
    strategies = table.strategy, moments.strategy, dx.evaluate(text, "strategy")
    assert {table.mean, moments.mean, *(each.worth for each in strategies)} == {Fraction(mean)}
    assert moments.variance == table.variance


def test_a_counter_that_is_the_aim_has_the_mean_of_value_iteration():
    goal, turns = 12, Counter()
    states = [(bank, t) for bank in range(goal) for t in range(goal - bank)]
    for _ in range(200):
        for bank, t in states:
            rolled = (1 + turns[bank, 0] + sum(turns[bank, t + r] for r in range(2, 7))) / 6
            turns[bank, t] = min(rolled, 1 + turns[bank + t, 0]) if t else rolled
    assert float(dx.moments(pig(goal)).mean) == pytest.approx(1 + turns[0, 0], abs=1e-9)


@pytest.mark.parametrize(
    ("body", "picks"),
    [
        ("choose(2, 1d3)", [0]),
        ("choose_number(1.5, 4)*0", [2]),
        ("min(choose_dice({3, 2, 1}), 3)", [(3, 2, 1)]),
        ("size(choose_dice({3, 2, 1}, 0, 2)) > 0", [(3, 2)]),
    ],
)
def test_a_tie_goes_to_the_first_option_the_lowest_number_and_the_most_and_highest_dice(
    body, picks
):
    assert [each.pick for each in dx.evaluate(f"maximize({body})", "strategy").decisions] == picks


def test_the_first_field_of_a_record_is_the_aim():
    table = dx.evaluate("minimize(let c = choose(1, 2) in (cost = c, prize = -10*c))")
    assert chances_of(table) == {(1, -10): 1}


def test_a_strategy_lists_only_what_can_come_up_and_pickles():
    strategy = pickle.loads(pickle.dumps(dx.distribution(PIG_TURN))).strategy
    stops = {each.situation["t"]: each.picked for each in strategy.decisions}
    assert stops == {t: str(int(t >= 20)) for t in (0, *range(2, 26))}


@pytest.mark.parametrize(
    "text",
    [
        "maximize(loop t = 0, stop = 0 until stop next stop = choose(0, 1), t = t+1 in t)",
        "maximize(choose_number(3, 2))",
        "maximize(choose_dice(2d6, 3))",
        "maximize(loop t = 0 times 1d2-2 next t = t+choose(1, 2) in t)",
        "maximize(choose_number(1, 1000000000000))",
    ],
)
def test_a_game_with_no_best_no_pick_or_no_end_is_refused(text):
    with pytest.raises((dx.DiceValueError, dx.LimitError)):
        dx.Engine(limits=dx.Limits.strict()).distribution(text)
