"""Which row holds the column names, and which is the first row of data."""

import re
import unicodedata
from statistics import median

import numpy as np

from .layout import REMARK, Sample, filled, split, used, vote
from .notation import GAPS, as_number, marks_of
from .refusals import OddRows


def has_quoted_names(head: list[str]) -> bool:
    """Whether a CSV file's top row is in quotes above bare numbers, as `save_table` writes it."""
    bare_top, _, bare_rest = re.sub('"[^"]*"', "", "".join(head)).partition("\n")
    top, second, *_ = *split(head[:2], ","), []
    may_be_data = any(
        not vote(cell) or "," in cell and marks_of(cell) for cell in top
    ) or bare_top.strip(",")
    has_numbers = re.search(r"\d", bare_rest) and any(second) and max(map(vote, second)) >= 0
    return bool(has_numbers and len(top) == len(second) and not may_be_data)


def find_start(sample: Sample, header: bool | int | None) -> tuple[int | None, int]:
    """The row with the column names, if there is one, and the first row of data."""
    rows = sample.rows
    names, first = worded_names(sample)
    if header is False:
        is_data = names and len(rows[names]) == sample.width and rows[names][0] != "#"
        return None, names if names and is_data else first
    if header is None or header is True:
        names = numbered_names(sample, names, bool(header)) or names
    if header is None:
        refuse_doubtful_names(sample, names, first)
    else:
        names = (names or first) if header is True else header
        if names not in rows or names == max(rows):
            raise ValueError(f"Row {names} cannot be the header: it is empty, skipped or last.")
    return names, min(n for n in rows if n > names) if names else first


def worded_names(sample: Sample) -> tuple[int | None, int]:
    """Going up from the numbers, the first row of words above them, and where the data start."""
    clean = (n for n, row in sample.usual.items() if sample.votes(row) == {1})
    first = next(clean, min(sample.usual))
    for n in reversed([n for n in sample.rows if n < first]):
        row = sample.rows[n]
        votes, is_whole = sample.votes(row), len(row) == sample.width
        adjoins = n == first - 1 and not REMARK.match(row[0])
        if votes == {-1} and (filled(row) > 1 or (adjoins and is_whole)):
            return n, first
        # A row with gaps or slips is still data, and a lone phrase is a title.
        if (filled(row) > 1 or GAPS.issuperset(row)) and (is_whole or votes == {1} or adjoins):
            first = n
    return None, first


def numbered_names(sample: Sample, worded: int | None, asked: bool) -> int | None:
    """The row of names, if it is like "country,2019,2020" or "sample,400,410,420,430"."""
    usually_filled = median(map(filled, sample.usual.values()))
    n = next(n for n, row in sample.usual.items() if filled(row) >= usually_filled - 1)
    top, *rows = [row for k, row in sample.usual.items() if k >= n][:30]
    if not rows or (worded and filled(sample.rows[worded]) > max(filled(top) - 2, filled(top) / 2)):
        return None
    places = [k for k, cell in enumerate(top) if marks_of(cell)]
    values = np.array([[rough_value(row[k]) for k in places] for row in [top, *rows]])
    heads, below = values[0], values[1:]
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    is_series = is_even(heads) and not all(map(is_even, below[:3]))
    if are_years(heads) and (is_series or not are_years(below[below == below])):
        # One or two may be data by chance, unless they are a usual span or of quite another size.
        is_other_size = all((heads > 10 * high) | (10 * heads < low))
        is_usual_span = np.ptp(heads) in (1, 5, 10)
        is_sure = len(heads) > 2 or is_usual_span or is_other_size or -1 in sample.votes(top)
        is_doubtful = True
    else:
        is_sure = is_series and len(heads) > 3 and any((heads < low) | (heads > high))
        is_doubtful = is_series or (len(heads) > 2 and not top[0] and all(np.diff(heads) > 0))
    if is_doubtful and not (is_sure or asked or worded):
        refuse_names_or_data(n, top)
    return n if is_sure or (is_doubtful and not worded) else None


def are_years(values: np.ndarray) -> bool:
    return bool(np.isin(values, range(1700, 2101)).all())


def rough_value(cell: str) -> float:
    return as_number(cell, marks_of(cell)[0]) if marks_of(cell) else np.nan


def is_even(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return len(steps) > 1 and steps[0] != 0 and np.allclose(steps, steps[0])


def refuse_doubtful_names(sample: Sample, names: int | None, first: int) -> None:
    rows = sample.rows
    if names:
        above = rows.get(names - 1, [])
        if len(above) == sample.width and filled(above) >= max(2, filled(rows[names])):
            raise OddRows(
                f"Rows {names - 1} and {names} could both hold the column names. Pass "
                f"header={names} if row {names} does. If not, it has words where numbers belong.",
                [names],
            )
        return
    is_like_a_title = first + 1 not in rows and filled(rows[first]) < filled(
        rows.get(first + 2, [])
    )
    if is_like_a_title or -1 in sample.votes(rows[first]):
        refuse_names_or_data(first, rows[first])
    last = max(sample.usual)
    for n, row in rows.items():
        if first < n < last and filled(row) == sample.width and sample.votes(row) == {-1}:
            raise OddRows(
                f"Row {n} has words where numbers belong. If they are names, pass header={n}.", [n]
            )


def refuse_names_or_data(n: int, row: list[str]) -> None:
    raise OddRows(
        f"Row {n} ({', '.join(row)[:60]}) could be column names, a title or data. "
        "Pass header=True if it is names, or header=False if it is data.",
        [n],
    )


def fitted_names(sample: Sample, n: int) -> list[str] | None:
    """One name a column, or None if row n turns out to be a title."""
    names, width = sample.rows[n], sample.width
    if len(names) == width + 1 and re.fullmatch(r"#|%|.*:", names[0]):
        return names[1:]  # "Data:  y  x"
    labels = "".join(row[0] for row in sample.usual.values())
    if len(names) == width - 1 and sample.separator != "," and labels.startswith(("012", "123")):
        return ["", *names]  # R and pandas print no name above their row numbers
    if len(names) >= max(map(used, sample.usual.values())) and used(names) <= width:
        return (names + [""] * width)[:width]
    if sample.separator == " ":
        return None  # with spaces between columns, any sentence looks like a row
    raise OddRows(
        f"Row {n} has {len(names)} names, but the rows below have {width} values. It may "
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
