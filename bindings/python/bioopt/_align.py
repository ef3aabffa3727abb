"""Making, improving and scoring nucleotide alignments."""

import functools
import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple, Self

from bioopt._native import Handle, StrPath, call, check, decode, ffi, lib, save_bytes, text_of
from bioopt._options import make_options, takes_options
from bioopt._run import Run
from bioopt.errors import ArgumentError

Format = Literal["fasta", "stockholm", "clustal", "json"]


class Accuracy(NamedTuple):
    """Of the pairs of bases that share a column, against those of a reference."""

    precision: float
    recall: float
    f1: float


class Alignment(Handle):
    """Named DNA or RNA sequences, aligned or not. It never changes.

    A pickled one keeps its names, rows and details, but no Stockholm annotation.
    """

    #: For a result of align() or refine(), what the command prints under --json.
    details: dict[str, Any] | None = None

    def __init__(
        self, rows: Iterable[str] | Mapping[str, str], names: Iterable[str] | None = None
    ) -> None:
        """From rows, or a mapping from names to rows. Names are seq1, seq2 and so on by default."""
        if isinstance(rows, str):
            raise TypeError("a list of rows is needed; Alignment.read() takes a path")
        if hasattr(rows, "items"):  # a pandas series is no Mapping
            names = [name for name, _ in rows.items()] if names is None else names
            rows = [row for _, row in rows.items()]
        texts = list(rows)
        labels = None if names is None else [str(name) for name in names]
        if labels is not None and len(labels) != len(texts):
            raise ArgumentError(f"there are {len(texts)} rows but {len(labels)} names")
        self._handle = call("alignment_create", texts, labels, len(texts))

    @classmethod
    def read(cls, path: StrPath) -> Self:
        """From FASTA, Stockholm or Clustal, gzipped or not."""
        return cls._adopt(call("alignment_read", path))

    @functools.cached_property
    def _content(self) -> list[tuple[str, str]]:
        name, row = ffi.new("char **"), ffi.new("char[]", self.width + 1)
        content = []
        for index in range(len(self)):  # call() would take longer than the copying
            check(lib.bioopt_alignment_row(self._handle, index, name, row))
            content.append((decode(name[0]), decode(row)))
        return content

    @property
    def names(self) -> list[str]:
        """Whole FASTA headers, which may repeat."""
        return [name for name, _ in self._content]

    @property
    def rows(self) -> list[str]:
        """With "-" for every gap."""
        return [row for _, row in self._content]

    @property
    def width(self) -> int:
        """That of the longest row."""
        return int(call("alignment_shape", self)[1])

    def __len__(self) -> int:
        return int(call("alignment_shape", self)[0])

    def format(self, format: Format = "fasta") -> str:
        return text_of("alignment_format", self, call("alignment_choose_format", format, None))

    def save(self, path: StrPath, format: Format | None = None) -> None:
        """Without a `format`, the extension chooses one, or else it is FASTA."""
        chosen = call("alignment_choose_format", format, path)
        save_bytes(path, call("alignment_format", self, chosen))

    def accuracy(self, reference: "Sequences") -> Accuracy:
        """Sequences are found by name, and the reference may have more."""
        return Accuracy(*call("alignment_accuracy", self, as_alignment(reference)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Alignment, (self.rows, self.names), {"details": self.details}

    def __repr__(self) -> str:
        count, width, aligned = call("alignment_shape", self)
        shape = f"{width} columns" if aligned else "not aligned"
        return f"<bioopt.Alignment of {count} sequences, {shape}>"


Sequences = Alignment | StrPath | Iterable[str] | Mapping[str, str]


def as_alignment(sequences: Sequences) -> Alignment:
    if isinstance(sequences, Alignment):
        return sequences
    if isinstance(sequences, str | os.PathLike):
        return Alignment.read(sequences)
    return Alignment(sequences)


class AlignRun(Run):
    """Aligning or refining in progress, for those who want its result so far."""

    @takes_options("align")
    def __init__(self, sequences: Sequences, *, refine: bool = False, **options: Any) -> None:
        """Prepares to do what bioopt.align() does, or else bioopt.refine()."""
        start = "refine_start" if refine else "align_start"
        settings = make_options("align", options)
        self._handle = call(start, as_alignment(sequences), settings)

    def result(self) -> Alignment:
        """The alignment so far."""
        alignment = Alignment._adopt(call("align_result", self))
        alignment.details = json.loads(call("align_report", self, lib.BIOOPT_FORMAT_JSON))
        return alignment


@takes_options("align")
def align(sequences: Sequences, *, progress: bool = False, **options: Any) -> Alignment:
    """Aligns DNA or RNA sequences, whatever gaps they have. Names, order and letters are kept.

    `sequences` is a list, a mapping from names to sequences, an Alignment, or the path of a FASTA,
    Stockholm or Clustal file.
    """
    return AlignRun(sequences, **options).finish(progress=progress).result()


@takes_options("align")
def refine(alignment: Sequences, *, progress: bool = False, **options: Any) -> Alignment:
    """Improves an alignment, which is given as for align() but has rows of one width."""
    return AlignRun(alignment, refine=True, **options).finish(progress=progress).result()
