"""`--with estimate` at the command line."""

import pytest

ESTIMATE = "--with=estimate", "--samples=100", "--seed=1"


@pytest.mark.parametrize("arguments", [["2d6"], ["(n)d6", "--for=n=1..2"]])
def test_a_chart_says_that_it_is_an_estimate(run, tmp_path, arguments):
    assert run("eval", *arguments, *ESTIMATE, "--plot", tmp_path / "odds.svg").status == 0
    assert "estimate " in (tmp_path / "odds.svg").read_text("utf-8")


def test_compare_takes_it_but_no_evaluator_that_gives_no_table(run):
    [found] = run("compare", "2d6", "1d12", *ESTIMATE, "--format=json").objects
    assert [side["samples"] for side in found["expressions"]] == [100, 100]
    assert "Only tables" in run("compare", "2d6", "1d12", "--with=moments").err
