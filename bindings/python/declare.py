"""Turns the public headers into a module of cffi declarations: declare.py INCLUDE_FOLDER OUTPUT."""

import re
import sys
from pathlib import Path

import cffi


def declarations(include: Path, name: str, seen: set[str]) -> str:
    """A header's own declarations, after those of the headers that it includes."""
    if name in seen:
        return ""
    seen.add(name)
    text = (include / name).read_text()
    needed = re.findall(r"#include <(bioopt/\w+\.h)>", text)
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", text, flags=re.DOTALL)
    text = re.sub(r"^#.*|\bBIOOPT_(API|CHECKED)\b", "", text, flags=re.MULTILINE)
    return "".join(declarations(include, other, seen) for other in needed) + text


def main() -> None:
    ffi = cffi.FFI()
    ffi.cdef(declarations(Path(sys.argv[1]), "bioopt/bioopt.h", set()))
    ffi.set_source("bioopt._declarations", None)
    ffi.emit_python_code(sys.argv[2])


if __name__ == "__main__":
    main()
