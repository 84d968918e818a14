"""Write a table for a spreadsheet to open."""

from csv import QUOTE_NONNUMERIC
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd


def as_text(cell: Any) -> Any:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell


def save_table(table: pd.DataFrame, path: str | Path = "predictions.csv") -> Path:
    """Save as CSV and return the path used. If the name is taken, a number is added to it."""
    path, safe = Path(path), table.rename(columns=as_text)
    if path.suffix.lower() != ".csv":
        raise ValueError(f"Tables are saved as CSV, so end the name {path.name!r} with .csv.")
    for j, kind in enumerate(safe.dtypes):
        if not pd.api.types.is_numeric_dtype(kind):
            safe.isetitem(j, safe.iloc[:, j].map(as_text).array)
    for k in count(1):
        free = path.with_stem(f"{path.stem}-{k}") if k > 1 else path
        if not free.exists():
            break
    try:  # Excel needs the -sig mark to see that the text is UTF-8
        safe.to_csv(free, mode="x", index=False, encoding="utf-8-sig", quoting=QUOTE_NONNUMERIC)
    except OSError as error:
        raise ValueError(f"Could not save {str(free)!r}: {error}. Choose another folder.") from None
    return free
