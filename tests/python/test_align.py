"""Aligning through Python, and what holds of every result."""

import math
import pickle
import random

import pytest
from support.families import KINDS, family, without_gaps

import bioopt as bo
from bioopt.errors import ArgumentError, InputError, StateError


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(8))
def test_removing_the_gaps_gives_back_the_input(kind, seed):
    given = family(random.Random(seed), kind)
    width = max(map(len, given.values()))
    padded = {name: row.ljust(width, "-") for name, row in given.items()}
    for result in bo.align(given), bo.refine(padded):
        assert result.names == list(given)
        assert without_gaps(result.rows) == without_gaps(given.values())
        assert all(set(column) != {"-"} for column in zip(*result.rows, strict=True))
        if kind in ("identical", "single"):
            assert result.rows == list(given.values())


def test_every_form_of_input_gives_the_command_s_result(bioopt, tmp_path):
    given = family(random.Random(1), "related")
    bo.Alignment(given).save(tmp_path / "in.fa")
    bioopt("align", tmp_path / "in.fa", "-o", tmp_path / "out.sto")
    expected = bo.Alignment.read(tmp_path / "out.sto")
    for form in given, list(given.values()), tmp_path / "in.fa", bo.Alignment(given):
        assert bo.align(form).rows == expected.rows
    assert bo.align(given).format("stockholm") == (tmp_path / "out.sto").read_text()


def test_a_result_can_be_pickled():
    result = bo.align(["ACGGUUAC", "ACGUUAC"])
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.names, copy.rows, copy.details) == (["seq1", "seq2"], result.rows, result.details)
    assert repr(copy) == "<bioopt.Alignment of 2 sequences, 8 columns>"
    assert (len(copy), copy.width) == (2, 8)


def test_a_run_has_an_alignment_once_every_sequence_is_placed():
    given = family(random.Random(2), "fragments")
    run = bo.AlignRun(given)
    with pytest.raises(StateError, match="no result"):
        run.result()
    while math.isnan(run.best):
        run.advance(0)
    rows = run.result().rows
    assert without_gaps(rows) == list(given.values())
    assert len(set(map(len, rows))) == 1


def test_accuracy_counts_pairs_of_bases():
    accuracy = bo.Alignment({"a": "AC-", "b": "A-C"}).accuracy({"b": "AC", "a": "AC"})
    assert accuracy == pytest.approx((1, 0.5, 2 / 3))


def test_bad_input_is_refused():
    with pytest.raises(InputError, match="'p' looks like protein"):
        bo.align({"p": "MKLV"})
    with pytest.raises(InputError, match="not aligned"):
        bo.refine(["ACG", "AC"])
    with pytest.raises(ArgumentError, match="2 rows but 1 names"):
        bo.Alignment(["A", "C"], ["a"])
    with pytest.raises(TypeError, match="a list of rows"):
        bo.Alignment("ACGT")
