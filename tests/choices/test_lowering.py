"""Lowering must leave a player knowing just what they knew, in the form that the solver takes."""

from fractions import Fraction

import pytest

import diceexpr as dx
import expectimax
from random_games import small_games

ENGINE = dx.Engine()


def lowered(text):
    return ENGINE._lowered(ENGINE.parse(text))


def chooses(node):
    return any(isinstance(part, dx.Choice) for part in node.walk())


def is_known(node):
    return not any(isinstance(part, dx.Choice | dx.Dice | dx.Draw) for part in node.walk())


def is_block(node):
    match node:
        case _ if not chooses(node):
            return True
        case dx.If(condition) if chooses(condition):
            return False
        case dx.Let(_, body, given) if given:
            return is_block(body) and not any(chooses(c) for c in node.children if c is not body)
        case dx.Loop() if node.times or node.pools or chooses(node.until):
            return False
        case dx.ChooseNumber():
            return all(map(is_known, node.children))
        case dx.ChooseDice(dx.Name(), least, most):
            return (least is None) == (most is None) and all(map(is_known, node.children))
    passing = dx.If | dx.Let | dx.Loop | dx.Label | dx.Expansion | dx.Choose
    return isinstance(node, passing) and all(map(is_block, node.children))


def names_bound(node):
    if isinstance(node, dx.Loop):
        passing = [name for name, _ in node.step if name not in dict(node.state)]
        return [*dict(node.state), *node.names, *passing]
    return [name for name, _ in node.bindings] if isinstance(node, dx.Let) else []


def test_random_games_keep_their_odds_in_the_plain_form():
    games = list(small_games(range(40), positions=100))
    assert len(games) > 10
    for text, odds in games:
        tree = lowered(text)
        numbers = sorted(node.number for node in tree.walk() if isinstance(node, dx.Choice))
        names = [name for node in tree.walk() for name in names_bound(node)]
        assert expectimax.odds(tree) == odds, text
        assert is_block(tree.body), text
        assert numbers == list(range(1, len(numbers) + 1)), text
        assert len(names) == len(set(names)), text
        assert ENGINE._lowered(tree) == tree, text


@pytest.mark.parametrize(
    ("body", "chance"),
    [
        ("1d6 == choose_number(1, 6)", "1"),
        ("choose_number(1, 6) == 1d6", "1/6"),
        ("let c = choose(0, 1), r = 1d6 in c == (r > 3)", "1/2"),
        ("1d4+choose_number(1, 4)+1d2 == 6", "1/2"),
        ("1d2*1d2*choose(1, 2, 4) == 4", "1"),
        ("count(1d6, ==choose_number(1, 6))", "1"),
        ("largest_set(repeat(3, choose(1d3, 1d2))) == 3", "1/4"),
        ("largest_set({1d6, choose_number(1, 6), 1d6}) == 3", "1/6"),
        (
            "loop n = 0 for f, c over 2d3 next n = n+c*(choose(1, 2, 3) == f) in n == 2",
            "1",
        ),
        ("(loop t = 1d2 times 3 until choose(0, 1) next t = t+1 in t) == 3", "1"),
        ('count(repeat(2, choose("a", 1d{"b", "c"})), "b") == 1', "3/4"),
        ('choose_dice(2d{"a", "b"}, 1) == "a"', "3/4"),
    ],
)
def test_a_player_knows_all_to_the_left_and_nothing_to_the_right(body, chance):
    text = f"maximize({body})"
    tree = lowered(text)
    assert expectimax.odds(text)[1] == expectimax.odds(tree)[1] == Fraction(chance)
    assert ENGINE._lowered(tree) == tree


@pytest.mark.parametrize(
    ("text", "rewrites"),
    [
        ("choose(1d6, 3)", ("maximize(choose(1d6, 3))", "minimize(choose(1d6, 3))")),
        ("1+minimize(choose(1d6, 3))", ("minimize(1+choose(1d6, 3))",)),
        ("maximize(choose(1d6, 3)) >= 4", ("maximize(choose(1d6, 3) >= 4)",)),
        ("maximize(minimize(choose(1, 2)))", ("maximize(choose(1, 2))",)),
        ("let r = 1d6 in maximize(choose(r, 3))", ("maximize(let r = 1d6 in choose(r, 3))",)),
    ],
)
def test_a_missing_or_misplaced_aim_is_refused_with_rewrites(text, rewrites):
    with pytest.raises(dx.DiceValueError) as refusal:
        lowered(text)
    assert refusal.value.rewrites == rewrites
    assert all(each in refusal.value.message for each in rewrites)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('maximize(choose("a", "b"))', "must be a number"),
        ('maximize((w = choose("a", "b"), n = 1))', "must be a number"),
        ('maximize(choose("a", 1) == 1)', "cannot be mixed"),
        ("maximize(choose(4d6))", "choose_dice"),
        ("maximize(choose_dice(2d6+1d8))", "pool"),
        ("maximize(let a = choose(1d4, 1d6) in a given a > 2)", "given"),
        ("maximize(draw(1, d(choose(4, 6))))", "Name it first"),
    ],
)
def test_a_game_with_no_meaning_is_refused(text, cause):
    with pytest.raises(dx.DiceError, match=cause):
        lowered(text)


def test_a_definition_may_be_a_whole_game():
    tree = lowered("def best(r) = maximize(choose(r, 1d6)); best(1d6)[luck]")
    assert expectimax.worth(expectimax.odds(tree)) == Fraction(17, 4)


def test_an_aim_with_no_choice_is_the_roll_itself():
    assert dx.distribution("minimize(2d6)") == dx.distribution("2d6")


def test_the_words_of_best_play_are_not_reserved():
    text = "def choose(a, b) = a*b; let maximize = 3 in choose(maximize, 2)"
    assert dx.distribution(text).mean == 6
