"""bioopt.order(), against enumeration."""

import itertools
import pickle

import numpy as np
import pytest

import bioopt

READS = ["GTACC", "ACGTA", "ACCTT"]


def test_reads_come_from_a_list_a_file_or_an_environment(tmp_path):
    path = tmp_path / "reads.fa"
    path.write_text("".join(f">read\n{read}\n" for read in READS))
    for reads in (READS, path, bioopt.Assembly(READS)):
        found = bioopt.order(reads)
        assert found.order.tolist() == [1, 0, 2]
        assert (found.overlap, found.sequence, found.proven_optimal) == (6, "ACGTACCTT", True)
        assert (found.tied, found.optimal_sequences, found.dm) == (False, 1, None)
    assert bioopt.order(READS, "ACGTACCTT").dm
    assert pickle.loads(pickle.dumps(found)).sequence == found.sequence


def test_an_environment_brings_its_strands():
    env = bioopt.Assembly(["AAACCCAG", "TCCTGGGT"], both_strands=True)
    found = bioopt.order(pickle.loads(pickle.dumps(env)))
    assert found.sequence in ("AAACCCAGGA", "TCCTGGGTTT")
    assert sorted(found.strands) == [-1, 1]


@pytest.mark.parametrize("minimise", [False, True])
def test_a_matrix_is_read_by_rows_whatever_its_layout(minimise):
    scores = np.random.default_rng(1).normal(size=(6, 6)).T
    np.fill_diagonal(scores, np.inf)
    sums = [scores[path[:-1], path[1:]].sum() for path in itertools.permutations(range(6))]
    found = bioopt.order(scores=scores, minimise=minimise)
    assert found.overlap == pytest.approx(min(sums) if minimise else max(sums))
    assert scores[found.order[:-1], found.order[1:]].sum() == pytest.approx(found.overlap)
    assert found.sequence is None


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "either"),
        ({"reads": READS, "scores": [[0]]}, "either"),
        ({"reads": np.zeros((2, 2))}, "scores="),
        ({"scores": [[0, 1]]}, "square"),
        ({"scores": [[0, np.nan], [1, 0]]}, "row 1, column 2"),
        ({"scores": [[0]], "genome": "ACGT"}, "genome"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(bioopt.Error, match=words):
        bioopt.order(**arguments)
