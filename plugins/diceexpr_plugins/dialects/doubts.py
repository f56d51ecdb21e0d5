"""Telling a line that only our own notation could mean, so that it loads no other reader."""

import re

import diceexpr as dx

# Every fork that can match in our own notation has one of these. The tests hold them to it.
_SIGNS = re.compile(
    r"^\W|^[^dw]*$|[×/\"“]|(?<![a-z])x|\b(?:or|and)\b|66|88|cs|!p?>"
    r"|(?<![-−–+*])\b[0-9]++ ?[-−–] ?[0-9]|[0-9]% |\.[0-9]00",
    re.I,
)
_PROSE = re.compile(
    r"\s*+[/!]|[^=>→\[\"#]*?[0-9] ++(?!(?:and|not|plus|minus|then|else)\b)[a-z]{3}", re.I
)


def own_tree(text: str, engine: dx.Engine) -> dx.Expr | None:
    """Return a line as our own notation, if it is that."""
    if _PROSE.match(text):  # Wording a syntax error would cost more than reading the phrase.
        return None
    try:
        return engine.parse(text)
    except dx.DiceSyntaxError:
        return None


def is_in_doubt(text: str, tree: dx.Expr, engine: dx.Engine) -> bool:
    return bool(_SIGNS.search(text) or stray_names(tree, engine))


def stray_names(tree: dx.Expr, engine: dx.Engine) -> set[str]:
    """Return the names that mean nothing, as in `4d6-L` and `claws (d6)`. A misspelling is none."""
    named = [node for node in tree.walk() if isinstance(node, dx.Name | dx.Call)]
    if not named:
        return set()
    calls = {node.name for node in named if isinstance(node, dx.Call)}
    known = {*engine.provided("function"), *engine.names} if calls else set()
    strays = {name for name in calls - known if not _is_misspelt(name, known)}
    return strays | (tree.parameters - engine.names)


def _is_misspelt(name: str, known: set[str]) -> bool:
    from difflib import get_close_matches

    return bool(get_close_matches(name[:100], known, cutoff=0.8))
