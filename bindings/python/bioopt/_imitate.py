"""Behaviour cloning: networks that learn to play alignment puzzles from solutions of them."""

import json
import warnings
from dataclasses import dataclass
from typing import Any

from bioopt._clone import Clone
from bioopt._native import call, lib, text_of
from bioopt._options import make_options, takes_options
from bioopt._play import PuzzleList, as_puzzles
from bioopt._run import Run
from bioopt.errors import ResultWarning


@dataclass(frozen=True, eq=False, repr=False)
class Imitation:
    """What training achieved. Printing it shows the report."""

    #: The network with the least held-out loss, for bioopt.play() and bioopt.compare().
    model: Clone
    stop_reason: str
    #: The columns of the loss curve.
    curve: dict[str, list[float]]
    #: What `bioopt imitate --json` prints.
    details: dict[str, Any]
    summary: str

    def __repr__(self) -> str:
        return self.summary.rstrip()


def _columns(table: str) -> dict[str, list[float]]:
    names, *rows = (line.split("\t") for line in table.splitlines())
    return {
        name: [float(row[i].replace("NA", "nan")) for row in rows] for i, name in enumerate(names)
    }


class ImitateRun(Run):
    """Training in progress."""

    @takes_options("imitate")
    def __init__(self, solutions: PuzzleList, **options: Any) -> None:
        """Prepares to do what bioopt.imitate() does."""
        settings = make_options("imitate", options)
        self._handle = call("imitate_start", as_puzzles(solutions), settings)

    def result(self) -> Imitation:
        """The best network so far. It warns if the loss diverged."""
        if self.stop_reason == "diverged":
            message = "the loss diverged: these are the last good weights; lower learning_rate"
            warnings.warn(message, ResultWarning, stacklevel=2)
        return Imitation(
            model=Clone._adopt(call("imitate_result", self)),
            stop_reason=self.stop_reason,
            curve=_columns(text_of("imitate_report", self, lib.BIOOPT_FORMAT_TSV)),
            details=json.loads(text_of("imitate_report", self, lib.BIOOPT_FORMAT_JSON)),
            summary=text_of("imitate_report", self),
        )


@takes_options("imitate")
def imitate(solutions: PuzzleList, *, progress: bool = False, **options: Any) -> Imitation:
    """Trains a network to play as the records' solutions do.

    `solutions` are given as puzzles are for play(), and each needs a `solution`.
    """
    return ImitateRun(solutions, **options).finish(progress=progress).result()
