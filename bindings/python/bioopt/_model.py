"""Classifying samples."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bioopt._matrix import as_cohort
from bioopt._native import OUT, Handle, StrPath, call, decode, lib, text_of
from bioopt._options import OptionValue, make_options, takes_options
from bioopt._run import Run


@dataclass(frozen=True, eq=False, repr=False)
class Prediction:
    """What a model says about some samples. Figures are NaN where no true class is known."""

    samples: list[str]
    classes: list[str]
    #: The class with the highest score.
    predicted: list[str]
    truth: list[str | None]
    #: Samples by classes. An SVM's decision values, or else shares that sum to 1.
    scores: NDArray[np.float64]
    #: The ways, if any, in which each sample is unlike the training data.
    unusual: list[tuple[str, ...]]
    accuracy: float
    balanced_accuracy: float
    #: A 95% interval for the balanced accuracy.
    interval: tuple[float, float]
    auc: float
    #: True classes by predicted ones.
    confusion: NDArray[np.uint64]
    summary: str

    def to_frame(self) -> Any:
        """As a pandas frame, with a row for each sample."""
        import pandas  # not a dependency

        scores = {f"score_{name}": self.scores[:, i] for i, name in enumerate(self.classes)}
        unusual = [",".join(ways) for ways in self.unusual]
        columns = {"class": self.predicted, **scores, "unusual": unusual, "true_class": self.truth}
        return pandas.DataFrame(columns, pandas.Index(self.samples, name="sample"))

    def __repr__(self) -> str:
        return self.summary.rstrip() or f"<bioopt.Prediction of {dict(Counter(self.predicted))}>"


def _unusual_names(bits: int) -> tuple[str, ...]:
    set_bits = (1 << place for place in range(bits.bit_length()) if bits >> place & 1)
    return tuple(decode(lib.bioopt_unusual_name(bit)) for bit in set_bits)


def prediction_of(handle: Any) -> Prediction:
    sample_count, class_count, _ = call("prediction_shape", handle)
    classes = [call("prediction_class", handle, i) for i in range(class_count)]
    scores = np.empty((sample_count, class_count))
    rows = [
        call("prediction_sample", handle, i, OUT, OUT, OUT, OUT, scores[i])
        for i in range(sample_count)
    ]
    samples, called, truth, unusual = zip(*rows, strict=True)
    accuracy, balanced_accuracy, low, high, auc = call("prediction_accuracy", handle)
    confusion = np.empty((class_count, class_count), np.uint64)
    call("prediction_confusion", handle, confusion)
    return Prediction(
        samples=list(samples),
        classes=classes,
        predicted=[classes[i] for i in called],
        truth=[classes[i] if i >= 0 else None for i in truth],
        scores=scores,
        unusual=[_unusual_names(bits) for bits in unusual],
        accuracy=accuracy,
        balanced_accuracy=balanced_accuracy,
        interval=(low, high),
        auc=auc,
        confusion=confusion,
        summary=text_of("prediction_format", handle),
    )


class Model(Handle):
    """A signature and its classifier, with everything that shapes the features' values."""

    def __init__(self, encoded: bytes) -> None:
        """From the content of a model.json."""
        self._handle = call("model_parse", encoded, len(encoded))

    @classmethod
    def read(cls, path: StrPath) -> Self:
        return cls._adopt(call("model_read", path))

    def save(self, path: StrPath) -> None:
        call("model_save", self, path)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (call("model_encode", self),)

    @property
    def features(self) -> list[str]:
        return [call("model_feature", self, i) for i in range(call("model_shape", self)[0])]

    @property
    def classes(self) -> list[str]:
        return [call("model_class", self, i) for i in range(call("model_shape", self)[1])]

    @property
    def values(self) -> str:
        """What it was trained on: "counts", "normalised" or "log"."""
        return str(call("model_input", self)[0])

    @property
    def classifier(self) -> str:
        """Its kind: "svm", "forest" or "network"."""
        return str(call("model_classifier", self))

    @property
    def importances(self) -> NDArray[np.float64]:
        """Each feature's share of the work of a forest or a network."""
        importances = np.empty(call("model_shape", self)[0])
        call("model_importances", self, importances)
        return importances

    @property
    def weights(self) -> NDArray[np.float64]:
        """An SVM's: for each class, a weight for each scaled feature and then the intercept."""
        features, classes = call("model_shape", self)
        weights = np.empty((classes, features + 1))
        call("model_weights", self, weights)
        return weights

    @takes_options("predict")
    def predict(
        self, data: Any, labels: Any = None, *, progress: bool = False, **options: OptionValue
    ) -> Prediction:
        """Classifies samples, given as for bioopt.gecko(). Features are matched by name."""
        sheet, matrix = as_cohort(data, labels)
        start = call("predict_start", self, sheet, matrix, make_options("predict", options))
        return prediction_of(call("predict_result", Run._adopt(start).finish(progress=progress)))

    def __repr__(self) -> str:
        return f"<bioopt.Model of {self.classes} by {self.features}>"
