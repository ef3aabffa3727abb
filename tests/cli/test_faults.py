"""Bad input gives one message that names the place and the cause, and changes no file."""

import shutil

import pytest
from support.simulation import fastq, simulate_table, write_tsv


@pytest.fixture
def refusal(bioopt, tmp_path):
    """Runs a command line in the test's folder, which must then be as it was.

    Only the counts of samples that were finished before the fault may be left, in `work`.
    """

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def run(line, work=None):
        before = contents()
        message = bioopt.refusal(*line.split(), cwd=tmp_path)
        if work:
            assert {path.name.split("-")[0] for path in (tmp_path / work).iterdir()} == {"sample"}
            shutil.rmtree(tmp_path / work)
            if "/" in work:
                (tmp_path / work).parent.rmdir()
        assert contents() == before
        return message

    return run


def assert_names(message, *words):
    assert all(word in message for word in words), message


@pytest.mark.parametrize("command", ["count {}", "matrix sheet.tsv", "gecko sheet.tsv"])
@pytest.mark.parametrize(
    ("file", "words"),
    [("cut.fq.gz", ["truncated"]), ("bad.fq", ["12", "qualit"]), ("absent.fq", ["No such file"])],
)
def test_a_bad_file_of_reads(refusal, cohort, tmp_path, command, file, words):
    reads = cohort.reads["s19"]
    (tmp_path / "cut.fq.gz").write_bytes(cohort.file("s19").read_bytes()[:-100])
    (tmp_path / "bad.fq").write_text(fastq(reads[:3])[:-1] + "III\n" + fastq(reads))
    write_tsv(tmp_path / "sheet.tsv", [*cohort.rows(cohort.train[:-1]), ["s19", "case", file]])
    folders = {"matrix sheet.tsv": "out.work", "gecko sheet.tsv": "out/unfinished"}
    work = None if file == "absent.fq" else folders.get(command)
    assert_names(refusal(f"{command.format(file)} -o out", work), file, *words)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (["s04", "case", "s20"], ["sheet.tsv", "22", "s04"]),
        (["s20", "", "s20"], ["s20", "class"]),
        (["s20", "case", "s04"], ["s20", "s04.fq.gz"]),
    ],
    ids=["duplicate sample", "unlabelled sample", "one file under two samples"],
)
def test_a_bad_row_in_a_sheet(refusal, cohort, tmp_path, row, words):
    write_tsv(tmp_path / "sheet.tsv", [*cohort.rows(cohort.train), [*row[:2], cohort.file(row[2])]])
    assert_names(refusal("gecko sheet.tsv -o out"), *words)


def test_one_class_only(refusal, cohort, tmp_path):
    write_tsv(tmp_path / "sheet.tsv", cohort.rows(cohort.train[::2]))
    assert_names(refusal("gecko sheet.tsv -o out"), "class", "control")


def test_a_cell_that_is_not_a_number(refusal, tmp_path):
    table, _ = simulate_table(tmp_path)
    rows = [line.split("\t") for line in table.read_text().splitlines()]
    rows[36][5] = "high"
    write_tsv(table, rows)
    message = refusal("gecko --matrix table.tsv --labels labels.tsv -o out")
    assert_names(message, "table.tsv", "37", "high", "number")


def test_a_sample_of_a_table_that_the_labels_lack(refusal, tmp_path):
    _, labels = simulate_table(tmp_path)
    labels.write_text(labels.read_text().replace("s07\tcase\n", ""))
    assert_names(refusal("gecko --matrix table.tsv --labels labels.tsv -o out"), "s07")


@pytest.mark.parametrize(("heading", "cell"), [("s03", "failed"), ("Start", "7")])
def test_a_labelled_sample_is_never_passed_over(refusal, tmp_path, heading, cell):
    table, labels = simulate_table(tmp_path)
    rows = [line.split("\t") for line in table.read_text().splitlines()]
    write_tsv(table, [[*row[:4], cell if i else heading, *row[5:]] for i, row in enumerate(rows)])
    labels.write_text(labels.read_text().replace("s03", heading))
    assert f"lists the sample '{heading}'" in refusal(
        "gecko --matrix table.tsv --labels labels.tsv"
    )


