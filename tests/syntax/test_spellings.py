"""What each accepted spelling means."""

from fractions import Fraction

import pytest

import diceexpr as dx

TEXT = [
    ("2D6KH1 + 1DF", "2d6kh1+1dF"),
    ("LET R = D20 IN IF R > 1 THEN R ELSE 0", "let r = 1d20 in if r > 1 then r else 0"),
    ("\ufeff 2d6\t+\xa01 ", "2d6+1"),
    ("2 d 6", "2d6"),
    ("2d6−1–2", "2d6-1-2"),
    ("2d6×3÷2//1", "2d6*3/2//1"),
    ("d6 ≥ 2 and d6 ≤ 3 and d6 ≠ 4", "1d6 >= 2 and 1d6 <= 3 and 1d6 != 4"),
    ("2d6 plus 1 minus 2", "2d6+1-2"),
    ("2d6plus1", "2d6+1"),
    ("2d6minus1", "2d6-1"),
    ("2d6x10", "2d6*10"),
    ("1d4 x 10", "1d4*10"),
    ("2d6x(1+2)", "2d6*(1+2)"),
    ("1d4 x 1,000", "1d4*1000"),
    ("1,000,000d6", "1000000d6"),
    ("max(1,200)", "max(1, 200)"),
    ("2d6[Fire, 1,000 (hot) #1]", "2d6[Fire, 1,000 (hot) #1]"),
    ("2d6[\x1b]", "2d6[\\x1b]"),
    ("(1d6+2) [cold]", "(1d6+2)[cold]"),
    ("2d6 # 1d4 (or [not]", "2d6"),
]
NUMBERS = [
    ("0.50+.25+2.0", "0.5+0.25+2"),
    ("+1--2", "1--2"),
    ("((1+2))*3%4", "(1+2)*3%4"),
    ("1+(2+3)-(4+5)", "1+2+3-(4+5)"),
    ("(2*3)*(4*5)", "2*3*(4*5)"),
    ("floor(1/2)+ceil(1/2)+round(1/2)", "floor(1/2)+ceil(1/2)+round(1/2)"),
]
DICE = [
    ("d20", "1d20"),
    ("0d6", "0d6"),
    ("d%", "1d100"),
    ("d%%10", "1d100%10"),
    ("4dF", "4dF"),
    ("3W6", "3d6"),
    ("2d{1, 1, 2, 5}", "2d{1,1,2,5}"),
    ("d{-1..1}", "1dF"),
    ("d{0,2..6}", "1d{0,2..6}"),
    ("d{1,2,3}", "1d3"),
    ("(1d4)d6", "(1d4)d6"),
    ("max(1d4, 2)d6", "(max(1d4, 2))d6"),
    ("(n)d6", "(n)d6"),
    ("3..18", "1d{3..18}"),
    ("-3..5", "1d{-3..5}"),
    ("-9..-5", "1d{-9..-5}"),
    ("(3..18)+1", "1d{3..18}+1"),
]
MODIFIERS = [
    ("2d6ro1", "2d6ro1"),
    ("2d6ro=1", "2d6ro1"),
    ("2d6rr<=2", "2d6rr<=2"),
    ("2d6rr≥5", "2d6rr>=5"),
    ("4dFro-1", "4dFro-1"),
    ("d6!", "1d6!"),
    ("d6!6", "1d6!"),
    ("d6x", "1d6!"),
    ("d6x+1", "1d6!+1"),
    ("d6x>=5", "1d6!>=5"),
    ("d6!!", "1d6!!"),
    ("d6!p", "1d6!p"),
    ("d6!>=5", "1d6!>=5"),
    ("d6!5!6limit2", "1d6!5!6limit2"),
    ("d6!>=1limit2", "1d6!>=1limit2"),
    ("d6!plimit2", "1d6!plimit2"),
    ("d6!o", "1d6!limit1"),
    ("d6xo", "1d6!limit1"),
    ("d6xo5", "1d6!5limit1"),
    ("d6xo>=5", "1d6!>=5limit1"),
    ("d6!-1", "1d6!-1"),
    ("dFe-1", "1dFe-1"),
    ("d6! >= 6", "1d6! >= 6"),
    ("d6 != 5", "1d6 != 5"),
    ("2d6mi3ma5", "2d6min3max5"),
    ("4d6kh", "4d6kh1"),
    ("4d6kl2", "4d6kl2"),
    ("4d6phpl2", "4d6dh1dl2"),
    ("4d6!pl1", "4d6!dl1"),
    ("2d6kh9", "2d6kh9"),
    ("3d20dl1kl1", "3d20dl1kl1"),
]
POOLS_AND_TESTS = [
    ("{1d8!, 1d6!}kh1", "{1d8!,1d6!}kh1"),
    ("pool(2d6, 3d8)kh2", "pool(2d6,3d8)kh2"),
    ("repeat(6,4d6kh3)dl", "repeat(6, 4d6kh3)dl1"),
    ("count(5d10,>=8)", "count(5d10, >=8)"),
    ("count(5d10, > 1d4+2)", "count(5d10, >1d4+2)"),
    ("count(5d10, =8)", "count(5d10, ==8)"),
    ("count(5d10, 8)", "count(5d10, ==8)"),
    ("nth(3d6,2)", "nth(3d6, 2)"),
    ("2d6 >= 6", "2d6 >= 6"),
    ("2d6>=7", "2d6 >= 7"),
    ("d20>=15", "1d20 >= 15"),
    ("2d20kh1>=15", "2d20kh1 >= 15"),
    ("2d6+1>=4", "2d6+1 >= 4"),
    ("2d6>2d6", "2d6 > 2d6"),
    ("1d6!=1d6", "1d6 != 1d6"),
    ("1d6!!=1d6", "1d6! != 1d6"),
    ("1d6!=1.5", "1d6 != 1.5"),
    ("let p = 1+1, p = 2d6 in max(p)", "let p = 1+1, p = 2d6 in max(p)"),
    ("2d6==6", "2d6 == 6"),
    ("let x=d6,dex=2 in x+dex given x>1", "let x = 1d6, dex = 2 in x+dex given x > 1"),
]


