"""Assembling real reads into contigs."""

import functools
import json
import os
import warnings
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self, overload

from bioopt._native import Handle, StrPath, call, lib, save_bytes, text_of
from bioopt._options import OptionValue, make_options, takes_options
from bioopt._problems import Assembly
from bioopt._run import Run
from bioopt._sheet import Files, Sheet
from bioopt.errors import ArgumentError, ResultWarning

Format = Literal["fasta", "gfa"]
FORMATS = {"fasta": lib.BIOOPT_FORMAT_FASTA, "gfa": lib.BIOOPT_FORMAT_GFA}


class Contig(NamedTuple):
    name: str
    sequence: str
    depth: float | None  #: the mean number of reads over a base, unless a file did not give it
    circular: bool


class Agreement(NamedTuple):
    """With a reference. The first two are shares of 1."""

    genome_fraction: float
    identity: float
    misjoins: int
    dm: bool  #: whether the contigs spell it exactly


class Contigs(Handle, Sequence[Contig]):
    """Contigs and the links between them. It never changes."""

    def __init__(self, text: str) -> None:
        """From FASTA or GFA."""
        content = os.fsencode(text)
        self._handle = call("contigs_parse", content, len(content))

    @classmethod
    def read(cls, path: StrPath) -> Self:
        """From a FASTA or GFA file of any assembler, gzipped or not."""
        return cls._adopt(call("contigs_read", path))

    @functools.cached_property
    def details(self) -> dict[str, Any]:
        """What the command prints under --json."""
        details: dict[str, Any] = json.loads(
            call("contigs_report", self, None, lib.BIOOPT_FORMAT_JSON)
        )
        return details

    @functools.cached_property
    def _contigs(self) -> list[Contig]:
        return [Contig(*map(facts.get, Contig._fields)) for facts in self.details["sequences"]]

    @overload
    def __getitem__(self, index: int) -> Contig: ...
    @overload
    def __getitem__(self, index: slice) -> list[Contig]: ...
    def __getitem__(self, index: int | slice) -> Contig | list[Contig]:
        return self._contigs[index]

    def __len__(self) -> int:
        return len(self._contigs)

    @property
    def n50(self) -> int:
        return int(self.details["n50"])

    def format(self, format: Format = "fasta") -> str:
        if format not in FORMATS:
            raise ArgumentError(f"contigs are written as fasta or gfa, not {format}")
        return text_of("contigs_format", self, FORMATS[format])

    def save(self, path: StrPath, format: Format | None = None) -> None:
        """Without a `format`, a name that ends in .gfa gets GFA, and any other FASTA."""
        implied: Format = "gfa" if os.fspath(path).lower().endswith(".gfa") else "fasta"
        save_bytes(path, os.fsencode(self.format(format or implied)))

    def compare(self, reference: "Contigs | StrPath") -> Agreement:
        """The reference is one or more sequences, such as a FASTA file."""
        truth = reference if isinstance(reference, Contigs) else Contigs.read(reference)
        fraction, identity, misjoins, dm = call("contigs_compare", self, truth)
        return Agreement(fraction, identity, misjoins, bool(dm))

    @takes_options("assembly")
    def env(self, **options: OptionValue) -> Assembly:
        """The graph, for the learners. Action 2i places contig i, and 2i + 1 its other strand."""
        return Assembly._make("graph", (self,), options)

    def __reduce__(self) -> tuple[Any, ...]:
        return Contigs, (self.format("gfa"),), {"details": self.details}

    def __str__(self) -> str:
        return os.fsdecode(call("contigs_report", self, None, lib.BIOOPT_FORMAT_TEXT)).rstrip()

    def __repr__(self) -> str:
        return f"<bioopt.Contigs: {str(self).splitlines()[0]}>"


@takes_options("assemble")
def assemble(reads: Files, *, progress: bool = False, **options: OptionValue) -> Contigs:
    """Assembles one sample of a small genome, and gives its contigs, longest first.

    `reads` is one or more FASTA, FASTQ, BAM or CRAM files: paired, interleaved or single.
    """
    sheet = Sheet().add("reads", reads=reads)
    run = Run._adopt(call("assemble_start", sheet, make_options("assemble", options)))
    contigs = Contigs._adopt(call("assemble_result", run.finish(progress=progress)))
    if not contigs:
        warnings.warn("the reads give no contig of min_length bases", ResultWarning, stacklevel=2)
    return contigs
