"""Selecting a signature."""

import json
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bioopt._evidence import Baseline, Evidence
from bioopt._grouping import grouped_cohort
from bioopt._model import Model, Prediction, prediction_of
from bioopt._native import StrPath, call, decode, ffi, lib, text_of
from bioopt._options import OptionValue, make_options, takes_options
from bioopt._run import Run
from bioopt._sheet import Sheet
from bioopt.errors import ResultWarning


@dataclass(frozen=True, eq=False)
class Signatures:
    """Signatures with their scores in the search. Those flatter: quote the held-out accuracy."""

    features: list[list[str]]
    fitness: NDArray[np.float64]
    inner_accuracy: NDArray[np.float64]
    #: Of each winner's generation; None for other signatures.
    mean_fitness: NDArray[np.float64] | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Evidence):
    """A signature, its model and its estimated accuracy."""

    signature: list[str]
    #: For each k-mer, the sequence that it spells with its neighbours. Empty for other features.
    contigs: dict[str, str]
    #: For each k-mer, the redundant ones that it stands for.
    redundant: dict[str, list[str]]
    model: Model
    #: Each sample, as classified by a selection that never saw it; None without an estimate.
    held_out: Prediction | None
    #: The same by selections that never saw the sample's batch.
    held_out_batches: Prediction | None
    baseline: Baseline
    warnings: list[str]
    #: Good signatures, best first.
    alternatives: Signatures
    #: The winner of each generation.
    history: Signatures
    #: Each sample's class.
    labels: dict[str, str]
    #: Those samples by the signature: counts per million, or a table's own values.
    abundances: NDArray[np.float64]
    #: What result.json holds.
    details: dict[str, Any]
    summary: str
    _files: bytes

    @property
    def size(self) -> int:
        return len(self.signature)

    @property
    def balanced_accuracy(self) -> float | None:
        """On held-out samples."""
        return self.held_out.balanced_accuracy if self.held_out else None

    def warn(self) -> None:
        """Issues each of its warnings."""
        for text in self.warnings:
            warnings.warn(text, ResultWarning, stacklevel=3)

    def save(self, folder: StrPath, *, replace: bool = False) -> None:
        """Writes the folder that `bioopt gecko -o` does."""
        call("selection_save_encoded", self._files, len(self._files), folder, replace)

    def __repr__(self) -> str:
        return self.summary.rstrip()


def _signatures(handle: Any, accessor: str, count: int, size: int) -> Signatures:
    names = ffi.new("char *[]", size)
    features, scores = [], []
    for index in range(count):
        scores.append(call(accessor, handle, index, names))
        features.append([decode(name) for name in names])
    return Signatures(features, *np.array(scores).T)


def _prediction(accessor: str, *arguments: Any) -> Prediction | None:
    handle = call(accessor, *arguments)
    return prediction_of(handle) if handle else None


def _selection_of(handle: Any) -> Selection:
    size, signatures, generations, _ = call("selection_shape", handle)
    details = json.loads(text_of("selection_format", handle, lib.BIOOPT_FORMAT_JSON))
    top = details["baseline"]
    labels = Sheet._adopt(call("selection_samples", handle)).labels
    abundances = np.empty((len(labels), size))
    call("selection_abundances", handle, abundances)
    return Selection(
        signature=details["signature"],
        contigs=dict(zip(details["signature"], details.get("contigs", []), strict=False)),
        redundant=dict(zip(details["signature"], details.get("redundant", []), strict=False)),
        model=Model._adopt(call("selection_model", handle)),
        held_out=_prediction("selection_held_out", handle),
        held_out_batches=_prediction("selection_held_out_batches", handle),
        baseline=Baseline(
            top["signature"],
            _prediction("selection_baseline", handle, None),
            top.get("gain_of_search"),
        ),
        warnings=details["warnings"],
        alternatives=_signatures(handle, "selection_signature", signatures, size),
        history=_signatures(handle, "selection_generation", generations, size),
        labels={sample: str(label) for sample, label in labels.items()},
        abundances=abundances,
        details=details,
        summary=text_of("selection_format", handle),
        _files=call("selection_encode", handle),
    )


class GeckoRun(Run):
    """A selection in progress, for those who want to pause it, extend it or survive Ctrl-C."""

    @takes_options("gecko")
    def __init__(
        self,
        data: Any,
        labels: Any = None,
        *,
        groups: Any = None,
        batches: Any = None,
        **options: OptionValue,
    ) -> None:
        """Checks the input, which is as for bioopt.gecko()."""
        cohort = grouped_cohort(data, labels, group=groups, batch=batches)
        self._handle = call("gecko_start", *cohort, make_options("gecko", options))

    def result(self) -> Selection:
        """The best so far."""
        return _selection_of(call("gecko_result", self))


@takes_options("gecko")
def gecko(
    data: Any,
    labels: Any = None,
    *,
    groups: Any = None,
    batches: Any = None,
    progress: bool = False,
    **options: OptionValue,
) -> Selection:
    """Finds a few features that tell classes of samples apart, and estimates how well they do.

    Parameters
    ----------
    data
        A Sheet of read files, or its path; or values with samples in rows: an array, a pandas
        frame or a Matrix. With `labels`, a path is that of a k-mer matrix or a table.
    labels
        The classes of those values' samples: a sequence in their order, or the name of a frame's
        column; or, matched by name, a mapping, a pandas series, a Sheet, or the path or frame of
        a label file. A frame's `group`, `batch`, `library_size` and `split` are as in a sheet.
    groups, batches
        Each sample's patient or other group, which stays on one side of every split; and its
        batch. Each is a sequence, the name of a frame's column, a mapping or a pandas series.
    progress
        Whether to show a bar.
    """
    run = GeckoRun(data, labels, groups=groups, batches=batches, **options)
    selection = run.finish(progress=progress).result()
    selection.warn()
    return selection
