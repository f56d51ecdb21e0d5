"""Compiling statements to closures, and running a program."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from threading import Lock
from typing import Any

import lark

import diceexpr as dx
from diceexpr.helpers import one_of
from diceexpr_plugins.anydice import output
from diceexpr_plugins.anydice.expressions import Expressions
from diceexpr_plugins.anydice.functions import SLOT, Function
from diceexpr_plugins.anydice.machine import Machine
from diceexpr_plugins.anydice.names import Names
from diceexpr_plugins.anydice.syntax import Node, parse, place, too_deep
from diceexpr_plugins.anydice.values import Pool, Scope, Value, items_of, kind_of

Statement = Callable[[Scope], Value | None]
"""It returns the result of its function, if it reaches one."""

_FRAMES_PER_NESTING, _MOST_FRAMES = 200, 1_000_000
_MOST_REFUSALS = 50
_DEPTHS = {"maximum function depth": "maximum_depth", "explode depth": "explode_depth"}
_ORDERS = ("highest first", "lowest first")
_stack_lock = Lock()


def outputs(text: str, budget: dx.Budget) -> Iterator[dx.Output]:
    """Run a program, and yield the outputs of each of its statements in turn."""
    machine = Machine(budget)
    program, scope = Statements(text, machine), Scope()
    steps = []
    for node in parse(text, machine.budget).children:
        with program.running(node):
            steps.append((node, program.compile(node)))
    for node, step in steps:
        try:
            with program.running(node):
                step(scope)
        except dx.DiceError:
            yield from program.take_outputs()
            raise
        yield from program.take_outputs()
    if not program.output_count:
        raise dx.DiceValueError("The program reaches no 'output', so it has nothing to show.")


class Statements:
    def __init__(self, text: str, machine: Machine) -> None:
        self._text = text
        self._machine = machine
        self._expressions = Expressions(text, machine)
        self._in_function = False
        self._result_count = 0
        self._outputs: list[dx.Output] = []
        self.output_count = 0

    def take_outputs(self) -> list[dx.Output]:
        taken, self._outputs = self._outputs, []
        return taken

    @contextmanager
    def running(self, node: Node) -> Iterator[None]:
        """Make room on Python's stack for deep calls, and give any error a place."""
        frames = min(_FRAMES_PER_NESTING * self._machine.budget.limits.nesting, _MOST_FRAMES)
        _grow_stack(frames)
        try:
            yield
        except dx.DiceError as error:
            raise self._expressions.located(error, node.meta.start_pos) from None
        except RecursionError:
            raise too_deep(self._at(node)) from None
        finally:
            _grow_stack(-frames)

    def compile(self, node: Node) -> Statement:
        if self._in_function and node.data in ("output", "setting", "function"):
            word = "set" if node.data == "setting" else node.data
            raise dx.DiceSyntaxError(f"'{word}' cannot be inside a function.", at=self._at(node))
        self._expressions.price += 2
        compiled: Statement = getattr(self, f"_{node.data}")(node, *node.children)
        return compiled

    def _at(self, node: Node) -> dx.Expr:
        return place(self._text, node.meta.start_pos)

    def _priced(self, block: Node) -> tuple[Statement, int]:
        """Compile a block that pays for itself each time that it runs."""
        outer, self._expressions.price = self._expressions.price, 0
        body = self.compile(block)
        price, self._expressions.price = self._expressions.price, outer
        return body, 1 + price // 10

    def _perhaps(self) -> set[str]:
        """Return the variables that are surely set before a block that may not run."""
        self._machine.budget.spend(len(self._expressions.names.certain) // 8)
        return set(self._expressions.names.certain)

    def _block(self, node: Node, *children: Node) -> Statement:
        for child, following in pairwise(children):
            if child.data == "result" and self._in_function:
                message = "This is never reached: 'result' must be the last thing in its { }."
                raise dx.DiceSyntaxError(message, at=self._at(following))
        statements = [self.compile(child) for child in children]

        def block(scope: Scope) -> Value | None:
            for statement in statements:
                if (result := statement(scope)) is not None:
                    return result
            return None

        return statements[0] if len(statements) == 1 else block

    def _result(self, node: Node, value: Node) -> Statement:
        if not self._in_function:
            message = "'result' belongs in a function. To show a value, use 'output'."
            raise dx.DiceSyntaxError(message, at=self._at(node))
        self._result_count += 1
        return self._expressions.compile(value)

    def _assignment(self, node: Node, variable: lark.Token, value: Node) -> Statement:
        name, expression = sys.intern(str(variable)), self._expressions.compile(value)
        self._expressions.names.write(name)

        def assignment(scope: Scope) -> None:
            scope[name] = expression(scope)

        return assignment

    def _branch(self, node: Node, test: Node, first: Node, second: Node | None = None) -> Statement:
        condition, names = self._expressions.compile(test), self._expressions.names
        before = self._perhaps()
        then = self.compile(first)
        after_then, names.certain = names.certain, before
        otherwise = None if second is None else self.compile(second)
        names.certain &= after_then

        def branch(scope: Scope) -> Value | None:
            if not isinstance(value := condition(scope), int):
                message = f"'if' needs a number, and this is {kind_of(value)}."
                if isinstance(value, Pool):
                    message += " To test a roll, pass it to a function, as a parameter like N:n."
                raise dx.DiceValueError(message, at=self._at(test))
            if value:
                return then(scope)
            return otherwise(scope) if otherwise else None

        return branch

    def _loop(self, node: Node, variable: lark.Token, over: Node, block: Node) -> Statement:
        name, sequence = sys.intern(str(variable)), self._expressions.compile(over)
        names, before = self._expressions.names, self._perhaps()
        names.write(name)
        results_before = self._result_count
        body, units = self._priced(block)
        names.certain = before
        budget, may_stop = self._machine.budget, self._result_count > results_before

        def loop(scope: Scope) -> Value | None:
            if isinstance(value := sequence(scope), int | Pool):
                message = f"'loop' needs a sequence, like {{1..6}}, and this is {kind_of(value)}."
                raise dx.DiceValueError(message, at=self._at(over))
            items = items_of(value)
            if not may_stop:
                budget.spend(units * len(items))
            for scope[name] in items:
                if may_stop:
                    budget.spend(units)
                if (result := body(scope)) is not None:
                    return result
            return None

        return loop

    def _function(self, node: Node, *parts: Any) -> Statement:
        *heading, block = parts
        pattern = " ".join(part if isinstance(part, str) else SLOT for part in heading)
        parameters: dict[str, str] = {}
        for name, *kind in (part.children for part in heading if not isinstance(part, str)):
            if kind and kind[0] not in ("n", "s", "d", "?"):
                message = "A parameter's type is n for a number, s for a sequence or d for a die."
                raise dx.DiceSyntaxError(message, at=place(self._text, kind[0].start_pos))
            # Of two parameters with one name, the body sees the first.
            name = str(len(parameters)) if name in parameters else sys.intern(str(name))
            parameters[name] = kind[0] if kind else "?"
        outer = self._expressions.names
        self._expressions.names = names = Names(certain=set(parameters))
        self._in_function = True
        body, units = self._priced(block)
        self._expressions.names, self._in_function = outer, False
        units += len(parameters) // 4
        function = Function(list(parameters), "".join(parameters.values()), body, units, names)
        self._expressions.price += 30
        return lambda scope: self._expressions.functions.define(pattern, function)

    def _setting(self, node: Node, quoted: lark.Token, value: Node | lark.Token) -> Statement:
        key, machine = quoted[1:-1], self._machine
        if key not in (known := [*_DEPTHS, "position order"]):
            message = f"A setting is one of {_either(known)}."
            raise dx.DiceValueError(message, at=place(self._text, quoted.start_pos))
        expression = None if isinstance(value, str) else self._expressions.compile(value)
        self._expressions.price += 30

        def setting(scope: Scope) -> None:
            given = expression(scope) if expression else str(value)[1:-1]
            if key in _DEPTHS and isinstance(given, int) and given > 0:
                setattr(machine, _DEPTHS[key], given)
            elif key not in _DEPTHS and given in _ORDERS:
                machine.highest_first = given == _ORDERS[0]
            else:
                wanted = "a number above 0" if key in _DEPTHS else _either(_ORDERS)
                raise dx.DiceValueError(f'"{key}" must be {wanted}.', at=self._at(node))
            machine.forget()

        return setting

    def _output(self, node: Node, value: Node, name: lark.Token | None = None) -> Statement:
        expression, machine = self._expressions.compile(value), self._machine
        start, end = node.meta.start_pos, node.meta.end_pos
        source = " ".join(self._text[start:end].split())
        written = self._text[start + len("output") : name.start_pos if name else end]
        written = " ".join(written.split()).removesuffix("named").rstrip()
        title_in = output.titler(name, self._expressions.unset) if name else None

        def show(scope: Scope) -> None:
            self.output_count += 1
            title = title_in(scope) if title_in else f"output {self.output_count}"
            machine.budget.spend(output.UNITS + len(title) + len(source))
            tree = refusal = None
            try:
                with self.running(value):
                    tree = output.as_tree(machine, expression(scope), written)
            except (dx.LimitError, output.NoOutcomesError) as error:  # The others may do well.
                refusal = error
            self._outputs.append(
                dx.Output(source, node.meta.line, tree, title=title, error=refusal)
            )
            if isinstance(refusal, dx.LimitError):  # Or a loop could be refused thousands of times.
                machine.budget.spend(machine.budget.limits.work // _MOST_REFUSALS)

        return show


def _either(texts: Iterable[str]) -> str:
    return one_of([f'"{text}"' for text in texts])


def _grow_stack(frames: int) -> None:
    """Python's limit is shared by all threads, so each adds its own room and takes it back."""
    with _stack_lock:
        sys.setrecursionlimit(sys.getrecursionlimit() + frames)
