"""A small neural network as the fitness and as the model, beside NumPy and scikit-learn."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support.classifiers import accuracy_beside, xor_study

import bioopt as bo
from bioopt.sklearn import GeckoClassifier

QUICK = {"classifier": "network", "population": 32, "generations": 8, "final_splits": 5}


@pytest.fixture(scope="module")
def selection():
    return bo.gecko(*xor_study(0), size=2, test_fraction=0, **QUICK)


def saved_model(selection, folder):
    selection.save(folder)
    return json.loads((folder / "model.json").read_text())


def test_a_network_finds_and_classifies_a_pair_that_the_svm_cannot(selection):
    assert sorted(selection.signature) == ["g4", "g9"]
    assert selection.model.predict(*xor_study(1)).balanced_accuracy > 0.9
    linear = bo.gecko(*xor_study(0), size=2, test_fraction=0)
    assert sorted(linear.signature) != ["g4", "g9"]
    assert linear.model.predict(*xor_study(1)).balanced_accuracy < 0.7


def forward(saved, values):
    """The network as the manual describes it."""
    features = pd.DataFrame(saved["features"]).set_index("name")
    x = values[features.index].to_numpy()
    if saved["scaling"] == "standard":
        x = (x - features["mean"].to_numpy()) / features["deviation"].to_numpy()
    else:
        x = x / np.linalg.norm(x, axis=1, keepdims=True)
    net = saved["network"]
    hidden = x @ np.reshape(net["hidden_weights"], (-1, net["hidden"])) + net["hidden_biases"]
    weights = np.reshape(net["output_weights"], (net["hidden"], -1))
    odds = np.exp(np.maximum(hidden, 0) @ weights + net["output_biases"])
    return odds / odds.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("scaling", ["standard", "unit_length"])
def test_scores_are_a_forward_pass_of_the_saved_weights(scaling, tmp_path):
    values, labels = load_wine(return_X_y=True, as_frame=True)
    values = values[["alcohol", "flavanoids", "color_intensity", "hue"]]
    settings = QUICK | {"generations": 1, "values": "log", "scaling": scaling, "hidden": 7}
    found = bo.gecko(values, labels, size=4, test_fraction=0, **settings)
    prediction = found.model.predict(values, labels)
    assert prediction.balanced_accuracy > 0.9
    expected = forward(saved_model(found, tmp_path), values)
    assert prediction.scores == pytest.approx(expected, abs=1e-4)
    copy = pickle.loads(pickle.dumps(found.model))
    assert (copy.predict(values[:3]).scores == prediction.scores[:3]).all()


def test_threads_do_not_change_the_answer():
    settings = QUICK | {"size": 3, "generations": 2, "folds": 2, "noise": 0.1}
    one, three = (bo.gecko(*xor_study(0), threads=count, **settings) for count in (1, 3))
    assert pickle.dumps(one.model) == pickle.dumps(three.model)
    assert (one.held_out.scores == three.held_out.scores).all()


def test_importances_fall_on_the_features_that_matter(tmp_path):
    values, labels = xor_study(0)
    found = bo.gecko(values[["g0", "g4", "g9"]], labels, size=3, test_fraction=0, **QUICK)
    found.save(tmp_path)
    importance = pd.read_csv(tmp_path / "signature.tsv", sep="\t", index_col=0).importance
    assert found.model.classifier == "network"
    assert importance.to_numpy() == pytest.approx(found.model.importances, abs=1e-5)
    assert importance.sum() == pytest.approx(1, abs=1e-5)
    assert importance["g0"] < 0.1 < 0.3 < min(importance["g4"], importance["g9"])
    with pytest.raises(bo.errors.ArgumentError, match="a network: it has importances"):
        _ = found.model.weights


def test_a_rare_class_counts_as_much_as_a_common_one():
    """Where the classes are alike, one in ten is still as likely as the other."""
    values = np.tile([[-1.0], [1.0]], (100, 1))
    ours = GeckoClassifier(size=1, values="log", **QUICK).fit(values, np.arange(200) < 20)
    assert ours.predict_proba(values[:2]) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("hidden", 0),
        ("hidden", 10**9),
        ("hidden", 3),
        ("hidden_weights", [1.0]),
        ("output_biases", [1e300, 0]),
        ("output_biases", ["1", 0]),
        ("importances", []),
    ],
)
def test_a_damaged_network_is_refused(selection, tmp_path, key, value):
    saved = saved_model(selection, tmp_path)
    saved["network"][key] = value
    with pytest.raises(bo.errors.InputError, match=f"'{key}.*' must be"):
        bo.Model(json.dumps(saved).encode())


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("load", [load_breast_cancer, load_digits, load_wine])
def test_it_is_as_accurate_as_scikit_learns_network(load):
    ours = GeckoClassifier(
        size=10, classifier="network", values="log", network_steps=1, generations=1, final_splits=0
    )
    peer = make_pipeline(StandardScaler(), MLPClassifier(16, solver="lbfgs", random_state=0))
    own, peers = accuracy_beside(ours, peer, load)
    assert own > peers - 0.01


def test_options_about_networks_are_not_silently_lost_on_an_svm(study):
    found = bo.gecko(*study, size=2, generations=1, hidden=5, test_fraction=0)
    assert any("classifier=network" in warning for warning in found.warnings)