@pytest.mark.parametrize(
    ("typed", "canonical"), TEXT + NUMBERS + DICE + MODIFIERS + POOLS_AND_TESTS
)
def test_a_plain_spelling_is_read_with_no_note(typed, canonical):
    tree = dx.parse(typed)
    assert (str(tree), tree.notes) == (canonical, ())
    assert dx.parse(canonical) == tree


ONE, TWO = dx.Number(1), dx.Number(2)
A, B, C = map(dx.Name, "abc")
D6 = dx.dice(1, 6)
ON_SIX = (dx.Point("==", 6),)
TREES = [
    ("0.1", dx.Number(Fraction(1, 10))),
    ("a-b*c", dx.Sum((A, dx.Negate(dx.Product((B, C), ("*",)))))),
    ("-a//b%c", dx.Product((dx.Negate(A), B, C), ("//", "%"))),
    ("a or b and not c", dx.Logic("or", (A, dx.Logic("and", (B, dx.Not(C)))))),
    ("not a+1 < b", dx.Not(dx.Compare(dx.Sum((A, ONE)), "<", B))),
    ("if a then b else c+1", dx.If(A, B, dx.Sum((C, ONE)))),
    ("let a = 1, b = a in c given b", dx.Let((("a", ONE), ("b", A)), C, B)),
    ("2*d6[fire]", dx.Product((TWO, dx.Label(D6, "fire")), ("*",))),
    ("d{1,1,2,5}", dx.Dice(ONE, dx.Die(((1, 1), (1, 2), (5, 5))))),
    ("(d6)d6", dx.Dice(D6, dx.Die(((1, 6),)))),
    ("d6rr1rr4", dx.dice(1, 6, dx.Reroll((dx.Point("==", 1), dx.Point("==", 4)), once=False))),
    ("d6ro<=2", dx.dice(1, 6, dx.Reroll((dx.Point("<=", 2),), once=True))),
    ("d6!!", dx.dice(1, 6, dx.Explode(ON_SIX, compound=True))),
    ("d6!plimit3", dx.dice(1, 6, dx.Explode(ON_SIX, penetrate=True, limit=3))),
    ("3d6min2dl1", dx.dice(3, 6, dx.Clamp("min", 2), dx.Select("dl", 1))),
    ("{a,b}kh1", dx.Group((A, B), (dx.Select("kh", 1),))),
    ("pool(a,b)", dx.Pool((A, B))),
    ("repeat(2, a)", dx.Repeat(TWO, A)),
    ("count(a, !=b)", dx.Count(A, "!=", B)),
    ("nth(a, 2)", dx.Nth(A, TWO)),
    ("min(a)", dx.Extreme("min", A)),
    ("min(a, b)", dx.Call("min", (A, B))),
]


