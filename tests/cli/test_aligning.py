"""bioopt align and bioopt refine."""

import gzip
import random

import pytest
from support.families import family, fasta, without_gaps

GIVEN = family(random.Random(3), "ambiguous", count=6, length=150)


@pytest.fixture
def sequences(tmp_path):
    (tmp_path / "in.gz").write_bytes(gzip.compress(fasta(GIVEN).encode()))
    return tmp_path / "in.gz"


@pytest.mark.parametrize(
    ("name", "start"), [("out.fa", ">"), ("out.sto", "# STOCKHOLM"), ("out.aln", "CLUSTAL")]
)
def test_the_extension_chooses_a_format_that_refine_reads(bioopt, sequences, tmp_path, name, start):
    assert bioopt("align", sequences, "-o", tmp_path / name).stdout == ""
    assert (tmp_path / name).read_text().startswith(start)
    refined = bioopt.json("refine", tmp_path / name)
    assert without_gaps(refined["rows"]) == list(GIVEN.values())
    assert refined["names"] == [n.split()[0] if start == "CLUSTAL" else n for n in GIVEN]


def test_it_works_in_a_pipe(bioopt, sequences):
    result = bioopt.json("align", sequences)
    piped = bioopt("align", "-", "--quiet", input=fasta(GIVEN))
    assert (piped.stdout, piped.stderr) == (
        fasta(dict(zip(GIVEN, result["rows"], strict=True))),
        "",
    )
    assert bioopt("refine", "-", "--format", "clustal", input=piped.stdout).stdout[:7] == "CLUSTAL"


def test_a_reference_gives_the_accuracy_before_and_after(bioopt, tmp_path):
    row = "GATTACAGGCTTAACGCTAG"
    (tmp_path / "true").write_text(fasta({"a": row, "b": row, "other": row}))
    (tmp_path / "in").write_text(fasta({"b": row + "-", "a": row[:15] + "-" + row[15:]}))
    line = ["refine", tmp_path / "in", "--reference", tmp_path / "true"]
    report = bioopt.json(*line, "-o", tmp_path / "out")
    assert report["input_accuracy"] == pytest.approx(
        {"precision": 15 / 19, "recall": 15 / 20, "f1": 30 / 39}
    )
    assert report["accuracy"] == {"precision": 1, "recall": 1, "f1": 1}
    assert "rows" not in report
    assert "F1 1.0000 (the input had 0.7692)" in bioopt(*line).stderr


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("refine in", 1, "in: the sequences are not aligned"),
        ("align protein", 1, "protein: 'p' looks like protein"),
        ("align in --reference other", 1, "the reference has no sequence named 'b'"),
        ("align in -o ./in", 1, "input"),
        ("align in --reference other -o other", 1, "input"),
        ("align in --format msf", 2, "there is no format 'msf'"),
    ],
)
def test_refusals_change_no_file(bioopt, tmp_path, line, status, words):
    files = {"in": ">a\nACGT\n>b\nACT\n", "other": ">a\nACGT\n", "protein": ">p\nMKLV\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert words in bioopt.refusal(*line.split(), status=status, cwd=tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
