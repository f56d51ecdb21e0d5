"""A refusal offers only rewrites that have an answer, or lack only a value."""

import re
from collections.abc import Callable

from diceexpr._errors import DiceError, LimitError, PluginError

_MOST_OFFERED = 8
_MOST_TRIALS = 40
_MOST_CHARACTERS = 50_000


def vet_rewrites(error: DiceError, attempt: Callable[[str], object]) -> None:
    """Try each rewrite of a refusal. One that is refused gives way to its own rewrites."""
    waiting = list(error.rewrites)
    sound: list[str] = []
    dead: list[str] = []
    tried: set[str] = set()
    while waiting and len(sound) < _MOST_OFFERED and len(tried) < _MOST_TRIALS:
        if (text := waiting.pop(0)) in tried:
            continue
        tried.add(text)
        if sum(map(len, tried)) > _MOST_CHARACTERS:
            break
        try:
            attempt(text)
        except (LimitError, PluginError):
            pass  # The trial is short, so neither says anything against the text.
        except DiceError as refusal:
            if not refusal.name:
                waiting[:0] = refusal.rewrites
                dead += [] if refusal.rewrites else [text]
                continue
        sound.append(text)
    if not sound and not waiting:
        dead = list(error.rewrites)
    error.message = _without_offers(error.message, dead, sound)
    error.args, error.rewrites = (error.message,), tuple(sound)


def _without_offers(message: str, dead: list[str], sound: list[str]) -> str:
    """Return a message less the sentences that offer only dead ends. The first names the fault."""
    first, *others = re.split(r"(?<=\.) (?=[A-Z])", message)

    def offers(sentence: str, texts: list[str]) -> bool:
        return any(
            f" {text.rstrip('.')}{end}" in f"{sentence} " for text in texts for end in " .,;"
        )

    return " ".join([first, *(s for s in others if offers(s, sound) or not offers(s, dead))])
