"""The sources keep to the architecture."""

import re

import pytest

# A module may also use whatever these may use.
MAY_USE = {
    "core": [],
    "io": ["core"],
    "ml": ["core", "io"],
    "env": ["io"],
    "kmer": ["core", "io"],
    "learn": ["env", "ml"],
    "gecko": ["kmer", "ml"],
    "assembly": ["env", "kmer"],
    "hp": ["env", "io"],
    "msa": ["learn"],
}


def reachable(module):
    return {module}.union(*map(reachable, MAY_USE[module]))


def includes(folder, pattern):
    """Pairs of a C file under `folder`, and the part of an include that `pattern` captures."""
    return {
        (path.relative_to(folder), name)
        for path in folder.rglob("*.[ch]")
        for name in re.findall(rf"^#\s*include {pattern}", path.read_text(), re.MULTILINE)
    }


def test_modules_use_only_the_modules_below_them(root):
    found = includes(root / "lib", r'"([^/"]+)')
    assert found
    assert [(path, used) for path, used in found if used not in reachable(path.parts[0])] == []


@pytest.mark.parametrize("header", ["isa-l/", "linear.h", "htslib/", "jansson.h", "csv.h"])
def test_a_dependency_has_one_adapter(root, header):
    users = [path for path, _ in includes(root / "lib", f"<({header})")]
    assert [path.suffix for path in set(users)] == [".c"], users


def test_only_the_parallel_loop_starts_threads(root):
    users = [
        path for path in (root / "lib").rglob("*.[ch]") if "pthread_create" in path.read_text()
    ]
    assert users == [root / "lib/core/parallel.c"]


def test_public_headers_need_only_each_other_and_fixed_width_types(root):
    names = {name for _, name in includes(root / "include", r'[<"]([^/>"]+)')}
    assert names == {"bioopt", "stddef.h", "stdint.h"}


def test_the_umbrella_header_includes_every_other(root):
    folder = root / "include/bioopt"
    found = includes(folder, r"<bioopt/(.*)>")
    included = {name for path, name in found if path.name == "bioopt.h"}
    assert included | {"bioopt.h"} == {path.name for path in folder.iterdir()}


def test_examples_use_no_internal_header(root):
    assert {name for _, name in includes(root / "examples", r'"(.*)"')} == {"cli.h"}
