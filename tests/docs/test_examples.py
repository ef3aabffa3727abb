"""Runs the examples of each page in order, in a folder with the files of support/page_inputs.py.

sh, python, r   Code. A page has one session of each language, so its blocks share names.
c               A whole program.
console         Commands after "$ ", each followed by lines that it prints.
output          Lines that the block before it prints.

The lines that are shown must be printed in that order, and "..." stands for any text.
A block that cannot run here has the line "<!-- not run: REASON -->" above it.
"""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from support.page_inputs import write_inputs
from support.pages import PAGES, ROOT, blocks

CODE = {"sh", "console", "python", "r", "c"}
DATA = {"", "text", "json", "cmake"}

# Each runs the files whose paths it is sent, prints DONE after each, and ends if one fails.
DONE = "== done =="
INTERPRETERS = {
    "sh": [
        "bash",
        "-euo",
        "pipefail",
        "-c",
        f'while read -r path; do source "$path" </dev/null; echo "{DONE}"; done',
    ],
    "python": [
        sys.executable,
        "-uc",
        f"while True: exec(open(input()).read()); print('{DONE}')",
    ],
    "r": [
        "Rscript",
        "--vanilla",
        "-e",
        "local({ paths <- file('stdin', 'r'); repeat {"
        f" source(readLines(paths, 1), print.eval = TRUE); writeLines('{DONE}') }} }})",
    ],
}


class Reader(ExitStack):
    """Someone who types a page's code into a shell, Python and R that all stay open."""

    def __init__(self, folder, build, r_library=""):
        super().__init__()
        self.folder, self.build, self.sessions = folder, build, {}
        path = [build / "bin", Path(sys.executable).parent, os.environ["PATH"]]
        self.variables = os.environ | {
            "PATH": os.pathsep.join(map(str, path)),
            "R_LIBS": r_library,
            "MPLBACKEND": "agg",
        }

    def session(self, language):
        if language not in self.sessions:
            process = subprocess.Popen(
                ["timeout", "600", *INTERPRETERS[language]],
                cwd=self.folder,
                env=self.variables,
                text=True,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
            self.sessions[language] = self.enter_context(process)
        return self.sessions[language]

    def run(self, language, code):
        """What the code prints. It must succeed."""
        source = self.folder / f"example.{language}"
        source.write_text(code)
        if language == "c":
            libraries = self.build / "lib"
            flags = f"-I '{ROOT}/include' -L '{libraries}' -Wl,-rpath,'{libraries}' -lbioopt"
            return self.run("sh", f"cc -std=c11 -Wall -Werror {source.name} {flags}\n./a.out")
        session, printed = self.session(language), ""
        print(source.name, file=session.stdin, flush=True)
        for line in session.stdout:
            printed += line
            if line.endswith(f"{DONE}\n"):
                return printed.removesuffix(f"{DONE}\n")
        pytest.fail(f"{code}\nfailed, after printing:\n{printed}", pytrace=False)

    def follow(self, examples):
        printed = ""
        for block in examples:
            if block.language == "output":
                expect(block.text, printed)
            elif block.language == "console":
                for step in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
                    command, shown = step.split("\n", 1)
                    expect(shown, self.run("sh", command))
            else:
                printed = self.run(block.language, block.text)


def expect(shown, printed):
    lines = (line.rstrip() for line in printed.splitlines())
    for wanted in shown.splitlines():
        pattern = ".*".join(map(re.escape, wanted.split("...")))
        if wanted not in ("", "...") and not any(re.fullmatch(pattern, line) for line in lines):
            pytest.fail(f"the page shows\n{wanted}\nbut the output is\n{printed}", pytrace=False)


def examples_of(page):
    return [block for block in blocks(page) if block.language not in DATA and not block.excuse]


def cases():
    for page in PAGES:
        if examples_of(page) and page.name != "c-reference.md":
            quick = page.name.startswith(("README", "tutorial"))
            yield pytest.param(page, id=page.name, marks=[] if quick else [pytest.mark.slow])


@pytest.fixture(scope="session")
def inputs(bioopt, tmp_path_factory):
    return write_inputs(tmp_path_factory.mktemp("inputs"), bioopt)


@pytest.mark.parametrize("page", list(cases()))
def test_the_examples_run(page, inputs, build, tmp_path, request):
    examples = examples_of(page)
    languages = {block.language for block in examples}
    assert languages <= CODE | {"output"}
    if not page.name.startswith("tutorial"):  # those make their own
        shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    r_library = request.getfixturevalue("r").library if "r" in languages else ""
    with Reader(tmp_path, build, r_library) as reader:
        reader.follow(examples)


@pytest.mark.parametrize(
    "example",
    [
        "```sh\nfalse | cat\ntrue\n```",
        "```console\n$ echo 12\n1\n```",
        "```console\n$ seq 2\n2\n1\n```",
        "```python\nprint(1)\n```\n```output\n2\n```",
        "```python\nundefined\n```",
        "```r\nundefined\n```",
        "```c\nint main(void) { return 1; }\n```",
    ],
)
def test_a_wrong_example_fails(example, build, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(example)
    with Reader(tmp_path, build) as reader, pytest.raises(pytest.fail.Exception):
        reader.follow(examples_of(page))
