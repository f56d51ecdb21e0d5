"""What to try instead of an evaluator that went past a limit."""

from collections.abc import Callable
from contextlib import suppress

from diceexpr._errors import DiceError, LimitError

_Alternative = tuple[str, dict[str, int], str]
"""An evaluator, its options, and how to recommend it."""

_MOMENTS: _Alternative = (
    "moments",
    {},
    "Or try eval --with moments, for the mean, variance and range.",
)
_ROLL: _Alternative = "roll", {"seed": 0}, "Or roll it."
_INSTEAD = {"distribution": [_MOMENTS, _ROLL], "moments": [_ROLL], "roll": [_MOMENTS]}


def advised(error: LimitError, evaluator: str, attempt: Callable[..., object]) -> LimitError:
    """Add the first alternative that succeeds when `attempt` is given its name and options."""
    for other, options, advice in _INSTEAD.get(evaluator, ()):
        with suppress(DiceError):
            attempt(other, **options)
            return LimitError(f"{error.message} {advice}")._located(error._origin)
    return error
