"""Random programs, most of which run to their end."""

from anydice.plain import BUILT_IN, NUMBERS

NAMES = {"n": "AB", "s": "RS", "d": "PQ"}
POOLS = ["3d4", "4d3", "2d6", "5d2", "4d{-1,0,0,2}", "d6", "2d(2d2)", "3d{1,5,5,9}", "-3d3"]
QUESTIONS = [
    "+A",
    "+3*B",
    "+5*(R>A)",
    "+7*B@R",
    "+R",
    "+{1,2}@R",
    "+9*[count {1,1,2} in R]",
    "-(S=1)",
]
SETTINGS = [
    '"position order" to "lowest first"',
    '"maximum function depth" to 2',
    '"explode depth" to 1',
]


class Writer:
    """Each value is meant to be a number (n), a sequence (s) or a die (d), and sometimes is not."""

    def __init__(self, random):
        self.random, self.pick, self.functions = random, random.choice, []

    def program(self):
        lines = ['set "maximum function depth" to 3 A: 2 B: 3 R: {3,1} S: {2,2,4} P: 2d3 Q: d{0,4}']
        for word in "fgh"[: self.random.randint(1, 3)]:
            kinds = self.pick(["n", "s", "s", "s", "ns", "ss", "sd", "nn", "d"])
            slots = [
                f"{NAMES[kind][at]}:{self.pick(kind * 12 + '?')}" for at, kind in enumerate(kinds)
            ]
            self.functions.append((word, kinds))
            lines.append(f"function: {word} {' '.join(slots)} {self.block(2, self.pick('nnnsd'))}")
        for _ in range(3):
            if self.random.random() < 0.3:
                lines.append(self.pick([f"set {self.pick(SETTINGS)}", self.statement(1, None)]))
            lines.append(
                f"output {self.pick([self.call(2, 'd'), self.call(2, 'd'), self.value('d', 2)])}"
            )
        return "\n".join(lines)

    def block(self, depth, result):
        statements = [self.statement(depth, result) for _ in range(self.random.randint(0, depth))]
        if result and self.random.random() < 0.5 + depth / 4:
            more = "".join(self.random.sample(QUESTIONS, 2)) if result == "n" else ""
            statements.append(f"result: {self.value(result, 2)}{more}")
        return f"{{ {' '.join(statements or [self.statement(0, None)])} }}"

    def statement(self, depth, result):
        kind = self.pick("nnnsd")
        match self.random.randrange(4) if depth else 0:
            case 1:
                return f"loop B over {self.value('s', 1)} {self.block(depth - 1, result)}"
            case 2 | 3:
                other = self.pick(["", f" else {self.block(depth - 1, result)}"])
                return f"if {self.value('n', 2)} {self.block(depth - 1, result)}{other}"
        return f"{self.pick(NAMES[kind])}: {self.value(kind, 2)}"

    def call(self, depth, kind):
        word, kinds = self.pick(self.functions)
        rolled = [self.pick(each + "dddddd") if kind == "d" else each for each in kinds]
        return f"[{word} {' '.join(f'({self.value(each, depth - 2)})' for each in rolled)}]"

    def value(self, kind, depth):
        if self.random.random() < 0.02:
            return self.pick(["d{}", "{}", "0", "d0", "123", "d2", "{1,2}"])
        if depth <= 0:
            plain = {"n": ["1", "2", "3", "0", "-1"], "s": ["R", "R", "{1..2}"], "d": POOLS}[kind]
            return self.pick([*plain, *NAMES[kind]])
        if kind != "s" and self.random.random() < 0.07:
            return self.call(depth, kind)
        forms = {
            "n": ["(N o N)", "(S o N)", "(N o S)", "N@S", "N@S", "S@S", "#S", "#D", "N@N", "N"],
            "s": ["{N,S}", "{N..N}", "{S:2,N}", "[sort S]", "[reverse S]", "{D}", "S", "S", "S"],
            "d": ["(D o D)", "(D o N)", "(S o D)", "N@D", "S@D", "NdN", "NdS", "NdD", "DdN", "-D"],
        }[kind]
        if kind == "n":
            forms += ["[count S in S]", "[S contains N]", "(S o S)", "!S", "[maximum of D]"]
        if kind == "d":
            forms += [f"[{name}]" for name in BUILT_IN if "maximum" not in name] + ["!D"]
        form = self.pick(forms).replace(" o ", f" {self.pick(list(NUMBERS))} ")
        kinds = [self.pick("DDNS") if each == "_" else each for each in form]
        return "".join(f"({self.value(k.lower(), depth - 1)})" if k in "NSD" else k for k in kinds)
