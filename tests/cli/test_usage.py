"""What every command shares: arguments, help and exit statuses."""

import re
import resource
from pathlib import Path

import pytest

COMMANDS = ["sheet", "count", "matrix", "join", "dump", "gecko", "predict", "learn", "fold"]
COMMANDS += ["order", "assemble"]
COMMANDS += ["align", "refine", "puzzle", "carve", "patch", "filter", "compare", "imitate"]
LEAVES = [name for name in COMMANDS if name != "learn"]
LEAVES += ["learn assembly", "learn hp", "learn puzzle"]


def test_the_version_is_the_headers(bioopt, root):
    header = (root / "include/bioopt/core.h").read_text()
    version = re.search(r'BIOOPT_VERSION "(.*)"', header)[1]
    assert bioopt("--version").stdout == bioopt("dump", "--version").stdout == f"bioopt {version}\n"


def test_the_overview_lists_every_command(bioopt):
    overview = bioopt("--help").stdout
    assert re.findall(r"^  (\w+)", overview, re.MULTILINE) == COMMANDS
    assert bioopt(status=2).stderr == overview


@pytest.mark.parametrize("command", [name.split() for name in LEAVES], ids=LEAVES)
def test_help_has_an_example_that_parses(bioopt, command):
    text = bioopt(*command, "--help").stdout
    example = re.search(r"Example:\n  bioopt (.*)", text)[1].split()
    assert bioopt(*example, "-h").stdout == bioopt("help", *command).stdout == text
    assert max(map(len, text.splitlines())) <= 100


def test_help_gives_the_defaults_that_the_command_uses(bioopt):
    text = " ".join(bioopt("count", "--help").stdout.split())
    assert re.search(r"-k N [^[]*\[range: 1\.\.64\] \[default: 30\]", text)
    assert re.search(r"--threads N [^[]*\[range: \S+\] \[default: 0\]", text)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("gekco", "no command gekco; the nearest is gecko"),
        ("--seed 3 gecko", "the command must come first"),
        ("gecko s.tsv --generatoins 5", "the nearest is --generations"),
        ("gecko s.tsv --pop 5", "the nearest is --population"),
        ("gecko --matirx m.tsv", "the nearest is --matrix"),
        ("gecko s.tsv --jsno", "the nearest is --json"),
        ("count r.fq --seed 1", "there is no option --seed (see"),
        ("sing", "there is no command sing (see"),
        ("gecko s.tsv --no-size", "there is no option --no-size"),
        ("gecko s.tsv --size", "--size needs a value"),
        ("gecko s.tsv -o --force", "-o needs a value"),
        ("gecko s.tsv --json=yes", "--json takes no value"),
        ("gecko s.tsv -o a -o b", "--output is given twice"),
        ("gecko s.tsv --size -3", "size is '-3'"),
        ("gecko s.tsv -o -", "cannot go to standard output"),
        ("gecko", "give a sheet or --matrix"),
        ("gecko s.tsv --matrix m.tsv", "not both"),
        ("gecko s.tsv --labels l.tsv", "--labels goes with --matrix"),
        ("gecko cohort.kmx", "give it with --matrix"),
        ("count", "there are no reads"),
        ("count r.fq -k 65", "1..64"),
        ("dump", "an argument is missing"),
        ("dump a b", "b is one argument too many"),
        ("predict model.json", "give a sheet or --matrix"),
    ],
)
def test_wrong_usage_is_explained(bioopt, tmp_path, line, words):
    assert words in bioopt.refusal(*line.split(), status=2, cwd=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("flags", "distinct"),
    [
        ("-k 3", 1),
        ("-k3", 1),
        ("--k=3 --min_count=1", 1),
        ("-k 3 --stranded", 2),
        ("-k 3 --stranded=false", 1),
        ("--stranded -k 3 --no-stranded", 1),
    ],
)
def test_the_forms_of_a_flag(bioopt, flags, distinct):
    report = bioopt.json("count", "--min-count", 1, *flags.split(), "-", input=">a\nAAA\n>b\nTTT\n")
    assert report["distinct"] == distinct


def test_two_dashes_end_the_flags(bioopt, tmp_path):
    (tmp_path / "--odd.fa").write_text(">a\nACGTA\n")
    bioopt("count", "-k", 3, "-o", "out", "--", "--odd.fa", cwd=tmp_path)
    assert (tmp_path / "out").exists()


@pytest.mark.parametrize("line", ["--help", "count - -k 3 --json"])
def test_a_full_standard_output_is_a_failure(bioopt, line):
    with Path("/dev/full").open("w") as full:
        done = bioopt(*line.split(), input=">a\nACGTA\n", stdout=full, status=1)
    assert "standard output: cannot write: No space left" in done.stderr


def test_a_write_that_fails_halfway_keeps_the_old_file(bioopt, cohort, tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    output = tmp_path / "cohort.kmx"
    output.write_text("old")
    message = bioopt.refusal("matrix", cohort.train_sheet, "-o", output, preexec_fn=limit_file_size)
    assert str(output) in message
    assert list(tmp_path.iterdir()) == [output]
    assert output.read_text() == "old"
