"""How a refusal is put to the user, and to the shell."""

from diceexpr._errors import DiceError, LimitError, NoSolution, PluginError
from diceexpr._text import abridged, printable

_INSTEAD = {
    "estimate": " Or try --with estimate, for odds that come of rolling many times.",
    "moments": " Or try eval --with moments, for the mean, variance and range.",
    "roll": " Or roll it.",
}


def with_remedy(error: DiceError) -> str:
    """Return the message, and what can be done about it at a terminal."""
    if isinstance(error, LimitError):
        raising = f" Raise it with --limit {error.limit}=N." if error.limit else ""
        return error.message + raising + _INSTEAD.get(error.instead or "", "")
    if error.name:
        return f"{error.message} Give it one with --set {abridged(error.name)}=N, or with let."
    return error.message


def exit_status(error: DiceError) -> int:
    if isinstance(error, NoSolution):
        return 1
    return 3 if isinstance(error, PluginError) else 2


def error_text(
    error: DiceError, *, place: str = "", caret: bool = True, debug: bool = False
) -> str:
    label = "no solution" if isinstance(error, NoSolution) else "error"
    text = f"{label}: {place}{with_remedy(error)}{error._place()}"
    text = "\n".join([text, *error._caret_lines()]) if caret else text
    if debug:
        from traceback import format_exception

        text = "".join(format_exception(error)) + text
    elif isinstance(error, PluginError):
        text += "\nRun with --debug to see where."
    return printable_lines(text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))
