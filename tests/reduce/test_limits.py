"""Whatever the input and the limits, the result is a right answer or a refusal."""

import pytest

import diceexpr as dx
from reduce.slow import best

STRICT = dx.Engine(limits=dx.Limits.strict())
HUGE = 10**90


@pytest.mark.parametrize("closest", [False, True])
@pytest.mark.parametrize(
    ("roll", "max_rolls", "dice"),
    [
        (f"40d6*{HUGE}*{HUGE}*{HUGE}*{HUGE}", 4, None),
        (f"1d4/{HUGE}/{HUGE}/{HUGE}/{HUGE}+2d4", 3, None),
        (f"4d{{0,{HUGE}}}+4d6", 2, None),
        ("4d6", 3, (HUGE**4, 6)),
        ("4d6", 3, (HUGE**4,)),
        ("1d6*1000000000000+9d6", 2, None),
        (f"if 500d6 == 3000 then {HUGE}*{HUGE} else 3d6", 2, "standard"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_numbers_past_a_float_are_answered_or_refused(roll, max_rolls, dice, closest):
    try:
        answer = best(roll, max_rolls, dice, closest=closest, engine=STRICT)
    except (dx.NoSolution, dx.LimitError):
        assert not closest
        return
    wanted, found = dx.moments(roll), dx.moments(answer.expr)
    assert abs(found.mean - wanted.mean) <= (0.5 if closest else 0)
    assert closest or found.variance == wanted.variance


def test_a_search_that_cannot_finish_is_refused_rather_than_called_unsolvable():
    with pytest.raises(dx.LimitError, match="'work' limit"):
        best(
            f"{(10**20 + 7) ** 2 + (10**20 - 10**19) ** 2}d6", 2, engine=STRICT.limited(work=50_000)
        )


@pytest.mark.parametrize("closest", [False, True])
@pytest.mark.parametrize("work", [3_000, 10_000, 30_000, 100_000])
def test_a_search_cut_short_does_not_claim_to_be_optimal(work, closest):
    least = best("30d8", 4, "standard", closest=closest).details["max_error"]
    engine = dx.Engine(limits=dx.Limits(work=work))
    answer = best("30d8", 4, "standard", closest=closest, engine=engine)
    assert not answer.details["optimal"] or answer.details["max_error"] == least


def test_strict_limits_still_prove_four_rolls_for_40d8():
    assert best("40d8", 4, "standard", closest=True, engine=STRICT).details["optimal"]
