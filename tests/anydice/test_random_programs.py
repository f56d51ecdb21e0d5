"""A short, seeded run of the fuzzers."""

from collections import Counter
from random import Random

import pytest

from anydice import fuzz
from diceexpr_plugins.anydice import functions, rolls


def test_programs_agree_with_brute_force():
    assert sum(fuzz.agrees_with_brute_force(Random(seed)) for seed in range(40)) > 30


def test_they_agree_when_even_small_pools_have_their_rolls_merged(monkeypatch):
    merge = rolls.distinct_rolls
    monkeypatch.setattr(functions, "_FEW_RUNS", 0)
    monkeypatch.setattr(rolls, "distinct_rolls", lambda *given: merge(*given[:-1], 10**9))
    assert sum(fuzz.agrees_with_brute_force(Random(seed)) for seed in range(40, 80)) > 30


@pytest.mark.parametrize(("write", "refusal"), [(fuzz.garbled, "syntax"), (fuzz.inflated, "limit")])
def test_any_text_is_answered_or_refused(write, refusal):
    kinds = Counter(kind for n in range(20) for kind in fuzz.kinds_of_answer(write(Random(n))))
    assert kinds[refusal] > 3
