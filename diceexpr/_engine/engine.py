"""The one way in: parse, evaluate and transform, by name and within limits."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, Self, cast

from diceexpr._budget import Budget, Watcher
from diceexpr._engine.advice import advised
from diceexpr._engine.cut_tables import as_rounded, with_moments
from diceexpr._engine.prepared import Prepared
from diceexpr._engine.reader import NATIVE, Reader
from diceexpr._engine.things import things_in
from diceexpr._errors import DiceValueError, LimitError, NoSolution
from diceexpr._extensions.discovery import Kind, Plugin
from diceexpr._extensions.folds import Fold
from diceexpr._extensions.guard import Entry, Guard, blame, metered, refusal_of
from diceexpr._extensions.kinds import Function, Macro, PoolFunction
from diceexpr._extensions.options import checked_options
from diceexpr._extensions.registry import Registry, loading, yielded
from diceexpr._limits import Limits
from diceexpr._lowering.check_kinds import gives_things
from diceexpr._programs.libraries import Library
from diceexpr._programs.linking import linked
from diceexpr._programs.statements import Context
from diceexpr._results.candidate import Candidate
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments
from diceexpr._results.outcomes import Outcomes
from diceexpr._results.roll import Roll
from diceexpr._results.things import Things
from diceexpr._tree import Dice, Expr

_ROLLERS = ("roll", "estimate")
_TABULATORS = ("distribution", "estimate")
_SHARE_FOR_ADVICE = 60  # An alternative is tried with the work limit divided by this.


class Engine:
    """Plugins and limits. Its answers never change, so threads can share one, and it pickles.

    `plugins` are modules or objects with hooks, taken besides the built-in plugins and, unless
    `installed` is false, those of other installed packages. `definitions` are `def` and `use`
    statements that every expression can call on.

    Each call has a fresh budget. A plugin is handed an engine tied to the call that it serves, so
    whatever it asks of other plugins is charged to that call.
    """

    def __init__(
        self,
        *,
        limits: Limits | None = None,
        plugins: Iterable[object] = (),
        installed: bool = True,
        definitions: str = "",
    ) -> None:
        self._limits = limits or Limits()
        self._registry = Registry(plugins, installed)
        self._prepared = Prepared(self._registry, self._limits)
        self._budget: Budget | None = None
        self._watcher: Watcher | None = None
        self._dialect = NATIVE  # Another, for the engine that a transformer's reader is handed.
        self._serves_dialect = False  # If so, a text is one roll, with no title or statements.
        # They are the owner's own text, so the limits for strangers do not apply.
        library = Library(self._registry, Limits(), "")
        self._context = Context(library.definitions_in(definitions) if definitions else {})

    @property
    def limits(self) -> Limits:
        return self._limits

    @property
    def budget(self) -> Budget:
        """The budget of the call in progress, for a plugin to charge its own work to."""
        return self._budget or Budget(self._limits)

    @property
    def title(self) -> str | None:
        """For a dialect: the title of the roll that it is reading, as in `Stealth: +4`."""
        return self._context.title

    @property
    def names(self) -> frozenset[str]:
        """For a dialect: the parameters that will have a value, and the definitions in force."""
        return frozenset((*self._context.parameters, *self._context.definitions))

    @property
    def plugins(self) -> Sequence[Plugin]:
        """Each plugin's `name`, `distribution`, `version`, what it `provides` and any `failure`."""
        return tuple(self._registry.plugins)

    def provided(self, kind: Kind) -> dict[str, Any]:
        """Return all that is registered of one kind, such as "transformer", by name."""
        return {name: entry.item for name, entry in sorted(self._registry.entries(kind).items())}

    def limited(self, **limits: int) -> Self:
        """Return an engine with some limits lowered, for work that is only worth a little.

        Within a call, its work still counts towards that call's budget.
        """
        Limits(**limits)  # Only to refuse a bad value.
        lowered = {name: min(cap, getattr(self._limits, name)) for name, cap in limits.items()}
        return self._with_limits(**lowered)

    def parse(self, text: str, *, dialect: str | None = None) -> Expr:
        """Return the tree of an expression. Its `notes` say how doubtful spellings were taken."""
        if isinstance(text, Expr):
            raise DiceValueError(f"Expected an expression, but found {type(text).__name__}.")
        return self._read(text, dialect=dialect)

    def evaluate(self, expr: Expr | str, evaluator: str = "distribution", /, **options: Any) -> Any:
        """Return the result of any evaluator, by name. Words and records give `Outcomes`."""
        entry = self._registry.find("evaluator", evaluator)
        item, dialect = entry.item, self._dialect_among(entry, options)
        if options or item._needs_options:  # Even checking none would be a tenth of a small roll.
            options = checked_options(evaluator, item._options, options)
        tree = self._read(expr, None, dialect)
        call = self._for_call()
        try:
            if gives_things(lowered := call._lowered(tree)) and item.name not in _ROLLERS:
                return things_in(lowered, item.name, call.distribution)
            result = item.function(lowered, call, **options)
        except (Exception, SystemExit) as error:  # A `Guard` would slow the smallest roll.
            refusal = refusal_of(entry, error)
            # If a plugin asked, its user may have no use for the advice.
            if isinstance(refusal, LimitError) and not self._budget:
                self._advised(refusal, item.name, tree)
            raise refusal  # noqa: B904 (it has its cause)
        if isinstance(tree, Dice) and tree.rounding:
            result = as_rounded(result, tree.rounding)
        if item.name in _TABULATORS and isinstance(result, Distribution | Outcomes):
            afterwards = self._copy(_budget=Budget(self._limits, _watcher=self._watcher))
            return with_moments(result, tree, lowered, afterwards.moments)
        return result

    def distribution(self, expr: Expr | str, *, dialect: str | None = None) -> Distribution:
        """Return the exact number of ways to get each total."""
        table = self.evaluate(expr, "distribution", dialect=dialect)
        return cast(Distribution, _numeric(table))

    def moments(self, expr: Expr | str, *, dialect: str | None = None) -> Moments:
        """Return the mean, variance and range, without a table wherever a formula exists."""
        return cast(Moments, _numeric(self.evaluate(expr, "moments", dialect=dialect)))

    def roll(
        self, expr: Expr | str, *, seed: int | None = None, dialect: str | None = None
    ) -> Roll:
        """Return one throw of the dice. The same seed gives the same roll."""
        options = {} if seed is None else {"seed": seed}
        roll: Roll = self.evaluate(expr, "roll", dialect=dialect, **options)
        return roll

    def transform(
        self, expr: Expr | str, transformer: str, /, **options: Any
    ) -> Iterator[Candidate]:
        """Yield a transformer's answers lazily, best first. With none, raise `NoSolution`."""
        entry = self._registry.find("transformer", transformer)
        dialect = self._dialect_among(entry, options)
        checked = checked_options(transformer, entry.item._options, options)
        return self._candidates(entry, self._read(expr, transformer, dialect), checked)

    def function(self, name: str) -> Function | PoolFunction:
        """Return what a `Call` names, made safe to call and charged to the budget."""
        entry = self._registry.find("function", name)
        if isinstance(entry.item, Macro):
            raise DiceValueError(f"'{name}' is a macro: it is expanded before a plugin runs.")
        if isinstance(entry.item, Fold):
            return entry.item._metered(entry, self.budget)
        kind = PoolFunction if isinstance(entry.item, PoolFunction) else Function
        return kind(name, metered(entry.item.function, entry, self.budget))

    def _advised(self, refusal: LimitError, evaluator: str, tree: Expr) -> LimitError:
        outside = self._copy(_budget=None)
        trial = outside._with_limits(work=self._limits.work // _SHARE_FOR_ADVICE + 1)
        return advised(refusal, evaluator, partial(trial._attempt, tree))

    def _with_limits(self, **limits: int) -> Self:
        changed = replace(self._limits, **limits)
        budget = self._budget and Budget(changed, self._budget)
        prepared = Prepared(self._registry, changed)
        return self._copy(_limits=changed, _budget=budget, _prepared=prepared)

    def _copy(self, **attributes: object) -> Self:
        engine = object.__new__(type(self))
        engine.__dict__ = self.__dict__ | attributes
        return engine

    def _for_call(self) -> Self:
        if self._budget:
            return self
        return self._copy(_budget=Budget(self._limits, _watcher=self._watcher))

    def _attempt(self, tree: Expr, evaluator: str, **options: int) -> Any:
        """Evaluate as a plugin would, so that a refusal spends nothing on finding advice."""
        return self._for_call().evaluate(tree, evaluator, **options)

    def _guarding(self, kind: Kind, name: str) -> Guard:
        """Blame a plugin for whatever its code, or the code of its results, raises in a block."""
        return Guard(self._registry.find(kind, name))

    def _lowered(self, tree: Expr) -> Expr:
        return self._prepared.lowered(tree, self.budget, self.moments)

    def _reader(self, dialect: str | None = None, transformer: str | None = None) -> Reader:
        """Return a new program, which starts with this engine's definitions."""
        entry = self._registry.find("transformer", transformer) if transformer else None
        reader = Reader(self._prepared, self._for_reader, dialect or self._dialect, entry)
        reader.definitions = self._context.definitions
        return reader

    def _for_reader(self, dialect: str, context: Context, is_dialect: bool) -> Self:
        engine = self._copy(_dialect=dialect, _context=context, _serves_dialect=is_dialect)
        return engine._for_call()

    def _read(
        self, expr: Expr | str, transformer: str | None = None, dialect: str | None = None
    ) -> Expr:
        if isinstance(expr, str):
            if self._serves_dialect and not transformer:
                return self._reader(dialect).roll(expr, self._context)
            if transformer or self._budget:  # A reader may be a plugin's, and charge the call.
                return self._reader(dialect, transformer).only_expression(expr)
        elif not isinstance(expr, Expr):
            raise DiceValueError(f"Expected an expression, but found {type(expr).__name__}.")
        elif self._budget or not self._context.definitions:
            return expr  # A plugin's tree is lowered, so its calls are of functions.
        return self._prepared.read(expr, dialect, self._linked_tree)

    def _linked_tree(self, expr: Expr | str, dialect: str | None) -> Expr:
        if isinstance(expr, Expr):
            return linked(expr, self._context.definitions)
        return self._reader(dialect).only_expression(expr)

    def _dialect_among(self, entry: Entry, options: dict[str, Any]) -> str | None:
        """Take the dialect out of some options. Its keyword yields to a plugin's own option."""
        keyword = yielded("dialect", "_") if "dialect" in entry.item._options else "dialect"
        return cast(str | None, options.pop(keyword, None))

    def _candidates(
        self, entry: Entry, tree: Expr, options: Mapping[str, object]
    ) -> Iterator[Candidate]:
        call = self._for_call()
        answered = False
        with Guard(entry):
            for candidate in entry.item.function(call._lowered(tree), call, **options):
                if not isinstance(candidate, Candidate) or not isinstance(candidate.expr, Expr):
                    raise blame(entry, "it must yield Candidate objects, each holding an Expr.")
                answered = True
                yield candidate
                if call is not self:
                    # A stream can be endless, so the limits apply to each answer.
                    call.budget._restart()
        if not answered:
            raise NoSolution(f"{entry.item.name} found no answer.")


def _numeric(result: object) -> object:
    # A program that asks for numbers must get a refusal, and not a result with no mean.
    if isinstance(result, Outcomes | Things):
        raise DiceValueError("This gives words or a record, and here only numbers will do.")
    return result


def default_engine() -> Engine:
    # One made for a plugin that is being loaded lacks the other plugins, so it is not kept.
    return Engine() if loading.get() else _shared_engine()


@cache
def _shared_engine() -> Engine:
    return Engine()
