"""The two output streams, and the progress bar that must keep out of their way."""

import io
import sys
from collections.abc import Iterable
from math import inf
from time import monotonic

from diceexpr._text import abridged, cells, padded
from diceexpr._views.layout.screen import Screen, shortened

_DELAY_SECONDS = 1.0
_REFRESH_SECONDS = 0.1
_FLUSH_SECONDS = 0.02
_UNITS_PER_SECOND = 1_000_000
_BAR_WIDTH = 20
_SHORTEST_TASK = 8


def write_utf8() -> None:
    """Make standard output a data file's, whose encoding must not depend on the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")


class Terminal:
    """Writes results and messages. On a terminal, a silent second of work brings up a bar.

    Results go out after each answer, and within one at short intervals, or if `is_eager` at once.
    """

    def __init__(self, *, is_eager: bool = False) -> None:
        self._interval = 0 if is_eager else _FLUSH_SECONDS
        self._has_bar = sys.stderr.isatty()
        self._task: str | None = None
        self._share = 0.0
        self._started = self._last_output = monotonic()
        self._last_drawn = -inf
        self._drawn = 0  # How many columns the bar covers now.
        # What goes into a pipe often comes out on the same screen; what goes into a file does not.
        self._results_show = sys.stdout.isatty() or not sys.stdout.seekable()

    def work_on(self, task: str, *, is_long: bool = False) -> None:
        sys.stdout.flush()
        if self._task is None:
            self._started = self._last_output = monotonic()
        self._task, self._share = task, 0
        self._update(_DELAY_SECONDS * is_long)

    def progress(self, share: float, units: int) -> None:
        """Hear from a budget. One long step cannot be interrupted, so it is shown beforehand."""
        self._share = share
        self._update(units / _UNITS_PER_SECOND)

    def rest(self) -> None:
        """Take the bar down: time spent waiting for input is not work."""
        sys.stdout.flush()
        self.close()

    def close(self) -> None:
        self._task = None
        self._erase()

    def write(self, pieces: Iterable[str]) -> None:
        flushed = -inf
        for piece in pieces:
            if self._has_bar and self._results_show:
                self._erase()
            sys.stdout.write(piece)
            if monotonic() - flushed >= self._interval and piece.endswith("\n"):
                sys.stdout.flush()
                flushed = monotonic()
                self._update()
        sys.stdout.flush()

    def tell(self, message: str) -> None:
        """Write a note or an error."""
        sys.stdout.flush()
        self._erase()
        print(message, file=sys.stderr, flush=True)

    def _update(self, seconds_ahead: float = 0) -> None:
        if not self._has_bar or self._task is None:
            return
        soon = monotonic() + seconds_ahead
        if soon >= max(self._last_output + _DELAY_SECONDS, self._last_drawn + _REFRESH_SECONDS):
            self._draw(self._task)

    def _draw(self, task: str) -> None:
        screen = Screen.of(sys.stderr)._replace(colour=False)
        bar = screen.bar(self._share * _BAR_WIDTH, 0, _BAR_WIDTH)
        line = f"[{bar}] {self._share:.0%} of the work limit  " if self._share else ""
        line = f"{line}{monotonic() - self._started:.0f} s  "[-(screen.width - 1) :]
        if (room := screen.width - 1 - len(line)) >= _SHORTEST_TASK:
            line += shortened(screen.legible(abridged(task)), room)
        line = padded(line, self._drawn, to_the_right=False)
        sys.stdout.flush()
        print(f"\r{line}", end="", file=sys.stderr, flush=True)
        self._drawn, self._last_drawn = cells(line), monotonic()

    def _erase(self) -> None:
        self._last_output = monotonic()
        if self._drawn:
            print(f"\r{' ' * self._drawn}\r", end="", file=sys.stderr, flush=True)
            self._drawn = 0
