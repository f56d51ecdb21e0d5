"""The `estimate` evaluator: its margins against the truth, its limits, and how it is shown."""

import pickle
from fractions import Fraction
from math import comb

import pytest

import diceexpr as dx

ENGINE = dx.Engine(installed=False)
PARTY = (
    "use dnd5e; loop foe = 178, alive = 4, hp = 38 until foe <= 0 or alive == 0"
    " next foe = foe-repeat(alive, attack(8, 18, 2d6, 5)),"
    " hurt = if foe > 0 then repeat(2, attack(10, 17, 2d6, 6)) else 0,"
    " alive = alive-(hurt >= hp), hp = if hurt >= hp then 38 else hp-hurt in foe <= 0"
)
HUGE = "1d1000000*1d1000000"


def estimate(text, samples=1000, seed=1, engine=ENGINE):
    return engine.evaluate(text, "estimate", samples=samples, seed=seed)


def shown(text, samples=1000, **keywords):
    options = {"samples": samples, "seed": 1}
    return dx.Report(dx.run(text, evaluator="estimate", options=options, **keywords))


@pytest.mark.parametrize("samples", [10, 100, 1000])
def test_the_margin_of_a_chance_covers_it_19_times_in_20(samples):
    table = dx.Distribution({0: samples}, sampled=True)
    for truth in (0.0005, 0.003, 0.02, 0.1, 0.3, 0.5, 0.97):
        covered = sum(
            comb(samples, k) * truth**k * (1 - truth) ** (samples - k)
            for k in range(samples + 1)
            if abs(k / samples - truth) <= table.margin(k / samples)
        )
        assert covered > 0.92


@pytest.mark.parametrize("text", ["2d6+1d4", "1d6!", "1d20 >= 19", "if 1d50 == 1 then 90 else 0"])
def test_margins_cover_the_truth_about_as_often_as_they_claim(text):
    truth = ENGINE.distribution(text)
    tables = [estimate(text, 100, seed) for seed in range(200)]
    means = [abs(table.mean - truth.mean) <= table.moments.margin for table in tables]
    least = [(table.probability(truth.min), table) for table in tables]
    chances = [abs(p - truth.probability(truth.min)) <= table.margin(p) for p, table in least]
    assert sum(chances) >= 182
    # The rare prize is never seen in one run of eight, and no margin can allow for that.
    assert (160 if "90" in text else 182) <= sum(means) < 200


@pytest.mark.parametrize(
    "text",
    [
        "let p = 4d6 in max(p)-count(p, 1)",
        "repeat(1d3, 2d4kh1+1)kh2/2",
        "if 1d6 > 6 then 1/(1d2-1) else 2d4[fire]",
        'count(2d{"a", "b,a"}, "a")+pool(2d4, 1d6)kl1',
        "use blades; action(2)",
        '(n = 1d2+1d2, w = 1d{"z", "a"})',
    ],
)
def test_parts_that_are_drawn_from_tables_keep_the_odds(text):
    truth, table = ENGINE.evaluate(text), estimate(text, 2000)
    assert list(table.counts) == [each for each in truth.counts if each in table.counts]
    for outcome in truth.counts:
        seen = table.probability(outcome)
        assert abs(seen - truth.probability(outcome)) < 2 * table.margin(seen)


def test_by_default_every_chance_is_within_one_point():
    table = estimate("1d2", None)
    assert 0.009 < table.margin(table.probability(1)) < 0.01


