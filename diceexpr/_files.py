"""Writing a file so that a failure leaves the old one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a path to write, whose file takes the place of `path` only if the block succeeds."""
    target = Path(os.path.realpath(path))  # A link stays a link.
    if target.exists() and not target.is_file():
        yield target  # A device or a pipe holds nothing to lose.
        return
    draft = target.with_name(f".diceexpr-{os.urandom(6).hex()}{target.suffix}")
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
