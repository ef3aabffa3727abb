"""Records what this version promises, in a folder of its name. ./dev release runs it."""

import json
import subprocess
import sys
import warnings
from pathlib import Path

from release import abi, names, stored

import bioopt


def main(command):
    warnings.simplefilter("ignore", bioopt.errors.ResultWarning)  # the inputs are tiny
    folder = Path(__file__).with_name(bioopt.__version__)
    files = folder / "files"
    files.mkdir(parents=True)  # a release's record is never made again
    (folder / "libbioopt.abi").write_text(abi.describe(abi.build_library()))
    (folder / "names.txt").write_text("\n".join(sorted(names.public_names(command))) + "\n")
    stored.write_files(files)
    paths = [path for path in sorted(files.iterdir()) if path.suffix in stored.READERS]
    lines = [f'"{path.name}": {json.dumps(stored.content_of(path))}' for path in paths]
    (folder / "contents.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    script = ["Rscript", Path(__file__).with_name("stored.R"), "write", files]
    (folder / "contents-in-r.txt").write_bytes(subprocess.check_output(script))


if __name__ == "__main__":
    main(sys.argv[1])
