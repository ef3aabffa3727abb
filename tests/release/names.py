"""Every name that a user's program may rely on, and that abidiff cannot see. One a line."""

import inspect
import re
import subprocess
from importlib import import_module
from pathlib import Path

from bioopt._native import lib
from bioopt._options import table

ROOT = Path(__file__).resolve().parents[2]
MODULES = ["bioopt", "bioopt.errors", "bioopt.gym", "bioopt.plot", "bioopt.sklearn"]


def constants():
    """Programs have the values compiled in. Only a problem's limits may change, by rising."""
    for name in dir(lib):
        if name.startswith("BIOOPT_"):
            is_limit = re.match(r"BIOOPT_\w+_MAX_", name)
            yield f"c {name}" if is_limit else f"c {name} {getattr(lib, name)}"


def options():
    for component in re.findall(r"bioopt_(\w+)_options_create", " ".join(dir(lib))):
        for option in table(component):
            kinds = option.range.split("|") if option.type == "choice" else [option.type]
            yield from (f"option {component} {option.name} {kind}" for kind in kinds)


def flags(command, words=()):
    text = subprocess.check_output([command, *words, "--help"], text=True)
    if "\nCommands:\n" in text:
        for part in re.findall(r"^  (\w+) ", text, re.MULTILINE):
            yield from flags(command, (*words, part))
        return
    lines = re.findall(r"^  (-\S+(?:, -\S+)?)", text, re.MULTILINE)
    for flag in re.findall(r"-[^\s,]+", " ".join(lines)):
        yield " ".join(["command", *words, flag])


def python_member(name, member):
    """Options are keywords too, but they are listed once, as options."""
    yield f"python {name}"
    if inspect.isclass(member):
        inherited = member.__mro__[:-1]
        ours = [base for base in inherited if base.__module__.startswith("bioopt")]
        parts = {part for base in ours for part in (*vars(base), *inspect.get_annotations(base))}
        for part in parts:
            if part == "__init__" or not part.startswith("_"):
                yield from python_member(f"{name}.{part}", getattr(member, part, None))
    elif function := getattr(getattr(member, "__func__", member), "__code__", None):
        count = function.co_argcount + function.co_kwonlyargcount
        is_ours = member.__module__.startswith("bioopt") and function.co_filename != "<string>"
        parameters = set(function.co_varnames[:count]) - {"self", "cls"} if is_ours else ()
        yield from (f"python {name} {parameter}" for parameter in parameters)


def python():
    for module in map(import_module, MODULES):
        own = [
            n for n, m in vars(module).items() if getattr(m, "__module__", "") == module.__name__
        ]
        for name in getattr(module, "__all__", own):
            if not name.startswith("_"):
                yield from python_member(f"{module.__name__}.{name}", getattr(module, name))


def r():
    namespace = (ROOT / "bindings/r/NAMESPACE").read_text()
    for names in re.findall(r"^export\((.*?)\)", namespace, re.MULTILINE | re.DOTALL):
        yield from (f"r {name.strip()}" for name in names.split(","))
    for generic, kind in re.findall(r"^S3method\((.*), (\w+)\)", namespace, re.MULTILINE):
        yield f"r {generic} {kind}"


def public_names(command):
    return {*constants(), *options(), *flags(command), *python(), *r()}
