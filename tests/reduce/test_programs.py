"""reduce and range-fit on programs."""

import pytest

import diceexpr as dx
from diceexpr.testing import check_transformer
from diceexpr_plugins._rules.written_dice import own_dice, written_rolls
from floors import answers_programs

STRICT = dx.Engine(limits=dx.Limits.strict())
ROLLS = {
    "def blast(n) = (n)d6; blast(20)+blast(20)": 40,
    "30d{0:1000000, 1..3:500000}": 30,
    "draw(5, d{1..13:4})": 5,
    "let s = 1d4 in 6d(2*s)": 7,
    "let k = 1d3 in 8d6kh(k)": 9,
    "let k = 1d3 in repeat(3, 2d6)kh(k)": 7,
    "let k = 1d2 in pool(2d6, 1d8)kh(k)": 4,
    'count(9d{"hit":2, "":4}, "hit")': 9,
    "1d4 -> {1: 0, 2..: 8d6}": 9,
    "loop t = 0 times 6 next t = t+2d6 in t": 12,
}


class Probe:
    @dx.hookimpl
    def diceexpr_evaluators(self):
        return [dx.Evaluator("written", lambda e, engine: written_rolls(e, engine, 99))]


PROBE = dx.Engine(plugins=[Probe()])


@pytest.mark.parametrize(("roll", "written"), ROLLS.items())
def test_any_numeric_result_is_taken(roll, written):
    best = next(dx.transform(roll, "reduce", max_rolls=3, closest=True))
    original, found = dx.distribution(roll), dx.distribution(best.expr)
    totals = {*original.counts, *found.counts}
    gap = max(abs(original.at_least(total) - found.at_least(total)) for total in totals)
    assert best.details["max_error"] == pytest.approx(float(gap))
    assert gap < 0.2
    fitted = dx.moments(next(dx.transform(roll, "range-fit", rulebook=True)).expr)
    assert (fitted.min, fitted.max) == (original.min, original.max)
    assert PROBE.evaluate(roll, "written") == written


def test_a_die_is_its_own_only_if_its_size_is_fixed():
    found = own_dice(dx.parse("let k = 1d4 in 8d6kh(k)+2d(k)"))
    assert [die.sides for die in found] == [4, 6]


@pytest.mark.parametrize("closest", [False, True])
@pytest.mark.parametrize(("weighted", "spelt"), [("0:3,1,4:2", "0,0,0,1,4,4"), ("1..6:2", "1..6")])
def test_a_weight_is_as_good_as_repeating_a_face(weighted, spelt, closest):
    one, other = (
        next(dx.transform(f"30d{{{faces}}}", "reduce", max_rolls=6, closest=closest))
        for faces in (weighted, spelt)
    )
    assert dx.distribution(one.expr) == dx.distribution(other.expr)
    assert one.details == pytest.approx(other.details)


def test_a_call_that_is_already_an_answer_comes_back():
    best = next(dx.transform("def f() = 2d6[fire]; f()+1", "reduce", max_rolls=2))
    assert str(best.expr) == "2d6[fire]+1"


@pytest.mark.parametrize("roll", ['1d6 -> {..3: "a", 4..: "b"}', "(a = 1d6, b = 1d6)", '"hit"'])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("range-fit", {}),
        ("reduce", {"max_rolls": 1}),
        ("reduce", {"max_rolls": 1, "closest": True, "by_label": True}),
    ],
)
def test_words_and_records_are_refused(roll, name, options):
    with pytest.raises(dx.DiceValueError, match="words or a record"):
        next(dx.transform(roll, name, **options))


@answers_programs(10, of=30, words=False)
def test_any_program_keeps_its_mean_and_variance(expr):
    return check_transformer("reduce", expr, engine=STRICT, max_rolls=3, by_label=True)
