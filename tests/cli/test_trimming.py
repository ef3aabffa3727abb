"""Small RNA from reads to predictions, in a study whose classes were prepared with two kits."""

import json
import random

import pytest
from support.simulation import fastq, parse_tsv, simulate_table, write_tsv

QUICK = ["--size", 2, "--generations", 10, "--population", 40]
COUNTING = ["-k", 18, "--stranded"]
KITS = ["TGGAATTCTCGGGTGCCAAGGAACTCCAGTCAC", "AGATCGGAAGAGCACACGTCTGAACTCCAGTCA"]
MARKER, *OTHERS = ("".join(random.Random(i).choices("ACGT", k=22)) for i in range(30))


def sequence(folder, seed, kits):
    """Writes a sheet of controls and cases, each class with its kit. Cases have more MARKER."""
    chance = random.Random(seed)
    rows = [("sample", "class", "reads")]
    for i in range(20):
        weights = [(1, 4)[i % 2]] + [1] * len(OTHERS)
        inserts = chance.choices([MARKER, *OTHERS], weights, k=1500)
        (folder / f"s{i}.fq").write_text(fastq((rna + kits[i % 2])[:50] for rna in inserts))
        rows.append((f"s{i}", ("control", "case")[i % 2], f"s{i}.fq"))
    return write_tsv(folder / "samples.tsv", rows)


@pytest.fixture(scope="module")
def training(tmp_path_factory):
    return sequence(tmp_path_factory.mktemp("training"), 1, KITS)


@pytest.fixture(scope="module")
def new(tmp_path_factory):
    return sequence(tmp_path_factory.mktemp("new"), 2, KITS[::-1])


@pytest.fixture(scope="module")
def trimmed(bioopt, training):
    """The result folder."""
    bioopt("gecko", training, *COUNTING, "--trim", *QUICK, "-o", training.parent / "result")
    return training.parent / "result"


def test_untrimmed_reads_give_adapter_and_a_warning(bioopt, training):
    report = bioopt.json("gecko", training, *COUNTING, *QUICK)
    assert not any(kmer in MARKER for kmer in report["signature"])
    assert any("20 of the 20 samples, many reads run into" in text for text in report["warnings"])


def test_trimmed_reads_give_the_marker_which_holds_with_other_kits(bioopt, trimmed, new):
    report = json.loads((trimmed / "result.json").read_text())
    assert any(kmer in MARKER for kmer in report["signature"])
    assert not any("adapter" in text for text in report["warnings"])
    calls = parse_tsv(bioopt("predict", trimmed, new).stdout)
    assert [row["class"] for row in calls] == ["control", "case"] * 10


def test_predict_takes_only_counts_that_were_trimmed_alike(bioopt, trimmed, new, tmp_path):
    counts = tmp_path / "new.kmx"
    bioopt("matrix", new, *COUNTING, "--trim", "-o", counts)
    from_reads = bioopt("predict", trimmed, new).stdout
    assert bioopt("predict", trimmed, "--matrix", counts).stdout == from_reads
    bioopt("matrix", new, *COUNTING, "--adapters", "truseq", "-o", counts)
    assert "but the model's were trimmed" in bioopt.refusal("predict", trimmed, "--matrix", counts)
    bioopt("count", new.parent / "s0.fq", *COUNTING, "-o", tmp_path / "s0.kmers")
    sheet = write_tsv(tmp_path / "counts.tsv", [("sample", "reads"), ("s0", "s0.kmers")])
    assert "were not trimmed" in bioopt.refusal("predict", trimmed, sheet)


@pytest.mark.parametrize("damage", [{"adapters": ["ACGN"]}, {"adapters": [1]}, {"quality": 94}])
def test_a_model_with_impossible_rules_is_refused(bioopt, trimmed, new, tmp_path, damage):
    model = json.loads((trimmed / "model.json").read_text())
    model["kmers"]["trim"] |= damage
    (tmp_path / "model.json").write_text(json.dumps(model))
    assert f"'{next(iter(damage))}' must be" in bioopt.refusal("predict", tmp_path, new)


def test_the_paper_preset_trims_reads_and_leaves_counts_as_they_are(bioopt, training, tmp_path):
    def trims(*data):
        return bioopt.json("gecko", *data, *QUICK, "--preset", "paper")["options"]["trim"]

    bioopt("matrix", training, *COUNTING, "-o", tmp_path / "raw.kmx")
    table, labels = simulate_table(tmp_path)
    assert trims(training, *COUNTING) is True
    assert trims("--matrix", tmp_path / "raw.kmx") is False
    assert trims("--matrix", table, "--labels", labels) is False


def test_options_cannot_contradict_a_matrix(bioopt, training, tmp_path):
    def refusal(*words):
        return bioopt.refusal("gecko", "--matrix", *words, status=2)

    counts = tmp_path / "trimmed.kmx"
    bioopt("matrix", training, *COUNTING, "--trim-quality", 10, "-o", counts)
    bioopt("gecko", "--matrix", counts, "--trim", *QUICK)
    assert "trim_quality=10" in refusal(counts, "--trim-quality", 20)
    table, labels = simulate_table(tmp_path)
    assert "no reads to trim" in refusal(table, "--labels", labels, "--trim")
