"""What the fuzzers type."""

import re
from collections import defaultdict
from functools import cache
from importlib import resources

from lark import Lark

import diceexpr as dx
from floors import RANDOMS, tree
from rewordings import with_definitions

AWKWARD = [0, 1, 2, 3, 6, 7, 20, 66, 100, 1000, 9999, 10**6, 10**12, 2**61 - 1, 2**64, 10**99]
FUNCTIONS = ["floor", "round", "abs", "min", "max", "draw", "sets", "largest_set", "longest_run"]
SPELLINGS = {
    "REROLL": ["ro1", "rr1", "rr<=2", "ro>3", "rr>=2", "r1", "ro<=999999", "rr-1"],
    "EXPLODE": ["!", "!!", "!p", "!!p", "!>=2", "!1", "x", "xo", "e3", "!limit2", "!!limit1000"],
    "CLAMP": ["min2", "max3", "mi-5", "ma1000000", "min1000000000000"],
    "SELECT": ["kh", "kl2", "dh1", "dl3", "k0", "d1", "kh500", "dl1000000000000"],
    "SUCCESSES": ["cs>=4", "cs1", "cs<3"],
    "DIE": ["d"],
    "SPECIAL_SIDES": ["F", "%"],
    "RANGE": [*["1..6", "-3..3", "0..0"] * 2, "5..2", "0..1000000000000"],
    "NUMBER": [*map(str, AWKWARD), *"112234668", "0.5", "0.001"],
    "NAME": ["a", "a", "b", "n"],
    "over NAME": ["face, n"] * 4 + ["a"],
    "call NAME": [*FUNCTIONS, "count", "nth", "pool", "repeat", "a"],
    "LABEL": ["[fire]", "[\x1b[31m]", "[=1+1]", "[火]"],
    "BLANK": ["kh(", "dl(", "min(", "ro(", "rr(", "!(", "!!(", "limit("],
    "LIMIT": ["limit2"],
    "WORD": ['"hit"', '"miss"', '"hit,hit"', '""', '"\x1b[31m"'],
    "SPAN": ["..3", "4..", "..", "1", "2..6"],
    "_ARROW": [" -> "],
    "_TIMES_WORD": [" times "],
    "SIGN": ["+", "-", " minus "],
    "TIMES": ["*", "/", "//", "%", " x "],
    "COMPARATOR": [" == ", " != ", " < ", ">=", " <= ", " > "],
    **{word.upper(): [f" {word} "] for word in ("if", "let", "loop", "not")},
    **{f"_{word.upper()}": [f" {word} "] for word in ("for", "over", "until", "next")},
    **{f"_{word.upper()}": [f" {word} "] for word in ("then", "else", "in", "given", "and", "or")},
}


# How readily a rule takes a longer alternative. The rest are mostly levels of precedence.
GROWTH = {"expression": 0.7, "comparison": 0.3, "labelled": 0.4, "countable": 0.7, "argument": 0.5}
GROWTH |= {"call": 5, "dice": 1.5, "sides": 0.7, "face": 2, "pool": 0.4, "bindings": 0.5}


@cache
def grammar():
    """Return each rule's alternatives, grouped by what they build, and each terminal's pattern."""
    text = resources.files("diceexpr_grammar").joinpath("dice.lark").read_text("utf-8")
    parser, rules = Lark(text, start="expression", parser="lalr"), defaultdict(dict)
    for rule in parser.rules:
        parts = [symbol.name for symbol in rule.expansion]
        rules[rule.origin.name].setdefault(rule.alias, []).append(parts)
    return dict(rules), {terminal.name: terminal.pattern for terminal in parser.terminals}


def spelled(symbol, random, room, parent=""):
    """Return text for a symbol of the grammar. The less room, the shorter its alternatives."""
    rules, terminals = grammar()
    if symbol in terminals:
        texts = SPELLINGS.get(f"{parent} {symbol}") or SPELLINGS.get(symbol)
        assert texts or terminals[symbol].type == "str", f"{symbol} needs some SPELLINGS"
        return random.choice(texts or [terminals[symbol].value])
    groups = list(rules[symbol].values())
    if random.random() < room * GROWTH.get(symbol, 0.1):
        parts = random.choice(random.choice(groups))
    else:
        plain = [each for group in groups for each in group if each not in (["WORD"], ["RANGE"])]
        fewest = min(map(len, plain))
        parts = random.choice([each for each in plain if len(each) == fewest])
    later = room * 0.6 if len(parts) > 1 else room
    return "".join(spelled(part, random, later, symbol) for part in parts)


def from_grammar():
    """Whatever the grammar allows, where its names have values."""
    names = "let a = 2d4, b = 3, n = 1 in "
    return RANDOMS.map(lambda random: names + spelled("expression", random, 1))


def inflate(text, random):
    """Return a text with some of its numbers made awkward."""

    def number(small):
        return str(random.choice(AWKWARD)) if random.random() < chance else small[0]

    chance = random.choice([0.05, 0.3])
    return re.sub(r"[0-9]+", number, text)


def inflated():
    """A valid expression, inflated."""
    return RANDOMS.map(lambda random: inflate(str(tree(random, endless=True)), random))


PACKS = {
    name: re.findall(r"^def (\w+)\((.*?)\) =", pack.file.read_text("utf-8"), re.M)
    for name, pack in dx.Engine(installed=False).provided("pack").items()
}
ARGUMENTS = [*"0123456", "ac", "15", "-1", "1/2", "1d4", "2d6", "1d20", "1d6!", '"hit"']
TITLES = ["", "", "Axe: ", '"a: b; c": ', "=1+1: ", "\x1b[31m火: ", "<b>: "]
SWEEPS = ["for ac = 1..3", "for ac = 2, 0.5", "for ac = 4"]
SLIPS = ["", "", *';:,()"#{}=\n', "\n ", "def ", "use ", "for ", " in ", " next "]


def pack_call(random):
    pack = random.choice(sorted(PACKS))
    name, heading = random.choice(PACKS[pack])
    arguments = [random.choice(ARGUMENTS) for _ in heading.split(",") if heading]
    return [f"use {pack}", random.choice(SWEEPS), f"{name}({', '.join(arguments)})"]


def program(random):
    """Return some statements, now and then with awkward numbers or a slip of the hand."""
    lines = []
    for _ in range(random.randint(1, 2)):
        is_own = random.random() < 0.6
        lines += (
            with_definitions(tree(random, endless=True), random) if is_own else pack_call(random)
        )
        lines[-1] = random.choice(TITLES) + lines[-1]
    lines = [inflate(line, random) if random.random() < 0.15 else line for line in lines]
    text = random.choice(["\n", "\r\n", "; ", " # note\n"]).join(lines)
    if random.random() < 0.25:
        place = random.randrange(len(text))
        text = text[:place] + random.choice(SLIPS) + text[place + random.randint(0, 3) :]
    return text


def programs():
    return RANDOMS.map(program)


def texts():
    return inflated() | from_grammar() | programs()
