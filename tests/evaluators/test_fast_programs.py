"""The methods behind loops, sets, cards and named dice, each against a slow route."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

import diceexpr as dx
from agreement import agrees_with_oracle
from diceexpr_plugins._exact.algebra.largest_set import largest_set_of
from diceexpr_plugins._exact.algebra.ranks import by_listing
from diceexpr_plugins._exact.algebra.ranks_by_face import Window
from diceexpr_plugins._exact.algebra.table import Table
from diceexpr_plugins._exact.chains.components import components
from diceexpr_plugins._exact.least_work import least_work
from diceexpr_plugins._ir.program import compiled
from diceexpr_plugins.moments.ranked import sums_without_ends

STRICT = dx.Engine(limits=dx.Limits.strict(), installed=False)
FACES = st.lists(st.integers(-2, 5), min_size=2, max_size=4).filter(lambda f: len(set(f)) > 1)


def table_of(faces):
    return Table.counted(Counter(faces), 0, STRICT.budget)


def listed(rule, *dice):
    return dx.Distribution(Counter(rule(*roll) for roll in product(*dice)))


def d(sides):
    return range(1, sides + 1)


@given(FACES, st.integers(1, 6))
def test_the_largest_set_by_series(faces, dice):
    expected = listed(lambda *roll: max(Counter(roll).values()), *[faces] * dice)
    assert dx.Distribution(dict(largest_set_of(table_of(faces), dice))) == expected


@pytest.mark.parametrize(
    ("text", "theirs"),
    [
        ("largest_set(25d6)", lambda: icepool.d6.pool(25).largest_count()),
        ("longest_run(9d8)", lambda: icepool.d8.pool(9).largest_straight()),
        ("largest_set(9d6kh5)", lambda: icepool.d6.pool(9).highest(5).largest_count()),
        (
            "sets(pool(5d6, 4d8), 2)",
            lambda: (
                icepool.Pool({icepool.d6: 5, icepool.d8: 4}).keep_counts(">=", 2).unique().size()
            ),
        ),
        (
            "let p = 9d12 in count(p, ==max(p))",
            lambda: icepool.d12.pool(9).highest_outcome_and_count().marginals[1],
        ),
    ],
)
def test_passes_over_faces_agree_with_icepool(text, theirs):
    assert STRICT.distribution(text) == dx.Distribution(dict(theirs().items()))


@given(st.sets(st.integers(-2, 5), min_size=1, max_size=4), st.integers(0, 5))
def test_which_faces_show_is_counted_by_faces(faces, dice):
    pool = f"{dice}d{{{', '.join(map(str, faces))}}}"

    def longest(*roll):
        runs = (n for n in range(9) for low in faces if {*range(low, low + n)} <= {*roll})
        return max(runs) + 10 * max(roll, default=0)

    text = f"let p = {pool} in longest_run(p)+10*pool(p)kh1"
    assert STRICT.distribution(text) == listed(longest, *[faces] * dice)


def test_a_step_that_reads_one_roll_twice():
    text = "loop a = 0, b = 0, c = 1d2 times 2 next r = 1d4, a = a+(r > c), b = b+r//2 in 10*a+b+c"

    def rule(c, *rolls):
        return c + sum(10 * (r > c) + r // 2 for r in rolls)

    assert STRICT.distribution(text) == listed(rule, d(2), d(4), d(4))


@given(FACES, st.integers(1, 5), st.integers(0, 4))
def test_few_dice_by_listing(faces, dice, split):
    windows = [Window(abs, range(split)), Window(lambda face: 10 * face, range(split, dice))]

    def rule(*roll):
        ranked = sorted(roll, reverse=True)
        return sum(map(abs, ranked[:split])) + 10 * sum(ranked[split:])

    found = by_listing(table_of(faces), dice, windows)
    assert dx.Distribution(found) == listed(rule, *[faces] * dice)


@given(FACES, st.integers(0, 2), st.integers(0, 2))
def test_moments_without_the_ends(faces, lowest, highest):
    size = lowest + highest + 2
    kept = listed(lambda *roll: sum(sorted(roll)[lowest : size - highest]), *[faces] * size)
    found = sums_without_ends(table_of(faces), size, lowest, highest)
    assert found == (kept.mean, kept.variance + kept.mean**2)


@pytest.mark.parametrize(
    "text", ["2d70kh1", "3d90kl2", "4d{-50..60}dh1dl1", "60d6dl2", "90d4ro1dh1", "80d6dh1dl1"]
)
def test_closed_forms_of_keep_and_drop_agree_with_the_table(text):
    table, figures = dx.distribution(text), STRICT.moments(text)
    assert figures == dx.Moments(table.mean, table.variance, table.min, table.max)


@pytest.mark.parametrize(("lowest", "highest"), [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)])
def test_dropping_from_mixed_chains(lowest, highest):
    def chains(sides, explodes):
        rolls = product(d(sides), repeat=2)
        return [[first, extra] if first >= explodes else [first] for first, extra in rolls]

    def rule(*members):
        dice = sorted(die for member in members for die in member)
        return sum(dice[lowest : len(dice) - highest])

    text = f"pool(1d3!limit1, 1d4!>=3limit1, 1d5)dl{lowest}dh{highest}"
    assert STRICT.distribution(text) == listed(
        rule, chains(3, 3), chains(4, 3), [[n] for n in d(5)]
    )


@pytest.mark.parametrize(
    ("pool", "rule"),
    [
        ("p", sum),
        ("pool(p)kh2", lambda hand: sum(sorted(hand)[1:])),
        ("10*max(p)+count(p, 1)", lambda hand: 10 * max(hand) + hand.count(1)),
        ("p+10*largest_set(p)", lambda hand: sum(hand) + 10 * max(Counter(hand).values())),
    ],
)
def test_cards(pool, rule):
    hands = combinations([1, 1, 1, 2, 2, 4, 4, 4, 4, 7], 3)
    expected = dx.Distribution(Counter(map(rule, hands)))
    assert STRICT.distribution(f"let p = draw(3, d{{1:3, 2:2, 4:4, 7}}) in {pool}") == expected


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("a*a+b*b+c*c+a", lambda a, b, c: a * a + b * b + c * c + a),
        ("a*b+b*c+c*c+a >= 20", lambda a, b, c: int(a * b + b * c + c * c + a >= 20)),
        ("(a+b)*c+(b+a+c)%4", lambda a, b, c: (a + b) * c + (a + b + c) % 4),
        ("a*a > 3 and b*b > c+c", lambda a, b, c: int(a * a > 3 and b * b > 2 * c)),
        ("max(a, b, c)*min(c, a, 3, b)+a+b+c", lambda *r: max(r) * min(*r, 3) + sum(r)),
        ("count({a+b}, 4)+max(a, b)*c+c", lambda a, b, c: (a + b == 4) + max(a, b) * c + c),
        ("(a-b+c)*(b-a-c+1)", lambda a, b, c: (a - b + c) * (b - a - c + 1)),
        ("(a-b)*(b+a)+max(c, c)", lambda a, b, c: (a - b) * (a + b) + c),
        ("pool(a, b)*pool(b, c)", lambda a, b, c: (a + b) * (b + c)),
        ("repeat(2, a*a)+b*c*b", lambda a, b, c: 2 * a * a + b * c * b),
    ],
)
def test_names_moved_apart_or_merged_keep_their_odds(body, rule):
    found = STRICT.distribution(f"let a = d3, b = d4, c = d5 in {body}")
    assert found == listed(rule, d(3), d(4), d(5))


@pytest.mark.parametrize("pool", ["3d4", "0d4", "(1d3)d3", "2d3!limit1", "3d4ro1min2", "3d4kh2"])
@pytest.mark.parametrize(
    "body",
    [
        "count(p, >=3)-count(p, 1) >= 1",
        "max(p+2*count(p, >=t)-count(p, 1)*3+t+1d2, 0)",
        "count(count(p, >=3)+count(p, 4), 1)",
        "count(p, >=1d4)+count(p, 1)",
        "count(p, >=p)+count(p, 1)",
        "count(p, >=q)+count(p, 1)+count(q, 1)-count(q, 2)",
        "(count(p, 2)+count(p, 1))*(count(q, 1)-q)",
        "repeat(2, count(p, >=3)-count(p, 1))",
    ],
)
def test_pools_scored_die_by_die_keep_their_odds(pool, body):
    assert agrees_with_oracle(dx.parse(f"let t = 1d3, p = {pool}, q = 2d2 in {body}"))


def test_a_great_pool_is_scored_die_by_die():
    text = "let p = {}d10 in count(p, >=7)+count(p, 10)"
    assert STRICT.distribution(text.format(500)) == STRICT.distribution("500d{0:6, 1:3, 2}")
    assert STRICT.moments(text.format(10**9)).mean == 10**9 // 2


@given(st.lists(st.sets(st.integers(0, 6), max_size=3), min_size=7, max_size=7))
def test_components_are_the_states_that_reach_each_other_in_order(successors):
    reach = [{state, *onward} for state, onward in enumerate(successors)]
    for middle, state in product(range(7), repeat=2):
        reach[state] |= reach[middle] if middle in reach[state] else set()
    place = {state: n for n, members in enumerate(components(successors)) for state in members}
    for a, b in product(range(7), repeat=2):
        assert (place[a] == place[b]) == (a in reach[b] and b in reach[a])
        assert b not in reach[a] or place[a] >= place[b]


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("loop x = 2, n = 0 until x == 0 or x == 5 next x = x+1d{-1, 1}, n = n+1 in n", 2, None),
        ("loop r = 0, t = 1d4 until r == 1 next r = 1d3, t = t-r in 2*t+1d2+r", None, 9),
        ("loop r = 0, t = 0 until r == 1 next r = 1d3, t = t+2*r-5 in t/2", None, None),
        ("loop s = 0, n = 0 until 1d3 == 1 next s = 1-s, n = if s then n+1 else n-1 in n", 0, 1),
        ("loop s = 3, n = 0 until s <= 0 next s = s-1d2, n = n+1 in n", 2, 3),
    ],
)
def test_a_counters_exact_figures_agree_with_its_table(text, low, high):
    table, figures = dx.distribution(text), STRICT.moments(text)
    assert (figures.min, figures.max, figures.exact) == (low, high, True)
    assert abs(figures.mean - table.mean) < 1e-8
    assert abs(figures.variance - table.variance) < 1e-6


def test_a_cut_counter_keeps_its_early_chances_exact():
    table = STRICT.distribution("loop n = 0, r = 0 until r == 6 next r = 1d6, n = n+1 in n")
    assert table.probability(2) == Fraction(5, 36)
    assert Fraction(5, 6) ** table.max <= table.truncated < 1e-12


def test_a_question_of_a_throw_sees_the_state_as_it_is_when_asked():
    text = "loop t = 1, n = 0 times 2 next p = 2d3, t = t+1, n = n+count(p, >=t)+max(p) in n"
    expected = listed(
        lambda a, b, c, e: (a > 1) + (b > 1) + max(a, b) + (c > 2) + (e > 2) + max(c, e),
        *[d(3)] * 4,
    )
    assert STRICT.distribution(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "1d1000/1d1000/1d1000",
        "1d1000/1d1000+1d1000",
        "1d999/1d999-(1d999+1)/1d999 > 0",
        "let a = d100, b = d100, c = d9999 in max(a,b,c)*a-min(a,b,c)*b",
    ],
)
def test_a_cost_that_can_be_foreseen_is_refused_before_the_work(text):
    call = dx.Engine(limits=dx.Limits(work=15_000_000))._for_call()
    with pytest.raises(dx.LimitError):
        call.distribution(text)
    assert call.budget.work_left > 14_500_000


@pytest.mark.parametrize(
    "text",
    ["1d30/1d70+1d9", "1d4/1d64-1d4/1d64", "1d40*(1d40-20)*1d9", "2d9/1d9/1d9", "1d40*1d40//1d40"],
)
def test_the_floor_under_a_price_is_under_it(text):
    call = dx.Engine()._for_call()
    call.distribution(text)
    spent = call.limits.work - call.budget.work_left
    assert 0 < least_work(compiled(dx.parse(text), call.budget).root) <= spent


def test_a_loop_whose_states_stay_within_bounds_is_followed_to_its_end():
    text = "loop a = 30, b = 40 until a <= 0 or b <= 0 next a = a-1d12+1, b = b-1d14+1 in a > 0"
    assert 0 < dx.Engine(limits=dx.Limits(work=6_000_000)).distribution(text).mean < 1


def test_a_loop_that_only_adds_is_a_sum():
    assert STRICT.distribution(
        "loop t = 1d2 times 300+1d2 next t = t+1d6 in t"
    ) == STRICT.distribution("1d2+(300+1d2)d6")


def test_a_bound_that_is_rolled_later_needs_no_list_of_rolls():
    later = STRICT.distribution("let p = 10d10, t = 1d6 in count(p, >=t)+count(p, 1)*t")
    assert later == STRICT.distribution("let t = 1d6, p = 10d10 in count(p, >=t)+count(p, 1)*t")


def test_faces_that_no_question_tells_apart_are_merged():
    cards = ", ".join(f'"{rank},{suit}"' for rank in range(13) for suit in "abce")
    hands = 'let h = draw(5, deck()), o = draw(5, deck(), h) in 10*count(h, "a")+count(o, "a")'
    merged = STRICT.distribution(f'def deck() = d{{"a":13, "b":39}}; {hands}')
    assert STRICT.distribution(f"def deck() = d{{{cards}}}; {hands}") == merged
    assert STRICT.distribution('d{"a", "b"} == d{"a", "b"}').mean == Fraction(1, 2)


def test_cards_and_dice_share_a_pass():
    together = "let h = draw(2, d{1..13:4}) in largest_set(pool(h, draw(5, d{1..13:4}, h)))"
    assert STRICT.distribution(together) == STRICT.distribution("largest_set(draw(7, d{1..13:4}))")
    hands = combinations([1, 1, 2, 2, 3], 2)
    mixed = listed(lambda hand, die: max(Counter([*hand, die]).values()), hands, d(4))
    assert STRICT.distribution("largest_set(pool(draw(2, d{1:2, 2:2, 3}), 1d4))") == mixed


def test_a_loop_may_go_over_its_own_first_state():
    assert (
        STRICT.moments("loop s = 0, a = 2 for face, n over a next s = s+face, a = 1 in s").mean == 2
    )


def test_rolls_that_double_as_arguments_are_refused():
    chain = "; ".join(f"def f{n + 1}(r()) = f{n}(r()+r())" for n in range(40))
    with pytest.raises(dx.LimitError):
        STRICT.distribution(f"def f0(r()) = r(); {chain}; f40(1d6)")


@pytest.mark.parametrize("evaluator", ["distribution", "moments", "roll"])
@pytest.mark.parametrize("argument", ["0", "1-1", "1d2-1"])
def test_a_bad_argument_is_refused_where_the_definition_uses_it(evaluator, argument):
    with pytest.raises(dx.DiceValueError) as refusal:
        STRICT.evaluate(f"def share(n) = 12//n; share({argument})", evaluator)
    assert refusal.value.column == 20


FOUR = "let a = d3, b = 2d2, c = d{0,1,3}, e = d2 in "


@pytest.mark.parametrize(
    "text",
    [
        FOUR + "(a > 1)+(b > 2)+(c > 0)+e-2*((a == 1)+(b == 2)+(c == 3)+(e == 1))",
        FOUR + "(a > 1)*1d2+(b > 2)*1d2+(c > 0)*1d2+(a > 1 or b > 2 or c > 0 or e > 1)*e",
        FOUR + "repeat(2, (a > 1)*1d2+(b > 2)+(c > 0)+e)+max(a, b, c, e)",
        FOUR + "a+b+c+e given a > 1 and max(b) > 1 and c+1d2 > 1 and e > 0",
        FOUR + "a+b+c+e given a > 1 and b > 2 and c > 0 and 3/c > e",
        FOUR + "if c then a*a+b*b+3/c+e*c else min(a, b, c, e)",
        FOUR + "count({a, b, c, e}, >=2)+3*count({a, b, c, e}, 3)+count(b, 1)",
        FOUR + "pool(a, b, c, e)kh2 given a+b+c+e >= 7",
        FOUR + "loop t = 0 times 2 next r = 1d2, t = t+r*a+a%2+b%2+c%2+e in t",
        "let a = d3 in let a = a+d2, b = d2 in let c = d3 in a*a+b*c+c given c > 1",
        "let p = 3d3 in loop b = 0, n = 0 for f, k over p next b = b+f%2*k, n = n+1 in b*n+max(p)",
        "let b = d2, p = 3d3 in loop b = b, t = b for f, k over p next b = b*k in (x = b+t, y = p)",
        "count(pool(pool(1d3!limit1, 1d2!limit1), 1d4!limit1)dl1, >=3)",
        "count(pool(1d3!limit1, 1d2!limit1, 1d4!limit1)dl1, <3)",
        "count(pool(1d3!limit1, 1d2!limit1, 1d4!limit1)dh1, 2)",
        "max(3d4)+10*nth(4d3dh1, 2)-min(1d5, 1d5)+{1d4ro1, 1d4ro1}kh1",
        "pool(3d4)min2kl2+min(2d3!limit1)",
    ],
)
def test_rewrites_keep_the_odds(text):
    assert agrees_with_oracle(dx.parse(text))


def five(term, joiner="+"):
    return joiner.join(term.replace("_", name) for name in "abcef")


@pytest.mark.parametrize(
    ("body", "mean"),
    [
        (f"{five('(_ > 10)')}+2*({five('(_ == 20)')})", 3),
        (f"({five('(_ > 10)')})d3+({five('(_ == 20)')})d3", Fraction(11, 2)),
        (f"{five('(_ > 10)*1d3')}+({five('_ > 10', ' or ')})*32", 36),
        (f"{five('_')} given {five('_ > 1', ' and ')}", 55),
        (f"count({{{five('_', ',')}}}, >10)+count({{{five('_', ',')}}}, 20)", Fraction(11, 4)),
    ],
)
def test_five_named_attacks_fit_strict_limits(body, mean):
    assert STRICT.distribution(f"let {five('_ = d20', ', ')} in {body}").mean == mean


def test_counts_against_both_ends_of_a_pool():
    text = "let p = 16d3 in 20*count(p, ==max(p))+count(p, ==min(p))"
    expected = (
        icepool.d3.pool(16)
        .expand()
        .map(lambda roll: 20 * roll.count(max(roll)) + roll.count(min(roll)), star=False)
    )
    assert STRICT.distribution(text) == dx.Distribution(dict(expected.items()))


@pytest.mark.parametrize(
    "text", ["max(2d{0})", "nth(2d{0}, 1)", "max(d{0}, d{0})", "{{d{0},d{0}}}kh1"]
)
def test_each_spelling_of_a_keep_has_the_formula(text):
    assert STRICT.moments(text.format(10**9)) == STRICT.moments(f"2d{10**9}kh1")


def test_cancelling_the_figures_of_many_dice_is_paid_for():
    with pytest.raises(dx.LimitError):
        dx.moments("1000000d6dl1")


def test_a_long_counter_is_rounded_within_its_cut():
    table = STRICT.distribution("loop n = 0 until 1d300 == 1 next n = n+1 in n")
    assert table.probability(50) == Fraction(299, 300) ** 50 / 300
    for n in (1000, 5000):
        assert abs(table.at_least(n) - Fraction(299, 300) ** n) <= table.truncated < 1e-12


def test_a_negative_factor_keeps_a_counter_exact():
    assert dx.moments("loop n = 0 until 1d6 == 6 next n = n+1 in -2*n") == dx.Moments(
        -10, 120, None, 0
    )
