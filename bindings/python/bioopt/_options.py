"""Keywords and their documentation, from the library's option tables."""

import functools
import inspect
import os
import textwrap
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from bioopt._native import StrPath, call

#: None leaves an option to the preset, the environment's suggestion or the default.
OptionValue = bool | int | float | StrPath | Iterable[int] | None

Function = TypeVar("Function", bound=Callable[..., Any])


class Option(NamedTuple):
    """A row of an option table, in the order of bioopt_option_field."""

    name: str
    type: str
    default: str | None
    range: str | None
    paper: str | None
    help: str


@functools.cache
def table(component: str) -> tuple[Option, ...]:
    options = call(f"{component}_options_create")
    fields = range(len(Option._fields))
    return tuple(
        Option(*(call("options_describe", options, row, field) for field in fields))
        for row in range(call("options_count", options))
    )


def _text(value: OptionValue) -> StrPath | None:
    if value is None or isinstance(value, str | os.PathLike):
        return value
    return ",".join(map(str, value)) if isinstance(value, Iterable) else str(value)


def make_options(component: str, values: Mapping[str, OptionValue]) -> Any:
    options = call(f"{component}_options_create")
    for name, value in values.items():
        call("options_set", options, name, _text(value))
    return options


@functools.cache
def _document(option: Option) -> str:
    facts = [option.type, option.range, option.default and f"default {option.default}"]
    heading = f"{option.name} : {', '.join(filter(None, facts))}"
    return "\n".join(
        [heading, *textwrap.wrap(option.help, 88, initial_indent="    ", subsequent_indent="    ")]
    )


def takes_options(component: str) -> Callable[[Function], Function]:
    """Spells out a function's `**options` in its signature and its docstring."""

    def decorate(function: Any) -> Any:
        signature = inspect.signature(function)
        own = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
        added = [
            inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=None)
            for option in table(component)
            if option.name not in signature.parameters
        ]
        function.__signature__ = signature.replace(parameters=own + added)
        sections = [inspect.cleandoc(function.__doc__ or ""), "", "Other Parameters", "-" * 16]
        function.__doc__ = "\n".join(sections + [_document(option) for option in table(component)])
        return function

    return decorate
