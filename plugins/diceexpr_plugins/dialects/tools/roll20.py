"""Roll20: `>` and `<` include their number and count dice, and modifiers run in two phases."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import ClassVar

import diceexpr as dx
from diceexpr_plugins._rules.nodes import sum_of, unlabelled
from diceexpr_plugins.dialects.pasted import shown
from diceexpr_plugins.dialects.tools import arithmetic
from diceexpr_plugins.dialects.tools.reader import SELECTIONS, Reader
from diceexpr_plugins.dialects.tools.terms import Term, Test, rolls

_INLINE_ROLL = re.compile(r"\[\[(?:[^\[\]]|\[[^\[\]]*+\])++\]\]")
_BEFORE_ANSWER = r"\|(?:[^{}|,]*+,)?"  # An answer may have a label, as in `|Aid,2`.
_ANSWERS = rf"(?:{_BEFORE_ANSWER}[-+0-9. ]*+)*+\}}"
_FIRST_ANSWER = re.compile(_BEFORE_ANSWER + r" *+([-+]?[0-9]{1,20}(?:\.[0-9]{1,20})?) *+[|}]")
_REROLLS = {"r": "rr", "ro": "ro"}


class Roll20(Reader):
    name = "Roll20"
    special_dice: ClassVar[Mapping[str, tuple[str, int]]] = {"f": ("dF", -1), "%": ("d100", 1)}
    functions = ("floor", "ceil", "round", "abs")
    modifier = r"!!|!p?|ro?|[kd][hl]?|c[sf]|s[ad]?|f|mt?|(?=[<>=])"
    comment = Reader.comment + r"|\\|&\{tracker"

    def __init__(self, typed: str, engine: dx.Engine) -> None:
        super().__init__(typed, engine)
        self._dice: dict[int, dx.Expr] = {}  # The terms that a group of one can take apart.

    def number(self, literal: str = "[0-9]++") -> dx.Expr | None:
        start = self.position
        if self.take(r"\[\["):
            with self.nested():
                inner = self.expression()
            self.require("]]")
            if rolls(inner):
                self.unconfirmed("[[...]] is rolled first, and used as a number")
            return inner.at(self.typed, start)  # A copy, and so no longer one of `_dice`.
        if query := self.take(r"(\?\{[^{}|]++)" + _ANSWERS):
            name = self.parameter(query[1] + "}", start)
            self.note(f"{shown(query[0])} asks for a number, which is the parameter {shown(name)}.")
            first = _FIRST_ANSWER.search(query[0])
            return dx.Name(name, default=first and Fraction(first[1])).at(self.typed, start)
        return super().number(literal)

    def operand(self) -> dx.Expr:
        for pattern, construct in (
            (r"[0-9]*+t\[", "A rollable table"),
            (rf"\?\{{[^{{}}|]*+(?=\|)(?!{_ANSWERS})", "A query whose answers are not numbers"),
            (r"&\{template", "A roll template"),
            (r"%\{|#\w", "A call of a macro"),
        ):
            if self.sees(pattern):
                raise self.unsupported(construct, self.position)
        return super().operand()

    def raised(self, base: dx.Expr) -> dx.Expr:
        if not (found := self.take(r"\s*+\*\*")):
            return base
        with self.nested():
            exponent = self.signed()
        if re.fullmatch(r"[^()]*+", written := self.text[found.end() : self.position]) and (
            "**" in written
        ):
            message = "Tools group a chain of powers differently. Add brackets."
            raise self.error(dx.AmbiguousError, message, found.start())
        with self.applying(found.start()):
            return self.spelt(arithmetic.power(exponent), found.start(), _1=base, _2=exponent)

    def expected(self, what: str) -> dx.DiceError:
        if self.position == self.start and (inline := _INLINE_ROLL.findall(self.typed)):
            message = (
                f"Give one inline roll without the text around it, such as {shown(inline[0])}."
            )
            return self.error(dx.DiceSyntaxError, message, self.position, *inline)
        test = self.sees(r"([<>=]=?)\s*+([0-9]++)\s*+$")
        if not test or "end" not in what:
            return super().expected(what)
        total = self.text[self.start : self.position].strip()
        offer = f"{{{total},{int(test[2][:99]) + (-1 if '>' in test[1] else 1)}}}{test[1]}{test[2]}"
        message = (
            "In Roll20 a test touches dice or a group, and counts. "
            f"To test a total, put it in a group with a number that fails: {shown(offer)}."
        )
        return self.error(dx.DiceSyntaxError, message, self.position, offer)

    def group(self) -> dx.Expr:
        start = self.position
        self.require("{")
        members = self.members("}")
        if members[1:]:
            return self.modified(Term.of_totals(members), start)
        if not self.sees(self.modifier):
            return dx.Group(tuple(members)).at(self.typed, start)
        return self._group_of_one(members[0], start)

    def _group_of_one(self, member: dx.Expr, start: int) -> dx.Expr:
        """Read modifiers that act on the single dice inside a group."""
        terms = member.terms if isinstance(member, dx.Sum) else (member,)
        dice = [term for term in terms if id(unlabelled(term)) in self._dice]
        others = [term for term in terms if id(unlabelled(term)) not in self._dice]
        if any(id(node) in self._dice for term in others for node in term.walk()):
            raise self.unsupported("A group of one whose dice are not simply added", start)
        if not dice:
            return self.modified(Term.of_totals([member]), start)
        bonus = sum_of(others) if others else None
        return self.modified(Term.of_pools(dice), start, bonus, is_mixed=len(dice) > 1)

    def modified(
        self, term: Term, start: int, bonus: dx.Expr | None = None, *, is_mixed: bool = False
    ) -> dx.Expr:
        """Read modifiers. A `bonus` is added to each die that is counted, or else to the total."""
        landing: list[str] = []
        selections: list[tuple[str, int | str]] = []
        counts: dict[str, Test] = {}
        sets: int | str | None = None
        for word, at in self.modifiers():
            if word in SELECTIONS:
                if not (amount := self.number()):
                    self.unconfirmed(f"{word} with no number is read as {word}1")
                term, number = term.holding(amount or dx.Number(1))
                selections.append((SELECTIONS[word], number))
            elif word.startswith("m"):
                term, size = term.holding(self.number() or dx.Number(2))
                term, test = self.test(term)
                if word == "mt" and test:
                    raise self.unsupported("A count of matches with a compare point", at)
                sets = size if word == "mt" else sets
            elif word in ("", "f"):
                term, test = self.test(term)
                if not test:
                    raise self.expected("a compare point")
                if word in counts or (word == "f" and "" not in counts):
                    message = "A roll takes one test of success, and then one of failure: 6d8>6f1."
                    raise self.error(dx.DiceSyntaxError, message, at)
                counts[word] = test
            elif word in ("cs", "cf"):
                term, _ = self.test(term)
            elif not word.startswith("s"):
                if not term.die:
                    message = f"'{word}' must follow dice, and not a group."
                    raise self.error(dx.DiceSyntaxError, message, at)
                term, test = self.test(term)
                test = test or (Test("==", 1) if word in _REROLLS else None)
                landing.append(test.after(_REROLLS.get(word, word)) if test else word)
        self._note_order(landing, selections)
        term = term.then(*sorted(landing, key=lambda each: (each[0] == "!", each[:2] == "rr")))
        for action, number in selections:
            term = term.selected(action, number)
        if counts and (sets is not None or (bonus and is_mixed)):
            raise self.unsupported("A count of successes here", start)
        if counts:
            return self._successes(term, start, counts, bonus)
        tree = self._total(term, start, sets)
        if bonus and selections:
            self.unconfirmed("Numbers in a group of one are added after its dice are chosen")
        return (tree + bonus).at(self.typed, start) if bonus else tree

    def _total(self, term: Term, start: int, sets: int | str | None) -> dx.Expr:
        if sets is not None:
            self.unconfirmed("mt is read as the number of matching sets")
            has_yielded = "diceexpr_sets" in self.engine.provided("function")
            return self.tree(term, start, f"{'diceexpr_' * has_yielded}sets({term.pool}, {sets})")
        tree = self.tree(term, start)
        if term.die:
            self._dice[id(tree)] = tree
        return tree

    def _successes(
        self, term: Term, start: int, counts: Mapping[str, Test], bonus: dx.Expr | None
    ) -> dx.Expr:
        shift: int | str = 0
        if bonus:
            term, shift = term.holding(bonus)
        term, pool = term.named() if "f" in counts else (term, term.pool)
        counted = (f"count({pool}, {op}{_less(number, shift)})" for op, number in counts.values())
        return self.tree(term, start, "-".join(counted))

    def comparator(self, written: str) -> str:
        if written[1:]:
            self.unconfirmed(f"{written} is read as {written[0]}, which includes its number")
        return written[0] + "="

    def _note_order(self, landing: list[str], selections: list[tuple[str, int | str]]) -> None:
        kinds = {"!" if each[0] == "!" else each[:2] for each in landing}
        if "!" in kinds and len(kinds) > 1:
            self.unconfirmed("Every die, extra ones too, is rerolled before it can explode")
        if {"rr", "ro"} <= kinds:
            self.unconfirmed("ro is applied before r")
        if any(each.startswith("!p") for each in landing):
            self.unconfirmed("A penetrating die explodes on its face, before 1 is taken off")
        if selections[1:]:
            self.unconfirmed("Each keep or drop acts on the dice that the last one left")


def _less(number: int | str, shift: int | str) -> int | str:
    if isinstance(number, int) and isinstance(shift, int):
        return number - shift
    return f"{number}-{shift}" if shift else number
