"""fit against a search that lists every roll and every table."""

import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, islice, pairwise, product

import pytest

import diceexpr as dx
from diceexpr.testing import check_transformer
from diceexpr_plugins.fit.layouts import FullLayout
from diceexpr_plugins.fit.mechanics import mechanics, most_mechanics

STRICT = dx.Engine(limits=dx.Limits.strict())


def as_rows(weights):
    return ", ".join(f"row {place} {weight}" for place, weight in enumerate(weights))


def gaps(weights, counts, cuts):
    chances = (Fraction(sum(counts[a:b]), sum(counts)) for a, b in pairwise(cuts))
    return [abs(p - Fraction(w, sum(weights))) for p, w in zip(chances, weights, strict=True)]


def merit(weights, counts, cuts):
    found = gaps(weights, counts, cuts)
    return max(found), sum(gap**2 for gap in found)


def best_merit(weights, counts):
    inner = combinations(range(1, len(counts)), len(weights) - 1)
    return min(merit(weights, counts, (0, *cuts, len(counts))) for cuts in inner)


@cache
def every_table(sides, max_rolls):
    """Return the chances of each mechanic's totals, with the fewest dice that give them."""
    tables = {}
    for rolls in range(1, max_rolls + 1):
        for dice in combinations_with_replacement(sides, rolls):
            rules = [sum]
            if len(set(dice)) == 1 < rolls:
                for n in range(1, rolls):
                    rules += [lambda r, n=n: sum(r[:n]), lambda r, n=n: sum(r[-n:])]
                for least in range(2, dice[0] + 1):
                    rules.append(lambda r, least=least: sum(face >= least for face in r))
            throws = [sorted(r) for r in product(*(range(1, size + 1) for size in dice))]
            for rule in rules:
                counts = sorted(Counter(map(rule, throws)).items())
                tables.setdefault(tuple(Fraction(n, len(throws)) for _, n in counts), rolls)
    return tables


def recomputed(answer):
    """Return each row's chance, from the answer's own text."""
    return dx.evaluate(str(answer.expr))


@pytest.mark.parametrize("seed", range(10))
def test_the_ranking_is_that_of_an_exhaustive_search(seed):
    rng = random.Random(seed)
    weights = [rng.randint(1, 12) for _ in range(rng.randint(2, 4))]
    sides, max_rolls = tuple(sorted(rng.sample([2, 3, 4, 5, 6], 2))), rng.randint(2, 3)
    tables = every_table(sides, max_rolls).items()
    slow = sorted((best_merit(weights, t)[0], n) for t, n in tables if len(t) >= len(weights))
    found = list(dx.transform(as_rows(weights), "fit", dice=sides, max_rolls=max_rolls))
    ranks = [(a.details["max_error"], a.details["rolls"]) for a in found]
    assert list(dict.fromkeys(ranks)) == [(float(error), n) for error, n in dict.fromkeys(slow)]
    assert ranks == sorted(ranks)
    assert [a.details["optimal"] for a in found] == [error == ranks[0][0] for error, _ in ranks]


def test_a_layout_is_the_best_of_all():
    rng = random.Random(0)
    for _ in range(300):
        counts = [rng.choice([1, 2, 3, 10, 40]) for _ in range(rng.randint(1, 9))]
        weights = [rng.choice([1, 2, 5, 30]) for _ in range(rng.randint(1, len(counts)))]
        layouts = FullLayout(weights, counts, dx.Budget(dx.Limits()))
        slow = best_merit(weights, counts)
        assert layouts.floor <= layouts.error == slow[0]
        assert merit(weights, counts, layouts.cuts) == slow


