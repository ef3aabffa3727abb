"""Values from numpy and pandas, taken so that a missing one stays missing."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bioopt.errors import InputError


def label_text(label: object) -> str | None:
    """None for a missing value: None, NaN, a masked one or pandas' NA, which equal nothing."""
    return str(label) if label is not None and str(label == label) == "True" else None


def labels_of(values: Any) -> NDArray[Any]:
    return np.asarray(values.tolist() if np.ma.isMaskedArray(values) else values, object)


def numbers_of(values: Any) -> NDArray[Any]:
    """A missing value becomes NaN, which the library refuses with its place."""
    if hasattr(values, "toarray"):
        values = values.toarray()
    elif isinstance(values, np.ma.MaskedArray):
        values = np.where(values.mask, np.nan, values.data)
    elif hasattr(values, "select_dtypes"):
        for column in values.select_dtypes(exclude=["number", "bool"]):
            raise InputError(f"column {column!r} is not numeric: drop it, or give it as the labels")
        if not all(isinstance(dtype, np.dtype) for dtype in values.dtypes):  # nullable columns
            values = values.to_numpy(float, na_value=np.nan)
    return np.asarray(values)
