import pickle
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from multiprocessing import get_context

import numpy as np
import pytest

import diceexpr as dx
import namesakes


def test_an_engine_keeps_its_limits_and_plugins_in_another_process():
    engine = dx.Engine(limits=dx.Limits.strict(), plugins=[namesakes], installed=False)
    with ProcessPoolExecutor(1, get_context("spawn")) as workers:
        assert workers.submit(engine.distribution, "twice(1d6)").result() == dx.distribution("2d6")
        with pytest.raises(dx.LimitError) as refusal:
            workers.submit(engine.distribution, "1000d1000").result()
    assert refusal.value.limit == "outcomes"


def test_a_cut_table_pickles_with_its_true_figures():
    table = dx.distribution("3d6!")
    assert "mean 12.6" in pickle.loads(pickle.dumps(table))._repr_html_()


def test_a_distribution_takes_numpys_numbers():
    table = dx.Distribution({np.int64(2**62): np.int64(2**62), np.float64(0.5): np.uint8(2)})
    assert dict(table.counts) == {Fraction(1, 2): 2, 2**62: 2**62}
    assert table.mean == Fraction(2**124 + 1, 2**62 + 2)


@pytest.mark.parametrize("counts", [{(1, 2): 1}, {"1": 1}, {1: 0.5}, {float("nan"): 1}])
def test_a_distribution_of_anything_else_is_refused_and_its_plugin_blamed(counts, engine_with):
    with pytest.raises(dx.DiceValueError, match="maps numbers to whole counts"):
        dx.Distribution(counts)
    engine = engine_with(dx.Evaluator("pairs", lambda expr, engine: dx.Distribution(counts)))
    with pytest.raises(dx.PluginError, match="'mine' failed in 'pairs'"):
        engine.evaluate("1d6", "pairs")
