"""Selecting, predicting and counting from Python."""

import inspect
import json
import multiprocessing
import os
import pickle
import signal
import threading
import time
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import bioopt as bo

QUICK = {"size": 2, "generations": 10}


def test_a_frame_gives_the_commands_result(study, bioopt, tmp_path):
    values, labels = study
    values.T.to_csv(tmp_path / "values.csv")
    labels.rename("class").rename_axis("sample").to_csv(tmp_path / "labels.csv")
    files = ["--matrix", tmp_path / "values.csv", "--labels", tmp_path / "labels.csv"]
    bioopt("gecko", *files, "--size", 2, "--generations", 10, "--seed", 5, "-o", tmp_path / "c")

    selection = bo.gecko(values, labels.sample(frac=1, random_state=0), seed=5, **QUICK)
    pickle.loads(pickle.dumps(selection)).save(tmp_path / "python")
    for name in ["model.json", "history.tsv", "held_out.tsv", "alternatives.tsv"]:
        assert (tmp_path / "python" / name).read_text() == (tmp_path / "c" / name).read_text()
    assert sorted(selection.signature) == ["g3", "g7"]
    assert selection.balanced_accuracy > 0.9
    assert selection.alternatives.features[0] == selection.signature
    assert selection.history.mean_fitness.shape == (10,)
    expected = values.loc[list(selection.labels), selection.signature]
    np.testing.assert_allclose(selection.abundances, expected, rtol=1e-6)

    from_files = bo.gecko(tmp_path / "values.csv", tmp_path / "labels.csv", seed=5, **QUICK)
    assert from_files.details == selection.details


@pytest.mark.parametrize(
    "arrange",
    [np.asfortranarray, np.float32, lambda x: np.repeat(x, 2, axis=1)[:, ::2], np.ndarray.tolist],
)
def test_any_layout_of_an_array_gives_the_same_matrix(study, arrange):
    values = np.ascontiguousarray(study[0])
    np.testing.assert_array_equal(np.asarray(bo.Matrix(arrange(values))), np.float32(values))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_python_does_not_copy_an_array(order, dtype):
    values = np.zeros((1000, 1000), dtype, order)
    tracemalloc.start()
    bo.Matrix(values)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < values.nbytes / 10


def test_prediction_matches_features_by_name_and_keeps_sample_names(study):
    values, labels = study
    model = bo.gecko(values, labels, **QUICK).model
    prediction = model.predict(values.iloc[::-1, ::-1], labels)
    frame = prediction.to_frame()
    assert list(frame.index) == list(values.index[::-1])
    assert (frame["true_class"] == labels[frame.index]).all()
    assert prediction.accuracy == (frame["class"] == frame["true_class"]).mean() > 0.9

    signature = values.iloc[::-1][model.features]
    scaled = (signature - signature.mean()) / signature.std(ddof=0)
    by_hand = scaled.to_numpy() @ model.weights[:, :-1].T + model.weights[:, -1]
    np.testing.assert_allclose(prediction.scores, by_hand, atol=1e-5)
    assert model.predict(values * 50).unusual[0] == ("values", "content")
    with pytest.raises(ValueError, match="g3"):
        model.predict(values.drop(columns="g3"))


def test_reads_give_the_commands_counts_and_signature(cohort, bioopt):
    expected = bioopt.json("gecko", cohort.train_sheet, "--size", 2, "--generations", 10)
    selection = bo.gecko(cohort.train_sheet, threads=2, **QUICK)
    assert selection.signature == expected["signature"]
    assert selection.balanced_accuracy == pytest.approx(expected["test_balanced_accuracy"])

    counts = pickle.loads(pickle.dumps(bo.count(cohort.train_sheet)))
    assert bo.gecko(counts, **QUICK).signature == selection.signature
    from_reads = selection.model.predict(cohort.train_sheet)
    np.testing.assert_array_equal(from_reads.scores, selection.model.predict(counts).scores)


def test_counts_are_an_array_with_names(tmp_path):
    (tmp_path / "a.fa").write_text(">r\nAAAAC\n")
    (tmp_path / "b.fa").write_text(">r\nGTTG\n")
    sheet = pd.DataFrame({"sample": ["a", "b"], "reads": [tmp_path / "a.fa", tmp_path / "b.fa"]})
    counts = bo.count(sheet, k=3)
    assert counts.to_frame().to_dict("index") == {
        "a": {"AAA": 2, "AAC": 1, "CAA": 0},
        "b": {"AAA": 0, "AAC": 1, "CAA": 1},
    }
    assert (counts.k, list(counts.library_sizes), list(counts["TTT"])) == (3, [3, 2], [2, 0])
    assert bo.count(reads=tmp_path / "b.fa", k=3, stranded=True).features == ["GTT", "TTG"]


