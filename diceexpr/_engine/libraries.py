"""What `use` loads: the definitions of an installed pack, or of a file."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from os.path import realpath

from diceexpr._engine.guard import Guard, blame
from diceexpr._engine.registry import RESERVED_NAMES, Registry, yielded
from diceexpr._engine.texts import SUFFIX
from diceexpr._errors import DiceError, DiceValueError
from diceexpr._limits import Limits, exceeded
from diceexpr._syntax.linking import Definitions
from diceexpr._syntax.parser import parse
from diceexpr._syntax.statements import Program
from diceexpr._text import abridged, printable

FileOpener = Callable[[str, str | None], tuple[str, str]]
"""Takes a name and the file that uses it, if any. Returns the name to show, and the text."""


@dataclass(frozen=True)
class Libraries:
    """Where `use` looks, from one file or pack."""

    registry: Registry
    limits: Limits
    open_file: FileOpener | None = None
    """Only the command line has one."""
    file: str | None = None
    """The file that is being read."""
    is_built_in: bool = False
    _users: tuple[str, ...] = ()

    def program(self) -> Program:
        """Return a program in our own notation, whose `use` comes here."""
        return Program(
            self.limits,
            lambda text, _: parse(text, self.limits),
            self.load,
            RESERVED_NAMES["function"],
            self.registry.entries("function"),
            is_built_in=self.is_built_in,
        )

    def load(self, name: str, is_file: bool) -> Definitions:
        if not is_file:
            return self._pack(name.lower())
        if self.open_file is None:
            raise DiceValueError("Only the command line reads files. Paste the definitions in.")
        file, text = self.open_file(name, self.file)
        inside = self._inside(file)
        try:
            return inside.definitions_in(text)
        except DiceError as error:
            if error.line is None or realpath(file).lower().endswith(SUFFIX):
                raise
        # Any file can be named, and its error would quote what it holds.
        raise DiceValueError(
            f"'{abridged(printable(file), 100)}' cannot be read as definitions. Its faults are"
            f" shown only if its name ends in {SUFFIX}."
        )

    def definitions_in(self, text: str) -> Definitions:
        """Return what a text defines. Its outputs are passed over, but must be readable."""
        program = self.program()
        for output in program.outputs(text, self.file or ""):
            if output.error:
                raise output.error
        return program.definitions

    def packs_by_name(self) -> dict[str, list[str]]:
        """Return the packs that define each name."""
        packs: dict[str, list[str]] = {}
        for pack in sorted(self.registry.entries("pack")):
            with suppress(DiceError):  # A broken pack is reported to those who use it.
                for name in self._pack(pack):
                    packs.setdefault(name, []).append(pack)
        return packs

    def _pack(self, name: str) -> Definitions:
        registry = self.registry
        if self.is_built_in and yielded(name) in registry.entries("pack"):
            name = yielded(name)
        if name not in registry.read_packs:
            entry = registry.find("pack", name)
            inner = replace(self._inside(f"{name}.dice"), limits=Limits(), open_file=None)
            with Guard(entry):
                text = entry.item.file.read_text("utf-8-sig")
            try:
                found = replace(inner, is_built_in=entry.plugin.built_in).definitions_in(text)
            except DiceError as error:
                raise blame(entry, error.message)._located(error._origin) from None
            registry.read_packs[name] = found
        return registry.read_packs[name]

    def _inside(self, file: str) -> "Libraries":
        users = (*self._users, *filter(None, [self.file]))
        if file in users:
            raise DiceValueError(f"'{abridged(printable(file))}' uses itself.")
        if len(users) > self.limits.nesting:
            raise exceeded(self.limits, "nesting")
        return replace(self, file=file, _users=users)
