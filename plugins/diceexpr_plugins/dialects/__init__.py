"""Readers of rulebooks, chats and other tools' notations."""

import diceexpr as dx


def native(text: str, engine: dx.Engine) -> dx.Expr:
    """Our own notation, and nothing else."""
    return engine.parse(text)


def auto(text: str, engine: dx.Engine) -> dx.Expr:
    """Our own notation, and what books and chats print. Where they differ, it asks."""
    from diceexpr_plugins.dialects.doubts import is_in_doubt, own_tree

    if (tree := own_tree(text, engine)) and not is_in_doubt(text, tree, engine):
        return tree
    from diceexpr_plugins.dialects.readings import read

    return read(text, engine, tree)


def rulebook(text: str, engine: dx.Engine) -> dx.Expr:
    """What books and chats print: stat blocks, words after dice, chat commands."""
    from diceexpr_plugins.dialects.readings import read

    return read(text, engine, None, is_printed=True)


def roll20(text: str, engine: dx.Engine) -> dx.Expr:
    """Roll20's notation, where > and < count dice and include their number."""
    from diceexpr_plugins.dialects.tools.roll20 import Roll20

    return Roll20(text, engine).read()


def foundry(text: str, engine: dx.Engine) -> dx.Expr:
    """Foundry VTT's notation, where modifiers run strictly from left to right."""
    from diceexpr_plugins.dialects.tools.foundry import Foundry

    return Foundry(text, engine).read()


def avrae(text: str, engine: dx.Engine) -> dx.Expr:
    """Avrae's notation, with its selectors and a total that is cut toward zero."""
    from diceexpr_plugins.dialects.tools.avrae import Avrae

    return Avrae(text, engine).read()


@dx.hookimpl
def diceexpr_dialects() -> list[dx.Dialect]:
    readers = (auto, native, rulebook, roll20, foundry, avrae)
    return [dx.Dialect(reader.__name__, reader) for reader in readers]
