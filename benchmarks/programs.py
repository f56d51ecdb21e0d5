"""Loops, sets and cards: each as a program, and as icepool's own users would write it."""

from functools import cache


def risk_to_the_end(ice):
    @cache
    def wins(attackers, defenders):
        red, white = ice.d6.pool(attackers), ice.d6.pool(defenders)
        fights = min(attackers, defenders)
        return red.highest(fights).sort_pair(">", white.highest(fights)).size()

    def battle(a, b):
        if not a or not b:
            return a, b
        return wins(min(a, 3), min(b, 2)).map(lambda won: (a - min(a, b, 2) + won, b - won))

    return (
        ice.Die([(30, 30)])
        .map(battle, repeat="inf", star=True)
        .map(lambda end: not end[1], star=False)
    )


def walk(ice):
    bet = ice.Die({1: 18, -1: 20})
    return ice.Die([50]).map(lambda x: x + bet if 0 < x < 100 else x, repeat="inf") == 100


def mean_rounds(ice):
    attack = (ice.d20 >= 8).if_else(2 @ ice.d6 + 3, 0)
    return ice.Die([300]).mean_time_to_absorb(lambda hp: hp - attack if hp > 0 else hp)


def neon_city(ice):
    class Score(ice.MultisetEvaluator):
        def next_state(self, score, order, face, action, danger):
            if action <= danger:
                return score or 0
            return max(score or 0, face + (face == 6) * (action - danger - 1))

    return Score().evaluate(ice.d6.pool(12), ice.d6.pool(12))


def opposed(ice):
    class Score(ice.MultisetEvaluator):
        def initial_state(self, order, *_):
            if order != ice.Order.Descending:
                raise ice.UnsupportedOrder
            return 0, False, False

        def next_state(self, state, order, face, ours, theirs):
            score, we_showed, they_showed = state
            we_showed, they_showed = we_showed or ours > 0, they_showed or theirs > 0
            return (
                score + ours * (not they_showed) - theirs * (not we_showed),
                we_showed,
                they_showed,
            )

        def final_outcome(self, state, *_):
            return state[0]

    return Score().evaluate(ice.d10.pool(10), ice.d10.pool(10))


TYPES = dict(zip("abcefg", (24, 12, 8, 6, 6, 4), strict=True))


def six_types(ice):
    hands = ice.Deck(TYPES).deal(7).expand()
    return hands.map(lambda hand: tuple(hand.count(kind) for kind in TYPES), star=False)


RISK = """loop a = 30, b = 30 until a == 0 or b == 0
next red = (min(a, 3))d6, white = (min(b, 2))d6, fights = min(a, b, 2),
  wins = (max(red) > max(white))+(fights == 2 and nth(red, 2) > nth(white, 2)),
  a = a-fights+wins, b = b-wins
in b == 0"""
WALK = "loop x = 50 until x == 0 or x == 100 next x = x+1d{1:18, -1:20} in x == 100"
ROUNDS = """def attack() = if 1d20 >= 8 then 2d6+3 else 0;
loop hp = 300, n = 0 until hp <= 0 next hp = hp-attack(), n = n+1 in n"""
NEON = """loop score = 0 for face, action, danger over 12d6, 12d6 until score > 0
next score = (action > danger)*(face+(face == 6)*(action-danger-1)) in score"""
OPPOSED = "let p = 10d10, q = 10d10 in count(p, >max(q))-count(q, >max(p))"
HAND = "let hand = draw(7, d{{{}}}) in ({})".format(
    ", ".join(f'"{kind}":{copies}' for kind, copies in TYPES.items()),
    ", ".join(f'{kind} = count(hand, "{kind}")' for kind in TYPES),
)

# Each title's program, icepool's solution, and the least that icepool's time over ours may be.
PROGRAMS = {
    "Risk, 30 against 30, to the end": (RISK, risk_to_the_end, 15),
    "A walk of 100 states to either end": (WALK, walk, 4),
    "Mean rounds to deal 300 damage": (ROUNDS, mean_rounds, 50),
    "`largest_set(100d10)`": (
        "largest_set(100d10)",
        lambda ice: ice.d10.pool(100).largest_count(),
        5,
    ),
    "`longest_run(30d12)`": (
        "longest_run(30d12)",
        lambda ice: ice.d12.pool(30).largest_straight(),
        10,
    ),
    "Neon City Overdrive, 12 against 12": (NEON, neon_city, 1),
    "Opposed pools of 10d10": (OPPOSED, opposed, 10),
    "7 cards of six types from 60": (HAND, six_types, 10),
}
