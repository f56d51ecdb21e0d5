"""Random programs: two routes to each answer. A floor counts those that can go several ways."""

from hypothesis import given, settings

import diceexpr as dx
from agreement import agrees_with_oracle, chances_of, outcome_of
from chi_squared import assert_fits
from diceexpr.testing import expressions
from floors import RANDOMS, answers, tree, trees
from rewordings import unrolled, with_definitions


@answers(42, of=200, expr=trees())
def test_tables_and_moments_agree_with_the_oracle(expr):
    return len(agrees_with_oracle(expr)) > 1


@settings(max_examples=60)
@given(expressions(words=True))
def test_the_trees_of_the_test_kit_agree_too(expr):
    agrees_with_oracle(expr)


@answers(150, of=150, expr=trees())
def test_the_canonical_form_parses_back(expr):
    assert dx.parse(str(expr)) == expr
    return True


def outcome(expr):
    try:
        return chances_of(dx.evaluate(expr))
    except dx.DiceValueError:
        return {}


@answers(7, of=60, random=RANDOMS)
def test_a_loop_of_so_many_times_equals_its_unrolling(random):
    expr = tree(random)
    while unrolled(expr) == expr:
        expr = tree(random)
    chances = outcome(expr)
    assert chances == outcome(unrolled(expr))
    return len(chances) > 1


@answers(15, of=100, random=RANDOMS)
def test_a_definition_equals_its_expansion(random):
    expr = tree(random)
    program = "; ".join(with_definitions(expr, random))
    chances = outcome(expr)
    assert chances == outcome(program), program
    return len(chances) > 1


@answers(5, of=50, expr=trees())
def test_rolls_agree_with_tables(expr):
    if len(chances := outcome(expr)) < 2:
        return False
    assert_fits([outcome_of(dx.roll(expr, seed=seed)) for seed in range(80)], chances)
    return True


@answers(5, of=30, random=RANDOMS)
def test_the_exact_moments_of_a_counter_agree_with_its_cut_table(random):
    moves, gains = ["1", "1d2", "1d3-2", "s*1d2"], ["1", "s", "1d4", "(s == 1)", "1d3-2", "-s/2"]
    text = f"""loop s = 0, t = {random.choice(["0", "1d3"])} until s == 3 or 1d2 == 1
        next t = t+{random.choice(gains)}, s = (s+{random.choice(moves)})%4
        in {random.choice(["t", "2*t+s", "1d2-t"])}"""
    table, moments = dx.distribution(text), dx.moments(text)
    assert moments.exact
    assert abs(table.mean - moments.mean) < 1e-9
    assert abs(table.variance - moments.variance) < 1e-7
    return table.truncated > 0
