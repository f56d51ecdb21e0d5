"""Games at their real size, and the methods that they stand on, each against a slow route."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations

import pytest

import diceexpr as dx
import expectimax
from agreement import agrees_with_oracle, chances_of
from diceexpr_plugins._exact.chains import forward, graph

STRICT = dx.Engine(limits=dx.Limits.strict(), installed=False)
OURS, THEIRS = "if 1d20 >= 8 then 2d6+4 else 0", "if 1d20 >= 10 then 1d12+5 else 0"
DUEL = (
    "loop a = {0}, b = {0} until a <= 0 or b <= 0 "
    f"next b = b-({OURS}), a = a-(if b > 0 then ({THEIRS}) else 0) in b <= 0"
)
DECK = "d{1..13:4}"


def rounds_to_deal(attack, damage):
    """Return the chance that it takes each number of rounds, in floats."""
    hits, left, rounds = chances_of(dx.distribution(attack)), {damage: 1.0}, []
    while sum(left.values()) > 1e-15:
        after = defaultdict(float)
        for hp, chance in left.items():
            for dealt, share in hits.items():
                after[max(hp - dealt, 0)] += chance * float(share)
        rounds.append(after.pop(0, 0))
        left = after
    return rounds


def test_a_duel_is_a_race_of_two_independent_fighters():
    ours, theirs = rounds_to_deal(OURS, 60), rounds_to_deal(THEIRS, 60)
    wins = sum(chance * sum(theirs[turn:]) for turn, chance in enumerate(ours))
    table = STRICT.distribution(DUEL.format(60))
    assert not table.truncated
    assert float(table.mean) == pytest.approx(wins, abs=1e-12)


def test_rounding_stays_within_the_bound_that_it_states(monkeypatch):
    exact = dx.distribution(DUEL.format(30))
    monkeypatch.setattr(forward, "_EXACT_BIT_MOVES", 0)
    monkeypatch.setattr(forward, "EXACT_BITS", 40)
    rounded, figures = dx.distribution(DUEL.format(30)), dx.moments(DUEL.format(30))
    assert 0 < abs(rounded.probability(1) - exact.mean) <= rounded.truncated < 1e-12
    assert (figures.exact, figures.min, figures.max) == (False, 0, 1)
    assert abs(figures.mean - exact.mean) < 1e-12


def test_opposed_pools_agree_with_a_loop_over_their_faces():
    loop = (
        "loop s = 0, x = 0, y = 0 for face, m, n over 8d10, 8d10 "
        "next x = x or m, y = y or n, s = s+m*(not y)-n*(not x) in s"
    )
    named = "let p = 8d10, q = 8d10 in count(p, >max(q))-count(q, >max(p))"
    assert STRICT.distribution(named) == dx.distribution(loop)


def test_a_rolled_target_is_taken_first_wherever_it_is_written():
    each = [
        STRICT.distribution(f"let p = 16d10 in count(p, >={t})-count(p, 1)") for t in range(1, 11)
    ]
    mean = sum(table.mean for table in each) / 10
    for text in (
        "let p = 16d10, t = 1d10 in count(p, >=t)-count(p, 1)",
        "let p = 16d10 in count(p, >=1d10)-count(p, 1)",
        "let p = 16d10 in (if 1d2 then count(p, >=1d10) else 0)-count(p, 1)",
    ):
        assert STRICT.distribution(text).mean == mean


@pytest.mark.parametrize(
    "text",
    [
        "let p = 3d3, q = 2d4 in count(p, >max(q))-count(q, >=min(p))*max(p)",
        "let p = (1d3)d3 in count(p, ==max(p))*10+count(p, <count(p, 1))+p",
        "let p = 3d3, m = max(p) in nth(p, m)+largest_set(p)*m",
        "let p = 3d3, q = 2d3 in largest_set(pool(p, q))*10+count(p, 1)-max(q)",
        "let p = 2d3, q = 2d3!limit1 in pool(p, q)kh2*10+count(p, >max(q))",
        "let p = 2d3, q = 2d2 in (loop s = 0 for f, m, n over p, q next s = s*2+m-n in s)+p+q",
        "let p = 3d3, n = 1d3-1 in (if n then sets(p, n) else 0)+max(p)",
        "let p = 3d3, n = 1d3-1 in (if n then count(p, >=4//n) else 0)+max(p)",
        "let p = 3d3, n = 1d3-2 in (if n >= 0 then pool(p)kh(n) else 0)+max(p)",
        "let p = 3d3, k = count(p, 3) in (if k then count(p, >=3//k) else 0)+k",
        "let p = 4d3, q = only(p, >=2) in size(q)+10*largest_set(q)+100*pool(q)kh1+count(p, 1)",
        "let p = pool(3d4, 1, 2) in max(only(p, <4))+10*min(only(p, >1))+100*nth(only(p, <3), 2)",
        "max(only(pool(2d3, 4), >=2))+only(3d3kh2, <3)min2",
        "loop s = 0 for f, n over 3d3 until 1d2 == 1 next s = s+n*1d2 in s",
        "loop t = 1d2, n = t times t until n > 3 next n = n+1d2 in n+t",
    ],
)
def test_questions_of_pools_agree_with_the_oracle(text):
    assert agrees_with_oracle(dx.parse(text))


@pytest.mark.parametrize(
    ("question", "rule"),
    [
        ("max(a) > max(b)", lambda a, b, c: max(a) > max(b)),
        ("count(a, >max(b))+b*c", lambda a, b, c: sum(x > max(b) for x in a) + sum(b) * c[0]),
        (
            "largest_set(pool(a, c))-largest_set(pool(b, c))",
            lambda a, b, c: max(Counter(a + c).values()) - max(Counter(b + c).values()),
        ),
    ],
)
def test_hands_of_one_deck_agree_with_every_deal(question, rule):
    cards, found = [1, 1, 1, 2, 2, 3, 5, 5], Counter()
    for a in combinations(range(8), 2):
        for b in combinations(sorted({*range(8)} - {*a}), 2):
            for c in {*range(8)} - {*a, *b}:
                found[int(rule(*([cards[i] for i in hand] for hand in (a, b, [c]))))] += 1
    deck = "d{1:3, 2:2, 3, 5:2}"
    deal = f"let a = draw(2, {deck}), b = draw(2, {deck}, a), c = draw(1, {deck}, a, b)"
    assert STRICT.distribution(f"{deal} in {question}") == dx.Distribution(found)


def test_two_hands_of_five_fit_the_strict_limits():
    deal = f"let a = draw(5, {DECK}), b = draw(5, {DECK}, a)"
    table = STRICT.distribution(f"{deal} in (max(a) > max(b))-(max(a) < max(b))")
    assert table.probability(1) == table.probability(-1) == Fraction(15983488, 38720339)


@pytest.mark.parametrize(
    "text",
    [
        "loop x = 1 until 1d2 == 1 next x = x*2 in x",
        "loop x = 1 until 1d3 == 1 next x = x*1.5 in x",
        "1+(loop x = 1 until 1d3 == 1 next x = -2*x in x)",
    ],
)
def test_a_mean_that_the_cut_could_change_is_missing(text):
    figures = STRICT.moments(text)
    assert (figures.mean, figures.variance) == (None, None)
    assert figures.why_missing


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        (f"if 1d6! > 120 then {6**20} else 0", 1),
        (f"(1d2! > 100)*{2**50}*1d2!", 3),
        ("loop hp = 1, n = 0 until hp <= 0 next hp = hp-1d6!+1, n = n+1 in n", Fraction(6, 5)),
        ("loop n = 0 until 1d2 == 1 next n = n+1 in n*n", 3),
        ("loop x = 1d2!kl2 until x < 9 next x = x+1 in x", 2),
    ],
)
def test_a_mean_that_is_given_is_close(text, mean):
    assert abs(dx.moments(text).mean - mean) < 1e-6 * mean


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("loop n = 0 until 1d2 == 1 next n = n+1d6! in n", Fraction(21, 5)),
        ("loop t = 0, r = 0 until r == 1 next r = 1d20, t = t+r in t", 210),
    ],
)
def test_a_running_total_has_an_exact_mean(text, mean):
    figures = STRICT.moments(text)
    assert (figures.mean, figures.exact) == (mean, True)


@pytest.mark.parametrize(
    "text",
    [
        "loop a = 0, b = 0 until a*a+b*b < 0 next a = a+1d6, b = b-1d6 in a",
        "let a = 1d1000, b = 1d1000 in a*b+a/b",
    ],
)
def test_a_refusal_comes_within_a_tenth_of_the_limit(text):
    call = dx.Engine(limits=dx.Limits(work=12_000_000))._for_call()
    with pytest.raises(dx.LimitError):
        call.distribution(text)
    assert call.budget.work_left > 0.9 * call.limits.work


@pytest.mark.parametrize(
    "text",
    [
        "maximize(let p = 12d10 in choose(largest_set(p), 4))",
        "maximize(let p = 14d10, kept = choose_dice(p) in kept)",
        "loop p = 40d6 until p < 9 next p = (count(p, >1))d6 in 1",
    ],
)
def test_a_pool_too_large_to_hold_is_named_at_once(text):
    call = dx.Engine()._for_call()
    with pytest.raises(dx.LimitError, match="different rolls"):
        call.distribution(text)
    assert call.budget.work_left > 0.99 * call.limits.work


@pytest.mark.parametrize("sure", [5, 100])
def test_a_pick_is_not_made_on_a_mean_that_the_cut_hides(sure):
    with pytest.raises(dx.DiceValueError, match="no best"):
        STRICT.distribution(
            f"maximize(choose({sure}, loop x = 1 until 1d2 == 1 next x = 2*x in x))"
        )


@pytest.mark.parametrize(
    ("game", "mean"),
    [
        ("choose(1, if 1d6! > 120 then {prize} else 0)", 10),
        ("choose(1, let r = 1d6!, bet = choose(0, 1) in bet*(r > 120)*{prize})", 10),
        ("loop t = 0 times 3 next t = t+choose(1, (1d6! > 120)*{prize}) in t", 30),
    ],
)
def test_a_rare_prize_past_the_first_cut_is_weighed(game, mean):
    text = f"maximize({game.format(prize=10 * 6**20)})"
    assert STRICT.moments(text).mean == pytest.approx(mean)
    assert STRICT.evaluate(text, "strategy").worth == pytest.approx(mean)


def test_a_rare_prize_in_a_loop_counts_towards_its_mean():
    text = f"loop t = 0 times 2 next t = t+(1d6! > 120)*{6**10}*{6**10}*t+1 in t"
    assert STRICT.moments(text).mean == pytest.approx(3)


@pytest.mark.parametrize("aim", ["10+({})", "let turns = {} in turns+10", "2*(5+({})/2)"])
def test_a_counter_is_found_inside_arithmetic(aim):
    game = "loop won = 0, n = 0 until won next won = choose(1d6, 1d3) == 1, n = n+1 in n"
    assert STRICT.moments(f"minimize({aim.format(game)})").mean == 13


def test_a_pool_in_state_that_is_only_counted_can_be_large():
    held = "loop p = 15d10 times 2 next p = pool(only(p, >=8), (count(p, <8))d10) in count(p, >=8)"
    assert STRICT.distribution(held) == STRICT.distribution("15d{0:343, 1:657}")
    shrinking = "loop p = 20d6, n = 0 until size(p) == 0 next p = (count(p, >1))d6, n = n+1 in n"
    by_number = "loop k = 20, n = 0 until k == 0 next k = count((k)d6, >1), n = n+1 in n"
    assert STRICT.moments(shrinking).mean == STRICT.moments(by_number).mean


@pytest.mark.parametrize(
    "result",
    [
        "count(p, >=3)",
        "count(pool(p)kh2, 2)+10*size(q)",
        "count(p, !=2.5)+count(q, <=1)",
        "count(pool(p)mi3, 3)",
        "count(p, >size(q))",
        "max(p)",
        "q",
    ],
)
def test_faces_are_merged_only_where_nothing_reads_them(result):
    step = "q = only(p, >2), p = pool(q, (count(p, <=2))d5dl1, 1d{0, 4})"
    text = f"let s = 2d5 in loop p = s, q = 1d3 times 2 next {step} in {result}"
    assert agrees_with_oracle(STRICT.parse(text))


def test_a_game_with_no_loop_is_not_taken_to_be_endless(monkeypatch):
    monkeypatch.setattr(graph, "_SHARE_TO_FIND_AN_END", 10_000)
    monkeypatch.setattr(graph, "_LEAST_SHARE", 1)
    game = "let p = 6d6 in choose(count(p, 6), count(p, 1), 3)"
    named = "let p = 6d6, a = count(p, 6), b = count(p, 1) in max(a, b, 3)"
    assert dx.moments(f"maximize({game})").mean == dx.moments(named).mean


@pytest.mark.parametrize(
    "pools", ["a, a", "(k)d3, (k)d4", "pool(a)kh1, pool(a)kl1", "a, pool(a, 1d4)"]
)
def test_the_pools_of_a_for_may_share_a_name(pools):
    loop = f"loop x = 0 for face, n, m over {pools} next x = x+face*n*m in x"
    assert agrees_with_oracle(STRICT.parse(f"let k = 1d2, a = 2d3 in {loop}"))


def test_a_counter_is_exact_after_a_roll_that_the_loop_reads():
    rounds = "let need = 1d3 in loop r = 0, n = 0 until r > need next r = 1d4, n = n+1 in n"
    moments = STRICT.moments(rounds)
    assert (moments.mean, moments.exact) == ((Fraction(4, 3) + 2 + 4) / 3, True)


@pytest.mark.parametrize("step", ["x = (3*x+1d6)%97, y = (y+x)%7", "x = x+1d3-2, y = max(y, x)"])
def test_a_loop_of_too_many_rounds_is_refused_by_its_first(step):
    call = STRICT._for_call()
    with pytest.raises(dx.LimitError):
        call.distribution(f"loop x = 0, y = 0 times 2000 next {step} in x+y")
    assert call.budget.work_left > 0.88 * call.limits.work


@pytest.mark.parametrize("evaluator", ["distribution", "moments"])
def test_a_loop_that_starts_from_a_named_roll_is_solved_once(evaluator):
    loop = "loop hp = {}, n = 0 until hp <= 0 next hp = hp-(1d20 >= 8)*2d6, n = n+1 in n"
    named = STRICT.evaluate(f"let h = 6d12 in {loop.format('h+30')}", evaluator)
    assert named.mean == STRICT.moments(loop.format("6d12+30")).mean


def test_an_explosion_that_starts_a_loop_leaves_its_range_open():
    moments = STRICT.moments("let h = 1d6! in loop x = h times 2 next x = max(x, 1d4) in x")
    assert (moments.max, moments.exact) == (None, False)


def test_answers_that_share_a_table_are_not_forecast_one_by_one():
    text = "let p = 8d20, q = 8d20 in count(p, >max(q))-count(q, >max(p))"
    call = dx.Engine()._for_call()
    call.distribution(text)
    needed = call.limits.work - call.budget.work_left
    assert dx.Engine(limits=dx.Limits(work=needed * 3 // 2)).distribution(text).mean == 0


def test_a_run_passes_over_fractions_and_is_quick_on_large_dice():
    assert STRICT.distribution("longest_run(pool(1, 3/2, 2, 5/2, 3))").mean == 3
    assert STRICT.distribution("longest_run(2d500)").probability(2) == Fraction(2 * 499, 500**2)


@pytest.mark.parametrize(
    ("aim", "mean"),
    [("race()+2*race()", 9), ("race()+choose(1d6, 4)", 6.5), ("(a = race()+race(), b = 1d2)", 6)],
)
def test_each_loop_of_a_game_has_its_counters(aim, mean):
    race = (
        "def race() = loop won = 0, n = 0 until won next won = choose(1d6, 1d3) == 1, n = n+1 in n"
    )
    assert STRICT.evaluate(f"{race}; minimize({aim})", "strategy").worth == mean


def test_a_cut_breaks_no_tie():
    assert STRICT.distribution("maximize(choose(1d6!, 4.2))").probability(1) > 0


@pytest.mark.parametrize("cost", ["1.5*n", "3*n/2", "n*(3/2)", "-(-3)*n/2"])
def test_a_cost_for_each_round_is_a_counter_however_it_is_written(cost):
    game = f"maximize(loop r = 1d6, n = 0 until choose(1, 0) next n = n+1, r = 1d6 in r-{cost})"
    assert STRICT.moments(game).mean == Fraction(15, 4)  # Keep 3 or more: v = 18/6+(v-1.5)/3.


def test_a_long_chain_of_factors_is_one_flat_block():
    names = ", ".join(f"x{n} = 1d2" for n in range(120))
    pairs = "+".join(f"x{n}*x{n + 1}" for n in range(119))
    assert dx.distribution(f"let {names} in {pairs}").mean == Fraction(9, 4) * 119


def test_long_chains_of_names_do_not_deepen_the_work():
    names = ", ".join(f"x{n + 1} = min(x{n}+1d2-1, 3)" for n in range(200))
    assert dx.distribution(f"let x0 = 1, {names} in x200") == dx.distribution("min(200d2-199, 3)")


@pytest.mark.parametrize("more", ["1d6", "2d4", "2d8", "(1d2)d4"])
@pytest.mark.parametrize(
    "question",
    ["largest_set({0})*10+longest_run({0})", "loop s = 0 for f, n over {0} next s = s+n*1d2 in s"],
)
def test_a_fold_of_kept_dice_and_some_more_agrees_with_expectimax(question, more):
    text = f"maximize(let p = pool(choose_dice(2d3), {more}) in {question.format('p')})"
    assert chances_of(dx.distribution(text)) == expectimax.odds(text)
