"""bioopt compare and bioopt filter, against SciPy's distances and the written definitions."""

import csv
import random
import re

import numpy as np
import pytest
from scipy.spatial import distance
from support.puzzles import (
    gaps_of,
    random_puzzle,
    random_solution,
    read_records,
    score_of,
    write_records,
)

BANDS = {"easy": range(1, 4), "medium": range(4, 7), "hard": range(7, 10), "all": range(1, 10)}


@pytest.fixture(scope="module")
def records():
    """150 puzzles, each with some solutions by "human" and one by "model", all shuffled."""
    chance = random.Random(1)
    puzzles = [random_puzzle(chance) | {"id": str(i), "difficulty": i % 9 + 1} for i in range(150)]
    solved = [
        puzzle | {"player": player, "solution": random_solution(chance, puzzle)}
        for puzzle in puzzles
        for player in ["human"] * chance.randint(1, 6) + ["model"]
    ]
    chance.shuffle(solved)
    return solved


@pytest.fixture
def recorded(records, tmp_path):
    return write_records(tmp_path / "recorded.jsonl", records)


def by_puzzle(records):
    groups = {}
    for record in records:
        groups.setdefault(record["id"], []).append(record)
    return groups.values()


def string(record):
    return "".join(column.ljust(len(record["guides"]), "-") for column in record["solution"])


def gap_vector(record):
    cells = "".join(column.ljust(len(record["guides"])) for column in record["solution"])
    return np.array([cell == "-" for cell in cells], float)


def stacks(record):
    return np.array([len(gaps) for gaps in re.findall("(-*)[ACGT]", "".join(record["solution"]))])


def levenshtein(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def figures(record, reference):
    consensus = np.mean([gap_vector(other) for other in reference], axis=0)
    centroid = min(reference, key=lambda r: round(distance.cosine(gap_vector(r), consensus), 9))
    own = list(string(record))
    columns = np.bincount([min(c.count("-"), 3) for c in record["solution"]], minlength=4) / 5
    names = [f"columns_with_{n}" for n in ["0_gaps", "1_gap", "2_gaps", "more_gaps"]]
    return dict(zip(names, columns, strict=True)) | {
        "score": score_of(record["guides"], record["solution"]),
        "gaps": gaps_of(record["solution"]),
        "cosine": 1 - distance.cosine(gap_vector(record), consensus),
        "hamming": np.mean([distance.hamming(own, list(string(r))) for r in reference]),
        "jensen_shannon": distance.jensenshannon(gap_vector(record), consensus, base=2),
        "levenshtein": levenshtein(own, string(centroid)),
        "incompatibilities": np.mean(
            [np.maximum(stacks(r) - stacks(record), 0).sum() for r in reference]
        ),
    }


def mean(dicts):
    return {key: np.mean([each[key] for each in dicts]) for key in dicts[0]}


@pytest.mark.parametrize("against", [None, "human"])
def test_the_table_follows_the_definitions(bioopt, records, recorded, against):
    flags = ["--against", against] if against else []
    table = bioopt.json("compare", recorded, "--players", "none", *flags)
    assert (table["puzzles"], table["reference"], len(table["rows"])) == (150, "recorded", 8)
    for row in table["rows"]:
        means = []
        for group in by_puzzle(r for r in records if r["difficulty"] in BANDS[row["band"]]):
            reference = [r for r in group if against in (None, r["player"])]
            means.append(
                mean([figures(r, reference) for r in group if r["player"] == row["player"]])
            )
        expected = mean(means) | {"puzzles": len(means)}
        assert {key: row[key] for key in expected} == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("player", ["exact", "greedy", "pps", "nw", "hmm"])
def test_a_player_does_as_its_saved_solutions_do(bioopt, recorded, tmp_path, player):
    bioopt("puzzle", recorded, "--player", player, "-o", tmp_path / "own.jsonl")
    flags = ["--players", player, "--against", "human"]
    rows = bioopt.json("compare", recorded, tmp_path / "own.jsonl", *flags)["rows"]
    played, saved = (r for r in rows if (r["player"], r["band"]) == (player, "all"))
    assert saved | {"kind": "played", "solutions": 150} == pytest.approx(played)


def test_without_solutions_the_reference_is_the_exact_solver(bioopt, tmp_path):
    chance = random.Random(2)
    path = write_records(tmp_path / "p.jsonl", [random_puzzle(chance) for _ in range(20)])
    table = bioopt.json("compare", path)
    exact, *others = table["rows"]
    assert table["reference"] == exact["player"] == "exact"
    assert (exact["share_of_optimum"], exact["cosine"], exact["hamming"]) == (1, 1, 0)
    assert {row["player"] for row in others} == {
        "random",
        "greedy",
        "stochastic",
        "pps",
        "nw",
        "hmm",
    }
    assert all(row["share_of_optimum"] <= 1 and row["overspent"] == 0 for row in others)
    assert "compare with the exact solver's" in bioopt("compare", path).stdout


def test_threads_and_other_players_change_nothing(bioopt, recorded):
    one, three = (bioopt.json("compare", recorded, "--threads", n)["rows"] for n in (1, 3))
    assert one == three
    assert all(
        row in one for row in bioopt.json("compare", recorded, "--players", "random")["rows"]
    )


def test_a_puzzle_without_a_reference_is_not_compared(bioopt, records, tmp_path):
    unsolved = random_puzzle(random.Random(3))
    path = write_records(tmp_path / "p.jsonl", [records[0] | {"difficulty": 1}, unsolved])
    rows = bioopt.json("compare", path, "--players", "greedy")["rows"]
    bands = {row["band"]: row for row in rows if row["player"] == "greedy"}
    assert (bands["unrated"]["compared"], bands["unrated"]["cosine"]) == (0, None)
    assert (bands["all"]["puzzles"], bands["all"]["hamming"]) == (2, bands["easy"]["hamming"])


def test_names_stay_text(bioopt, records, tmp_path):
    path = write_records(tmp_path / "p.jsonl", [records[0] | {"player": "=1+1\tx\n\x1b"}])
    bioopt("compare", path, "--players", "none", "-o", tmp_path / "t.tsv")
    with (tmp_path / "t.tsv").open(newline="") as table:
        assert {row["player"] for row in csv.DictReader(table, delimiter="\t")} == {
            "'=1+1\tx\n\x1b"
        }
    assert "\n=1+1 x  *" in bioopt("compare", path).stdout


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("--players exact,gready", 2, "'gready', but each must be one of exact|"),
        ("--players nw,nw", 2, "'nw' twice"),
        ("--players source", 1, "no puzzle has one"),
        ("--against nobody", 1, "no record has the player 'nobody'"),
    ],
)
def test_what_cannot_be_compared_is_explained(bioopt, recorded, flags, status, words):
    assert words in bioopt.refusal("compare", recorded, *flags.split(), status=status)


