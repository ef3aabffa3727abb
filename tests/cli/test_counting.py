"""count, matrix and dump, against counts made in Python."""

import random

import pytest
from support.simulation import count_kmers, fastq, parse_tsv, reverse_complement


def as_dump(counts):
    return [f"{kmer}\t{count}" for kmer, count in sorted(counts.items())]


def test_count_pools_its_files_and_dump_prints_them_sorted(bioopt, cohort, tmp_path):
    reads = cohort.reads["s00"] + cohort.reads["s01"]
    expected = count_kmers(reads, 21)
    output = tmp_path / "s.kmers"
    files = cohort.file("s00"), cohort.file("s01")
    report = bioopt.json("count", *files, "-k", 21, "--min-count", 1, "-o", output)
    assert report["reads"] == len(reads)
    assert report["bases"] == sum(map(len, reads))
    assert report["distinct"] == len(expected)
    assert bioopt("dump", output).stdout.splitlines() == as_dump(expected)


def test_a_dump_of_many_parts_is_whole(bioopt, tmp_path):
    genome = "".join(random.Random(1).choices("ACGT", k=100_000))
    counts, table = tmp_path / "g.kmers", tmp_path / "g.tsv"
    bioopt("count", "-", "--min-count", 1, "-o", counts, input=f">g\n{genome}\n")
    assert bioopt("dump", counts, "-o", table).stdout == ""
    assert table.read_text().splitlines() == as_dump(count_kmers([genome], 30))


def test_named_mates_are_put_on_one_strand(bioopt, cohort, tmp_path):
    first, second = cohort.reads["s00"][:50], cohort.reads["s01"][:50]
    (tmp_path / "a.fq").write_text(fastq(first))
    (tmp_path / "b.fq").write_text(fastq(second))
    line = "count --r1 a.fq --r2 b.fq --stranded --min-count 1 -o out"
    bioopt(*line.split(), cwd=tmp_path)
    expected = count_kmers(first + [reverse_complement(read) for read in second], 30, stranded=True)
    assert bioopt("dump", tmp_path / "out").stdout.splitlines() == as_dump(expected)


@pytest.mark.parametrize(("flags", "name"), [([], "s03"), (["--sample", "liver 1"], "liver 1")])
def test_a_sample_is_named_after_its_file_unless_told(bioopt, cohort, tmp_path, flags, name):
    bioopt("count", cohort.file("s03"), *flags, "-o", tmp_path / "out")
    [row] = parse_tsv(bioopt("dump", "--samples", tmp_path / "out").stdout)
    assert row["sample"] == name


def test_a_matrix_holds_each_samples_counts(bioopt, cohort, tmp_path):
    output = tmp_path / "new.kmx"
    report = bioopt.json("matrix", cohort.new_sheet, "--min-count", 1, "-o", output)
    expected = {sample: count_kmers(cohort.reads[sample], 30) for sample in cohort.new}
    header, *rows = (line.split("\t") for line in bioopt("dump", output).stdout.splitlines())
    assert header[1:] == cohort.new
    assert report["samples"] == len(cohort.new)
    assert report["features"] == len(rows) == len(set().union(*expected.values()))
    for kmer, *cells in rows:
        assert list(map(int, cells)) == [expected[sample][kmer] for sample in cohort.new]
    assert bioopt.json("dump", output)["features"] == len(rows)


def test_counting_without_an_output_says_so_unless_quiet(bioopt, cohort):
    assert "will not be saved" in bioopt("count", cohort.file("s00")).stderr
    assert bioopt("count", cohort.file("s00"), "--quiet").stderr == ""
