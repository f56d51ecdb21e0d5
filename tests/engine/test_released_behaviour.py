"""What programs and plugins can do, beyond what their names and nodes show."""

import pickle
from dataclasses import replace

import pytest

import diceexpr as dx


@pytest.mark.parametrize("text", ["3-18", "Strength: 3-18", "def f() = 1; 3-18"])
def test_a_reader_gets_each_output_without_its_title(engine_with, text):
    seen = []

    def reader(text, engine):
        seen.append(text.strip())
        return dx.Number(1)

    echo = dx.Transformer("echo", lambda expr, engine: [dx.Candidate(expr)], reader=reader)
    assert next(engine_with(echo).transform(text, "echo")).expr == dx.Number(1)
    assert seen == ["3-18"]


def test_a_roll_can_be_given_another_total():
    for roll in (dx.roll("2d1"), pickle.loads(pickle.dumps(dx.roll("2d1")))):
        assert str(replace(roll, total=5)).startswith("2d1 (1, 1) = 5")


def test_a_subclass_sees_every_evaluation():
    seen = []

    class Logging(dx.Engine):
        def evaluate(self, expr, evaluator="distribution", /, **options):
            seen.append((evaluator, options.get("seed")))
            return super().evaluate(expr, evaluator, **options)

    engine = Logging()
    engine.roll("1d6", seed=1), engine.distribution("1d6"), engine.moments("1d6")
    assert seen == [("roll", 1), ("distribution", None), ("moments", None)]
