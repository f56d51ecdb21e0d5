"""A plugin's names and flags win over those of built-ins."""

import pytest

import diceexpr as dx
import namesakes


@pytest.fixture(autouse=True)
def _namesakes(installed):
    installed["namesakes"] = lambda: namesakes


@pytest.mark.parametrize(("text", "value"), [("draw(2, 3)", 203), ("largest_set(3d6)", -3)])
def test_its_functions_keep_their_names(text, value):
    engine = dx.Engine(plugins=[namesakes], installed=False)
    assert list(engine.distribution(text).counts) == [value]
    assert engine.moments(text).mean == engine.roll(text).total == value


def test_its_commands_keep_their_names(run):
    assert run("serve") == (0, "the plugin's serve\n", "")
    assert run("run") == (0, "the plugin's run: 7\n", "")


def test_its_transformer_keeps_its_name_and_flags(run):
    done = run("transform", "fit", "2d6", "--dialect", "odd", "--use", "3")
    assert done == (0, "2d6  # odd 3\n", "")


def test_its_evaluator_keeps_its_flags(run):
    done = run("eval", "1", "--with", "census", "--dialect=odd", "--use=3", "--format=json")
    assert (done.objects[0]["dialect"], done.objects[0]["use"]) == ("odd", 3)


def test_our_run_and_our_flags_are_still_there_under_other_names(run):
    assert run("diceexpr-run", "--format=json", stdin="1d3").objects[0]["mean"] == "2"
    assert run("transform", "fit", "advantage()", "--diceexpr-use=pbta").status == 0
