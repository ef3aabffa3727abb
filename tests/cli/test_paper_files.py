"""The published program's configuration file, sheet and matrices."""

import json
import random
import struct

import pytest

SAMPLES = [f"s{i}" for i in range(36)]
CLASSES = ["ill", "well"] * 18
KMERS = [27, 4**30 - 1, *range(100, 138)]
SETTINGS = """\
#### The search ####
pathData=matrix.bin
pathLog=run
AlgorithmType=IAGA
Generation=30
INDIVIDUALS = 50
Elite=3
killRatio=0.4  # as in the paper
Pmmax= 0.1
mutationRate1=0.45
TranslocationRate3=0.7
kselection=20
outterRate=0.2
scoreMaxThreshold=1.1

Kmer=2
method=linSVC
hiddenNeuron=10
shufTrainTestDataType=3
noisefactor=3
nRotativeTest=2
generationRefreshLog=20
startFromOuter=
"""


def rows():
    """Counts per million. Each of the first two k-mers marks a class."""
    chance = random.Random(1)
    return {
        kmer: [
            chance.randrange(1, 400) / 8 + 200 * (row < 2 and i % 2 == row)
            for i in range(len(SAMPLES))
        ]
        for row, kmer in enumerate(KMERS)
    }


def binary_matrix():
    names = ["", *SAMPLES, "group", *CLASSES]
    content = struct.pack("=fQQ", 421.21, len(KMERS) + 2, len(SAMPLES) + 1)
    content += b"".join((name.encode() + b"\0").ljust(64, b"\xaa") for name in names)
    return content + b"".join(struct.pack("=Q36f", kmer, *row) for kmer, row in rows().items())


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "matrix.bin").write_bytes(binary_matrix())
    return tmp_path


@pytest.fixture
def run(bioopt, folder):
    def with_settings(text, *words):
        (folder / "ga.conf").write_text(text)
        return bioopt.json("gecko", "--config", "ga.conf", *words, cwd=folder)

    return with_settings


def assert_options(result, **expected):
    assert {name: result["options"][name] for name in expected} == expected


def test_a_file_alone_runs_and_saves_where_it_says(run, folder):
    result = run(SETTINGS)
    assert_options(result, preset="paper", generations=30, population=50, elite=3, size=2)
    assert_options(result, kill_ratio=0.4, mutation_worst=0.45, crossover_best=0.7, tournament=20)
    assert_options(result, test_fraction=0.2, target=None, noise=0, inner_splits=2, stop_slope=0)
    assert not [warning for warning in result["warnings"] if "ga.conf" in warning]
    model = json.loads((folder / "runDir" / "model.json").read_text())
    assert {feature["name"] for feature in model["features"]} & {"27", str(4**30 - 1)}
    assert (model["values"], model["noise_floor"]) == ("normalised", 0)


def test_what_a_file_leaves_out_is_the_published_programs_default(run):
    result = run("pathData=matrix.bin\n")
    assert_options(result, generations=10, population=200, size=5, elite=1, kill_ratio=0.5)
    assert_options(result, mutation_worst=0.25, mutation_average=0.05, mutation_best=0)
    assert_options(result, crossover_worst=0.8, crossover_average=0.5, crossover_best=0.1)
    assert_options(result, tournament=1, test_fraction=0.17, inner_test_fraction=0.3)
    assert_options(result, inner_splits=1, noise=0, noise_floor=5, rates="iaga", cost=1)


def test_the_method_mlp_is_a_network_of_the_files_size(run, folder):
    result = run(SETTINGS.replace("linSVC", "MLP"), "--generations", 2)
    assert_options(result, classifier="network", hidden=10)
    assert json.loads((folder / "runDir" / "model.json").read_text())["network"]["hidden"] == 10


