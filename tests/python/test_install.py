"""Each way of installing the Python package gives one that works away from the checkout."""

import os
import subprocess
import sys

import pytest

MAIN_JOB = """
import sys, bioopt
assert not {"gymnasium", "sklearn", "matplotlib"} & sys.modules.keys()
print(bioopt.LIBRARY_PATH, *bioopt.gecko(sys.argv[1], size=3, generations=20).signature)
"""


def run(*words, cwd):
    settings = os.environ | {"PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    done = subprocess.run(words, cwd=cwd, env=settings, text=True, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build_distribution(kind, root, folder):
    run(sys.executable, "-m", "build", f"--{kind}", "--outdir", folder, root, cwd=folder)
    [made] = folder.glob("bioopt-*")
    return made


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_it_installs_and_runs_the_main_job(kind, root, cohort, tmp_path):
    source = f"git+file://{root}" if kind == "git" else build_distribution(kind, root, tmp_path)
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    run("venv/bin/pip", "install", source, cwd=tmp_path)

    library, *signature = run(
        "venv/bin/python", "-c", MAIN_JOB, cohort.train_sheet, cwd=tmp_path
    ).split()
    assert library.startswith(str(tmp_path))
    assert any(map(cohort.in_marker, signature))
    command = ["venv/bin/bioopt", "gecko", cohort.train_sheet, "--size", "3", "--generations", "20"]
    assert all(kmer in run(*command, cwd=tmp_path) for kmer in signature)


def test_the_ctypes_example(root, build):
    example = root / "examples/plain_ctypes.py"
    assert run(sys.executable, example, build / "lib/libbioopt.so", cwd=root) == "energy -9\n"
