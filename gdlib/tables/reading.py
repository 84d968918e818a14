"""`read_table`: the steps from a file to a table, in order."""

import csv
import re
import tempfile
import unicodedata
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import infer_dtype, is_integer

from ..training.rounding import count
from . import formats, layout, rows, sources


def read_table(
    path: Any,
    *,
    columns: Iterable[str] | None = None,
    sheet: str | int | None = None,
    header: bool | int | None = None,
    skip_rows: int | Iterable[int] | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """A text file, workbook or .mat file as a table. `.attrs["notes"]` says what was decided.

    path       a path, or an upload button
    columns    the names of the columns (or .mat variables) to keep
    sheet      a sheet's name, or its position from 1
    header     whether there is a row of column names, or that row's number
    skip_rows  how many top rows to leave out, or a list of row numbers, from 1
    decimal    "." or ",", for columns such as 1.234 that could be read either way
    encoding   such as "cp1250", if letters come out wrong
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if not (header is None or header is False or (isinstance(header, int) and 0 < header < 10**7)):
        raise ValueError("header is True, False or a row number. The top row is row 1.")
    skip = rows_to_skip(skip_rows)
    wanted = None if columns is None else [str(name) for name in as_list(columns)]
    name, data = sources.name_and_bytes(path)
    notes: list[str] = []
    try:
        if name.lower().endswith(".mat"):
            table = sources.mat_table(data, wanted, notes)
            table.columns = pd.Index(unique_names(list(table.columns)))
        elif name.lower().endswith(sources.WORKBOOKS):
            text = sources.sheet_text(data, sheet, decimal or ".", notes)
            cells, _ = text_cells(text, "\t", header, skip, decimal, notes)
            table = to_table(cells, wanted, decimal, set(), notes)  # our own marks hint at nothing
        else:
            text = sources.plain_text(data, encoding, notes)
            cells, hints = text_cells(text, None, header, skip, decimal, notes)
            table = to_table(cells, wanted, decimal, hints, notes)
    except formats.OddRows as odd:
        raise ValueError(f"{odd} {remedy(odd.rows, skip)}") from None
    except csv.Error as error:
        raise ValueError('A cell is far too long. Look for a quote (") left open.') from error
    table = table.reset_index(drop=True)
    table.attrs["notes"] = list(dict.fromkeys(notes))
    return table


def remedy(odd: set[int], skip: set[int]) -> str:
    if len(odd) > 100:  # too many to list
        return f"{len(odd):,} rows are like that: correct them in the file."
    which = "the row" if len(odd) == 1 else f"the {len(odd)} rows like that"
    return f"Correct the file, or leave out {which} with skip_rows={sorted(odd | skip)}."


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def rows_to_skip(skip_rows: Any) -> set[int]:
    if skip_rows is None:
        return set()
    if is_integer(skip_rows) and 0 <= skip_rows < 10**7:
        return set(range(1, skip_rows + 1))
    numbers = as_list(skip_rows)
    if isinstance(skip_rows, Iterable) and all(is_integer(n) and n > 0 for n in numbers):
        return {int(n) for n in numbers}
    raise ValueError("skip_rows is a count of top rows, such as 2, or row numbers, such as [1, 9].")


def text_cells(
    text: str,
    separator: str | None,
    header: bool | int | None,
    skip: set[int],
    decimal: str | None,
    notes: list[str],
) -> tuple[pd.DataFrame, set[str]]:
    """The cells under their names, and the file's hints on its decimal mark."""
    if skip:
        notes.append(f"Left out {count(len(skip), 'row')} because of skip_rows.")
    skip = skip | set(range(1, header or 0))
    lines = islice(re.finditer(".*\n?", text), layout.SAMPLE + len(skip))
    head = "".join(line[0] for line in lines)
    if separator is None and (separator := layout.find_separator(head, skip)):
        notes.append(f"The columns are separated by {layout.SEPARATORS[separator]}.")
    head, _ = layout.evened(head, separator or "\t")
    text, separator = layout.evened(text, separator or "\t")
    sample = layout.split(head, separator, skip)
    shape = layout.Shape.of(sample)
    if not shape.number_columns:
        raise ValueError(
            "No rows of data with a column of numbers were found at the top of this file. "
            "If the table starts far down, say how many rows are above it with skip_rows=."
        )
    names, first = find_names(sample, shape, header, separator, notes)
    start = layout.start_of_row(head, separator, first)
    end = layout.end_of_data(text, separator, shape, notes)
    if end <= start:
        raise ValueError(f"No data were found from row {first} on. Check header= and skip_rows=.")
    top = [row for n, row in shape.rows.items() if n >= first]
    names = names[: max(map(layout.used, [names, *top]))]  # rows may end in spare separators
    clear = {k: formats.clear_marks(row[k] for row in top) for k in shape.number_columns}
    hints = set(chain(*clear.values(), {";": ";", ",": "."}.get(separator, ""), decimal or ""))
    with tempfile.TemporaryDirectory() as folder:
        skip = {n for n in skip if n > first}
        body = rows.Body(Path(folder, "rows.csv"), separator, len(names), first, skip)
        body.write(text, start, end)
        cells = parsed(body, unique_names(names), top, clear, hints, notes)
    if any(names) and names[0] in ("", "Unnamed: 0") and is_index(cells):
        notes.append("Left out the first column, which only numbers the rows.")
        cells = cells.iloc[:, 1:]
    return cells, hints


def parsed(
    body: rows.Body,
    names: list[str],
    top: list[list[str]],
    clear: dict[int, set[str]],
    hints: set[str],
    notes: list[str],
) -> pd.DataFrame:
    """Numbers where pandas can be trusted with them, and text elsewhere."""
    mark = "," if "," in hints and "." not in hints else "."
    # A column of a few repeated words is examined once a word, not once a row.
    others = [k for k in range(body.width) if k not in clear]
    labels = [k for k in others if len({row[k] for row in top}) * 10 < len(top)]
    try:
        cells = body.read(notes, decimal=mark, dtype=dict.fromkeys(labels, "category"))
    except TypeError:  # pandas 3.0 cannot join categories across a long run of missing values
        cells = body.read(notes, decimal=mark)
    floats = [k for k in range(body.width) if cells[k].dtype.kind == "f"]
    # pandas reads 1.234 without a second thought. Where that is in doubt, go back to the text.
    doubtful = [k for k in floats if hints & {";", ","} and not clear.get(k)]
    # It also reads in blocks, so one word leaves a column part numbers and part text.
    doubtful += [k for k in range(body.width) if infer_dtype(cells[k]).startswith("mixed")]
    if doubtful:
        again = body.parse(usecols=range(body.width), dtype=dict.fromkeys(doubtful, str))
        cells[doubtful] = again.loc[cells.index, doubtful]
    if mark == ",":
        notes += [f"Column {names[k]!r} has a decimal comma." for k in floats if k not in doubtful]
    cells.columns = pd.Index(names)
    return cells


def find_names(
    sample: layout.Rows,
    shape: layout.Shape,
    header: bool | int | None,
    separator: str,
    notes: list[str],
) -> tuple[list[str], int]:
    """The column names as typed, and the first row of data."""
    n, first = layout.find_start(sample, shape, header)
    names = layout.fitted_names(sample, shape, n, separator) if n else None
    titles = [k for k in sample if k < first and not (names and k == n)]
    if titles:
        where = f"row {titles[0]}" if len(titles) == 1 else f"rows {titles[0]} to {titles[-1]}"
        notes.append(f"Left out the text above the table, in {where}.")
    notes.append(
        f"The column names are in row {n}."
        if names
        else f"There are no column names: the data start in row {first}."
    )
    return names or [""] * shape.width, first


def unique_names(typed: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for k, name in enumerate(typed, 1):
        name = unicodedata.normalize("NFC", name) or f"column {k}"
        while name in names:
            name += f" ({k})"
        names[name] = None
    return list(names)


def is_index(cells: pd.DataFrame) -> bool:
    """Whether an unnamed first column is the row numbers that pandas or R saved."""
    numbers = pd.to_numeric(cells.iloc[:, 0], errors="coerce")
    whole = (numbers % 1 == 0).all() and numbers.is_unique
    # Rows may have been filtered or shuffled before saving, but one of two columns is data.
    return bool(whole and (cells.shape[1] > 2 or (numbers.diff().iloc[1:] == 1).all()))


def has_values(column: pd.Series) -> bool:
    return any(part.count() for part in (column.head(), column))  # most show it at once


def to_table(
    cells: pd.DataFrame,
    wanted: list[str] | None,
    decimal: str | None,
    hints: set[str],
    notes: list[str],
) -> pd.DataFrame:
    """The wanted columns, or all that are not empty, with numbers as numbers."""
    rows.refuse_named_totals(cells)
    names = [name for name in cells.columns if has_values(cells[name])]
    if wanted is None:
        empty = [name for name in cells.columns if name not in names]
        notes += [f"Left out {name!r}, which is empty." for name in empty]
    for name in wanted or []:
        if name not in cells:
            raise ValueError(f"There is no column {name!r}. Choose columns= from {names}.")
    chosen = dict.fromkeys(wanted or names)
    table = pd.DataFrame(
        {name: formats.read_column(cells[name], decimal, hints, notes) for name in chosen},
        copy=False,
    )
    rows.refuse_unnamed_total(table)
    return table
