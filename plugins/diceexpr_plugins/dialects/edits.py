"""Respelling a text by small edits, so that carets can find their way back."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import diceexpr as dx
from diceexpr_plugins.dialects.pasted import Pasted

Change = tuple[int, int, str]
"""A span of a text, and what to put there."""

_UNITS_PER_CHARACTER = 20


class Edits:
    """Replacements of parts of a pasted text, which do not overlap. Make all, and then read."""

    def __init__(self, pasted: Pasted, changes: Iterable[Change]) -> None:
        self._pasted = pasted
        self._edits = list(changes)
        # For each piece: where it starts in the new text and in the old, and if it is a copy.
        self._landmarks: list[tuple[int, int, bool]] = []

    def replace(self, start: int, end: int, text: str = "") -> None:
        self._edits.append((start, end, text))

    def insert(self, offset: int, text: str) -> None:
        self.replace(offset, offset, text)

    @cached_property
    def text(self) -> str:
        old, pieces, done, length = self._pasted.text, [], 0, 0
        for start, end, new in [*sorted(self._edits, key=lambda e: e[:2]), (len(old), 0, "")]:
            for piece, origin, is_copy in ((old[done:start], done, True), (new, start, False)):
                if piece:
                    self._landmarks.append((length, origin, is_copy))
                    pieces.append(piece)
                    length += len(piece)
            done = max(done, end)
        self._pasted.engine.budget.spend(_UNITS_PER_CHARACTER * length)
        return "".join(pieces)

    def tree(self) -> dx.Expr:
        """Return the tree of the edited text. Its carets, or its refusal's, are in the user's."""
        try:
            return self.placed(self._pasted.engine.parse(self.text))
        except dx.DiceError as error:
            raise self.moved(error) from None

    def roll_before(self, offset: int) -> str:
        """Return the roll that ends at an offset, in canonical form, or "" if none does."""
        changes = [each for each in self._edits if each[1] <= offset]
        try:
            return str(Edits(self._pasted, [*changes, (offset, len(self._pasted.text), "")]).tree())
        except dx.DiceError:
            return ""

    def placed(self, tree: dx.Expr) -> dx.Expr:
        typed = self._pasted.typed
        placed = tree.rewrite(lambda node: node.at(typed, self._offset(dx.DiceError("", at=node))))
        return replace(placed, notes=tree.notes)

    def moved(self, error: dx.DiceError) -> dx.DiceError:
        moved = self._pasted.moved(error, self._offset(error))
        moved.rewrites = error.rewrites
        return moved

    def _offset(self, place: dx.DiceError) -> int:
        column = place.column
        if not column or column > len(self.text):
            return self._pasted.end
        new, old, is_copy = self._landmarks[bisect_right(self._landmarks, (column,)) - 1]
        return old + (column - 1 - new if is_copy else 0)