def test_options_win_even_over_what_would_be_refused(run, folder):
    text = SETTINGS.replace("linSVC", "AdaBoost").replace("Kmer=2", "Kmer=2,3")
    result = run(text, "--classifier", "svm", "--size", 3, "--folds", 2, "-o", "other")
    assert_options(result, size=3, folds=2, elite=3)
    assert (folder / "other").exists()
    assert not (folder / "runDir").exists()


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("shufTrainTestDataType=1", {"noise": 1, "inner_splits": 3, "noisy_tests": True}),
        (
            "nRotativeTest=4\nnoisefactor=.5\nshuftraintestdatatype=1",
            {"noise": 0.5, "inner_splits": 12},
        ),
        ("AlgorithmType=GA\nkselection=0", {"rates": "fixed", "tournament": 1}),
        ("Pmmax=0.2\nmutationRate1=0.3\nAlgorithmType=IAGA_Ravindran", {"mutation_worst": 0.2}),
        ("computeconvergence=1\nscoreMaxThreshold=0.9", {"stop_slope": 0.01, "target": 0.9}),
    ],
)
def test_keys_become_options(run, lines, expected):
    assert_options(run(lines, "--matrix", "matrix.bin"), **expected)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("generatoin=5", "generatoin is not a known key"),
        ("killelite=1", "killelite is not followed"),
        ("noisefactor=2", "noisefactor has no effect"),
        ("shufTrainTestDataType=2", "shufTrainTestDataType 2 was run as 1"),
        ("kmer=3\nkmer=2", "kmer is given again"),
    ],
)
def test_a_line_that_is_not_followed_is_warned_of(run, line, words):
    warnings = run(f"pathData=matrix.bin\n{line}")["warnings"]
    assert [warning for warning in warnings if warning.startswith(f"ga.conf:2: {words}")]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("method=NN", "only linSVC and MLP"),
        ("kmer=5,10", "run a grid as one command for each"),
        ("kmer=0", "1..1000"),
        ("killRatio=much", "a number"),
        ("scoreMaxThreshold=high", "a number"),
        ("AlgorithmType=GA|AGA", "it must be GA, AGA"),
        ("shufTrainTestDataType=4", "1, 2 or 3"),
        ("startFromPopulation=a.csv", "restart files"),
        ("generation: 5", "neither key=value"),
    ],
)
def test_a_line_that_cannot_be_followed_is_refused(bioopt, folder, line, words):
    (folder / "ga.conf").write_text(f"pathData=matrix.bin\n{line}\n")
    message = bioopt.refusal("gecko", "--config", "ga.conf", cwd=folder)
    assert "ga.conf:2: " in message
    assert words in message


def test_another_kind_of_file_is_refused(bioopt, folder):
    (folder / "empty").write_text("# nothing\n")
    assert "no GECKO settings" in bioopt.refusal("gecko", "--config", folder / "empty")
    assert "not a configuration" in bioopt.refusal("gecko", "--config", folder / "matrix.bin")


def test_the_text_matrix_gives_the_binary_ones_model(run, folder):
    lines = [["", *SAMPLES], ["group", *CLASSES], *([kmer, *row] for kmer, row in rows().items())]
    (folder / "matrix.csv").write_text("".join("\t".join(map(str, row)) + "\n" for row in lines))
    run(SETTINGS)
    run(SETTINGS, "--matrix", "matrix.csv", "-o", "text")
    for name in ("model.json", "abundances.tsv"):
        assert (folder / "text" / name).read_text() == (folder / "runDir" / name).read_text()


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda good: good[:10], "cut short"),
        (lambda good: good[:-1], "cut short"),
        (lambda good: good + b"\0", "longer than its header says"),
        (lambda good: good[:4] + struct.pack("=Q", 2**63) + good[12:], "limit"),
        (lambda good: good[:12] + struct.pack("=Q", 1) + good[20:], "empty"),
        (lambda good: good[:-4] + struct.pack("=f", float("nan")), "finite number in sample 's35'"),
        (lambda good: good.replace(b"s1\0", b"s0\0"), "duplicate sample 's0'"),
    ],
)
def test_a_damaged_binary_matrix_is_refused(bioopt, folder, damage, words):
    (folder / "matrix.bin").write_bytes(damage(binary_matrix()))
    message = bioopt.refusal("gecko", "--matrix", folder / "matrix.bin")
    assert "matrix.bin: " in message
    assert words in message


def test_the_published_sheet_of_count_files_is_read(run, folder):
    kmers = ["ACGTACGGTCA", "AAGTACGGTCA", "ACCTACGGTCA"]
    sheet = ""
    for i, (sample, name) in enumerate(zip(SAMPLES, CLASSES, strict=True)):
        counts = [10 + 50 * (i % 2), 30 + i, 5]
        text = "".join(f"{kmer}\t{count}\n" for kmer, count in zip(kmers, counts, strict=True))
        (folder / f"{sample}.csv").write_text(text)
        sheet += (
            f"{sample}.csv\t{sample}\t{name}\n" if i % 3 else f"{sample}.csv {sample}\t {name}\n"
        )
    (folder / "sheet.conf").write_text(sheet)
    run("kmer=2", "sheet.conf", "-o", "out")
    assert set(kmers) & set((folder / "out" / "signature.tsv").read_text().split()) == set(
        kmers[:2]
    )


def test_voting_brings_noise_unless_the_file_or_the_user_says_otherwise(run):
    assert_options(run("pathData=matrix.bin", "--votes", 2), noise=1)
    assert_options(run("pathData=matrix.bin", "--votes", 2, "--noise", 0.5), noise=0.5)
    assert_options(run(SETTINGS, "--votes", 2), noise=0)
