"""Running R, outside the checkout and with a library of packages of its own."""

import os
import shutil
import subprocess

import pytest


class R:
    def __init__(self, folder):
        self.folder = folder
        self.library = folder / "library"
        self.library.mkdir()

    def run(self, *words, **variables):
        inherited = {name: value for name, value in os.environ.items() if name != "BIOOPT_ARCHIVE"}
        env = inherited | {"R_LIBS": self.library} | variables
        done = subprocess.run(
            words, cwd=self.folder, env=env, text=True, capture_output=True, timeout=1800
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def __call__(self, code, *arguments):
        """What the code prints. It finds the arguments in `given`."""
        script = self.folder / "script.R"
        script.write_text(f"given <- commandArgs(TRUE)\n{code}\n")
        return self.run("Rscript", "--vanilla", script, *arguments)


@pytest.fixture(scope="session")
def package(root):
    if not shutil.which("Rscript"):
        pytest.skip("install R to run this test")
    return root / "bindings" / "r"


@pytest.fixture
def bare_r(package, tmp_path):
    return R(tmp_path)


@pytest.fixture(scope="session")
def r(package, build, tmp_path_factory):
    """R with the package, which is linked to the archive that is already built."""
    session = R(tmp_path_factory.mktemp("r"))
    session.run("R", "CMD", "INSTALL", package, BIOOPT_ARCHIVE=build / "lib" / "libbioopt.a")
    return session
