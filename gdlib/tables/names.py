"""Which row holds the column names, and which is the first row of data."""

import re
import unicodedata
from statistics import median

import numpy as np

from .formats import OddRows, as_number, marks_of
from .layout import REMARK, Rows, Shape, filled, used

HEDGED = re.compile(r"[<>≤≥~≈]=? ?-?[\d.,]+|-?[\d.,]+ ?[*+?]+")  # <0.01, ~5, 12*


def find_names(
    sample: Rows, shape: Shape, header: bool | int | None, separator: str, notes: list[str]
) -> tuple[list[str], int | None, int]:
    """The column names as typed, their row if there is one, and the first row of data."""
    n, first = find_start(sample, shape, header)
    names = fitted_names(sample, shape, n, separator) if n else None
    titles = [k for k in sample if k < first and not (names and k == n)]
    if titles:
        where = f"row {titles[0]}" if len(titles) == 1 else f"rows {titles[0]} to {titles[-1]}"
        notes.append(f"Left out the text above the table, in {where}.")
    if names:
        notes.append(f"The column names are in row {n}.")
        return names, n, first
    notes.append(f"There are no column names: the data start in row {first}.")
    return [""] * shape.width, None, first


def find_start(sample: Rows, shape: Shape, header: bool | int | None) -> tuple[int | None, int]:
    """The row with the column names, if there is one, and the first row of data."""
    clean = (n for n, row in shape.rows.items() if shape.votes(row) == {1})
    first, names = next(clean, min(shape.rows)), None
    for n in sorted((n for n in sample if n < first), reverse=True):
        row, votes = sample[n], shape.votes(sample[n])
        adjoins = n == first - 1 and not REMARK.match(row[0])
        is_over_index = shape.number_columns == [0] and not row[0] and all(row[1:]) and adjoins
        is_worded = votes == {-1} and (filled(row) > 1 or (adjoins and len(row) == shape.width))
        is_slip = any(map(HEDGED.fullmatch, row)) and shape.votes(sample.get(n - 1, [])) == {-1}
        if (is_worded and not is_slip) or is_over_index:
            names = n
            break
        # Going up, a row with gaps or slips is still data, and a lone phrase is a title.
        if filled(row) > 1 and (len(row) == shape.width or votes == {1} or adjoins):
            first = n
    is_open = header is None or header is True
    if is_open and (numbered := numbered_names(sample, shape, names, bool(header))):
        names = numbered
    elif header is False:
        is_data = names and len(sample[names]) == shape.width and sample[names][0] != "#"
        return None, names if names and is_data else first
    elif header is None:
        refuse_doubtful_names(sample, shape, names, first)
    else:
        names = (names or first) if header is True else header
        if names not in sample or names == max(sample):
            raise ValueError(f"Row {names} cannot be the header: it is empty, skipped or last.")
    return names, min(n for n in sample if n > names) if names else first


def refuse_doubtful_names(sample: Rows, shape: Shape, names: int | None, first: int) -> None:
    if names is not None:
        above = sample.get(names - 1, [])
        if len(above) == len(sample[names]) and filled(above) >= max(2, filled(sample[names])):
            raise OddRows(
                f"Rows {names - 1} and {names} could both hold the column names. Pass "
                f"header={names} if row {names} does. If not, it has words where numbers belong.",
                [names],
            )
        return
    if -1 in shape.votes(sample[first]):
        refuse_names_or_data(first, sample[first])
    for n, row in sample.items():
        if first < n < max(shape.rows) and filled(row) == shape.width and shape.votes(row) == {-1}:
            raise OddRows(
                f"Row {n} has words where numbers belong. If they are names, pass header={n}.", [n]
            )


def refuse_names_or_data(n: int, row: list[str]) -> None:
    raise OddRows(
        f"Row {n} ({', '.join(row)[:60]}) could be column names or data. "
        "Pass header=True if it is names, or header=False.",
        [n],
    )


def numbered_names(sample: Rows, shape: Shape, worded: int | None, asked: bool) -> int | None:
    """The row of names, if it is like "country,2019,2020" or "sample,400,410,420,430"."""
    usual = median(map(filled, shape.rows.values()))
    n = next(n for n, row in shape.rows.items() if filled(row) >= usual - 1)
    top, rows = shape.rows[n], [row for k, row in shape.rows.items() if k > n]
    if not rows or (worded and filled(sample[worded]) >= filled(top) - 1):
        return None
    places = [k for k, cell in enumerate(top) if marks_of(cell)]
    heads, *below = (np.array([rough_value(row[k]) for k in places]) for row in [top, *rows])
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    gaps = np.maximum(low - heads, heads - high)
    is_apart = not (gaps <= high - low).any()
    is_series = is_even(heads) and not all(map(is_even, below[:3]))
    if are_years(heads) and not are_years(np.ravel(below)):
        is_other_size = all((heads > 3 * high) | (3 * heads < low))
        is_sure, is_doubtful = len(heads) > 2 or is_other_size or np.ptp(heads) in (1, 5, 10), True
    else:
        is_sure = is_series and (are_years(heads) or (len(heads) > 3 and any(gaps > 0)))
        is_rising = len(heads) > 1 and all(np.diff(heads) > 0)
        has_corner = is_rising and len(heads) > 2 and not top[0] and all(row[0] for row in rows)
        is_sure = is_sure or (has_corner and 0 not in shape.number_columns)
        is_doubtful = is_series or has_corner or (is_rising and is_apart and len(rows) > 3)
    if is_doubtful and not (is_sure or asked or worded):
        refuse_names_or_data(n, top)
    return n if is_sure or (is_doubtful and not worded) else None


def rough_value(cell: str) -> float:
    return as_number(cell, marks_of(cell)[0]) if marks_of(cell) else np.nan


def is_even(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return len(steps) > 1 and steps[0] != 0 and np.allclose(steps, steps[0])


def are_years(values: np.ndarray) -> bool:
    values = values[~np.isnan(values)]
    return np.isin(values, range(1700, 2101)).sum() > 0.8 * len(values)


def fitted_names(sample: Rows, shape: Shape, n: int, separator: str) -> list[str] | None:
    """One name a column, or None if the row turns out to be a title."""
    names = sample[n]
    if len(names) == shape.width + 1 and re.fullmatch(r"#|%|.*:", names[0]):
        return names[1:]  # "Data:  y  x"
    labels = [row[0] for row in shape.rows.values()]
    counts_rows = labels[:3] in (["0", "1", "2"], ["1", "2", "3"])
    if len(names) == shape.width - 1 and separator != "," and counts_rows:
        return ["", *names]  # R and pandas print no name above their row numbers
    if len(names) >= max(map(used, shape.rows.values())) and used(names) <= shape.width:
        return (names + [""] * shape.width)[: shape.width]
    if separator == " ":
        return None  # with spaces between columns, any sentence looks like a row
    raise OddRows(
        f"Row {n} has {len(names)} names, but the rows below have {shape.width} values. It may "
        "be a title, or a number or a name may have a separator inside it.",
        [n],
    )


def unique_names(typed: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for k, name in enumerate(typed, 1):
        if k == 1:  # "# year" is a comment's mark and a name, unlike "#" and "# of rooms"
            name = re.sub(r"^#+\s*+(?!of\b)(?=\w)", "", name)
        name = unicodedata.normalize("NFC", name) or f"column {k}"
        while name in names:
            name += f" ({k})"
        names[name] = None
    return list(names)