def test_errors_carry_the_librarys_message(study):
    values, labels = study
    with pytest.raises(bo.errors.OptionError, match="nearest is generations"):
        bo.gecko(values, labels, generation=5)
    with pytest.raises(ValueError, match=r"option size is '0', but .* 1\.\.1000"):
        bo.gecko(values, labels, size=0)
    with pytest.raises(OSError, match=r"absent\.tsv"):
        bo.gecko("absent.tsv")
    with pytest.raises(bo.Error, match="sample 'p1': it has no class"):
        bo.gecko(values, labels.where(labels.index != "p1"))
    with pytest.raises(ValueError, match="samples must be the rows"):
        bo.gecko(values.T.to_numpy(), labels)
    with pytest.raises(ValueError, match="transpose"):
        bo.gecko(values.T, labels)
    with pytest.raises(ValueError, match="feature 'g0' of sample 'p0' is nan"):
        bo.gecko(values.shift(), labels)


def test_keywords_and_docstrings_come_from_the_option_tables(bioopt):
    flags = bioopt("gecko", "--help").stdout
    keywords = list(inspect.signature(bo.gecko).parameters)[5:]
    assert len(keywords) > 30
    assert all(name.replace("_", "-") in flags for name in keywords)
    assert "size : int, 1..1000|auto, default 10\n    Features in the" in bo.gecko.__doc__


def test_ctrl_c_stops_a_run_and_keeps_the_best_so_far(study):
    run = bo.GeckoRun(*study, size=2, time_limit=600)
    while run.advance(0) and np.isnan(run.best):
        pass
    threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        run.finish()
    assert run.stop_reason == "none"
    assert len(run.result().signature) == 2


def test_another_thread_runs_meanwhile_and_can_cancel(study):
    run = bo.GeckoRun(*study, time_limit=600)
    worker = threading.Thread(target=run.advance, args=[600])
    worker.start()
    time.sleep(0.1)
    run.cancel()
    worker.join()
    assert run.stop_reason == "cancelled"


def test_a_bar_is_shown_only_on_request(study, capsys):
    bo.gecko(*study, **QUICK)
    assert capsys.readouterr() == ("", "")
    bo.gecko(*study, progress=True, **QUICK)
    assert "searching: 100%" in capsys.readouterr().err


def select(values, labels, seed):
    return bo.gecko(values, labels, seed=seed, threads=2, **QUICK)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_results_cross_processes(study, method):
    here = select(*study, 3)
    with multiprocessing.get_context(method).Pool(1) as pool:
        there = pool.apply(bo.gecko, study, {"seed": 3, "threads": 2, **QUICK})
    assert json.dumps(there.details) == json.dumps(here.details)
    np.testing.assert_array_equal(
        there.model.predict(study[0]).scores, here.model.predict(study[0]).scores
    )


def test_results_keep_the_order_of_the_rows(study):
    values, labels = study[0].to_numpy(), study[1].to_numpy()
    selection = bo.gecko(values, labels[:, None], **QUICK)
    assert selection.held_out.truth == list(selection.labels.values()) == list(labels)
    with pytest.raises(ValueError, match="59 unnamed features"):
        selection.model.predict(values[:, 1:])


def test_a_frames_own_columns_give_classes_sizes_and_a_test_set():
    counts = pd.DataFrame(np.random.default_rng(0).poisson(50, (40, 30))).add_prefix("g")
    frame = counts.assign(
        status=["a", "b"] * 20, library_size=10_000, split=["train"] * 30 + ["test"] * 10
    )
    frame["g3"] *= [1, 4] * 20
    with pytest.warns(bo.errors.ResultWarning, match="only 5 held out"):
        selection = bo.gecko(frame.convert_dtypes(), "status", size=1, generations=3)
    assert selection.held_out.samples == [str(row) for row in range(30, 40)]
    np.testing.assert_allclose(selection.abundances[:, 0], frame["g3"] * 100)
    assert selection.model.predict(frame[["g3", "library_size"]][:2]).predicted == ["a", "b"]
    with pytest.raises(ValueError, match="column 'status' is not numeric"):
        bo.gecko(frame, frame["status"])
    with pytest.raises(ValueError, match="is nan"):
        bo.Matrix(counts.convert_dtypes().shift())


def test_groups_come_from_a_frame_or_are_remembered_by_a_matrix(study, cohort, bioopt, tmp_path):
    values, labels = study
    pairs = [row // 2 for row in range(40)]
    assert bo.gecko(values.assign(group=pairs), labels, **QUICK).details["groups"] == 20
    assert bo.gecko(values.assign(Patient=pairs), labels, **QUICK).details["groups"] == 20
    spelt = [f"{'Pp'[row % 2]}{row // 2}" for row in range(40)]
    assert bo.gecko(values.assign(group=spelt), labels, **QUICK).details["groups"] == 20
    assert bo.gecko(values.assign(group=labels), "group", **QUICK).details["groups"] == 0

    sheet, plain = bo.Sheet(), {sample: cohort.classes[sample] for sample in cohort.train}
    for row, (sample, label) in enumerate(plain.items()):
        sheet.add(sample, label, reads=cohort.file(sample), group=row // 2)
    bo.count(sheet).save(tmp_path / "counts.kmx")
    assert bo.gecko(tmp_path / "counts.kmx", plain, **QUICK).details["groups"] == len(plain) // 2
    assert "\tgroup\t" in bioopt("dump", tmp_path / "counts.kmx", "--samples").stdout
