"""Take whatever holds the reader's numbers, or say what is wrong with it."""

from collections.abc import Iterator, Mapping, ValuesView
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ..descent import Array
from ..models import standardize

MOST_NUMBERS = 20_000_000  # steps × weights: a run keeps every step, here in 160 MB
MOST_FEATURES = 2_000


@dataclass
class Columns:
    """Named columns of numbers. The parts are 2-D views of the reader's data, not copies."""

    names: list[str]
    parts: list[Array]
    named: bool = False  # did the reader name the features?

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
                raise unusable(name, bad, kind)

    def standardized(self) -> Array:
        """All the rows, standardized. The last column is the label, which may be constant."""
        self.require_finite()
        rows = np.asfortranarray(self.rows())
        varies = rows.max(axis=0) > rows.min(axis=0)
        if not varies[:-1].all():
            raise constant_feature(self.names[np.argmin(varies)])
        rows[:, varies] = standardize(rows[:, varies])
        rows[:, ~varies] = 0
        return rows


def unusable(name: str, positions: Array, kind: str) -> ValueError:
    return ValueError(
        f"{name!r} has {kind} value at position {positions[0]}, counting from 0 "
        f"(unusable values in all: {positions.size}). Fill them in or leave those rows "
        "out; table.dropna() drops the rows with missing values."
    )


def constant_feature(name: str) -> ValueError:
    return ValueError(
        f"{name!r} is constant: it has the same value in every row, so it cannot have a "
        "slope. Leave it out; the intercept does its job."
    )


def spelled_out(values: Any) -> Any:
    """A generator, a zip or a dict's values as a list. Anything else stays as it is."""
    return list(values) if isinstance(values, Iterator | ValuesView) else values


def named_cells(row: Any) -> dict | None:
    """One row by name, if it is a dict, a named tuple or a row of a pandas table."""
    if hasattr(row, "_asdict"):
        return row._asdict()
    labelled = hasattr(row, "iloc") and row.ndim == 1 and list(row.index) != list(range(len(row)))
    return dict(row) if labelled or isinstance(row, Mapping) else None


def named_columns(values: Any) -> list[tuple[str, Any]] | None:
    """The columns of a table, a dict, named rows or a named Series. None if there are no names."""
    if isinstance(values, list | tuple) and values and (first := named_cells(values[0])):
        rows = [named_cells(row) or {} for row in values]
        if any(row.keys() != first.keys() for row in rows):
            raise ValueError(f"The rows differ in their names. Give each of them {list(first)}.")
        return [(str(name), [row[name] for row in rows]) for name in first]
    if hasattr(values, "_asdict"):
        values = values._asdict()
    if isinstance(values, Mapping) or (hasattr(values, "iloc") and values.ndim == 2):
        return [(str(name), column) for name, column in values.items()]
    if hasattr(values, "get_columns"):  # Polars
        return [(column.name, column) for column in values.get_columns()]
    if isinstance(values, np.ndarray) and values.dtype.names:
        return [(name, values[name]) for name in values.dtype.names]
    name = getattr(values, "name", None)
    return None if name is None or name == "" else [(str(name), values)]


def is_one_array(values: Any) -> bool:
    """Is it a sound pandas table of floats, whose to_numpy() would make no copy?"""
    if not hasattr(values, "iloc") or values.ndim != 2 or values.size < 10_000:
        return False
    first_row = values.iloc[:1]
    once, again = first_row.to_numpy(), first_row.to_numpy()
    return once.dtype == float and values.columns.is_unique and np.may_share_memory(once, again)


def columns(values: Any, name: str) -> Columns:
    """A list, array, Series, table or dict as columns; `name` stands in where it has no names."""
    if is_one_array(values):
        return Columns([str(title) for title in values.columns], [values.to_numpy()], named=True)
    values = spelled_out(values)
    named = named_columns(values)
    names, parts = [], []
    for title, column in [(name, values)] if named is None else named:
        array = numbers(column, title)
        if array.ndim > 2 or (named and array.ndim == 2 and array.shape[1] > 1):
            raise ValueError(f"{title!r} has shape {array.shape}. Give it as (rows, columns).")
        parts.append(array if array.ndim == 2 else array.reshape(-1, 1))
        width = parts[-1].shape[1]
        names += [title] if width == 1 else [f"{title}{j + 1}" for j in range(width)]
        if len(parts[-1]) != len(parts[0]):
            raise ValueError(f"{names[0]!r} and {title!r} differ in length. Make them equal.")
    if not names or not len(parts[0]):
        raise ValueError(f"{name!r} is empty. Check that no filter has removed all the data.")
    if len(set(names)) < len(names):
        twice = max(names, key=names.count)
        raise ValueError(f"Two columns are called {twice!r}. Leave one out, or rename it.")
    return Columns(names, parts, bool(named))


