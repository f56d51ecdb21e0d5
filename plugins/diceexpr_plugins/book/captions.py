"""The words around a roll that say what it is for, and when it is rolled."""

import re

from diceexpr_plugins.book.passages import Passage
from diceexpr_plugins.book.phrases import NEARBY, Phrase

_CLAUSE = re.compile(r"[,;]?? ?\(?((?:[^.,;:!?()\[\]|—]|[.,](?=[0-9]))*+)")
_NEXT_CLAUSE = re.compile(
    r"(?:^| )(?:and|but|or|plus(?= [0-9]| an? ))\b.*| ?[-−–+]?\b[0-9]*d[0-9].*| [0-9]+ $"
)
_QUALIFIES = re.compile(
    r"(?:(?:only )?if|when|while|unless|against|vs|versus|per|for|on|at|each|every|with|in|to"
    r"|as long as|provided|once|during|after|until|(?:[\w-]+ ){1,3}(?i:only)$"
    r"|plus|minus|times|instead|of (?:the|a) type)\b|[-−–+×/]"
)
_LEADING_CONDITION = re.compile(r"(?:^|[.:;] )((?:If|When|While|Unless|On an?) [^.,:;]+),[^.]*$")
_JOINER = re.compile(r"\b(or|plus|extra|additional|half) $|([½¼]|1/[2-8]) ?$|\b[0-9]+ ?[×x−-] $")
_NAMED_BEFORE = re.compile(
    r"\b((?:[^\W\d][\w'\u2019-]* ){0,3}[^\W\d][\w'\u2019-]*)[.:]? ?(?:[-−–+0-9/ ]|d[0-9])*\(?$"
)
_FILLER = re.compile(r"^(?:(?:or|and|Att|Attacks?) )?(?:[x×] )?| an?$")
_HIT_POINTS = re.compile(r"(?:Temporary )?Hit Points(?! [0-9])")
_LEVEL = re.compile(r"([0-9]+) \([^()]*\)(?! ?\w)")
_NTH_LEVEL = re.compile(r"\b([0-9]+\w\w level) \($")
_OTHER_ATTACKS = re.compile(r"(?: ?/ ?[0-9]*d[0-9][-−–+0-9]*)+")
_MOST_WORDS = 12


def caption(passage: Passage, phrase: Phrase) -> str:
    """Return what is rolled, as in `or slashing damage if used with two hands`."""
    before = passage.text[max(phrase.start - NEARBY, 0) : phrase.start]
    after = _after(passage, phrase.end)
    others = _OTHER_ATTACKS.match(after)  # In `Damage: 1d6/1d6/1d10`, each has the same name.
    following = _following(after[others.end() :] if others else after.removeprefix("s"))
    if phrase.what == "to hit":
        is_qualified = re.match(r"with\b|plus\b|\+", following) and "(" not in after[:2]
        return f"to hit {following}" if is_qualified else "to hit"
    if phrase.what:
        what = f"{phrase.what} {following}" if _QUALIFIES.match(following) else phrase.what
    elif (
        (level := _LEVEL.match(passage.text, phrase.start))
        and not phrase.averages
        and "level" in before
    ):
        return f"at level {level[1]}"
    elif nth := _NTH_LEVEL.search(before[-20:] + passage.text[phrase.start]):
        return f"at {nth[1]}"
    else:
        # In `bite (d8)` and `NA 2d6` the name comes first.
        is_bracketed = passage.text[phrase.start] == "(" or before.endswith("(")
        named = _NAMED_BEFORE.search(before[-60:])
        name = _FILLER.sub("", named[1]) if named and (is_bracketed or not following) else ""
        what = f"{name} {following}" if not name or _QUALIFIES.match(following) else name
    what = what.strip()
    if (joiner := _JOINER.search(before[-20:])) and not what.endswith(joiner[0].strip()):
        what = f"{joiner[0].strip()} {what}"
    if condition := _LEADING_CONDITION.search(before):
        what = f"{what} ({_cut(condition[1][0].lower() + condition[1][1:])})"
    return what.strip()


def _after(passage: Passage, start: int) -> str:
    """Return the text after a roll, short of the next line of a stat block."""
    text, below = passage.text, passage.index_at(start - 1) + 1
    for end in passage.starts[below : below + 3]:
        is_new = text[end : end + 1].isupper() and not _HIT_POINTS.match(text, end)
        if is_new and (end <= start + 1 or text[end : end + 6] in ("Melee ", "Ranged")):
            return text[start:end][:NEARBY]
    return text[start : start + NEARBY]


def _following(after: str) -> str:
    """Return the rest of a roll's clause. One that a comma sets off counts if it qualifies."""
    clause = _CLAUSE.match(re.sub(r"^, (?=(?:only )?if|unless|when|while)", " ", after))
    return _cut(_NEXT_CLAUSE.sub("", clause[1].replace(" or fewer", " at most"))) if clause else ""


def _cut(clause: str) -> str:
    words = clause.split()
    return " ".join(words[:_MOST_WORDS]) + "..." * (len(words) > _MOST_WORDS)