def test_spaces_cannot_show_an_empty_cell(bioopt, tmp_path):
    (tmp_path / "sheet").write_text("sample class batch\ns1 a x\ns2  x\n")
    assert "sheet:3: there are 2 of 3 cells" in bioopt.refusal("sheet", tmp_path / "sheet")


def test_a_class_may_be_called_like_a_column(bioopt, tmp_path):
    (tmp_path / "labels").write_text("s1,patient\ns2,control\ns3,patient\n")
    samples = bioopt.json("sheet", tmp_path / "labels")["samples"]
    assert [sample["class"] for sample in samples] == ["patient", "control", "patient"]


def test_features_keep_their_own_names(bioopt, tmp_path):
    (tmp_path / "numbered").write_text(",probe,a,b\n1,7001,3,4\n2,7002,5,6\n")
    assert bioopt("dump", tmp_path / "numbered").stdout.split()[3::3] == ["7001", "7002"]
    (tmp_path / "marked").write_text("gene,a,b\nx,3,4\n!sod1,5,6\n")
    assert bioopt("dump", tmp_path / "marked").stdout.split()[3::3] == ["x", "!sod1"]


def test_a_file_that_is_not_a_model(refusal, tmp_path):
    simulate_table(tmp_path)
    assert_names(refusal("predict labels.tsv --matrix table.tsv -o out"), "labels.tsv")


@pytest.mark.parametrize(
    "line",
    [
        "count reads.fq.gz -o ./reads.fq.gz",
        "count --r2 reads.fq.gz -o link",
        "count reads.fq.gz --reference genome.fa -o genome.fa",
        "matrix sheet.tsv -o sheet.tsv",
        "matrix sheet.tsv -o reads.fq.gz",
        "dump table.tsv -o table.tsv",
        "gecko --matrix old/model.json --labels labels.tsv -o old --force",
        "predict old --matrix table.tsv -o old/model.json",
        "predict old --matrix table.tsv -o table.tsv",
        "predict old --matrix table.tsv --labels labels.tsv -o labels.tsv",
        "predict old sheet.tsv -o reads.fq.gz",
    ],
)
def test_an_output_is_never_an_input(refusal, cohort, tmp_path, line):
    simulate_table(tmp_path)
    shutil.copy(cohort.file("s00"), tmp_path / "reads.fq.gz")
    (tmp_path / "link").symlink_to("reads.fq.gz")
    (tmp_path / "genome.fa").write_text(">g\nACGT\n")
    (tmp_path / "old").mkdir()
    (tmp_path / "old/model.json").write_text("{}")
    write_tsv(tmp_path / "sheet.tsv", [["sample", "reads"], ["a", "reads.fq.gz"]])
    assert_names(refusal(line), "input")


@pytest.mark.parametrize("line", ["count bad", "dump bad", "gecko --matrix bad"])
def test_the_output_is_checked_before_the_input_is_read(refusal, tmp_path, line):
    (tmp_path / "bad").write_text("neither reads nor a table")
    (tmp_path / "file").touch()
    assert_names(refusal(f"{line} -o file/out"), "file/out")


@pytest.mark.parametrize(
    "line",
    [
        "align bad -o out.fa.gz",
        "puzzle bad -o out.jsonl.gz",
        "compare bad -o out.TSV.GZ",
        "count bad -o out.kmers.gz",
        "join bad -o out.kmx.gz",
        "dump bad -o out.tsv.gz",
        "fold HPPH --pdb out.pdb.gz",
        "learn hp HPPH --curve out.tsv.gz",
    ],
)
def test_a_result_is_never_named_as_if_it_were_compressed(bioopt, tmp_path, line):
    (tmp_path / "bad").write_text("neither reads nor a table")
    assert "drop the .gz" in bioopt.refusal(*line.split(), status=2, cwd=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["bad"]
