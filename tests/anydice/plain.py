"""AnyDice's rules by brute force, sharing only the parser with the plugin.

A die is a list of like dice, each a dict of chances. Every roll is listed, and nothing is kept.
"""

import operator
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod, trunc

import diceexpr as dx
from diceexpr_plugins.anydice.syntax import parse

TESTS = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
NUMBERS = {
    **{symbol: getattr(operator, name) for symbol, name in TESTS.items()},
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: trunc(Fraction(a, b)) if b else 0,
    "^": lambda a, b: trunc(Fraction(a) ** b) if b < 99 else too_big(),
    "&": lambda a, b: bool(a and b),
    "|": lambda a, b: bool(a or b),
}


class WrongError(Exception):
    """The program has a fault."""


class TooBigError(Exception):
    """It is more than brute force can do at once."""


def too_big():
    raise TooBigError


def need(condition):
    if not condition:
        raise WrongError


def die_of(weighted):
    weights = Counter()
    for value, weight in weighted:
        weights[int(value)] += weight
    whole = sum(weights.values())
    return [{value: Fraction(weights[value], whole) for value in sorted(weights)}] * bool(whole)


def number(value):
    return sum(value) if isinstance(value, tuple) else value


def items(value):
    return value if isinstance(value, tuple) else (value,)


def as_die(value):
    return value if isinstance(value, list) else [{number(value): 1}]


def is_empty(die):
    return not die or not die[0]


