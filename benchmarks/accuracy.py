"""Held-out balanced accuracy on the real matrices, beside scikit-learn's selectors.

Every selector gets the same stratified 75/25 splits and sees only the training part. The peers get
log2(1 + counts per million) for counts, z-scores, and a linear SVM on the features that they pick.
The lead is over the peer with the best mean. Its standard error comes from the paired differences,
so it tells how the lead would move on other splits of these matrices, not on other cohorts.
"""

import argparse
import gzip
import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_selection import RFE, f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

SIZES = [3, 5, 10]
SCREEN = 500

Values = NDArray[np.float64]
Indices = NDArray[np.intp]
Labels = NDArray[np.str_]


@dataclass
class Study:
    path: Path
    samples: list[str]
    labels: Labels
    values: Values


def load(path: Path) -> Study:
    with gzip.open(path, "rt") as table:
        samples = table.readline().rstrip("\n").split("\t")[1:]
        values = np.array([line.split("\t")[1:] for line in table], dtype=np.float64).T
    if values.min() >= 0 and np.all(values == np.round(values)):
        values = np.log2(1 + 1e6 * values / values.sum(axis=1, keepdims=True))
    rows = path.with_name("labels.tsv").read_text().splitlines()[1:]
    class_of = dict(row.split("\t") for row in rows)
    return Study(path, samples, np.array([class_of[sample] for sample in samples]), values)


def svm() -> LinearSVC:
    return LinearSVC(C=0.1, class_weight="balanced", dual=False)


def by_anova(_x: Values, _y: Labels, size: int) -> Indices:
    return np.arange(size)


def by_elimination(x: Values, y: Labels, size: int) -> Indices:
    kept = np.arange(x.shape[1])
    while len(kept) > size:
        fewer = max(size, int(0.8 * len(kept)))
        kept = kept[
            RFE(svm(), n_features_to_select=fewer, step=len(kept)).fit(x[:, kept], y).support_
        ]
    return kept


def by_l1(x: Values, y: Labels, size: int) -> Indices:
    """The largest weights at the strongest penalty that keeps enough features."""
    for cost in np.geomspace(0.005, 100, 30):
        logistic = LogisticRegression(
            l1_ratio=1, C=cost, solver="liblinear", class_weight="balanced", random_state=0
        )
        machines = OneVsRestClassifier(logistic).fit(x, y).estimators_
        weights = np.abs([machine.coef_[0] for machine in machines]).sum(axis=0)
        if np.count_nonzero(weights) >= size:
            break
    return np.argsort(-weights)[:size]


PEERS: dict[str, Callable[[Values, Labels, int], Indices]] = {
    "ANOVA": by_anova,
    "Elimination": by_elimination,
    "L1 logistic": by_l1,
}


def peer_accuracies(study: Study, train: Indices, test: Indices) -> list[list[float]]:
    y = study.labels[train]
    screened = np.argsort(-np.nan_to_num(f_classif(study.values[train], y)[0]))[:SCREEN]
    x = study.values[:, screened]
    x = StandardScaler().fit(x[train]).transform(x)

    def accuracy(chosen: Indices) -> float:
        called = svm().fit(x[train][:, chosen], y).predict(x[test][:, chosen])
        return float(balanced_accuracy_score(study.labels[test], called))

    return [[accuracy(select(x[train], y, size)) for size in SIZES] for select in PEERS.values()]


def our_accuracies(gecko: list[str], study: Study, test: Indices) -> list[float]:
    with tempfile.NamedTemporaryFile("w", suffix=".tsv") as labels:
        print("sample\tclass\tsplit", file=labels)
        for i, sample in enumerate(study.samples):
            print(sample, study.labels[i], "test" if i in test else "train", sep="\t", file=labels)
        labels.flush()
        command = [
            *gecko,
            "--matrix",
            str(study.path),
            "--labels",
            labels.name,
            "--json",
            "--quiet",
        ]
        outputs = [subprocess.check_output([*command, "--size", str(size)]) for size in SIZES]
    return [json.loads(output)["test_balanced_accuracy"] for output in outputs]


def measure(gecko: list[str], study: Study, splits: int, seed: int) -> Values:
    """Percent, by split, selector and size."""
    splitter = StratifiedShuffleSplit(splits, test_size=0.25, random_state=seed)
    results = [
        [our_accuracies(gecko, study, test), *peer_accuracies(study, train, test)]
        for train, test in splitter.split(study.values, study.labels)
    ]
    return 100 * np.array(results, dtype=np.float64)


def lead(results: Values, rival: int) -> str:
    """Over one selector, from results by matrix, split, selector and size."""
    differences = (results[:, :, 0] - results[:, :, rival]).mean(axis=2)
    error = np.sqrt(differences.var(axis=1, ddof=1).mean() / differences.size)
    return f"{differences.mean():+.2f} ± {error:.2f}"


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |")


def print_table(names: list[str], results: Values) -> None:
    rival = 1 + int(results[:, :, 1:].mean(axis=(0, 1, 3)).argmax())
    selectors = ["GECKO", *PEERS]
    header = ["Matrix (3 / 5 / 10 features)", *selectors, f"Lead over {selectors[rival]}"]
    print_row(header)
    print_row(["---"] * len(header))
    for name, part in zip([*names, "Mean"], [*results[:, np.newaxis], results], strict=True):
        means = part.mean(axis=(0, 1))
        cells = [" / ".join(f"{figure:.1f}" for figure in by_size) for by_size in means]
        print_row([name, *cells, lead(part, rival)])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--splits", type=int, default=20, help="of each matrix; at least 2")
    parser.add_argument("--seed", type=int, default=0, help="of the splits")
    parser.add_argument("bioopt", help="the command; any other flags go to bioopt gecko")
    arguments, flags = parser.parse_known_args()
    arguments.flags = flags
    if arguments.splits < 2:
        parser.error("--splits must be at least 2")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    warnings.simplefilter("ignore")  # constant features, and slow convergence at a weak penalty
    data = Path(os.environ.get("BIOOPT_DATA", "../shared/data"))
    paths = sorted(data.glob("gecko/*/matrix.tsv.gz"))
    if not paths:
        print(f"Skipped: {data} has no matrices. Set BIOOPT_DATA.")
        return
    gecko = [arguments.bioopt, "gecko", *arguments.flags]
    results = [measure(gecko, load(path), arguments.splits, arguments.seed) for path in paths]
    print_table([path.parent.name for path in paths], np.array(results))


if __name__ == "__main__":
    main()
