"""The names of every release are still there, and the files that it wrote still open whole."""

import json
from pathlib import Path

import pytest
from release import names, stored

import bioopt as package

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/names.txt"))
FILES = [
    pytest.param(release / "files" / name, content, id=f"{release.name}/{name}")
    for release in RELEASES
    for name, content in json.loads((release / "contents.json").read_text()).items()
]


def test_this_version_is_recorded():
    assert HERE / package.__version__ in RELEASES, "run ./dev release"


def test_no_name_is_lost(bioopt):
    promised = {name for r in RELEASES for name in (r / "names.txt").read_text().splitlines()}
    assert promised - names.public_names(bioopt.path) == set()


@pytest.mark.parametrize(("path", "content"), FILES)
def test_a_file_holds_what_its_writer_found_in_it(path, content):
    assert stored.content_of(path) == content


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_saved_r_objects_still_work(r, release):
    printed = r.run("Rscript", "--vanilla", HERE / "stored.R", "read", release / "files")
    assert printed == (release / "contents-in-r.txt").read_text()
