"""K-mer counts and tables of features."""

import functools
import os
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bioopt._missing import numbers_of
from bioopt._native import Handle, StrPath, call, text_of
from bioopt._options import OptionValue, make_options, takes_options
from bioopt._run import Run
from bioopt._sheet import Sheet, as_sheet, sheet_of_labels
from bioopt.errors import InputError


def _names(given: Iterable[object] | None, count: int, kind: str) -> list[str] | None:
    names = None if given is None else [str(name) for name in given]
    if names is not None and len(names) != count:
        raise InputError(f"there are {len(names)} names for {count} {kind}")
    return names


class Matrix(Handle):
    """A value for each feature of each sample. As an array it has samples in rows."""

    def __init__(
        self,
        values: ArrayLike,
        *,
        samples: Iterable[object] | None = None,
        features: Iterable[object] | None = None,
    ) -> None:
        """Copies an array or a pandas frame, whose index and columns name things."""
        frame: Any = values
        if hasattr(frame, "columns"):
            samples = getattr(frame, "index", None) if samples is None else samples
            features = frame.columns if features is None else features
        array = numbers_of(values)
        if array.ndim != 2:
            raise InputError(f"a matrix is samples by features, not of the shape {array.shape}")
        floats = array.dtype == np.float32
        array = array.astype(np.float32 if floats else np.float64, copy=False)
        rows, columns = array.shape
        by_column = array.flags.f_contiguous
        self._handle = call(
            "matrix_create_floats" if floats else "matrix_create",
            array.T if by_column else np.ascontiguousarray(array),
            columns,
            rows,
            *((rows, 1) if by_column else (1, columns)),
            _names(features, columns, "features"),
            _names(samples, rows, "samples"),
        )

    @classmethod
    def read(cls, path: StrPath) -> Self:
        """Reads a count file, a k-mer matrix, or a table with features in rows."""
        return cls._adopt(call("matrix_read", path))

    @classmethod
    def parse(cls, content: bytes) -> Self:
        """The same from the content of such a file."""
        return cls._adopt(call("matrix_parse", content, len(content)))

    def save(self, path: StrPath) -> None:
        """Writes k-mer counts in the binary format."""
        call("matrix_save", self, path)

    @property
    def shape(self) -> tuple[int, int]:
        features, samples = call("matrix_shape", self)
        return samples, features

    @property
    def k(self) -> int | None:
        """None for a table."""
        return call("matrix_kmers", self)[0] or None

    @property
    def samples(self) -> list[str]:
        return [call("matrix_sample", self, row)[0] for row in range(self.shape[0])]

    @property
    def library_sizes(self) -> NDArray[np.uint64]:
        """The number of k-mers in each sample's reads."""
        sizes = [call("matrix_sample", self, row)[3] for row in range(self.shape[0])]
        return np.array(sizes, np.uint64)

    @property
    def features(self) -> list[str]:
        names = call("matrix_rows", self, 0, self.shape[1], None)
        return os.fsdecode(names).split("\0")[:-1]

    def __getitem__(self, feature: str) -> NDArray[np.float64]:
        """One feature in every sample. A k-mer may be given on either strand, unless stranded."""
        values = np.empty(self.shape[0])
        call("matrix_lookup", self, feature, values)
        return values

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        values = np.empty(self.shape[::-1])
        call("matrix_rows", self, 0, len(values), values, None)
        return np.asarray(values.T, dtype)

    def to_frame(self) -> Any:
        """As a pandas frame."""
        import pandas  # not a dependency

        return pandas.DataFrame(np.asarray(self), self.samples, self.features, copy=False)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.k:
            return self.parse, (call("matrix_encode", self),)
        named = functools.partial(type(self), samples=self.samples, features=self.features)
        return named, (np.asarray(self, np.float32),)

    def __repr__(self) -> str:
        return text_of("matrix_format", self).rstrip()


def _split_frame(frame: Any, labels: Any) -> tuple[Any, Any, dict[str, Any]]:
    """Takes out the columns that describe samples, as they would in a sheet."""
    is_class = isinstance(labels, str) and labels in frame
    names = [name for name in frame.columns if not (is_class and name == labels)]
    headings = list(map(str, names))
    found = {
        column: names[index]
        for column in ("group", "batch", "library_size", "split")
        if (index := call("sheet_find_column", headings, len(names), column)) < len(names)
    }
    facts = {column: frame[name].tolist() for column, name in found.items()}
    dropped = list(found.values())
    if is_class:
        dropped.append(labels)
        labels = frame[labels].tolist()
    return frame.drop(columns=dropped) if dropped else frame, labels, facts


def as_cohort(data: Any, labels: Any) -> tuple[Sheet | None, Matrix | None]:
    """What the library takes for a set of samples: a sheet of files, or a matrix and any labels."""
    is_path = isinstance(data, str | os.PathLike)
    if isinstance(data, Sheet) or (is_path and labels is None):
        if labels is not None:
            raise InputError("a sheet holds its own classes; labels go with a matrix")
        return as_sheet(data), None
    facts: dict[str, Any] = {}
    if hasattr(data, "select_dtypes"):
        data, labels, facts = _split_frame(data, labels)
    matrix = Matrix.read(data) if is_path else data if isinstance(data, Matrix) else Matrix(data)
    if labels is None and not facts:
        return None, matrix
    named = is_path or isinstance(data, Matrix) or hasattr(data, "columns")
    return sheet_of_labels(labels, matrix.samples, facts, by_name=named), matrix


@takes_options("count")
def count(
    samples: Any = None,
    *,
    reads: StrPath | Iterable[StrPath] | None = None,
    progress: bool = False,
    **options: OptionValue,
) -> Matrix:
    """Counts the k-mers of a sheet's `samples`, or of one sample's files of `reads`."""
    if (samples is None) == (reads is None):
        raise TypeError("count() takes either a sheet or reads")
    sheet = as_sheet(samples) if reads is None else Sheet().add("sample", reads=reads)
    run = Run._adopt(call("count_start", sheet, make_options("count", options)))
    return Matrix._adopt(call("count_result", run.finish(progress=progress)))


def join(parts: Iterable[StrPath], path: StrPath) -> Matrix:
    """Joins the saved `parts` of `count(..., part="2/8")` into a file, and gives its matrix."""
    paths = [parts] if isinstance(parts, str | os.PathLike) else list(parts)
    call("matrix_join", [os.fspath(part) for part in paths], len(paths), path)
    return Matrix.read(path)
