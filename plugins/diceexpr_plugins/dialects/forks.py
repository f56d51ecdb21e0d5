"""Spellings that have more than one sense, and how to write each so that it has no other."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

import diceexpr as dx
from diceexpr_plugins.dialects.edits import Change
from diceexpr_plugins.dialects.idioms import ADVANTAGE, REACH, Found
from diceexpr_plugins.dialects.pasted import DICE, HELD, Pasted
from diceexpr_plugins.dialects.senses import Fork, Sense, SensesOf, Whose

OURS, BOOKS, GUESS = Whose
_SIGN = "[-−–+]"
_WHOLE = r"[0-9]{1,3}+(?:,[0-9]{3}){1,3}+(?![0-9])|[0-9]{1,12}+(?![0-9])"
_WORDS = r"(?:[^\W\d]|[\s,.'])"
_END = r"[\s.]*+$"
_TERM = rf"(?:{DICE}(?:[kd][hl][0-9]*+|!)?|[0-9]++|\([0-9]++\.\.[0-9]++\))"
_SUM = rf"{_TERM}(?: ?[-−–+*×] ?{_TERM})*+"
_RANGE = "[0-9]++[-–][0-9]++"
_BONUS = rf"(?P<bonus>{_SIGN} ?[0-9]++)"
_OPERAND = rf"(?:(?=[0-9]|{DICE})[\w!%{HELD}]++|\({_SUM}\){HELD}*+)"
_ROLL = rf"{_OPERAND}(?: ?(?:[-−–+*×]|//?) ?{_OPERAND})*+"
_JOINT = rf"(?: (?:or|and|vs\.?|versus) |, (?={DICE}))"
_WORK_FOR_RANGE = 200_000

FORKS: list[Fork] = []
"""Those of a whole line come first. Each sense goes on through the forks after its own."""


def _fork(pattern: str, *, is_in_programs: bool = False) -> Callable[[SensesOf], SensesOf]:
    def listed(senses_of: SensesOf) -> SensesOf:
        FORKS.append(Fork(pattern, senses_of, is_in_programs))
        return senses_of

    return listed


def _around(span: tuple[int, int]) -> list[Change]:
    return [(span[0], span[0], "("), (span[1], span[1], ")")]


def _only(found: Found, span: tuple[int, int], before: str = "") -> list[Change]:
    """Return the changes that leave one part of a roll."""
    start = len(found.string) - len(found.string.lstrip())
    return [(start, span[0], before), (span[1], len(found.string), "")]


def _instead(found: Found, roll: str) -> list[Change]:
    return _only(found, (found.end(), found.end()), roll)


def _has_dice(text: str) -> bool:
    return bool(re.search(rf"{DICE}|d[({{]", text, re.I))


def _is_titled(pasted: Pasted, pattern: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})\W*+$", pasted.engine.title or "", re.I))


@_fork(r"^\s*+(?P<mark>[-–] ++)")
def _item(pasted: Pasted, found: Found) -> Iterator[Sense]:
    """`- 1d6`"""
    if _has_dice(found.string) and not pasted.engine.title:
        yield Sense("an item in a list", BOOKS, [(*found.span("mark"), "")])
        if re.match(rf"{DICE}|[0-9(]|\w++\(", found.string[found.end() :], re.I):
            yield Sense("a negative roll", OURS, [(*found.span("mark"), "-")])


@_fork(rf"^\s*+(?P<chance>(?P<percent>[0-9]{{1,2}}+)% )(?={DICE})")
def _percent(_: Pasted, found: Found) -> Iterator[Sense]:
    """`25% 1d6 gems`, from a table of treasure."""
    chance = found.span("chance")
    test = f"(1d100 <= {found['percent']}) * ("
    end = len(found.string.rstrip(" ."))
    yield Sense("that chance of the roll", GUESS, [(*chance, test), (end, end, ")")])
    yield Sense("the roll alone", GUESS, [(*chance, "")])
    yield Sense("a remainder", OURS, [(*chance, f"{found['percent']} % ")])


@_fork(r"(?<![\w.,])[1-9][0-9]{0,2}+\.[0-9]00(?:\.000)*+(?![0-9])")
def _dotted(_: Pasted, found: Found) -> Iterator[Sense]:
    """`1d6 × 1.000`, as much of Europe prints a thousand."""
    if _has_dice(found.string):
        yield Sense("thousands", GUESS, [(*found.span(), found[0].replace(".", ""))])
        if found[0].count(".") == 1:
            yield Sense("a decimal", OURS, [(*found.span(), found[0].rstrip("0").rstrip("."))])


@_fork(
    rf"^{_WORDS}*+(?:(?<=d)20|1d20)? *+{_BONUS}(?: melee| ranged)? "
    rf"\((?P<damage>{DICE}[^()]*+)\)"
)
def _attack_and_damage(_: Pasted, found: Found) -> Iterator[Sense]:
    """`bite +7 (2d6)`"""
    yield Sense("the attack", GUESS, _instead(found, f"1d20{found['bonus'].replace(' ', '')}"))
    yield Sense("the damage", GUESS, _only(found, found.span("damage")))


@_fork(
    rf"^\s*+(?P<words>{_WORDS}{{0,80}}attack roll:?\s*+|){_BONUS}"
    rf"(?P<passive> \([0-9]++\)|)(?=(?: ?{_SIGN} ?[0-9]++)*+(?:{_END}|,? ?{REACH}| ?{ADVANTAGE}))"
)
def _bonus(pasted: Pasted, found: Found) -> Iterator[Sense]:
    """`Attack Roll: +9`, `Stealth: +4`, `Initiative: +2 (12)`"""
    start, end = found.span("bonus")
    rolled = [(found.start("words"), start, "1d20"), (*found.span("passive"), "")]
    if found["words"] or _is_titled(pasted, "attack roll|to hit"):
        yield Sense("a bonus to a d20", BOOKS, rolled)
    elif pasted.engine.title:
        yield Sense("a bonus to a d20", GUESS, rolled)
        number = [(start, start + 1, "")] if found["bonus"][0] == "+" else _around((start, end))
        yield Sense("the number alone", OURS, number)


@_fork(rf"^{_WORDS}*?(?P<first>(?={DICE}){_SUM}) \((?P<second>(?={DICE}){_SUM})\){_END}")
@_fork(rf"^{_WORDS}*?(?P<first>{_RANGE}) \((?P<second>{_RANGE})\){_END}")
def _second_roll(_: Pasted, found: Found) -> Iterator[Sense]:
    """`1d8 (1d10)`, `1-6 (2-12)`"""
    for part in ("first", "second"):
        yield Sense(f"the {part} roll", GUESS, _only(found, found.span(part)))


@_fork(rf"^\s*+\+[0-9]++(?:/{_SIGN}[0-9]++)++(?: to hit| melee| ranged)?{_END}")
def _several_attacks(_: Pasted, found: Found) -> Iterator[Sense]:
    """`+7/+2`"""
    for nth, bonus in enumerate(re.finditer(rf"{_SIGN}[0-9]++", found[0]), 1):
        yield Sense(f"attack {nth}", GUESS, _only(found, bonus.span(), "1d20"))


@_fork(
    r"^\s*+(?P<words>(?:hd|hit dice) ++|)(?P<dice>1/2|[0-9]{1,3}+)"
    rf"(?: ?{_SIGN} ?[0-9]++)?(?={_END})"
)
def _hit_dice(pasted: Pasted, found: Found) -> Iterator[Sense]:
    """`Hit Dice: 3+1`"""
    if found["words"] or _is_titled(pasted, "hit dice|hd"):
        dice = "1d4" if found["dice"] == "1/2" else f"{found['dice']}d8"
        yield Sense("hit points on d8s", GUESS, [(found.start("words"), found.end("dice"), dice)])
        if not found["words"]:
            yield Sense("the number alone", OURS, _around((found.start("dice"), found.end())))


@_fork(
    r"(?:(?P<recharge>\brecharge )|(?<![-−–+*×/\w]))(?P<low>[0-9]{1,4}+)[-−–](?P<high>[0-9]{1,4}+)"
    rf"(?: (?:in |on (?:an? )?1?d)(?P<sides>[0-9]{{1,3}}+)\b| ?\((?={DICE})(?P<dice>{_SUM})\))?"
)
def _faces(pasted: Pasted, found: Found) -> Iterator[Sense]:
    """`1-2 on 1d6`, `Recharge 5-6`, `1-2 (1d6)`; or `2-12 (2d6)`, which says one thing twice."""
    low, high, dice = int(found["low"]), int(found["high"]), found["dice"]
    if dice:
        with suppress(dx.DiceError):
            moments = pasted.engine.limited(work=_WORK_FOR_RANGE).moments(dice)
            if (moments.min, moments.max) == (low, high):
                changes = [
                    (found.start(), found.start("dice"), ""),
                    (found.end("dice"), found.end(), ""),
                ]
                yield Sense("a range with its dice", BOOKS, changes)
                return
    die = re.fullmatch("1?d([0-9]{1,3})", dice or "", re.I)
    is_recharge = found["recharge"] or _is_titled(pasted, "recharge")
    sides = int(found["sides"] or (die[1] if die else 6 if is_recharge else 0))
    if 1 <= low < high <= sides:
        test = f"1d{sides} <= {high}" if low == 1 else f"1d{sides} >= {low}"
        if low > 1 and high < sides:
            test = f"let x = 1d{sides} in x >= {low} and x <= {high}"
        yield Sense("the chance of those faces", GUESS, _instead(found, test))
    if dice:
        yield Sense("the roll in brackets", GUESS, _only(found, found.span("dice")))
        yield Sense("the range", GUESS, _only(found, (found.start("low"), found.end("high"))))


@_fork(
    rf"(?<![-−–+*×] )(?<![-−–+*×\w.,])(?P<low>{_WHOLE})(?P<dash> ?[-\u2010-\u2015−] ?| to )"
    rf"(?P<high>{_WHOLE})(?![dw][0-9]|\.[0-9])"
    r"(?=(?P<unit> ++(?!(?:plus|minus|and|or)\b)[^\W\d]{2})?)"
)
def _range(pasted: Pasted, found: Found) -> Iterator[Sense]:
    """`2-12`, `30-300 orcs`. Among dice or with spaces, it is arithmetic."""
    low, high = (int(found[end].replace(",", "")) for end in ("low", "high"))
    high = 100 if found["high"] == "00" else high
    text, dash, has_unit = found.string, found["dash"], found["unit"] is not None
    has_words = has_unit or re.match(rf"\s*+[^\W\d]{_WORDS}*+\(?$", text[: found.start()])
    is_printed = has_words or pasted.engine.title or dash == "–"
    is_alone = re.match(rf"\) ?\*|\)?(?:{_END}| ?[/x×,(]| or )", text[found.end() :], re.I)
    if low >= high or not (is_printed or (is_alone and dash != " - ")):
        return
    if not has_unit and (_has_dice(text) or re.search(r"\w\(", text)):
        return
    is_whole = text.strip() == found[0]
    with suppress(dx.DiceError):
        trial = pasted.engine.limited(work=_WORK_FOR_RANGE)
        dice = next(trial.transform(f"{low}..{high}", "range-fit", rulebook=True)).expr
        is_term = isinstance(dice, dx.Dice) or not re.search("[x×*]", text[found.end() :][:3])
        spelt = str(dice) if is_term else f"({dice})"
        yield Sense("the dice that range-fit finds", GUESS, [(*found.span(), spelt)])
    die = f"{low}..{high}" if is_whole else f"({low}..{high})"
    yield Sense("one fair die", GUESS, [(*found.span(), die)])
    if "to" not in dash:
        difference = f"{low}+(-{high})" if has_words or pasted.engine.title else f"{low} - {high}"
        yield Sense("a subtraction", OURS, [(*found.span(), difference)])


@_fork(rf"(?:^\s*+|(?<!\w)\()(?P<rolls>{_ROLL}(?:{_JOINT}{_ROLL})++)(?={_END}|\))")
def _choice(_: Pasted, found: Found) -> Iterator[Sense]:
    """`2d6 or 1d12`, `2d6 and 1d4`, `2d6 vs 1d12`"""
    joints = list(re.compile(_JOINT, re.I).finditer(found.string, *found.span("rolls")))
    starts = [found.start("rolls"), *(joint.end() for joint in joints)]
    ends = [*(joint.start() for joint in joints), found.end("rolls")]
    words = {joint[0].strip().lower()[0] for joint in joints}
    if not _has_dice(found[0]):
        return
    if words == {"v"}:
        if _has_dice(found.string[starts[-1] :]):
            yield Sense("the rolls side by side", GUESS, [(*j.span(), "; ") for j in joints])
        yield Sense("the chance to meet or beat it", GUESS, [(*j.span(), " >= ") for j in joints])
        return
    if words <= {"a", ","}:
        yield Sense("their sum", GUESS, [(*joint.span(), " + ") for joint in joints])
    for start, end in zip(starts, ends, strict=True):
        yield Sense("one alone", GUESS, [(starts[0], start, ""), (end, ends[-1], "")])
    if "," not in words:
        yield Sense("a test that gives 1 or 0", OURS, [(end, end, " != 0") for end in ends])


@_fork(rf"^{_WORDS}*?(?P<rolls>{_SUM}(?: ?/ ?{_SUM})++){_WORDS}*+$")
def _slashes(pasted: Pasted, found: Found) -> Iterator[Sense]:
    """`1d4/1d4/1d6`. A bare `1d6/1d4` is a division."""
    parts = list(re.compile(_SUM, re.I).finditer(found.string, *found.span("rolls")))
    is_division = len(parts) == 2 and all(re.fullmatch(_TERM, part[0], re.I) for part in parts)
    if is_division and not pasted.engine.title and found.string.strip() == found["rolls"]:
        return
    divisors = [re.compile(_TERM, re.I).match(found.string, part.start()) for part in parts[1:]]
    if any(divisor and not divisor[0].isdigit() for divisor in divisors):
        slashes = (slash.span() for slash in re.finditer("/", found.string))
        yield Sense("all the attacks added", GUESS, [(*span, "+") for span in slashes])
        for part in parts:
            yield Sense("one alone", GUESS, _only(found, part.span()))
        yield Sense("a division", OURS, [c for d in divisors if d for c in _around(d.span())])


@_fork(
    r"^\s*+(?P<command>[!/](?:rr|multiroll) ++|)(?P<times>[0-9]{1,4}+)"
    rf"(?P<mark> ?[x×] ?|#| (?={DICE}))(?=[0-9(]|[dw][0-9%]|\w++\(|(?<= )\w)"
)
def _repeats(pasted: Pasted, found: Found) -> Iterator[Sense]:
    """`20x 1d20+4`, and the chats' `6#4d6`, `!rr 6 4d6` and `/r 6 4d6`."""
    start, end = found.end(), len(found.string.rstrip(" ."))
    is_times = found["mark"].strip().lower() in ("x", "×")
    if not found["mark"].strip() and not (found["command"] or pasted.text[: pasted.start].strip()):
        return
    named = re.compile(rf"([a-z]++) (?=\({DICE})", re.I).match(found.string, start)
    if named and named[1].lower() not in {
        *pasted.engine.provided("function"),
        *pasted.engine.names,
    }:
        start = named.end()  # The name of an attack, as in 2 × claw (1d4).
    if _has_dice(found.string[start:]) or re.match(r"\w++\(", found.string[start:]):
        head = (found.start("command"), start, f"repeat({found['times']}, ")
        yield Sense("so many rolls added", GUESS, [head, (end, end, ")")])
        if is_times:
            yield Sense("a product", OURS, [(found.start("mark"), start, "*")])
        else:
            yield Sense("one of them", GUESS, [(found.start("command"), start, "")])


