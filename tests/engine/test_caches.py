"""What an engine keeps between calls, which must change no answer and no verdict."""

import gc
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

import diceexpr as dx
from diceexpr._front_end import worded_for
from diceexpr.helpers import option_text

PROGRAM = "def f(n) = (n)d6rr1kh1; f(3)/1d2+f(2)"


def test_a_text_is_read_and_lowered_once(engine_with):
    engine = engine_with(dx.Evaluator("tree", lambda expr, engine: expr))
    assert engine.parse(PROGRAM) is engine.parse(PROGRAM)
    assert engine.evaluate(PROGRAM, "tree") is engine.evaluate(PROGRAM, "tree")


def test_the_bill_is_the_same_with_or_without_the_caches(engine_with):
    def bill(expr, engine, *, left: int):
        engine.budget.spend(engine.budget.work_left - left)
        try:
            total = engine.roll(tree, seed=1).total
        except dx.LimitError:
            total = None
        return total, engine.budget.work_left

    engine = engine_with(dx.Evaluator("bill", bill))
    kept = tree = dx.parse(PROGRAM)
    engine.evaluate("1", "bill", left=10**6)
    refused = set()
    for left in range(1, 3000, 23):
        tree = pickle.loads(pickle.dumps(kept))
        cold = engine.evaluate("1", "bill", left=left)
        tree = kept
        assert engine.evaluate("1", "bill", left=left) == cold
        refused.add(cold[0] is None)
    assert refused == {True, False}


def test_lower_limits_do_not_inherit_a_verdict():
    engine = dx.Engine(installed=False)
    assert engine.roll("1+(2+3)").total == 6
    with pytest.raises(dx.LimitError, match="'length'"):
        engine.limited(length=5).roll("1+(2+3)")


@pytest.mark.parametrize("divisor", ["(1d2-1)", "(0*1d1000000000*1d1000000000)"])
def test_an_error_points_into_the_callers_own_text(divisor):
    columns = []
    for indent in (0, 3, 0):
        with pytest.raises(dx.DiceValueError) as refusal:
            dx.roll(" " * indent + f"1d6/{divisor}")
        columns.append(refusal.value.column - indent)
    assert len(set(columns)) == 1


def test_a_plugins_macro_or_dialect_is_asked_every_time(engine_with):
    numbers = count()
    engine = engine_with(
        dx.Macro("turn", lambda: dx.Number(next(numbers))),
        dx.Dialect("turns", lambda text, engine: dx.Number(next(numbers))),
    )
    totals = [engine.roll(text).total for text in ["turn()", "def f() = turn(); f()"] * 2]
    totals += [engine.roll("1", dialect="turns").total for _ in range(2)]
    assert totals == list(range(6))


def test_notes_are_worded_for_each_front_end(monkeypatch):
    engine = dx.Engine(installed=False)
    dialect = engine.provided("dialect")["auto"]
    monkeypatch.setitem(
        vars(dialect), "function", lambda text, engine: dx.Number(1, notes=(option_text("a"),))
    )
    with worded_for("terminal"):
        assert engine.parse("1", dialect="auto").notes == ("--a",)
    assert engine.parse("1", dialect="auto").notes == ("a",)


@pytest.mark.parametrize("evaluator", ["roll", "distribution", "moments"])
def test_old_trees_are_let_go(evaluator):
    engine = dx.Engine(installed=False)
    first = weakref.ref(engine.parse("1d6"))
    engine.evaluate("1d6", evaluator)
    for number in range(30):
        engine.roll(f"1d6+{number} # {'x' * 10_000}")
    gc.collect()
    assert first() is None


def test_a_used_engine_pickles_without_its_caches():
    engine = dx.Engine(installed=False)
    size, roll = len(pickle.dumps(engine)), engine.roll(PROGRAM, seed=1)
    assert len(pickle.dumps(engine)) == size
    assert pickle.loads(pickle.dumps(engine)).roll(PROGRAM, seed=1) == roll


def test_threads_share_a_compiled_roll():
    engine = dx.Engine(installed=False)
    text = "loop t = 0 times 400 until t < 0 next p = 3d6, t = t+max(p)-min(p) in t"

    def total(seed):
        return engine.roll(text, seed=seed).total

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(total, range(12))) == list(map(total, range(12)))
