"""What is refused, where the caret points, and what is offered in its place."""

import pytest

import diceexpr as dx
from diceexpr._syntax import builder


def refusal(text, kind=dx.DiceError):
    with pytest.raises(kind) as caught:
        dx.parse(text)
    return caught.value


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        ("2d6r1", ["2d6rr1", "2d6ro1"]),
        ("4d6r1kh3r2", ["4d6rr1rr2kh3", "4d6ro1ro2kh3"]),
        ("3+2d8r<=2+1", ["3+2d8rr<=2+1", "3+2d8ro<=2+1"]),
        ("5d10>=8", ["count(5d10, >=8)", "5d10 >= 8"]),
        ("1,000+3d6<3", ["1000+count(3d6, <3)", "1000+3d6 < 3"]),
        ("pool(d6,d8)>7", ["count(pool(d6,d8), >7)", "pool(d6,d8) > 7"]),
        ("5d10>=8f1", ["(let p = 5d10 in count(p, >=8)-count(p, ==1))"]),
        ("5d10>8f<2", ["(let p = 5d10 in count(p, >=8)-count(p, <=2))"]),
        ("5d10>8", ["count(5d10, >=8)", "count(5d10, >8)", "5d10 > 8"]),
        ("1d6!=5", ["1d6!5", "1d6 != 5"]),
        ("1dF!=-1", ["1dFe-1", "1dF != -1"]),
        ("4d6kh3!", ["4d6!kh3"]),
        ("4d6dl1ro1+2", ["4d6ro1dl1+2"]),
        ("{2d6+1d8}kh1", ["pool(2d6,1d8)kh1"]),
        ("{2d6-1}kh1", ["pool(2d6)kh1-1"]),
        ("2*{2d6-1}kh1", ["2*(pool(2d6)kh1-1)"]),
        ("2d6kh1!=5", ["2d6!5kh1", "2d6kh1 != 5"]),
        ("2d6kh1r1", ["2d6rr1kh1", "2d6ro1kh1"]),
        ("5d6d2ro1", ["5d6ro1dl2"]),
        ("5d10kh5>=8", ["count(5d10kh5, >=8)", "5d10kh5 >= 8"]),
        ("5d10dl0>=8", ["count(5d10dl0, >=8)"]),
        ("pool(2d6,d8)kl3>4", ["count(pool(2d6,d8)kl3, >4)"]),
        ("5d10[hits]>=8", ["count(5d10[hits], >=8)", "5d10[hits] >= 8"]),
        ("1d6!>2d6", ["1d6! > 2d6"]),
        ("8d6!>=5d6", ["8d6! >= 5d6", "8d6!>=5dl6"]),
        ("1d20ro<=1d4", ["let n = 1d4 in 1d20ro(<=n)", "1d20ro<=1dl4"]),
        ("2d6xd4", ["2d6*1d4", "2d6xdl4"]),
        ("pool(d6,d8)min1d4", ["pool(d6,d8)min1dl4"]),
        ("2d(2d2)", ["let s = 2d2 in 2d(s)", "repeat(2, 2d2)"]),
        ("s+2d(d4)kh1", ["s+(let s2 = 1d4 in 2d(s2)kh1)"]),
    ],
)
def test_an_ambiguous_spelling_offers_rewrites_that_work(typed, offers):
    error = refusal(typed, dx.AmbiguousError)
    for offer in offers:
        assert offer in error.message
        assert offer in error.rewrites
        assert dx.parse(offer).notes == ()


