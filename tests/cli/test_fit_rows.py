"""A table with a row on each line, from a file or from the page's box."""

import pytest

import diceexpr as dx

TABLE = '1d4 -> {1..3: "wolves", 4: "bears"}'


@pytest.fixture(params=["piped", "box"])
def fitted(request, run):
    """Return each answer's table, or the message of its refusal."""

    def fit(text):
        if request.param == "piped":
            found = run("transform", "fit", "--roll=d4", "--format=json", stdin=text).objects
        else:
            found = dx.Report(dx.run(text, transformer="fit", options={"roll": "d4"})).data()
        return [
            each["error"]["message"] if "error" in each else each["results"][0]["expression"]
            for each in found
        ]

    return fit


@pytest.mark.parametrize(
    "text",
    [
        "wolves 3\nbears 1",
        "wolves: 3\r\nbears: 1\r\n",
        "# The forest\n- wolves 75%\n\n- bears 25%\n",
        "75% wolves\n25% bears",
        "wolves,3\nbears,1",
        "wolves;3\nbears;1",
        "| wolves | 3 |\n| bears | 1 |",
        "wolves\t1 500\nbears\t500",
        "wolves 1\u202f500\nbears 500",
        "wolves: 3 000 000\nbears: 1,000,000",
    ],
)
def test_a_row_on_each_line_is_one_table(fitted, text):
    assert fitted(text) == [TABLE]


def test_whole_tables_and_rolls_stay_apart(fitted):
    found = fitted("wolves 3, bears 1\nwolves 3\nbears 1\nSword: 1d4 - 1\nwolves 3 bears 1")
    assert found == [TABLE, TABLE, "1d4 -> {1: 0, 2: 1, 3: 2, 4: 3}", TABLE]


def test_a_program_is_not_taken_for_rows(fitted):
    [found] = fitted("let n = 2 in if 1d4 > n then 1 else 0\n")
    assert found == "1d4 -> {1..2: 0, 3..4: 1}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("wolves 3\n2d4 elk\nbears 1", "'2d4 elk' has no weight"),
        ("wolves 1 500\nbears 500", "may have the weight 1500"),
        ("wolves\t1 1/2\nbears\t1", "has the weight '1 1/2'"),
    ],
)
def test_a_faulty_row_refuses_its_whole_table(fitted, text, cause):
    [message] = fitted(text)
    assert cause in message
