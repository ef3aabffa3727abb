"""Folding lattice chains to their lowest energy."""

import functools
import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from bioopt._env import Episode
from bioopt._native import OUT, StrPath, call, ffi, lib, save_bytes, text_of
from bioopt._options import make_options, table, takes_options
from bioopt._problems import HP, hp_rules
from bioopt._run import Run
from bioopt.errors import ArgumentError, OptionError

Format = Literal["pdb", "coordinates", "moves"]
Chains = StrPath | Iterable[str] | Mapping[str, str]

_FORMATS = {
    "pdb": lib.BIOOPT_FORMAT_PDB,
    "coordinates": lib.BIOOPT_FORMAT_COORDINATES,
    "moves": lib.BIOOPT_FORMAT_TSV,
}
_SUFFIXES = {".pdb": "pdb", ".tsv": "coordinates"}


def _save(foldings: Iterable["Folding"], path: StrPath, format: Format | None) -> None:
    name = format or _SUFFIXES.get(Path(path).suffix.lower())
    if name not in _FORMATS:
        raise ArgumentError(f"give format= as one of {', '.join(_FORMATS)}, to save {path}")
    handles = [folding._rebuilt() for folding in foldings]
    array = ffi.new("bioopt_folding *[]", handles)
    save_bytes(path, call("foldings_format", array, len(handles), _FORMATS[name]))


@dataclass(frozen=True, eq=False, repr=False)
class Folding:
    """The best fold that was found of a chain, and what is proven of it. Printing it draws it."""

    name: str | None
    sequence: str
    lattice: str
    energy: float
    #: No fold is lower.
    lower_bound: float
    proven_optimal: bool
    #: A row of lattice coordinates for each residue.
    coordinates: NDArray[np.int32]
    #: A letter for each bond; details["move_encoding"] says what they mean.
    moves: str
    #: Their number, rotations and mirror images as one; None unless they were all counted.
    optimal_folds: int | None
    #: The moves of each fold that the option `list` gave, or else of the best one.
    folds: list[str]
    stop_reason: str
    #: What `bioopt fold --json` prints.
    details: dict[str, Any]
    summary: str
    _make_env: Callable[[], HP]

    @functools.cached_property
    def env(self) -> HP:
        return self._make_env()

    def _rebuilt(self, folds: list[str] | None = None) -> Any:
        folds = folds or self.folds
        facts = (self.lower_bound, self.optimal_folds or 0)
        handle = call("folding_restore", self._make_env(), folds, len(folds), *facts)
        if self.name is not None:
            call("folding_set_name", handle, self.name)
        return handle

    def episode(self, index: int = 0) -> Episode:
        """One of `folds`, as a finished episode of `env`."""
        return Episode._of(call("folding_episode", self._rebuilt([self.folds[index]]), 0), self.env)

    def to_pdb(self) -> str:
        """Alpha carbons for a molecular viewer, with a model for each of `folds`."""
        return text_of("folding_format", self._rebuilt(), lib.BIOOPT_FORMAT_PDB)

    def save(self, path: StrPath, format: Format | None = None) -> None:
        """Writes what the command's flag of that name does; .pdb and .tsv imply the first two."""
        _save([self], path, format)

    def __repr__(self) -> str:
        return self.summary.rstrip()


class Foldings(list[Folding]):
    """The results of many chains, in their order."""

    def save(self, path: StrPath, format: Format | None = None) -> None:
        """As Folding.save(), into one file."""
        _save(self, path, format)

    def to_frame(self) -> Any:
        """A pandas frame with a row for each chain."""
        import pandas as pd  # optional

        columns = ["name", "sequence", "energy", "lower_bound", "proven_optimal", "optimal_folds"]
        columns += ["moves", "stop_reason"]
        rows = [[getattr(folding, column) for column in columns] for folding in self]
        return pd.DataFrame(rows, columns=columns)


