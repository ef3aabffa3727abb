"""What all Python tests share: the built command, R, a simulated cohort and the public data."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support.simulation import simulate_cohort

ROOT = Path(__file__).resolve().parent.parent
SECONDS_BEFORE_A_HANG = 600


class Command:
    """Runs bioopt. A call insists on the exit status, which is 0 unless given."""

    def __init__(self, path):
        self.path = path

    def __call__(self, *words, status=0, **settings):
        settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | settings
        words = [self.path, *map(str, words)]
        done = subprocess.run(words, text=True, timeout=SECONDS_BEFORE_A_HANG, **settings)
        assert done.returncode == status, done.stderr
        return done

    def json(self, *words, **settings):
        return json.loads(self(*words, "--json", **settings).stdout)

    def refusal(self, *words, status=1, **settings):
        """The one message of a call that must fail and print no result."""
        done = self(*words, "--quiet", status=status, **settings)
        assert not done.stdout
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr


class R:
    """Runs R, outside the checkout and with a library of packages of its own."""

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
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return Path(os.environ.get("BIOOPT_BUILD", ROOT / "build" / "dev")).resolve()


@pytest.fixture(scope="session")
def bioopt(build):
    return Command(build / "bin" / "bioopt")


@pytest.fixture(scope="session")
def data():
    """The folder of public data. A test that asks for it is skipped if it is absent."""
    folder = ROOT / os.environ.get("BIOOPT_DATA", "../shared/data")
    if not folder.is_dir():
        pytest.skip("set BIOOPT_DATA to run this test")
    return folder


@pytest.fixture(scope="session")
def cohort(tmp_path_factory):
    """Tests must not change it."""
    return simulate_cohort(tmp_path_factory.mktemp("cohort"))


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
    # R compiles in the source folder, which each of pytest's processes needs to itself.
    own = shutil.copytree(package, session.folder / "bioopt", ignore=shutil.ignore_patterns("*.o"))
    session.run("R", "CMD", "INSTALL", own, BIOOPT_ARCHIVE=build / "lib" / "libbioopt.a")
    return session
