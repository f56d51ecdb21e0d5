"""What a place in a book is about: a creature or an item, and one of its entries."""

import re

from diceexpr_plugins.book.markup import Line

_SECTION = re.compile(
    r"(?:(?:bonus|legendary|lair|mythic|villain|free|special) )?"
    r"(?:(?:re)?actions?|traits?|abilities|attacks?|features)"
    r"|regional effects|combat|offen[cs]e|defen[cs]e|statistics|tactics|description|ecology",
    re.I,
)
# Plain text has no headings, but the line under a name is of a few known kinds.
_UNDER_A_NAME = re.compile(
    r"(?:Tiny|Small|Medium|Large|Huge|Gargantuan)\b[^.]{0,70}$|Wondrous [Ii]tem"
    r"|(?:Armor|Weapon|Potion|Ring|Rod|Scroll|Staff|Wand)(?: \(|, )"
    r"|[1-9]\w\w-level \w+|Level [1-9] [A-Z]|\w+ [Cc]antrip\b|[0-9]+ HP\b"
)
_FIRST_STATISTIC = re.compile(r"(?:AC|Armou?r Class|HP|Hit Points|HD|Hit Dice)\b:? ?[0-9]")
_RANKED = re.compile(r"(.{2,50}?) (?:Creature|Hazard|Item|Spell|CR) [-–−]?[0-9][0-9/]*\+?", re.I)
_STATISTIC = re.compile(
    r"(?:Hit Points|Hit Dice|HP|HD)(?=:? ?[0-9])|(?=Armou?r Class|AC |Speed|Skills|Senses"
    r"|STR\b|MOD\b"
    r"|Languages|Challenge|CR |Saving Throws|(?:Damage |Condition )?(?:Immun|Resist|Vulner)|Gear)"
)
_CAPITAL = r"[A-ZÀ-Þ][\w'\u2019/-]*+"
_NAME = rf"{_CAPITAL}(?:,? (?:(?:of|the|and|or|a|an|in|to|on|with|from|for) )*+{_CAPITAL}){{0,5}}"
_ENTRY = re.compile(rf"(?:[-•*] )?({_NAME})(?: \([^()]{{0,60}}\))?(?:[.:](?: |$)| \[|\s[◆⬻⬺⬽⬲])")
# These stand within an entry.
_STEP = re.compile(
    r"(?:Hit|Miss|Damage|Effect|Trigger|Response|Requirements?|Frequency|Melee|Ranged"
    r"|(?:\w+ )?(?:Failure|Success)\b.*|.*\b(?:Attack Roll|(?:Weapon|Spell) Attack|Saving Throw))"
)
_FIELD = re.compile(r"[A-Z][\w. /]{0,20}: ")
_LONGEST_NAME = 50


class Outline:
    """It is shown each line in turn."""

    def __init__(self) -> None:
        self.subject = self.entry = ""
        self._last = Line(0, ".")
        self._is_named = False  # Whether the last line gave the subject.
        self._has_headings = False

    def see(self, line: Line, running: str, following: Line | None) -> None:
        """Take in a line. `running` is the text from its start, which may go on past its end."""
        last, self._last = self._last, line
        was_named, self._is_named = self._is_named, False
        self._has_headings |= line.is_heading
        starts_sentence = line.opens or was_named or last.text.endswith((*".!?", "XP)"))
        may_be_name = starts_sentence and not was_named and not self._has_headings
        if _SECTION.fullmatch(line.text.strip(".:")) and line.text[0].isupper():
            self.entry, self._last = "", Line(0, ".")
        elif ranked := _RANKED.fullmatch(line.text):
            if line.is_heading or re.fullmatch(_NAME, ranked[1]):
                self._name(ranked[1])
        elif line.is_heading or _is_name(line, following, may_be_name):
            self._name(line.text)
        elif statistic := _STATISTIC.match(running):
            self.entry = statistic[0] if statistic[0] or starts_sentence else self.entry
        elif entry := _entry(line, running, starts_sentence):
            self.entry = entry
        elif _FIELD.match(line.text):
            self.pass_roll()

    def pass_roll(self) -> None:
        """End an entry that has only one roll."""
        if self.entry in ("Hit Points", "Hit Dice", "HP", "HD"):
            self.entry = ""

    def title(self, *details: str, entry: str = "") -> str:
        """Return `Merrow: Bite, to hit`, with nothing said twice."""
        parts = {self.subject.lower(): self.subject}
        for part in filter(None, [entry or self.entry, *details]):
            parts.setdefault(part.lower(), part)
        subject, *others = parts.values()
        return ": ".join(filter(None, [subject, ", ".join(others)]))

    def _name(self, subject: str) -> None:
        self.subject, self.entry, self._is_named = subject[: 2 * _LONGEST_NAME], "", True


def _is_name(line: Line, following: Line | None, may_be_name: bool) -> bool:
    """Say whether the next line shows this one to be a name, or it stands where one may."""
    text = line.text
    if not following or len(text) > _LONGEST_NAME or not text[0].isupper():
        return False
    if re.search(r"[0-9:]|[.,;!?]$", text) or _STATISTIC.match(text):
        return False
    if _UNDER_A_NAME.match(following.text):
        return True
    if _UNDER_A_NAME.match(text) or not may_be_name:
        return False
    is_title = not line.bold and re.fullmatch(_NAME, text) and following.text[:1].isupper()
    return bool(_FIRST_STATISTIC.match(following.text) or (is_title and not _STEP.fullmatch(text)))


def _entry(line: Line, running: str, starts_sentence: bool) -> str:
    """Return the name of the entry that a line starts, if it does."""
    found = _ENTRY.match(running)
    # An attack or an action may follow a line of statistics, which has no full stop.
    is_attack = found and (
        running.startswith(("Melee", "Ranged"), found.end()) or found[0][-1] not in " .:"
    )
    name = line.bold or (found[1] if found and (starts_sentence or is_attack) else "")
    name = re.sub(r"^Table ?[-:–—] ?| \(.*", "", name).strip(" .:")
    is_name = len(name) <= _LONGEST_NAME and name[:1].isalpha() and not _STEP.fullmatch(name)
    return name if is_name else ""
