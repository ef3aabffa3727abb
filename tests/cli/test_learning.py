"""bioopt learn. Each reported solution is scored again here."""

import json
from itertools import combinations, pairwise

import pytest

LEARNERS = ["random", "greedy", "qlearning", "pruning", "ga", "hybrid", "nrpa", "beam", "dqn"]
GENOME = "ATGGCGTACGCTTAAGCATCCGATTGCA"
READS = [GENOME[start : start + 10] for start in (12, 0, 18, 6)]
CHAIN = "HPHPPHHPHPPHPH"
PUZZLE = {
    "sequences": ["ACGT", "CGT", "AGT", "ACT"],
    "guides": ["A-", "C-", "GA", "TC", "-G"],
    "tokens": 3,
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "reads.fa").write_text("".join(f">r{i}\n{read}\n" for i, read in enumerate(READS)))
    (tmp_path / "genome.fa").write_text(f">genome\n{GENOME}\n")
    (tmp_path / "puzzle.json").write_text(json.dumps(PUZZLE))
    return tmp_path


def check_order(episode):
    reads = [READS[index] for index in episode["order"]]
    overlaps = [max(n for n in range(11) if a.endswith(b[:n])) for a, b in pairwise(reads)]
    assert sorted(reads) == sorted(READS)
    assert episode["overlap"] == sum(overlaps) == 40 - len(episode["sequence"])


def check_fold(episode):
    sites = [complex(*site) for site in episode["coordinates"]]
    assert len(set(sites)) == len(CHAIN)
    assert all(abs(a - b) == 1 for a, b in pairwise(sites))
    pairs = combinations([i for i, residue in enumerate(CHAIN) if residue == "H"], 2)
    assert episode["energy"] == -sum(j > i + 1 and abs(sites[i] - sites[j]) == 1 for i, j in pairs)


def check_board(episode):
    columns = episode["solution"]
    assert [column.replace("-", "") for column in columns] == PUZZLE["sequences"]
    assert episode["gaps"] == "".join(columns).count("-") <= PUZZLE["tokens"]
    matches = [
        sum(column[row : row + 1] in set(guide) - {"-"} for column in columns)
        for row, guide in enumerate(PUZZLE["guides"])
    ]
    assert episode["score"] == pytest.approx(sum(n * 1.15 if n == 4 else n for n in matches))


PROBLEMS = {
    "assembly": ("reads.fa", check_order),
    "hp": (CHAIN, check_fold),
    "puzzle": ("puzzle.json", check_board),
}


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("problem", PROBLEMS)
def test_every_learner_reports_a_true_solution(bioopt, folder, problem, learner):
    operand, check = PROBLEMS[problem]
    line = ["learn", problem, operand, "--learner", learner, "--episodes", 500]
    report = bioopt.json(*line, cwd=folder)
    check(report)
    assert {"steps", "best_return", "stop_reason"} <= report.keys()
    assert 1 <= report["episodes"] <= 500
    assert ("policy" in report) == (learner in ["qlearning", "pruning", "hybrid", "nrpa", "dqn"])
    if report.get("policy", {}).get("complete"):
        check(report["policy"])
    assert bioopt.json(*line, cwd=folder) == report


def test_a_genome_adds_the_papers_measures(bioopt, folder):
    report = bioopt.json("learn", "assembly", "reads.fa", "--genome", "genome.fa", cwd=folder)
    assert (report["sequence"], report["dm"], report["rm"]) == (GENOME, True, True)


def test_a_puzzle_from_standard_input_keeps_its_par(bioopt):
    text = "\ufeff" + json.dumps(PUZZLE | {"par": 9.5}, indent=1).replace("\n", "\r\n")
    report = bioopt.json("learn", "puzzle", "-", input=text, encoding="utf-8")
    assert report["solution"] == ["ACGT", "-CGT", "A-GT", "AC-T"]
    assert (report["score"], report["par"], report["proven_optimal"]) == (13.6, 9.5, True)


def test_the_preset_reaches_the_rules_and_the_learner(bioopt):
    line = ["learn", "hp", CHAIN, "--learner", "qlearning", "--episodes", 10, "--preset", "paper"]
    report = bioopt.json(*line, "--lattice", "cubic")
    assert report["options"]["gamma"] == 0.9
    assert report["environment_options"]["reward"] == "terminal"
    assert len(report["coordinates"][0]) == 3


@pytest.mark.parametrize(
    ("problem", "objective"), [("assembly", "overlap"), ("hp", "energy"), ("puzzle", "score")]
)
def test_a_listed_instance_is_played_to_its_target(bioopt, problem, objective):
    name, best_known, proven = bioopt("learn", problem, "--list").stdout.splitlines()[1].split("\t")
    report = bioopt.json("learn", problem, "--instance", name, "--target", best_known)
    assert (report[objective], report["stop_reason"], proven) == (
        float(best_known),
        "target",
        "yes",
    )


