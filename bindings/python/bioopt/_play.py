"""Many alignment puzzles at once: carving, playing and comparing them."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self, overload

from bioopt._align import Alignment, Sequences, as_alignment
from bioopt._clone import Clone, as_clone
from bioopt._native import Handle, StrPath, call, ffi, lib, save_bytes, text_of
from bioopt._options import make_options, takes_options
from bioopt._problems import Puzzle, text_list
from bioopt._run import Run

#: A line of a puzzle file: `sequences`, `guides`, `tokens`, and perhaps a `solution` and more.
Record = dict[str, Any]

_FORMATS = {".tsv": lib.BIOOPT_FORMAT_TSV, ".txt": lib.BIOOPT_FORMAT_TEXT}
_RECORDS_AT_ONCE = 1000


def _line_of(record: object) -> str:
    fields = record.board if isinstance(record, Puzzle) else record
    if not isinstance(fields, Mapping):
        raise TypeError(f"a record is a Puzzle or a mapping, not a {type(record).__name__}")
    return json.dumps(dict(fields), default=_plain)


def _plain(value: object) -> object:
    """NumPy's numbers and arrays as Python's own."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"a record cannot hold a {type(value).__name__}")
    return value.tolist()


class Puzzles(Handle):
    """A list of records, each a puzzle and perhaps one solution of it. It never changes."""

    def __init__(self, records: Iterable[Puzzle | Mapping[str, Any]]) -> None:
        """From environments, or from mappings with the keys of a puzzle file, or a frame."""
        if hasattr(records, "to_json"):  # pandas, which writes its missing values as null
            records = json.loads(records.to_json(orient="records"))
        self.__setstate__("\n".join(map(_line_of, records)).encode())

    def __setstate__(self, text: bytes) -> None:
        maker = ("puzzles_parse", text) if text else ("puzzles_create", None)
        self._handle = call(*maker, len(text))

    def __reduce__(self) -> tuple[Any, ...]:
        return Puzzles, ((),), self._lines(0, len(self))

    def _lines(self, first: int, count: int) -> bytes:
        return bytes(call("puzzles_format", self, first, count, lib.BIOOPT_FORMAT_JSON))

    @classmethod
    def read(cls, path: StrPath) -> Self:
        """From a file of JSON, gzipped or not."""
        return cls._adopt(call("puzzles_read", path))

    def __len__(self) -> int:
        return int(call("puzzles_count", self))

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> "Puzzles": ...
    def __getitem__(self, index: int | slice) -> "Record | Puzzles":
        chosen = range(len(self))[index]
        if isinstance(chosen, int):
            return dict(json.loads(self._lines(chosen, 1)))
        part = Puzzles(())
        part.__setstate__(b"".join(self._lines(i, 1) for i in chosen))
        return part

    def __iter__(self) -> Iterator[Record]:
        for first in range(0, len(self), _RECORDS_AT_ONCE):
            lines = self._lines(first, min(len(self) - first, _RECORDS_AT_ONCE))
            yield from json.loads(b"[%s]" % b",".join(lines.splitlines()))

    def __add__(self, other: "PuzzleList") -> Self:
        second = as_puzzles(other)
        lists = ffi.new("bioopt_puzzles *[]", [self._handle, second._handle])
        return self._adopt(call("puzzles_join", lists, len(lists)))

    @takes_options("puzzle")
    def env(self, index: int, **options: Any) -> Puzzle:
        """One record's puzzle, as an environment."""
        record = self[index]
        keys = ["sequences", "guides", "tokens", "par"]
        return Puzzle(**{key: record[key] for key in keys if key in record}, **options)

    def draw(self, index: int) -> str:
        """A picture of one record's board."""
        first = range(len(self))[index]
        text: bytes = call("puzzles_format", self, first, 1, lib.BIOOPT_FORMAT_TEXT)
        return text.decode().strip("\n")

    @takes_options("filter")
    def filter(self, **options: Any) -> Self:
        """The solutions that are near their puzzle's Pareto front."""
        return self._adopt(call("puzzles_filter", self, make_options("filter", options)))

    def save(self, path: StrPath) -> None:
        """Writes a line of JSON for each; or a table to a .tsv file, or the boards to a .txt."""
        form = _FORMATS.get(Path(path).suffix.lower(), lib.BIOOPT_FORMAT_JSON)
        save_bytes(path, call("puzzles_format", self, 0, len(self), form))

    def to_frame(self) -> Any:
        """A pandas frame with a row for each record."""
        import pandas as pd  # optional

        return pd.DataFrame(list(self))

    def __repr__(self) -> str:
        return f"<bioopt.Puzzles of {len(self)} records>"


PuzzleList = Puzzles | Puzzle | StrPath | Mapping[str, Any] | Iterable[Puzzle | Mapping[str, Any]]


