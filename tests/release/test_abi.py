"""Programs that were linked with any release keep working, and the check can tell."""

import re
import shutil
import subprocess

import pytest
from release import abi

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def library():
    return abi.build_library()


def breaks_of(library, folder):
    description = folder / "now.abi"
    description.write_text(abi.describe(library))
    assert abi.RECORDS
    return "".join(abi.breaks(record, description) for record in abi.RECORDS)


def rebuilt(library, folder, pattern, replacement):
    """The library, if run.h and run.c were edited. Its other objects are used as they are."""
    shutil.copytree(abi.ROOT / "include", folder / "include")
    source = shutil.copy(abi.ROOT / "lib/core/run.c", folder / "run.c")
    edits = 0
    for path in (folder / "include/bioopt/run.h", source):
        text, count = re.subn(pattern, replacement, path.read_text())
        path.write_text(text)
        edits += count
    assert edits
    objects = [o for o in library.parent.rglob("*.c.o") if not o.match("core/run.c.o")]
    script = f"-Wl,--version-script={abi.ROOT}/cmake/bioopt.map,-soname,libbioopt.so.1"
    flags = ["-g", "-w", "-shared", "-fPIC", "-fvisibility=hidden", "-D_GNU_SOURCE", script]
    includes = [f"-I{folder}/include", f"-I{abi.ROOT}/lib"]
    edited = folder / "libbioopt.so"
    subprocess.run(["cc", *flags, *includes, source, *objects, "-o", edited], check=True)
    return edited


def test_the_abi_of_every_release_is_kept(library, tmp_path):
    assert breaks_of(library, tmp_path) == ""


@pytest.mark.parametrize(
    ("pattern", "replacement", "victim"),
    [
        ("double amount", "float amount", "bioopt_run_extend"),
        (r"int32_t \*resumed", "int64_t *resumed", "bioopt_run_resumed"),
        ("bioopt_run_resumed", "bioopt_run_was_resumed", "bioopt_run_resumed"),
        ("double best, void", "float best, void", "bioopt_run_set_progress"),
        (r"const char \*budget", "const bioopt_buffer *budget", "bioopt_run_extend"),
    ],
    ids=["argument", "result", "name", "callback", "handle"],
)
def test_a_break_is_caught(library, tmp_path, pattern, replacement, victim):
    edited = rebuilt(library, tmp_path, pattern, replacement)
    assert victim in breaks_of(edited, tmp_path)


def test_a_handle_may_change_inside(library, tmp_path):
    edited = rebuilt(library, tmp_path, r"struct bioopt_run \{", r"\g<0> double more;")
    assert breaks_of(edited, tmp_path) == ""
    assert "<data-member" not in abi.describe(library)


def test_a_build_without_debug_information_is_refused(library, tmp_path):
    subprocess.run(["strip", "--strip-debug", library, "-o", tmp_path / "bare.so"], check=True)
    with pytest.raises(ValueError, match="no debug information"):
        abi.describe(tmp_path / "bare.so")
