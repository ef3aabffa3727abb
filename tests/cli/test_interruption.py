"""Progress and Ctrl-C. Tests wait for a sign from the command, never for a time."""

import json
import os
import pty
import random
import re
import signal
import subprocess
from contextlib import contextmanager, suppress

import pytest
from support.families import family, fasta, without_gaps
from support.puzzles import random_puzzle, write_records
from support.simulation import fastq

LONG_SEARCH = ["--size", 3, "--time-limit", 120, "--test-fraction", 0]


@contextmanager
def started(bioopt, *words, **settings):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        [bioopt.path, *map(str, words)], text=True, **pipes | settings
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def feed_more_than_a_pipe_holds(process, cohort):
    """Once this returns, the command has started to read."""
    process.stdin.write(fastq(cohort.reads["s00"]) * 20)
    process.stdin.flush()


def test_an_interrupted_search_saves_its_best(bioopt, cohort, tmp_path):
    line = ["gecko", cohort.train_sheet, *LONG_SEARCH, "--json", "-o", tmp_path]
    with started(bioopt, *line) as process:
        progress = next(text for text in process.stderr if "best" in text)
        process.send_signal(signal.SIGINT)
        report = json.load(process.stdout)
        assert process.wait() == 130
    assert re.fullmatch(r"[\w ]+ \d+%, about [\d.]+ (s|min) left, best \S+\n", progress)
    assert len(report["signature"]) == 3
    assert report["stop_reason"] == "cancelled"
    bioopt("predict", tmp_path, cohort.new_sheet)


def test_hints_that_were_found_survive_an_interruption(bioopt, tmp_path):
    easy = random_puzzle(random.Random(1))
    huge = random_puzzle(random.Random(1), count=64, rows=64, tokens=255)
    path = write_records(tmp_path / "puzzles.jsonl", [easy] + [huge] * 20)
    with started(bioopt, "puzzle", path, "--hint", "--json", "--time-limit", 5) as process:
        first = json.loads(process.stdout.readline())
        process.send_signal(signal.SIGINT)
        assert len(process.stdout.readlines()) < 20
    assert (first["puzzle"], first["proven_optimal"]) == (1, True)


def test_an_interrupted_learner_saves_its_best_and_its_policy(bioopt, tmp_path):
    line = ["learn", "hp", "--instance", "2D64", "--learner", "nrpa"]
    files = ["--save-policy", tmp_path / "policy", "--curve", tmp_path / "curve.tsv"]
    with started(bioopt, *line, *files, "--time-limit", 120, "--json") as process:
        next(text for text in process.stderr if "best" in text)
        process.send_signal(signal.SIGINT)
        report = json.load(process.stdout)
        assert process.wait() == 130
    assert (report["stop_reason"], len(report["coordinates"])) == ("cancelled", 64)
    assert (tmp_path / "curve.tsv").exists()
    resumed = bioopt.json(*line, "--load-policy", tmp_path / "policy", "--episodes", 1)
    assert resumed["energy"] == report["policy"]["energy"]


def test_interrupted_training_saves_its_best_model(bioopt, tmp_path):
    puzzles = write_records(
        tmp_path / "puzzles", [random_puzzle(random.Random(i)) for i in range(50)]
    )
    bioopt("puzzle", puzzles, "-o", tmp_path / "solved")
    line = ["imitate", tmp_path / "solved", "-o", tmp_path / "model", "--time-limit", 120]
    with started(bioopt, *line, "--epochs", 10**6, "--json") as process:
        next(text for text in process.stderr if "best" in text)
        process.send_signal(signal.SIGINT)
        report = json.load(process.stdout)
        assert process.wait() == 130
    assert report["stop_reason"] == "cancelled"
    bioopt("puzzle", puzzles, "--model", tmp_path / "model")


def test_interrupted_counting_leaves_nothing(bioopt, cohort, tmp_path):
    with started(bioopt, "count", "-", "-o", tmp_path / "out") as process:
        feed_more_than_a_pipe_holds(process, cohort)
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate(fastq(cohort.reads["s00"]) * 200)
        assert process.returncode == 130
    assert output == ""
    assert not list(tmp_path.iterdir())


def test_a_second_interrupt_ends_a_command_that_is_stuck(bioopt, cohort):
    with started(bioopt, "count", "-") as process:
        feed_more_than_a_pipe_holds(process, cohort)
        for _ in range(20):
            process.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
        assert process.returncode == 130


@pytest.mark.parametrize("quiet", [False, True])
def test_a_terminal_gets_a_bar_unless_quiet(bioopt, cohort, quiet):
    screen, terminal = pty.openpty()
    shown = b""
    with started(bioopt, "matrix", cohort.new_sheet, *["-q"] * quiet, stderr=terminal) as process:
        os.close(terminal)
        with suppress(OSError):  # how Linux reports the end of a terminal's output
            while more := os.read(screen, 4096):
                shown += more
        assert process.wait() == 0
    os.close(screen)
    if quiet:
        assert shown == b""
    else:
        assert b"[####################] 100%" in shown


def test_interrupted_folding_keeps_what_is_done_and_the_best_so_far(bioopt, tmp_path):
    (tmp_path / "chains").write_text("HPPH\n(HP3H2PHP5H)40\nHPPH\n")
    line = ["fold", tmp_path / "chains", "--time-limit", 120, "--pdb", tmp_path / "pdb", "--json"]
    with started(bioopt, *line) as process:
        next(text for text in process.stderr if "folding" in text)
        process.send_signal(signal.SIGINT)
        report = json.load(process.stdout)
        assert process.wait() == 130
    assert (report["chains"], report["stop_reason"]) == (3, "cancelled")
    assert [each["stop_reason"] for each in report["results"]] == ["complete", "cancelled"]
    assert report["results"][1]["energy"] < 0
    assert (tmp_path / "pdb").read_text().count("ENDMDL") == 2


def test_interrupted_refining_writes_every_sequence(bioopt, tmp_path):
    given = family(random.Random(1), "related", count=500, length=1500)
    width = max(map(len, given.values()))
    (tmp_path / "in").write_text(
        fasta({name: row.ljust(width, "-") for name, row in given.items()})
    )
    line = ["refine", tmp_path / "in", "--threads", 1, "--json", "-o", tmp_path / "out"]
    screen, terminal = pty.openpty()  # whose bar appears with the first round
    with started(bioopt, *line, stderr=terminal) as process:
        os.close(terminal)
        os.read(screen, 1)
        process.send_signal(signal.SIGINT)
        report = json.load(process.stdout)
        assert process.wait() == 130
    os.close(screen)
    rows = (tmp_path / "out").read_text().splitlines()[1::2]
    assert report["stop_reason"] == "cancelled"
    assert without_gaps(rows) == list(given.values())
    assert len(set(map(len, rows))) == 1