def as_puzzles(puzzles: PuzzleList) -> Puzzles:
    if isinstance(puzzles, Puzzles):
        return puzzles
    if isinstance(puzzles, str | os.PathLike):
        return Puzzles.read(puzzles)
    return Puzzles([puzzles] if isinstance(puzzles, Puzzle | Mapping) else puzzles)


@takes_options("carve")
def carve(alignment: Sequences, **options: Any) -> Puzzles:
    """Cuts puzzles out of an alignment, which is given as for refine()."""
    return Puzzles._adopt(
        call("alignment_carve", as_alignment(alignment), make_options("carve", options))
    )


def patch(alignment: Sequences, solved: PuzzleList) -> Alignment:
    """Writes solutions back into the alignment that their puzzles were carved from.

    The result's details["applied"] counts those that were used.
    """
    applied, handle = call("alignment_patch", as_alignment(alignment), as_puzzles(solved))
    patched = Alignment._adopt(handle)
    patched.details = {"applied": applied}
    return patched


class PlayRun(Run):
    """One player's work on many puzzles, in progress."""

    @takes_options("play")
    def __init__(
        self, puzzles: PuzzleList, *, model: Clone | StrPath | None = None, **options: Any
    ) -> None:
        """Prepares to do what bioopt.play() does."""
        task = as_puzzles(puzzles), make_options("play", options)
        if model is None:
            self._handle = call("play_start", *task)
        else:
            self._handle = call("clone_play_start", as_clone(model), *task)

    def result(self) -> Puzzles:
        """The records that have been played so far."""
        return Puzzles._adopt(call("play_result", self))


@takes_options("play")
def play(
    puzzles: PuzzleList,
    *,
    model: Clone | StrPath | None = None,
    progress: bool = False,
    **options: Any,
) -> Puzzles:
    """Has one player solve each puzzle, and gives the records with its solutions.

    `puzzles` is a Puzzles, the path of a file, or one or more environments or records.
    `model` is a Clone or the path of one, and plays in place of `player`.
    """
    return PlayRun(puzzles, model=model, **options).finish(progress=progress).result()


class Hint(NamedTuple):
    #: The sequence and the row, both from 0, of the brick to lift; None if it is best to stop.
    move: tuple[int, int] | None
    #: What best play from the position reaches.
    score: float
    proven_optimal: bool


@takes_options("play")
def hint(puzzle: Puzzle, position: Iterable[str] | None = None, **options: Any) -> Hint:
    """The best next move from a position, which is given as a solution is, or from the start."""
    columns = None if position is None else text_list(position)
    settings = make_options("play", options)
    column, row, score, proven = call("puzzle_hint", puzzle, columns, len(columns or []), settings)
    return Hint((column, row) if column >= 0 else None, score, bool(proven))


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """How players did on the same puzzles. Printing it shows the table."""

    #: One for each player and band of difficulty.
    rows: list[dict[str, Any]]
    #: Whose solutions the similarities are to: "recorded" or "exact".
    reference: str
    #: What `bioopt compare --json` prints.
    details: dict[str, Any]
    summary: str

    def to_frame(self) -> Any:
        """The rows as a pandas frame."""
        import pandas as pd  # optional

        return pd.DataFrame(self.rows)

    def __repr__(self) -> str:
        return self.summary.rstrip()


class CompareRun(Run):
    """A comparison in progress."""

    @takes_options("compare")
    def __init__(
        self,
        puzzles: PuzzleList,
        players: str | Iterable[str] | None = None,
        *,
        models: Mapping[str, Clone | StrPath] | None = None,
        **options: Any,
    ) -> None:
        """Prepares to do what bioopt.compare() does."""
        if players is not None and not isinstance(players, str):
            players = ",".join(players)
        settings = make_options("compare", options | {"players": players})
        clones = {name: as_clone(model) for name, model in dict(models or {}).items()}
        handles = ffi.new("bioopt_clone *[]", [clone._handle for clone in clones.values()])
        self._handle = call(
            "clone_compare_start", handles, list(clones), len(clones), as_puzzles(puzzles), settings
        )

    def result(self) -> Comparison:
        """The table of the puzzles so far."""
        details = json.loads(text_of("compare_report", self, lib.BIOOPT_FORMAT_JSON))
        return Comparison(
            details["rows"], details["reference"], details, text_of("compare_report", self)
        )


@takes_options("compare")
def compare(
    puzzles: PuzzleList,
    players: str | Iterable[str] | None = None,
    *,
    models: Mapping[str, Clone | StrPath] | None = None,
    progress: bool = False,
    **options: Any,
) -> Comparison:
    """Measures players' solutions, and the recorded ones, against the optimum and a reference.

    `puzzles` are as for play(). `models` are further players, by name.
    """
    return CompareRun(puzzles, players, models=models, **options).finish(progress=progress).result()
