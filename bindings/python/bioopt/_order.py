"""The best order of reads, or the best path through a matrix of scores."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bioopt._missing import numbers_of
from bioopt._native import StrPath, call, lib, text_of
from bioopt._options import make_options, takes_options
from bioopt._problems import Assembly, text_list
from bioopt._run import Run
from bioopt.errors import ArgumentError

Reads = Iterable[str] | StrPath | Assembly
Scores = ArrayLike | StrPath


@dataclass(frozen=True, eq=False, repr=False)
class Ordering:
    """The best order that was found, and what is proven of it."""

    #: The reads or rows, from 0.
    order: NDArray[np.int32]
    #: For each step 1, or -1 if its read is reverse-complemented.
    strands: NDArray[np.int32]
    #: The summed overlap or score.
    overlap: float
    #: The optimum lies between these two, one of which is `overlap`.
    lower_bound: float
    upper_bound: float
    proven_optimal: bool
    #: What the reads spell; None for a matrix.
    sequence: str | None
    #: Whether different sequences reach the optimum, and how many; each None if it is not known.
    tied: bool | None
    optimal_sequences: int | None
    #: Whether the sequence is the genome; None without one.
    dm: bool | None
    stop_reason: str
    #: What `bioopt order --json` prints.
    details: dict[str, Any]
    summary: str

    def __repr__(self) -> str:
        return self.summary.partition("\n\n")[0]


def _start_scores(scores: Scores, settings: Any) -> Any:
    if isinstance(scores, str | os.PathLike):
        return call("order_scores_read_start", scores, settings)
    table: Any = scores
    if hasattr(table, "columns"):  # a CSV file's labels come back as numbers down, and text across
        rows, columns = list(map(str, table.index)), list(map(str, table.columns))
        places = {name: place for place, name in enumerate(columns)}
        if len(places) == len(rows) == len(columns) and places.keys() == set(rows):
            table = table.iloc[:, [places[name] for name in rows]]
    matrix = np.ascontiguousarray(numbers_of(table), np.float64)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ArgumentError(f"scores must be a square matrix, not of shape {matrix.shape}")
    return call("order_scores_start", matrix, len(matrix), settings)


def _start_reads(reads: Reads, genome: StrPath | None, settings: Any) -> Any:
    if isinstance(reads, Assembly):
        return call("order_env_start", reads, settings)
    if isinstance(reads, str | os.PathLike):
        return call("order_read_start", reads, genome, settings)
    if getattr(reads, "ndim", 1) != 1:
        raise ArgumentError("give a matrix as scores=")
    if isinstance(genome, os.PathLike):
        raise ArgumentError("with a list of reads, give the genome's bases, not a path")
    texts = text_list(reads)
    return call("order_start", texts, len(texts), genome, settings)


class OrderRun(Run):
    """Ordering in progress, for those who want to pause or extend it."""

    @takes_options("order")
    def __init__(
        self,
        reads: Reads | None = None,
        genome: StrPath | None = None,
        *,
        scores: Scores | None = None,
        **options: Any,
    ) -> None:
        """Prepares to order `reads` or `scores`, which are as for bioopt.order()."""
        settings = make_options("order", options)
        if genome is not None and (scores is not None or isinstance(reads, Assembly)):
            raise ArgumentError("a genome goes with a list or a file of reads")
        if reads is not None and scores is None:
            self._handle = _start_reads(reads, genome, settings)
        elif reads is None and scores is not None:
            self._handle = _start_scores(scores, settings)
        else:
            raise ArgumentError("give either reads or scores")

    def result(self) -> Ordering:
        """The best so far."""
        handle = call("order_result", self)
        details = json.loads(text_of("ordering_format", handle, lib.BIOOPT_FORMAT_JSON))
        steps = np.empty((2, len(details["order"])), np.int32)
        call("ordering_order", handle, None, steps[0], steps[1])
        plain = ["overlap", "lower_bound", "upper_bound", "proven_optimal", "sequence", "tied"]
        plain += ["optimal_sequences", "dm", "stop_reason"]
        return Ordering(
            **{key: details.get(key) for key in plain},
            order=steps[0],
            strands=steps[1],
            details=details,
            summary=text_of("ordering_format", handle),
        )


@takes_options("order")
def order(
    reads: Reads | None = None,
    genome: StrPath | None = None,
    *,
    scores: Scores | None = None,
    progress: bool = False,
    **options: Any,
) -> Ordering:
    """Finds the order with the greatest summed overlap or score, and proves that where it can.

    `reads` are sequences, the path of a FASTA or FASTQ file, or an Assembly. Their `genome` is used
    only to judge the result: it is bases with sequences, and a path with a path. In their place,
    `scores` is a square matrix, or the path of one as CSV or TSPLIB.
    """
    return OrderRun(reads, genome, scores=scores, **options).finish(progress=progress).result()
