"""The ABI of the shared library, as libabigail reads it from debug information."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RECORDS = sorted(Path(__file__).parent.glob("*/libbioopt.abi"))


def build_library():
    folder = ROOT / "build" / "debug"
    settings = ["-G", "Ninja", "-DCMAKE_BUILD_TYPE=Debug", "--log-level=WARNING"]
    subprocess.run(["cmake", "-S", ROOT, "-B", folder, *settings], check=True)
    jobs = ["--parallel", str(os.cpu_count())]
    subprocess.run(["cmake", "--build", folder, "--target", "bioopt", *jobs], check=True)
    return folder / "lib" / "libbioopt.so"


def describe(library):
    """Without debug information only the symbols' names could be compared, so that is an error."""
    if ".debug_info" not in subprocess.check_output(["readelf", "--sections", library], text=True):
        raise ValueError(f"{library} has no debug information")
    # No struct is public. abidw knows headers by their base names, which ours in lib/ share, so it
    # is told only of one that defines nothing.
    public = ["--header-file", ROOT / "include/bioopt/bioopt.h", "--drop-private-types"]
    unplaced = ["--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--short-locs"]
    portable = ["--no-architecture", "--no-elf-needed", "--type-id-style", "hash"]
    words = ["abidw", "--exported-interfaces-only", *public, *unplaced, *portable, library]
    return subprocess.check_output(words, text=True)


def breaks(record, description):
    """abidiff's report of all that differs from the record but additions; empty if nothing does."""
    words = ["abidiff", "--no-added-syms", "--no-default-suppression", record, description]
    done = subprocess.run(words, text=True, capture_output=True)
    return f"{done.stdout}{done.stderr}status {done.returncode}" if done.returncode else ""
