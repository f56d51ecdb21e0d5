"""Fuzzing the AnyDice reader. The suite runs a little of it; this runs as long as you like:

    PYTHONPATH=tests python -m anydice.fuzz parser|interpreter SECONDS

A fault is any exception but a refusal, an answer that brute force disputes, or (here only, not in
the suite) a program that takes too long under strict limits.
"""

import re
import sys
import time
from fractions import Fraction
from itertools import count
from random import Random

import diceexpr as dx
from anydice.plain import Plain, TooBigError
from anydice.random_programs import Writer

ENGINE, STRICT = dx.Engine(), dx.Engine(limits=dx.Limits.strict())
PIECES = [
    *'{}[]()\\":,.d@#!^-?X\n\x00\x1b“é',
    *["..", "output", "result:", "function:", "else", "named", "loop", "set", ":s", ":x"],
]
LARGE = ["0", "40", "1000", "99999", "10^18", "2^61-1", "10^99", "-10^20"]


def odds(answer):
    if answer.error:
        return {} if "no outcomes" in answer.error.message else "fault"
    return {value: Fraction(n, answer.result.total) for value, n in answer.result.counts.items()}


def agrees_with_brute_force(random):
    """Compare one program, and return how many tables it has."""
    text = Writer(random).program()
    try:
        expected = Plain().run(text)
    except TooBigError:
        return 0
    found = [odds(answer) for answer in dx.run(text, engine=ENGINE, dialect="anydice")]
    assert found == expected, text
    return sum(isinstance(table, dict) and len(table) > 1 for table in expected)


def garbled(random):
    tokens = re.findall(r"\w+|\W", Writer(random).program())
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(tokens))
        piece = random.choice([*PIECES, random.choice(tokens)])
        tokens[at : at + random.randint(0, 2)] = [piece * random.choice([0, 1, 1, 1, 1, 2, 900])]
    return "".join(tokens)


def inflated(random):
    def number(found):
        return f"({random.choice(LARGE)})" if random.random() < 0.08 else found[0]

    return re.sub(r"\d+", number, Writer(random).program())


def kinds_of_answer(text):
    kinds = set()
    for answer in dx.run(text, engine=STRICT, dialect="anydice"):
        kinds.add(answer.error.kind if answer.error else "table")
        assert "plugin" not in kinds, f"{answer.error}\n{text}"
        assert "\x1b" not in str(answer.error or answer.title), text
    return kinds


def main(part, seconds):
    end, slowest = time.process_time() + float(seconds), 0
    for done, seed in enumerate(count(int(time.time()) * 1000)):
        random = Random(seed)
        if part == "interpreter":
            agrees_with_brute_force(random)
        text = garbled(random) if part == "parser" else inflated(random)
        began = time.process_time()
        kinds_of_answer(text)
        if (taken := time.process_time() - began) > slowest or done % 500 == 0:
            slowest = max(slowest, taken)
            print(f"{done} done in {began:.0f} s; seed {seed} took {taken:.2f} s", flush=True)
        assert taken < 5, text
        if began > end:
            return


if __name__ == "__main__":
    main(*sys.argv[1:])