@pytest.mark.parametrize(
    ("typed", "rewrites"),
    [
        ("2d6r<2", ["2d6rr<=2", "2d6ro<2"]),
        ("1d20ro<=t+5", ["1d20ro(<=t)+5"]),
        ("1d20ro <= 2", []),
        ("2d6r<=t", ["2d6rr(<=t)", "2d6ro(<=t)"]),
        ("2d6r 2", []),
        ("4d6kh3!>=t", []),
        ("{2d6-1}min3", []),
        ("2dn", ["2d(n)"]),
        ("2(1d6)", ["2*(1d6)"]),
        ("7 (2d6)", []),
        ("3 to 18", ["3..18"]),
        ("1d6 => 3", ["1d6 >= 3"]),
        ("1d6 = 3", ["1d6 == 3"]),
        ("6d8=8", []),
        ("d6 > 2 && d6 > 3", ["d6 > 2 and d6 > 3"]),
        ("[[1d4]]", []),
        ("1+[[1d4]]d6", ["1+(1d4)d6"]),
        ("2d6 => {..6: 0, 7..: 1}", ["2d6 -> {..6: 0, 7..: 1}"]),
        ("2d8+4 piercing plus 2d6 fire", ["(2d8+4)[piercing] plus 2d6[fire]"]),
        ("1d8 cold - 1d4 + 2 fire", ["1d8[cold] - 1d4 + 2[fire]"]),
        ("1d20+5 adv", []),
        ("1d6 fire + 1d6 cold per level", []),
        ("8d6 halved", []),
    ],
)
def test_only_what_the_person_meant_is_offered(typed, rewrites):
    assert list(refusal(typed).rewrites) == rewrites


def test_a_long_rewrite_is_abridged_in_the_message_and_whole_in_the_data():
    start = "1+" * 200
    error = refusal(f"{start}2d6r1")
    assert error.rewrites == (f"{start}2d6rr1", f"{start}2d6ro1")
    assert len(error.message) < len(start)


@pytest.mark.parametrize("link", ["-", "not ", "let a = 1 in ", "if 1 then 1 else "])
def test_a_long_chain_is_refused_before_its_tree_is_deep(link, monkeypatch):
    built = []
    monkeypatch.setattr(builder, "check_depth", spy(builder.check_depth, built))
    assert refusal(link * 1999 + "1", dx.LimitError).limit == "nesting"
    assert len(built) < 210


def spy(method, calls):
    return lambda node, limits: calls.append(node) or method(node, limits)


@pytest.mark.parametrize(
    ("typed", "column", "says"),
    [
        ("", 1, "Expected a number, dice or a name, but found the end"),
        ("2d6+ ", 5, "Expected a number, dice or a name"),
        ("2d", 3, "Expected the number of sides"),
        ("(2d6", 5, "Expected ')'"),
        ("2d6)", 4, "Expected the end, but found ')'"),
        ("if 1 then 2", 12, "Expected 'else'"),
        ("8d6 fire damage", 5, "8d6[fire damage]"),
        ("8d6 Kälte", 5, "8d6[Kälte]"),
        ("8d6 fire + 2d6 cold", 5, "8d6[fire] + 2d6[cold]"),
        ("1d20 + 5 vs 15", 10, "1d20 + 5 >= 15"),
        ("1d6[[b]x]", 4, "cannot hold square brackets"),
        ("[[1d6]]", 1, "chat command"),
        ("1+[[1d6]]", 3, "round brackets"),
        ("1,000,000 $", 11, "found '$'"),
        ("1 000", 3, "no spaces"),
        ("1,5", 2, "1.5"),
        ("007", 1, "cannot start with 0"),
        ("max(1,000, 2)", 7, "a comma separates"),
        ("1d6²", 4, "raised digits"),
        ("1d\u0666", 3, "digits 0 to 9"),
        ("1d6\u200b", 4, "invisible"),
        ("1d6—1", 4, "To subtract"),
        ("1d6\x1b[2J", 4, "found '\\x1b'"),
        ("4d6 kh3", 5, "must touch its dice"),
        ("4d6 d1", 5, "found 'd1'"),
        ("4d6kh 3", 7, "must touch its number"),
        ("(4d6)kh3", 6, "on the dice themselves"),
        ("floor(4d6)kh3", 11, "must follow dice"),
        ("4d6 drop lowest", 5, "4d6dl1"),
        ("1d20 with advantage", 6, "2d20kh1"),
        ("2d6ro", 6, "2d6ro1"),
        ("1d6min", 4, "needs a number"),
        ("1d6limit2", 4, "follows an explosion"),
        ("1d6!olimit2", 4, "already means limit1"),
        ("5d10cs8kh1", 5, "must be the last"),
        ("2dn", 2, "sides of a die must be a number"),
        ("1+3..18", 4, "(3..18)+1"),
        ("3..18+1", 6, "(3..18)+1"),
        ("3 to 18", 3, "3..18"),
        ("1d6 = 3", 5, "write =="),
        ("1d6 => 3", 5, "The tests are"),
        ("1 < 1d6 < 5", 9, "'and'"),
        ("1d6 && 1", 5, "'and' or 'or'"),
        ("1d6^2", 4, "no power"),
        ("2(1d6)", 2, "write *"),
        ("7 (2d6)", 3, "stat block"),
        ("/r 1d6", 1, "chat command"),
        ("3#1d20", 2, "repeat(3, 1d20)"),
        ("2d6[fire", 4, "ends with ]"),
        ("1+if 1 then 2 else 3", 3, "needs brackets"),
        ("1d6 given 1", 5, "end of a let"),
        ("count(5d10)", 1, "count(5d10, >=8)"),
        ("count(6d10>=7)", 11, "count(6d10, >=7)"),
        ("loop n = 0 while n < 3 next n = n+1 in n", 12, "the opposite test"),
        ("loop n = 0 times 3 in n", 20, "A loop is written"),
        ("loop n = 0 for f, c in 3d6 next n = 1 in n", 21, "follow 'over'"),
        ("2d6 -> 3", 8, "A lookup table is written"),
        ('2d6 -> {..6: "a" 7..: "b"}', 18, "comma between rows"),
        ("1d2 -> {1: 'a', 2: 'b'}", 12, "double quotes"),
        ("d{hit,miss}", 3, "a word in quotes"),
        ("4d6khn", 6, "4d6kh(k)"),
        ("floor(>=3)", 1, "goes last in count or only"),
        *((f"let {name} = 1 in 2", 5, "cannot be") for name in ("d", "d6", "df", "w6", "if")),
    ],
)
def test_a_syntax_error_says_where_and_what(typed, column, says):
    error = refusal(typed, dx.DiceSyntaxError)
    assert error.column == column
    assert says in error.message


