"""The command line."""

import atexit
import gc
import io
import os
import signal
import sys
from contextlib import suppress
from typing import Any

_ALLOCATIONS_PER_COLLECTION = 200_000


class _Messages(io.FileIO):
    """Standard error, which drops what it cannot write, so that no result is lost with it."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            super().write(data)
        return len(data)


def enable_escape_codes() -> None:
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()  # Until then, a console shows escape codes as text.


def main() -> None:
    """Run `diceexpr` as a process of its own."""
    # Python's handler would wait for a long call into FLINT to return. The system's does not.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    for stream, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, stream) is None:  # The caller closed it.
            setattr(sys, stream, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", write_through=False)
    if isinstance(sys.stderr, io.TextIOWrapper) and not sys.stderr.isatty():
        raw = _Messages(sys.stderr.fileno(), "w", closefd=False)
        sys.stderr = io.TextIOWrapper(raw, sys.stderr.encoding, "backslashreplace", None, True)
    enable_escape_codes()
    # Most of a short run is importing, which leaves no garbage worth looking for.
    gc.freeze()
    atexit.register(gc.freeze)  # Nor is any worth looking for on the way out.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    from diceexpr._cli.root import root

    # On Windows click would expand the `*` of `2d6*3` as a file pattern.
    root(prog_name="diceexpr", windows_expand_args=False)
