"""Users' names come out of every table and report as the text that went in."""

import csv
import io
import json
import random

import pytest

NAMES = ["=SUM(A1)", "+a", "-b", "@c", "tab\there", "two\nlines", 'a "b"', ">d", "Zo\u00eb", "%s%n"]
FORMULA_STARTS = tuple("=+-@")
ESCAPE = "\x1b[2J"


def write_table(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def names_in(text):
    """The names in a TSV, which must be rectangular and have no formula."""
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t"))
    assert len({len(row) for row in rows}) == 1
    cells = {cell for row in rows for cell in row}
    assert not {cell for cell in cells & set(NAMES) if cell.startswith(FORMULA_STARTS)}
    return {cell.removeprefix("'") for cell in cells}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    samples = NAMES + [f"s{i}{ESCAPE}" for i in range(14)]
    classes = [f"=sick{ESCAPE}", "well\tand\ngood"]
    noise = random.Random(1)
    values = [
        [name, *(noise.randrange(40) + 60 * (i % 2) for i in range(len(samples)))]
        for name in [*NAMES, ESCAPE]
    ]
    labels = [[name, classes[i % 2], NAMES[i % 3]] for i, name in enumerate(samples)]
    return [
        *("--matrix", write_table(folder / "table", [["gene", *samples], *values])),
        *("--labels", write_table(folder / "labels", [["sample", "class", "batch"], *labels])),
    ]


def test_a_table_is_dumped_and_read_back(bioopt, study):
    dumped = bioopt("dump", study[1]).stdout
    assert names_in(dumped) >= set(NAMES)
    assert bioopt("dump", "-", input=dumped).stdout == dumped


def test_a_signature_and_its_predictions(bioopt, study, tmp_path):
    line = ["gecko", *study, "--size", 11, "--generations", 1, "--threads", 1, "-o", tmp_path]
    done = bioopt(*line)
    assert "\x1b" not in done.stdout + done.stderr
    written = [names_in(path.read_text()) for path in tmp_path.glob("*.tsv")]
    assert set.union(*written) >= set(NAMES)
    done = bioopt("predict", tmp_path, *study)
    assert names_in(done.stdout) >= set(NAMES)
    assert "\x1b" not in done.stderr


def test_a_sheet_is_shown(bioopt, study):
    assert "\x1b" not in bioopt("sheet", study[3]).stdout
    assert [row["sample"] for row in bioopt.json("sheet", study[3])["samples"]][:10] == NAMES


def test_chains(bioopt, tmp_path):
    names = [name for name in NAMES if len(name.split()) == 1]
    chains = "".join(f">{name}\nHPPH\n" for name in [*names, "x", "x", ESCAPE])
    line = ["fold", "-", "--moves", "moves", "--coordinates", "places", "--threads", 1]
    assert "\x1b" not in bioopt(*line, input=chains, cwd=tmp_path).stdout
    for table in ("moves", "places"):
        assert names_in((tmp_path / table).read_text()) >= {*names, "x", f"x_{len(names) + 2}"}


def test_puzzles(bioopt, tmp_path):
    game = {"sequences": ["AC", "C"], "guides": ["A-", "C-"], "tokens": 1, "solution": ["AC", "-C"]}
    names = [*NAMES, ESCAPE]
    lines = "".join(json.dumps(game | {"id": name, "player": name}) + "\n" for name in names)
    for command in ("puzzle", "compare"):
        assert "\x1b" not in bioopt(command, "-", "--threads", 1, input=lines).stdout
        bioopt(command, "-", "--threads", 1, "-o", tmp_path / "out.tsv", input=lines)
        assert names_in((tmp_path / "out.tsv").read_text()) >= set(NAMES)


def test_an_unsolved_puzzle_is_found_by_its_file_and_line(bioopt, tmp_path):
    game = {"sequences": ["AC", "C"], "guides": ["A-", "C-"], "tokens": 1}
    solved = json.dumps(game | {"solution": ["AC", "-C"]}) + "\n"
    (tmp_path / "a").write_text(solved)
    (tmp_path / "b").write_text(solved + json.dumps(game))
    assert "b:2: record 3 has no" in bioopt.refusal("imitate", "a", "b", "-o", "c", cwd=tmp_path)
