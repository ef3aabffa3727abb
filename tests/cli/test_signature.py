"""gecko and predict, on data with a planted answer."""

import pytest
from support.simulation import parse_tsv, simulate_table, write_tsv

QUICK = ["--size", 3, "--generations", 10, "--population", 40]


@pytest.fixture(scope="module")
def result(bioopt, cohort, tmp_path_factory):
    """The folder and the JSON report of one run."""
    folder = tmp_path_factory.mktemp("gecko") / "result"
    return folder, bioopt.json("gecko", cohort.train_sheet, *QUICK, "-o", folder)


def calls(table):
    return {row["sample"]: row["class"] for row in parse_tsv(table)}


def test_the_marker_is_found_from_reads(result, cohort):
    _, report = result
    assert len(set(report["signature"])) == 3
    assert any(map(cohort.in_marker, report["signature"]))
    assert report["test_balanced_accuracy"] >= 0.9
    assert report["generations"] == 10
    assert report["evaluations"] > 0


def test_the_marker_is_spelled_out_in_every_file(result, cohort):
    folder, report = result
    contig = report["contigs"][0]
    assert cohort.in_marker(contig)
    assert len(contig) > 0.8 * len(cohort.marker)
    assert (folder / "contigs.fasta").read_text().splitlines()[1] == contig
    rows = parse_tsv((folder / "signature.tsv").read_text())
    assert [row["contig"] for row in rows] == report["contigs"]
    rows = parse_tsv((folder / "redundant.tsv").read_text())
    absorbed = [row["stands_for"] for row in rows if row["feature"] == report["signature"][0]]
    assert absorbed == report["redundant"][0]
    assert len(absorbed) >= 29
    assert all(map(cohort.in_marker, absorbed))


def test_the_text_report_names_the_signature_and_saves_nothing(bioopt, cohort, result, tmp_path):
    text = bioopt("gecko", cohort.train_sheet, *QUICK, cwd=tmp_path).stdout
    assert all(kmer in text for kmer in result[1]["signature"])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("threads", [1, 3])
def test_a_rerun_repeats_on_any_number_of_threads(bioopt, cohort, result, threads):
    report = bioopt.json("gecko", cohort.train_sheet, *QUICK, "--threads", threads)
    for key in ("signature", "test_balanced_accuracy", "evaluations"):
        assert report[key] == result[1][key]


def test_a_saved_matrix_brings_its_classes(bioopt, cohort, tmp_path):
    bioopt("matrix", cohort.train_sheet, "-o", tmp_path / "train.kmx")
    report = bioopt.json("gecko", "--matrix", tmp_path / "train.kmx", *QUICK)
    assert any(map(cohort.in_marker, report["signature"]))


def test_a_table_is_matched_to_its_labels_by_name(bioopt, tmp_path):
    table, labels = simulate_table(tmp_path)
    report = bioopt.json(
        "gecko", "--matrix", table, "--labels", labels, *QUICK, "-o", tmp_path / "r"
    )
    assert "gene0" in report["signature"]
    done = bioopt("predict", tmp_path / "r", "--matrix", "-", input=table.read_text())
    assert calls(done.stdout) == calls(labels.read_text())


def test_the_estimate_can_be_skipped(bioopt, cohort):
    report = bioopt.json("gecko", cohort.train_sheet, *QUICK, "--test-fraction", 0)
    assert report["test_balanced_accuracy"] is None


def test_a_finished_result_is_replaced_only_with_force(bioopt, cohort, tmp_path):
    line = ["gecko", cohort.train_sheet, *QUICK, "-o", tmp_path]
    (tmp_path / "notes.txt").write_text("mine")
    bioopt(*line)
    first = (tmp_path / "model.json").read_text()
    assert str(tmp_path) in bioopt.refusal(*line, "--size", 2)
    assert (tmp_path / "model.json").read_text() == first
    bioopt(*line, "--size", 2, "--force")
    assert (tmp_path / "model.json").read_text() != first
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_new_samples_are_classified_from_their_reads(bioopt, cohort, result):
    done = bioopt("predict", result[0] / "model.json", cohort.new_sheet)
    assert done.stdout.startswith("sample\tclass\t")
    assert calls(done.stdout) == {sample: cohort.classes[sample] for sample in cohort.new}
    assert "accuracy" in done.stderr.lower()
    assert bioopt("predict", result[0], cohort.new_sheet).stdout == done.stdout


def test_a_prediction_needs_no_classes(bioopt, cohort, result, tmp_path):
    sheet = write_tsv(tmp_path / "one.tsv", [["sample", "reads"], ["x", cohort.file("s21")]])
    done = bioopt("predict", result[0], sheet)
    assert calls(done.stdout) == {"x": "case"}
    assert "accuracy" not in done.stderr.lower()


def test_reads_and_counts_get_the_same_scores(bioopt, cohort, result, tmp_path):
    bioopt("matrix", cohort.new_sheet, "--min-count", 1, "-o", tmp_path / "new.kmx")
    from_counts = bioopt("predict", result[0], "--matrix", tmp_path / "new.kmx").stdout
    assert from_counts == bioopt("predict", result[0], cohort.new_sheet).stdout


def test_json_goes_to_standard_output_and_the_table_to_its_file(bioopt, cohort, result, tmp_path):
    report = bioopt.json("predict", result[0], cohort.new_sheet, "-o", tmp_path / "calls.tsv")
    assert report["balanced_accuracy"] == 1
    assert list(calls((tmp_path / "calls.tsv").read_text())) == cohort.new
