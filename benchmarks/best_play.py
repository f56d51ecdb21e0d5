"""Time best play, beside a plain memoised interpreter of the same text.

    python benchmarks/best_play.py [--runs N]

Times are the least processor time of some runs, from the text to the table, each on a new engine.
No dice calculator has choices, so the peer is what one would write in an hour: expectimax in
fractions, which remembers each throw, and each worth by the names that are still to be read.
The exit status is 1 if the means differ, or a ratio is short of its target.
"""

import argparse
import time
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import inf
from typing import Any

import diceexpr as dx

TARGET = 10
REROLL = "def reroll(p) = let kept = choose_dice(p) in pool(kept, (size(p)-size(kept))d6); "
WITH_A_PEER = {
    "Yahtzee": REROLL + "maximize(let p = reroll(reroll(5d6)) in largest_set(p) == 5)",
    "A large straight": REROLL + "maximize(let p = reroll(reroll(5d6)) in longest_run(p) == 5)",
}
ALONE = {
    "A paladin with 3 smites for 10 attacks": """use dnd5e; maximize(loop dealt = 0, slots = 3
        times 10 next h = hit(1d20, 7, 15), smite = if h > 0 and slots > 0 then choose(0, 1) else 0,
        slots = slots-smite, dealt = dealt+(h)d8+4*(h > 0)+(2*h*smite)d8 in dealt)""",
    "Bold play to 100": """maximize(loop cash = 30 until cash == 0 or cash >= 100
        next bet = choose_number(1, cash), cash = cash+(if 1d38 <= 18 then bet else -bet)
        in cash >= 100)""",
    "Pig to 100": """minimize(loop bank = 0, t = 0, turns = 1 until bank+t >= 100
        next hold = if t > 0 then choose(0, 1) else 0, r = if hold then 0 else 1d6,
        turns = turns+(r <= 1), bank = bank+hold*t, t = if r <= 1 then 0 else t+r in turns)""",
}

Pool = tuple[int, ...]
Steps = tuple[tuple[str, dx.Expr], ...]
Names = frozenset[tuple[str, Pool]]


def interpreted(game: dx.Expr, engine: dx.Engine) -> Fraction:
    """Return the best mean of a lowered game, in just the nodes that the games above have."""

    def flat(name: str, node: dx.Expr) -> Steps:
        match node:
            case dx.Expansion(body):
                return flat(name, body)
            case dx.Let(bindings, body):
                return (*(step for each in bindings for step in flat(*each)), *flat(name, body))
        return ((name, node),)

    steps = flat("result", game.children[0])
    wanted = [
        {name for _, node in steps[at:] for name in node.parameters} for at in range(len(steps))
    ]

    def pools(node: dx.Expr, names: dict[str, Pool]) -> dict[Pool, Fraction]:
        if isinstance(node, dx.Dice):
            [(count,)] = pools(node.count, names)
            return thrown(count, node.die.sides)
        if isinstance(node, dx.Pool):
            return joined([pools(member, names) for member in node.members])
        if isinstance(node, dx.Name):
            return {names[node.name]: Fraction(1)}
        return {(number(node, [next(iter(pools(c, names))) for c in node.children]),): Fraction(1)}

    def number(node: dx.Expr, operands: list[Pool]) -> Any:
        match node:
            case dx.Number(value):
                return value
            case dx.Size():
                return len(operands[0])
            case dx.Call(name):
                return engine.function(name).function(operands[0])
            case dx.Compare(operator="=="):
                return int(operands[0] == operands[1])
        return (-1 if isinstance(node, dx.Negate) else 1) * sum(map(sum, operands))

    @cache
    def worth(at: int, known: Names) -> Fraction:
        (name, node), names = steps[at], dict(known)

        def after(pool: Pool) -> Fraction:
            if at + 1 == len(steps):
                return Fraction(sum(pool))
            later = (names | {name: pool}).items()
            return worth(at + 1, frozenset(each for each in later if each[0] in wanted[at + 1]))

        if isinstance(node, dx.ChooseDice):
            [pool] = pools(node.pool, names)
            return max(map(after, {k for n in range(len(pool) + 1) for k in combinations(pool, n)}))
        return sum(
            (after(pool) * chance for pool, chance in pools(node, names).items()), Fraction()
        )

    return worth(0, frozenset())


@cache
def thrown(count: int, sides: int) -> dict[Pool, Fraction]:
    return joined([{(face,): Fraction(1, sides) for face in range(1, sides + 1)}] * count)


def joined(tables: list[dict[Pool, Fraction]]) -> dict[Pool, Fraction]:
    result: dict[Pool, Fraction] = {(): Fraction(1)}
    for table in tables:
        grown: Any = Counter()
        for first, chance in result.items():
            for second, other in table.items():
                grown[tuple(sorted(first + second))] += chance * other
        result = grown
    return result


class Peer:
    @dx.hookimpl
    def diceexpr_evaluators(self) -> list[dx.Evaluator]:
        return [dx.Evaluator("peer", interpreted)]


def timed(text: str, evaluators: list[str], runs: int) -> tuple[list[float], list[Any]]:
    """Return each evaluator's least time, and its answer. They take turns."""
    least, answers = dict.fromkeys(evaluators, inf), {}
    for evaluator in evaluators * runs:
        engine = dx.Engine(plugins=[Peer()])
        start = time.process_time()
        answers[evaluator] = engine.evaluate(text, evaluator)
        least[evaluator] = min(least[evaluator], time.process_time() - start)
    return list(least.values()), list(answers.values())


def main() -> None:
    parser = argparse.ArgumentParser(description="Time best play.")
    parser.add_argument("--runs", type=int, default=5, help="how often to time each game")
    runs = max(parser.parse_args().runs, 1)
    print("| Game | Mean | Takes | The interpreter | Faster by |\n|---|---|---|---|---|")
    short = []
    for name, text in (WITH_A_PEER | ALONE).items():
        times, answers = timed(text, ["distribution", *["peer"] * (name in WITH_A_PEER)], runs)
        ours, mean, beside = times[0], answers[0].mean, " | "
        if name in WITH_A_PEER:
            theirs, same = times[1], answers[1]
            if same != mean:
                raise SystemExit(f"{name}: the interpreter gives {same}, and diceexpr {mean}.")
            beside = f"{theirs:.2f} s | {theirs / ours:.0f}x"
            short += [name] if theirs < TARGET * ours else []
        print(f"| {name} | {float(mean):.5g} | {ours:.2f} s | {beside} |")
    if short:
        raise SystemExit(f"Short of {TARGET}x: {', '.join(short)}")


if __name__ == "__main__":
    main()
