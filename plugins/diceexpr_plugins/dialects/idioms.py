"""The turns of phrase that `rulebook` understands. Anything else is a label, or is refused."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import floor

import diceexpr as dx
from diceexpr.helpers import exact_text
from diceexpr_plugins.dialects.edits import Change
from diceexpr_plugins.dialects.pasted import DICE, Pasted, shown

Found = re.Match[str]

_DISTANCE = r"(?:reach|range) [0-9]++(?:/[0-9]++)? ?(?:ft\b\.?|feet)"
REACH = rf"{_DISTANCE}(?: or {_DISTANCE})?(?:, one (?:target|creature)\b)?"
ADVANTAGE = (
    r"(?:, ?)?(?P<open>\()?\b(?:(?:with|at|mit|avec|co[mn]) |w/ ?)?"
    r"(?:(?P<dis>dis(?:adv(?:antage)?)?"
    r"|nachteil|désavantage|desventaja|desvantagem|svantaggio)"
    r"|adv(?:antage)?|vorteil|avantage|ventaja|vantagem|vantaggio)(?![(\w])(?(open)\))"
)
# What a hit does besides damage. Any other word after `plus` may stand for a number.
_RIDERS = (
    "grab|knockdown|push|pull|trip|attach|constrict|rend|swallow whole|poison|venom|disease|fever"
    "|rot|curse|drain|paralysis|petrification|stun|slow|sleep|fear"
)
_SUM = rf"\s*+{DICE}(?:[-−–+×*x,\s0-9]|{DICE}|plus)*+"
_NUMBER = r"(?<![\w.,])[0-9][0-9,]{0,12}+"
_UNIT = r"(?:hp|hit points|damage)"
_SMALL = ("one", "two", "three", "four", "five", "six")
_AMOUNT = rf"(?:[0-9]{{1,9}}+|{'|'.join(_SMALL)})\b"
_END = r"(?:(?P<low>low(?:est|er)?|worst|smallest)|high(?:est|er)?|best|largest)\b"
_MULTIPLIER = r"[×x][2-6]"
_THREAT = rf"(?:1[1-9][-−–]20(?:\s*+/\s*+{_MULTIPLIER})?|(?:20/)?{_MULTIPLIER})(?![\w.,]\w|\w)"
_WORK_FOR_AVERAGE = 50_000


def changes(pasted: Pasted, text: str) -> Iterator[Change]:
    """Yield what each idiom stands for. `text` is the roll, with all else blanked."""
    for pattern, meaning in _IDIOMS:
        for found in list(re.finditer(pattern, text, re.I)):
            for start, end, native in meaning(pasted, found):
                text = text[:start] + " " * (end - start) + text[end:]
                pasted.engine.budget.spend(len(text) // 20)
                yield start, end, native


def _chance(pasted: Pasted, found: Found) -> Iterator[Change]:
    test = f"1d{found['sides'] or 100} <= {found['ways']}"
    pasted.note(f"'{shown(found['idiom'])}' is read as {shown(test)}.")
    yield *found.span("idiom"), test


def _attack_bonus(pasted: Pasted, found: Found) -> Iterator[Change]:
    pasted.note(
        f"'{shown(found['idiom'])}' is read as 1d20{shown(found['bonus'].replace(' ', ''))}."
    )
    yield *found.span("sign"), f"1d20{found['sign']}"


def _average(pasted: Pasted, found: Found) -> Iterator[Change]:
    """Leave out a printed average, and note one that is not the mean rounded down."""
    printed, roll = int(found["average"].replace(",", "")), found["roll"].strip()
    mean = None
    with suppress(dx.DiceError):
        mean = pasted.engine.limited(work=_WORK_FOR_AVERAGE).moments(roll).mean
    if mean is None or printed != floor(mean):
        if found.string.startswith("(", found.end("average")):
            return  # 2(1d6) is more likely a product.
        actual = "cannot be checked" if mean is None else f"is {exact_text(mean)}"
        pasted.note(
            f"{printed} is taken for a printed average and left out, but the mean of "
            f"{shown(roll)} {actual}."
        )
    yield *found.span("printed"), ""


def _critical(pasted: Pasted, found: Found) -> Iterator[Change]:
    is_name = found[0].lower().strip("/ ") in pasted.engine.names
    before = found.string[max(found.start() - 100, 0) : found.start()]
    if not is_name and re.search(DICE, before, re.I):
        what = "range" if re.search("[-−–]", found[0]) else "multiplier"
        pasted.note(
            f"{shown(found[0]).lstrip(', ')} is read as a critical {what}, and left out: "
            "this is the damage of an ordinary hit."
        )
        yield *found.span(), ""


def _selection(pasted: Pasted, found: Found) -> Iterator[Change]:
    amount = (found["before"] or found["after"] or "1").lower()
    amount = str(_SMALL.index(amount) + 1) if amount in _SMALL else amount
    drops = found["verb"].lower().startswith("d")
    if (found["before"] and found["after"]) or not (found["end"] or found["before"]):
        return
    before = found.string[max(found.start() - 100, 0) : found.start()]
    if re.search(rf"{DICE}[-−–+,&\s0-9]*+$", before, re.I):
        return  # In 1d6+1d8 keep highest, the choice is probably among all the dice.
    is_low = found["low"] or (drops and not found["end"])
    modifier = f"{'d' if drops else 'k'}{'l' if is_low else 'h'}{amount}"
    pasted.note(f"'{shown(found['idiom']).lstrip(', ')}' is read as {modifier}.")
    yield *found.span("idiom"), modifier


def _advantage(pasted: Pasted, found: Found) -> Iterator[Change]:
    text = found.string
    if found.re.search(text, found.end()) or found.re.search(text, 0, found.start()):
        return
    before = text[: found.start()].rstrip()
    is_argument = found[0].startswith(",") and before.count("(") > before.count(")")
    if is_argument or before.endswith((*"-−–+*×/<>=(,",)):
        return  # It is a name.
    better = "2d20kl1" if found["dis"] else "2d20kh1"
    twenties = list(re.finditer(r"(?<![0-9a-z)])[0-9]*+d20(?![0-9])[!a-z]?", text, re.I))
    bonus = re.match(_ATTACK_BONUS, text, re.I)
    if bonus and not twenties:
        yield bonus.start("sign"), bonus.end("sign"), better + bonus["sign"]
    elif len(twenties) == 1 and re.fullmatch("1?d20", twenties[0][0], re.I):
        yield *twenties[0].span(), better
    else:
        return
    pasted.note(f"'{shown(found[0]).strip(', ')}' makes the d20 {better}.")
    yield *found.span(), ""


def _dropped_die(pasted: Pasted, found: Found) -> Iterator[Change]:
    if found["end"].lower() not in pasted.engine.names:
        modifier = f"d{found['end'].lower()}{found['amount'] or 1}"
        pasted.note(f"'{shown(found['idiom'])}' is read as {modifier}.")
        yield *found.span("idiom"), modifier


def _aside(pasted: Pasted, found: Found) -> Iterator[Change]:
    pasted.note(f"'{shown(found[0]).strip(', .')}' is left out, with no effect on the roll.")
    yield *found.span(), ""


def _cut_short(pasted: Pasted, found: Found) -> Iterator[Change]:
    """Refuse a line that a page broke between `plus 7` and `(2d6)`."""
    start, end = found.span("plus")
    message = (
        f"'{shown(found['idiom'])}' may be an average whose dice are on the next line. "
        "Join the lines, or write + for a plain number."
    )
    offer = f"{pasted.typed[:start]} +{pasted.typed[end:]}"
    raise pasted.error(dx.AmbiguousError, message, found.start("idiom"), offer)


_ATTACK_BONUS = r"\s*+(?P<idiom>(?P<bonus>(?P<sign>[-−–+]) ?[0-9]++)\s++to[- ]hit\b)"
_IDIOMS: tuple[tuple[str, Callable[[Pasted, Found], Iterator[Change]]], ...] = (
    (
        r"^\s*+(?P<idiom>(?:an? )?(?P<ways>[0-9]{1,9})(?:[- ]++(?:in|out of)[- ]++"
        r"(?P<sides>[0-9]{1,9})\b(?: chance)?| ?% chance))(?=[^-+*/0-9]*+$)",
        _chance,
    ),
    (r"\bdamage(?P<plus>,? (?=(?P<idiom>plus [0-9]++)\s*+$)plus)", _cut_short),
    (ADVANTAGE, _advantage),
    (rf"^{_ATTACK_BONUS}", _attack_bonus),
    (
        rf"\s?(?:/ ?{_THREAT}|, ?(?:crit(?:ical)? )?{_THREAT}|\((?:crit(?:ical)? )?{_THREAT}\))",
        _critical,
    ),
    (
        rf"(?P<printed>(?P<average>{_NUMBER})(?: {_UNIT})?)\s*+\((?P<roll>{_SUM})\)",
        _average,
    ),
    (
        rf"(?P<roll>{DICE}(?:[-−–+×*x,\s0-9]|{DICE}){{0,60}}+)"
        rf"(?P<printed>\((?:(?:avg\.?|average|hp) )?"
        rf"(?P<average>{_NUMBER})(?: {_UNIT}| average)?\))",
        _average,
    ),
    (
        rf"{DICE}(?P<idiom>,? ++(?P<open>\()?(?:and )?(?P<verb>drop|discard|keep)"
        r"(?:p?ing)?(?: the)?"
        rf"(?: (?P<before>{_AMOUNT}))?(?: (?P<end>{_END}))?(?: (?P<after>{_AMOUNT}))?"
        r"(?: (?:dice|die|rolls?|results?)\b)?(?(open)\)))",
        _selection,
    ),
    (
        rf"(?=[2-9]|1[0-9]){DICE}(?P<idiom> ?[-−–] ?(?P<amount>[0-9]?)(?P<end>[lh]))(?![\w(])",
        _dropped_die,
    ),
    (rf"(?:, ?| ){REACH}", _aside),
    (
        rf"(?:, ?| )(?:plus|and) (?:(?!plus )[a-z]++ ){{0,2}}(?:{_RIDERS})\b(?=[\s.]*+$| plus)",
        _aside,
    ),
)