@pytest.mark.parametrize(
    "roll", [None, "2d6", "d100", "1d6*10+1d6", "4d6kh3-20", "1d6/2+1d4/3", "1d6!", "1d10 >= 1d4"]
)
def test_what_is_reported_is_what_the_answer_gives(roll):
    text = "a 3, b 8" if roll == "1d10 >= 1d4" else "a 1, b 3, c 5, d 2, e 6"
    found = check_transformer("fit", text, roll=roll)
    assert len(found) == (1 if roll else 5)
    for answer in found:
        table, rows = recomputed(answer), answer.details["rows"]
        assert list(table.counts) == [row["name"] for row in rows]
        assert [tuple(row["totals"]) for row in rows] == [span for span, _ in answer.expr.rows]
        slack = 2 * table.truncated
        assert all(abs(table.probability(r["name"]) - r["chance"]) <= slack for r in rows)
        error = max(abs(table.probability(row["name"]) - row["share"]) for row in rows)
        assert abs(answer.details["max_error"] - float(error)) <= slack


@pytest.mark.parametrize(
    ("roll", "rolls"), [("1d6*10+1d6", 2), ("max(1d4, 2d6)", 3), ("def f() = 2d6; f()", None)]
)
def test_the_dice_of_a_given_roll_are_counted_if_they_show(roll, rolls):
    assert next(dx.transform("a 1, b 1", "fit", roll=roll)).details["rolls"] == rolls


def test_the_plainest_of_the_exact_answers_is_first():
    best = next(dx.transform("miss 25, partial 50, full 25", "fit", dice=(6,)))
    assert str(best.expr) == 'count(2d6, >=4) -> {0: "miss", 1: "partial", 2: "full"}'
    assert best.comment == "2 rolls; exact"


def test_the_same_table_on_larger_dice_is_left_out():
    found = islice(dx.transform("miss 25, partial 50, full 25", "fit"), 3)
    assert [str(answer.expr.subject) for answer in found] == ["1d4", "2d12", "count(2d4, >=3)"]


@pytest.mark.parametrize(
    "roll", ["2d4kh1", "1d4/3-1", "let p = 2d2 in (top = max(p), sum = p)", "draw(2, d4)"]
)
def test_any_roll_becomes_one_lookup(roll):
    best = next(dx.transform(roll, "fit", roll="1d48"))
    assert recomputed(best) == dx.evaluate(roll)


@pytest.mark.parametrize(
    ("text", "options", "error", "message"),
    [
        ("(n = 3d6, m = 0)", {"roll": "2d6"}, dx.NoSolution, "16 rows, but 2d6 has only 11"),
        (as_rows([1] * 100), {}, dx.NoSolution, "100 rows, but the widest roll, 3d20, has only 58"),
        ("(n = 1d6!, m = 0)", {}, dx.NoSolution, "cap it"),
        ("a 1, b 2", {"roll": "2d"}, dx.DiceError, "In roll='2d'"),
        ("a 1, b 2", {"roll": '1d{"x", "y"}'}, dx.DiceValueError, "words"),
        ("a 1, b 2", {"max_rolls": 0}, dx.DiceValueError, "at least 1"),
        ("a 1, b 2", {"max_rolls": 10**30}, dx.LimitError, "'work'"),
        ("a 1, b 2", {"dice": (10**30,)}, dx.LimitError, "'work'"),
        ("a 1, b 2", {"dice": (10**30,), "max_rolls": 1}, dx.LimitError, "'outcomes'"),
    ],
)
def test_refusals_name_the_cause(text, options, error, message):
    with pytest.raises(error, match=message):
        next(dx.transform(text, "fit", **options))


def test_mechanics_are_counted_before_they_are_made():
    made = [each for rolls in range(1, 5) for each in mechanics((2, 3, 6), rolls)]
    assert most_mechanics((2, 3, 6), 4, cap=10**6) == len(made)
    assert all(len(dx.distribution(each.roll).counts) == each.totals for each in made)


@pytest.mark.parametrize(("rows", "options"), [(20, {"max_rolls": 4}), (100, {"roll": "d100"})])
def test_large_tables_fit_the_strict_limits(rows, options):
    text = as_rows(1 + place * 7 % 10 for place in range(rows))
    assert len(next(STRICT.transform(text, "fit", **options)).details["rows"]) == rows
