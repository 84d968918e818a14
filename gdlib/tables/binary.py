"""Files that are not text: workbooks, and MATLAB's .mat."""

import io
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from .names import unique_names
from .sources import Text, csv_text

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the IMF's ".xls", for one, is text


def sheet_rows(data: bytes, sheet: str | int | None, notes: list[str]) -> list[list[Any]]:
    """The cells of the sheet asked for, or else of the one visible sheet with numbers in it."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = book.sheet_names
        if sheet is None:
            asked = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        else:
            asked = [name for name in names if name == str(sheet)]
            asked = asked or [name for k, name in enumerate(names, 1) if k == sheet]
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(False)
            for name in asked
        }
    except Exception as error:  # each kind of workbook fails in its own way
        raise ValueError(
            "This workbook cannot be opened: it is damaged, has a password, or is another kind "
            "of file, such as a .zip. Open it, and save the table as .xlsx or CSV."
        ) from error
    tables = [name for name in sheets if {int, float} & set(map(type, chain(*sheets[name])))]
    tables = tables or [name for name in sheets if sheets[name]]  # numbers may be stored as text
    if not tables:
        raise ValueError(f"No filled sheet was found. Choose one of {names} with sheet=.")
    if len(tables) > 1:
        longest = max(tables, key=lambda name: len(sheets[name]))
        raise ValueError(f"The sheets with data are {tables}. Choose one: sheet={longest!r}.")
    notes.append(f"Read the sheet {tables[0]!r}.")
    return sheets[tables[0]]


def tabbed(rows: Iterable[Iterable[Any]], mark: str) -> Text:
    """Stored cells as tab-separated text, so that they are read and saved like any other table."""
    text = csv_text(([cell_text(cell, mark) for cell in row] for row in rows), delimiter="\t")
    return Text(text.encode(), "utf-8")


def cell_text(cell: Any, mark: str) -> str:
    if isinstance(cell, float):
        return str(cell).removesuffix(".0").replace(".", mark)
    return " ".join(str(cell).splitlines()).removesuffix(" 00:00:00")


def mat_columns(
    file: str, data: bytes, wanted: list[str], notes: list[str]
) -> dict[str, np.ndarray]:
    """The variables side by side. A matrix X gives the columns X_1, X_2 and so on."""
    from scipy.io import loadmat  # here, because it is slow to import

    try:
        stored = loadmat(io.BytesIO(data))
    except Exception as error:
        quoted = Path(file).stem.replace("'", "''")
        raise ValueError(
            "This .mat file is damaged or in the 7.3 format. In MATLAB or Octave, load it first, "
            "then save a copy under a name that is not in use: "
            f"s = load('{quoted}.mat'); save('{quoted}-v7.mat', '-struct', 's', '-v7')"
        ) from error
    arrays = {
        name: value.T if len(value) == 1 else value
        for name, value in stored.items()
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf"
        if value.ndim == 2 and value.size
    }
    if not arrays:
        raise ValueError("This .mat file has no vector or matrix of real numbers.")
    lengths = {name: len(value) for name, value in arrays.items()}
    wanted = wanted or list(arrays)
    if not set(wanted) <= set(arrays) or len({lengths[name] for name in wanted}) > 1:
        alike = [name for name in arrays if lengths[name] == max(lengths.values())]
        raise ValueError(
            f"The variables and their numbers of rows are {lengths}. "
            f"Choose some of equal length, such as columns={alike}."
        )
    unused = [name for name in stored if name not in wanted and not name.startswith("__")]
    notes += [f"Left out the variable {name!r}." for name in unused]
    titles, columns = [], []
    for name in wanted:
        width = arrays[name].shape[1]
        titles += [f"{name}_{k + 1}" for k in range(width)] if width > 1 else [name]
        columns += list(arrays[name].T.astype(float))  # stored uint8 would overflow
    return dict(zip(unique_names(titles), columns, strict=True))
