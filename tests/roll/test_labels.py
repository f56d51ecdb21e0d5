"""The total of each label."""

import pickle
from fractions import Fraction
from types import SimpleNamespace

import pytest

import diceexpr as dx
import floors


@pytest.mark.parametrize(
    ("text", "totals", "unlabelled"),
    [
        ("2d1+4[piercing]+3d1[fire]", {"piercing": 6, "fire": 3}, 0),
        ("(2d1+4)[piercing]+1", {"piercing": 6}, 1),
        ("1d1+3d1+2-1[cold]", {"cold": 4}, 1),
        ("1d1+2+2d1[fire]", {"fire": 2}, 3),
        ("1d1[slashing]+3[rage]", {"slashing": 1, "rage": 3}, 0),
        ("1d20min20+4[str]", {"str": 4}, 20),
        ("2d1[fire]+1d1[cold]+3d1[fire]", {"fire": 5, "cold": 1}, 0),
        ("5-2d1[bane]", {"bane": -2}, 5),
        ("2*(3d1[fire]+1)", {"fire": 6}, 2),
        ("3d1*100[gp]", {"gp": 300}, 0),
        ("3d1[fire]*2[crit]", {"fire": 6, "crit": 6}, 0),
        ("3d1[fire]/2", {"fire": Fraction(3, 2)}, 0),
        ("floor(3d1[fire]/2)", {"fire": 1}, 0),
        ("(3d1[fire]+3d1[cold])//2", {"fire": 1, "cold": 2}, 0),
        ("(1d1[fire]+2)[hit]+4", {"fire": 1, "hit": 3}, 4),
        ("(1d1[bless] >= 2)*(2d1[fire])", {"fire": 0}, 0),
        ("if 1d1[bless] then 2d1[fire] else 1d1[cold]", {"fire": 2}, 0),
        ("let x = 2d1[fire] in x+x", {"fire": 4}, 0),
        ("repeat(3, 1d1[fire]+1)", {"fire": 3}, 3),
        ("{2d1[a], 3d1[b]}kh1", {"b": 3}, 0),
        ("pool(2d1[a], 3[b])min2", {"a": 4, "b": 3}, 0),
        ("max(2d1[a], 3d1[b])", {"b": 3}, 0),
        ("count(pool(2d1[base], 3d1[skill]), 1)", {"base": 2, "skill": 3}, 0),
        ("loop t = 0 times 3 next t = t+1d1[fire] in t", {"fire": 3}, 0),
        ("def crit(hit()) = hit()+hit(); crit(2d1[fire])+1", {"fire": 4}, 1),
    ],
)
def test_each_label_has_its_share_of_the_total(text, totals, unlabelled):
    data = dx.roll(text).as_dict(number=Fraction)
    assert (data["label_totals"], data["unlabelled"]) == (totals, unlabelled)


@pytest.mark.parametrize("text", ["1d1+1d1[bless] >= 2", "(1d1[n])d1", '"hit"[word]', "2d1"])
def test_a_label_that_adds_nothing_to_the_total_has_none(text):
    assert "label_totals" not in dx.roll(text).as_dict()


def test_the_line_has_them_before_the_luck():
    line = str(dx.roll("1d2[fire]*0+2d1[cold]+1d{1,2:99}", seed=1))
    assert line.endswith(" = 4 (fire: 0, cold: 2, unlabelled: 2; luck: median)")


def test_many_labels_still_fit_a_message():
    line = str(dx.roll("+".join(f"1d1[label {n}]" for n in range(400))))
    assert len(line) < 1800
    assert " = 400 (label 0: 1, " in line


def test_a_total_and_a_plugins_arguments_are_plain_numbers():
    seen = []
    spy = dx.PoolFunction("spy", lambda dice, number: seen.extend([*dice, number]) or 0)
    plugin = SimpleNamespace(diceexpr_functions=dx.hookimpl(lambda: [spy]))
    roll = dx.Engine(plugins=[plugin], installed=False).roll("spy(2d1[a], 0.5[b])+1d1[c]")
    assert {type(each) for each in [*seen, roll.total]} == {int, Fraction}


@floors.answers_programs(60, of=100)
def test_labels_change_no_total_and_their_totals_add_up_to_it(tree):
    def unlabelled(node):
        return node.operand if isinstance(node, dx.Label) else None

    def labelled(node):
        return dx.Label(node, "abc"[node.die.sides % 3]) if isinstance(node, dx.Dice) else None

    plain = tree.rewrite(unlabelled)
    roll = dx.roll(plain.rewrite(labelled), seed=1)
    assert roll.total == dx.roll(plain, seed=1).total
    assert pickle.loads(pickle.dumps(roll)) == roll
    data = roll.as_dict(number=Fraction)
    # A product of labelled numbers counts under the labels of both.
    if "label_totals" in data and not any(isinstance(node, dx.Product) for node in tree.walk()):
        assert sum(data["label_totals"].values()) + data["unlabelled"] == roll.total
    return True
