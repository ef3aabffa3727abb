"""Fitness evaluations a second: the kernel beside liblinear and scikit-learn.

One evaluation fits and tests a linear SVM, a random forest or a small neural network on five
stratified 70/30 splits. Every solver gets random sets of features from the same simulated table.
Usage: fitness.py BIOOPT_COMMAND
"""

import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

SHAPES = [(900, 10, 4), (350, 3, 7), (33, 5, 2)]
CANDIDATES = 1000
COST = 0.1
TREES = 32
HIDDEN = 16
STEPS = 30
LARGEST_BATCH = 64
SECONDS = 0.5
ROUNDS = 7


@dataclass
class Workload:
    samples: int
    features: int
    classes: int
    table: NDArray[np.float32]
    path: Path


def simulate(shape: tuple[int, int, int], path: Path) -> Workload:
    """Standardised features from useless to strong, as a population holds in mid-search."""
    samples, _, classes = shape
    random = np.random.default_rng(samples)
    means = random.normal(size=(CANDIDATES, classes)) * random.uniform(0, 1.5, (CANDIDATES, 1))
    values = means[:, np.arange(samples) % classes] + random.normal(size=(CANDIDATES, samples))
    centred = values - values.mean(axis=1, keepdims=True)
    table = (centred / centred.std(axis=1, keepdims=True)).astype(np.float32)
    table.tofile(path)
    return Workload(*shape, table, path)


def native_rate(
    program: Path, load: Workload, solver: str, isa: str, threads: int, *, noise: float = 0
) -> float:
    shape = [load.samples, load.features, load.classes]
    settings = [COST, solver, threads, SECONDS, noise, TREES]
    command = [str(word) for word in (program, load.path, *shape, *settings)]
    environment = os.environ | {"BIOOPT_ISA": isa, "OPENBLAS_NUM_THREADS": "1"}
    return float(subprocess.check_output(command, env=environment))


def sklearn_rate(
    load: Workload, model: LinearSVC | RandomForestClassifier | MLPClassifier
) -> float:
    random = np.random.default_rng(0)
    labels = np.arange(load.samples) % load.classes
    splits = list(StratifiedShuffleSplit(5, test_size=0.3, random_state=0).split(labels, labels))
    start = time.perf_counter()
    evaluations = 0
    while (elapsed := time.perf_counter() - start) < SECONDS:
        x = load.table[random.choice(CANDIDATES, load.features)].T.astype(np.float64)
        for train, test in splits:
            model.fit(x[train], labels[train]).predict(x[test])
        evaluations += 1
    return evaluations / elapsed


def network_like_ours(load: Workload) -> MLPClassifier:
    """It trains for whole epochs, so it takes the most that stay within our steps."""
    batches = math.ceil(0.7 * load.samples / LARGEST_BATCH)
    size = math.ceil(int(0.7 * load.samples) / batches)
    return MLPClassifier(HIDDEN, batch_size=size, learning_rate_init=0.1, max_iter=STEPS // batches)


def measure(program: Path, load: Workload) -> dict[str, float]:
    """The solvers take turns, so that noise on the machine falls on all of them."""
    native = partial(native_rate, program, load)
    svm = LinearSVC(C=COST, dual=True, class_weight="balanced")
    forest = RandomForestClassifier(TREES, class_weight="balanced")
    network = MLPClassifier(HIDDEN, "logistic", solver="lbfgs", alpha=1e-5)
    solvers: dict[str, Callable[[], float]] = {
        "scikit-learn": partial(sklearn_rate, load, svm),
        "liblinear": partial(native, "liblinear", "", 1),
        "kernel, baseline": partial(native, "kernel", "baseline", 1),
        "kernel, up to AVX2": partial(native, "kernel", "avx2", 1),
        "kernel": partial(native, "kernel", "", 1),
        "kernel, two threads": partial(native, "kernel", "", 2),
        "kernel, with noise": partial(native, "kernel", "", 1, noise=1),
        "scikit-learn's forest": partial(sklearn_rate, load, forest),
        "forest, up to AVX2": partial(native, "forest", "avx2", 1),
        "forest": partial(native, "forest", "", 1),
        "MLPClassifier, as published": partial(sklearn_rate, load, network),
        "MLPClassifier, our recipe": partial(sklearn_rate, load, network_like_ours(load)),
        "network": partial(native, "network", "", 1),
    }
    rounds = [{name: rate() for name, rate in solvers.items()} for _ in range(ROUNDS)]
    return {name: statistics.median(rates[name] for rates in rounds) for name in solvers}


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |")


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    program = Path(sys.argv[1]).resolve().parent.parent / "benchmarks" / "fitness_rate"
    with tempfile.TemporaryDirectory() as folder:
        results = [measure(program, simulate(shape, Path(folder, "table"))) for shape in SHAPES]
    names = [" x ".join(map(str, shape)) for shape in SHAPES]
    print_row("Samples x features x classes", *names, "Geometric mean")
    print_row("---", *["--:"] * (len(SHAPES) + 1))
    for solver in results[0]:
        print_row(solver, *(f"{rates[solver]:,.0f}" for rates in results), "")
    for ours, peer in [
        ("kernel", "liblinear"),
        ("kernel", "scikit-learn"),
        ("kernel, up to AVX2", "liblinear"),
        ("kernel, up to AVX2", "scikit-learn"),
        ("kernel, two threads", "kernel"),
        ("kernel, with noise", "kernel"),
        ("forest", "scikit-learn's forest"),
        ("network", "MLPClassifier, as published"),
        ("network", "MLPClassifier, our recipe"),
    ]:
        ratios = [rates[ours] / rates[peer] for rates in results]
        ratios.append(statistics.geometric_mean(ratios))
        print_row(f"{ours} / {peer}", *(f"{ratio:,.{2 if ratio < 10 else 0}f}" for ratio in ratios))


if __name__ == "__main__":
    main()
