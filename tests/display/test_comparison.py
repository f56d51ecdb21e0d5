from fractions import Fraction
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

import diceexpr as dx
import views
from diceexpr._answers.answer import Compared
from diceexpr._answers.questions import Question
from diceexpr._results.comparison import compare
from diceexpr._views.layout.screen import Screen

tables = st.dictionaries(
    st.integers(-4, 4) | st.just(Fraction(1, 2)),
    st.integers(1, 4) | st.just(7**400),
    min_size=1,
).map(dx.Distribution)


def compared(*texts):
    tables = [dx.distribution(text) for text in texts]
    sides = [Question("", expression=table._expression) for table in tables]
    return Compared(tables, sides, compare(tables, dx.Budget(dx.Limits())))


def shown(*texts, width=80):
    return list(views.lines(compared(*texts), Screen(width)))


@settings(derandomize=True, deadline=None)
@given(tables, tables)
def test_one_pass_agrees_with_trying_every_two_outcomes(a, b):
    (pair,) = compare([a, b], dx.Budget(dx.Limits()))
    meetings = [(x, y, a.probability(x) * b.probability(y)) for x in a.counts for y in b.counts]
    assert pair.beats == sum(chance for x, y, chance in meetings if x > y)
    assert pair.ties == sum(chance for x, y, chance in meetings if x == y)
    assert pair.loses == sum(chance for x, y, chance in meetings if x < y)

    gaps = {at: a.at_least(at) - b.at_least(at) for at in sorted({*a.counts, *b.counts})}
    widest = max(gaps, key=lambda at: abs(gaps[at]))
    assert pair.gap == abs(gaps[widest])
    assert (pair.gap_at, pair.gap_leader) == (
        (widest, int(gaps[widest] < 0)) if pair.gap else (None, None)
    )
    runs = groupby((at for at in gaps if gaps[at]), key=lambda at: gaps[at] > 0)
    assert list(pair.crossings) == [next(run) for _, run in runs][1:]


def test_the_work_is_charged_before_it_starts():
    table = dx.distribution("1d1000")
    with pytest.raises(dx.LimitError):
        compare([table] * 10, dx.Budget(dx.Limits(work=50_000)))


def test_where_tails_were_cut_is_no_crossing():
    a = dx.Distribution({1: 10**15, 2: 10**15, 4: 1}, truncated=Fraction(1, 10**13))
    b = dx.Distribution({1: 1, 2: 1, 3: 1})
    assert compare([a, b], dx.Budget(dx.Limits()))[0].leads == ((1, 2, 3),)


def test_the_verdict_in_words():
    assert shown("2d6", "1d12")[-3:] == [
        "2d6 against 1d12: beats 50.00%, ties 8.33%, loses 41.67%.",
        "Largest gap: 2d6 is 16.67 points more likely to reach 4.",
        "The curves cross once: 2d6 leads for 2 to 7, 1d12 for 9 to 12.",
    ]
    assert "1d4! for 6 and up." in " ".join(shown("1d4+1", "1d4!"))
    assert shown("1d6", "1d8")[-1] == "The curves never cross: 1d8 is never behind."
    assert shown("2d6", "1d6+1d6")[-1] == "Their odds are the same."
    assert shown("1d20 > 10", "1d4 > 1")[-1] == "1d4 > 1 is the more likely, by 25.00 points."


def test_long_rolls_get_letters():
    lines = shown("1d6+1d8+1d10+1d12+1d20", "9d6")
    assert lines[:2] == ["A  1d6+1d8+1d10+1d12+1d20", "B  9d6"]
    assert lines[-3].startswith("A against B")


@pytest.mark.parametrize("width", [40, 80])
@pytest.mark.parametrize(
    "texts",
    [
        ["40d6", "1d6*1000000000000+1d6"],
        ["3d6[火火]", "2d6!", "1d20 > 3"],
        [f"{count}d6" for count in range(1, 9)],
    ],
)
def test_a_comparison_fits_the_width(texts, width):
    assert max(map(cell_len, shown(*texts, width=width))) <= width


def test_cut_tables_claim_only_what_they_show():
    for rolls in [("1d8!", "3d6!"), ("1d6!", "1d6+200"), ("1d8!", "2d6!"), ("1d4!+3", "1d6!")]:
        text = " ".join(shown(*rolls))
        assert "As far as the cut tables show" in text
        assert not any(claim in text for claim in ("never", "100 points", "and up"))
    assert "But only 1d6! can roll above 206." in shown("1d6!", "1d6+200")


def test_a_gap_that_the_cut_explains_is_none():
    a = dx.Distribution({1: 10**15, 2: 1}, truncated=Fraction(1, 10**13))
    (pair,) = compare([a, dx.Distribution({1: 1})], dx.Budget(dx.Limits()))
    assert (pair.gap, pair.gap_at, pair.gap_leader) == (0, None, None)
