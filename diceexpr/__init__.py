"""Exact odds, rolls and better dice for any dice expression."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from diceexpr._budget import Budget
from diceexpr._engine.engine import Engine
from diceexpr._engine.shortcuts import distribution, evaluate, moments, parse, roll, transform
from diceexpr._errors import (
    AmbiguousError,
    DiceError,
    DiceSyntaxError,
    DiceValueError,
    LimitError,
    NoSolution,
    PluginError,
    PluginWarning,
)
from diceexpr._extensions.folds import Fold
from diceexpr._extensions.hooks import hookimpl
from diceexpr._extensions.kinds import (
    Dialect,
    Evaluator,
    Function,
    Macro,
    Pack,
    PoolFunction,
    Transformer,
)
from diceexpr._limits import Limits
from diceexpr._results.candidate import Candidate
from diceexpr._results.distribution import Distribution
from diceexpr._results.moments import Moments
from diceexpr._results.outcomes import Outcomes
from diceexpr._results.outputs import Output, Slip
from diceexpr._results.roll import Roll
from diceexpr._results.strategy import Decision, Strategy
from diceexpr._results.things import Things
from diceexpr._tree import (
    Aim,
    Call,
    Choice,
    Choose,
    ChooseDice,
    ChooseNumber,
    Compare,
    Computed,
    Count,
    Dice,
    Draw,
    Expansion,
    Expr,
    Extreme,
    Group,
    If,
    Label,
    Let,
    Logic,
    Lookup,
    Loop,
    Name,
    Negate,
    Not,
    Nth,
    Number,
    Only,
    Pool,
    Product,
    Record,
    Repeat,
    Size,
    Sum,
    Word,
    WordDice,
    constant,
)
from diceexpr._tree.faces import Die, Point
from diceexpr._tree.modifiers import Clamp, Explode, Reroll, Select
from diceexpr._tree.pools import dice
from diceexpr._tree.roles import Role
from diceexpr._views import python_prompt as _python_prompt  # noqa: F401 (it registers itself)

if TYPE_CHECKING:
    from diceexpr._answers.answer import Answer
    from diceexpr._answers.run import run
    from diceexpr._views.report import Report
else:
    # Most programs need none of these, and should not wait for them.
    _ON_USE = {"Answer": "_answers.answer", "run": "_answers.run", "Report": "_views.report"}

    def __getattr__(name):
        if name not in _ON_USE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(_import_module(f"{__name__}.{_ON_USE[name]}"), name)

    def __dir__():
        return [*globals(), *_ON_USE]


__all__ = [
    "Aim",
    "AmbiguousError",
    "Answer",
    "Budget",
    "Call",
    "Candidate",
    "Choice",
    "Choose",
    "ChooseDice",
    "ChooseNumber",
    "Clamp",
    "Compare",
    "Computed",
    "Count",
    "Decision",
    "Dialect",
    "Dice",
    "DiceError",
    "DiceSyntaxError",
    "DiceValueError",
    "Die",
    "Distribution",
    "Draw",
    "Engine",
    "Evaluator",
    "Expansion",
    "Explode",
    "Expr",
    "Extreme",
    "Fold",
    "Function",
    "Group",
    "If",
    "Label",
    "Let",
    "LimitError",
    "Limits",
    "Logic",
    "Lookup",
    "Loop",
    "Macro",
    "Moments",
    "Name",
    "Negate",
    "NoSolution",
    "Not",
    "Nth",
    "Number",
    "Only",
    "Outcomes",
    "Output",
    "Pack",
    "PluginError",
    "PluginWarning",
    "Point",
    "Pool",
    "PoolFunction",
    "Product",
    "Record",
    "Repeat",
    "Report",
    "Reroll",
    "Role",
    "Roll",
    "Select",
    "Size",
    "Slip",
    "Strategy",
    "Sum",
    "Things",
    "Transformer",
    "Word",
    "WordDice",
    "constant",
    "dice",
    "distribution",
    "evaluate",
    "hookimpl",
    "moments",
    "parse",
    "roll",
    "run",
    "transform",
]