@pytest.mark.parametrize(
    ("typed", "column", "says"),
    [
        ("1+d0", 4, "at least one"),
        ("1.5d6", 1, "whole number"),
        ("d{1.5}", 3, "whole numbers"),
        ("18..3", 1, "reversed"),
        ("1+d6rr<=6", 3, "never end"),
        ("d2rr1rr2", 1, "never end"),
        ("d1!", 1, "never end"),
        ("d6rr<=3!>=4", 1, "never end"),
        ("d6!5!!6", 1, "only one way"),
        ("let x = d6 in x given 1", 23, "one of that let's names"),
        ("let x = d6 in (let y = d6 in y given x)", 38, "one of that let's names"),
        ("let x = d6 in x given (let x = 1 in x)", 23, "one of that let's names"),
    ],
)
def test_a_meaningless_roll_says_where_and_why(typed, column, says):
    error = refusal(typed, dx.DiceValueError)
    assert error.column == column
    assert says in error.message


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("2d6+*3", ["  2d6+*3", "      ^"]),
        ("1d6[火]\t$", ["  1d6[火] $", "          ^"]),
        ("1[\x07]$", ["  1[\\x07]$", "         ^"]),
        ("1+" * 99 + "$" + "+1" * 99, [f"  ...{'1+' * 18}${'+1' * 17}+...", " " * 41 + "^"]),
    ],
    ids=["plain", "wide", "control", "long"],
)
def test_the_caret_stands_under_the_fault(typed, shown):
    assert str(refusal(typed)).splitlines()[1:] == shown


@pytest.mark.parametrize("typed", ["My rolls:", "1d20 dc 15", "2d6 fire!", "3..18 gold"])
def test_a_label_that_would_not_mend_the_text_is_not_offered(typed):
    assert "To keep the words" not in refusal(typed).message


def test_a_test_is_not_offered_where_modifiers_follow():
    assert " != " not in refusal("4d6!=5kh3").message


def test_only_text_is_parsed():
    assert "found bytes" in refusal(b"2d6").message
