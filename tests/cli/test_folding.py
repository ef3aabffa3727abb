"""bioopt fold: its results are checked from their coordinates alone."""

import csv
import gzip
import math
from itertools import pairwise

import pytest
from support.folds import HPNX, STEPS, energy_of, lowest_energy, walks

CHAIN = "HPHPPHHPHPPHPHHPPHPH"
CHAINS = {"first": "HPPHPPHPPH", "second": "HHPPHHPH", "third": CHAIN}
FASTA = "".join(f">{name}\n{chain}\n" for name, chain in CHAINS.items())


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def check(result):
    assert result["energy"] == energy_of(
        result["sequence"], result["coordinates"], result["lattice"]
    )
    assert result["lower_bound"] <= result["energy"]
    assert result["proven_optimal"] == (result["lower_bound"] == result["energy"])
    return result


@pytest.mark.parametrize("lattice", STEPS)
@pytest.mark.parametrize("chain", ["H", "P", "HH", "HPH", "HHHHH", "PPPPP", "HPPHH"])
def test_short_chains_get_the_lowest_energy(bioopt, chain, lattice):
    result = check(bioopt.json("fold", chain, "--lattice", lattice))
    assert result["energy"] == lowest_energy(chain, lattice)
    assert type(result["energy"]) is int
    assert result["proven_optimal"]
    assert (
        f"Energy {result['energy']}, proven" in bioopt("fold", chain, "--lattice", lattice).stdout
    )


@pytest.mark.parametrize("target", [["--target", "-7"], ["--target=-7"]])
def test_a_negative_target(bioopt, target):
    result = check(bioopt.json("fold", CHAIN, *target))
    assert result["energy"] <= -7
    assert result["stop_reason"] == "target"


def test_a_standard_chain_s_record_is_no_proof(bioopt):
    result = check(bioopt.json("fold", "--instance", "2D20", "--method", "exchange", "--target=-9"))
    assert (result["name"], result["energy"], result["best_known"]) == ("2D20", -9, -9)
    assert not result["proven_optimal"]


def test_a_long_chain_is_valid_within_a_small_budget(bioopt):
    result = check(bioopt.json("fold", "--generate", "2000,50", "--effort", "3e6"))
    assert len(result["coordinates"]) == 2000
    assert result["stop_reason"] == "budget"


def test_listed_folds_are_all_the_optimal_ones(bioopt, tmp_path):
    chain = "HPHPPHHPH"
    best = lowest_energy(chain)
    expected = sum(energy_of(chain, walk) == best for walk in walks(len(chain))) // 8
    result = bioopt.json("fold", chain, "--list", 1000, "--coordinates", tmp_path / "xy.tsv")
    assert result["optimal_folds"] == len(set(result["folds"])) == expected
    for number in range(1, expected + 1):
        own = [row for row in rows(tmp_path / "xy.tsv") if row["fold"] == str(number)]
        assert energy_of(chain, [(row["x"], row["y"]) for row in own]) == best
    assert "optimal_folds" not in bioopt.json("fold", chain)


def test_an_unfinished_count_is_not_given(bioopt):
    result = bioopt.json("fold", "--instance", "2D64", "--list", 5, "--effort", "1e5")
    assert (result["optimal_folds"], result["folds"]) == (None, [])


@pytest.mark.parametrize("lattice", STEPS)
def test_the_files_hold_the_same_fold(bioopt, tmp_path, lattice):
    files = [word for name in ("moves", "coordinates", "pdb") for word in (f"--{name}", name)]
    line = ["fold", CHAIN, "--lattice", lattice, "--effort", "1e6", *files, "-o", "text"]
    result = check(bioopt.json(*line, cwd=tmp_path))
    assert result["moves"] in (tmp_path / "text").read_text()
    (row,) = rows(tmp_path / "moves")
    keys = ["sequence", "energy", "lower_bound", "moves", "move_encoding", "relative_moves"]
    assert [row[key] for key in keys] == [str(result[key]) for key in keys]
    places = [[int(r[axis]) for axis in "xyz" if axis in r] for r in rows(tmp_path / "coordinates")]
    assert places == result["coordinates"]

    atoms = [text for text in (tmp_path / "pdb").read_text().splitlines() if text[:6] == "ATOM  "]
    assert [int(text[22:26]) for text in atoms] == list(range(1, len(CHAIN) + 1))
    assert {(text[12:16], text[21], text[76:78]) for text in atoms} == {(" CA ", "A", " C")}
    points = [[float(text[at : at + 8]) for at in (30, 38, 46)] for text in atoms]
    assert [math.dist(*bond) for bond in pairwise(points)] == pytest.approx([3.8] * 19, abs=0.01)
    greasy = [(i, points[i]) for i, text in enumerate(atoms) if text[17:20] == "LEU"]
    touching = sum(j > i + 1 and math.dist(a, b) < 3.9 for i, a in greasy for j, b in greasy)
    assert -touching == result["energy"]


def test_other_energies(bioopt):
    result = bioopt.json("fold", "HPNXHNPH", "--energies", "hpnx")
    assert result["energy"] == energy_of("HPNXHNPH", result["coordinates"], table=HPNX)
    assert result["energy"] == lowest_energy("HPNXHNPH", table=HPNX)