@_fork(
    rf"^\s*+(?P<roll>{DICE}(?:[kd][hl]?[0-9]*+| (?:drop|keep)[a-z 0-9]{{1,30}}?)|\w++\([^()]*+\))"
    rf"(?P<mark> ?[x×] ?)(?P<times>[2-9]){_END}"
)
def _repeats_after(_: Pasted, found: Found) -> Iterator[Sense]:
    """`4d6kh3 x6`, `attack(7) x 3`. Plain dice, as in `2d6 x 5`, are multiplied."""
    start, tail = found.start("roll"), (found.start("mark"), found.end("times"), ")")
    head = (start, start, f"repeat({found['times']}, ")
    yield Sense("so many rolls added", GUESS, [head, tail])
    yield Sense("a product", OURS, [(*found.span("mark"), "*")])


@_fork(
    rf"(?P<times> ?(?:(?<![^\W\d])x|[×*]) ?)(?P<factor>{_WHOLE})"
    rf"(?: \([0-9,]++\))?(?P<unit>{_WORDS}*+)$"
)
def _multiplier(_: Pasted, found: Found) -> Iterator[Sense]:
    """`1d4+1 × 10`. A book multiplies all of a sum, and arithmetic only its last term."""
    before = found.string[: found.start()]
    outside = re.sub(r"\([^()]*+\)", lambda inner: "0" * len(inner[0]), before)
    first = re.search(rf"{DICE}|[0-9]", outside, re.I)
    if not (first and _has_dice(before)) or re.search(r"[*×/<>=({]|[0-9 ]x|, ?$|crit", outside):
        return
    signs = list(re.compile(rf" ?(?:{_SIGN}|\bplus\b) ?").finditer(outside, first.end()))
    if not signs:
        return
    last = outside[signs[-1].end() :]
    is_tight = " " not in found["times"]
    is_typed = "*" in found["times"] and (
        is_tight or not re.search(r" [^\W\d]{2}", last + found["unit"])
    )
    # A star or the spacing shows arithmetic, but nobody would write `1*10 feet` for 10 feet.
    is_arithmetic = is_typed or (is_tight and " " in signs[-1][0])
    is_number = last.strip().isdigit() and "(" not in before
    if is_arithmetic and not (is_number and re.search(r"[^\W\d]{2}", found["unit"])):
        return
    factor = (*found.span("factor"), found["factor"].replace(",", ""))
    whose = BOOKS if is_number and not is_arithmetic else GUESS
    yield Sense("a multiple of the whole sum", whose, _around((first.start(), found.start())))
    term = _around((signs[-1].end(), found.end("factor")))
    yield Sense("a multiple of its last term", OURS, [factor, *term])


