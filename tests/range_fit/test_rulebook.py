"""The roll that a book would print, and the ends of rolls too large for a table."""

from itertools import islice, product

import pytest

import diceexpr as dx
from diceexpr.testing import check_transformer
from diceexpr_plugins.range_fit.ranges import ends_of
from floors import answers_programs

STRICT = dx.Engine(limits=dx.Limits.strict())


def first(text, **options):
    return next(dx.transform(text, "range-fit", **options))


@pytest.mark.parametrize(
    ("text", "roll"),
    {
        "01-00": "1d100",
        "1-3": "1d3",
        "2-4": "1d3+1",
        "2-6": "2d3",
        "3-9": "2d4+1",
        "1-5": "2d3-1",
        "1-7": "2d4-1",
        "2-10": "1d6+1d4",
        "4-18": "2d8+2",
        "0-10": "2d6-2",
        "10-20": "1d2*10",
        "20-70": "(1d6+1)*10",
        "100-1100": "(2d6-1)*100",
        "100-500": "(2d3-1)*100",
        "3-18 (3d6)": "3d6",
        "Damage: 2-7 (1d6+1) per round": "1d6+1",
        "-40..-10": "(1d4-5)*10",
        "2-8 x 5": "2d4*5",
        "10-60 x 5": "1d6*50",
        "No. appearing 30-300": "3d10*10",
        "1d6+1/3": "1d6+1/3",
    }.items(),
)
def test_the_first_answer_is_the_books(text, roll):
    assert str(first(text, rulebook=True).expr) == roll


def test_plain_dice_times_a_round_number_come_back():
    for count, sides, times in product(range(1, 7), (4, 6, 8, 10, 12), (1, 10, 1000)):
        roll = f"{count}d{sides}" + f"*{times}" * (times > 1)
        assert str(first(f"{count * times}-{count * sides * times}", rulebook=True).expr) == roll


@pytest.mark.parametrize("sort", ["simplest", "fewest-dice", "flattest", "steepest"])
@pytest.mark.parametrize(("low", "high"), [(10, 30), (0, 20), (2, 13)])
def test_it_lists_each_answer_once(low, high, sort):
    found = list(dx.transform(f"{low}-{high}", "range-fit", rulebook=True, sort=sort))
    ways = [1] + [0] * (high - low)
    for sides in (2, 3, 4, 6, 8, 10, 12, 20):
        for width in range(sides - 1, len(ways)):
            ways[width] += ways[width - sides + 1]
    expected = ways[-1] + (ways[(high - low) // 10] if low % 10 == high % 10 == 0 else 0)
    assert len({a.expr for a in found}) == len(found) == expected
    assert found[0].details["solutions"] == str(expected)
    for answer in found[::9]:
        moments = dx.moments(answer.expr)
        assert (moments.min, moments.max) == (low, high)
        assert moments.variance == answer.details["variance"]
    if sort != "simplest":
        figures = [a.details["rolls" if sort == "fewest-dice" else "variance"] for a in found]
        assert figures == sorted(figures, reverse=sort == "flattest")


@pytest.mark.parametrize("text", ["2-8+1", "1-4/1-4/2-12", "1.5-6.5"])
def test_a_title_does_not_turn_a_range_into_a_subtraction(text):
    with pytest.raises(dx.DiceError) as bare:
        first(text)
    with pytest.raises(type(bare.value)):
        first(f"Damage: {text}")


def test_a_list_of_attacks_is_not_offered_as_a_division():
    with pytest.raises(dx.AmbiguousError, match="one range at a time"):
        first("1-4/1-4/2-12")


def test_the_other_options_still_apply():
    assert str(first("10-40", rulebook=True, dice=(6,)).expr) == "6d6+4"
    assert str(first("2-10", rulebook=True, max_kinds=1).expr) == "4d3-2"
    assert str(first("1-100", rulebook=True, flat=True).expr) == "1d100"


def test_a_note_gives_the_books_roll_unless_it_is_first():
    assert "(rulebook=True), it is 4d10*10." in first("40-400").notes[1]
    assert len(first("3-18").notes) == 1
    with pytest.raises(dx.NoSolution, match=r"it is 1d3\."):
        first("1-3")


def test_a_range_that_no_book_rolls_points_to_flat():
    assert "flat=True" in first("1-1000", rulebook=True).notes[1]


@pytest.mark.parametrize("text", [f"1-{10**99}", f"{10**50}-{10**99}", f"0-{10**99 + 10}"])
def test_the_widest_range_fits_the_strict_limits(text):
    assert len(check_transformer("range-fit", text, engine=STRICT, rulebook=True)) == 5


@pytest.mark.parametrize(
    ("roll", "low", "high"),
    [
        ("100d100dh1dl1", 98, 9800),
        ("-100d100ro1min3kh50[fire]*2+1", -9999, -299),
        ("floor(repeat(900, 3d100)dl1dh1/2)", 1347, 134_700),
        ("pool(500d100, 500d6, 50)dh400dl400", 201, 10_650),
        ("100d100dh1dl1//2+1d6%2", 49, 4901),
        ("(2d100)d100dh1dl1", 0, 19_800),
        ("def f(x) = max(x, 100); f(100d100dh1dl1)", 100, 9800),
    ],
)
def test_the_ends_of_a_large_pool_need_no_table(roll, low, high):
    for answer in islice(STRICT.transform(roll, "range-fit"), 2):
        moments = dx.moments(answer.expr)
        assert (moments.min, moments.max) == (low, high)


@pytest.mark.parametrize("roll", ["(1d4/2)d6", "(1d4-2)d6+9", "max(nth(1d6, 2), 9)", 'd{"a"}'])
def test_a_roll_with_no_value_has_no_ends(roll):
    with pytest.raises(dx.DiceValueError):
        first(roll)


def test_the_ends_of_a_roll_that_reads_the_state_of_a_loop_over_faces():
    inner = "loop p = {s} times 2 next p = 2d(p%3+1) in count({s}, <p)"
    roll = f"loop s = 4 for face, n over only({{s}}, >=s) next s = max(s, -n) in s+({inner})"
    ends, table = dx.evaluate(roll, "moments", range_only=True), dx.distribution(roll)
    assert (ends.min, ends.max) == (table.min, table.max)


class Probe:
    @dx.hookimpl
    def diceexpr_evaluators(self):
        return [dx.Evaluator("ends", ends_of)]


PROBE = dx.Engine(plugins=[Probe()])


@answers_programs(100, of=150, words=False)
def test_the_ends_are_those_of_the_table(expr):
    table = STRICT.distribution(expr)
    if table.truncated:
        return False
    assert PROBE.evaluate(expr, "ends") == (table.min, table.max)
    return True
