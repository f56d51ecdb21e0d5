"""Throwing the dice that are printed inside a word, as in "2d4 skeletons"."""

import re

import diceexpr as dx
from diceexpr.helpers import exact_text
from diceexpr_plugins._rules.printed import SUM, plain
from diceexpr_plugins._rules.spelt_dice import Respelt
from diceexpr_plugins.roll.plan import plan_for
from diceexpr_plugins.roll.run import Run

# A printed average gives way to the throw. A die alone, as in "d8" or "Room D4", is a name.
_PRINTED = re.compile(rf"(?<![-+\w])[0-9]+ \((?P<averaged>{SUM})\)|(?!D|d[0-9]+$){SUM}")


def filled(word: str, run: Run) -> str:
    def thrown(found: re.Match[str]) -> str:
        try:
            tree = run.engine.parse(plain(found["averaged"] or found[0]), dialect="rulebook")
        except (dx.DiceSyntaxError, dx.AmbiguousError):
            return found[0]
        plan = plan_for(tree, run.budget)
        return exact_text(plan.roll(Run(run.engine, run.budget, run.source, plan.fewest_dice)))

    run.budget.spend(1 + len(word) // 8)
    return _PRINTED.sub(thrown, Respelt(word).text)
