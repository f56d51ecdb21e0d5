"""Foundry: modifiers run from left to right, and those that count leave each face as it was."""

from collections.abc import Mapping
from typing import ClassVar

import diceexpr as dx
from diceexpr_plugins.dialects.pasted import shown
from diceexpr_plugins.dialects.tools import scores
from diceexpr_plugins.dialects.tools.reader import SELECTIONS, Reader
from diceexpr_plugins.dialects.tools.scores import MINUS_FACE, Score
from diceexpr_plugins.dialects.tools.terms import Term, Test, UnsupportedError

_FOR_GROUPS = (*SELECTIONS, "cs", "cf")
_FOR_SPECIAL_DICE = (*_FOR_GROUPS, "r", "rr", "c")


class _Tally:
    """What each die of a term counts as. Later modifiers still see its face."""

    def __init__(self) -> None:
        self.scores: list[Score] = []
        self.clamps: list[tuple[str, int | str]] = []
        self.parity: int | None = None
        self._misses: list[Test] = []  # The dice that `cs` did not count.
        self._failures: list[Test] = []

    def count(self, word: str, test: Test) -> None:
        self.scores = [Score(None, 0), Score(test, 1)]
        self.parity = None
        if word == "cs" and self._failures:
            raise UnsupportedError("after failures were marked")
        if word == "cs":
            self._misses = [test.opposite]
        else:
            self._failures = [test]

    def deduct(self, value: int | str, test: Test | None) -> None:
        self._failures += [test] if test else self._misses
        self._add([Score(failure, value) for failure in self._failures])

    def clamp(self, bound: str, number: int | str) -> None:
        self.clamps.append((bound, number))
        self._add([Score(Test("<" if bound == "min" else ">", number), number)])

    def _add(self, added: list[Score]) -> None:
        if self.parity is not None:
            raise UnsupportedError("after even or odd")
        self.scores += added

    @property
    def only_clamps(self) -> bool:
        """Whether our own `min` and `max` say it all. Ours see what an earlier one made."""
        bounds = dict(self.clamps)
        if self.parity is not None or not len(bounds) == len(self.clamps) == len(self.scores):
            return False
        if any(score.test is None for score in self.scores):
            return False
        low, high = bounds.get("min"), bounds.get("max")
        return len(bounds) < 2 or (isinstance(low, int) and isinstance(high, int) and low <= high)

    def total(self, term: Term) -> tuple[Term, str]:
        if self.parity is not None:
            return term, scores.parity_count(term, self.parity)
        if not self.only_clamps:
            return scores.total(term, self.scores)
        for clamp in self.clamps:
            term = term.clamped(*clamp)
        return term, term.pool


class Foundry(Reader):
    name = "Foundry"
    special_dice: ClassVar[Mapping[str, tuple[str, int]]] = {
        "f": ("dF", -1),
        "c": ("d{0,1}", 0),
        "%": ("d100", 1),
    }
    functions = (
        *("floor", "ceil", "round", "trunc", "abs", "sign"),
        *("min", "max", "clamp", "clamped", "pow"),
    )
    modifier = r"even|odd|min|max|ms|c[sf]?|[ds]f|rr|ro(?!dd)|r|xo(?!dd)|x|[kd][hl]?"
    comment = "#"

    def remainder(self, left: dx.Expr, right: dx.Expr) -> str:
        self.unconfirmed("% is read as JavaScript's, with the sign of its left side")
        return super().remainder(left, right)

    def modified(self, term: Term, start: int) -> dx.Expr:
        tally, margin = _Tally(), None
        fewest = term.size or 0  # Explosions make the size uncertain, but never smaller.
        bare = ""  # The modifier before this one, if it had no number.
        for word, at in self.modifiers():
            self._check(word, at, term, bare)
            with self.applying(at):
                if word in SELECTIONS:
                    term, fewest = self._selected(term, SELECTIONS[word], fewest)
                elif word in ("min", "max"):
                    term, number = term.holding(self.required_number())
                    tally.clamp(word, number)
                elif word in ("even", "odd"):
                    tally.parity = int(word == "odd")
                elif word[0] in "rx":
                    term = self._rolled_again(term, word, tally)
                else:
                    term, test = self.test(term)
                    if word in ("df", "sf"):
                        tally.deduct(-1 if word == "df" else MINUS_FACE, test)
                    elif not test:
                        raise self.expected("a number")
                    elif word != "ms":
                        tally.count("cs" if word == "c" else word, test)
                if margin:
                    raise UnsupportedError("after ms")
            margin = test if word == "ms" else None
            bare = word if self.position == at + len(word) else ""
        term, total = tally.total(term)
        if margin:
            is_under = "<" in margin.operator
            total = f"{margin.number}-({total})" if is_under else f"({total})-{margin.number}"
        return self.tree(term, start, total)

    def _check(self, word: str, at: int, term: Term, bare: str) -> None:
        if word == "ro":
            offer = self.typed[: at + 1] + self.typed[at + 2 :]
            message = f"Foundry has no 'ro'. Its r rerolls once, so write {shown(offer)}."
            raise self.error(dx.DiceSyntaxError, message, at, offer)
        if not term.die and word not in _FOR_GROUPS:
            raise self.error(dx.DiceSyntaxError, f"'{word}' must follow dice, not a group.", at)
        if word == "c" and term.lowest:
            raise self.error(dx.DiceSyntaxError, "'c' must follow coins, as in 3dcc1.", at)
        if term.lowest < 1 and word not in _FOR_SPECIAL_DICE:
            message = f"Foundry skips '{word}' on Fate dice and coins. Leave it out."
            raise self.error(dx.DiceSyntaxError, message, at)
        if bare and self.sees("[0-9<>=@]"):
            message = (
                f"Foundry takes '{bare}{word}' for one word, and loses the number after it. "
                f"Give {bare} a number of its own, or put it last."
            )
            raise self.error(dx.AmbiguousError, message, at)

    def _selected(self, term: Term, action: str, fewest: int) -> tuple[Term, int]:
        """Return a term after a keep or a drop, and the fewest dice that it can then have."""
        term, amount = term.holding(self.number() or dx.Number(1))
        amount = f"max({amount}, 1)" if isinstance(amount, str) else amount or 1
        if action[0] == "k":
            kept = min(fewest, amount) if isinstance(amount, int) else 0
            return term.selected(action, amount), kept
        if isinstance(amount, int) and amount < fewest:
            return term.selected(action, amount), fewest - amount
        # Asked to drop all of the dice, Foundry drops none.
        if isinstance(amount, int) and term.size is not None and amount >= term.size:
            self.note("Foundry drops no dice when it is asked to drop them all.")
            return term, fewest
        term, pool = term.named()
        size = term.size or f"count({pool}, >={term.lowest})"
        return term.selected(action, f"{amount}*({amount} < {size})"), 0

    def _rolled_again(self, term: Term, word: str, tally: _Tally) -> Term:
        capped = self.take(r"[0-9]{1,9}+(?=[<>=])")
        term, test = self.test(term)
        if tally.scores or tally.parity is not None:
            raise UnsupportedError("whose new dice would skip the count, min or max before it")
        if word in ("r", "rr"):
            test = test or Test("==", 1)
            if capped and word == "r":
                return term.rerolled_at_most(int(capped[0]), test)
            if not capped:
                return term.rerolled([test], once=word == "r")
        elif not capped:
            return term.exploded([test] if test else [], once=word == "xo")
        elif word == "x" and test:
            return term.exploded_at_most(int(capped[0]), [test])
        raise UnsupportedError(f"a cap on {word} for a whole term")
