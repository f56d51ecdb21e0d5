"""The prompt's history, in readline's own format. Windows has no readline, and needs none."""

import readline
from pathlib import Path

from diceexpr._files import replacing

_MOST_LINES = 1000


def load(path: Path) -> list[str]:
    """Make a file's lines those that the arrow keys recall, and return them."""
    readline.clear_history()
    if path.exists() and path.stat().st_size:
        readline.read_history_file(path)
    places = range(1, readline.get_current_history_length() + 1)
    return [readline.get_history_item(place) or "" for place in places]


def add(line: str, path: Path) -> None:
    """Add a line to what is in the file now, as another prompt may have added its own."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)
    lines = load(path)
    if not line.strip() or lines[-1:] == [line]:
        return
    _recall(lines := [*lines, line][-_MOST_LINES:])
    try:
        with replacing(path) as draft:
            readline.write_history_file(draft)
            if load(draft) != lines:  # readline takes a short write for a success.
                raise OSError("The history was not written in full.")
    finally:
        _recall(lines)


def _recall(lines: list[str]) -> None:
    readline.clear_history()
    for line in lines:
        readline.add_history(line)