def test_the_filter_follows_its_definition(bioopt, records, recorded):
    def points(record):
        return round(20 * score_of(record["guides"], record["solution"]))

    def is_kept(record):
        group = [other for other in records if other["id"] == record["id"]]
        gaps = gaps_of(record["solution"])
        front = max(points(other) for other in group if gaps_of(other["solution"]) <= gaps)
        worst = min(map(points, group))
        return 10 * (points(record) - worst) >= 7 * (front - worst)

    kept = [(r["id"], r["solution"]) for r in read_records(bioopt("filter", recorded).stdout)]
    assert kept == [(r["id"], r["solution"]) for r in records if is_kept(r)]
    assert 150 < len(kept) < len(records)


def test_the_filter_pools_a_puzzle_s_token_limits(bioopt, records, recorded, tmp_path):
    """Without the key, a record's tokens are its own gaps, so they vary within a puzzle."""
    bare = [{key: value for key, value in r.items() if key != "tokens"} for r in records]
    pooled, kept = (
        [(r["id"], r["solution"]) for r in read_records(bioopt("filter", path).stdout)]
        for path in [write_records(tmp_path / "bare.jsonl", bare), recorded]
    )
    assert pooled == kept


def test_the_filter_keeps_a_puzzle_s_only_solution(bioopt, records, tmp_path):
    only = write_records(tmp_path / "only.jsonl", [group[0] for group in by_puzzle(records)])
    assert len(read_records(bioopt("filter", only, "--threshold", 1).stdout)) == 150


def test_the_recorded_human_solutions_can_be_compared(bioopt, data):
    path = data / "msa/borderlands/human_solutions.jsonl"
    rows = bioopt.json("compare", path, "--players", "exact")["rows"]
    assert [(row["kind"], row["puzzles"]) for row in rows] == [("played", 7), ("recorded", 7)]
    assert rows[1]["score"] <= rows[0]["score"]
