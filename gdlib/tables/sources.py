"""From a path or an upload to text, or to the variables of a .mat file."""

import csv
import io
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit
from pandas.api.types import is_number

MOST_MEGABYTES = 250
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the IMF's ".xls", for one, is text
ENCODINGS = ["utf-8", "cp1252", "cp932", "latin-1"]  # the first that fits, if there is no BOM


def name_and_bytes(source: Any) -> tuple[str, bytes]:
    """The file behind a path, an upload button, its value, or one entry of that."""
    match getattr(source, "value", source):
        case str() | Path() as typed:
            path = Path(typed).expanduser()
            if not path.is_file():
                raise ValueError(f"There is no file at {path.absolute()}. Check name and folder.")
            check_size(path.name, path.stat().st_size)
            return path.name, path.read_bytes()
        case [file]:
            return name_and_bytes(file)
        case {"content": data, "name": name} | {"content": data, "metadata": {"name": name}}:
            check_size(name, len(data))
            return name, bytes(data)
        case dict(files) if len(files) == 1:  # ipywidgets 7 keeps its files by name
            return name_and_bytes(*files.values())
    raise ValueError("Upload one file first, or give a file's path, such as 'grades.csv'.")


def check_size(name: str, size: int) -> None:
    if size == 0:
        raise ValueError(f"{name} is empty. Save or export it again.")
    if size > MOST_MEGABYTES * 1e6:
        raise ValueError(f"{name} is over the limit of {MOST_MEGABYTES} MB. Save a part of it.")


def plain_text(data: bytes, encoding: str | None, notes: list[str]) -> str:
    """The bytes as text, with every kind of line end made the same."""
    try:
        if encoding:
            text = data.decode(encoding).removeprefix("\ufeff")
        else:
            found = UnicodeDammit(data, user_encodings=ENCODINGS)
            text, encoding = str(found.unicode_markup), str(found.original_encoding)
    except (UnicodeError, LookupError, TypeError) as error:
        raise ValueError(
            f"This file cannot be read as {encoding} text. Try encoding='utf-8' or 'cp1252'."
        ) from error
    if "\0" in text:  # pandas would end the cell there, without a word
        row = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(
            f"Row {row} has a NUL character, which is not text. Save the table as CSV or .xlsx. "
            "If it is UTF-16 text, pass encoding='utf-16-le'."
        )
    if not (text.isascii() or encoding.lower().startswith("utf")):
        notes.append(f"Read the text as {encoding}. If letters look wrong, pass encoding=.")
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)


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
    tables = [name for name in sheets if any(map(is_number, chain(*sheets[name])))]
    tables = tables or [name for name in sheets if sheets[name]]  # numbers may be stored as text
    if not tables:
        fault = "Every sheet on show is empty" if sheet is None else f"{sheet!r} is no filled sheet"
        raise ValueError(f"{fault}. The sheets are {names}: choose one with sheet=.")
    if len(tables) > 1:
        longest = max(tables, key=lambda name: len(sheets[name]))
        raise ValueError(f"The sheets with data are {tables}. Choose one: sheet={longest!r}.")
    notes.append(f"Read the sheet {tables[0]!r}" + (f", of {names}." if names[1:] else "."))
    return sheets[tables[0]]


def tabbed(rows: Iterable[Iterable[Any]], mark: str) -> str:
    """Stored cells as tab-separated text, so that they are read and saved like any other table."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([cell_text(cell, mark) for cell in row] for row in rows)
    return text.getvalue()


def cell_text(cell: Any, mark: str) -> str:
    if isinstance(cell, float):
        return str(cell).removesuffix(".0").replace(".", mark)
    return " ".join(str(cell).splitlines()).removesuffix(" 00:00:00")


def mat_table(file: str, data: bytes, wanted: list[str] | None, notes: list[str]) -> pd.DataFrame:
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
    columns = [
        pd.Series(column, name=name if arrays[name].shape[1] == 1 else f"{name}_{k}")
        for name in wanted
        for k, column in enumerate(arrays[name].T.astype(float), 1)  # stored uint8 would overflow
    ]
    return pd.concat(columns, axis=1)
