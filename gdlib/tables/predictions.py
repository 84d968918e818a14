"""The reader's own file, with a column of predictions added and every other cell left alone."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from .grid import Grid
from .names import unique_names
from .saving import as_text, write_new


def save_predictions(
    grid: Grid, predicted: pd.Series, typed: list[dict[str, str]], suffix: str
) -> tuple[Path, int]:
    """Returns the path used, and how many cells needed an apostrophe to stay text.

    predicted  by row number, under the new column's name
    typed      further rows, as cells by column name, the new column among them
    """
    style, heading = grid.style, str(predicted.name)
    is_delimited = style.separator in ("\t", ";", "|", ",")
    separator = style.separator if is_delimited else ";" if style.mark == "," else ","
    added = {n: written(value, style.mark) for n, value in predicted.items()}
    added[grid.names_row] = heading
    width = max(len(grid.names), *(len(cells) for n, _, cells in records(grid) if n in added))
    names, last = unique_names(grid.names), predicted.index[-1]
    file, guarded = io.StringIO(), 0
    writer = csv.writer(file, delimiter=separator)

    def write(line: str | None, cells: list[str], prediction: list[str]) -> None:
        nonlocal guarded
        safe = list(map(as_text, cells))
        ending = [""] * (width - len(cells)) + list(map(as_text, prediction)) if prediction else []
        if line is not None and safe == cells:  # as it was, down to its quotes and spaces
            file.write(line)
            writer.writerow(["", *ending] if ending else [])
        else:
            guarded += sum(new != old for new, old in zip(safe, cells, strict=True))
            writer.writerow(safe + ending)

    for n, line, cells in records(grid):
        write(line if is_delimited else None, cells, [added[n]] if n in added else [])
        for row in typed if n == last else []:
            write(None, [(row | {heading: ""}).get(name, "") for name in names], [row[heading]])
    suffix = suffix.lower() if is_delimited and suffix.lower() in (".tsv", ".txt") else ".csv"
    return write_new(Path(f"predictions{suffix}"), file.getvalue().encode("utf-8-sig")), guarded


def records(grid: Grid) -> Iterator[tuple[int, str | None, list[str]]]:
    """Each row's number, its text if that can stand as it is, and its cells."""
    lines, start = grid.text().removesuffix("\n").split("\n"), 0
    ended = (f"{line}\n" for line in lines)
    reader = csv.reader(ended, delimiter=grid.separator, skipinitialspace=True)
    for n, cells in enumerate(reader, grid.top_row):
        if n == grid.names_row and cells[0].strip() != grid.names[0]:
            yield n, None, grid.names  # these names did not stand above their own columns
        elif grid.separator == " " and n < (grid.names_row or 0):
            yield n, None, [" ".join(cells)]  # a title is one cell, not one for each word
        else:
            yield n, "\n".join(lines[start : reader.line_num]), cells
        start = reader.line_num


def written(value: float, mark: str) -> str:
    return "" if pd.isna(value) else f"{value:.10g}".replace(".", mark)