@pytest.mark.parametrize(
    "content",
    [
        FASTA.encode(),
        gzip.compress(FASTA.encode(), mtime=0),
        b"\xef\xbb\xbf" + FASTA.replace("\n", "\r\n").encode(),
        FASTA.replace("H", "h").rstrip().encode(),
        f";\n>first one\n(HPP\n)\n3H\n\n> second\nH2P2 HH\nPH*\n>third\n{CHAIN}\n".encode(),
    ],
)
def test_a_file_as_users_save_it(bioopt, tmp_path, content):
    (tmp_path / "chains").write_bytes(content)
    report = bioopt.json("fold", "chains", "--effort", "1e5", cwd=tmp_path)
    assert {check(each)["name"]: each["sequence"] for each in report["results"]} == CHAINS


def test_each_chain_of_a_file_gets_its_own_result_whatever_the_threads(bioopt):
    chains = [CHAIN[i:] + CHAIN[:i] + CHAIN for i in range(9)]
    options = ["--effort", "2e5", "--seed", 3]
    alone = [bioopt.json("fold", chain, *options)["coordinates"] for chain in chains]
    for threads in (1, 2, 3):
        report = bioopt.json("fold", "-", *options, "--threads", threads, input="\n".join(chains))
        assert [each["coordinates"] for each in report["results"]] == alone
        assert report["results"][-1]["name"] == "chain9"


def test_a_file_of_one_chain_has_its_keys_at_the_top(bioopt):
    report = bioopt.json("fold", "-", "--hydrophobic", "AVL", input=">=p\nAKK\nLQ\n")
    assert (check(report)["name"], report["sequence"], report["energy"]) == ("=p", "HPPHP", -1)
    assert report["results"][0].items() <= report.items()


def test_names_stay_text(bioopt, tmp_path):
    text = bioopt("fold", "-", "--moves", tmp_path / "moves", input=">=a\x1b[2J\nHPPH\n").stdout
    assert "\x1b" not in text
    assert rows(tmp_path / "moves")[0]["name"].startswith("'=a")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b">a\nHP\n>b\nHPPH\nHPZH\nHH\n", "chains.fa:5: chain 2, 'b': sequence: 'Z' at position 7"),
        (b"HP\n\nH(P\n", "chains.fa:3: chain 2: sequence: '(' at position 2 is never closed"),
        (b">a\n>b\nHP\n", "chains.fa:1: chain 1, 'a': sequence: it has no residues"),
        (b">a\nH9000\nP9000\n", "chains.fa:1: chain 1, 'a': sequence: a chain may have at most"),
        (b"HP\n>a\nHP\n", "chains.fa:2: this header follows a chain that has none"),
        (b">caf\xe9\nHP\n", "chains.fa:1: a chain name is not UTF-8"),
        (b"HP\0HP\n", "chains.fa:1: this is not text"),
        (b"\n", "chains.fa: it has no chains"),
    ],
)
def test_a_bad_file_is_refused_before_any_work(bioopt, tmp_path, content, message):
    (tmp_path / "chains.fa").write_bytes(content)
    assert message in bioopt.refusal("fold", "chains.fa", "--pdb", "out.pdb", cwd=tmp_path)
    assert not (tmp_path / "out.pdb").exists()


def test_a_chain_that_the_options_do_not_suit_is_refused_before_any_work(bioopt):
    message = bioopt.refusal("fold", "-", "--count", input=">a\nHPPH\n>long\nH2000\n")
    assert "chain 2, 'long': cannot count" in message


def test_a_missing_file_is_not_merely_a_bad_letter(bioopt, tmp_path):
    assert "No such file" in bioopt.refusal("fold", "chians.fa", cwd=tmp_path)
    message = bioopt.refusal("fold", "HPPZH", cwd=tmp_path)
    assert "neither a file nor a sequence: 'Z' at position 4" in message


def test_wrong_usage(bioopt, tmp_path):
    path = tmp_path / "chains.fa"
    path.write_text(FASTA)
    assert "exactly one" in bioopt.refusal("fold", path, "--instance", "2D20", status=2)
    assert "no option --reward" in bioopt.refusal("fold", CHAIN, "--reward", "dense", status=2)
    assert "--reward" not in bioopt("fold", "--help").stdout


def test_an_output_is_never_an_input(bioopt, tmp_path):
    (tmp_path / "chains").write_text(FASTA)
    (tmp_path / "table").write_text(",H,P\nH,-2,0\nP,0,0\n")
    for output in (["--pdb", "./chains"], ["--moves", "table"], ["-o", "chains"]):
        message = bioopt.refusal("fold", "chains", "--energies", "table", *output, cwd=tmp_path)
        assert "would overwrite the input" in message


@pytest.mark.parametrize("lattice", ["square", "cubic", "triangular", "fcc"])
@pytest.mark.parametrize("tails", [(0, 200), (17, 18), (3000, 3000)])
def test_long_tails_cost_neither_the_optimum_nor_its_proof(bioopt, lattice, tails):
    body = "HPHPPHHPHPPHPHHPPHPH" if lattice == "square" else "HPHPPHHPH"
    short, long = (
        bioopt.json("fold", "P" * a + body + "P" * b, "--lattice", lattice)
        for a, b in [(min(tails[0], 6), 6), tails]
    )
    assert (long["energy"], long["proven_optimal"]) == (short["energy"], True)
    assert len(set(map(tuple, long["coordinates"]))) == sum(tails) + len(body)


def test_a_count_goes_on_past_a_target_and_an_unfinished_list_has_the_best_fold(bioopt):
    counted = bioopt.json("fold", "--instance", "2D24", "--count", "--target", -9)
    assert counted["optimal_folds"] == 19
    cut = bioopt.json("fold", "H100", "--list", 3, "--effort", "1e7")
    assert (cut["proven_optimal"], cut["optimal_folds"]) == (True, None)
    assert cut["folds"] == [cut["moves"]]
