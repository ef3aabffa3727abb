"""Assembling from Python, and the comparison with a reference beside minimap2."""

import pickle
import shutil
import subprocess

import numpy as np
import pytest
from support.shotgun import mutated, random_bases, simulate, spelt

import bioopt
from bioopt.errors import ArgumentError, InputError, ResultWarning

GRAPH = "S\ta\tGATTACA\nS\tb\tCCCTGT\nS\tc\tTACAT\nL\ta\t+\tb\t-\t3M\n"


def test_a_circle_is_closed_and_survives_being_saved(tmp_path):
    contigs = bioopt.assemble(simulate("circle", tmp_path, length=3000))
    (contig,) = contigs
    assert (len(contig.sequence), contig.circular, contigs.n50) == (3000, True, 3000)
    assert contig.depth == pytest.approx(100, rel=0.1)
    assert contigs.compare(tmp_path / "truth.fa") == (1, 1, 0, True)
    assert repr(contigs) == "<bioopt.Contigs: 1 contig, 3000 bases, N50 3000>"

    copy = pickle.loads(pickle.dumps(contigs))
    assert (copy.details, copy.compare(contigs).dm) == (contigs.details, True)
    for name, start in [("c.fa", ">contig_1 length=3000 depth="), ("c.gfa", "H\t")]:
        contigs.save(tmp_path / name)
        assert (tmp_path / name).read_text().startswith(start)
        assert bioopt.Contigs.read(tmp_path / name)[0] == contig._replace(
            depth=round(contig.depth, 1)
        )


def test_no_contigs_is_a_warning(tmp_path):
    (tmp_path / "one.fa").write_text(">r\nGATTACAGATTACCAGGATTTACAGGCATTAGACCAT\n")
    with pytest.warns(ResultWarning, match="no contig"):
        contigs = bioopt.assemble(tmp_path / "one.fa")
    assert list(pickle.loads(pickle.dumps(contigs))) == []


def test_mistakes_are_named():
    with pytest.raises(InputError, match="neither FASTA nor GFA"):
        bioopt.Contigs("contigs.fa")
    with pytest.raises(ArgumentError, match="fasta or gfa"):
        bioopt.Contigs(GRAPH).format("fastg")


def test_learners_play_the_graph():
    env = pickle.loads(pickle.dumps(bioopt.Contigs(GRAPH).env()))
    assert (env.overlap(0, 3), env.overlap(2, 1), env.overlap(0, 4)) == (3, 3, 0)
    assert bioopt.learn(env, learner="qlearning", episodes=200).best.objective == 3


@pytest.mark.skipif(not shutil.which("minimap2"), reason="needs minimap2")
@pytest.mark.parametrize("distance", [0.001, 0.03, 0.15])
def test_the_comparison_agrees_with_minimap2(tmp_path, distance):
    chance = np.random.default_rng(1)
    genome = random_bases(chance, 30_000)
    (tmp_path / "r.fa").write_text(f">r\n{spelt(genome)}\n")
    contig = mutated(chance, genome[4000:25_000], distance, distance / 30)
    (tmp_path / "c.fa").write_text(f">c\n{spelt(contig)}\n")
    words = ["minimap2", "-c", "-k11", "r.fa", "c.fa"]
    paf = subprocess.run(words, cwd=tmp_path, capture_output=True, check=True).stdout.split()
    start, end, same, columns = map(int, paf[7:11])
    found = bioopt.Contigs.read(tmp_path / "c.fa").compare(tmp_path / "r.fa")
    assert found.genome_fraction == pytest.approx((end - start) / len(genome), abs=0.002)
    assert found.identity == pytest.approx(same / columns, abs=distance / 20)
    assert found.misjoins == 0
