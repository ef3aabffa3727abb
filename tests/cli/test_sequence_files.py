"""Every command that takes sequences reads them alike, however they were saved."""

import csv
import gzip
import json
import random

import pytest

GENOME = "".join(random.Random(1).choices("ACGT", k=400))
READS = [GENOME[start : start + 100] for start in range(0, 301, 50)]
PLAIN = "".join(f">r{i}\n{read}\n" for i, read in enumerate(READS))
MIDDLE = PLAIN.index(">r3")

FORMS = {
    "no final newline": PLAIN[:-1],
    "Windows": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "joined from Windows": f"\ufeff{PLAIN[:MIDDLE]}\ufeff{PLAIN[MIDDLE:]}",
    "old Mac": PLAIN.replace("\n", "\r"),
    "remarks": f"# exported\n; today\n{PLAIN[:MIDDLE]}; the rest\n\n{PLAIN[MIDDLE:]}",
    "indented": "".join(f"  {line} \n" for line in PLAIN.splitlines()),
    "long name": PLAIN.replace("r3", "n" * 2_000_000),
    "no names": "".join(f">\n{read}\n" for read in READS),
    "one name": "".join(f">read\n{read}\n" for read in READS),
    "aligned": "".join(f">r{i}\n--{read[:9]}..{read[9:]}\n" for i, read in enumerate(READS)),
    "gzip members": b"".join(gzip.compress(part.encode()) for part in (PLAIN[:9], "", PLAIN[9:])),
}


@pytest.fixture(scope="module")
def deep_reads(tmp_path_factory):
    path = tmp_path_factory.mktemp("deep") / "reads.fa"
    path.write_text("".join(f">{i}\n{GENOME[i : i + 100]}\n" for i in range(0, 301, 5)))
    return path


@pytest.fixture(scope="module")
def findings(bioopt, deep_reads):
    """What each command makes of a file of sequences."""

    def find(path):
        counts = bioopt.json("count", path, "-k", 9, "--threads", 1)
        folds = bioopt.json("fold", path, "--hydrophobic", "A", "--target", 0, "--threads", 1)
        rows = bioopt.json("align", path, "--threads", 1)["rows"]
        contigs = bioopt.json("assemble", deep_reads, "--genome", path, "--threads", 1)
        return {
            "count": (counts["reads"], counts["bases"]),
            "order": bioopt.json("order", path)["sequence"],
            "learn": bioopt.json("learn", "assembly", path, "--episodes", 200)["sequence"],
            "assemble": contigs["genome_fraction"],
            "align": [row.replace("-", "") for row in rows],
            "fold": [fold["sequence"] for fold in folds["results"]],
            "chain names": len({fold["name"] for fold in folds["results"]}),
        }

    return find


@pytest.fixture(scope="module")
def expected(findings, tmp_path_factory):
    path = tmp_path_factory.mktemp("plain") / "reads.fa"
    path.write_text(PLAIN)
    found = findings(path)
    assert (found["count"], found["order"], found["align"]) == ((7, 700), GENOME, READS)
    return found


@pytest.mark.parametrize("form", FORMS)
def test_every_form_under_a_misleading_name(findings, expected, tmp_path, form):
    path = tmp_path / f"my r\u00e9ads.{random.Random(form).choice(['gfa', 'bam', 'fq.gz', 'sto'])}"
    content = FORMS[form]
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    assert findings(path) == expected


@pytest.mark.parametrize("command", ["count", "order", "learn assembly", "align", "fold"])
def test_mixed_line_ends_do_not_swallow_records(bioopt, command):
    text = ">a\nHH\n".replace("H", "H" if command == "fold" else "A") + ">b\rAA\r>c\rAA\r"
    assert ":3: lines end in CR here" in bioopt.refusal(*command.split(), "-", input=text)


@pytest.mark.parametrize("command", ["order", "learn assembly --episodes 500"])
@pytest.mark.parametrize("rules", ["", "--both-strands", "--mismatches 0.05"])
def test_empty_reads_keep_their_numbers(bioopt, tmp_path, command, rules):
    (tmp_path / "genome").write_text(f">g\n{GENOME}\n")
    text = PLAIN.replace(">r1", ">empty\n>r1") + ">last\n"
    line = [*command.split(), "-", *rules.split(), "--genome", tmp_path / "genome"]
    found = bioopt.json(*line, input=text)
    assert (sorted(found["order"]), found["overlap"], found["dm"]) == ([*range(9)], 300, True)


def test_an_empty_read_has_no_place_on_a_circle(bioopt):
    assert "read 8 is empty" in bioopt.refusal("order", "-", "--closed", input=PLAIN + ">e\n")


def test_bases_that_were_not_called_are_n(bioopt):
    assert bioopt.json("order", "-", input="@a\nAC.X-T\n+\nIIIIII\n")["sequence"] == "ACNNNT"


def test_a_graph_is_known_by_its_content(bioopt):
    graph = "# made by hand\nS\ta\tACCG\nS\tb\tCGTT\nL\ta\t+\tb\t+\t1M\n"
    assert bioopt.json("learn", "assembly", "-", "--episodes", 50, input=graph)["overlap"] == 1


@pytest.mark.parametrize("command", ["count", "assemble"])
def test_files_given_as_arguments_are_no_sheet(bioopt, deep_reads, command):
    assert bioopt.refusal(command, "absent.fq").startswith(f"bioopt {command}: absent.fq: cannot")
    assert bioopt.refusal(command, deep_reads, deep_reads).endswith("reads.fa is listed twice\n")


def sizes_by_command(bioopt, path):
    """The records and residues that each command finds, where it can tell."""
    if path.parent.name != "fastq":
        rows = bioopt.json("align", path, "--threads", 1)["rows"]
        yield len(rows), sum(len(row.replace("-", "")) for row in rows)
    if path.parent.name.startswith("fast"):
        counts = bioopt.json("count", path, "-k", 2, "--threads", 1)
        yield counts["reads"], counts["bases"]
        found = bioopt.json("order", path)
        yield len(found["order"]), len(found["sequence"]) + found["overlap"]


def test_the_public_files_of_every_format(bioopt, data):
    with (data / "formats/expected.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert len(rows) >= 66
    for row in rows:
        path = data / "formats" / row["file"]
        if row["alphabet"] == "nucleotide":
            wanted = int(row["records"]), int(row["total_residues"])
            assert set(sizes_by_command(bioopt, path)) == {wanted}, path
            continue
        commands = {"fastq": ["count", "order"], "fasta": ["count", "order", "align"]}
        for command in commands.get(path.parent.name, ["align"]):
            message = bioopt.refusal(command, path)
            assert path.name in message
            assert row["valid"] == "no" or "protein" in message
        if row["valid"] == "yes" and path.parent.name == "fasta":
            line = ["fold", path, "--hydrophobic", "ACFILMVWY", "--target", 0, "--json"]
            chains = [fold["sequence"] for fold in json.loads(bioopt(*line).stdout)["results"]]
            assert len(chains) == int(row["records"])
            assert sum(map(len, chains)) == int(row["total_residues"])
