"""A search that is stopped or killed goes on when the command is run again."""

import resource
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from support.simulation import simulate_table

SEARCH = ["--size", 3, "--generations", 1500, "--threads", 2]


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def line(tmp_path_factory):
    table, labels = simulate_table(tmp_path_factory.mktemp("table"), features=300, samples=120)
    return ["gecko", "--matrix", table, "--labels", labels, *SEARCH]


@pytest.fixture(scope="module")
def expected(bioopt, line, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    bioopt(*line, "-o", folder)
    return files_of(folder)


def stop_at_checkpoint(bioopt, line, folder, number):
    """Checkpoints go by the clock, so the search is held back until one is due. On a busy machine
    the first comes before there is any result, so the log must show one too."""
    words = [bioopt.path, *map(str, line), "-o", folder]
    with (
        tempfile.NamedTemporaryFile() as errors,
        subprocess.Popen(words, stdout=subprocess.PIPE, stderr=errors, text=True) as run,
    ):
        log = Path(errors.name)
        while run.poll() is None and not (
            list(folder.glob("unfinished/checkpoint-*")) and ", best" in log.read_text()
        ):
            run.send_signal(signal.SIGSTOP)
            time.sleep(0.2)
            run.send_signal(signal.SIGCONT)
            time.sleep(0.005)
        run.send_signal(number)
        output, _ = run.communicate()
        return run.returncode, output, log.read_text()


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_a_stopped_search_ends_with_the_same_files(
    bioopt, line, expected, tmp_path, number, status
):
    assert stop_at_checkpoint(bioopt, line, tmp_path, number)[:2] == (status, "")
    assert [path.name for path in tmp_path.iterdir()] == ["unfinished"]
    assert "going on from the checkpoint" in bioopt(*line, "-o", tmp_path).stderr
    assert files_of(tmp_path) == expected


def test_ctrl_c_gives_a_result_and_keeps_the_checkpoint(bioopt, line, expected, tmp_path):
    status, output, errors = stop_at_checkpoint(bioopt, line, tmp_path, signal.SIGINT)
    assert status == 130
    assert "stop reason: cancelled" in output
    assert "run the command again" in errors
    assert "--force" in bioopt(*line[:5], "--generations", 1, "-o", tmp_path, status=1).stderr
    assert "going on from the checkpoint" in bioopt(*line, "-o", tmp_path).stderr
    assert files_of(tmp_path) == expected


def test_a_changed_option_starts_afresh_and_says_so(bioopt, line, tmp_path):
    stop_at_checkpoint(bioopt, line, tmp_path / "stopped", signal.SIGTERM)
    short = [*line[:5], "--size", 3, "--generations", 5]
    assert "other inputs or options" in bioopt(*short, "-o", tmp_path / "stopped").stderr
    bioopt(*short, "-o", tmp_path / "fresh")
    assert files_of(tmp_path / "stopped") == files_of(tmp_path / "fresh")


def test_a_full_disk_does_not_stop_the_search(bioopt, line, tmp_path):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    short = [*line[:5], "--size", 3, "--generations", 5]
    done = bioopt(*short, "-o", tmp_path / "out", status=1, preexec_fn=fill_disk)
    assert "a checkpoint could not be kept" in done.stderr
    assert done.stdout == bioopt(*short).stdout
    assert not list(tmp_path.iterdir())


def test_a_lone_vote_prints_nothing_and_is_taken_up(bioopt, line, tmp_path):
    short = [*line[:5], "--size", 3, "--generations", 5, "--votes", 2]
    assert bioopt(*short, "--only-vote", 2, "--work-dir", tmp_path).stdout == ""
    done = bioopt(*short, "--work-dir", tmp_path)
    assert "took voting run 2" in done.stderr
    assert done.stdout == bioopt(*short).stdout


def test_force_removes_only_what_an_earlier_result_left(bioopt, line, tmp_path):
    short = [*line[:5], "--size", 3, "--generations", 1, "-o", tmp_path, "--force"]
    (tmp_path / "contigs.fasta").write_text("mine")
    bioopt(*short)
    assert (tmp_path / "contigs.fasta").read_text() == "mine"
    (tmp_path / "report.html").write_text("of the earlier result")
    bioopt(*short, "--test-fraction", 0)
    assert not {"report.html", "held_out.tsv"} & set(files_of(tmp_path))
