"""A refusal offers only rewrites that have an answer, or lack only a value."""

import re
from collections.abc import Callable

from diceexpr._errors import DiceError, LimitError, PluginError

_MOST_OFFERED = 8
_MOST_TRIALS = 40
_MOST_CHARACTERS = 50_000


def vet_rewrites(error: DiceError, attempt: Callable[[str], object]) -> None:
    """Try each rewrite of a refusal. One that is refused gives way to its own rewrites."""
    waiting, sound = list(error.rewrites), []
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
                continue
        sound.append(text)
    if not sound and not waiting:
        error.message = _without_offers(error.message, error.rewrites)
        error.args = (error.message,)
    error.rewrites = tuple(sound)


def _without_offers(message: str, rewrites: tuple[str, ...]) -> str:
    """Cut a message before the first sentence that offers a rewrite. Its opening one stays."""
    starts = [found.end() for found in re.finditer(r"\. (?=[A-Z])", message)]
    offers = [at for text in rewrites if starts and (at := message.find(text, starts[0])) >= 0]
    return message[: max(s for s in starts if s <= min(offers)) - 1] if offers else message
