"""`--target`: the value of a sweep that comes nearest to a chance or a mean."""

from fractions import Fraction

import pytest

import diceexpr as dx

CHECK = "1d20+b >= dc", "--for=b=3..5", "--for=dc=1..30"


def found(text, target, evaluator="distribution", **parameters):
    return list(dx.run(text, parameters=parameters, target=target, evaluator=evaluator))


def test_each_setting_of_the_other_names_keeps_one_value(run):
    answers = run("eval", *CHECK, "--target=62%", "--format=json").objects
    assert [each["parameters"] for each in answers] == [
        {"b": str(b), "dc": str(b + 9)} for b in (3, 4, 5)
    ]
    nearness = {"name": "dc", "wanted": "31/50", "off_by": "-1/50", "outside": False}
    assert answers[0]["target"] == nearness


def test_the_table_has_the_value_and_how_near_it_is():
    text = dx.Report(found(CHECK[0], "62%", b="3,6", dc="1..13")).text()
    rows = [line.split() for line in text.splitlines() if line[0].isdigit()][1:]
    assert rows == [
        ["3", "12", "60.00%", "-2", "points"],
        ["6", "13", "70.00%", "+8", "points", "out", "of", "reach"],
    ]
    assert "outside all that was tried" in text


@pytest.mark.parametrize("target", ["65%", " 65 %", ".65", "13/20", 0.65, Fraction(13, 20)])
def test_a_chance_can_be_written_in_many_ways(target):
    [answer] = found("1d20 >= dc", target, dc="1..20")
    assert (answer.parameters, answer.target.off_by) == ({"dc": 8}, 0)


@pytest.mark.parametrize("evaluator", ["distribution", "moments"])
@pytest.mark.parametrize(("values", "first"), [("1..9", 3), ("4,3,2", 4)])
def test_a_tie_goes_to_the_first(evaluator, values, first):
    [answer] = found("(n)d6", 12.25, evaluator, n=values)
    assert answer.parameters == {"n": first}
    assert abs(answer.target.off_by) == Fraction(7, 4)


def test_a_refused_setting_is_told_and_the_rest_are_tried():
    refused, answer = found("12//n+1d3", 6, n="0..4")
    assert (refused.parameters, refused.target) == ({"n": 0}, None)
    assert "divisor" in refused.error.message
    assert answer.parameters == {"n": 3}


def test_outputs_with_no_sweep_are_answered_as_usual():
    plain, aimed = found("for dc = 1..20\n2d6\n1d20 >= dc", "50%")
    assert (plain.result.mean, plain.target, aimed.parameters) == (7, None, {"dc": 11})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["2d6", "--target=7"], "needs a sweep"),
        (["2d6+n", "--for=n=1,2", "--target=65%"], "needs a test"),
        (["1d20 >= n", "--for=n=1,2", "--target=65"], "with %"),
        (["1d20 >= n", "--for=n=1,2", "--target=165%"], "from 0% to 100%"),
        (["1d20 >= n", "--for=n=1,2", "--target=1,5"], "Expected a target"),
        (["use pbta; move(n)", "--for=n=1,2", "--target=1"], "a test or of a number"),
        (["2d6+n", "--for=n=1,2", "--target=7", "--with=roll"], "a test or of a number"),
    ],
)
def test_a_target_that_has_no_meaning_is_refused(run, arguments, cause):
    done = run("eval", *arguments)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err