@_fork(rf"^\s*+[^\W\d]{_WORDS}*+(?<= )\((?P<dice>d[0-9]++(?: ?\+ ?d[0-9]++)++)\){_END}")
def _best_of(_: Pasted, found: Found) -> Iterator[Sense]:
    """Cairn's `claws (d6+d6)` rolls both, and keeps the higher."""
    dice = found["dice"]
    yield Sense("the highest die", GUESS, _instead(found, f"max({dice.replace('+', ',')})"))
    yield Sense("their sum", GUESS, _only(found, found.span("dice")))


@_fork(r"(?<![\w)])(?P<count>[0-9]*+)[dw](?P<sides>6{2,4}|88)(?![0-9])", is_in_programs=True)
def _digits(_: Pasted, found: Found) -> Iterator[Sense]:
    """`d66`"""
    sides, count = found["sides"], found["count"] or "1"
    places = "+".join(f"1d{sides[0]}*{10**nth}" for nth in range(len(sides) - 1, 0, -1))
    digits = f"{places}+1d{sides[0]}"
    if count != "1" or found.string[found.end() :][:1].isalpha():
        digits = f"repeat({count}, {digits})"
    elif found.string.strip() != found[0]:
        digits = f"({digits})"
    yield Sense("a die for each digit", BOOKS, [(*found.span(), digits)])
    yield Sense("one large die", OURS, [(*found.span("sides"), f"{{1..{sides}}}")])


