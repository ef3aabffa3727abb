"""What the pictures and the report need of a selection, whether it is in memory or in a folder."""

import csv
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bioopt._evidence import Evidence
from bioopt._gecko import Selection
from bioopt._model import Model
from bioopt._native import StrPath, call
from bioopt.errors import FileError, InputError

#: The apostrophe that keeps a spreadsheet from running a cell. A number never gets one.
_GUARD = re.compile(r"\A'(?='*(?![+-](\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,9})?\Z)[=+\-@\t\r](?s:.))")


class Call(NamedTuple):
    """A held-out sample, as classified by a selection that never saw it."""

    sample: str
    truth: str | None
    called: str
    unusual: tuple[str, ...]

    @property
    def wrong(self) -> bool:
        return self.called != self.truth


@dataclass(frozen=True, eq=False)
class Result(Evidence):
    #: What result.json holds.
    details: dict[str, Any]
    #: Of the model's logarithm; 0 if it takes none.
    log_offset: float
    #: Whether the model can classify reads, and not only tables.
    takes_reads: bool
    trimmed: bool
    classifier: str
    #: For each feature; None for an SVM.
    importances: NDArray[np.float64] | None
    #: Each sample's class.
    labels: dict[str, str]
    #: Those samples by the signature.
    abundances: NDArray[np.float64]
    #: The features of each generation's winner, and its accuracy within the search.
    winners: list[list[str]]
    inner_accuracy: NDArray[np.float64]
    held_out: list[Call]

    @property
    def signature(self) -> list[str]:
        return list(self.details["signature"])

    @property
    def classes(self) -> list[str]:
        return list(self.details["classes"])

    @property
    def estimate(self) -> dict[str, Any] | None:
        """The held-out figures, if there are any."""
        test: dict[str, Any] = self.details["test"]
        return None if test["method"] == "none" else test

    @property
    def by_batch(self) -> dict[str, Any] | None:
        """The figures on held-out batches, if there are any."""
        batches: dict[str, Any] = self.details.get("batches", {})
        return batches if "interval" in batches else None

    @property
    def has_read_shares(self) -> bool:
        return any(row.short_share is not None for row in self.reads)

    @property
    def chance(self) -> float:
        return 1 / len(self.classes)

    @property
    def noun(self) -> str:
        """What a feature is."""
        is_sequence = all(re.fullmatch("[ACGTUacgtu]+", name) for name in self.signature)
        return "k-mer" if is_sequence else "feature"

    @property
    def unit(self) -> str:
        """Of the abundances."""
        return "counts per million" if self.details["values"] == "counts" else "value in the table"

    def members(self) -> list[NDArray[np.bool_]]:
        """For each class, a mask of its samples."""
        labels = np.array(list(self.labels.values()))
        return [labels == name for name in self.classes]

    def class_means(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Features by classes, from samples by features."""
        return np.array([values[mask].mean(axis=0) for mask in self.members()]).T

    def standardised(self) -> NDArray[np.float64]:
        """The abundances, logged if the model logs them, in deviations from each feature's mean."""
        offset = self.log_offset
        values = np.log2(1 + self.abundances / offset) if offset else self.abundances
        varies = np.ptp(values, axis=0) > 0
        return np.asarray((values - values.mean(axis=0)) / np.where(varies, values.std(axis=0), 1))


Source = Selection | Result | StrPath


def _of_model(model: Model) -> dict[str, Any]:
    """The fields of a Result that its model gives."""
    saved = json.loads(call("model_encode", model))
    return {
        "log_offset": saved["log_offset"],
        "takes_reads": "kmers" in saved,
        "trimmed": bool(saved.get("kmers", {}).get("trim")),
        "classifier": model.classifier,
        "importances": None if model.classifier == "svm" else model.importances,
    }


def _of_selection(selection: Selection) -> Result:
    calls = []
    if test := selection.held_out:
        calls = list(map(Call, test.samples, test.truth, test.predicted, test.unusual))
    return Result(
        details=selection.details,
        **_of_model(selection.model),
        labels=selection.labels,
        abundances=selection.abundances,
        winners=selection.history.features,
        inner_accuracy=selection.history.inner_accuracy,
        held_out=calls,
    )


def _parsed(path: Path, parse: Callable[[bytes], Any]) -> Any:
    try:
        return parse(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from error


def _rows(path: Path, count: int) -> list[list[str]]:
    """The rows under a table's header, of which result.json gives the number."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="\t"))
    if len(rows) != count + 1 or any(len(row) != len(rows[0]) for row in rows):
        raise ValueError(f"{path.name} does not have the {count} whole rows of result.json")
    return [[_GUARD.sub("", cell) if cell[:1] == "'" else cell for cell in row] for row in rows[1:]]


def _call_of(row: list[str]) -> Call:
    sample, called, *_scores, unusual, truth = row
    return Call(sample, truth, called, () if unusual == "no" else tuple(unusual.split(",")))


def _of_folder(folder: Path) -> Result:
    details = _parsed(folder / "result.json", json.loads)
    if (details["format"], details["format_version"]) != ("bioopt-selection", 1):
        raise ValueError("result.json is of another format or version")
    if missing := sorted({"baseline", "confounders", "noise_floor"} - details.keys()):
        raise KeyError(missing[0])
    model = _parsed(folder / "model.json", Model)
    samples = _rows(folder / "abundances.tsv", details["samples"])
    history = _rows(folder / "history.tsv", details["generations"])
    tested = details["test"].get("labelled")
    if {row[1] for row in samples} != set(details["classes"]):
        raise ValueError("abundances.tsv does not have the classes of result.json")
    shape = len(samples), len(details["signature"])
    return Result(
        details=details,
        **_of_model(model),
        labels={row[0]: row[1] for row in samples},
        abundances=np.array([row[2:] for row in samples], np.float64).reshape(shape),
        winners=[row[4:] for row in history],
        inner_accuracy=np.array([row[3] for row in history], np.float64),
        held_out=list(map(_call_of, _rows(folder / "held_out.tsv", tested))) if tested else [],
    )


def result_of(source: Source) -> Result:
    if isinstance(source, Result):
        return source
    if isinstance(source, Selection):
        return _of_selection(source)
    folder = Path(source)
    refusal = f"{folder} is not a result folder of bioopt gecko"
    try:
        return _of_folder(folder)
    except OSError as error:
        raise FileError(f"{refusal}: {error.filename}: {error.strerror}") from error
    except KeyError as error:
        raise InputError(f"{refusal}: the key {error} is missing") from error
    except (ValueError, TypeError, IndexError, csv.Error) as error:
        raise InputError(f"{refusal}: {error}") from error
