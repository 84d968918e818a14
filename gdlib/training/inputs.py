"""Take whatever holds the reader's numbers, or say what is wrong with it."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

MOST_NUMBERS = 20_000_000  # steps × weights: a run keeps every step, here in 160 MB
MOST_FEATURES = 2_000


@dataclass
class Columns:
    """Named columns of numbers. The parts are 2-D views of the reader's data, not copies."""

    names: list[str]
    parts: list[Array]

    def __len__(self) -> int:
        return len(self.parts[0])

    def __iter__(self) -> Iterator[tuple[str, Array]]:
        return zip(self.names, (column for part in self.parts for column in part.T), strict=True)

    def rows(self, which: slice | Array = slice(None)) -> Array:
        return np.hstack([part[which] for part in self.parts], dtype=float)

    def require_finite(self) -> None:
        for name, column in self:
            if (bad := np.flatnonzero(~np.isfinite(column))).size:
                kind = "a missing" if np.isnan(column[bad[0]]) else "an infinite"
                raise ValueError(
                    f"{name!r} has {kind} value at position {bad[0]}, counting from 0 "
                    f"(unusable values in all: {bad.size}). Fill them in or leave those rows "
                    "out; table.dropna() drops the rows with missing values."
                )


def columns(values: Any, name: str) -> Columns:
    """A list, array, Series or DataFrame as columns; `name` stands in where it has no names."""
    if hasattr(values, "columns"):
        names = [str(column) for column in values.columns]
        parts = [numbers(column, str(key))[:, None] for key, column in values.items()]
    else:
        name = name if getattr(values, "name", None) is None else str(values.name)
        array = numbers(values, name)
        if array.ndim > 2:
            raise ValueError(f"{name!r} has shape {array.shape}. Give it as (rows, columns).")
        parts = [array if array.ndim == 2 else array.reshape(-1, 1)]
        width = parts[0].shape[1]
        names = [name] if width == 1 else [f"{name}{j + 1}" for j in range(width)]
    if not names or not len(parts[0]):
        raise ValueError(f"{name!r} is empty. Check that no filter has removed all the data.")
    return Columns(names, parts)


def numbers(values: Any, name: str) -> Array:
    """An array of real numbers, without a copy where it already is one."""
    if np.ma.isMaskedArray(values):
        values = np.ma.filled(values.astype(float), np.nan)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name!r} differ in length. Make them equal.") from None
    if array.dtype.kind in "biuf":
        return array
    if hasattr(values, "isna"):  # pandas has several ways to say "missing"
        array = values.to_numpy(dtype=object, na_value=np.nan)
    for value in array.flat:
        if value is not None and (
            isinstance(value, str | complex | np.datetime64) or not hasattr(value, "__float__")
        ):
            raise ValueError(
                f"{name!r} holds text or other things that are not numbers, such as "
                f"{str(value)[:40]!r}. Leave it out, or turn it into numbers first."
            )
    return array.astype(float)


def features_and_label(X: Any, y: Any) -> Columns:
    """The features, with the label as one more column after them."""
    features, label = columns(X, "x"), columns(y, "y")
    n, d = len(features), len(features.names)
    if len(label.names) > 1:
        raise ValueError(f"The label has {len(label.names)} columns. Give just one, as y.")
    if len(label) != n:
        raise ValueError(
            f"The features have {n} rows but the label has {len(label)}. They must have the "
            "same length: one row of features for each label."
        )
    if n <= d:
        raise ValueError(
            f"Too few rows: {d + 1} weights need at least {d + 1} rows, and there are {n}. "
            "Add rows, or use fewer features."
        )
    if d > MOST_FEATURES:
        raise ValueError(f"{d:,} features is past the limit of {MOST_FEATURES:,}. Use fewer.")
    reordered = hasattr(X, "iloc") and hasattr(y, "iloc") and not X.index.equals(y.index)
    if reordered and X.index.isin(y.index).all():
        raise ValueError(
            "The features and the label have the same rows in a different order. Take "
            "both from one table, or pass y.to_numpy() to pair them as they stand."
        )
    return Columns(features.names + label.names, features.parts + label.parts)


def starting_weights(start: Any, count: int | None = None) -> Array:
    """A float copy of `start`, which for a line must hold `count` weights."""
    weights = numbers(start, "start").astype(float)
    if not weights.size or not np.isfinite(weights).all():
        raise ValueError(f"The start must be one or more finite numbers, not {start!r}.")
    if count is not None and weights.shape != (count,):
        raise ValueError(
            f"The start has shape {weights.shape}, but this model has {count} weights. "
            f"Give a flat list of {count} numbers: the slopes first, then the intercept."
        )
    return weights


def require_rate(learning_rate: Any) -> None:
    if not isinstance(learning_rate, Real) or not 0 < float(learning_rate) < np.inf:
        raise ValueError(
            f"The learning rate must be a positive number, not {learning_rate!r}. Try 0.01."
        )


def step_count(steps: Any, weights: int) -> int:
    if not isinstance(steps, Real) or steps < 0 or steps % 1 != 0:
        raise ValueError(f"steps must be a whole number, 0 or more, not {steps!r}. Try 1000.")
    if float(steps) * weights > MOST_NUMBERS:
        raise ValueError(
            f"A run keeps every step, and steps × weights may not pass the limit of "
            f"{MOST_NUMBERS:,}. Ask for at most {MOST_NUMBERS // weights:,} steps."
        )
    return round(float(steps))
