"""bioopt assemble, on simulated and real reads."""

import shutil
import subprocess

import pytest
from support.shotgun import SCENARIOS, judge, read_fasta, simulate
from support.simulation import reverse_complement

# Reads and pairs cannot, or need not, settle these.
BROKEN = {
    "shallow",
    "plasmids",
    "long_repeat",
    "crossed_repeats",
    "inverted_repeat",
    "diverged_repeat",
    "barely_diverged_repeat",
    "long_tandem",
    "plastid",
    "repeat_errors",
    "uneven_repeat",
}
CASES = [
    pytest.param(name, marks=[pytest.mark.slow] if plan.depth > 3000 else [])
    for name, plan in SCENARIOS.items()
]


@pytest.mark.parametrize("name", CASES)
def test_simulated_reads_give_no_false_join(bioopt, tmp_path, name):
    reads = simulate(name, tmp_path, length=8000)
    truth, out = tmp_path / "truth.fa", tmp_path / "out.fa"
    report = bioopt.json("assemble", *reads, "-o", out, "--genome", truth)
    verdict = judge(read_fasta(out), read_fasta(truth))
    assert (verdict.false_joins, report["misjoins"]) == ([], 0)
    assert verdict.fraction > 0.85
    if name not in BROKEN:
        assert verdict.largest > 0.98
        assert verdict.wrong_bases <= 2
        assert verdict.circles == SCENARIOS[name].circular


def test_the_check_finds_what_is_wrong(tmp_path):
    simulate("long_repeat", tmp_path, length=11_000, depth=1)
    truth = read_fasta(tmp_path / "truth.fa")
    genome = truth["major"]  # with copies of a repeat at 2,000, 5,000 and 8,000

    def faults(contig, header="c", truth=truth):
        return len(judge({header: contig}, truth).false_joins)

    assert faults(genome) == faults(reverse_complement(genome[1000:7000])) == 0
    assert faults(genome[:3000] + genome[6000:]) == 1
    assert faults(genome[:1000] + reverse_complement(genome[1000:1100])) == 1
    assert faults(genome, "c circular=true") == 1
    circle = {"major circular=true": genome}
    assert faults(genome[500:] + genome[:500], "c circular=true", circle) == 0
    assert faults(genome + genome[:100], "c", circle) == 1


def test_every_plasmid_is_closed_with_its_own_depth(bioopt, tmp_path):
    reads = simulate("plasmids", tmp_path, length=6000)
    report = bioopt.json("assemble", *reads, "--genome", tmp_path / "truth.fa")
    assert (report["contigs"], report["n50"], report["dm"]) == (3, 6000, True)
    assert all(contig["circular"] for contig in report["sequences"])
    depths = sorted(contig["depth"] for contig in report["sequences"])
    assert depths == pytest.approx([30, 60, 600], rel=0.1)
    assert report["explained_fraction"] > 0.99


def test_it_works_in_a_pipe_with_any_threads(bioopt, tmp_path):
    (reads,) = simulate("interleaved", tmp_path, length=3000)
    piped = bioopt("assemble", "-", "--threads", 1, "--quiet", input=reads.read_text())
    assert piped.stdout.startswith(">contig_1 length=")
    assert piped.stderr == ""
    told = bioopt("assemble", reads, "--threads", 3, "--genome", tmp_path / "truth.fa")
    assert told.stdout == piped.stdout
    assert "1 contig, " in told.stderr
    assert "identity 100.00%, 0 misjoins" in told.stderr


def test_empty_reads_change_nothing_however_many(bioopt, tmp_path):
    (reads,) = simulate("interleaved", tmp_path, length=3000)
    padded = reads.read_text() + "@empty\n\n+\n\n" * 20000
    assert bioopt("assemble", "-", input=padded).stdout == bioopt("assemble", reads).stdout


