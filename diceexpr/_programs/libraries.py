"""What `use` loads: the definitions of an installed pack, or of a file."""

from collections.abc import Callable
from contextlib import suppress
from os.path import realpath

from diceexpr._errors import DiceError, DiceValueError
from diceexpr._extensions.guard import Guard, blame
from diceexpr._extensions.registry import Registry, yielded
from diceexpr._limits import Limits, exceeded
from diceexpr._programs.statements import Program
from diceexpr._programs.texts import SUFFIX
from diceexpr._text import abridged, printable
from diceexpr._tree.expr import Definitions

FileOpener = Callable[[str, str | None], tuple[str, str]]
"""Takes a name and the file that uses it, if any. Returns the name to show, and the text."""


class Library(Program):
    """A program in our own notation, which can use packs and files."""

    open_file: FileOpener | None = None
    """Only the command line has one."""
    _users: tuple[str, ...] = ()

    def definitions_in(self, text: str) -> Definitions:
        """Return what a text defines. Its outputs are passed over, but must be readable."""
        for output in self.statements(text):
            if output.error:
                raise output.error
        return self.definitions

    def load(self, name: str, *, is_file: bool) -> Definitions:
        return self._file(name) if is_file else self._pack(name.lower())

    def _file(self, name: str) -> Definitions:
        if self.open_file is None:
            raise DiceValueError("Only the command line reads files. Paste the definitions in.")
        file, text = self.open_file(name, self.file)
        inner = self._inside(file, self.limits)
        inner.open_file = self.open_file
        try:
            return inner.definitions_in(text)
        except DiceError as error:
            if error.line is None or realpath(file).lower().endswith(SUFFIX):
                raise
        # Any file can be named, and its error would quote what it holds.
        raise DiceValueError(
            f"'{abridged(printable(file), 100)}' cannot be read as definitions. Its faults are"
            f" shown only if its name ends in {SUFFIX}."
        )

    def _pack(self, name: str) -> Definitions:
        registry = self.registry
        if self.is_built_in and yielded(name) in registry.entries("pack"):
            name = yielded(name)
        if name not in registry.read_packs:
            entry = registry.find("pack", name)
            inner = self._inside(f"{name}.dice", Limits())
            inner.is_built_in = entry.plugin.built_in
            with Guard(entry):
                text = entry.item.file.read_text("utf-8-sig")
            try:
                registry.read_packs[name] = inner.definitions_in(text)
            except DiceError as error:
                raise blame(entry, error.message)._located(error._origin) from None
        return registry.read_packs[name]

    def _inside(self, file: str, limits: Limits) -> "Library":
        inner = Library(self.registry, limits, file)
        inner._users = (*self._users, *filter(None, [self.file]))
        if file in inner._users:
            raise DiceValueError(f"'{abridged(printable(file))}' uses itself.")
        if len(inner._users) > self.limits.nesting:
            raise exceeded(self.limits, "nesting")
        return inner


def packs_by_name(registry: Registry) -> dict[str, list[str]]:
    """Return the packs that define each name."""
    packs: dict[str, list[str]] = {}
    for pack in sorted(registry.entries("pack")):
        with suppress(DiceError):  # A broken pack is reported to those who use it.
            for name in Library(registry, Limits(), "").load(pack, is_file=False):
                packs.setdefault(name, []).append(pack)
    return packs