def _folding_of(handle: Any, make_env: Callable[[], HP]) -> Folding:
    details = json.loads(text_of("folding_format", handle, lib.BIOOPT_FORMAT_JSON))
    plain = ["name", "sequence", "lattice", "energy", "lower_bound", "proven_optimal", "moves"]
    return Folding(
        **{key: details[key] for key in plain},
        coordinates=np.array(details["coordinates"], np.int32),
        optimal_folds=details.get("optimal_folds"),
        folds=details.get("folds") or [details["moves"]],
        stop_reason=details["stop_reason"],
        details=details,
        summary=text_of("folding_format", handle),
        _make_env=make_env,
    )


def _split(options: Mapping[str, Any]) -> tuple[dict[str, Any], Any]:
    """The keywords that are rules of the chain, and the rest as the options of a run."""
    names = {option.name for option in table("hp")}
    rules = {name: value for name, value in options.items() if name in names and value is not None}
    search = {name: value for name, value in options.items() if name not in names}
    return hp_rules(rules), make_options("fold", search)


class FoldRun(Run):
    """Folding in progress, for those who want to pause or extend it."""

    @takes_options("fold")
    def __init__(self, chain: str | HP, **options: Any) -> None:
        """Prepares to fold `chain`, which is as for bioopt.fold()."""
        rules, settings = _split(options)
        if not isinstance(chain, str | HP):
            raise TypeError("a sequence or an HP is needed; fold_many() takes a list or a file")
        if isinstance(chain, HP) and rules:
            raise OptionError(f"an HP has its own rules, so {', '.join(rules)} cannot be set")
        self.env = chain if isinstance(chain, HP) else HP(chain, **rules)
        self._handle = call("fold_start", self.env, settings)

    def result(self) -> Folding:
        """The best so far."""
        make_env, _ = self.env.__reduce__()
        return _folding_of(call("fold_result", self), make_env)


def _chain_list(chains: Chains, rules: Any) -> Any:
    if isinstance(chains, str | os.PathLike):
        return call("chains_read", chains, rules)
    if hasattr(chains, "items"):  # a pandas series is no Mapping
        names, texts = [str(name) for name, _ in chains.items()], [t for _, t in chains.items()]
    else:
        names, texts = None, list(chains)
    return call("chains_create", texts, names, len(texts), rules)


class FoldManyRun(Run):
    """The folding of many chains, in progress. It cannot be extended."""

    @takes_options("fold")
    def __init__(self, chains: Chains, **options: Any) -> None:
        """Checks `chains`, which are as for bioopt.fold_many(), and prepares to fold them."""
        self._rules, settings = _split(options)
        self._chains = _chain_list(chains, make_options("hp", self._rules))
        self._handle = call("fold_many_start", self._chains, settings)

    def result(self) -> Foldings:
        """The best so far of each chain that it has come to."""
        foldings = Foldings()
        for index in range(call("chains_count", self._chains)):
            if handle := call("fold_many_result", self, index):
                text = call("chains_entry", self._chains, index, None, OUT)
                foldings.append(_folding_of(handle, functools.partial(HP, text, **self._rules)))
        return foldings


@takes_options("fold")
def fold(chain: str | HP, *, progress: bool = False, **options: Any) -> Folding:
    """Folds a chain to its lowest energy, and proves that where it can.

    `chain` is an HP environment, or a sequence with any of HP's keywords, such as `lattice`,
    `hydrophobic` and `energies`.
    """
    return FoldRun(chain, **options).finish(progress=progress).result()


@takes_options("fold")
def fold_many(chains: Chains, *, progress: bool = False, **options: Any) -> Foldings:
    """Folds each of many chains as fold() would, with budgets of its own.

    `chains` are sequences, a mapping from names to sequences, or the path of a file: FASTA, or one
    chain a line.
    """
    return FoldManyRun(chains, **options).finish(progress=progress).result()
