"""Small inputs with known answers, and plain readers and writers for them."""

import csv
import gzip
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

CLASSES = ("control", "case")


def reverse_complement(sequence):
    return sequence.translate(str.maketrans("ACGT", "TGCA"))[::-1]


def count_kmers(reads, k, stranded=False):
    kmers = (read[i : i + k] for read in reads for i in range(len(read) - k + 1))
    return Counter(kmer if stranded else min(kmer, reverse_complement(kmer)) for kmer in kmers)


def fastq(reads):
    return "".join(f"@r{i}\n{read}\n+\n{'I' * len(read)}\n" for i, read in enumerate(reads))


def write_tsv(path, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return path


def parse_tsv(text):
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


@dataclass
class Cohort:
    """Samples whose one real difference is that cases have more reads from the marker."""

    folder: Path
    marker: str
    reads: dict[str, list[str]]
    classes: dict[str, str]
    train: list[str]
    new: list[str]

    def file(self, sample):
        return self.folder / f"{sample}.fq.gz"

    def rows(self, samples):
        return [["sample", "class", "reads"]] + [
            [s, self.classes[s], self.file(s)] for s in samples
        ]

    def in_marker(self, kmer):
        return kmer in self.marker or reverse_complement(kmer) in self.marker

    @property
    def train_sheet(self):
        return self.folder / "train.tsv"

    @property
    def new_sheet(self):
        return self.folder / "new.tsv"


def simulate_reads(rng, genes, is_case):
    levels = [rng.lognormvariate(0, 0.2) for _ in genes]
    levels[0] *= 3 if is_case else 0.3
    reads = []
    for gene in rng.choices(genes, levels, k=rng.randint(800, 1600)):
        start = rng.randrange(len(gene) - 60)
        read = gene[start : start + 60]
        reads.append(rng.choice([read, reverse_complement(read)]))
    return reads


def simulate_cohort(folder):
    rng = random.Random(1)
    genes = ["".join(rng.choices("ACGT", k=90)) for _ in range(20)]
    classes = {f"s{i:02}": CLASSES[i % 2] for i in range(26)}
    reads = {sample: simulate_reads(rng, genes, name == "case") for sample, name in classes.items()}
    cohort = Cohort(folder, genes[0], reads, classes, list(classes)[:20], list(classes)[20:])
    for sample in classes:
        cohort.file(sample).write_bytes(gzip.compress(fastq(reads[sample]).encode(), 1))
    write_tsv(cohort.train_sheet, cohort.rows(cohort.train))
    write_tsv(cohort.new_sheet, cohort.rows(cohort.new))
    return cohort


def simulate_table(folder, features=50, samples=24):
    """Writes table.tsv and labels.tsv. Only gene0 differs between the classes."""
    rng = random.Random(2)
    names = [f"s{i:02}" for i in range(samples)]
    rows = [
        [f"gene{f}"]
        + [rng.randint(200, 300) * (8 if f == 0 and s % 2 else 1) for s in range(samples)]
        for f in range(features)
    ]
    labels = [[name, CLASSES[s % 2]] for s, name in enumerate(names)]
    return (
        write_tsv(folder / "table.tsv", [["feature", *names], *rows]),
        write_tsv(folder / "labels.tsv", [["sample", "class"], *reversed(labels)]),
    )
