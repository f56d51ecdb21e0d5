"""Each tool's spellings: what they are in our own notation, and what is refused."""

from fractions import Fraction

import pytest

import diceexpr as dx

ROLL20 = [
    ("/gmroll 2D6 + 3[str]", "2d6+3[str]"),
    ("[[ 1d20cs>19cf1 + [[2]] ]]", "1d20+2"),
    ("3d6r<2", "3d6rr<=2"),
    ("3d6rr3", "3d6rr1rr3"),
    ("3d6ro>5", "3d6ro>=5"),
    ("5d6d2sa", "5d6dl2"),
    ("4d6k3!>5", "4d6!>=5kh3"),
    ("5d6!!>8", "5d6!!>=8"),
    ("{5d6!!}>8", "count(pool(5d6!!), >=8)"),
    ("1d20>12", "count(1d20, >=12)"),
    ("4d6kh3=6", "count(4d6kh3, ==6)"),
    ("5d10>8f<2", "let p = 5d10 in count(p, >=8)-count(p, <=2)"),
    ("{3d20+5}>21", "count(pool(3d20), >=16)"),
    ("{2d6+1d8}kl1", "pool(2d6,1d8)kl1"),
    ("{1d20,0d0+10}kh1", "{1d20,0d1+10}kh1"),
    ("{2d6,1d12}<7", "count({2d6,1d12}, <=7)"),
    ("@{n}d@{s}kh@{k}", "(n)d(s)kh(k)"),
    ("floor(7/2)d6", "(floor(7/2))d6"),
]
FOUNDRY = [
    ("[[/r 2d6 + @mod]]{Damage}", "2d6+mod"),
    ("3d6r", "3d6ro1"),
    ("3d6rr<3", "3d6rr<=2"),
    ("3d6x5", "3d6!5"),
    ("3d6xo", "3d6!limit1"),
    ("4d6k0", "4d6kh1"),
    ("1d20r1=1", "1d20ro1"),
    ("5d10cs>7 # shoot", "count(5d10, >7)"),
    ("5d10cs>=8df1", "let p = 5d10 in count(p, >=8)-count(p, <=1)+count(p, <=0)"),
    ("3dcc1", "count(3d{0,1}, ==1)"),
    ("3d6ms>=10", "3d6-10"),
    ("3d6cs6ms<=2", "2-count(3d6, ==6)"),
    ("(ceil(@level/2))d6x>=@t", "(ceil(level/2))d6!(>=t)"),
    ("max(3d6)", "3d6"),
]
AVRAE = [
    ("!r 4d6pl1", "4d6dl1"),
    ("4d6kh1kh3", "4d6kh3"),
    ("(4d6kh3)kh1", "4d6kh3kh1"),
    ("2d6ro<3mi2", "2d6ro<=2min2"),
    ("1d%", "10*(1d10-1)"),
    ("3d6/2", "3d6//2"),
    ("1d6/4+1d6/4", "2d6//4"),
    ("1 < 1d6 < 1", "1d6 == 1"),
    ("3d6>4", "3d6 > 4"),
    ("(1d6, 3,)kl1", "min(1d6, 3)"),
    ("(1d6+1,)k>6", "7*(1d6 == 6)"),
    ("(+2d6)k12", "12*(2d6 == 12)"),
    ("(3d6k>4)kh1", "let p = 3d6 in max(p)*(max(p) > 4)"),
    ("3d6p2kl1", "let p = 3d{1,9,3..6} in min(p)%9"),
    ("4d6rol1", "4d6dl1+1d6"),
    ("2d6ra6", "let p = 2d6 in p+(count(p, 6) > 0)*1d6"),
    ("3d6kh1kl1", "let p = 3d6 in if max(p) == min(p) then max(p) else max(p)+min(p)"),
    ("3d6kh1k1", "let p = 3d6 in count(p, 1)+max(p)*(max(p) > 1)"),
    ("1d20+5 sneak adv", "2d20kh1+5"),
    ("1d20+{dex}", "1d20+dex"),
]
VALUES = {"n": 3, "s": 6, "k": 2, "mod": 1, "level": 3, "t": 5, "dex": 2}


def odds(tree):
    table = dx.distribution(tree.bind(**VALUES))
    return {value: table.probability(value) for value in table.counts}


@pytest.mark.parametrize(
    ("dialect", "typed", "native"),
    [
        *(("roll20", *pair) for pair in ROLL20),
        *(("foundry", *pair) for pair in FOUNDRY),
        *(("avrae", *pair) for pair in AVRAE),
    ],
)
def test_a_spelling_has_its_tools_meaning(dialect, typed, native):
    tree = dx.parse(typed, dialect=dialect)
    assert odds(tree) == odds(dx.parse(native))
    assert dx.parse(str(tree)) == tree


