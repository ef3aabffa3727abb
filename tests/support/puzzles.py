"""Alignment puzzles by their written rules, and random ones."""

import json
import random

import pytest


def score_of(guides, solution):
    rows = [
        sum(column[row : row + 1] in set(guide) - {"-"} for column in solution)
        for row, guide in enumerate(guides)
    ]
    return sum(1.15 * matches if matches == len(solution) else matches for matches in rows)


def gaps_of(solution):
    return "".join(solution).count("-")


def assert_legal(puzzle, result):
    assert [column.replace("-", "") for column in result["solution"]] == puzzle["sequences"]
    assert result["score"] == pytest.approx(score_of(puzzle["guides"], result["solution"]))
    assert result["gaps"] == gaps_of(result["solution"]) <= puzzle["tokens"]


def lift(solution, sequence, row):
    return [c[:row] + "-" + c[row:] if i == sequence else c for i, c in enumerate(solution)]


def random_puzzle(chance, count=5, rows=8, tokens=6):
    sequences = [
        "".join(chance.choices("ACGT", k=chance.randint(rows // 2, rows - 1))) for _ in range(count)
    ]
    guides = ["".join(chance.sample("ACGT-", 2)) for _ in range(rows)]
    return {"sequences": sequences, "guides": guides, "tokens": tokens}


def random_solution(chance, puzzle):
    solution = puzzle["sequences"]
    for _ in range(chance.randint(1, puzzle["tokens"])):
        sequence = chance.randrange(len(solution))
        if len(solution[sequence]) < len(puzzle["guides"]):
            solution = lift(solution, sequence, chance.randrange(len(solution[sequence])))
    return solution


def random_alignment(seed=1, count=30, width=80):
    """Rows of one family, by name, with substitutions and short deletions."""
    chance = random.Random(seed)
    ancestor = chance.choices("ACGT", k=width)
    return {
        f"s{i}": "".join(
            chance.choices([base, chance.choice("ACGT"), "-"], [7, 2, 1])[0] for base in ancestor
        )
        for i in range(count)
    }


def write_records(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_records(text):
    return [json.loads(line) for line in text.splitlines()]
