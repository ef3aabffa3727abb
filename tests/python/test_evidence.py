"""A result's checks: as Python's types, in pictures and in the report."""

import os
import pickle
import signal
import threading

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from support.simulation import parse_tsv

import bioopt as bo
from bioopt import errors, plot
from bioopt.sklearn import GeckoClassifier, GeckoSelector

matplotlib.use("agg")
pytestmark = pytest.mark.filterwarnings(
    "error::UserWarning", "error::RuntimeWarning", "ignore::bioopt.errors.ResultWarning"
)

QUICK = {"generations": 4, "population": 8}
PATIENTS = [f"patient {i // 2}" for i in range(40)]
SITES = ["north"] * 20 + ["south"] * 20


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


@pytest.fixture
def checked(study):
    checks = {"votes": 2, "noise": 0, "permutations": 4, "generations": 15, "population": 32}
    return bo.gecko(*study, batches=SITES, sizes=[2, 4], **checks)


def test_every_check_is_in_the_result(checked, study, tmp_path):
    checked = pickle.loads(pickle.dumps(checked))
    checked.save(tmp_path / "r")
    assert set(checked.signature) == set(checked.baseline.signature) == {"g3", "g7"}
    gain = checked.balanced_accuracy - checked.baseline.held_out.balanced_accuracy
    assert checked.baseline.gain_of_search == pytest.approx(gain)
    by_batch = parse_tsv((tmp_path / "r" / "held_out_batches.tsv").read_text())
    assert checked.held_out_batches.predicted == [row["class"] for row in by_batch]
    assert list(checked.confounders) == ["batch"]
    assert not checked.confounders["batch"].predicts_class
    assert pd.DataFrame(checked.stability).set_index("feature").folds["g3"] == 5
    assert [trial.size for trial in checked.sizes] == [2, 4]
    assert checked.permutations.p_value == pytest.approx(1 / 5)
    assert checked.permutations.balanced_accuracies.shape == (4,)
    assert checked.voting.votes == {"g3": 2, "g7": 2}
    assert (checked.size, checked.noise_floor, checked.stop_reason) == (2, 0, "budget")


def test_a_check_that_was_not_made_is_empty_and_cannot_be_drawn(study):
    plain = bo.gecko(*study, size=2, test_fraction=0, **QUICK)
    assert plain.baseline[1:] == (None, None)
    assert plain.held_out_batches is plain.permutations is plain.voting is None
    assert plain.stability == plain.sizes == plain.reads == list(plain.confounders) == []
    for name in [
        "comparison",
        "permutations",
        "stability",
        "votes",
        "accuracy_by_size",
        "read_shares",
    ]:
        with pytest.raises(errors.StateError):
            getattr(plot, name)(plain)


def test_the_pictures_show_the_results_figures(checked):
    estimates = [checked.held_out, checked.held_out_batches, checked.baseline.held_out]
    estimates.append(checked.confounders["batch"])
    ax = plot.comparison(checked)
    dots = [line.get_xdata()[0] for line in ax.lines]
    assert dots == pytest.approx([e.balanced_accuracy for e in estimates] + [0.5])
    spans = [lines.get_segments()[0][:, 0] for lines in ax.collections]
    assert np.allclose(spans, [e.interval for e in estimates])

    ax = plot.permutations(checked)
    assert sum(bar.get_height() for bar in ax.patches) == 4
    assert ax.lines[0].get_xdata()[0] == pytest.approx(checked.balanced_accuracy)
    assert [bar.get_width() for bar in plot.stability(checked).patches][:2] == [5, 5]
    assert [bar.get_width() for bar in plot.votes(checked).patches] == [2, 2]
    ring = plot.accuracy_by_size(checked).collections[-1].get_offsets()
    assert ring.tolist() == [[0, checked.sizes[0].balanced_accuracy]]


def test_each_samples_reads_are_reported(cohort, tmp_path):
    selection = bo.gecko(cohort.train_sheet, size=2, **QUICK)
    counts = {sample: len(cohort.reads[sample]) for sample in cohort.train}
    by_chance = pytest.approx(0, abs=0.01)  # the share of reads that end like an adapter
    assert selection.reads == [(s, n, 60 * n, 31 * n, by_chance, 0) for s, n in counts.items()]
    selection.save(tmp_path / "r")
    rows = parse_tsv((tmp_path / "r" / "reads.tsv").read_text())
    assert {row["sample"]: int(row["read_count"]) for row in rows} == counts
    dots = plot.read_shares(tmp_path / "r").collections
    assert [len(of_class.get_offsets()) for of_class in dots] == [20, 20]


def test_groups_and_batches_go_with_every_form_of_a_table(study):
    values, labels = study

    def select(*data, **facts):
        return bo.gecko(*data, size=2, **QUICK, **facts).details

    expected = select(values.assign(group=PATIENTS, batch=SITES), labels)
    assert (expected["groups"], expected["batches"]["count"]) == (20, 2)
    assert select(values, labels, groups=PATIENTS, batches=np.array(SITES)) == expected
    named = pd.Series(PATIENTS, values.index).sample(frac=1, random_state=0)
    assert select(bo.Matrix(values), labels, groups=named, batches=SITES) == expected
    frame = values.assign(status=labels, patient=PATIENTS, site=SITES)
    assert select(frame, "status", groups="patient", batches="site") == expected
    assert select(values.to_numpy(), labels, groups=pd.Series(PATIENTS))["groups"] == 20
    for groups, message in [
        (PATIENTS[1:], "40 samples need a group each, not 39"),
        (named.drop("p5"), "no group is given for the sample 'p5'"),
        ("donor", "no column 'donor'"),
    ]:
        with pytest.raises(errors.InputError, match=message):
            select(values, labels, groups=groups)


def test_scikit_learn_chooses_a_size_and_takes_groups(study):
    values, labels = study
    few = values[["g1", "g3", "g5", "g7"]]
    selector = GeckoSelector(sizes=(2, 3)).fit(few, labels, groups=pd.Series(PATIENTS))
    assert {"g3", "g7"} <= set(selector.get_feature_names_out())
    assert [trial.size for trial in selector.selection_.sizes] == [2, 3]
    assert selector.selection_.details["groups"] == 20
    classifier = GeckoClassifier(size="auto", **QUICK).fit(few, labels)
    assert [trial.size for trial in classifier.selection_.sizes] == [1, 2, 3, 4]
    assert classifier.score(few, labels) > 0.9


def test_ctrl_c_leaves_a_checkpoint_and_the_run_can_go_on(study, tmp_path, caplog):
    options = {"size": 3, "generations": 1000}
    run = bo.GeckoRun(*study, work_dir=tmp_path, **options)
    while run.advance(0) and np.isnan(run.best):
        pass
    threading.Timer(0.02, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        run.finish()
    done = run.result().details["generations"]
    assert 0 < done < 1000

    again = bo.GeckoRun(*study, work_dir=tmp_path, **options)
    while again.advance(0) and np.isnan(again.best):
        pass
    assert again.result().details["generations"] >= done
    (note,) = caplog.messages
    assert f"going on from the checkpoint in {tmp_path}" in note
    assert run.finish().result().details == bo.gecko(*study, **options).details
