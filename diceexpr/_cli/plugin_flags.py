"""A plugin's options, as flags."""

import inspect
import re
from fractions import Fraction
from typing import Any

import click

from diceexpr._cli.flags import completing
from diceexpr._errors import DiceError
from diceexpr._extensions.kinds import Evaluator, Transformer
from diceexpr._extensions.options import Option

_METAVARS: dict[object, str] = {
    int: "N",
    float: "NUMBER",
    Fraction: "NUMBER",
    str: "TEXT",
    tuple[int, ...]: "N,N,...",
}
_VALUES_KEY = "diceexpr.options"
_EXAMPLES = r"(?<=\n\n)Examples?:(?:\n[ \t]+\S.*)+"


def plugin_flags(item: Evaluator | Transformer) -> list[click.Parameter]:
    return [_flag(option) for option in item._options.values()]


def plugin_options(ctx: click.Context) -> dict[str, object]:
    """Return the options that the user gave. The plugin's signature has the defaults."""
    values: dict[str, object] = ctx.meta.setdefault(_VALUES_KEY, {})
    return values


def description(item: Evaluator | Transformer) -> str:
    return "\n\n".join(filter(None, prose_and_examples(item)))


def prose_and_examples(item: Evaluator | Transformer) -> tuple[str, str]:
    """Split the docstring. Its `Examples:` paragraph, if any, is marked for click not to wrap."""
    text = inspect.getdoc(item.function) or ""
    if not (found := re.search(_EXAMPLES, text)):
        return text, ""
    prose = text[: found.start()] + text[found.end() :].lstrip("\n")
    return prose.rstrip(), f"\b\n{found[0]}"


def summary(item: Evaluator | Transformer) -> str:
    return description(item).partition("\n")[0]


def flag_of(option: Option) -> str:
    return "--" + option.name.replace("_", "-")


def _flag(option: Option) -> click.Option:
    def keep(ctx: click.Context, param: click.Parameter, value: object) -> None:
        if ctx.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE:
            plugin_options(ctx)[option.name] = value

    def convert(value: object) -> object:
        if option.type is bool:
            value = {"true": True, "false": False}.get(str(value).lower(), value)
        try:
            return option.convert(value)
        except DiceError as error:
            raise click.UsageError(error.message) from None

    name = f"plugin_{option.name}"  # Apart from the names of the command's own parameters.
    spelling = flag_of(option)
    forms = [*option.choices, *([_METAVARS.get(option.type, "VALUE")] if option.type else [])]
    metavar = forms[0] if len(forms) == 1 else f"[{'|'.join(forms)}]"
    kind: dict[str, Any] = {"type": convert, "metavar": metavar}
    if option.type is bool and not option.choices:
        kind = {"is_flag": True}
        if option.default is not False:
            spelling += f"/--no-{spelling.removeprefix('--')}"
    return click.Option(
        [spelling, name],
        required=option.required,
        help=f"{option.help}{_default_remark(option.default)}",
        expose_value=False,
        callback=keep,
        shell_complete=completing(option.choices),
        **kind,
    )


def _default_remark(default: object) -> str:
    if default is None or default is False:
        return ""
    if default is True:
        return "  [default: on]"
    text = ",".join(map(str, default)) if isinstance(default, tuple) else str(default)
    return f"  [default: {text}]" if text else ""
