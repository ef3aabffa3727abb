"""Installs the project, moves the prefix, and uses it as other projects would."""

import os
import subprocess
from pathlib import Path

import pytest

CLIENT = Path(__file__).parent / "client"
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]

# What each client prints if the library works inside it.
ANSWERS = {"host.c": "signal: 24 of 24 right\n", "client.cpp": "AAC\t2\nACG\t2\n"}


def run(*words, **environment):
    done = subprocess.run(words, env=os.environ | environment, text=True, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def needs_shared_library(program):
    return "libbioopt.so.1" in run("readelf", "--dynamic", program)


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def cmake_clients(prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clients")
    run("cmake", "-G", "Ninja", "-S", CLIENT, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", folder)
    return folder


def build_with_pkg_config(prefix, source, program, static):
    [package] = prefix.rglob("bioopt.pc")
    query = ["pkg-config", "--cflags", "--libs", *["--static"] * static, "bioopt"]
    flags = run(*query, PKG_CONFIG_PATH=str(package.parent)).split()
    if static:
        flags[flags.index("-lbioopt")] = "-l:libbioopt.a"
    compiler = ["cc", "-std=c11"] if source.suffix == ".c" else ["c++", "-std=c++11"]
    run(*compiler, *WARNINGS, source, *flags, f"-Wl,-rpath,{package.parent.parent}", "-o", program)
    return program


def test_the_installed_command_runs(prefix, cohort):
    assert '"distinct"' in run(prefix / "bin/bioopt", "count", cohort.file("s00"), "--json")


@pytest.mark.parametrize("library", ["bioopt", "bioopt_static"])
@pytest.mark.parametrize("source", ANSWERS)
def test_find_package(cmake_clients, source, library):
    program = cmake_clients / f"{Path(source).stem}_{library}"
    assert run(program) == ANSWERS[source]
    assert needs_shared_library(program) == (library == "bioopt")


@pytest.mark.parametrize("library", ["bioopt", "bioopt_static"])
def test_a_plugin_can_be_unloaded_and_loaded_again(cmake_clients, library):
    plugin = cmake_clients / f"libplugin_{library}.so"
    assert run(cmake_clients / "loader", plugin) == 2 * ANSWERS["host.c"]


@pytest.mark.parametrize("static", [False, True])
@pytest.mark.parametrize("source", ANSWERS)
def test_pkg_config(prefix, tmp_path, source, static):
    program = build_with_pkg_config(prefix, CLIENT / source, tmp_path / "client", static)
    assert run(program) == ANSWERS[source]
    assert needs_shared_library(program) != static


def test_the_example_finds_the_marker(root, prefix, cohort, tmp_path):
    source = root / "examples/signature.c"
    program = build_with_pkg_config(prefix, source, tmp_path / "signature", static=False)
    words = run(program, cohort.train_sheet).split()
    assert any(cohort.in_marker(word) for word in words if len(word) == 30)


@pytest.mark.parametrize(
    ("example", "words"),
    [
        ("fold_chain.c", "Energy -9, proven optimal"),
        ("learn_hp.c", "energy -9"),
        ("step_batch.c", "random episodes; the best scored"),
        ("own_environment.c", "objective 12, proven optimal"),
        ("play_puzzle.cpp", "score 26.8 with"),
    ],
)
def test_the_examples_of_environments(root, prefix, tmp_path, example, words):
    source = root / "examples" / example
    assert words in run(build_with_pkg_config(prefix, source, tmp_path / "example", static=False))


def test_each_header_stands_alone(prefix):
    headers = sorted((prefix / "include/bioopt").iterdir())
    assert headers
    for language in (["cc", "-std=c11", "-xc"], ["c++", "-std=c++11", "-xc++"]):
        run(*language, *WARNINGS, "-fsyntax-only", f"-I{prefix}/include", *headers)