def numbers(values: Any, name: str) -> Array:
    """An array of real numbers, without a copy where it already is one."""
    try:
        array = np.asarray(values)
    except ValueError:
        cure = "Put its arrays in one flat list." if name == "start" else "Make them equal."
        raise ValueError(f"The rows of {name!r} differ in length. {cure}") from None
    require_unmasked(values, name)
    if array.dtype.kind in "biuf":
        return array
    if hasattr(values, "isna"):  # pandas has several ways to say "missing"
        array = values.to_numpy(dtype=object, na_value=np.nan)
    not_numbers = str | bytes | complex | np.datetime64 | np.timedelta64
    for value in array.flat:
        if value is not None and (
            isinstance(value, not_numbers) or not hasattr(value, "__float__")
        ):
            raise ValueError(
                f"{name!r} holds text or other things that are not numbers, such as "
                f"{str(value)[:40]!r}. Leave it out, or turn it into numbers first."
            )
    return array.astype(float)


def require_unmasked(values: Any, name: str) -> None:
    """An array drops its mask when it is read, which would let the hidden values count."""
    if isinstance(values, list | tuple) and any(hasattr(row, "mask") for row in values):
        values = np.ma.array(values)
    if isinstance(values, np.ndarray) and np.any(getattr(values, "mask", False)):
        mask = np.ma.getmaskarray(np.ma.atleast_1d(values))
        raise unusable(name, np.nonzero(mask)[0], "a missing (masked)")


def paired(X: Any, y: Any) -> Columns:
    """The columns of X, with y as one more after them. Rows must match; nothing else is asked."""
    features, label = columns(X, "x"), columns(y, "y")
    if len(label.names) > 1:
        raise ValueError(f"The label has {len(label.names)} columns. Give just one, as y.")
    if len(label) != len(features):
        raise ValueError(
            f"The features have {len(features)} rows but the label has {len(label)}. They must "
            "have the same length: one row of features for each label."
        )
    require_same_rows(X, y)
    return Columns(features.names + label.names, features.parts + label.parts, features.named)


def require_same_rows(*tables: Any) -> None:
    """Whatever has a pandas index must have the same one."""
    parts = [p for t in tables for p in (t.values() if isinstance(t, Mapping) else [t])]
    indexes = [part.index for part in parts if hasattr(part, "iloc")]
    for index in indexes[1:]:
        if not index.equals(indexes[0]):
            how = "the same rows in a different order"
            if not index.isin(indexes[0]).all():
                how = "different rows: their indexes differ"
            raise ValueError(
                f"The columns have {how}. Take the features and the label from one table, or "
                "use .to_numpy() to pair them as they stand."
            )


def features_and_label(X: Any, y: Any) -> Columns:
    """As `paired`, for a regression."""
    data = paired(X, y)
    n, d = len(data), len(data.names) - 1
    if n <= d:
        raise ValueError(
            f"Too few rows: {d + 1} weights need at least {d + 1} rows, and there are {n}. "
            "Add rows, or use fewer features."
        )
    if d > MOST_FEATURES:
        raise ValueError(f"{d:,} features is past the limit of {MOST_FEATURES:,}. Use fewer.")
    if d == 1 and data.names[0] != data.names[1]:  # y = x is a fair line to fit
        return data
    sample = data.rows(slice(None, None, len(data) // 16 + 1))
    for j in np.flatnonzero((sample[:, :-1] == sample[:, -1:]).all(axis=0)):
        name, column = list(data)[j]
        if np.array_equal(column, data.parts[-1][:, 0]):
            raise ValueError(
                f"The feature {name!r} is the label itself, so the model would only copy it. "
                "Leave it out of the features."
            )
    return data


def features_and_classes(X: Any, classes: Any) -> tuple[Columns, list[str]]:
    """The features, then each row's class as its position in the sorted list of kinds."""
    (name, values), *others = named_columns(classes) or [("classes", classes)]
    require_unmasked(values, name)
    array = np.asarray(values, dtype=object)
    if others or array.shape[1:] not in [(), (1,)]:
        raise ValueError("The classes must be one column, with one class for each row.")
    given = array.ravel().tolist()
    distinct = set(given)
    if any(map(is_blank, distinct)):
        raise unusable(name, np.flatnonzero([is_blank(kind) for kind in given]), "a missing")
    kinds = sorted(distinct, key=lambda k: (0, k, "") if isinstance(k, Real) else (1, 0, str(k)))
    position = {kind: j for j, kind in enumerate(kinds)}
    data = paired(X, {name: np.array([position[kind] for kind in given])})
    require_same_rows(X, classes)
    data.require_finite()
    return data, [str(kind) for kind in kinds]


def is_blank(kind: Any) -> bool:
    return kind is None or str(kind).strip() in ("", "<NA>") or kind != kind


def starting_weights(start: Any, count: int | None = None) -> Array:
    """A float copy of `start`, which for a line must hold `count` weights."""
    weights = numbers(start, "start").astype(float)
    if not weights.size or not (abs(weights) < 1e90).all():
        raise ValueError(
            f"The start must be one or more finite numbers, below 1e90, not {repr(start)[:60]}."
        )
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


def whole_number(value: Any, name: str, least: int = 1) -> int:
    if not isinstance(value, Real) or not least <= float(value) < np.inf or value % 1 != 0:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return round(float(value))


def step_count(steps: Any, weights: int) -> int:
    count = whole_number(steps, "steps", least=0)
    if count * weights > MOST_NUMBERS:
        raise ValueError(
            f"A run keeps every step, and steps × weights may not pass the limit of "
            f"{MOST_NUMBERS:,}. Ask for at most {MOST_NUMBERS // weights:,} steps."
        )
    return count
