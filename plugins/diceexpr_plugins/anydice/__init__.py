"""Programs in the language of AnyDice, run unchanged."""

import re
from collections.abc import Iterator

import diceexpr as dx

# `output` where a statement can start and with a value after it, which prose seldom has.
_OUTPUT = r"""(?mx) (?:^|[{}\])"”\\\dA-Z_\ufeff]) [^\S\n]* output \s*
    (?:d\s*)? (?:[-+](?!\s) | [!\#\d\[({\\] | [A-Z_]+(?![a-ce-z]))"""


def anydice(text: str, engine: dx.Engine) -> Iterator[dx.Output]:
    """A whole AnyDice program, with an answer for each of its outputs."""
    from diceexpr_plugins.anydice.statements import outputs

    return outputs(text, engine.budget)


@dx.hookimpl
def diceexpr_dialects() -> Iterator[dx.Dialect]:
    yield dx.Dialect(
        "anydice",
        anydice,
        whole_text=True,
        recognizes=lambda text: "output" in text and bool(re.search(_OUTPUT, text)),
        suffixes=[".anydice"],
    )
