"""Twice the text must not take four times the work. Work is lines run, which no clock affects."""

import sys

import pytest

import diceexpr as dx


def many_faces(size):
    return "d{" + ",".join(str(2 * face) for face in range(size)) + "}"


LONG_TEXTS = {
    "terms": lambda size: "1" + "+d6" * size,
    "rerolls": lambda size: many_faces(size) + "ro2rr4" * size,
    "explosions": lambda size: many_faces(size) + "x" * size,
    "bindings": lambda size: "let a = 1" + ", a = a" * size + " in a",
    "givens": lambda size: "let a = 1 in a given a+(" * size + "1" + ")" * size,
    "thousands": lambda size: "1" + "+1,000d6cs1" * size,
    "counted pools": lambda size: "pool(" * size + "d6" + ")cs1" * size,
    "totals as pools": lambda size: "max(1+" * size + "1" + ")" * size,
    "named pools": lambda size: "let a = d6" + ", a = a" * size + " in 1" + "+max(a)" * size,
    "labels": lambda size: "2d6" + "[a]" * size + ">9",
    "dice before a test": lambda size: "pool(d6" + ",d6" * size + ")>9",
}


def lines_run(text):
    lines = 0

    def count(*_):
        nonlocal lines
        lines += 1
        return count

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        dx.parse(text)
    finally:
        sys.settrace(previous)
    return lines


@pytest.mark.parametrize("shape", LONG_TEXTS)
def test_parsing_takes_linear_work(shape):
    short, long = LONG_TEXTS[shape](45), LONG_TEXTS[shape](90)
    dx.parse(short)  # The first use builds the parser.
    assert lines_run(long) < 2.1 * lines_run(short)
