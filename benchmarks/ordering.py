"""How soon `bioopt order` and LKH reach the optimum of the TSPLIB and GenFrag matrices.

Both run on one core, read the matrix as text and stop at the optimum. LKH makes one run with its
defaults, inside this process, so the time that the command takes to start is left out. A run of
LKH that ends short of the optimum counts only the time it took. Times are CPU milliseconds.
"""

import argparse
import csv
import fnmatch
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from elkai import _elkai  # the public interface can set neither a seed nor an optimum
from hp_search import timed
from numpy.typing import NDArray

DATA = Path(os.environ.get("BIOOPT_DATA", "../shared/data")) / "assembly"
LKH_SECONDS = 10


@dataclass(frozen=True)
class Instance:
    """A matrix and its optimum, and the same as a shortest closed tour for LKH."""

    name: str
    path: Path
    optimum: int
    lengths: NDArray[np.int64]
    shortest: int


def optima(folder: str) -> Iterator[tuple[str, int, int]]:
    with (DATA / folder / "optima.tsv").open() as table:
        for name, size, optimum, *_ in list(csv.reader(table, delimiter="\t"))[1:]:
            yield name, int(size), int(optimum)


def instances() -> Iterator[Instance]:
    for name, size, optimum in optima("atsp"):
        path = DATA / "atsp" / f"{name}.atsp"
        words = path.read_text().split("EDGE_WEIGHT_SECTION")[1].split()[: size * size]
        lengths = np.array(words, dtype=np.int64).reshape(size, size)
        yield Instance(name, path, optimum, lengths, optimum)
    for name, size, optimum in optima("genfrag"):
        path = DATA / "genfrag" / f"{name}.matrix.csv"
        scores = np.loadtxt(path, dtype=np.int64, delimiter=",")
        top = int(scores.max())
        yield Instance(
            name, path, optimum, np.pad(top - scores, (0, 1)), top * (size - 1) - optimum
        )


def run_lkh(instance: Instance, seed: int) -> tuple[bool, float]:
    """Whether it reached the optimum, and the seconds that it took."""
    lengths = instance.lengths.copy()
    np.fill_diagonal(lengths, 0)
    problem = [
        f"TYPE : {'TSP' if np.array_equal(lengths, lengths.T) else 'ATSP'}",
        f"DIMENSION : {len(lengths)}",
        "EDGE_WEIGHT_TYPE : EXPLICIT",
        "EDGE_WEIGHT_FORMAT : FULL_MATRIX",
        "EDGE_WEIGHT_SECTION",
        *(" ".join(map(str, row)) for row in lengths.tolist()),
    ]
    text = "\n".join(problem) + "\n"
    settings = f"RUNS = 1\nSEED = {seed}\nOPTIMUM = {instance.shortest}\n"
    settings += f"TIME_LIMIT = {LKH_SECONDS}\nPROBLEM_FILE = :stdin:\n"
    start = time.process_time()
    visits = _elkai.solve_problem(settings, text)
    seconds = time.process_time() - start
    tour = np.array(visits) - 1
    return int(lengths[tour, np.roll(tour, -1)].sum()) == instance.shortest, seconds


def start_up(command: str) -> float:
    """The seconds that the command takes on a matrix of one cell."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "one.csv"
        path.write_text("0\n")
        return statistics.median(timed(command, "order", "--scores", path)[1] for _ in range(15))


def measure(instance: Instance, arguments: argparse.Namespace, overhead: float) -> list[object]:
    """One row of the table."""
    seeds = range(1, arguments.seeds + 1)
    words = ["order", "--scores", instance.path]
    runs = [
        timed(arguments.command, *words, "--target", instance.optimum, "--seed", seed)
        for seed in seeds
    ]
    times = [max(seconds - overhead, 0) for _, seconds in runs]
    peer = [run_lkh(instance, seed) for seed in seeds]
    peer_time = statistics.median(seconds for _, seconds in peer)
    whole, whole_time = timed(arguments.command, *words)
    gap = whole["upper_bound"] - whole["lower_bound"]
    return [
        instance.name,
        sum(result["overlap"] == instance.optimum for result, _ in runs),
        f"{1000 * statistics.median(times):.1f}",
        f"{1000 * max(times):.0f}",
        sum(reached for reached, _ in peer),
        f"{1000 * peer_time:.1f}",
        f"{statistics.median(times) / peer_time:.2f}",
        f"{1000 * (whole_time - overhead):.0f}",
        "proven" if whole["proven_optimal"] else f"within {gap / instance.optimum:.3%}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the path of bioopt")
    parser.add_argument("--instances", nargs="+", default=["*"], help="names, or patterns")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    if not DATA.is_dir():
        print(f"Skipped: {DATA} has no matrices. Set BIOOPT_DATA.")
        return
    overhead = start_up(arguments.command)
    print(f"The command starts in {1000 * overhead:.1f} ms. Seeds: {arguments.seeds}.\n")
    print("| Matrix | Reached | Median | Slowest | LKH reached | LKH median | Ratio ", end="")
    print("| With no target | Ends |\n" + "|---" * 9 + "|")
    for instance in instances():
        if any(fnmatch.fnmatch(instance.name, pattern) for pattern in arguments.instances):
            print(
                "|", " | ".join(map(str, measure(instance, arguments, overhead))), "|", flush=True
            )


if __name__ == "__main__":
    main()
