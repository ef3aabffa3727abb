"""A missing value in an array or a frame is never taken for a number, a class or a read."""

import numpy as np
import pandas as pd
import pytest

import bioopt
from bioopt.errors import InputError

SCORES = np.array([[0, 1, 5], [2, 0, 9], [7, 3, 0]])


def masked(values, mask):
    return np.ma.masked_array(values, mask)


def nullable(values, mask):
    return pd.DataFrame(values, dtype="Int64").mask(mask)


@pytest.mark.parametrize("without", [masked, nullable])
def test_scores_may_lack_only_their_diagonal(without):
    assert bioopt.order(scores=without(SCORES, SCORES == 0)).overlap == 16
    with pytest.raises(InputError, match="row 2, column 3"):
        bioopt.order(scores=without(SCORES, SCORES == 9))


def test_the_columns_of_scores_are_matched_to_the_rows_by_name():
    frame = pd.DataFrame(SCORES, list("abc"), list("abc"))
    assert bioopt.order(scores=frame[list("cab")]).order.tolist() == [1, 2, 0]
    as_read = pd.DataFrame(SCORES, [0, 1, 2], list("012"))
    assert bioopt.order(scores=as_read[list("201")]).order.tolist() == [1, 2, 0]


def test_the_names_of_reads_are_not_their_bases():
    assert bioopt.order({"a": "ACGT", "c": "GTAA"}).sequence == "ACGTAA"
    with pytest.raises(TypeError, match="not a frame"):
        bioopt.Assembly(pd.DataFrame({"a": ["ACGT"]}))


def test_a_stray_space_makes_no_class():
    with pytest.raises(InputError, match="'a ' differs from 'a'"):
        bioopt.gecko(np.arange(40).reshape(20, 2), ["a", "b"] * 7 + ["a "] * 6)


def test_energies():
    with pytest.raises(InputError, match="row H, column P"):
        bioopt.fold("HPPH", energies=("HP", masked([[-1, 0], [0, 0]], [[0, 1], [1, 0]])))


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_reads(missing):
    with pytest.raises(InputError, match="item 2 is missing"):
        bioopt.order(pd.Series(["ACGT", missing], dtype=object))


def test_labels():
    labels = masked([0, 1] * 10, [True] + [False] * 19)
    with pytest.raises(InputError, match="'s1': it has no class"):
        bioopt.gecko(np.arange(40).reshape(20, 2), labels)


def test_a_frame_of_names_alone_keeps_their_spaces():
    sheet = bioopt.Sheet.from_frame(pd.DataFrame({"sample": ["a 1", "b 2"]}))
    assert list(sheet.labels) == ["a 1", "b 2"]
