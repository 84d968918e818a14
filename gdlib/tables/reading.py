"""`read_table`: the steps from a file to a table, in order."""

import csv
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..descent import Array
from ..training import quietly
from . import binary, layout
from .cells import Cells, data_rows
from .columns import Column, Style
from .gap_codes import without_gap_codes
from .names import find_start, fitted_names, has_quoted_names, unique_names
from .refusals import OddRows
from .sources import Text, as_text, name_and_bytes
from .totals import find_totals


def read_table(path: Any, **options: Any) -> Any:
    """A text file, workbook or .mat file as a DataFrame. `.attrs["notes"]` has what was decided.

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
    import pandas as pd

    table = read(path, Options(**options))
    frame = pd.DataFrame(table.columns)
    frame.attrs["notes"] = table.notes
    return frame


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
        if not (isinstance(self.header, bool | None) or is_row_number(self.header)):
            raise ValueError("header is True, False or a row number. The top row is row 1.")
        skip = self.skip_rows
        is_count = isinstance(skip, Integral) and is_row_number(skip + 1)
        skip = range(1, skip + 1) if is_count else as_list(skip)
        if not all(map(is_row_number, skip)):
            raise ValueError(
                "skip_rows is a count of top rows, such as 2, or row numbers, such as [1, 9]."
            )
        self.skip_rows = set(map(int, skip))
        self.columns = list(map(str, as_list(self.columns)))
        if not isinstance(self.stand_ins, bool | None):
            self.stand_ins = as_list(self.stand_ins)
            if not all(isinstance(code, Real) for code in self.stand_ins):
                raise ValueError("stand_ins is True, False or a list of numbers, such as [-1].")


def is_row_number(value: Any) -> bool:
    return isinstance(value, Integral) and 0 < int(value) < 10**7


def as_list(value: Any) -> list[Any]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(value)
    return [] if value is None else [value]


@dataclass
class Table:
    """Columns by name, and what saving their file again needs to know."""

    columns: dict[str, Array]  # numbers, True and False, or text; a gap is NaN
    rows: Array  # the file's own row numbers
    notes: list[str]
    text: Callable[[], Text]
    style: Style
    names: list[str]  # as typed, of all the file's columns
    names_row: int | None
    encoding: str = "utf-8-sig"  # Excel needs the -sig


@quietly  # an infinite cell is refused in the end, and need not warn on the way
def read(path: Any, options: Options, likely_encoding: str = "utf-8") -> Table:
    """What `read_table` does, short of making a DataFrame."""
    notes: list[str] = []
    try:
        name, data = name_and_bytes(path)
        if name.lower().endswith(".mat"):
            table = from_arrays(binary.mat_columns(name, data, options.columns, notes), notes)
        elif data.startswith(binary.WORKBOOK_STARTS):
            stored = binary.sheet_rows(data, options.sheet, notes)
            table = from_text(binary.tabbed(stored, options.decimal or "."), True, options, notes)
        else:
            text = as_text(data, options.encoding, likely_encoding, notes)
            table = from_text(text, False, options, notes)
            table.encoding = text.encoding
        for name, values in table.columns.items():
            if values.dtype == float:
                values = without_gap_codes(name, values, table.rows, options.stand_ins, notes)
                table.columns[name] = finished(name, values, table.rows)
    except OddRows as odd:
        raise ValueError(f"{odd} {remedy(odd.rows, options.skip_rows)}") from None
    except ImportError as error:  # as in a browser
        raise ValueError("Only text files can be read here. Save the table as CSV.") from error
    except OSError as error:
        raise ValueError(f"{error.filename} cannot be opened: {error.strerror}.") from error
    except csv.Error as error:
        raise ValueError('A cell is far too long. Look for a quote (") left open.') from error
    table.notes = list(dict.fromkeys(notes))
    return table


def remedy(odd: set[int], skip: set[int]) -> str:
    if len(odd) > 100:  # too many to list
        return f"{len(odd):,} rows are like that: correct them in the file."
    return f"Correct the file, or leave out such rows with skip_rows={sorted(odd | skip)}."


def from_arrays(columns: dict[str, Array], notes: list[str]) -> Table:
    """A .mat file's table. Its names count as row 0, so that its rows count as in MATLAB."""
    names, arrays = list(columns), list(columns.values())

    def text() -> Text:
        return binary.tabbed([names, *zip(*arrays, strict=True)], ".")

    rows = np.arange(len(arrays[0])) + 1
    return Table(columns, rows, notes, text, Style("", set(), None, True), names, 0)


