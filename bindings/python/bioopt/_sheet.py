"""Samples, their classes and their files."""

import csv
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from bioopt._missing import label_text, labels_of
from bioopt._native import Handle, StrPath, call, lib
from bioopt.errors import InputError

Files = StrPath | Iterable[StrPath]


class Sheet(Handle):
    """A list of named samples. Wherever one is wanted, a path or a pandas frame will do."""

    def __init__(self) -> None:
        self._handle = call("sheet_create")

    @classmethod
    def read(cls, path: StrPath) -> Self:
        """Reads a sample sheet or a label file."""
        return cls._adopt(call("sheet_read", path))

    @classmethod
    def from_frame(cls, frame: Any) -> Self:
        """Reads a pandas frame that has a sheet's columns. Its index may name the samples."""
        named = frame.index.name is not None or frame.index.dtype.kind not in "iu"
        text = frame.to_csv(sep="\t", index=named, quoting=csv.QUOTE_ALL).encode()
        return cls._adopt(call("sheet_parse", text, len(text), None))

    def add(
        self,
        sample: str,
        label: object = None,
        *,
        reads: Files = (),
        r1: Files = (),
        r2: Files = (),
        **columns: object,
    ) -> Self:
        """Adds a sample, with its class, its files, and columns such as `split`."""
        call("sheet_add_sample", self, sample, label_text(label))
        mates = (lib.BIOOPT_MATE_AUTO, lib.BIOOPT_MATE_FIRST, lib.BIOOPT_MATE_SECOND)
        for files, mate in zip((reads, r1, r2), mates, strict=True):
            for path in [files] if isinstance(files, str | os.PathLike) else files:
                call("sheet_add_file", self, sample, path, mate)
        for column, value in columns.items():
            call("sheet_set", self, sample, column, label_text(value))
        return self

    def __len__(self) -> int:
        return int(call("sheet_count", self))

    @property
    def labels(self) -> dict[str, str | None]:
        """Each sample's class, in order."""
        return dict(call("sheet_sample", self, row) for row in range(len(self)))


def as_sheet(source: Any) -> Sheet:
    if isinstance(source, Sheet):
        return source
    return Sheet.from_frame(source) if hasattr(source, "columns") else Sheet.read(source)


def _in_order(labels: Any, samples: list[str]) -> dict[str, object]:
    column = labels_of([None] * len(samples) if labels is None else labels)
    if column.size != len(samples) or len(column) != len(samples):
        raise InputError(
            f"there are {column.size} labels for {len(samples)} samples; samples must be the rows"
        )
    return dict(zip(samples, column.flat, strict=True))


def sheet_of_labels(
    labels: Any, samples: list[str], facts: Mapping[str, Sequence[object]], *, by_name: bool
) -> Sheet:
    """A mapping goes by name, and so does a pandas series if the samples have names.

    `facts` are further columns, in the order of the samples.
    """
    if hasattr(labels, "columns") and labels.shape[1] == 1:
        labels = labels.iloc[:, 0]
    if isinstance(labels, Sheet | str | os.PathLike) or hasattr(labels, "columns"):
        if facts:
            raise InputError(f"with a label file, the column {next(iter(facts))} belongs in it")
        return as_sheet(labels)
    is_named = hasattr(labels, "items") and (by_name or not hasattr(labels, "iloc"))
    sheet = Sheet()
    for sample, label in (labels if is_named else _in_order(labels, samples)).items():
        sheet.add(str(sample), label)
    for column, values in facts.items():
        for sample, value in zip(samples, values, strict=True):
            call("sheet_set", sheet, sample, column, label_text(value))
    return sheet
