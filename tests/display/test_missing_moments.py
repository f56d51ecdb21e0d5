"""A cut table has no mean of its own: a solver gives one, or it is missing everywhere."""

import csv
import pickle
from fractions import Fraction

import pytest

import diceexpr as dx

WHY = "The mean is infinite."
CUT = Fraction(1, 10**13)


class Doubling:
    """A solver that knows the mean of a roll only if it ends in an even number."""

    @dx.hookimpl
    def diceexpr_evaluators(self):
        def moments(expr, engine):
            if int(str(expr)[-1]) % 2:
                return dx.Moments(None, None, 1, None, why_missing=WHY)
            return dx.Moments(Fraction(7), None, 1, None)

        def table(expr, engine):
            return dx.Distribution({1: 4, 2: 2, 4: 1}, truncated=CUT, moments=moments(expr, engine))

        return [dx.Evaluator("doubling", table), dx.Evaluator("doubling-moments", moments)]


def report(text, evaluator):
    engine = dx.Engine(plugins=[Doubling()], installed=False)
    return dx.Report(dx.run(text, engine=engine, evaluator=evaluator))


def test_the_counts_of_a_cut_table_give_no_mean():
    table = dx.Distribution({1: 4, 2: 2, 4: 1}, truncated=CUT)
    assert (table.mean, table.variance, table.moments.stdev) == (None, None, None)
    assert not table.moments.exact
    assert "mean n/a, std dev n/a" in repr(table)
    assert "mean n/a, variance n/a" in repr(table.moments)
    assert table.moments.why_missing in table._repr_html_()


@pytest.mark.parametrize("evaluator", ["doubling", "doubling-moments"])
def test_every_format_leaves_the_mean_out_and_says_why(evaluator):
    missing = report("1", evaluator)
    [data] = missing.data()
    assert (data["mean"], data["variance"], data["stdev"]) == (None, None, None)
    assert WHY in data["notes"]
    for text in (missing.text(), missing.markdown(), missing.discord(), str(missing.blocks())):
        assert "n/a" in text
        assert WHY in text


def test_a_mean_stands_without_its_variance():
    [row] = csv.DictReader(report("2", "doubling-moments").csv().splitlines())
    assert (row["mean"], row["variance"], row["variance_decimal"]) == ("7", "", "")
    assert "The variance is not known" in report("2", "doubling").text()


def test_a_sweep_keeps_its_shape_around_a_missing_mean():
    grid = report("for a = 1..2; for b = 1..2; a+b", "doubling")
    assert [line.split()[1:] for line in grid.text().splitlines() if "n/a" in line] == [
        ["n/a", "7"],
        ["n/a", "7"],
    ]
    assert WHY in str(grid.blocks())


def test_no_roll_is_called_better_than_one_with_no_mean():
    engine = dx.Engine(plugins=[Doubling()], installed=False)
    program = "for n = 1..2\nA: 0*n+1\nB: 0*n+2"
    both = dx.Report(dx.run(program, engine=engine, evaluator="doubling", compare=True))
    assert both.text().count("n/a") == 4
    assert next(csv.DictReader(both.csv().splitlines()))["first_mean"] == ""


def test_a_cut_table_has_the_figures_of_its_roll():
    assert dx.distribution("3d6!").mean == Fraction(63, 5)
    record = dx.evaluate("let x = 1d4 in (a = 1d6!, b = x)")
    for each in (record, pickle.loads(pickle.dumps(record))):
        assert abs(each.marginal("a").mean - Fraction(21, 5)) < 1e-9
        assert each.marginal("b").mean == Fraction(5, 2)