class Plain:
    def __init__(self, steps=8_000):
        self.steps, self.depth, self.functions, self.outputs = steps, 0, {}, []
        self.settings = {"maximum function depth": 10, "explode depth": 2}

    def spend(self, steps):
        self.steps -= steps
        if self.steps < 0:
            too_big()

    def run(self, text):
        """Return the odds of each output, and then "fault" if the program meets one."""
        try:
            self.block(parse(text, dx.Budget(dx.Limits())), {})
        except (WrongError, ZeroDivisionError):
            self.outputs.append("fault")
        return self.outputs

    def in_order(self, values):
        return tuple(sorted(values, reverse=self.settings.get("position order") != "lowest first"))

    def rolls(self, die):
        self.spend(prod(map(len, die)) * len(die) if len(die) < 50 else too_big())
        found = Counter()
        for roll in product(*(each.items() for each in die)) if die else ():
            found[self.in_order(face for face, _ in roll)] += prod(chance for _, chance in roll)
        if any(chance.denominator > 1 << 2000 for chance in found.values()):
            too_big()
        return [(roll, found[roll]) for roll in self.in_order(found)]

    def over(self, function, die):
        return die_of((function(roll), chance) for roll, chance in self.rolls(die))

    def totals(self, value):
        return (self.over(sum, as_die(value)) or [{}])[0]

    def block(self, node, scope):
        for statement in node.children:
            if (result := self.statement(statement.data, statement.children, scope)) is not None:
                return result
        return None

    def statement(self, kind, parts, scope):
        self.spend(1)
        if kind == "assignment":
            scope[parts[0]] = self.value(parts[1], scope)
        elif kind == "result":
            return self.value(parts[0], scope)
        elif kind == "branch":
            need(isinstance(test := self.value(parts[0], scope), int))
            for chosen in parts[1:2] if test else parts[2:]:
                if chosen.data == "branch":
                    return self.statement("branch", chosen.children, scope)
                return self.block(chosen, scope)
        elif kind == "loop":
            need(isinstance(sequence := self.value(parts[1], scope), tuple))
            for scope[parts[0]] in sequence:
                if (result := self.block(parts[2], scope)) is not None:
                    return result
        elif kind == "function":
            slots = [[*part.children, "?"][:2] for part in parts[:-1] if not isinstance(part, str)]
            self.functions[pattern(parts[:-1])] = slots, lambda inner: self.block(parts[-1], inner)
        elif kind == "setting":
            given = parts[1][1:-1] if isinstance(parts[1], str) else self.value(parts[1], scope)
            self.settings[parts[0][1:-1]] = given
        else:
            value = self.value(parts[0], scope)
            self.outputs.append(self.totals(self.faces(value) if type(value) is tuple else value))
        return None

    def value(self, node, scope):
        self.spend(1)
        kind, parts = node.data, node.children
        if kind in ("number", "variable"):
            need(kind == "number" or parts[0] in scope)
            return int(parts[0]) if kind == "number" else scope[parts[0]]
        values = [self.value(part, scope) for part in parts if not isinstance(part, str)]
        if kind == "call":
            return self.call(pattern(parts), values, scope)
        if kind == "sequence":
            return sum(values, ())
        if kind == "prefix":
            return self.prefix(parts[0], *values)
        if kind == "infix":
            result = self.infix(parts[1], *values)
            return too_big() if isinstance(result, int) and abs(result) > 10**30 else result
        need(not any(isinstance(each, list) for each in values[kind == "part" :]))
        if kind == "range":
            self.spend(abs(number(values[1]) - number(values[0])))
            return tuple(range(number(values[0]), number(values[1]) + 1))
        part = tuple(self.totals(values[0])) if isinstance(values[0], list) else items(values[0])
        times = max(number([*values, 1][1]), 0)
        self.spend((len(part) + 1) * times)
        return part * times

    def faces(self, value):
        if isinstance(value, int):
            self.spend(abs(value))
            value = tuple(range(1, value + 1) if value > 0 else range(value, 0)) or (0,)
        return value if isinstance(value, list) else die_of((face, 1) for face in value)

    def prefix(self, symbol, value):
        if symbol == "#":
            return len(str(abs(value))) if isinstance(value, int) else len(value)
        if symbol == "-" and isinstance(value, list):
            return [{-face: die[face] for face in reversed(die)} for die in value]
        if symbol == "!":
            return self.infix("=", number(value), 0)
        return self.faces(value) if symbol == "d" else -number(value) if symbol == "-" else value

    def infix(self, symbol, left, right):
        if symbol == "d":
            return self.dice(number(left), self.faces(right))
        if symbol == "@":
            need(not isinstance(left, list))
            if isinstance(right, list):
                return self.over(lambda roll: self.infix("@", left, roll), right)
            if isinstance(right, int):
                digits = tuple(int(digit) * (right > 0 or -1) for digit in str(abs(right)))
                right = digits if self.in_order((0, 1))[0] else digits[::-1]
            return sum(right[at - 1] for at in items(left) if 0 < at <= len(right))
        function = NUMBERS[symbol]
        if isinstance(left, list) or isinstance(right, list):
            a, b = self.totals(left), self.totals(right)
            if symbol in ("+", "-", "|") and (a or b):
                a, b = a or {0: 1}, b or {0: 1}
            self.spend(len(a) * len(b))
            return die_of((function(x, y), a[x] * b[y]) for x in a for y in b)
        if symbol in TESTS and isinstance(left, int) != isinstance(right, int):
            return sum(function(a, b) for a in items(left) for b in items(right))
        return int(function(*((left, right) if symbol in TESTS else map(number, (left, right)))))

    def dice(self, count, faces):
        if isinstance(count, list):
            cases = [(self.dice(n, faces), chance) for n, chance in self.totals(count).items()]
            return self.mixed(cases) or [{}]
        if is_empty(faces) or count in (0, 1):
            return [] if is_empty(faces) else faces if count else [{0: 1}]
        self.spend(abs(count))
        pool = [self.totals(faces)] * abs(count)
        return pool if count > 0 else self.prefix("-", pool)

    def mixed(self, cases):
        return die_of(
            (value, weight * chance)
            for result, weight in cases
            for value, chance in self.totals([] if result is None else result).items()
        )

    def call(self, name, arguments, scope):
        need(name in self.functions or name in BUILT_IN)
        if self.depth >= self.settings["maximum function depth"]:
            return []
        if name in self.functions:
            slots, body = self.functions[name]
        else:
            types, function = BUILT_IN[name]
            slots = list(enumerate(types))
            body = lambda inner: function(self, *(inner[at] for at, _ in slots))  # noqa: E731
        cases, is_rolled, is_summed = [], False, False
        for (_, kind), value in zip(slots, arguments, strict=True):
            if isinstance(value, list) and kind in "ns":
                cases.append(self.rolls(value) if kind == "s" else self.totals(value).items())
                is_rolled = True
            else:
                is_summed |= kind == "n" and isinstance(value, tuple)
                convert = {"n": number, "s": items, "d": as_die, "?": lambda same: same}[kind]
                cases.append([(convert(value), 1)])
        inner, results = dict(scope), []
        self.depth += 1
        for case in product(*reversed(cases)):
            self.spend(1)
            inner |= {slot[0]: value for slot, (value, _) in zip(slots[::-1], case, strict=True)}
            results.append((body(inner), prod(chance for _, chance in case)))
        self.depth -= 1
        if is_rolled:
            return self.mixed(results)
        result = results[0][0]
        return [] if result is None else number(result) if is_summed else result

    def kept(self, first, count, *pools):
        dice = [die for pool in pools for die in pool if die]
        skipped = int(first * max(len(dice) - count, 0))
        if count <= 0:
            return [{0: 1}]
        return self.over(lambda roll: sum(sorted(roll)[::-1][skipped : skipped + count]), dice)

    def exploded(self, die):
        odds = result = self.totals(die)
        for _ in range(self.settings["explode depth"]):
            top = max(odds, default=0)
            again = self.infix("+", [result], top)
            result = self.totals(self.mixed((again if v == top else v, odds[v]) for v in odds))
        return die_of(result.items())


def pattern(parts):
    return " ".join(part if isinstance(part, str) else "_" for part in parts)


BUILT_IN = {
    "absolute _": ("n", lambda plain, n: abs(n)),
    "highest of _ and _": ("nn", lambda plain, a, b: max(a, b)),
    "lowest of _ and _": ("nn", lambda plain, a, b: min(a, b)),
    "_ contains _": ("sn", lambda plain, s, n: int(n in s)),
    "count _ in _": ("ss", lambda plain, a, b: sum(x == y for x in a for y in b)),
    "reverse _": ("s", lambda plain, s: s[::-1]),
    "sort _": ("s", Plain.in_order),
    "maximum of _": ("d", lambda plain, die: max(plain.totals(die), default=0)),
    "explode _": ("d", Plain.exploded),
    "highest _ of _": ("nd", lambda plain, *rest: plain.kept(0, *rest)),
    "middle _ of _": ("nd", lambda plain, *rest: plain.kept(0.5, *rest)),
    "lowest _ of _": ("nd", lambda plain, *rest: plain.kept(1, *rest)),
    "highest _ of _ and _": ("ndd", lambda plain, *rest: plain.kept(0, *rest)),
    "lowest _ of _ and _ and _": ("nddd", lambda plain, *rest: plain.kept(1, *rest)),
}
