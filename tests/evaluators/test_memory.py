"""A batch, or a bot, must not pile up tables while it waits for the garbage collector."""

import gc

import pytest

import diceexpr as dx
from diceexpr_plugins._exact.algebra.table import Table

DUEL = "loop a = {0}, b = {0} until a <= 0 or b <= 0 next b = b-1d6, a = a-1d8 in b <= 0"


def tables_alive():
    return sum(type(each) is Table for each in gc.get_objects())


@pytest.mark.parametrize("evaluator", ["distribution", "moments"])
@pytest.mark.parametrize(
    ("text", "is_refused"),
    [
        ("4d6kh3*1d4", False),
        ("longest_run(5d6)", False),
        ("maximize(let r = 1d6 in choose(r, 1d6))", False),
        (DUEL.format(10), False),
        (DUEL.format(500), True),
    ],
)
def test_no_table_outlives_its_call(text, is_refused, evaluator):
    engine = dx.Engine(limits=dx.Limits(work=100_000))

    def answer():
        try:
            engine.evaluate(text, evaluator)
        except dx.LimitError as refusal:
            return refusal

    answer()  # It imports modules, which may make a table of their own.
    gc.collect()
    gc.disable()
    try:
        before, kept = tables_alive(), answer()
        assert tables_alive() == before
    finally:
        gc.enable()
    assert (kept is not None) == is_refused
