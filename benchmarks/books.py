"""Time a bestiary beside its own rolls as a list: python benchmarks/books.py"""

import time
from functools import partial
from random import Random

from markdown_it import MarkdownIt

import diceexpr as dx

PROSE = "It lurks among the reeds, and a creature that comes within 10 feet must make a save. " * 18
ROOMY = dx.Limits(length=10**7, work=10**9)


def bestiary(creatures):
    """Return a book with five rolls and 2 kB for each creature."""
    random = Random(0)

    def roll():
        count, sides = random.randint(1, 12), random.choice([4, 6, 8, 10, 12])
        bonus = random.randint(1, 9)
        return f"{count * (sides + 1) // 2 + bonus} ({count}d{sides} + {bonus})"

    def attack(name):
        to_hit = f"*Melee Weapon Attack:* +{random.randint(2, 14)} to hit, reach 5 ft., one target."
        return f"***{name}.*** {to_hit} *Hit:* {roll()} piercing damage."

    return "".join(
        f"## Beast {number}\n\n**Armor Class** 14\n\n**Hit Points** {roll()}\n\n"
        f"| STR | DEX | CON |\n|---|---|---|\n| 15 (+2) | 12 (+1) | 10 (+0) |\n\n"
        f"***Lurk.*** {PROSE}\n\n### Actions\n\n{attack('Bite')}\n\n{attack('Claw')}\n\n"
        for number in range(creatures)
    )


def answers(text, dialect):
    return list(dx.run(text, dialect=dialect, engine=dx.Engine(limits=ROOMY)))


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def main():
    answers(bestiary(1), "book")  # Imports are no part of either side.
    print("characters  rolls  book s  list s  parse s  book / (2 x list + parse)")
    for creatures in (250, 2500):
        text = bestiary(creatures)
        found, as_book = timed(partial(answers, text, "book"))
        rolls = "\n".join(str(each.expression) for each in found)
        _, as_list = timed(partial(answers, rolls, "native"))
        _, to_parse = timed(partial(MarkdownIt().enable("table").parse, text))
        print(
            f"{len(text):10,} {len(found):6,} {as_book:7.2f} {as_list:7.2f} {to_parse:8.2f}"
            f"  {as_book / (2 * as_list + to_parse):.2f}"
        )


if __name__ == "__main__":
    main()