@pytest.mark.parametrize(("typed", "tree"), TREES, ids=[typed for typed, _ in TREES])
def test_the_tree(typed, tree):
    assert dx.parse(typed) == tree


@pytest.mark.parametrize(
    ("typed", "read_as", "says"),
    [
        ("4d6k3", "4d6kh3", "Avrae"),
        ("4d6d1", "4d6dl1", "read as dl1"),
        ("4d6ro1d1", "4d6ro1dl1", "read as dl1"),
        ("4d6rr1d1", "4d6rr1dl1", "read as dl1"),
        ("4d6!d1", "4d6!dl1", "read as dl1"),
        ("1d6!!=5", "1d6!!5", "add spaces: ! != 5"),
        ("1dF!!=-1", "1dF!!=-1", "compound explosion on -1"),
        ("2d6ro<3", "2d6ro<=2", "In Roll20, < includes the 3"),
        ("1d6!>4", "1d6!>=5", "read as !>=5"),
        ("d6!>=10", "1d6!>=10", "add spaces: ! >= 10"),
        ("8d6/2", "8d6/2", "round down"),
        ("abs(8d6/2)", "abs(8d6/2)", "round down"),
        ("1d8+4/19–20", "1d8+4", "critical range"),
        ("2d4+6/18-20/×3 # falchion", "2d4+6", "critical range"),
        ("1d8+4 / 17–20/x2", "1d8+4", "critical range"),
        ("1d8+4/19 - 20", "1d8+4/19 - 20", "exact fraction"),
        ("1d100/10-20", "1d100/10-20", "exact fraction"),
        ("4/19-20", "4/19-20", "exact fraction"),
        ("(1d8+4/19-20)*2", "(1d8+4/19-20)*2", "dialect='rulebook'"),
        ("{3d20+5}>21", "{3d20+5} > 21", "dialect='roll20'"),
        ("{2d6,1d8}>=9", "{2d6,1d8} >= 9", "dialect='roll20'"),
        ("4d6kh3>4", "4d6kh3 > 4", "includes the 4"),
        ("5d10!kh5>=8", "5d10!kh5 >= 8", "counts successes"),
        ("1d20<12", "1d20 < 12", "includes the 12"),
        ("3d20kh1kl1", "3d20kh1kl1", "dialect='avrae'"),
        ("4d6pl1pl1", "4d6dl1dl1", "dialect='avrae'"),
        ("1d6rr1x", "1d6rr1!", "dialect='foundry'"),
        ("1d6ro1e>=5", "1d6ro1!>=5", "dialect='avrae'"),
        ("8d6x2<4", "8d6*2 < 4", "dialect='foundry'"),
        ("6d10e10", "6d10!", "!o>=10"),
        ("5d10>=t", "5d10 >= t", "count(5d10, >=t)"),
        ("5d10!>=t", "5d10! >= t", "5d10!(>=t)"),
        ("5d10!!>(t+1)", "5d10!! > t+1", "5d10!!(>t+1)"),
        ("d66+d66", "1d66+1d66", "1d6*10+1d6"),
        ("1d10x10", "1d10*10", "Foundry"),
        ("1,000+5d10cs>=8", "1000+count(5d10, >=8)", "read as count(5d10, >=8)"),
    ],
)
def test_a_doubtful_spelling_has_one_note(typed, read_as, says):
    tree = dx.parse(typed)
    (note,) = tree.notes
    assert says in note
    assert str(tree) == read_as
    assert tree == dx.parse(read_as)


def test_a_negative_fraction_prints_with_no_brackets():
    fraction = Fraction(-13, 7)
    trees = [dx.constant(fraction), D6 + fraction, fraction + D6]
    assert list(map(str, trees)) == ["-13/7", "1d6-13/7", "-13/7+1d6"]
    assert [dx.parse(str(tree)) for tree in trees] == trees


def test_a_bare_drop_beside_a_computed_number_reads_as_it_was_released():
    assert str(dx.parse("3d(s)min2d4")) == "3d(s)min2dl4"
