"""Write a table for a spreadsheet to open. No file is ever replaced."""

import re
from csv import QUOTE_NONNUMERIC
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from .formats import MISSING, has_few_gaps, marks_of

PHONE = re.compile(r"\+[\d ().-]{7,}")


def as_text(cell: Any) -> Any:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    start = cell.strip() if isinstance(cell, str) else ""
    if not start.startswith(("=", "+", "-", "@")):
        return cell
    is_harmless = start in MISSING or marks_of(start) or PHONE.fullmatch(start)
    return cell if is_harmless else f"'{cell}"


def write_new(path: Path, data: bytes) -> Path:
    """Write under this name or, if it is taken, with a number added. Returns the path used."""
    names = (path.with_stem(f"{path.stem}-{k}") if k > 1 else path for k in count(1))
    try:
        free = next(name for name in names if not name.exists())
        with free.open("xb") as file:
            file.write(data)
    except OSError as error:
        raise ValueError(
            f"Could not save {str(path)!r}: {error.strerror}. Use a folder that you can write to."
        ) from None
    return free


def has_row_labels(table: pd.DataFrame | pd.Series) -> bool:
    """Whether the index is data, as after a groupby, and not mere row numbers."""
    index = table.index
    if any(index.names) or index.dtype.kind not in "iu":
        return True
    if isinstance(table, pd.Series):  # its labels may be all that says what it counts
        return not index.equals(pd.RangeIndex(len(index)))
    return not (0 in index[:1] and index.is_monotonic_increasing and has_few_gaps(index))


def save_table(table: pd.DataFrame, path: str | Path = "predictions.csv") -> Path:
    """Save as CSV and return the path used. If the name is taken, a number is added to it."""
    if not isinstance(table, pd.DataFrame | pd.Series):
        raise ValueError("save_table needs a table. Make one with pandas.DataFrame(...).")
    if not isinstance(path, str | Path) or Path(path).suffix.lower() != ".csv":
        raise ValueError(f"Tables are saved as CSV, so end the name {str(path)!r} with .csv.")
    safe = pd.DataFrame(table)
    if has_row_labels(table):
        safe = safe.reset_index(allow_duplicates=True)
    # Names are text in one row, so that they are quoted and cannot pass for data.
    levels = safe.columns.to_frame().astype(str).to_numpy()
    safe = safe.set_axis([as_text(" ".join(parts).strip()) for parts in levels], axis=1)
    for j, kind in enumerate(safe.dtypes):
        if not pd.api.types.is_numeric_dtype(kind):
            safe.isetitem(j, safe.iloc[:, j].map(as_text).array)
    if (is_blank := safe.isna().all(axis=1)).any():  # such a row would pass for spacing
        safe = safe.astype(object).mask(is_blank, "NA", axis=0)
    text = safe.to_csv(index=False, quoting=QUOTE_NONNUMERIC)
    return write_new(Path(path).expanduser(), text.encode("utf-8-sig"))  # Excel needs the -sig
