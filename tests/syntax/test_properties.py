"""Laws of the parser and the printer, over random trees and random text."""

import re
from itertools import product
from unicodedata import category

from hypothesis import example, given, settings
from hypothesis import strategies as st

import diceexpr as dx
from diceexpr.testing import expressions

PIECES = [
    *"0129dwfxeokrp%!<>=+-−*/.,(){}[]# \n²é\x00",
    *("d6", "2d6", "10", "..", "1,000", "kh", "dl", "ro", "rr", "cs", "min", "max", "limit"),
    *("let a = ", " in ", " given ", "if ", " then ", " else ", " and ", "not ", "plus", "a"),
    *("count(", "pool(", "repeat(", "nth("),
]
scraps = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
TOKEN_NAME = re.compile(r"\b[A-Z_]{4,}\b|\$END")


@settings(max_examples=120)
@given(expressions(endless=True))
def test_print_then_parse_is_the_identity(tree):
    again = dx.parse(str(tree))
    assert again == tree
    assert hash(again) == hash(tree)


def test_brackets_are_right_for_any_node_inside_any_other():
    shapes = [
        dx.parse(text)
        for text in (
            *("a+b", "a-b", "a*b", "a//b", "-a", "a[x]", "a < b", "not a", "a and b", "a or b"),
            *("(a)d6!", "if a then b else a", "let c = a in b", "let c = 1 in a given c+b"),
            *("count(a, >b)", "{a,b}kh1", "let c = a, e = b in c"),
        )
    ]
    for outer, inner in product(shapes, repeat=2):
        for tree in (outer.bind(a=inner), outer.bind(b=inner)):
            assert dx.parse(str(tree)) == tree


def test_a_name_that_resembles_a_token_reads_back_wherever_it_stands():
    shapes = ["a", "2d6+a", "2*a", "1d6 > a", "(a)d6", "if a then a else a", "count(a, >a)"]
    names = ["x", "x2", "xo", "w", "e6", "kh1", "r1", "dex", "dl", "plus1", "iff", "min3", "_"]
    for shape, name in product(shapes, names):
        tree = dx.parse(shape).bind(a=dx.Name(name))
        assert dx.parse(str(tree)) == tree


@settings(max_examples=300)
@given(st.text(max_size=12) | scraps | scraps.map("2d6".__add__))
@example("\ud800")
def test_any_text_gives_a_tree_that_reads_back_or_a_readable_refusal(text):
    try:
        tree = dx.parse(text)
    except dx.DiceError as error:
        refusal = error
    else:
        assert dx.parse(str(tree)) == tree
        return
    assert 1 <= refusal.column <= len(text) + 1
    assert {"Cc", "Cs", "Zl", "Zp"}.isdisjoint(map(category, str(refusal).replace("\n", "")))
    assert all(word in text for word in TOKEN_NAME.findall(refusal.message))


faces = st.integers(-1, 5)
points = st.lists(
    st.builds(dx.Point, st.sampled_from(["==", "==", "<=", ">="]), faces), min_size=1, max_size=3
).map(tuple)


@settings(max_examples=200)
@given(st.lists(faces, min_size=1, max_size=5), points, st.booleans(), points, points)
def test_dice_are_refused_just_when_they_would_roll_for_ever(shown, first, once, second, explosive):
    def clear_of(triggers):
        return {face for face in shown if not any(point.matches(face) for point in triggers)}

    rerolls = [dx.Reroll(first, once), dx.Reroll(second, not once)]
    extra = set(shown)
    for reroll in rerolls:
        if extra - clear_of(reroll.points):
            extra = set(shown) if reroll.once else clear_of(reroll.points)
    ends = bool(clear_of(second if once else first) and extra & clear_of(explosive))
    die = dx.Die(tuple((face, face) for face in shown))
    try:
        dx.Dice(dx.Number(1), die, (*rerolls, dx.Explode(explosive)))
    except dx.DiceValueError:
        assert not ends
    else:
        assert ends
