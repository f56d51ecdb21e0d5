from typing import get_args

import pytest
from hypothesis import given

import diceexpr as dx
from diceexpr.testing import expressions
from diceexpr_plugins._rules.nodes import Node


def roles(text):
    return [(role.runs, role.gives, role.binds) for role in dx.parse(text).roles]


def test_the_built_in_evaluators_know_every_node():
    public = (getattr(dx, name) for name in dx.__all__)
    nodes = {each for each in public if isinstance(each, type) and issubclass(each, dx.Expr)}
    of_best_play = {each for each in nodes if issubclass(each, dx.Aim | dx.Choice)}
    assert set(get_args(Node)) == nodes - {dx.Expr} - of_best_play


@given(expressions())
def test_every_child_has_a_role(tree):
    assert all(len(node.roles) == len(node.children) for node in tree.walk())


def test_roles_say_how_often_a_child_runs_and_what_it_gives():
    assert roles("a and b") == [("once", "number", None), ("maybe", "number", None)]
    assert roles("repeat(a, b)") == [("once", "number", None), ("repeatedly", "number", None)]
    assert roles("let a = 1d6 in a") == [("once", "pool", "a"), ("once", "result", None)]
    assert roles("let a = 1d6 in a given a > 1")[0] == ("repeatedly", "pool", "a")


def test_an_unknown_node_cannot_be_made():
    with pytest.raises(TypeError, match="Twice"):
        type("Twice", (dx.Negate,), {"__module__": __name__})
