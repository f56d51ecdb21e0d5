"""What is promised, as lines of text. Before a release, add the new lines to the snapshot:

python tests/surface.py > tests/release/surface.txt
"""

import csv
import dataclasses
import inspect
import io
import json
import re

from click.testing import CliRunner

import diceexpr as dx
import diceexpr.helpers
import diceexpr.testing
from diceexpr._cli.root import root

RUNS = [
    "eval 3d6!",
    "eval 2d6+n --set n=1",
    "eval 2d6+",
    "eval 2d6 --with moments",
    "eval 2d6 --with roll",
    "roll 4d6kh3[fire] --seed 1",
    "compare 2d6 1d12",
    "transform reduce 10d6 --max-rolls 4",
    "transform reduce 7d4 --max-rolls 1",
    "transform range-fit 3-18",
    "transform range-fit 1-30 --flat",
    "plugins",
    """eval 1d{"hit","miss"}""",
    "eval (a=1d2,b=1d2)",
    "eval Hit:1d20>=ac --for ac=10,12",
    """compare 1d{"hit","miss"} 1d{"hit":2,"miss"}""",
    "roll loop\tn=0\ttimes\t1\tnext\tn=1d1\tin\tn",
    "eval maximize(1d2+choose(1,1d2)>2)",
    "eval maximize(choose_dice(2d2,1)) --with strategy",
    "roll maximize(choose(1,2))",
    "transform fit miss:25,hit:75 --top 1",
    "transform reduce 10d6[fire] --by-label --max-rolls 4",
    "transform range-fit 100-600 --rulebook --top 1",
]
COMMANDS = ["", "eval", "eval --with roll", "roll", "compare", "golf", "plugins"]
COMMANDS += ["transform reduce", "transform range-fit", "transform fit", "run", "serve", "site"]
SPECIAL_METHODS = re.compile("__(?:r?(?:add|sub|mul|truediv|floordiv|mod)|neg)__|_repr_html_")


def output(words):
    return CliRunner().invoke(root, ["--no-plugins", *words.split(" ")]).stdout


def signature_lines(name, function):
    """One line for each way to pass an argument, and one for those that must be given."""
    parameters = inspect.signature(function).parameters.values()
    parameters = [each for each in parameters if not each.name.startswith("_")]
    for place, each in enumerate(parameters):
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            yield f"{name}: argument {place} is {each.name}"
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            default = "" if each.default is each.empty else f"={each.default!r}"
            yield f"{name}: keyword {each.name}{default}"
        if each.kind is each.VAR_KEYWORD or each.kind is each.VAR_POSITIONAL:
            yield f"{name}: {each.kind.description}"
    needed = [each.name for each in parameters if each.default is each.empty]
    yield f"{name}: needs ({', '.join(needed)})"


def class_lines(name, cls):
    for base in cls.__mro__[1:]:
        if base.__name__ in dx.__all__ or base in (Exception, UserWarning):
            yield f"{name}: is a {base.__name__}"
    if cls not in (dx.Budget, dx.PluginWarning):
        yield from signature_lines(name, cls)
    if dataclasses.is_dataclass(cls):
        yield f"{name}: matches ({', '.join(cls.__match_args__)})"
        yield from (f"{name}.{f.name}" for f in dataclasses.fields(cls) if f.name[0] != "_")
    if issubclass(cls, dx.DiceError):
        yield f"{name}: kind {cls.kind}"
    public_bases = [base for base in cls.__mro__[1:] if base.__name__ in dx.__all__]
    for member in set(dir(cls)).difference(dir(Exception), *map(dir, public_bases)):
        if not member.startswith("_") or SPECIAL_METHODS.fullmatch(member):
            yield f"{name}.{member}"
            if not member.startswith("_") and callable(getattr(cls, member)):
                yield from signature_lines(f"{name}.{member}", getattr(cls, member))


def python_lines():
    for module in (dx, diceexpr.helpers, diceexpr.testing):
        for short in module.__all__:
            name, value = f"{module.__name__}.{short}", getattr(module, short)
            yield name
            if inspect.isclass(value):
                yield from class_lines(name, value)
            elif inspect.isfunction(value):
                yield from signature_lines(name, value)
    yield f"strict limits: {dx.Limits.strict()}"


def json_keys(value, path):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from json_keys(item, f"{path}.{key}")
    elif isinstance(value, list):
        yield f"{path} list"
        for item in value:
            yield from json_keys(item, f"{path}[]")
    else:
        yield f"{path} {type(value).__name__}"


def command_lines():
    for command in COMMANDS:
        options = output(f"{command} --help".strip()).partition("Options:")[2]
        yield from (
            f"diceexpr {command}: {flag}" for flag in re.findall(r"\n  (--[\w-]+)", options)
        )
    for words in RUNS:
        for line in output(f"{words} --format json").splitlines():
            yield from json_keys(json.loads(line), f"{words}: JSON ")
        header = next(csv.reader(io.StringIO(output(f"{words} --format csv"))), [])
        yield from (f"{words}: CSV {column}" for column in header)


def surface():
    return sorted({*python_lines(), *command_lines()})


if __name__ == "__main__":
    print(*surface(), sep="\n")
