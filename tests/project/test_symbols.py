"""What the built libraries offer a host, and what they ask of it."""

import re
import subprocess

import pytest


def inspect(*words):
    return subprocess.check_output(words, text=True)


def symbols(*words):
    lines = inspect("nm", "--portability", *words).splitlines()
    return {line.split()[0].split("@")[0] for line in lines if line and not line.endswith(":")}


@pytest.mark.parametrize(("library", "scope"), [("libbioopt.so", "-D"), ("libbioopt.a", "-g")])
def test_the_exports_are_exactly_the_headers_functions(root, build, library, scope):
    headers = "".join(path.read_text() for path in (root / "include/bioopt").iterdir())
    declared = re.findall(r"^BIOOPT_(?:API|CHECKED)\s[^(]*?(\w+)\(", headers, re.MULTILINE)
    nodes = re.findall(r"^BIOOPT_\S+", (root / "cmake/bioopt.map").read_text(), re.MULTILINE)
    exported = symbols(scope, "--defined-only", build / "lib" / library) - set(nodes)
    assert exported == set(declared)
    assert all(name.startswith("bioopt_") for name in exported)


def test_the_shared_library_has_its_soname_and_stays_loaded(build):
    dynamic = inspect("readelf", "--dynamic", build / "lib/libbioopt.so")
    assert "[libbioopt.so.1]" in dynamic
    assert "NODELETE" in dynamic


def test_there_is_no_writable_global_data(build):
    """Thread-local data, and data that only the loader writes, have sections of other names."""
    table = inspect("objdump", "--syms", build / "lib/libbioopt.a")
    objects = re.findall(r" O (\S+)\t.* (\S+)$", table, re.MULTILINE)
    writable = re.compile(r"\.bss|\.data(?!\.rel\.ro)|\*COM\*")
    assert objects
    assert [name for section, name in objects if writable.match(section)] == []


def test_the_library_leaves_the_process_to_its_host(build):
    forbidden = {"exit", "_exit", "abort", "__assert_fail", "signal", "sigaction", "setlocale"}
    forbidden |= {"printf", "puts", "perror", "stdout", "stderr", "rand", "srand", "chdir", "umask"}
    assert symbols("--undefined-only", build / "lib/libbioopt.a") & forbidden == set()
