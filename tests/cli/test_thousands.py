"""A comma in `--for` or `--set` can part values, or thousands."""

import pytest


@pytest.mark.parametrize(
    ("flag", "values"),
    [
        ("--for=hp=1,000", [1000]),
        ("--for=hp=1,000, 2,500", [1000, 2500]),
        ("--for=hp=999..1,001", [999, 1000, 1001]),
        ("--for=hp=50,100", [50, 100]),
        ("--for=hp=1, 500", [1, 500]),
        ("--for=hp=1,100,200", [1, 100, 200]),
        ("--set=hp=1,500", [1500]),
    ],
)
def test_it_is_read_where_only_one_sense_is_likely(run, flag, values):
    answers = run("eval", "hp", flag, "--format=json").objects
    assert [int(each["mean"]) for each in answers] == values


@pytest.mark.parametrize("values", ["1,500", "12,500", "500,1,000", "1,000,2,000"])
def test_it_is_refused_where_both_are(run, values):
    done = run("eval", "hp", f"--for=hp={values}")
    assert (done.status, done.out) == (2, "")
    assert "Write" in done.err