@pytest.mark.parametrize(
    ("problem", "sizes", "key", "count"),
    [
        ("assembly", "60,9,12", "order", 9),
        ("hp", "25,50", "coordinates", 25),
        ("puzzle", "7,5,8,6", "solution", 7),
    ],
)
def test_a_generated_instance_goes_by_its_seed(bioopt, problem, sizes, key, count):
    line = ["learn", problem, "--generate", sizes, "--episodes", 50]
    first, same, other = (bioopt.json(*line, "--instance-seed", seed) for seed in (5, 5, 6))
    assert len(first[key]) == count
    assert first == same != other


def test_reads_are_generated_from_a_given_genome(bioopt, folder):
    line = ["learn", "assembly", "--generate", "20,3,14", "--genome", "genome.fa"]
    assert bioopt.json(*line, cwd=folder)["sequence"] in GENOME


def test_the_report_the_curve_and_the_policy_are_saved(bioopt, folder):
    line = ["learn", "hp", CHAIN, "--learner", "qlearning"]
    files = ["-o", "report.txt", "--curve", "curve.tsv", "--save-policy", "policy"]
    report = bioopt.json(*line, "--episodes", 100, *files, cwd=folder)
    assert (folder / "report.txt").read_text() == bioopt(*line, "--episodes", 100).stdout
    header, *points = (row.split("\t") for row in (folder / "curve.tsv").read_text().splitlines())
    assert header == ["episodes", "steps", "mean_return", "best_energy"]
    assert (int(points[-1][0]), int(points[-1][3])) == (report["episodes"], report["energy"])

    resumed = bioopt.json(*line, "--episodes", 1, "--load-policy", "policy", cwd=folder)
    assert resumed["actions"] == report["policy"]["actions"]
    message = bioopt.refusal("learn", "hp", CHAIN + "H", "--load-policy", "policy", cwd=folder)
    assert "another instance" in message


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("puzle puzzle.json", 2, "the nearest is puzzle"),
        ("hp", 2, "give exactly one of (SEQUENCE"),
        ("hp HPH --instance 2D20", 2, "give exactly one of"),
        ("hp HPH --latice cubic", 2, "the nearest is --lattice"),
        ("hp HPH --genome genome.fa", 2, "no option --genome"),
        ("hp HPH --learner random --alpha 1", 2, "alpha does not apply to the learner random"),
        ("hp HPH --learner random --save-policy p", 2, "random keeps no policy"),
        ("hp HPH --instance-seed 2", 2, "goes with --generate"),
        ("hp HPH --curve a -o a", 2, "--curve and --output are both a"),
        ("hp HPH --curve -", 2, "give --curve FILE"),
        ("hp --generate 20", 2, "must be LENGTH,PERCENT_H"),
        ("hp --generate 20,-5", 2, "in whole numbers"),
        ("hp --generate 20,101", 2, "100 percent"),
        ("hp --list --json", 2, "--list prints a table"),
        ("assembly --instance random_50_10_8 --genome genome.fa", 2, "its own genome"),
        ("assembly reads.fa --genome genome.fa --curve genome.fa", 1, "genome.fa"),
        ("puzzle puzzle.json -o puzzle.json", 1, "puzzle.json"),
        ("puzzle puzzle.json --curve missing/curve.tsv", 1, "missing/curve.tsv"),
        ("puzzle puzzle.json --load-policy reads.fa", 1, "reads.fa"),
        ("puzzle reads.fa", 1, "reads.fa:1: not valid JSON"),
        ("puzzle --instance 2D20", 1, "no standard puzzle called 2D20"),
        ("puzzle --generate 100,5,8,4", 1, "the limit is 64"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(bioopt, folder, line, status, words):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert words in bioopt.refusal("learn", *line.split(), status=status, cwd=folder)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_the_problems_are_listed(bioopt):
    assert "give assembly, hp or puzzle" in bioopt("learn", status=2).stderr
    assert all(f"\n  {problem} " in bioopt("learn", "--help").stdout for problem in PROBLEMS)


def test_a_network_learns_from_many_chains_and_plays_another(bioopt, folder):
    line = ["learn", "hp", "--generate", "12,50", "--many"]
    options = ["--learner", "dqn", "--episodes", 300, "--hidden", 16]
    bioopt.json(*line, *options, "--save-policy", "net.safetensors", cwd=folder)
    play = ["learn", "hp", CHAIN, "--load-policy", "net.safetensors", "--episodes", 1]
    report = bioopt.json(*play, cwd=folder)
    check_fold(report)
    assert report["actions"] == report["policy"]["actions"]
    assert (report["learner"], report["options"]["hidden"]) == ("dqn", 16)
    assert "use dqn" in bioopt.refusal(*line)
    assert "--generate" in bioopt.refusal("learn", "hp", CHAIN, "--many", status=2)


def test_a_network_that_diverges_says_so(bioopt):
    done = bioopt("learn", "hp", "--instance", "2D36", "--learner", "dqn", "--learning-rate", 1e5)
    assert "stop reason: diverged" in done.stdout
    assert "last good weights" in done.stderr
