"""What to try instead of an evaluator that went past a limit."""

from collections.abc import Callable
from contextlib import suppress

from diceexpr._errors import DiceError, LimitError

_INSTEAD = {
    "distribution": ["estimate", "moments", "roll"],
    "moments": ["estimate", "roll"],
    "estimate": ["moments", "roll"],
    "roll": ["moments"],
}
# If ten rolls fit a trial, the whole limit has room for hundreds.
_TRIAL_OPTIONS = {"roll": {"seed": 0}, "estimate": {"seed": 0, "samples": 10}}


def advised(error: LimitError, evaluator: str, attempt: Callable[..., object]) -> LimitError:
    """Return the error, naming the first other evaluator for which `attempt` works."""
    for other in _INSTEAD.get(evaluator, ()):
        with suppress(DiceError):
            attempt(other, **_TRIAL_OPTIONS.get(other, {}))
            error.instead = other
            call = 'evaluate(..., "estimate")' if other == "estimate" else f"{other}()"
            error.add_note(f"Or try {call}.")
            break
    return error
