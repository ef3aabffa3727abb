"""Random forests as the fitness and as the model, beside scikit-learn's."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.ensemble import RandomForestClassifier
from support.classifiers import accuracy_beside, xor_study

import bioopt as bo
from bioopt.sklearn import GeckoClassifier


@pytest.fixture(scope="module")
def selection():
    return bo.gecko(*xor_study(0), size=2, classifier="forest", test_fraction=0)


@pytest.fixture
def saved(selection, tmp_path):
    selection.save(tmp_path)
    return json.loads((tmp_path / "model.json").read_text())


def test_a_forest_finds_and_classifies_a_pair_that_the_svm_cannot(selection):
    assert sorted(selection.signature) == ["g4", "g9"]
    assert selection.model.predict(*xor_study(1)).balanced_accuracy > 0.9
    values, labels = xor_study(0)
    linear = bo.gecko(values[["g4", "g9"]], labels, size=2, test_fraction=0).model
    assert linear.predict(*xor_study(1)).balanced_accuracy < 0.7


def test_a_forest_has_importances_in_place_of_weights(study, tmp_path):
    values, labels = study
    found = bo.gecko(values[["g0", "g3"]], labels, size=2, classifier="forest", test_fraction=0)
    found.save(tmp_path)
    table = pd.read_csv(tmp_path / "signature.tsv", sep="\t", index_col=0)
    assert found.model.classifier == "forest"
    assert table.importance.to_numpy() == pytest.approx(found.model.importances, abs=1e-5)
    assert table.importance.sum() == pytest.approx(1)
    assert table.importance["g3"] > 0.7
    with pytest.raises(bo.errors.ArgumentError, match="importances"):
        _ = found.model.weights


def vote(tree, inputs):
    """Walks a tree as the manual describes it."""
    nodes, at = tree["nodes"], 0
    while nodes[at] >= 0:
        cut = sum(node >= 0 for node in nodes[:at])
        at = 2 * cut + 1 + (inputs[nodes[at]] > tree["thresholds"][cut])
    return -1 - nodes[at]


def test_scores_are_the_votes_of_the_saved_trees(selection, saved):
    values = xor_study(1)[0][:10]
    scores = selection.model.predict(values).scores
    assert (pickle.loads(pickle.dumps(selection.model)).predict(values).scores == scores).all()
    for (_, row), shares in zip(values.iterrows(), scores, strict=True):
        inputs = [(row[f["name"]] - f["mean"]) / f["deviation"] for f in saved["features"]]
        votes = [vote(tree, inputs) for tree in saved["forest"]["trees"]]
        assert shares == pytest.approx(np.bincount(votes, minlength=2) / len(votes))


@pytest.mark.parametrize(
    ("nodes", "thresholds"),
    [
        ([], []),
        ([0], []),
        ([0, -1], [0.5]),
        ([0, 0, -1], [0.5]),
        ([-1, 0, -1], [0.5]),
        ([0, -1, -1, 1, -2], [0.5, 0.5]),
        ([2, -1, -2], [0.5]),
        ([0, -1, -3], [0.5]),
        ([0.5, -1, -2], [0.5]),
        ([1e300, -1, -2], [0.5]),
        (["0", -1, -2], [0.5]),
        ([0, -1, -2], []),
        ([0, -1, -2], [1e300]),
    ],
)
def test_a_damaged_tree_is_refused(saved, nodes, thresholds):
    saved["forest"]["trees"][3] = {"nodes": nodes, "thresholds": thresholds}
    with pytest.raises(bo.errors.InputError, match=r"'(nodes|thresholds)' must be"):
        bo.Model(json.dumps(saved).encode())


def test_a_forest_without_trees_is_refused(saved):
    saved["forest"]["trees"] = []
    with pytest.raises(bo.errors.InputError, match="'trees' must be"):
        bo.Model(json.dumps(saved).encode())


@pytest.mark.parametrize("load", [load_breast_cancer, load_digits, load_wine])
def test_it_is_as_accurate_as_scikit_learns_forest(load):
    ours = GeckoClassifier(
        size=10, classifier="forest", values="log", trees=1, generations=1, final_splits=0
    )
    peer = RandomForestClassifier(255, class_weight="balanced", random_state=0)
    own, peers = accuracy_beside(ours, peer, load)
    assert own > peers - 0.01


def test_options_about_trees_are_not_silently_lost_on_an_svm(study):
    found = bo.gecko(*study, size=2, generations=1, trees=5, test_fraction=0)
    assert any("classifier=forest" in warning for warning in found.warnings)
