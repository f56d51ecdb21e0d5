"""The grammars of the dice language, dice.lark and statements.lark, as parsers."""

import pickle
import re
from importlib import resources
from io import BytesIO
from typing import Any

import lark
from lark.grammar import Rule
from lark.lexer import TerminalDef
from lark.utils import SerializeMemoizer

GRAMMARS = {"dice": ("expression", re.ASCII), "statements": ("start", re.NOFLAG)}
"""The rule that each starts from, and its flags."""
TABLES = f"{{}}-lark-{lark.__version__}.tables"
"""The name of a compiled grammar, which a wheel holds. Compiling is a third of a short run."""


def compiled(
    name: str, grammar: str, builder: lark.Transformer[Any, Any] | None = None
) -> lark.Lark:
    start, flags = GRAMMARS[name]
    return lark.Lark(
        grammar,
        start=start,
        parser="lalr",
        transformer=builder,
        g_regex_flags=re.IGNORECASE | flags,
    )


def tables(name: str, grammar: str) -> bytes:
    """Return what a wheel holds: lark's own saved form, with the rules already made objects."""
    file = BytesIO()
    compiled(name, grammar).save(file)
    saved = pickle.loads(file.getvalue())
    classes = {"Rule": Rule, "TerminalDef": TerminalDef}
    return pickle.dumps(saved | {"memo": SerializeMemoizer.deserialize(saved["memo"], classes, {})})


def lalr_parser(name: str, builder: lark.Transformer[Any, Any] | None = None) -> lark.Lark:
    """Load the tables made for this version of lark; in a checkout, or without any, compile.

    Not lark's own `cache=True`: that unpickles a predictable file in the shared temp folder.
    These tables are installed with the code, and so are as safe as the code.
    """
    folder = resources.files(__name__)
    if not (file := folder / TABLES.format(name)).is_file():
        return compiled(name, (folder / f"{name}.lark").read_text("utf-8"), builder)
    saved = pickle.loads(file.read_bytes())
    saved["data"]["options"]["transformer"] = builder
    return lark.Lark.load(saved)
