"""Finding the rolls in running text. What each one means is for `rulebook` to say."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from diceexpr_plugins._rules.printed import SUM, plain
from diceexpr_plugins._rules.spelt_dice import NUMBER, Respelt, value_of

# A verb such as `use` may be about something else, as in `and use the higher modifier`.
_SELECTION = (
    r",? (?:and |then )?(?:(?P<drops>drop|discard|ignor|remov)|keep"
    r"|(?P<vague>tak|us|add|record|total|sum|choos|pick))(?:e|[mp]?ing)? (?:up |together )?"
    rf"(?:the )?(?:(?:total|sum) of the )?(?:(?P<first>{NUMBER}) )?"
    rf"(?P<end>(?:low|high)e(?:st|r)|best|worst)\b(?: (?P<amount>{NUMBER}))?"
    r"(?(vague)(?= (?:rolls?|results?|dic?e|numbers?|of the|and|to|as)\b|(?! \w)))"
)
_TYPE = (
    r"(?i:acid|bleed|bludgeoning|chaotic|cold|electricity|energy|evil|fire|force|good|lawful"
    r"|lightning|mental|necrotic|negative|nonlethal|persistent|piercing|poison|positive|precision"
    r"|psychic|radiant|slashing|sonic|spirit|splash|thunder|vitality|void)\b"
)
_TYPES = rf"{_TYPE}(?:(?:,? or |, | ){_TYPE}){{0,5}}"
_DAMAGE = (
    rf" (?:points? of )?(?:(?P<type>{_TYPES})(?: damage\b)?"
    r"|(?:(?!(?:plus|and|or|if|to|the|of|for|it|its|takes?)\b)[^\W\d]++ ){0,2}damage\b)"
)
_AVERAGE = r"(?<![-−–+\w.,/])(?P<average>[0-9][0-9,]{0,8}+)(?<!,) ?\( ?"
_PART = (
    rf"(?:{_AVERAGE}(?P<averaged>{SUM}(?: plus {SUM})?)(?: (?P<inner>{_TYPE}))? ?\)"
    rf"|(?P<open>\()??(?P<sum>{SUM})(?:{_SELECTION})?(?(open)\))"
    rf"|(?<![-−–+\w.,/])(?P<flat>[0-9]{{1,4}})(?= (?:{_TYPE}|damage)))(?P<damage>{_DAMAGE})?"
)
_BONUS = r"[-−–+] ?[0-9]{1,2}+"
_NEXT_PART = re.compile(rf",? (?P<joiner>plus|\+|and) (?:an? (?:extra|additional) )?{_PART}")
_ROLL = re.compile(
    r"https?://\S++"
    rf"|(?<![\w)])(?P<to_hit>{_BONUS}) to[- ]hit\b(?! (?:points|rolls?|and damage))"
    rf"|Attack(?: [Rr]oll)?: ?(?P<attack>{_BONUS})(?:(?<![0-9]{{3}}) to hit\b|(?![dD][0-9]))"
    r"|\b(?:Melee|Ranged)\b:? (?:Strike )?(?:\[[^\]]{0,20}\] ?|`?pf2:.`? |[^\w\s+]+ ?|[1A] )?"
    rf"(?P<weapon>(?:\+[1-4] )?[^\W\d](?:[^\W\d]|[ '\u2019-]){{0,50}}?) (?P<strike>{_BONUS})"
    r"(?=(?:/[-−–+][0-9]+)*(?: ?[\[(][^\])]{0,200}[\])]){0,2}[,;]? (?:Damage|Effect)\b)"
    rf"|(?=[0-9(dD]){_PART}"
)
# The name of a game or of a kind of test, or an old-school save such as D12 W13.
_NO_ROLL = re.compile(r"[dD]20 (?:[Ss]ystem|[Tt]est|Modern|SRD)|D[0-9]+,? W[0-9]")
_MODIFIES = re.compile(r"\b(?:gain|get|grant|receive|suffer|take)s? (?:an? )?$|\bat $")
_CONDITION = re.compile(
    r",? \(?(?:(?:only )?if|when(?:ever)?|while|unless|against|vs|versus|per|for (?:each|every)"
    r"|on (?:a )?crit\w*|on an? (?:natural |roll of )?[0-9]+|with|as long as|provided|once|during"
    r"|in(?! an? [0-9]| th(?:e|at) area)|(?:[\w-]+ ){0,3}(?i:only)(?=\))"
    r"|to(?! (?:the|each|all|every|it|that|you|a target)\b))\b|/[a-z]"
)
# These put off a part of a hit. Elsewhere, as in a poison or an aura, they are on the whole sum.
_LATER = re.compile(r",? (?:at the (?:start|end|beginning)|each|every|after|until|for [0-9])\b")
# `At levels 5 (2d6)` has the form of an average, so the words around one must say that it is.
_BEFORE_AVERAGE = re.compile(
    r"\b(?:hit points|hp|hit|damage|failure|plus|extra|additional|by|for|equal to"
    r"|(?:tak|los)(?:es?|ing)|(?:deal|(?:re)?gain|heal)(?:s|ing)?)[:.]? $"
    r"|\b(?:hit points [0-9]+ \([^()]*\)|damage),? or $",
    re.I,
)
_AFTER_AVERAGE = re.compile(r" (?:temporary )?(?:hit points?|hp)\b", re.I)
_LEVEL = re.compile(r"\blevels? $", re.I)
NEARBY = 160
"""How many characters before or after a roll can bear on it."""


class Average(NamedTuple):
    offset: int
    printed: int
    roll: str


class Phrase(NamedTuple):
    """A roll, from `start` to `end`. `text` is that with only its dice and types of damage."""

    start: int
    end: int
    text: str
    what: str = ""
    """What is rolled, if its form says: `to hit`, `fire damage`."""
    weapon: str = ""
    averages: tuple[Average, ...] = ()


def phrases_in(text: str, column: str = "") -> Iterator[Phrase]:
    """Yield each roll. `column` is the heading over the text, if it is a cell of a table."""
    respelt = Respelt(text)
    for phrase in _phrases_in(respelt.text, column):
        start, end = map(respelt.printed_at, phrase[:2])
        averages = (a._replace(offset=respelt.printed_at(a.offset)) for a in phrase.averages)
        yield phrase._replace(start=start, end=end, averages=tuple(averages))


def _phrases_in(text: str, column: str) -> Iterator[Phrase]:
    position = 0
    while found := _ROLL.search(text, position):
        position = found.end()
        before = text[max(found.start() - NEARBY, 0) : found.start()]
        if kind := next((each for each in ("to_hit", "attack", "strike") if found[each]), None):
            if not _MODIFIES.search(before):
                roll = f"{found[kind].replace(' ', '')} to hit"
                yield Phrase(found.start(kind), position, roll, "to hit", found["weapon"] or "")
        elif _dice(found) or found["flat"]:
            parts = _joined(found, before)
            position = parts[-1].end()
            if any(map(_dice, parts)) and _is_roll(found, before):
                yield _phrase(parts, before or f"{column} ")


def _dice(part: re.Match[str]) -> str:
    if not part["end"]:
        return part["averaged"] or part["sum"] or ""
    verb, amount = "drop" if part["drops"] else "keep", part["first"] or part["amount"] or "1"
    return f"{part['sum']} {verb} {part['end']} {value_of(amount)}"


def _is_roll(found: re.Match[str], before: str) -> bool:
    if _NO_ROLL.match(found.string, found.start()):
        return False
    # Room D4 is no die.
    return found[0][0] != "D" or bool(re.search(r"(?i)(?:^|\(|\broll(?:s|ing)? (?:a )?)$", before))


def _joined(first: re.Match[str], before: str) -> list[re.Match[str]]:
    """Return the parts of some damage that `plus` joins, up to one that has a condition."""
    parts, text = [first], first.string
    is_alternative, is_hit = before.endswith(" or "), before.endswith("Hit: ")
    while part := _NEXT_PART.match(text, parts[-1].end()):
        is_damage = part["damage"] or not re.match(r" ?\w", text[part.end() : part.end() + 2])
        # Pathfinder lists `plus 1d6 fire and 1d6 evil`. Elsewhere, `and` may bring another roll.
        if part["joiner"] == "and" and not (parts[1:] and part[0].endswith(part["type"] or "\n")):
            break
        # After `or`, a condition is on the whole of the alternative.
        if not is_damage or (_CONDITION.match(text, part.end()) and not is_alternative):
            break
        if is_hit and _LATER.match(text, part.end()):
            break
        parts.append(part)
    return parts


def _phrase(parts: list[re.Match[str]], before: str) -> Phrase:
    first, last = parts[0], parts[-1]
    kinds = [" ".join((part["type"] or part["inner"] or "").lower().split()) for part in parts]
    texts = [
        f"{plain(_dice(part) or part['flat'])} {'' if re.search(',| or ', kind) else kind}".strip()
        for part, kind in zip(parts, kinds, strict=True)
    ]
    what = ""
    if any(part["damage"] for part in parts):
        named = " plus ".join(dict.fromkeys(filter(None, kinds)))
        what = f"{named} damage" if named else (last["damage"] or " damage").strip()
    is_said = (
        what or _BEFORE_AVERAGE.search(before) or _AFTER_AVERAGE.match(last.string, last.end())
    )
    averages = tuple(
        Average(part.start("average"), int(part["average"].replace(",", "")), plain(_dice(part)))
        for part in parts
        if part["average"] and is_said and not _LEVEL.search(before)
    )
    return Phrase(first.start(), last.end(), " plus ".join(texts), what, averages=averages)