@pytest.mark.skipif(not shutil.which("samtools"), reason="samtools makes the CRAM file")
def test_cram_is_read_with_its_reference_which_is_also_compared(bioopt, tmp_path):
    simulate("plain", tmp_path, length=1000, depth=1)
    truth, cram = tmp_path / "truth.fa", tmp_path / "reads.cram"
    genome = read_fasta(truth)["major"]
    rows = (
        f"r{i}\t0\tmajor\t{i + 1}\t60\t100M\t*\t0\t0\t{genome[i : i + 100]}\t*\n"
        for i in range(901)
    )
    sam = "@SQ\tSN:major\tLN:1000\n" + "".join(rows)
    subprocess.run(["samtools", "view", "-CT", truth, "-o", cram], input=sam, text=True, check=True)
    assert "reference" in bioopt.refusal("assemble", cram)
    assert bioopt.json("assemble", cram, "--reference", truth)["genome_fraction"] > 0.98
    (tmp_path / "longer.fa").write_text(f">longer\n{genome}{'A' * 1000}\n")
    report = bioopt.json("assemble", cram, "--reference", truth, "--genome", tmp_path / "longer.fa")
    assert report["genome_fraction"] == pytest.approx(0.5, abs=0.02)


def test_the_graph_has_true_links_that_a_learner_follows(bioopt, tmp_path):
    reads = simulate("inverted_repeat", tmp_path, length=5000)
    graph = tmp_path / "graph.gfa"
    bioopt("assemble", *reads, "-o", tmp_path / "out.fa", "--gfa", graph)
    assert bioopt("assemble", *reads, "-o", tmp_path / "same.gfa").stdout == ""
    assert (tmp_path / "same.gfa").read_text() == graph.read_text()

    rows = [line.split("\t") for line in graph.read_text().splitlines()]
    strands = {(row[1], "+"): row[2] for row in rows if row[0] == "S"}
    assert list(strands.values()) == list(read_fasta(tmp_path / "out.fa").values())
    strands |= {(name, "-"): reverse_complement(bases) for (name, _), bases in strands.items()}
    links = [(tuple(r[1:3]), tuple(r[3:5]), int(r[5][:-1])) for r in rows if r[0] == "L"]
    assert len(links) == 4
    for first, second, overlap in links:
        assert strands[first].endswith(strands[second][:overlap])

    learnt = bioopt.json("learn", "assembly", graph, "--episodes", 2000)
    assert learnt["overlap"] >= 2 * min(overlap for *_, overlap in links)
    assert len(learnt["sequence"]) == sum(map(len, strands.values())) / 2 - learnt["overlap"]


def test_no_contigs_is_a_failure_that_writes_nothing(bioopt, tmp_path):
    reads = simulate("plain", tmp_path, length=1000)
    message = bioopt.refusal("assemble", *reads, "--min-length", 5000, "-o", tmp_path / "out.fa")
    assert "no contig of 5000 bases" in message
    assert not (tmp_path / "out.fa").exists()


def test_bad_files_are_refused_before_the_work(bioopt, tmp_path):
    reads = simulate("plain", tmp_path, length=1000)
    truth, out = tmp_path / "truth.fa", tmp_path / "out"
    assert "neither FASTA" in bioopt.refusal("assemble", *reads, "--genome", reads[0])
    assert "input" in bioopt.refusal("assemble", *reads, "--gfa", reads[1])
    assert "input" in bioopt.refusal("assemble", *reads, "--genome", truth, "-o", truth)
    assert "both" in bioopt.refusal("assemble", *reads, "-o", out, "--gfa", out, status=2)


@pytest.fixture
def real(bioopt, data):
    def report(name):
        folder = data / "assembly/real" / name
        reads = sorted(folder.glob("reads_*"))
        found = bioopt.json("assemble", *reads, "--genome", folder / "ref.fa")
        assert found["misjoins"] == 0
        return found

    return report


def test_ebola_is_one_contig(real):
    report = real("ebola_g5012")
    assert report["contigs"] == 1
    assert report["genome_fraction"] >= 0.999
    assert report["identity"] >= 0.9995


def test_the_mitochondrion_is_one_closed_circle(real):
    (contig,) = real("mito_human")["sequences"]
    assert contig["circular"]
    assert abs(contig["length"] - 16_569) <= 10


def test_tiled_amplicons_give_most_of_sars_cov_2(real):
    report = real("sars2_pos_MN908947")
    assert report["contigs"] <= 5
    assert report["genome_fraction"] >= 0.965


def test_a_mixed_hiv_amplicon_gives_a_long_contig(real):
    assert real("hiv_env_amplicon")["longest"] >= 1378
