"""What the page needs before its first request: its own files, and `start.json`."""

import inspect
import tomllib
from importlib import resources
from typing import Any

import diceexpr as dx
from diceexpr_plugins.web import api

_FILES = resources.files(__package__)


def page_files() -> dict[str, bytes]:
    files = (_FILES / "page").iterdir()
    return {file.name: file.read_bytes() for file in files if not file.name.endswith(".ts")}


def start_data(engine: dx.Engine, backend: str) -> dict[str, object]:
    library = tomllib.loads((_FILES / "library.toml").read_text("utf-8"))
    transformers, known = engine.provided("transformer"), library["finders"]
    dialects = engine.provided("dialect")
    return {
        "backend": backend,
        "dialects": [
            {"name": name, "help": _help(each), "suffixes": list(each.suffixes)}
            for name, each in dialects.items()
        ],
        "finders": [
            _finder(name, transformers[name]) | known.get(name, {})
            for name in dict.fromkeys([*known, *transformers])
            if name in transformers
        ],
        "examples": library["examples"],
        "guide": library["guide"],
        "first": api.reply(engine, "odds", library["examples"][0]["state"]),
    }


def _help(extension: dx.Dialect | dx.Transformer) -> str:
    return (inspect.getdoc(extension.function) or "").partition("\n")[0]


def _finder(name: str, transformer: dx.Transformer) -> dict[str, object]:
    options = [_option(option) for option in transformer.options.values()]
    return {"name": name, "label": name, "help": _help(transformer), "options": options}


def _option(option: Any) -> dict[str, object]:
    default = "" if option.required or option.default is None else option.default
    if isinstance(default, tuple):
        default = ",".join(map(str, default))
    if option.type is None:
        kind, choices = "choice", [""] * (default == "") + list(option.choices)
    else:
        kinds = {} if option.choices else {bool: "switch", int: "whole"}
        kind, choices = kinds.get(option.type, "text"), list(option.choices)
    return {
        "name": option.name,
        "help": option.help,
        "kind": kind,
        "choices": choices,
        "default": default if isinstance(default, bool) else str(default),
        "required": option.required,
    }
