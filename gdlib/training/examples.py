"""The rows that `train` learns from, as arrays, or the reason why they cannot be used."""

from typing import Any

import numpy as np

from ..autograd import Tensor, newest_first
from ..descent import Array
from .inputs import columns, named_columns, numbers, require_same_rows, spelled_out, unusable

Examples = tuple[Array, Array]  # X and y


def examples(X: Any, y: Any, which: str = "") -> Examples:
    """Whole numbers stay whole, since they may be labels or pick rows of an embedding."""
    features, labels = as_array(X, f"{which}X"), as_array(y, f"{which}y")
    if len(features) != len(labels):
        raise ValueError(
            f"{which}X has {len(features):,} rows but {which}y has {len(labels):,}. "
            "They must have the same length: one label for each row."
        )
    require_same_rows(X, y)
    return features, labels.ravel() if len(named_columns(y) or ()) == 1 else labels


def held_out(validation: Any, X: Any) -> Examples:
    if not isinstance(validation, tuple | list) or len(validation) != 2:
        raise ValueError("Give the validation rows as a pair: validation=(X, y).")
    ours, theirs = (list(getattr(table, "columns", [])) for table in (X, validation[0]))
    if ours and theirs and ours != theirs:
        raise ValueError("The validation X must have the columns of X, in the same order.")
    return examples(validation[0], validation[1], "validation ")


def as_array(values: Any, name: str) -> Array:
    """An array is not copied. A table may be, once."""
    values = spelled_out(values)
    if named_columns(values) and np.ndim(values) != 1:
        parts = columns(values, name).parts
        values = np.hstack(parts) if len(parts) > 1 else parts[0]
    array = numbers(values, name)
    if not array.ndim or not array.size:
        raise ValueError(f"{name} is empty, or is one number. It needs a row for each example.")
    if not np.isfinite([array.min(), array.max()]).all():
        rows = np.nonzero(~np.isfinite(array))[0]
        raise unusable(name, rows, "a missing (NaN) or infinite")
    return array


def require_paired(loss: Tensor, rows: int) -> None:
    """Refuse a loss in which a column less a flat array has silently become a square."""
    for tensor in newest_first(loss):
        shapes = [source.shape for source, _ in tensor.links if source.links]
        if tensor.shape == (rows, rows) and shapes in ([(rows,)], [(rows, 1)]):
            raise ValueError(
                "The loss compares every prediction with every label, because one has shape "
                "(rows, 1) and the other (rows,). Give them the same shape, with .reshape(-1)."
            )
