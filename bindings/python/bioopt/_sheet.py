"""Samples, their classes and their files."""

import os
from collections.abc import Iterable
from typing import Any, Self

from bioopt._native import Handle, StrPath, call, lib
from bioopt.errors import InputError

Files = StrPath | Iterable[StrPath]


def label_text(label: object) -> str | None:
    """None for a missing value: None, NaN, or pandas' NA, which is not even equal to itself."""
    return str(label) if label is not None and str(label == label) == "True" else None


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
        text = frame.to_csv(sep="\t", index=named).encode()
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


def sheet_of_labels(labels: Any, samples: list[str], *, by_name: bool) -> Sheet:
    """A mapping goes by name, and so does a pandas series if the samples have names."""
    if isinstance(labels, Sheet | str | os.PathLike) or hasattr(labels, "columns"):
        return as_sheet(labels)
    if hasattr(labels, "items") and (by_name or not hasattr(labels, "iloc")):
        pairs = labels.items()
    elif len(labels) == len(samples):
        pairs = zip(samples, labels, strict=True)
    else:
        raise InputError(
            f"there are {len(labels)} labels for {len(samples)} samples; samples must be the rows"
        )
    sheet = Sheet()
    for sample, label in pairs:
        sheet.add(str(sample), label)
    return sheet
