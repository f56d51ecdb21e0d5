"""An error carries its facts, and each front end words the remedy."""

import pickle
from traceback import format_exception

import pytest

import diceexpr as dx
from diceexpr._front_end import worded_for
from diceexpr.helpers import option_text


def refusal(text):
    with pytest.raises(dx.DiceError) as caught:
        dx.Engine(limits=dx.Limits(outcomes=50)).distribution(text)
    return caught.value


@pytest.mark.parametrize(
    ("text", "facts", "in_python", "in_a_terminal"),
    [
        ("9d100", {"limit": "outcomes"}, "Limits(outcomes=N)", "--limit outcomes=N"),
        ("9999999d6", {"instead": "moments"}, "moments()", "--with moments"),
        ("1d9*1d30", {"instead": "estimate"}, '"estimate")', "--with estimate"),
        ("1d20+dex", {"name": "dex"}, "bind(dex=N)", "--set dex=N"),
    ],
)
def test_each_front_end_words_its_own_remedy(run, text, facts, in_python, in_a_terminal):
    error = pickle.loads(pickle.dumps(refusal(text)))
    assert {fact: getattr(error, fact) for fact in facts} == facts
    assert "--" not in str(error)
    assert in_python not in str(error)
    assert "".join(format_exception(error)).count(in_python) == 1

    done = run("eval", text, "--limit=outcomes=50", "--format=json")
    assert facts.items() <= done.objects[0]["error"].items()
    assert in_a_terminal in done.objects[0]["error"]["message"]
    assert in_a_terminal in done.err
    assert in_python not in done.err


@pytest.mark.parametrize(
    ("option", "python", "terminal", "prose"),
    [
        (("closest", True), "closest=True", "--closest", "'closest'"),
        (("tidy", False), "tidy=False", "--no-tidy", "'tidy' off"),
        (("max_rolls", 0), "max_rolls=0", "--max-rolls 0", "'max rolls' 0"),
        (("dice", (6, 8)), "dice=(6, 8)", "--dice 6,8", "'dice' 6,8"),
        (("max_rolls",), "max_rolls", "--max-rolls", "'max rolls'"),
    ],
)
def test_an_option_is_worded_for_its_reader(option, python, terminal, prose):
    for front_end, text in (("terminal", terminal), ("prose", prose)):
        with worded_for(front_end):
            assert option_text(*option) == text
    assert option_text(*option) == python


def test_a_plugin_that_runs_in_the_terminal_words_options_as_flags(run):
    assert "--pace takes" in run("eval", "1", "--with=echo", "--pace=x").err
