"""range-fit as its users meet it: what it reads, what it says, and what it refuses."""

from fractions import Fraction
from itertools import islice

import pytest
from hypothesis import strategies as st

import diceexpr as dx
from diceexpr.testing import check_transformer
from diceexpr_plugins.range_fit.reading import read
from floors import answers, answers_programs

SORTS = ("simplest", "fewest-dice", "flattest", "steepest")
STRICT = dx.Engine(limits=dx.Limits.strict())


def fit(text, **options):
    return list(islice(dx.transform(text, "range-fit", **options), 5))


def rolls(text, **options):
    return [str(answer.expr) for answer in fit(text, **options)]


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        *[(text, 3, 18) for text in ("3-18", "3–18", "3\u201418", "3..18", "3 to 18", "3 TO 18")],
        ("\ufeff 3\xa0-\xa018  # strength", 3, 18),
        ("# strength\n3-18\n", 3, 18),
        ("-3..5", -3, 5),
        ("−3–5", -3, 5),
        ("-9--2", -9, -2),
        ("-9 to -2", -9, -2),
        ("+1 to +4", 1, 4),
        ("1-1,000", 1, 1000),
        ("1,000..2,000", 1000, 2000),
        *[(text, 3, 18) for text in ("3-18[gold]", "3..18 [gold]", "3[least] to 18[most]")],
        *[(text, 1, 100) for text in ("01-00", "1-00", "01–100", "d% 01 to 00")],
        ("01-65", 1, 65),
        ("00-99", 0, 99),
        ("91-00", 91, 100),
        ("001-000", 1, 1000),
        *[(text, 20, 80) for text in ("2-8 x 10", "2–8×10 gp", "(2-8)*10", "2-8 (x10)")],
        ("1-4 x 1,000", 1000, 4000),
        *[
            (text, 30, 300)
            for text in ("No. appearing 30-300", "Hill orcs - 30-300", "orcs (30-300).")
        ],
        ("No. Appearing: 30-300", 30, 300),
        ("Orcs: No. appearing: 30-300", 30, 300),
        ("from -3 to 5 degrees", -3, 5),
        ("10 to 60 gold pieces", 10, 60),
        ("4d6kh3", 3, 18),
        ("1-1d6", -5, 0),
        ("d6-1", 0, 5),
        ("1d6-1d4", -3, 5),
        ("1d6-18", -17, -12),
        ("1d6!limit1", 1, 12),
        ("1d6+1/3", Fraction(4, 3), Fraction(19, 3)),
        ("7-7", 7, 7),
        ("let x = 1d6 in x - x", 0, 0),
    ],
)
def test_what_it_reads(text, low, high):
    for answer in fit(text):
        moments = dx.moments(str(answer.expr))
        assert (moments.min, moments.max) == (low, high)
        assert answer.details["mean"] == moments.mean
        assert answer.details["variance"] == moments.variance


def test_words_that_were_passed_over_are_named():
    (note,) = read("about 2-8 hundred", dx.Engine()).notes
    assert "'about' and 'hundred'" in note


@pytest.mark.parametrize("text", ["2-8 orcs and 1 ogre", "2-8 + Str bonus", "1-4 or 2-8 rats"])
def test_words_that_may_change_the_range_are_not_passed_over(text):
    with pytest.raises(dx.AmbiguousError, match="Give the range alone"):
        fit(text, dialect="auto")


def test_simplest_first():
    assert rolls("3-18") == ["3d6", "5d4-2", "1d10+2d4", "1d8+1d6+1d4"]
    assert rolls("3-18", max_kinds=1) == ["3d6", "5d4-2"]
    assert rolls("40-400")[0] == "40d10"
    assert rolls("3-12") == ["3d4", "1d10+2"]
    assert rolls("1-5", dice=(3, 2, 3)) == ["2d3-1", "4d2-3", "1d3+2d2-2"]


def test_each_answer_says_how_it_plays():
    steep, wide = fit("3-12")
    assert steep.comment == "3 rolls; mean 7.5; spread 1.94"
    assert wide.comment == "1 roll; mean 7.5; spread 2.87"
    assert steep.notes == wide.notes == ("3 to 12 has 2 answers in all.",)
    assert (steep.details["rolls"], wide.details["rolls"]) == (3, 1)


@pytest.mark.parametrize(
    ("text", "solutions"),
    [("6-63", "164"), ("40-400", "364953"), ("1-1000000", "42198510004885970739340"), ("5", "1")],
)
def test_it_counts_the_answers(text, solutions):
    assert fit(text)[0].details["solutions"] == solutions


def test_it_lists_as_many_as_it_counts():
    assert len({answer.expr for answer in dx.transform("6-63", "range-fit")}) == 164


def test_a_count_past_pythons_limit_on_digits_is_written_out():
    (answer, *_) = fit(f"0-{10**500}", dice=(2, 3, 5, 9, 17, 33, 65, 129, 257, 513))
    assert len(answer.details["solutions"]) > 4300
    assert len(answer.comment) < 100


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        ("1-5", {}, r"4 apart, and each die adds 3, 5, 7, 9, 11 or 19.*flat=True"),
        ("3-16", {"max_kinds": 1}, "Raise max_kinds"),
        ("1-5", {"max_kinds": 1}, "Try other dice"),
        ("3d6!", {}, "no greatest result"),
        ("-1d6!", {"flat": True}, "no least result"),
        ("1d6/2", {}, "from 0.5 to 3"),
    ],
)
def test_it_says_why_there_is_no_answer(text, options, reason):
    with pytest.raises(dx.NoSolution, match=reason):
        fit(text, **options)


