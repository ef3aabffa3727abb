"""Prints docs/options.md from the option tables of a built libbioopt.so."""

import ctypes
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HEADERS = Path(__file__).resolve().parent.parent / "include" / "bioopt"

INTRODUCTION = """\
# Options

<!-- Made by ./dev docs from the library's option tables. Edit those, not this page. -->

In C, make a set of options with the function named in each section, and change it with
`bioopt_options_set()`. On the command line, the option `time_limit` is `--time-limit`, `k` is `-k`,
and a flag such as `stranded` is `--stranded` or `--no-stranded`. The command's default for
`threads` is 0.

A value that you set wins over the preset's, and that over the default. The column Paper gives the
value under `preset=paper`, where it differs.
"""


class Option(NamedTuple):
    """The fields of an option, in the order of bioopt_option_field."""

    name: str
    type: str
    default: str
    range: str
    paper: str
    help: str


def components() -> list[str]:
    """Every component whose header declares a set of options."""
    text = "".join(header.read_text() for header in HEADERS.glob("*.h"))
    return sorted(set(re.findall(r"bioopt_status bioopt_(\w+)_options_create", text)))


def read_options(library: ctypes.CDLL, component: str) -> Iterator[Option]:
    def call(function: str, *arguments: object) -> None:
        if library[function](*arguments) != 0:
            raise RuntimeError(f"{function} failed")

    options, count, text = ctypes.c_void_p(), ctypes.c_size_t(), ctypes.c_char_p()

    def describe(index: int, field: int) -> str:
        call("bioopt_options_describe", options, ctypes.c_size_t(index), field, ctypes.byref(text))
        return (text.value or b"").decode()

    call(f"bioopt_{component}_options_create", ctypes.byref(options))
    call("bioopt_options_count", options, ctypes.byref(count))
    for index in range(count.value):
        yield Option(*(describe(index, field) for field in range(len(Option._fields))))
    library.bioopt_options_destroy(options)


def code(text: str) -> str:
    return f"`{text}`" if text else ""


def row(option: Option) -> str:
    if option.type == "choice":
        values = ", ".join(map(code, option.range.split("|")))
    else:
        values = f"{option.type} {code(option.range)}".strip()
    meaning = option.help.replace("|", "\\|")
    cells = [code(option.name), values, code(option.default), code(option.paper), meaning]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: generate_options.py LIBBIOOPT.SO")
    library = ctypes.CDLL(str(Path(sys.argv[1]).resolve()))
    print(INTRODUCTION, end="")
    for component in components():
        print(f"\n## {component}\n\nMade by `bioopt_{component}_options_create()`.\n")
        print("| Option | Values | Default | Paper | Meaning |\n|---|---|---|---|---|")
        for option in read_options(library, component):
            print(row(option))


if __name__ == "__main__":
    main()
