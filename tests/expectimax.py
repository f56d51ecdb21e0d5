"""Best play, read as plainly as it can be: go from left to right, and try every pick.

`played(node, names, rest)` gives the chances of the game's result, where `rest(pool)` gives them
once the node has that value. A choice comes after all that is on its left because it is inside
their `rest`. This takes trees as they were parsed, so it checks lowering too.
"""

import math
from collections import Counter
from itertools import combinations

import diceexpr as dx
import oracle
from chances import certain, ends, require, then
from oracle import Unrolled, total

CHOICES = {dx.Choose: "choose", dx.ChooseNumber: "choose_number", dx.ChooseDice: "choose_dice"}
MOST_ROUNDS = 100


class TooLargeError(Exception):
    """The game has more positions than were allowed."""


def odds(expr, player=None, positions=100_000):
    """Return the chance of each result. `player(choice, names)` may pick in place of the best."""
    tree = dx.parse(expr) if isinstance(expr, str) else expr
    direction = tree.direction if isinstance(tree, dx.Aim) else tree.name
    game = Game({"maximize": max, "minimize": min}[direction], player, positions)
    return dict(sorted(game.played(tree.children[0], {}, lambda p: certain(total(p))).items()))


def worth(chances):
    """Return the mean of the aim."""
    return sum(aim_of(outcome) * chance for outcome, chance in chances.items())


def aim_of(outcome):
    if isinstance(outcome, Revisit):
        return outcome.worth
    return outcome[0] if isinstance(outcome, tuple) else outcome


class Revisit:
    """A state of a loop, standing for whatever comes of it, with a guess at what that is worth."""

    def __init__(self, position):
        self.position, self.worth = position, 0


def kind_of_choice(node):
    if isinstance(node, dx.Call):
        return node.name if node.name in CHOICES.values() and not node._definition else None
    return CHOICES.get(type(node))


def chooses(node, names):
    def holds_one(part):
        if isinstance(part, dx.Call) and (roll := names.get(f"{part.name}()")):
            return chooses(roll.node, dict(roll.scope))
        return kind_of_choice(part) or (part._definition and chooses(part._definition.body, {}))

    return any(map(holds_one, node.walk()))


def picks(kind, pools):
    """Return the pools that can be picked, in the order that ties go."""
    bounds = [total(pool) for pool in pools[kind == "choose_dice" :]]
    if kind == "choose_number":
        return [(n,) for n in range(math.ceil(bounds[0]), math.floor(bounds[1]) + 1)]
    sizes = [n for n in range(len(pools[0]) + 1) if not bounds or bounds[0] <= n <= bounds[-1]]
    handfuls = {handful for size in sizes for handful in combinations(pools[0], size)}
    return sorted(handfuls, key=lambda dice: (len(dice), dice[::-1]), reverse=True)


