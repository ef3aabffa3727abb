"""Behaviour cloning in Python, against the game's written rules and the command."""

import pickle
import random

import pytest
from support.puzzles import assert_legal, random_puzzle

import bioopt as bo

RECORDS = [random_puzzle(random.Random(seed)) for seed in range(40)]
SMALL = {"network": "fcn", "channels": 16, "epochs": 3}


@pytest.fixture(scope="module")
def solved():
    return bo.play(RECORDS, player="greedy")


@pytest.fixture(scope="module")
def fit(solved):
    return bo.imitate(solved, **SMALL)


def test_the_model_is_the_commands(bioopt, solved, fit, tmp_path):
    solved.save(tmp_path / "solved.jsonl")
    fit.model.save(tmp_path / "ours")
    flags = [f"--{name}={value}" for name, value in SMALL.items()]
    bioopt("imitate", tmp_path / "solved.jsonl", *flags, "-o", tmp_path / "its")
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "its").read_bytes()
    assert fit.model.network == "fcn"
    assert min(fit.curve["held_out_loss"]) == pytest.approx(fit.details["held_out"]["loss"], 1e-4)


def test_a_clone_plays_alike_from_a_file_and_a_pickle(fit, tmp_path):
    played = list(bo.play(RECORDS, model=fit.model))
    for puzzle, result in zip(RECORDS, played, strict=True):
        assert_legal(puzzle, result)
    fit.model.save(tmp_path / "model")
    for model in [tmp_path / "model", pickle.loads(pickle.dumps(fit)).model]:
        assert list(bo.play(RECORDS, model=model)) == played


def test_clones_are_compared_by_name(fit):
    rows = bo.compare(RECORDS, "greedy", models={"a": fit.model, "b": fit.model}).rows
    assert [row["player"] for row in rows] == ["greedy", "a", "b"]
    assert rows[1]["share_of_optimum"] == rows[2]["share_of_optimum"]


def test_divergence_warns_and_keeps_a_model(solved):
    with pytest.warns(bo.errors.ResultWarning, match="diverged"):
        fit = bo.imitate(solved, learning_rate=1e30, **SMALL)
    assert fit.stop_reason == "diverged"
    assert len(bo.play(RECORDS, model=fit.model)) == len(RECORDS)


def test_what_is_no_model_is_refused(fit):
    with pytest.raises(TypeError, match="Clone or a path"):
        bo.play(RECORDS, model=fit)
    with pytest.raises(bo.errors.InputError):
        bo.Clone(b"not a model")
