"""What the Python package costs: steps a second through Gymnasium, and GECKO beside the command.

Usage: python_speed.py BIOOPT_COMMAND
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

import bioopt
import bioopt.gym

CHAIN = "HPHPPHHPHPPHPHHPPHPH"
SLOTS = 1024
ROUNDS = 7


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def vector_rate() -> float:
    """Random legal actions, with observations and masks. Steps that only reset do not count."""
    envs: Any = gymnasium.make_vec("bioopt/HP-v0", SLOTS, sequence=CHAIN)
    envs.reset(seed=0)
    steps = 0
    start = time.perf_counter()
    for _ in range(2000):
        steps += SLOTS - int(np.count_nonzero(envs.step(envs.batch.sample())[2]))
    return steps / (time.perf_counter() - start)


def single_rate() -> float:
    """Through gymnasium.make()'s wrappers, resets included. The actions are drawn beforehand."""
    env = gymnasium.make("bioopt/HP-v0", sequence=CHAIN)
    batch = bioopt.Batch(bioopt.HP(CHAIN), 500, autoreset=False)
    for _ in CHAIN:
        batch.step(batch.sample())
    episodes = 10 * [batch.episode(i).actions for i in range(batch.size)]
    start = time.perf_counter()
    for actions in episodes:
        env.reset()
        for action in actions:
            env.step(action)
    return sum(map(len, episodes)) / (time.perf_counter() - start)


def write_study(folder: Path) -> tuple[Path, Path]:
    samples = [f"s{i}" for i in range(120)]
    values = np.random.default_rng(0).normal(size=(2000, len(samples)))
    values[:10, ::3] += 1
    rows = [f"g{i}\t" + "\t".join(f"{value:.3f}" for value in row) for i, row in enumerate(values)]
    (folder / "values.tsv").write_text("\n".join(["\t".join(["gene", *samples]), *rows]))
    labels = [f"{sample}\tc{i % 3}" for i, sample in enumerate(samples)]
    (folder / "labels.tsv").write_text("\n".join(["sample\tclass", *labels]))
    return folder / "values.tsv", folder / "labels.tsv"


def gecko_ratio(values: Path, labels: Path) -> float:
    command = [sys.argv[1], "gecko", "--matrix", str(values), "--labels", str(labels)]
    in_c = seconds(lambda: subprocess.check_output([*command, "--threads", "1", "--quiet"]))
    return seconds(lambda: bioopt.gecko(values, labels)) / in_c


def main() -> None:
    def median(measure: Callable[[], float]) -> float:
        return statistics.median(measure() for _ in range(ROUNDS))

    print("| Measure | Result |\n|---|--:|")
    print(f"| Vector environment of {SLOTS}, steps a second | {median(vector_rate):,.0f} |")
    print(f"| Single environment, steps a second | {median(single_rate):,.0f} |")
    with tempfile.TemporaryDirectory() as folder:
        study = write_study(Path(folder))
        print(f"| GECKO's time / the command's | {median(lambda: gecko_ratio(*study)):.2f} |")


if __name__ == "__main__":
    main()