@pytest.mark.parametrize(
    ("dialect", "typed", "value"),
    [
        ("roll20", "-7%3", -1),
        ("roll20", "7%-3", 1),
        ("roll20", "-2**2", -4),
        ("roll20", "2**-2", Fraction(1, 4)),
        ("roll20", "2*2**10", 2048),
        ("roll20", "round(-2.5)", -2),
        ("foundry", "trunc(-7/2)", -3),
        ("foundry", "sign(-3)+pow(2, 3)+clamp(9, 1, 4)", 11),
        ("avrae", "-7%3", 2),
        ("avrae", "-7/2", -3),
        ("avrae", "-7//2", -4),
    ],
)
def test_arithmetic_is_the_tools(dialect, typed, value):
    assert list(dx.distribution(typed, dialect=dialect).counts) == [value]


@pytest.mark.parametrize(
    ("dialect", "typed", "says"),
    [
        ("roll20", "[[1d4]]d6", "not confirmed"),
        ("roll20", "2d6r1!", "not confirmed"),
        ("roll20", "{4d6+3}k3", "not confirmed"),
        ("roll20", "6d6mt", "matching sets"),
        ("roll20", "1d20+5 for 2 rounds", "'for 2 rounds' is left out"),
        ("roll20", "1d20+?{Bonus|0}", "the parameter bonus"),
        ("roll20", "@{selected|dex}", "the parameter selected_dex"),
        ("foundry", "@abilities.str.mod", "the parameter abilities_str_mod"),
        ("foundry", "@d6", "the parameter _d6"),
        ("foundry", "2d6d2", "drops no dice"),
        ("avrae", "4d6kh1kl1", "equal dice"),
    ],
)
def test_a_doubtful_reading_has_a_note(dialect, typed, says):
    (note,) = dx.parse(typed, dialect=dialect).notes
    assert says in note


@pytest.mark.parametrize(
    ("dialect", "typed", "column", "says"),
    [
        ("roll20", "2+1t[loot]", 3, "rollable table"),
        ("roll20", "1d4**0.5", 4, "may be a fraction"),
        ("roll20", "2**3**2", 2, "Add brackets"),
        ("roll20", "{2d6*2}>5", 1, "not simply added"),
        ("roll20", "5d10f1", 5, "one test of success"),
        ("roll20", "{d4,d6}!", 8, "must follow dice"),
        ("roll20", "/r 1+1d6r<6", 6, "never end"),
        ("foundry", "4d6cs>4x", 8, "'x', whose new dice"),
        ("foundry", "4d6r2<3", 4, "a cap on rerolls"),
        ("foundry", "1+sqrt(1d4)", 3, "function sqrt"),
        ("foundry", "1d6!", 4, "found '!'"),
        ("foundry", "@a.b+@a_b", 6, "both be the parameter a_b"),
        ("foundry", "1+(1d4-2)d6", 4, "negative"),
        ("foundry", "/r 1d20+@mod", 9, "'mod' has no value"),
        ("avrae", "4d6eh1", 4, "'eh1'"),
        ("avrae", "4d6dl1", 4, "found 'dl'"),
        ("avrae", "4d6k>=3", 6, "a selector"),
        ("avrae", "(1d6,1d8)e6", 10, "must follow dice"),
        ("avrae", "2d6 adv", 5, "leading 1d20"),
        ("avrae", "(" * 101, 102, "nested"),
        ("avrae", "1" + "<1" * 300, 1, "nested"),
    ],
)
def test_a_refusal_points_into_the_users_text(dialect, typed, column, says):
    with pytest.raises(dx.DiceError) as caught:
        dx.distribution(typed, dialect=dialect)
    assert says in caught.value.message
    assert caught.value.column == column
    assert typed[:20] in str(caught.value)


@pytest.mark.parametrize(
    ("dialect", "typed", "natives"),
    [
        ("roll20", "2d6+1>8", ["2d6+1 >= 8"]),
        ("roll20", "2d6 < 8", ["2d6 <= 8"]),
        ("roll20", "Hits on [[1d20+5[str]]] for [[1d8]]", ["1d20+5", "1d8"]),
        ("foundry", "1d20ro<3+1", ["1d20ro<=2+1"]),
    ],
)
def test_a_rewrite_is_in_the_same_dialect(dialect, typed, natives):
    with pytest.raises(dx.DiceSyntaxError) as caught:
        dx.parse(typed, dialect=dialect)
    offered = [odds(dx.parse(text, dialect=dialect)) for text in caught.value.rewrites]
    assert offered == [odds(dx.parse(text)) for text in natives]


@pytest.mark.parametrize("dialect", ["roll20", "foundry", "avrae"])
def test_a_roll_too_long_for_any_chat_is_refused_unread(dialect):
    assert dx.parse("1d6" + " " * 4_995 + "+1", dialect=dialect) == dx.parse("1d6+1")
    with pytest.raises(dx.LimitError, match="5,000 characters"):
        dx.parse(")" + "+1d6" * 1_250, dialect=dialect)


@pytest.mark.parametrize("dialect", ["roll20", "foundry"])
def test_a_chain_of_remainders_counts_as_nesting(dialect):
    with pytest.raises(dx.LimitError, match="'nesting' limit"):
        dx.parse("1d6%" * 1_000 + "2", dialect=dialect)