@_fork(r"(?<![\w)])(?P<die>1?d[0-9]++|2d20k[hl]1?)cs(?P<test>[<>=]*+[0-9]++)(?!\w)")
def _highlight(_: Pasted, found: Found) -> Iterator[Sense]:
    """`1d20cs>19`"""
    yield Sense("Roll20's highlight of a critical", GUESS, [(found.end("die"), found.end(), "")])
    count = f"count({found['die']}, {found['test']})"
    yield Sense("Foundry's count of successes", OURS, [(*found.span(), count)])


@_fork(
    r"(?<![\w)])(?P<dice>[0-9]*+d(?P<sides>[0-9]{1,9}+)!!?p?)(?P<operator>>=?)"
    r"(?P<face>[0-9]{1,9}+)(?!\w)"
)
def _idle_explosion(_: Pasted, found: Found) -> Iterator[Sense]:
    """`d6!>=10` can never explode, and in our own notation `d6!>5` is only `d6!`."""
    sides, face = int(found["sides"]), int(found["face"])
    test, is_strict = f"{found['operator']} {face}", found["operator"] == ">"
    if is_strict and sides - 1 <= face <= sides:
        yield Sense("Roll20's explosion", GUESS, [(*found.span("operator"), ">=")])
    if is_strict and face == sides - 1:
        yield Sense("the top face alone", OURS, [(found.end("dice"), found.end(), "")])
    elif face + is_strict > sides:
        yield Sense("a test of the total", GUESS, [(found.end("dice"), found.end(), f" {test}")])
        if "!!" in found["dice"]:
            count = f"count({found['dice']}, {test.replace(' ', '')})"
            yield Sense("a count of successes", GUESS, [(*found.span(), count)])
