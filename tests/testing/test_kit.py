"""The test kit: its trees cover the language, and each of its checks can fail."""

from itertools import cycle
from random import Random

import pytest
from hypothesis import given, settings

import diceexpr as dx
import floors
from diceexpr.testing import check_rolls, check_transformer, expressions, sums

LOWERED = {dx.Aim, dx.Choice, dx.Draw, dx.Expansion}  # The parser gives a call for each.


def drawn(strategy, count):
    trees = []
    settings(max_examples=count)(given(strategy)(lambda tree: trees.append(tree)))()
    return trees


def grown(words=False):
    """Return trees as `expressions` grows them, but without the slow draws of hypothesis."""
    return [floors.tree(Random(seed), words=words) for seed in range(400)]


def modifiers(trees):
    return [m for tree in trees for node in tree.walk() for m in getattr(node, "modifiers", ())]


def explodes_for_ever(trees):
    return any(isinstance(m, dx.Explode) and m.limit is None for m in modifiers(trees))


def has_a_value(tree):
    try:
        dx.distribution(tree)
    except dx.DiceValueError:
        return False
    return True


def test_expressions_cover_the_language_and_most_have_a_value():
    trees = grown()
    nodes = [node for tree in trees for node in tree.walk()]
    assert set(map(type, nodes)) == set(dx.Expr.__subclasses__()) - {
        dx.Record,
        dx.Size,
        *LOWERED,
    }
    assert {"draw", "sets", "size"} <= {node.name for node in nodes if isinstance(node, dx.Call)}
    assert set(map(type, modifiers(trees))) == {dx.Reroll, dx.Explode, dx.Clamp, dx.Select}
    assert any(isinstance(node, dx.Let) and node.given for node in nodes)
    assert any(isinstance(node, dx.Dice) and isinstance(node.count, dx.Dice) for node in nodes)
    assert not any(tree.parameters for tree in trees)
    assert sum(map(has_a_value, drawn(expressions(), 60))) > 0.8 * 60
    assert not explodes_for_ever(trees)


def test_words_and_records_come_on_request():
    trees = grown(words=True)
    assert any(isinstance(node, dx.Record) for tree in trees for node in tree.walk())


def test_endless_explosions_come_on_request():
    assert explodes_for_ever(drawn(expressions(endless=True), 40))


def test_sums_are_plain():
    trees = drawn(sums(), 30)
    kinds = {type(node) for tree in trees for node in tree.walk()}
    assert kinds == {dx.Sum, dx.Dice, dx.Number, dx.Negate}
    assert not modifiers(trees)


def answering(*answers, preserves=(), comment=""):
    def fixed(expr, engine):
        return (dx.Candidate(dx.parse(answer), comment) for answer in answers)

    class Plugin:
        @dx.hookimpl
        def diceexpr_transformers(self):
            return [dx.Transformer("fixed", fixed, preserves=preserves)]

    return dx.Engine(plugins=[Plugin()], installed=False)


@pytest.mark.parametrize(
    ("kept", "original", "right", "wrong"),
    [
        ("mean", "2d6", "7", "1d12"),
        ("mean", "2d6!kh1", "max(2d6!)", "2d6!kh1+0.001"),
        ("variance", "2d6", "2d6+1", "1d11+1"),
        ("range", "2d6", "1d11+1", "1d12"),
        ("distribution", "2d6", "d{1,2,2,3,3,4}+d{1,3,4,5,6,8}", "1d11+1"),
        ("distribution", "2d6!", "1d6!!+1d6!", "2d6!limit5"),
    ],
)
def test_check_transformer_checks_what_is_declared(kept, original, right, wrong):
    engine = answering(right, preserves=[kept])
    assert check_transformer("fixed", original, engine=engine) == [dx.Candidate(dx.parse(right))]
    with pytest.raises(AssertionError, match=f"another {kept}"):
        check_transformer("fixed", original, engine=answering(right, wrong, preserves=[kept]))


def test_check_transformer_wants_answers_that_read_back():
    with pytest.raises(AssertionError, match="does not read back"):
        check_transformer("fixed", "1d6", engine=answering("1d6", comment="two\nlines"))


def test_check_transformer_takes_no_solution_as_no_answers():
    assert check_transformer("fixed", "1d6", engine=answering()) == []


def test_check_transformer_uses_the_reader_and_the_options():
    answers = check_transformer("range-fit", "3-18", max_kinds=1)
    assert [str(each.expr) for each in answers] == ["3d6", "5d4-2"]


@pytest.mark.parametrize("text", ["7", "1d20 == 20", "3d6!"])
def test_check_rolls_passes_fair_dice(text):
    check_rolls(text, rolls=200)


@pytest.mark.parametrize(
    ("totals", "says"), [([1, 2, 3, 4, 4, 4], "do not fit"), ([1, 2, 3, 5], "not in its table")]
)
def test_check_rolls_catches_loaded_dice(totals, says):
    rigged = cycle(totals)

    class Loaded(dx.Engine):
        def roll(self, expr, *, seed=None):
            return super().roll(dx.Number(next(rigged)))

    with pytest.raises(AssertionError, match=says):
        check_rolls("1d4", engine=Loaded(), rolls=200)
