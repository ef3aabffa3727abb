"""Accuracy and CPU time of `align` and `refine`, beside MAFFT and Kalign, all on one thread.

Accuracy is sum-of-pairs F1 against the reference, over every column. Each family's figure is the
mean of a few random samples of it. The eight references are under BIOOPT_DATA; the other families
come with Debian's infernal, or are simulated.
Usage: alignment.py BIOOPT_COMMAND [references|others|scaling]
"""

import os
import random
import statistics
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from counting import Cost, measure
from families import Alignment, read_stockholm, simulate, write_fasta

import bioopt

REFERENCES = Path(os.environ.get("BIOOPT_DATA", "../shared/data")) / "msa/reference"
EXAMPLES = Path("/usr/share/doc/infernal/examples/testsuite")
OTHERS = ["Plant_SRP.sto", "Vault.sto", "snR75.sto", "3.4.12.rf.stk"]
PEERS = {
    "MAFFT": "mafft --quiet --nuc raw.fa >{}",
    "Kalign": "kalign --nthreads 1 -i raw.fa -o {} </dev/null",
    "L-INS-i": "mafft --quiet --nuc --localpair --maxiterate 1000 raw.fa >{}",
}
COLUMNS = [*PEERS, "align", *(f"refine {peer}" for peer in PEERS)]
LONG = 1000  # columns, from which L-INS-i is too slow for large samples
SAMPLE_SEED = 1000


def ours(command: str, *arguments: str) -> list[str]:
    return [command, *arguments, "--threads", "1", "--quiet", "-o", "out.fa"]


def write_problem(rows: Alignment, folder: Path) -> None:
    write_fasta(folder / "truth.fa", rows, gaps=True)
    write_fasta(folder / "raw.fa", rows, gaps=False)


def f1_of(folder: Path, output: str) -> float:
    truth = bioopt.Alignment.read(folder / "truth.fa")
    return 100 * bioopt.Alignment.read(folder / output).accuracy(truth).f1


def try_sample(command: str, rows: Alignment, folder: Path) -> dict[str, tuple[float, Cost]]:
    """Each program's F1 in percent, and its cost."""
    write_problem(rows, folder)

    def score(words: list[str], output: str) -> tuple[float, Cost]:
        cost = measure(words, folder)
        return f1_of(folder, output), cost

    results = {"align": score(ours(command, "align", "raw.fa"), "out.fa")}
    for peer, line in PEERS.items():
        results[peer] = score(["sh", "-c", line.format("peer.fa")], "peer.fa")
        results[f"refine {peer}"] = score(ours(command, "refine", "peer.fa"), "out.fa")
    return results


def samples_of(family: Alignment) -> list[Alignment]:
    width = len(next(iter(family.values())))
    draw = random.Random(SAMPLE_SEED)
    sizes = {min(size, len(family)) for size in ((20, 40) if width > LONG else (20, 50, 100))}
    return [dict(draw.sample(list(family.items()), size)) for size in sorted(sizes)]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def compare(command: str, families: dict[str, Alignment], folder: Path) -> None:
    print_row("Family", *COLUMNS, "L-INS-i's time over `align`'s")
    print_row("---", *["--:"] * (len(COLUMNS) + 1))
    means: dict[str, list[float]] = defaultdict(list)
    seconds: dict[str, float] = defaultdict(float)
    changes: list[float] = []
    for name, family in families.items():
        trials = [try_sample(command, rows, folder) for rows in samples_of(family)]
        for column in COLUMNS:
            means[column].append(statistics.mean(trial[column][0] for trial in trials))
            seconds[column] += sum(trial[column][1].cpu for trial in trials)
        changes += [t[f"refine {peer}"][0] - t[peer][0] for t in trials for peer in PEERS]
        ratio = sum(t["L-INS-i"][1].cpu for t in trials) / sum(t["align"][1].cpu for t in trials)
        print_row(name, *(f"{means[column][-1]:.1f}" for column in COLUMNS), f"{ratio:.0f}")
    print_row("Mean", *(f"{statistics.mean(means[column]):.1f}" for column in COLUMNS), "")
    ratio = seconds["L-INS-i"] / seconds["align"]
    print_row("CPU seconds", *(f"{seconds[column]:.1f}" for column in COLUMNS), f"{ratio:.0f}")
    print(f"\nThe worst that refining did to any sample: {min(changes):+.1f} points.\n")


def write_large_family(count: int, folder: Path) -> None:
    write_problem(simulate(count, 1500, 0.2, seed=count), folder)


def scale(command: str, folder: Path) -> None:
    print_row("Sequences", "Program", "F1", "CPU seconds", "MB")
    print_row("--:", "---", "--:", "--:", "--:")
    for count in (500, 5000):
        with ProcessPoolExecutor(1) as pool:  # a child's peak memory starts at its parent's
            pool.submit(write_large_family, count, folder).result()
        for name, words, output in [
            ("MAFFT", ["sh", "-c", PEERS["MAFFT"].format("peer.fa")], "peer.fa"),
            ("Kalign", ["sh", "-c", PEERS["Kalign"].format("peer.fa")], "peer.fa"),
            ("`refine` Kalign", ours(command, "refine", "peer.fa"), "out.fa"),
            ("`align`", ours(command, "align", "raw.fa"), "out.fa"),
        ]:
            cost = measure(words, folder)
            f1 = f1_of(folder, output)
            print_row(count, name, f"{f1:.1f}", f"{cost.cpu:.1f}", f"{cost.megabytes:.0f}")


def main() -> None:
    command = str(Path(sys.argv[1]).resolve())
    parts = sys.argv[2:] or ["references", "others", "scaling"]
    references = {path.stem: read_stockholm(path) for path in sorted(REFERENCES.glob("*.sto"))}
    with tempfile.TemporaryDirectory() as scratch:
        if "references" in parts and not references:
            print(f"Skipped: {REFERENCES} has no alignments. Set BIOOPT_DATA.")
        elif "references" in parts:
            compare(command, references, Path(scratch))
        if "others" in parts:
            others = {Path(name).stem: read_stockholm(EXAMPLES / name) for name in OTHERS}
            others["simulated DNA"] = simulate(100, 500, 0.5, seed=2)
            compare(command, others, Path(scratch))
        if "scaling" in parts:
            scale(command, Path(scratch))


if __name__ == "__main__":
    main()
