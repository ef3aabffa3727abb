"""The command on real studies."""

import pytest
from support.simulation import parse_tsv, write_tsv

# Each floor is well above chance, so a table that is misread or mismatched with its labels fails.
ACCURACY_FLOORS = {
    "cervical_mirna": 0.7,
    "christensen_methylation": 0.85,
    "luad_kmers": 0.85,
    "singh_prostate": 0.75,
    "srbct": 0.75,
    "tcga_brca_476": 0.5,
    "tcga_brca_mirna": 0.5,
}


@pytest.mark.parametrize(("study", "floor"), ACCURACY_FLOORS.items())
def test_a_real_matrix(bioopt, data, tmp_path, study, floor):
    folder = data / "gecko" / study
    samples = ["--matrix", folder / "matrix.tsv.gz", "--labels", folder / "labels.tsv"]
    report = bioopt.json("gecko", *samples, "--size", 10, "--generations", 20, "-o", tmp_path)
    assert len(report["signature"]) == 10
    assert report["test_balanced_accuracy"] >= floor
    assert bioopt.json("predict", tmp_path, *samples)["balanced_accuracy"] >= floor


def test_real_reads_give_a_signature(bioopt, data, tmp_path):
    sheet = data / "gecko/mouse_gut_16s/labels.tsv"
    report = bioopt.json("gecko", sheet, "--size", 5, "-o", tmp_path)
    assert [len(kmer) for kmer in report["signature"]] == [30] * 5
    assert report["test_balanced_accuracy"] >= 0.8


def test_a_model_of_some_real_samples_classifies_the_others(bioopt, data, tmp_path):
    folder = data / "gecko/mouse_gut_16s"
    rows = [
        [row["sample"], row["class"], folder / row["r1"], folder / row["r2"]]
        for row in parse_tsv((folder / "labels.tsv").read_text())
    ]
    others = rows[2::3]
    header = ["sample", "class", "r1", "r2"]
    train = write_tsv(tmp_path / "train.tsv", [header, *(row for row in rows if row not in others)])
    new = write_tsv(tmp_path / "new.tsv", [header, *others])
    bioopt("gecko", train, "--size", 5, "--test-fraction", 0, "-o", tmp_path / "result")
    calls = parse_tsv(bioopt("predict", tmp_path / "result", new).stdout)
    mistakes = sum(call["class"] != row[1] for call, row in zip(calls, others, strict=True))
    assert mistakes <= 1
