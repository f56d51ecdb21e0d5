"""Small random games, as text, with a choice in every place that one can stand.

Their results turn on matches and thresholds, so that seeing one more roll changes the odds. Every
loop ends however it is played.
"""

from contextlib import suppress
from random import Random

import expectimax

DEFINITIONS = (
    "def again(r) = choose(r, 1d3); "
    "def twice(roll()) = roll()-roll(); "
    "def guess(a, roll()) = choose_number(1, 2)+a == roll(); "
    "def redo(p) = let kept = choose_dice(p) in pool(kept, (size(p)-size(kept))d2); "
)
_ROLLS = ("1d2", "1d2", "1d3", "1d{0,0,3}", "2d2kh1")
_NAMES = "abc"  # Few, so that one often hides another.


def small_games(seeds, positions=300):
    """Yield the games that expectimax can list quickly, each with its odds."""
    for text in map(random_game, seeds):
        with suppress(expectimax.TooLargeError):
            yield text, expectimax.odds(text, positions=positions)


def random_game(seed):
    random = Random(seed)
    while True:
        grower = _Grower(random)
        body = grower.whole()
        if 0 < grower.choices <= 4:
            return f"{DEFINITIONS}{random.choice(['maximize', 'minimize'])}({body})"


class _Grower:
    def __init__(self, random):
        self.random, self.choices, self.fuel = random, 0, random.randint(3, 6)

    def whole(self):
        return self.filled(self.random.choice(_WHOLES), "")

    def filled(self, form, names):
        """Fill in a form, where N is a number, P a pool and L a leaf.

        X, Y and Z are names, which U, V and W bring into scope.
        """
        fresh = dict(zip("XYZ", self.random.sample(_NAMES, 3), strict=True))
        self.choices += sum(map(form.count, ("choose", "again", "guess", "redo")))
        text = ""
        for mark in form:
            if mark in "NP":
                text += self.number(names) if mark == "N" else self.pool(names)
            elif mark == "L":
                text += self.leaf(names)
            elif mark in "UVW":
                names += fresh["XYZ"["UVW".index(mark)]]
            else:
                text += fresh.get(mark, mark)
        return text

    def leaf(self, names):
        return self.random.choice([*_ROLLS, "1", "2", *names * 4])

    def grown(self, forms, names):
        self.fuel -= 1
        return f"({self.filled(self.random.choice(forms), names)})"

    def number(self, names):
        if self.fuel <= 0 or self.random.random() < 0.25:
            return self.leaf(names)
        return self.grown(_CHOICES if self.random.random() < 0.35 else _NUMBERS, names)

    def pool(self, names):
        if self.fuel <= 0 or self.random.random() < 0.3:
            return self.random.choice(["2d2", "2d3", "3d2", *names])
        return self.grown(_POOLS, names)


_WHOLES = (
    "N", "N", "N == N", "N+N >= 4", "(x = N, y = N)",
    "loop X = 0U, t = L times 2 next t = t+N, X = N%2 in X-2*t",
    "loop X = 0U, t = 0 times 2 next X = N%3, t = t+X in (x = t, y = X)",
)  # fmt: skip
_CHOICES = (
    "choose(N, N)", "choose(1, 2)", "choose(L, L, N)", "choose_number(1, 3)",
    "choose_number(0, abs(N))", "again(N)", "guess(N, N)", "choose_dice(P, 0, 1)",
)  # fmt: skip
_NUMBERS = (
    "N+N", "N-N", "N+L-N+L", "N*N", "-N", "N == N", "N == N", "N >= N", "not N", "abs(N-N)",
    "max(N, N)", "N%2 and N", "N == 1 or N == 2 or N", "if N == L then N else N", "N[fire]",
    "N%3 -> {0: N, 1: L, 2..: N}", "twice(N)", "(abs(N)%3)d2", "1d(choose(2, 3))",
    "count({L}, ==N)", "max(pool(P, 1d2))", "count(P, >=N)", "largest_set(P)", "size(P)",
    "let X = NU in N", "let X = NU, Y = NV in N", "let X = PU in N", "let X = NU in N == X",
    "let X = 1d3U in N given X != 2", "repeat(2, N)",
    "let X = draw(1, d3)U in N == draw(choose(1, 2), d3, X)",
    "loop X = NU times 2 next X = N%4 in N",
    "loop X = 0U times abs(N)%3 until X == 2 next Y = NV, X = (X+Y)%3 in X+1d2",
    "loop X = 0U times 2 next X = X+N in X",
    "loop X = 1U times 2 until choose(0, 1) next X = N%3 in N",
    "loop X = 1U, Y = 0V until Y next X = (X+N)%3, Y = 1d3 <= X+1 in N",
    "loop X = 0U for Y, Z over PVW next X = (X+N*Z+Y)%3 in X",
    "loop X = NU, Y = 0 times 2 next Y = Y-X*N, X = L in Y+X",
    'let w = 1d{"x", "y":2} in N*(choose(w, "x", 1d{"x", "y"}) == "y")',
    'let w = 2d{"x", "x,y", "y"} in count(choose_dice(w, 0, abs(N)), "x")-count(w, "y")*N',
    'largest_set(repeat(2, choose("x", 1d{"x", "y"}))) == N',
    "loop X = PU times 2 next X = redo(X) in largest_set(X)",
)  # fmt: skip
_POOLS = (
    "choose_dice(P)", "choose_dice(pool(P, 1d2), 1)", "choose_dice(P, 0, abs(N))", "redo(P)",
    "choose(P, P)", "pool(P, P)kh2", "{N, N}", "repeat(2, N)", "repeat(1d2, N)kl1", "only(P, >=N)",
    "if N == L then P else P", "let X = NU in P",
)  # fmt: skip