class Game:
    def __init__(self, best, player, positions):
        self.best, self.player, self.positions_left = best, player, positions

    def played(self, node, names, rest):
        self.positions_left -= 1
        if self.positions_left < 0:
            raise TooLargeError
        if not chooses(node, names):
            return then(oracle.pools(node, names), rest)
        if kind := kind_of_choice(node):
            return self.chosen(kind, node, names, rest)

        def number(part, onward):
            return self.played(part, names, lambda pool: onward(total(pool)))

        match node:
            case dx.Label(inner) | dx.Expansion(inner):
                return self.played(inner, names, rest)
            case dx.If(condition, yes, no):
                return number(condition, lambda true: self.played(yes if true else no, names, rest))
            case dx.Lookup(subject, rows):
                return number(subject, lambda n: self.played(oracle.row(n, rows), names, rest))
            case dx.Logic(word, operands):
                return self.logic(int(word == "or"), operands, names, rest)
            case dx.Let(bindings, body, None):
                return self.bound(bindings, names, lambda inner: self.played(body, inner, rest))
            case dx.Let(_, body):
                return then(oracle.bound(node, names), lambda s: self.played(body, dict(s), rest))
            case dx.Repeat(count, body, modifiers):

                def gathered(pools):
                    totals = certain(tuple(sorted(map(total, pools))))
                    return then(oracle.modified(totals, modifiers), rest)

                return number(count, lambda n: self.each([body] * oracle.whole(n), names, gathered))
            case dx.Loop():
                return self.bound(node.state, names, lambda inner: self.looped(node, inner, rest))
            case dx.Call(name) if roll := names.get(f"{name}()"):
                return self.played(roll.node, dict(roll.scope), rest)
            case dx.Call() if node._definition:
                return self.called(node, names, rest)
        return self.applied(node, names, rest)

    def chosen(self, kind, node, names, rest):
        if kind == "choose":
            options = [node.options[self.player(node, names)]] if self.player else node.children
            return self.best((self.played(option, names, rest) for option in options), key=worth)

        def among(pools):
            require(allowed := picks(kind, pools))
            if self.player:
                pick = self.player(node, names)
                pool = pick[::-1] if isinstance(pick, tuple) else (pick,)
                assert pool in allowed
                return rest(pool)
            return self.best(map(rest, allowed), key=worth)

        return self.each(node.children, names, among)

    def each(self, nodes, names, rest, done=()):
        if not nodes:
            return rest(done)
        return self.played(nodes[0], names, lambda p: self.each(nodes[1:], names, rest, (*done, p)))

    def bound(self, bindings, names, rest):
        if not bindings:
            return rest(names)
        (name, value), *later = bindings
        return self.played(value, names, lambda p: self.bound(later, {**names, name: p}, rest))

    def logic(self, decisive, operands, names, rest):
        def onward(pool):
            if bool(total(pool)) == decisive:
                return rest((decisive,))
            return self.logic(decisive, operands[1:], names, rest)

        return self.played(operands[0], names, onward) if operands else rest((1 - decisive,))

    def applied(self, node, names, rest):
        """Roll the operands in turn, and then ask the oracle what the node makes of them."""
        is_draw = isinstance(node, dx.Draw) or getattr(node, "name", "") == "draw"
        rolled = [place for place in range(len(node.children)) if not (is_draw and place == 1)]
        parts = [dx.Name(f"_{n}") if n in rolled else c for n, c in enumerate(node.children)]

        def onward(pools):
            known = {f"_{place}": pool for place, pool in zip(rolled, pools, strict=True)}
            return then(oracle.pools(node.with_children(parts), names | known), rest)

        return self.each([node.children[place] for place in rolled], names, onward)

    def called(self, call, names, rest):
        passed = dict(zip(call._definition.parameters, call.arguments, strict=True))
        inner = {n: Unrolled(a, tuple(names.items())) for n, a in passed.items() if n[-1] == ")"}
        plain = [name for name in passed if name not in inner]

        def onward(pools):
            values = dict(zip(plain, pools, strict=True))
            return self.played(call._definition.body, inner | values, rest)

        return self.each([passed[name] for name in plain], names, onward)

    def looped(self, loop, names, rest):
        """Play each state against guesses for the next, and correct them until they hold.

        That ends only if the loop does, however it is played.
        """
        own, revisits = [name for name, _ in loop.state], {}

        def at(scope, plan):
            position = tuple((name, scope[name]) for name in own), plan
            return certain(revisits.setdefault(position, Revisit(position)))

        def turn(state, plan):
            scope = names | dict(state)

            def onward(stop):
                if total(stop):
                    return self.played(loop.result, scope, rest)
                given = dict(plan[0]) if plan else {}
                return self.bound(loop.step, scope | given, lambda s: at(s, plan and plan[1:]))

            if plan == () or loop.until is None:
                return onward((plan == (),))
            return self.played(loop.until, scope, onward)

        def planned(pools):
            if loop.pools:
                return at(names, oracle.face_by_face(pools, loop.names))
            return at(names, ((),) * oracle.whole(total(pools[0])) if pools else None)

        def start():
            return self.each([loop.times] if loop.times else loop.pools, names, planned)

        start()
        for _ in range(MOST_ROUNDS):
            moves = {}
            while waiting := [each for each in revisits.values() if each not in moves]:
                moves |= {each: turn(*each.position) for each in waiting}
            worths = worths_of(moves)
            if all(each.worth == worths[each] for each in moves):
                return ends(start(), lambda state, moves=moves: moves.get(state))
            for each in moves:
                each.worth = worths[each]
        raise AssertionError("the guesses never held")


def worths_of(moves):
    """Return what each state is worth, by taking the states out one at a time."""
    rows = {state: Counter(chances) for state, chances in moves.items()}
    for state in reversed(rows):
        row = rows[state]
        require((leaves := 1 - row.pop(state, 0)) > 0)
        rows[state] = row = Counter({to: chance / leaves for to, chance in row.items()})
        for other in rows.values():
            if through := other.pop(state, 0):
                other.update({to: through * chance for to, chance in row.items()})
    return {state: worth(row) for state, row in rows.items()}
