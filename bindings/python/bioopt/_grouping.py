"""Groups and batches that are given beside the labels."""

from typing import Any

import numpy as np

from bioopt._matrix import Matrix, as_cohort
from bioopt._missing import label_text, labels_of
from bioopt._native import call
from bioopt._sheet import Sheet
from bioopt.errors import InputError


def _by_sample(column: str, given: Any, samples: list[str], *, by_name: bool) -> dict[str, Any]:
    """A mapping goes by name, and so does a pandas series if the samples have names."""
    if hasattr(given, "items") and (by_name or not hasattr(given, "iloc")):
        return {str(sample): value for sample, value in given.items()}
    values = labels_of(given)
    if values.shape != (len(samples),):
        raise InputError(f"{len(samples)} samples need a {column} each, not {values.size}")
    return dict(zip(samples, values, strict=True))


def _take_columns(data: Any, facts: dict[str, Any], labels: Any) -> tuple[Any, dict[str, Any]]:
    """Moves the columns that `facts` name out of a frame."""
    named = {column: name for column, name in facts.items() if isinstance(name, str)}
    for column, name in named.items():
        if name not in getattr(data, "columns", ()):
            raise InputError(f"there is no column {name!r} to give each sample's {column}")
    taken = {column: data[name].tolist() for column, name in named.items()}
    dropped = set(named.values()) - {labels if isinstance(labels, str) else None}
    return data.drop(columns=list(dropped)) if dropped else data, facts | taken


def grouped_cohort(data: Any, labels: Any, **columns: Any) -> tuple[Sheet | None, Matrix | None]:
    """as_cohort(), with further columns of the sheet. One that is None is not given."""
    facts = {column: given for column, given in columns.items() if given is not None}
    data, facts = _take_columns(data, facts, labels)
    sheet, matrix = as_cohort(data, labels)
    if not facts:
        return sheet, matrix
    if matrix is None or isinstance(labels, Sheet):
        raise InputError(f"with a sheet, the column {next(iter(facts))} belongs in it")
    if sheet is None:
        sheet = Sheet._adopt(call("matrix_sheet", matrix))
    by_name = not isinstance(data, np.ndarray | list | tuple) and not hasattr(data, "toarray")
    samples, labelled = matrix.samples, sheet.labels
    for column, given in facts.items():
        values = _by_sample(column, given, samples, by_name=by_name)
        for sample in filter(labelled.__contains__, samples):
            if sample not in values:
                raise InputError(f"no {column} is given for the sample {sample!r}")
            call("sheet_set", sheet, sample, column, label_text(values[sample]))
    return sheet, matrix
