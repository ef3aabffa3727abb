"""bioopt imitate, and its models in bioopt puzzle and compare."""

import random

import pytest
from support.puzzles import assert_legal, random_puzzle, read_records, write_records

SMALL = ["--channels", 18, "--threads", 1]


@pytest.fixture(scope="module")
def solved(bioopt, tmp_path_factory):
    folder = tmp_path_factory.mktemp("imitating")
    puzzles = [random_puzzle(random.Random(seed), count=3, rows=6, tokens=3) for seed in range(300)]
    bioopt(
        "puzzle", write_records(folder / "puzzles.jsonl", puzzles), "-o", folder / "solved.jsonl"
    )
    return folder / "solved.jsonl"


@pytest.fixture(scope="module")
def model(bioopt, solved):
    bioopt("imitate", solved, *SMALL, "--epochs", 15, "-o", solved.with_name("model"))
    return solved.with_name("model")


def played(bioopt, model, puzzles):
    return read_records(bioopt("puzzle", "-", "--model", model, "--json", input=puzzles).stdout)


@pytest.mark.parametrize("network", ["fcn", "transformer"])
def test_a_saved_model_plays_boards_of_other_sizes_legally(bioopt, solved, tmp_path, network):
    files = ["-o", tmp_path / "model", "--curve", tmp_path / "curve.tsv"]
    report = bioopt.json("imitate", solved, solved, "--network", network, "--epochs", 1, *files)
    assert report["options"]["network"] == network
    assert "held_out_loss" in (tmp_path / "curve.tsv").read_text().splitlines()[0].split("\t")
    puzzles = [random_puzzle(random.Random(n), count=n, rows=n + 4) for n in range(2, 9)]
    text = write_records(tmp_path / "new.jsonl", puzzles).read_text()
    for puzzle, result in zip(puzzles, played(bioopt, tmp_path / "model", text), strict=True):
        assert_legal(puzzle, result)
        assert result["player"] == "clone"


def test_models_are_compared_under_their_paths(bioopt, solved, model):
    bioopt("imitate", solved, *SMALL, "--epochs", 0, "-o", model.with_name("untrained"))
    models = ["--model", "model", "--model", "untrained"]
    report = bioopt.json("compare", solved, "--players", "greedy", *models, cwd=model.parent)
    shares = {row["player"]: row["share_of_optimum"] for row in report["rows"]}
    assert list(shares)[:3] == ["greedy", "model", "untrained"]
    assert shares["untrained"] + 0.05 < shares["model"] <= 1


@pytest.mark.parametrize("quiet", [[], ["--quiet"]])
def test_a_diverging_loss_fails_and_leaves_a_model_that_plays(bioopt, solved, tmp_path, quiet):
    line = ["imitate", solved, *SMALL, "--learning-rate", 1e30, "-o", tmp_path / "model", *quiet]
    message = bioopt(*line, status=1).stderr.splitlines()[-1]
    assert "diverged" in message
    assert str(tmp_path / "model") in message
    assert len(played(bioopt, tmp_path / "model", solved.read_text())) == 300


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("imitate solved.jsonl", 2, "-o MODEL"),
        ("imitate solved.jsonl -o -", 2, "standard output"),
        ("imitate solved.jsonl -o solved.jsonl", 1, "overwrite the input"),
        ("imitate puzzles.jsonl -o new", 1, "solution"),
        ("puzzle puzzles.jsonl --model model -o model", 1, "overwrite the input"),
        ("puzzle puzzles.jsonl --model model --player greedy", 2, "player"),
        ("puzzle puzzles.jsonl --model model --hint", 2, "--model"),
        ("puzzle puzzles.jsonl --model solved.jsonl", 1, "solved.jsonl"),
        ("compare puzzles.jsonl --model model --model absent", 1, "absent"),
    ],
)
def test_a_mistake_is_named(bioopt, model, line, status, cause):
    assert cause in bioopt.refusal(*line.split(), status=status, cwd=model.parent)
    assert not model.with_name("new").exists()
