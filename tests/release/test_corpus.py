"""Text that a release read keeps its canonical form, its nodes and its odds, under strict limits.

Each row of corpus.jsonl has the `text`, and what the release gave for it.
"""

import hashlib
import json
from pathlib import Path

import pytest

import diceexpr as dx

STRICT = dx.Engine(limits=dx.Limits.strict(), installed=False)
LINES = Path(__file__).with_name("corpus.jsonl").read_text("utf-8").splitlines()
ROWS = list(map(json.loads, LINES))


def fingerprint(*numbers):
    digits = " ".join(f"{number.numerator:x}/{number.denominator:x}" for number in numbers)
    return hashlib.sha256(digits.encode()).hexdigest()[:12]


def observed(text, evaluators):
    tree = STRICT.parse(text)
    row = {"canonical": str(tree), "nodes": " ".join(type(node).__name__ for node in tree.walk())}
    for evaluator in evaluators:
        options = {"seed": 1} if evaluator == "roll" else {}
        result = STRICT.evaluate(tree.bind(loop=2, next=3, draw=5, use=7), evaluator, **options)
        if evaluator == "roll":
            row[evaluator] = "rolls"
        elif result.truncated if evaluator == "distribution" else not result.exact:
            row[evaluator] = f"{float(result.mean):.7g}"
        else:
            row[evaluator] = fingerprint(result.mean, result.variance)
    return row


@pytest.mark.parametrize("row", ROWS, ids=[row["text"][:50] for row in ROWS])
def test_released_text_still_answers(row):
    expected = {key: value for key, value in row.items() if key != "text"}
    evaluators = expected.keys() & {"distribution", "moments", "roll"}
    assert observed(row["text"], evaluators) == expected