def from_text(text: Text, is_stored: bool, options: Options, notes: list[str]) -> Table:
    header = options.header
    skip = options.skip_rows | set(range(1, header or 0))
    head = list(islice(text.lines(), layout.SAMPLE_LINES + len(skip)))
    is_quoted = header is None and 1 not in skip and has_quoted_names(head)
    header = 1 if is_quoted else header
    sample = layout.Sample(head, "", skip, header)
    cut = None if is_stored else layout.best_sample(head, skip, header)
    if cut and (header is False or not layout.is_one_column(sample, cut, options.decimal)):
        sample = cut
    if not sample.number_columns:
        raise ValueError(
            "No rows of data with a column of numbers were found at the top of this file. "
            "If the table starts far down, say how many rows are above it with skip_rows=."
        )
    if sample.separator:
        notes.append(f"The columns are separated by {layout.SEPARATORS[sample.separator]}.")
    names_row, first = find_start(sample, header)
    typed = fitted_names(sample, names_row) if names_row else None
    if typed:
        notes.append(f"The column names are in row {names_row}.")
    else:
        notes.append(f"There are no column names: the data start in row {first}.")
        typed, names_row = [""] * sample.width, None
    if min(sample.rows) < (names_row or first):
        notes.append("Left out the text above that row.")
    needed = max(map(layout.used, [typed, *sample.usual.values()]))  # some end in spare separators
    cells = Cells(text.lines(), sample.separator, sample.width)
    rows = data_rows(cells, sample, first, needed, skip, notes)
    shown = set() if is_stored else sample.clear_marks()
    style = Style(sample.separator, shown, options.decimal, is_stored)
    table = Table({}, rows, notes, lambda: text, style, typed, names_row)
    fill(table, cells, options, keep_empty=is_quoted)
    return table


def fill(table: Table, cells: Cells, options: Options, keep_empty: bool) -> None:
    """Read the wanted columns, or all that hold data, and leave out the totals."""
    names, columns, rows, notes = unique_names(table.names), table.columns, table.rows, table.notes
    texts, with_strays = [], []  # the texts are where a label such as Total could stand
    for name in options.columns:
        if name not in names:
            raise ValueError(f"There is no column {name!r}. The columns are {names}.")
    if options.columns and names[0] not in options.columns:
        texts.append(Column("", cells.column(0, rows), rows, []).as_text([]))

    def read_column(name: str) -> tuple[str, Column, Array]:
        column = Column(name, cells.column(names.index(name), rows), rows, [])
        return name, column, column.read(table.style)

    for name, column, values in side_by_side(read_column, options.columns or names, len(rows)):
        columns[name] = values
        notes += column.notes
        if column.strays:
            with_strays.append(column)
            texts.append(column.as_text([]))
        elif values.dtype == object and np.mean(values[:100] == values[:100]) >= 0.5:
            texts.append(values)  # a thinly filled column holds remarks
        if not (options.columns or keep_empty or (values == values).any()):
            notes.append(f"Left out {name!r}, which is empty.")
            del columns[name]
    is_unnamed = any(table.names) and table.names[0] in ("", "Unnamed: 0") and not options.columns
    if is_unnamed and names[0] in columns and counts_rows(columns[names[0]]):
        notes.append("Left out the first column, which only numbers the rows.")
        del columns[names[0]]
    numbers = [values for values in columns.values() if values.dtype == float]
    totals = [] if options.keep_totals or not numbers else find_totals(numbers, texts, rows, notes)
    for column in with_strays:
        strays = [group for group in column.strays if not np.isin(group.places, totals).all()]
        column.refuse(strays, "is not a number")
    if totals:
        table.rows = np.delete(rows, totals)
        columns |= {name: np.delete(values, totals) for name, values in columns.items()}


def side_by_side(job: Callable, names: list[str], rows: int) -> Iterable:
    """`map`, on two cores. Threads pay only for long columns, and a browser has none."""
    if rows < 50_000 or sys.platform == "emscripten":
        return map(job, names)
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(2).map(job, names)  # its threads end with their work


def counts_rows(values: Array) -> bool:
    """Whether these are row numbers from 0 or 1, perhaps shuffled, with at most a few dropped."""
    if values.dtype.kind not in "if" or values.min() not in (0, 1):
        return False
    is_distinct = not (values % 1).any() and len(np.unique(values)) == len(values)
    return is_distinct and np.ptp(values) < len(values) + len(values) // 10 * 3


def finished(name: str, values: Array, rows: Array) -> Array:
    """Whole numbers as integers, and no infinity."""
    if np.isinf(values).any():
        raise ValueError(f"Row {rows[np.isinf(values)][0]} of column {name!r} is infinite.")
    whole = values.astype(np.int64)
    return whole if (whole == values).all() and abs(values).max() < 2**53 else values
