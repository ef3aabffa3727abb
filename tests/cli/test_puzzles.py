"""bioopt puzzle, carve and patch: their results are checked by the game's written rules."""

import json
import random

import pytest
from support.puzzles import (
    assert_legal,
    lift,
    random_alignment,
    random_puzzle,
    read_records,
    score_of,
    write_records,
)

PUZZLES = [random_puzzle(random.Random(seed)) for seed in range(12)]


@pytest.fixture
def puzzles(tmp_path):
    return write_records(tmp_path / "puzzles.jsonl", PUZZLES)


@pytest.fixture
def alignment(tmp_path):
    path = tmp_path / "alignment.fa"
    path.write_text("".join(f">{name}\n{row}\n" for name, row in random_alignment().items()))
    return path


def lines(bioopt, *words, **settings):
    return read_records(bioopt(*words, "--json", **settings).stdout)


@pytest.mark.parametrize("player", ["exact", "greedy", "stochastic", "pps", "nw", "hmm", "random"])
def test_each_player_keeps_to_the_rules(bioopt, puzzles, player):
    best = lines(bioopt, "puzzle", puzzles)
    played = lines(bioopt, "puzzle", puzzles, "--player", player)
    for puzzle, result, optimum in zip(PUZZLES, played, best, strict=True):
        assert_legal(puzzle, result)
        assert result["player"] == player
        assert result["score"] <= optimum["score"]
        assert optimum["proven_optimal"]


def test_the_front_rises_to_the_optimum(bioopt, puzzles):
    for puzzle, result in zip(PUZZLES, lines(bioopt, "puzzle", puzzles, "--front"), strict=True):
        for point in result["front"]:
            assert_legal(puzzle, point)
        scores = [point["score"] for point in result["front"]]
        assert scores == sorted(set(scores))
        assert (result["front"][0]["gaps"], scores[-1]) == (0, result["score"])


def test_following_the_hints_reaches_the_optimum(bioopt):
    puzzle = PUZZLES[0]
    best = bioopt.json("puzzle", "-", input=json.dumps(puzzle))["score"]
    hint, board = (
        bioopt.json("puzzle", "-", "--hint", input=json.dumps(puzzle)),
        puzzle["sequences"],
    )
    while hint["move"]:
        assert hint["score"] == best
        board = lift(board, hint["move"][0] - 1, hint["move"][1])
        hint = bioopt.json("puzzle", "-", "--hint", input=json.dumps(puzzle | {"solution": board}))
    assert score_of(puzzle["guides"], board) == pytest.approx(best)
    text = bioopt("puzzle", "-", "--hint", input=json.dumps(puzzle | {"solution": board})).stdout
    assert text == f"Puzzle 1: stop here, for a final score of {best:g}.\n"


def test_the_output_s_name_chooses_its_form(bioopt, puzzles, tmp_path):
    for name in ["out.jsonl", "out.tsv", "out.txt"]:
        assert not bioopt("puzzle", puzzles, "-o", tmp_path / name).stdout
    assert (tmp_path / "out.jsonl").read_text() == bioopt("puzzle", puzzles, "--json").stdout
    assert (tmp_path / "out.txt").read_text() == bioopt("puzzle", puzzles).stdout
    assert (tmp_path / "out.tsv").read_text().startswith("puzzle\t")


def test_many_records_of_several_files_keep_their_order(bioopt, puzzles, tmp_path):
    many = write_records(tmp_path / "many.jsonl", PUZZLES[::-1] * 400)
    played = lines(bioopt, "puzzle", many, puzzles, "--player", "greedy")
    assert [r["sequences"] for r in played] == [
        p["sequences"] for p in PUZZLES[::-1] * 400 + PUZZLES
    ]


@pytest.mark.parametrize("command", ["puzzle", "compare", "filter"])
def test_a_bad_record_is_named_and_no_input_is_replaced(bioopt, puzzles, tmp_path, command):
    bad = write_records(tmp_path / "bad.jsonl", [PUZZLES[0], PUZZLES[1] | {"tokens": "many"}])
    message = bioopt.refusal(command, puzzles, bad)
    assert all(words in message for words in ["bad.jsonl", "2", "tokens"])
    assert "input" in bioopt.refusal(command, puzzles, "-o", puzzles)
    assert read_records(puzzles.read_text()) == PUZZLES


def test_carved_puzzles_are_solved_and_written_back(bioopt, alignment, tmp_path):
    carved, solved, patched = (tmp_path / name for name in ["c.jsonl", "s.jsonl", "p.json"])
    bioopt("carve", alignment, "--count", 18, "-o", carved)
    assert carved.read_text() == bioopt("carve", alignment, "--count", 18).stdout
    bioopt("puzzle", carved, "-o", solved)
    report = bioopt.json("patch", alignment, solved, "-o", patched)
    assert 0 < report["applied"] <= report["puzzles"] == 18
    before, after = list(random_alignment().values()), json.loads(patched.read_text())["rows"]
    assert after != before
    assert [row.replace("-", "") for row in after] == [row.replace("-", "") for row in before]


def test_the_alignment_s_own_solutions_leave_it_as_it_was(bioopt, alignment):
    carved = bioopt("carve", alignment, "--count", 18).stdout
    solved = bioopt("puzzle", "-", "--player", "source", "--json", input=carved).stdout
    patched = bioopt("patch", alignment, "-", "--format", "json", input=solved).stdout
    assert json.loads(patched)["rows"] == list(random_alignment().values())


def test_an_extension_is_known_in_any_letter_case(bioopt, puzzles, tmp_path):
    for name in ["lower.tsv", "upper.TSV"]:
        bioopt("puzzle", puzzles, "-o", tmp_path / name)
    assert (tmp_path / "upper.TSV").read_text() == (tmp_path / "lower.tsv").read_text()
