"""The puzzle's interface: one string in, the bare answer out."""

import pytest
from click.testing import CliRunner

from diceexpr._cli.root import root

NO_SOLUTION = "I AM A SEXY SHOELESS GOD OF WAR!"


def golf(*arguments):
    return CliRunner().invoke(root, ["golf", *arguments])


@pytest.mark.parametrize(
    ("puzzle", "own", "standard"),
    [
        ("10 6 10", "10d6", "10d6"),
        ("10 6 3", "1d6*3+1d6+21", "1d8*2+1d8+1d6+18"),
        ("10 6 2", "1d6*3+1d6+21", "1d6*3+1d6+21"),
        ("7 4 3", NO_SOLUTION, "3d6+7"),
        ("10 6 1", NO_SOLUTION, NO_SOLUTION),
    ],
)
def test_the_puzzles_examples(puzzle, own, standard):
    for expected, options in ((own, []), (standard, ["--dice", "standard"])):
        result = golf(puzzle, *options)
        assert result.output == expected + "\n"
        assert result.exit_code == (1 if expected == NO_SOLUTION else 0)


def test_the_numbers_need_no_quotes():
    assert golf("10", "6", "4").output == "2d6*2+2d6+14\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["10 6"], "three whole numbers"),
        (["10 6 -1"], "three whole numbers"),
        (["10 6 ٤"], "three whole numbers"),
        (["10 0 4"], "at least one side"),
        (["9" * 5000 + " 6 4"], "digits"),
        (["10 6 4", "--dice", "big"], "'standard'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_named(arguments, cause):
    result = golf(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
