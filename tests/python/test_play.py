"""Lists of puzzles in Python, against the game's written rules and the command."""

import pickle
import random

import numpy as np
import pytest
from support.puzzles import lift, random_alignment, random_puzzle, read_records, score_of

import bioopt as bo

RECORDS = [random_puzzle(random.Random(seed)) for seed in range(6)]


def test_a_list_behaves_as_a_sequence():
    puzzles = bo.Puzzles(RECORDS)
    assert list(puzzles) == list(pickle.loads(pickle.dumps(puzzles))) == RECORDS
    assert (len(puzzles), puzzles[-1]) == (6, RECORDS[-1])
    assert list(puzzles[4:] + puzzles[:1]) == RECORDS[4:] + RECORDS[:1]
    assert bo.Puzzles([puzzles.env(2)])[0]["guides"] == RECORDS[2]["guides"]
    assert not puzzles[:0]
    assert not pickle.loads(pickle.dumps(puzzles[:0]))
    assert list(bo.Puzzles(RECORDS * 500)) == RECORDS * 500
    assert puzzles.draw(1).startswith("Puzzle 2")
    with pytest.raises(IndexError):
        puzzles[6]


def test_records_may_come_from_numpy_and_pandas():
    arrays = [{key: np.array(value) for key, value in record.items()} for record in RECORDS]
    assert list(bo.Puzzles(arrays)) == RECORDS
    partly_solved = bo.play(RECORDS[:2]) + RECORDS[2:]
    assert list(bo.Puzzles(partly_solved.to_frame())) == list(partly_solved)
    with pytest.raises(TypeError, match="not a str"):
        bo.play(["puzzles.jsonl"])


def test_playing_gives_the_command_s_result(bioopt, tmp_path):
    bo.Puzzles(RECORDS).save(tmp_path / "p.jsonl")
    solved = bo.play(tmp_path / "p.jsonl", player="random", seed=3)
    printed = bioopt("puzzle", tmp_path / "p.jsonl", "--player", "random", "--seed", 3, "--json")
    assert list(solved) == read_records(printed.stdout)
    scores = [score_of(record["guides"], record["solution"]) for record in solved]
    assert list(solved.to_frame()["score"]) == pytest.approx(scores)


def test_hints_lead_to_the_known_optimum():
    puzzle = bo.Puzzle.standard("6x5")
    board = puzzle.board["sequences"]
    assert bo.hint(puzzle).score == bo.play(puzzle)[0]["score"] == puzzle.best_known
    while move := bo.hint(puzzle, board).move:
        board = lift(board, *move)
    assert puzzle.score(board) == puzzle.best_known


def test_a_comparison_is_the_command_s(bioopt, tmp_path):
    solved = bo.play(RECORDS, player="random") + bo.play(RECORDS)
    solved.save(tmp_path / "s.jsonl")
    comparison = bo.compare(solved, ["greedy", "nw"], against="exact")
    flags = ["--players", "greedy,nw", "--against", "exact"]
    assert comparison.rows == bioopt.json("compare", tmp_path / "s.jsonl", *flags)["rows"]
    assert f"{comparison}\n" == bioopt("compare", tmp_path / "s.jsonl", *flags).stdout
    assert list(comparison.to_frame()["player"]) == ["greedy", "nw", "random", "exact"]
    kept = read_records(bioopt("filter", tmp_path / "s.jsonl", "--threshold", 1).stdout)
    assert list(solved.filter(threshold=1)) == kept


def test_patching_keeps_the_sequences():
    rows = random_alignment()
    patched = bo.patch(rows, bo.play(bo.carve(rows, count=9)))
    assert patched.details["applied"] > 0
    assert [r.replace("-", "") for r in patched.rows] == [r.replace("-", "") for r in rows.values()]


def test_mistakes_are_explained():
    with pytest.raises(bo.errors.OptionError, match="gready"):
        bo.compare(RECORDS, ["gready"])
    with pytest.raises(bo.errors.InputError, match="guides"):
        bo.play({"sequences": ["A"], "tokens": 1})
