"""Building, walking and rewriting trees from Python."""

import pickle
from dataclasses import FrozenInstanceError
from fractions import Fraction

import pytest
from hypothesis import given, settings

import diceexpr as dx
from diceexpr.testing import expressions

D6, ONE = dx.dice(1, 6), dx.Number(1)


@pytest.mark.parametrize(
    ("built", "text"),
    [
        (D6 + 3, "1d6+3"),
        (3 + D6, "3+1d6"),
        (D6 + -3, "1d6-3"),
        (D6 - (D6 + 1), "1d6-(1d6+1)"),
        (7 - D6, "7-1d6"),
        ((D6 + 1) * 2, "(1d6+1)*2"),
        (2 * D6 // 3 % 4, "2*1d6//3%4"),
        (12 / D6 + 12 // D6 + 12 % D6, "12/1d6+12//1d6+12%1d6"),
        (D6 / 0.1, "1d6/0.1"),
        (D6 * Fraction(1, 3), "1d6*(1/3)"),
        (-D6, "-1d6"),
        (D6 + "2d8 + 1", "1d6+2d8+1"),
        (sum([D6, D6]), "1d6+1d6"),
        (dx.constant(Fraction(-5, 4)), "-1.25"),
        (dx.Group([D6, D6], [dx.Select("kh", 1)]), "{1d6,1d6}kh1"),
        (dx.Call("abs", [D6]), "abs(1d6)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_tree_built_in_python_is_the_one_that_its_text_gives(built, text):
    assert str(built) == text
    assert {built} == {dx.parse(text)}


@pytest.mark.parametrize(
    "build",
    [
        lambda: dx.Number(-1),
        lambda: dx.Number(Fraction(1, 3)),
        lambda: dx.Name("d6"),
        lambda: dx.Name("Upper"),
        lambda: dx.Sum((ONE,)),
        lambda: dx.Product((ONE, ONE), ()),
        lambda: dx.Group((D6,), (dx.Select("kh", 1),)),
        lambda: dx.Call("max", (D6,)),
        lambda: dx.Call("pool", (D6,)),
        lambda: dx.Label(D6, "]"),
        lambda: dx.Let((), ONE),
        lambda: dx.dice(1, 0),
        lambda: dx.dice(2, 6, dx.Select("kh", -1)),
        lambda: dx.constant(float("nan")),
        lambda: D6 + None,
        lambda: D6.with_children([]),
    ],
)
def test_what_the_language_cannot_spell_cannot_be_built(build):
    with pytest.raises(dx.DiceValueError):
        build()


def test_nodes_are_frozen_and_pickle():
    tree = dx.parse("4d6k3+1")
    with pytest.raises(FrozenInstanceError):
        tree.terms = ()
    copied = pickle.loads(pickle.dumps(tree))
    assert (copied, copied.notes) == (tree, tree.notes)


def test_walk_takes_parents_first_and_rewrite_children_first():
    tree = dx.parse("a*b+c")
    assert list(map(str, tree.walk())) == ["a*b+c", "a*b", "a", "b", "c"]
    met = []
    assert tree.rewrite(met.append) is tree
    assert list(map(str, met)) == ["a", "b", "a*b", "c", "a*b+c"]


@settings(max_examples=50)
@given(expressions())
def test_rewrite_reaches_every_child_of_every_node(tree):
    def numbers(root):
        return [node.value for node in root.walk() if isinstance(node, dx.Number)]

    def bump(node):
        return dx.Number(node.value + 1) if isinstance(node, dx.Number) else None

    assert numbers(tree.rewrite(bump)) == [value + 1 for value in numbers(tree)]


def test_no_helper_recurses():
    tree = dx.Name("a")
    for _ in range(3000):
        tree = dx.Not(tree)
    assert str(tree.bind(a=1)) == "not " * 3000 + "1"


@pytest.mark.parametrize(
    ("text", "free"),
    [
        ("1d20+bonus >= AC", {"bonus", "ac"}),
        ("let a = 1, b = a in a+b+c given b", {"c"}),
        ("let a = a in a", {"a"}),
        ("let a = b, b = 1 in b", {"b"}),
        ("(let a = 1 in a)+a", {"a"}),
    ],
)
def test_parameters(text, free):
    assert dx.parse(text).parameters == free


@pytest.mark.parametrize(
    ("text", "values", "bound"),
    [
        ("(n)d6 >= dc", {"n": 3, "DC": 10, "unused": 1}, "3d6 >= 10"),
        ("1d6+a", {"a": -2}, "1d6-2"),
        ("a*2", {"a": "1d6+1"}, "(1d6+1)*2"),
        ("a-b", {"a": "b", "b": "a"}, "b-a"),
        ("let a = a in a", {"a": 1}, "let a = 1 in a"),
        ("let r = 1d6 in r+a given r", {"a": "r"}, "let r_2 = 1d6 in r_2+r given r_2"),
        ("let r = r_2 in r+a", {"a": "r"}, "let r_3 = r_2 in r_3+r"),
    ],
)
def test_bind(text, values, bound):
    assert str(dx.parse(text).bind(**values)) == bound


def test_bind_keeps_the_notes_and_points_errors_at_the_name():
    assert "Avrae" in dx.parse("(n)d6k3").bind(n=4).notes[0]
    with pytest.raises(dx.DiceValueError, match="whole number") as caught:
        dx.parse("1+(n)d6").bind(n=0.5)
    assert caught.value.column == 3
