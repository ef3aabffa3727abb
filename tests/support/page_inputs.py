"""Small simulated files under the names that the examples in the docs use."""

import gzip
import random

from support.families import bases, family
from support.shotgun import simulate
from support.simulation import CLASSES, simulate_cohort, simulate_table, write_tsv

CHAINS = {"first": "HPHPPHHPHPPH", "second": "HHPPHPHPHH"}
PROTEINS = {"first": "MKVLAAGIW", "second": "CLLPEFYKA"}
PUZZLE = '{"sequences": ["ACGT", "CGT", "AGT"], "guides": ["A", "C", "GA", "TC", "G"], "tokens": 3}'
TOUR = """\
TYPE: ATSP
DIMENSION: 3
EDGE_WEIGHT_TYPE: EXPLICIT
EDGE_WEIGHT_FORMAT: FULL_MATRIX
EDGE_WEIGHT_SECTION
0 1 5
4 0 2
3 6 0
EOF
"""


def write_fasta(path, records):
    path.write_text("".join(f">{name}\n{sequence}\n" for name, sequence in records.items()))


def write_study(folder):
    cohort = simulate_cohort(folder)
    for name, samples in [("samples.tsv", cohort.train), ("new_samples.tsv", cohort.new)]:
        rows = [[sample, cohort.classes[sample], cohort.file(sample).name] for sample in samples]
        write_tsv(folder / name, [["sample", "class", "reads"], *rows])
    simulate_table(folder)[0].rename(folder / "genes.tsv")
    header, *rows = (folder / "genes.tsv").read_text().splitlines(keepends=True)
    classes = "\t".join(["group", *CLASSES * 12]) + "\n"
    (folder / "published.tsv").write_text("".join([header, classes, *rows]))
    (folder / "ga.conf").write_text("pathData=published.tsv\npathLog=run\nkmer=3\n")


def write_reads(folder):
    for path in simulate("plain", folder, length=2000, depth=30):
        path.with_suffix(".fq.gz").write_bytes(gzip.compress(path.read_bytes(), 1))
    (folder / "truth.fa").rename(folder / "reference.fa")
    genome = bases(random.Random(1), 3000)
    write_fasta(folder / "genome.fa", {"genome": genome})
    write_fasta(folder / "reads.fa", {i: genome[i : i + 300] for i in range(2700, -1, -100)})
    (folder / "distances.csv").write_text("0,1,5\n4,0,2\n3,6,0\n")
    (folder / "tour.atsp").write_text(TOUR)


def write_alignments(folder, bioopt):
    write_fasta(folder / "16S.fa", family(random.Random(1), "related", count=12, length=150))
    (folder / "puzzle.json").write_text(PUZZLE)
    for command in [
        "align 16S.fa -o curated.sto",
        "align 16S.fa -o mafft.fa",
        "carve curated.sto --count 30 -o puzzles.jsonl",
        "carve curated.sto --count 30 --seed 2 -o new.jsonl",
        "puzzle puzzles.jsonl -o solved.jsonl",
        "puzzle puzzles.jsonl --player stochastic -o human.jsonl",
    ]:
        bioopt(*command.split(), cwd=folder)


def write_inputs(folder, bioopt):
    write_study(folder)
    write_reads(folder)
    write_alignments(folder, bioopt)
    write_fasta(folder / "chains.fa", CHAINS)
    write_fasta(folder / "proteins.fa", PROTEINS)
    return folder
