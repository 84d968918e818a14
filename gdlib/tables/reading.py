"""`read_table`: the steps from a file to a table, in order."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_integer, is_number

from . import formats, sources, summaries
from .formats import are_whole
from .grid import Grid, cut, from_stored
from .stand_ins import without_stand_ins


def read_table(
    path: Any,
    *,
    columns: Iterable[str] | None = None,
    sheet: str | int | None = None,
    header: bool | int | None = None,
    skip_rows: int | Iterable[int] | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    stand_ins: bool | Iterable[float] | None = None,
    keep_totals: bool = False,
) -> pd.DataFrame:
    """A text file, workbook or .mat file as a table. `.attrs["notes"]` says what was decided.

    path         a path, or an upload button
    columns      the names of the columns (or .mat variables) to keep
    sheet        a sheet's name, or its position from 1
    header       whether there is a row of column names, or that row's number
    skip_rows    how many top rows to leave out, or a list of row numbers, from 1
    decimal      "." or ",", for columns such as 1.234 that could be read either way
    encoding     such as "cp1250", if letters come out wrong
    stand_ins    whether far-off numbers such as 999 mean "missing", or a list of those that do
    keep_totals  True keeps rows that look like totals or averages
    """
    options = Options(columns, sheet, header, skip_rows, decimal, encoding, stand_ins, keep_totals)
    return read(path, options)[0].reset_index(drop=True)


@dataclass
class Options:
    """Those of `read_table`, checked."""

    columns: Any = None
    sheet: str | int | None = None
    header: bool | int | None = None
    skip_rows: Any = None
    decimal: str | None = None
    encoding: str | None = None
    stand_ins: Any = None
    keep_totals: bool = False

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        is_row = isinstance(self.header, int) and 0 < self.header < 10**7
        if not (self.header is None or self.header is False or is_row):
            raise ValueError("header is True, False or a row number. The top row is row 1.")
        self.skip_rows = rows_to_skip(self.skip_rows)
        if self.columns is not None:
            self.columns = [str(name) for name in as_list(self.columns)]
        if not isinstance(self.stand_ins, bool | None):
            self.stand_ins = as_list(self.stand_ins)
            if not all(map(is_number, self.stand_ins)):
                raise ValueError("stand_ins is True, False or a list of numbers, such as [-1].")


@np.errstate(all="ignore")  # an infinite cell is refused in the end, and need not warn on the way
def read(path: Any, options: Options) -> tuple[pd.DataFrame, Grid]:
    """The table, indexed by the file's own row numbers, and the text that it came from."""
    notes: list[str] = []
    layout = options.header, options.skip_rows, options.decimal
    try:
        name, data = sources.name_and_bytes(path)
        if name.lower().endswith(".mat"):
            table, grid = from_stored(sources.mat_table(name, data, options.columns, notes))
        else:
            is_workbook = data.startswith(sources.WORKBOOK_STARTS)
            if is_workbook:
                stored = sources.sheet_rows(data, options.sheet, notes)
                text = sources.tabbed(stored, options.decimal or ".")
            else:
                text = sources.plain_text(data, options.encoding, notes)
            cells, grid = cut(text, is_workbook, *layout, notes)
            table = to_table(cells, grid.style, options, notes)
        for column in table.select_dtypes("number"):
            table[column] = finished(without_stand_ins(table[column], options.stand_ins, notes))
    except formats.OddRows as odd:
        raise ValueError(f"{odd} {remedy(odd.rows, options.skip_rows)}") from None
    except OSError as error:
        raise ValueError(f"{error.filename} cannot be opened: {error.strerror}.") from error
    except csv.Error as error:
        raise ValueError('A cell is far too long. Look for a quote (") left open.') from error
    table.attrs["notes"] = list(dict.fromkeys(notes))
    return table, grid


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


def to_table(
    cells: pd.DataFrame, style: formats.Style, options: Options, notes: list[str]
) -> pd.DataFrame:
    """The wanted columns, or all that are not empty, with numbers as numbers and no totals."""
    for name in options.columns or []:
        if name not in cells:
            raise ValueError(f"There is no column {name!r}. The columns are {list(cells)}.")
    texts = {name: formats.tidied(cells[name]) for name in cells if cells[name].dtype.kind == "O"}
    columns, strays = {}, {}
    for name in options.columns or cells.columns:
        column = formats.read_column(texts[name], style, notes) if name in texts else cells[name]
        if name in texts and column.dtype.kind == "f":
            words = texts[name][~texts[name].index.isin(column.index)]
            texts[name] = strays[name] = words[~words.isin(formats.MISSING_NUMBER)]
        if options.columns or style.is_quoted or column.head().count() or column.count():
            columns[name] = column.reindex(cells.index)
        else:
            notes.append(f"Left out {name!r}, which is empty.")
    table = pd.DataFrame(columns, copy=False)
    if not options.keep_totals:
        # A thinly filled column at the side holds remarks, not the labels of rows.
        labels = [
            words
            for name, words in texts.items()
            if name == cells.columns[0] or name in strays or 2 * len(words) >= len(cells)
        ]
        table = summaries.without_summaries(table, labels, notes)
    for words in strays.values():
        formats.refuse_cells(words[words.index.isin(table.index)], "is not a number")
    return table


def finished(column: pd.Series) -> pd.Series:
    """Whole numbers as integers, and no infinity."""
    if column.dtype.kind != "f":
        return column
    values = column.to_numpy()
    if np.isinf(values).any():
        formats.refuse_cells(column[np.isinf(values)].astype(str), "is not a finite number")
    is_whole = all(are_whole(part) and not np.isnan(part).any() for part in (values[:100], values))
    return column.astype("int64") if is_whole else column
