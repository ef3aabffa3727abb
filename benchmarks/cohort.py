"""Goes from FASTQ to a signature within a memory limit, and prints a Markdown table.

First comes a real study under BIOOPT_DATA. The other reads come from simulate_reads.c, which plants
three marker transcripts. That study is run at its full size, with a tenth of the reads, and with a
tenth of the samples. Then many small samples are run with few open files allowed. The full size
takes 13 GB of disk for its reads.
"""

import argparse
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from counting import measure

REAL = Path(os.environ.get("BIOOPT_DATA", "../shared/data")).resolve() / "gecko/mouse_gut_16s"
COMPLEMENT = str.maketrans("ACGT", "TGCA")
READS_PER_TRANSCRIPT = 50
LEAST_SAMPLES = 6


@dataclass(frozen=True)
class Study:
    samples: int
    reads: int
    transcripts: int
    open_files: int = 1024


def planted(folder: Path) -> str:
    """How many of the chosen k-mers lie in a marker, and in how many markers."""
    markers = (folder / "markers.fa").read_text().split()[1::2]
    strands = [f"{marker} {marker.translate(COMPLEMENT)[::-1]}" for marker in markers]
    signature = json.loads((folder / "result" / "result.json").read_text())["signature"]
    kmers = sum(any(kmer in both for both in strands) for kmer in signature)
    found = sum(any(kmer in both for kmer in signature) for both in strands)
    return f"{kmers} of {len(signature)} | {found} of {len(markers)}"


def run(bioopt: Path, study: Study, flags: list[str]) -> None:
    simulator = bioopt.parent.parent / "benchmarks" / "simulate_reads"
    with tempfile.TemporaryDirectory() as name:
        sizes = [str(size) for size in (study.samples, study.reads, study.transcripts)]
        subprocess.run([simulator, name, *sizes], check=True)
        limited = ["sh", "-c", f'ulimit -n {study.open_files} && exec "$@"', "sh"]
        command = [*limited, str(bioopt), "gecko", "samples.tsv", "-o", "result", *flags]
        cost = measure(command, Path(name))
        print(
            f"| {study.samples:,} | {study.reads:,} | {study.open_files} | {cost.wall:.1f} "
            f"| {cost.cpu:.1f} | {cost.megabytes:.0f} | {planted(Path(name))} |",
            flush=True,
        )


def run_real(bioopt: Path, flags: list[str]) -> None:
    if not REAL.exists():
        print(f"Skipped: there is no {REAL}. Set BIOOPT_DATA.\n")
        return
    command = [str(bioopt), "gecko", str(REAL / "labels.tsv"), "--size", "5", *flags]
    with tempfile.TemporaryDirectory() as name:
        cost = measure(command, Path(name))
    print(f"The MiSeq SOP takes {cost.wall:.1f} s and {cost.megabytes:.0f} MB.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bioopt", type=Path, help="path of the bioopt command, in a build folder")
    parser.add_argument("--samples", type=int, default=60)
    parser.add_argument("--reads", type=int, default=1_000_000, help="in the average sample")
    parser.add_argument("--small-samples", type=int, default=2000, help="0 skips that study")
    parser.add_argument("--memory", default="2G")
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    bioopt = args.bioopt.resolve(strict=True)

    full = Study(args.samples, args.reads, max(args.reads // READS_PER_TRANSCRIPT, 100))
    studies = [full, replace(full, reads=full.reads // 10)]
    if full.samples // 10 >= LEAST_SAMPLES:
        studies.append(replace(full, samples=full.samples // 10))
    if args.small_samples:
        studies.append(Study(args.small_samples, reads=1000, transcripts=200, open_files=256))

    print(f"memory = {args.memory}, threads = {args.threads}\n")
    flags = ["--memory", args.memory, "--threads", str(args.threads)]
    run_real(bioopt, flags)
    print(
        "| Samples | Reads | Open files | Wall (s) | CPU (s) | Peak memory (MB) "
        "| K-mers in a marker | Markers found |"
    )
    print("|--:|--:|--:|--:|--:|--:|--:|--:|")
    for study in studies:
        run(bioopt, study, flags)


if __name__ == "__main__":
    main()
