"""From a path or an upload to text, or to the variables of a .mat file."""

import io
import re
from pathlib import Path
from typing import Any

import chardet
import numpy as np
import pandas as pd

MOST_MEGABYTES = 250
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# With ascii on the list, chardet can answer for a plain file without scoring the others.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp932", "gb18030"]


def name_and_bytes(source: Any) -> tuple[str, bytes]:
    """The file behind a path, an upload button, its value, or one entry of that."""
    if isinstance(source, str | Path):
        path = Path(source).expanduser()
        try:
            if not path.is_file():
                raise ValueError(f"There is no file at {path.absolute()}. Check name and folder.")
            check_size(path.name, path.stat().st_size)
            return path.name, path.read_bytes()
        except OSError as error:
            raise ValueError(f"{path} cannot be opened: {error.strerror}.") from error
    files = getattr(source, "value", source)
    files = files if isinstance(files, tuple | list) else [files]
    if len(files) != 1 or not isinstance(files[0], dict) or "content" not in files[0]:
        raise ValueError("Upload one file first, or give a file's path, such as 'grades.csv'.")
    check_size(files[0]["name"], len(files[0]["content"]))
    return files[0]["name"], bytes(files[0]["content"])


def check_size(name: str, size: int) -> None:
    if size == 0:
        raise ValueError(f"{name} is empty. Save or export it again.")
    if size > MOST_MEGABYTES * 1e6:
        raise ValueError(f"{name} is over the limit of {MOST_MEGABYTES} MB. Save a part of it.")


def plain_text(data: bytes, encoding: str | None, notes: list[str]) -> str:
    """The bytes as text, with every kind of line end made the same."""
    if encoding is None:
        found = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)
        encoding = found["encoding"]
    if encoding is None:
        raise ValueError(
            "This file is not text, a workbook (.xlsx, .xls) or a .mat file. Save the table as "
            "CSV. If it is text after all, name its encoding, such as encoding='utf-8'."
        )
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read().removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"This file cannot be read as {encoding} text. Try encoding='utf-8' or 'cp1252'."
        ) from error
    if "\0" in text:  # pandas would end the cell there, without a word
        row = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"Row {row} has a NUL character, which is not text. Save it as CSV again.")
    if not (text.isascii() or encoding.lower().startswith("utf")):
        notes.append(f"Read the text as {encoding}. If letters look wrong, pass encoding=.")
    return text


def sheet_text(data: bytes, sheet: str | int | None, mark: str, notes: list[str]) -> str:
    """One sheet as tab-separated text, so that it is read like any other table."""
    try:
        book = pd.read_excel(
            io.BytesIO(data), None, header=None, dtype=object, na_filter=False, engine="calamine"
        )
    except Exception as error:  # each kind of workbook fails in its own way
        raise ValueError(
            "This workbook cannot be opened: it is damaged, has a password, or is another kind "
            "of file renamed. Open it in a spreadsheet and save it as .xlsx or CSV."
        ) from error
    filled = [name for name in book if not book[name].empty]
    if not filled:
        raise ValueError("Every sheet of this workbook is empty.")
    choices: dict[Any, Any] = dict(enumerate(book, 1)) | {name: name for name in book}
    chosen = filled[0] if sheet is None and len(filled) == 1 else choices.get(sheet)
    if chosen not in filled:
        largest = max(filled, key=lambda name: book[name].size)
        raise ValueError(
            f"The sheets with something in them are {filled}. Choose one: sheet={largest!r}."
        )
    notes.append(f"Read the sheet {chosen!r}.")
    cells = book[chosen].map(cell_text, mark=mark)
    return cells.to_csv(sep="\t", header=False, index=False, lineterminator="\n")


def cell_text(cell: Any, mark: str) -> str:
    if not isinstance(cell, float):
        return " ".join(str(cell).splitlines()).removesuffix(" 00:00:00")
    # A stored 1.234 is written 1.2340, which cannot be taken for a thousand and more.
    return "" if np.isnan(cell) else re.sub(r"(\.\d{3})$", r"\g<1>0", str(cell)).replace(".", mark)


def mat_table(data: bytes, wanted: list[str] | None, notes: list[str]) -> pd.DataFrame:
    """The variables side by side. A matrix X gives the columns X_1, X_2 and so on."""
    from scipy.io import loadmat  # here, because it is slow to import

    try:
        stored = loadmat(io.BytesIO(data))
    except Exception as error:
        raise ValueError(
            "This .mat file is damaged or in the 7.3 format. In MATLAB or Octave, load it first, "
            "and then save a copy under a new name: s = load(old); save(new, '-struct', 's', '-v7')"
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