def test_a_long_fight_costs_little_enough_to_reach_one_point():
    engine = ENGINE.limited(work=dx.Limits().work // 20)
    table = estimate(PARTY, None, engine=engine)
    assert table.samples > 9604 / 20
    assert abs(table.mean - 0.5058) < 2 * table.moments.margin


def test_it_stops_short_of_the_work_limit_and_counts_dice_for_each_roll():
    table = estimate("20d6", None, engine=ENGINE.limited(work=50_000, dice=20))
    assert 100 < table.samples < 10_000


def test_too_many_samples_or_too_few_are_refused():
    with pytest.raises(dx.LimitError):
        estimate("2d6", 10**9)
    with pytest.raises(dx.DiceValueError, match="at least 2"):
        estimate("2d6", 0)


def test_a_roll_that_may_not_end_is_refused_and_not_left_out():
    text = "loop x = 1d20 until x < 20 next x = x+1 in x"
    with pytest.raises(dx.LimitError, match="has not ended"):
        estimate(text, None, engine=ENGINE.limited(work=100_000))


def test_a_seed_repeats_an_estimate():
    assert estimate(HUGE, 5, 7) == estimate(HUGE, 5, 7) != estimate(HUGE, 5, 8)
    assert estimate(HUGE, 5, None) != estimate(HUGE, 5, None)


@pytest.mark.parametrize("seed", range(3))
def test_a_mean_that_may_not_exist_is_not_given(seed):
    doubling = "loop x = 1, n = 0 until 1d2 == 1 next x = x*2, n = n+1 in (x = x, n = n)"
    table = pickle.loads(pickle.dumps(estimate(doubling, 500, seed)))
    assert table.marginal("x").mean is None
    assert "may not exist" in table.marginal("x").moments.why_missing
    assert abs(table.marginal("n").mean - 1) < 0.2


def test_choices_are_refused():
    with pytest.raises(dx.DiceValueError, match="best choices"):
        estimate("maximize(let x = 1d6 in choose(x, 1d6))")


def test_a_refusal_offers_it_first_where_it_works():
    with pytest.raises(dx.LimitError) as refusal:
        ENGINE.evaluate(HUGE)
    assert refusal.value.instead == "estimate"
    assert next(dx.run(HUGE)).error.instead == "estimate"
    assert next(dx.run("1000000000d6")).error.instead == "moments"


def test_json_has_the_keys_of_an_exact_table_and_the_margins():
    for text in ("2d6", '1d{"a", "b"}'):
        [exact], [found] = dx.Report(dx.run(text)).data(), shown(text).data()
        assert found.keys() == exact.keys() | {"samples", "margin"}
        assert (found["exact"], found["samples"]) == (False, 1000)
        assert all(0 < outcome["margin"] < 0.032 for outcome in found["outcomes"])
    [found] = shown("2d6").data()
    assert found["margin"] == pytest.approx(1.96 * 2.415 / 1000**0.5, rel=0.06)
    assert abs(Fraction(found["mean"]) - 7) < 2 * found["margin"]


def test_what_was_never_seen_is_not_called_impossible():
    assert "under 0.4%" in shown("1d20 > 20").text()
    assert "over 99.6%" in shown("1d20 > 20").text()


def test_a_sweep_shares_one_budget_fairly():
    engine = ENGINE.limited(work=100_000)
    answers = dx.run("(n)d6", engine=engine, parameters={"n": "5..8"}, evaluator="estimate")
    sizes = [answer.result.samples for answer in answers]
    assert max(sizes) < 2 * min(sizes)


def test_a_comparison_claims_no_lead_that_luck_explains():
    assert "the same, as far as the rolls show" in shown("2d6\n14-2d6", compare=True).text()
    swept = shown("A: 2d6+n\nB: 14-2d6-n", compare=True, parameters={"n": "0,1"}).text()
    assert [line.split("  ")[-1].strip() for line in swept.splitlines() if line[:1].isdigit()] == [
        "too close",
        "A",
    ]


def test_a_word_that_one_row_never_saw_is_not_called_impossible():
    text = shown('if 1d6 > n then "high" else "low"', parameters={"n": "3,6"}).text()
    assert "under 0.4%" in text.splitlines()[3]


@pytest.mark.parametrize(
    "text",
    [
        '3d{"hit", "hit,edge", "":2}',
        'repeat(1d4-1, 1d6 -> {1..4: "coin", 5..6: "gem"})',
        'let n = 1d3 in pool((n)d{"a", "b"}, if n > 1 then "c" else "a")',
    ],
)
def test_a_pool_of_words_is_estimated_word_by_word(text):
    found, truth = estimate(text), ENGINE.evaluate(text)
    assert list(found) == list(truth)
    for word, table in found.items():
        assert table.samples == 1000
        assert abs(table.mean - truth[word].mean) < 2 * table.moments.margin
        chance = table.at_least(1)
        assert abs(chance - truth[word].at_least(1)) < 2 * table.margin(chance)


def test_an_estimated_pool_of_words_is_marked_as_one():
    report = shown('3d{"a", "b"}')
    assert "seen" in report.text()
    assert "This is an estimate" in report.text()
    [data] = report.data()
    assert (data["exact"], data["samples"]) == (False, 1000)
    assert all(0 < it["any_margin"] < it["margin"] < 0.1 for it in data["things"])


def test_a_pool_of_words_past_the_limits_is_offered_an_estimate():
    [answer] = dx.run(f'(1+({HUGE})%3)d{{"a", "b"}}')
    assert answer.error.instead == "estimate"


def test_the_bound_on_what_never_came_up_is_for_one_result_and_not_for_all():
    assert "Any one result that never came up has a chance of under 0.4%" in shown(HUGE).text()
