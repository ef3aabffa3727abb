"""bioopt order: its files, its keys, and the public data's optima."""

import csv
import itertools
import random

import pytest

MATRIX = [[0, 1, 2.5], [3, 0, 4], [9, 6, 0]]
TSPLIB = "NAME: t\nTYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
TSPLIB += "1 0 0\n2 3 4\n3 3 0\n4 0 4\nEOF\n"


def optima(data, folder):
    with (data / "assembly" / folder / "optima.tsv").open() as table:
        return list(csv.DictReader(table, delimiter="\t"))


def write_reads(path, reads):
    path.write_text("".join(f">r{i}\n{read}\n" for i, read in enumerate(reads)))
    return path


def overlap(a, b):
    return next(size for size in range(len(a), -1, -1) if b.startswith(a[len(a) - size :]))


def test_the_papers_optima_and_ties_are_proven(bioopt, data):
    for row in optima(data, "gymnome"):
        stem = data / "assembly/gymnome" / row["instance"]
        found = bioopt.json("order", f"{stem}.reads.fa", "--genome", f"{stem}.genome.fa")
        assert found["overlap"] == found["upper_bound"] == int(row["best_overlap"])
        assert found["proven_optimal"]
        assert found["optimal_sequences"] == int(row["n_optimal_superstrings"])
        assert found["tied"] == (found["optimal_sequences"] > 1)
        assert len(found["sequence"]) == int(row["shortest_len"])
        if row["superstring_equals_target"] != "tie":
            assert found["dm"] == (row["superstring_equals_target"] == "yes")


@pytest.mark.parametrize(
    ("folder", "suffix", "column"),
    [("genfrag", "matrix.csv", "optimum_of_this_matrix"), ("atsp", "atsp", "optimum")],
)
def test_published_matrices_reach_their_optima(bioopt, data, folder, suffix, column):
    for row in optima(data, folder):
        path = data / "assembly" / folder / f"{row['instance']}.{suffix}"
        found = bioopt.json("order", "--scores", path, "--target", row[column])
        assert found["lower_bound"] <= found["overlap"] == int(row[column]) <= found["upper_bound"]


def test_many_reads_get_their_exact_overlap(bioopt, tmp_path):
    chance = random.Random(1)
    genome = "".join(chance.choices("ACGT", k=25000))
    reads = [genome[start : start + 50] for start in sorted(chance.choices(range(24950), k=3000))]
    true_overlap = sum(map(overlap, reads, reads[1:]))
    chance.shuffle(reads)
    found = bioopt.json("order", write_reads(tmp_path / "reads.fa", reads))
    assert sorted(found["order"]) == list(range(len(reads)))
    placed = [reads[read] for read in found["order"]]
    assert true_overlap <= found["overlap"] == sum(map(overlap, placed, placed[1:]))
    assert found["overlap"] <= found["upper_bound"] <= found["overlap"] + 10
    assert len(found["sequence"]) == 50 * len(reads) - found["overlap"]


def test_a_matrix_has_no_sequence(bioopt):
    text = "".join(",".join(map(str, row)) + "\n" for row in MATRIX)
    found = bioopt.json("order", "--scores", "-", input=text)
    assert (found["order"], found["overlap"], found["upper_bound"]) == ([1, 2, 0], 13, 13)
    assert "sequence" not in found
    assert bioopt.json("order", "--scores", "-", "--minimise", input=text)["overlap"] == 5
    assert bioopt.json("order", "--scores", "-", "--closed", input=text)["overlap"] == 14


@pytest.mark.parametrize("words", [["-"], ["--scores", "-"]])
def test_tsplib_is_a_shortest_tour(bioopt, words):
    assert "sum 14, proven to be the least" in bioopt("order", *words, input=TSPLIB).stdout
    assert bioopt.json("order", *words, "--closed=false", input=TSPLIB)["overlap"] == 10


def test_wrong_usage_is_named(bioopt, tmp_path):
    reads = write_reads(tmp_path / "reads.fa", ["ACGT"])
    assert "exactly one" in bioopt.refusal("order", status=2)
    assert "exactly one" in bioopt.refusal("order", reads, "--scores", reads, status=2)
    assert "for a matrix" in bioopt.refusal("order", reads, "--minimise", status=2)
    assert "these are reads" in bioopt.refusal("order", "--scores", reads)
    assert "for reads" in bioopt.refusal("order", "-", "--both-strands", input=TSPLIB, status=2)
    assert "input" in bioopt.refusal("order", reads, "-o", reads)


def test_too_many_reads_are_refused(bioopt, tmp_path):
    reads = write_reads(tmp_path / "reads.fa", ["ACGT"] * 250_001)
    assert "at most 250000 reads" in bioopt.refusal("order", reads)


@pytest.mark.parametrize("seed", range(12))
def test_a_proof_about_huge_whole_scores_holds_to_the_last_digit(bioopt, tmp_path, seed):
    draw = random.Random(seed).randrange
    scores = [[10**12 * draw(2) + draw(4) for _ in range(6)] for _ in range(6)]
    path = tmp_path / "huge.csv"
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in scores))

    def total(order):
        return sum(scores[a][b] for a, b in itertools.pairwise(order))

    found = bioopt.json("order", "--scores", path)
    best = max(map(total, itertools.permutations(range(6))))
    assert total(found["order"]) == found["overlap"] == found["upper_bound"] == best
    assert found["proven_optimal"]
