"""Words that could change a roll, and so must never pass for a label."""

import re

from diceexpr._text import abridged, printable

# Each pattern is of whole words. The first group that has a word gives the advice.
# Where it can, that holds the {roll} itself, or the same in brackets as a {term}.
_CHANGES = {
    r"(?:dis)?adv(?:antaged?|n)?|dis|disad|elven accuracy|ea|(?:mis)?fortune": (
        "Advantage is 2d20kh1, and disadvantage 2d20kl1."
    ),
    r"re[- ]?roll\w*|again|brutal|luck(?:y|ily)|gwf|great weapon|savage attack\w*|rr?|ro|ra": (
        "To reroll, write 2d6ro1 for once or 2d6rr1 for until clear."
    ),
    r"explod\w*|explosions?|ac(?:e|es|ed|ing)|open[- ]?ended|implod\w*|penetrat(?:e|es|ed|ing)"
    r"|compound(?:s|ed|ing)?|wild die|i?e|xo?": "Dice explode with !, as in 2d6!.",
    r"(?:keep|drop|discard|ignor|remov)(?:e|s|es|e?d|ped|p?ing)?|kept|(?:high|low)e(?:r|st)"
    r"|best|worst|better|worse|middle|median|(?:larg|small|great|bigg)est|[kdp][hl]|k": (
        "To keep or drop dice, write 4d6kh3 or 4d6dl1."
    ),
    r"hal(?:f|ve[sd]?|ving)|quarter(?:s|ed)?|thirds?|divi(?:de[sd]?|ding)|resist\w*"
    r"|\w*[¼-¾⅐-⅞]\w*"
    r"|round(?:ed|ing|s? (?:up|down|off))|split": "To halve and round down, write {term}//2.",
    r"(?:doubl|tripl|trebl|quadrupl)\w*|twice|thrice|times|multipl\w*|vulnerab\w*"
    r"|crit(?:s|ted|icals?|ically)?|squared|cubed": (
        "To double, write 2*{term} for the total, or twice as many dice."
    ),
    r"per|each|every|apiece|repeat\w*|\w+/\w+"
    r"|(?:an?|by) (?:level|round|turn|hour|day|week|rank)": (
        "Say how many: repeat(n, {roll}) rolls for each, and n*{term} rolls once."
    ),
    r"max(?:ed|im\w*)?|min(?:im\w*)?|least|most|up to|cap(?:s|ped)?|limit(?:s|ed)?": (
        "To bound a total, write max({roll}, 1) or min({roll}, 10)."
    ),
    r"vs|versus|against|dc|ac|tn|than|beat(?:s|ing)?|exceed\w*|above|below|under|over|equal\w*": (
        "To test a roll against a number, write {roll} >= 15."
    ),
    r"success\w*|succeed\w*|fail\w*|hits|botch\w*|count(?:s|ed|ing)?|c[sf]|evens?|odds?": (
        "To count dice, write count(5d10, >=8)."
    ),
    r"mod(?:s|ifi\w*)?|bonus(?:es)?|penalt(?:y|ies)|prof(?:icien\w*)?|expertise|your|plus|minus"
    r"|add(?:s|ed|ing)?|(?:subtract|deduct)\w*|(?:reduc|increas|decreas)(?:e[sd]?|ing)"
    r"|less(?! damage)|bless(?:ed)?|banes?|boons?|guidance|inspiration|empower\w*": (
        "Give the number, or a name for it, as in {roll}+wis."
    ),
    r"^and|n?or|n?either|if|then|else|unless|when(?:ever)?|whichever|otherwise|instead|except|but"
    r"|not|no(?!\.)|none|without|negat(?:e[sd]?|ing)|until|given|let|immun\w*": (
        "To choose, write if 1d20 >= 15 then {roll} else 0."
    ),
    r"uniques?|distinct|different|duplicates|match(?:es|ing)|sets(?! of)|straights": (
        "To ask about alike dice, write largest_set(5d6); for no repeats, draw(3, 1d8)."
    ),
    r"sqrt|square root|log|ln|power of|digits?|(?:invert|revers|flipp|swapp)(?:ed|ing)|flip|swap": (
        "Write it as arithmetic."
    ),
    # In other languages: a leading "with" or "without", and the commonest of the words above.
    r"^(?:with|mit|ohne|avec|sans|com|con(?= (?!sav|check|damage|dmg|drain))|sin|sem|senza|met"
    r"|med|zonder|z|bez|\u0441|без)|(?:vor|nach)teil|(?:voor|na)deel|(?:dés)?avantage|s?vantaggio"
    r"|(?:des)?(?:ventaja|vantagem)|(?:преимуществ|помех|przewag|utrudnieni)\w*"
    r"|\w*(?:有利|不利|[优劣][势勢])\w*|pro|je|par|por|cada|chaque|ogni|oder|ou|oppure|halb(?:e.?|iert)?"
    r"|hälfte|moitié|mitad|metade|metà|(?:ver)?doppelt|doble|dobro|doppio|mal|fois|veces|vezes|volte"
    r"|gegen|contre|contra|contro|moins|menos|meno|más|mais|più|explosi(?:fs?|v[oa]s?)|esplo\w*"
    r"|(?:höchste|niedrigste|meilleur|mejor|melhor|miglior|wiederhol|relanc)\w*": (
        "Say it in the notation, or put the words in a label, as in 2d6[fire]."
    ),
    r"zero|ones?|once|twos?|threes?|fours?|fives?|six(?:es)?|sevens?|eights?|nines?|tens?|eleven"
    r"|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|(?:hundred|thousand|million|dozen|pair)s?|\w+fold|averaged?|avg": (
        "Write numbers in digits, with an operator, as in {term}*100."
    ),
}


def why_not_a_label(words: str, roll: str = "") -> str:
    """Return why some words could change a roll, and how to say it; or "" if they only name it.

    The advice is for `roll`, the text of the dice before the words, or else for an example.
    """
    spaced, roll = " ".join(words.lower().split()), printable(roll.strip())
    # Any other operator could bind more loosely than those that the advice adds.
    if not re.fullmatch(r"(?:[\w!%()*/+-]| ?[-+*] ?|\[[^\[\]]*+\]|,){1,100}+", roll):
        roll = "2d6+3"
    term = roll if roll.isalnum() else f"({roll})"
    for pattern, advice in _CHANGES.items():
        if found := re.search(rf"\b(?:{pattern})\b(?!['\u2019])", spaced):
            example = advice.format(roll=roll, term=term)
            return f"'{abridged(printable(found[0]))}' could change the roll. {example}"
    return ""