def test_outer_bounds_are_not_taken_for_a_range():
    with pytest.raises(dx.NoSolution, match="outer bounds"):
        fit("let x = 1d6! in (x > 500)*(x < 400)")


@pytest.mark.parametrize(
    ("text", "options", "complaint"),
    [
        ("18-3", {}, "reversed.* 3 to 18"),
        ("18..3", {}, "reversed"),
        ("-1 to -5", {}, "reversed"),
        ("1.5-6.5", {}, "whole numbers"),
        ("3-18", {"max_kinds": 0}, "at least 1"),
        ("3-18", {"dice": (1, 6)}, "at least 2 sides"),
        ("3-18", {"dice": range(2, 200)}, "at most 100 kinds"),
    ],
)
def test_bad_input_is_named(text, options, complaint):
    with pytest.raises(dx.DiceValueError, match=complaint):
        fit(text, **options)


def test_a_long_comment_does_not_stall_the_reader():
    assert rolls("1 - 1 #" + " " * 90_000 + "\n+ 1d6") == ["1d6"]


@pytest.mark.parametrize("text", ["3 - 01.5", "3 - 1,00", "3to 1.5", "3 - n"])
def test_a_fault_in_an_end_is_pointed_at(text):
    with pytest.raises(dx.DiceError) as refusal:
        fit(text)
    assert refusal.value.column == 5


@pytest.mark.parametrize(
    "text", ["3...18", "3 to 01.5", "18..3", "1.5 to 6", "3\u201401.5", "18-03"]
)
def test_an_error_shows_the_input_as_typed(text):
    with pytest.raises(dx.DiceError) as refusal:
        fit(text)
    assert text in str(refusal.value)


def bound(text, **values):
    return read(text, dx.Engine()).bind(**values)


@pytest.mark.parametrize("text", ["1-n", "1..n", "1 to n[gold]", "low-n", "-m to n"])
def test_an_end_may_be_a_parameter(text):
    assert rolls(bound(text, n=6, low=1, m=-1)) == ["1d6"]


@pytest.mark.parametrize(("n", "complaint"), [(0, "reversed"), (6.5, "whole numbers")])
def test_an_end_is_checked_once_it_has_a_value(n, complaint):
    with pytest.raises(dx.DiceValueError, match=complaint):
        fit(bound("1-n", n=n))


@pytest.mark.parametrize(
    ("text", "offer", "ends"),
    [
        ("(2-8)*10+1", "(2..8)*10+1", (21, 81)),
        ("1-1,000+1", "(1..1000)+1", (2, 1001)),
        ("1-n*2", "3-18", (3, 18)),
    ],
)
def test_a_range_with_more_after_it_is_offered_a_rewrite_that_works(text, offer, ends):
    with pytest.raises(dx.DiceError) as refusal:
        fit(text)
    assert offer in refusal.value.message
    moments = dx.moments(fit(offer)[0].expr)
    assert (moments.min, moments.max) == ends


@pytest.mark.parametrize("sort", SORTS)
@pytest.mark.parametrize("low", [1, 10**98, 10**98 + 1])
def test_the_widest_range_fits_the_strict_limits(low, sort):
    assert len(check_transformer("range-fit", f"{low}-{10**99}", engine=STRICT, sort=sort)) == 5


@pytest.mark.parametrize(
    ("text", "dice", "limit"),
    [
        (f"1d6*{10**99}*{10**99}", "standard", "literal_digits"),
        ("1-6", (6, 10**5000), "literal_digits"),
        (f"0-{10**99}", (999_983, 1_000_003, 1_000_033), "work"),
    ],
    ids=["wide roll", "huge die", "hard count"],
)
def test_what_costs_too_much_is_refused(text, dice, limit):
    with pytest.raises(dx.LimitError, match=f"'{limit}' limit"):
        next(STRICT.transform(text, "range-fit", dice=dice))


@answers_programs(15, of=40, words=False, sort=st.sampled_from(SORTS))
def test_any_roll_keeps_its_range(expr, sort):
    return check_transformer("range-fit", expr, engine=STRICT, sort=sort)


@answers(
    7,
    of=30,
    refusals=dx.LimitError,
    width=st.integers(1, 10**40),
    dice=st.sets(st.integers(2, 30) | st.integers(2, 10**30), min_size=1, max_size=8),
    max_kinds=st.none() | st.integers(1, 4),
    sort=st.sampled_from(SORTS),
)
def test_any_dice_give_true_answers_or_meet_a_limit(width, dice, max_kinds, sort):
    options = {"dice": dice, "max_kinds": max_kinds, "sort": sort}
    return check_transformer(
        "range-fit", f"0-{width}", engine=STRICT.limited(work=100_000), **options
    )
