"""A table of contact energies, in the forms that Python has for one."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bioopt._missing import numbers_of
from bioopt._native import StrPath, call
from bioopt.errors import OptionError

#: Or a pandas frame.
Energies = StrPath | Mapping[Any, Any] | tuple[str, ArrayLike]


def _pairs_text(table: Mapping[Any, Any]) -> str:
    pairs = []
    for key, value in table.items():
        row = value.items() if isinstance(value, Mapping) else [("", value)]
        pairs += [("".join(key) + str(other), float(energy)) for other, energy in row]
    if not pairs or any(len(pair) != 2 for pair, _ in pairs):
        raise OptionError('energies must map pairs of letters to numbers, as in {"HH": -1}')
    return ",".join(f"{pair}={energy!r}" for pair, energy in pairs)


def _labelled_matrix(table: Any) -> tuple[str, Any]:
    if hasattr(table, "columns"):
        if sorted(map(str, table.index)) != sorted(map(str, table.columns)):
            raise OptionError("a frame of energies needs the same letters as index and as columns")
        table = table.columns, table.loc[table.columns]
    if not isinstance(table, tuple) or len(table) != 2:
        raise OptionError('a matrix of energies needs its letters, as in ("HP", matrix)')
    letters = "".join(map(str, table[0]))
    matrix = np.ascontiguousarray(numbers_of(table[1]), np.float64)
    if matrix.shape != (len(os.fsencode(letters)),) * 2:
        raise OptionError(f"the letters {letters} do not fit energies of shape {matrix.shape}")
    return letters, matrix


def energies_text(table: Any) -> str:
    """The option that holds the table itself, so that a pickle does not need its file."""
    if isinstance(table, Mapping):
        return _pairs_text(table)
    # Path.exists() raises on pairs that are too long for a file's name.
    if isinstance(table, str) and not os.path.exists(table):  # noqa: PTH110
        return table
    options = call("hp_options_create")
    if isinstance(table, str | os.PathLike):
        call("hp_read_energies", options, table)
    else:
        call("hp_set_energies", options, *_labelled_matrix(table))
    return str(call("options_get", options, "energies"))
