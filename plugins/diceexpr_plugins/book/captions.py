"""The words around a roll that say what it is for, and when it is rolled."""

import re

from diceexpr.helpers import why_not_a_label
from diceexpr_plugins.book.phrases import NEARBY, Phrase

_CLAUSE = re.compile(r"[,;]?? ?\(?((?:[^.,;:!?()\[\]|—]|[.,](?=[0-9]))*+)")
_NEXT_CLAUSE = re.compile(
    r"(?:^| )(?:and|but|or|plus(?= [0-9]))\b.*| ?[-−–+]?\b[0-9]*d[0-9].*| [0-9]+ $"
)
_QUALIFIES = re.compile(
    r"(?:(?:only )?if|when|while|unless|against|vs|versus|per|for|on|at|each|every|with|in|to"
    r"|plus|minus|times|instead|of (?:the|a) type)\b|[-−–+×/]"
)
_LEADING_CONDITION = re.compile(r"(?:^|[.:;] )((?:If|When|While|Unless|On an?) [^.,:;]+),[^.]*$")
_JOINER = re.compile(r"\b(or|plus|extra|additional|half|(?:at )?levels?) $|([½¼]|1/[2-8]) ?$")
_NAMED_BEFORE = re.compile(
    r"((?:[^\W\d][\w'\u2019-]* ){0,3}[^\W\d][\w'\u2019-]*)[.:]? ?[-−–+0-9/ ]*\(?$"
)
_MOST_WORDS = 12


def caption(text: str, phrase: Phrase) -> str:
    """Return what is rolled, as in `or slashing damage if used with two hands`."""
    before = text[max(phrase.start - NEARBY, 0) : phrase.start]
    after = text[phrase.end : phrase.end + NEARBY]
    following = _following(after)
    if phrase.what == "to hit":
        is_qualified = re.match(r"with\b|plus\b|\+", following) and "(" not in after[:2]
        return f"to hit {following}" if is_qualified else "to hit"
    if phrase.what:
        what = f"{phrase.what} {following}" if _QUALIFIES.match(following) else phrase.what
    elif following and not text.endswith(")", 0, phrase.end) and before[-1:] != "(":
        what = following
    else:
        named = _NAMED_BEFORE.search(before[-60:])
        is_unit = after[:1] == " " and after[1:2].islower() and not following.startswith("or ")
        what = following if is_unit and phrase.averages else named[1] if named else following
        if following and following != what and why_not_a_label(following):
            what = f"{what} {following}"
    if (joiner := _JOINER.search(before[-20:])) and not what.endswith(joiner[0].strip()):
        what = f"{joiner[0].strip()} {what}"
    if condition := _LEADING_CONDITION.search(before):
        what = f"{what} ({_cut(condition[1][0].lower() + condition[1][1:])})"
    return what.strip()


def _following(after: str) -> str:
    """Return the rest of a roll's clause. One that a comma sets off counts if it qualifies."""
    clause = _CLAUSE.match(re.sub(r"^, (?=(?:only )?if|unless|when|while)", " ", after))
    return _cut(_NEXT_CLAUSE.sub("", clause[1].replace(" or fewer", " at most"))) if clause else ""


def _cut(clause: str) -> str:
    words = clause.split()
    return " ".join(words[:_MOST_WORDS]) + "..." * (len(words) > _MOST_WORDS)
