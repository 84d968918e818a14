"""Every row of a text cut into cells, and which of those rows are the table."""

import csv
from io import StringIO
from itertools import chain, islice
from typing import TextIO

import numpy as np

from ..descent import Array
from ..training import count
from .layout import REMARK, SAMPLE_LINES, Sample, evened, filled, split, used
from .refusals import FEW, OddRows

BLOCK = 200_000  # characters at a time: few enough to stay in the processor's cache
ROW_END = b"\xff"  # a byte that UTF-8 never uses
SPACE = ord(" ")
FIRST_BYTES = 256 ** np.arange(8, dtype=np.uint64) - 1  # masks that keep 0 to 7 bytes of a word


class Cells:
    """All the cells as one run of bytes, each ended by a zero: far less than a string for each.

    Row 0 is one empty cell. `widths` has each row's number of cells, or 0 if all are empty.
    """

    def __init__(self, text: TextIO, separator: str, width: int) -> None:
        self.separator = separator
        self.width = width
        self.data = bytearray(1)
        starts = [np.arange(2, dtype=np.int32)]
        widths = [np.ones(1, int)]
        while block := text.read(BLOCK) + text.readline():
            rows, between = self.cut(block.removesuffix("\n") + "\n", text, sum(map(len, widths)))
            codes = np.frombuffer(rows, np.uint8).copy()
            ends = np.flatnonzero((codes == between) | (codes == rows[-1]))
            starts.append(ends.astype(np.int32) + len(self.data) + 1)
            widths.append(np.diff(np.flatnonzero(codes[ends] != between), prepend=-1))
            codes[ends] = 0
            self.data += codes.data
        self.data += bytes(8)
        self.starts = np.concatenate(starts)
        self.widths = np.concatenate(widths)
        self.firsts = np.append(0, self.widths.cumsum())  # the number of each row's first cell
        codes = np.frombuffer(self.data, np.uint8)
        edges = self.starts[self.firsts]
        may_be_empty = (codes[edges[:-1]] <= SPACE) & (codes[edges[1:] - 2] <= SPACE)
        for n in np.flatnonzero(may_be_empty | (self.widths > width)).tolist():
            length = used(self.row(n))
            self.widths[n] = length and max(length, min(self.widths[n], width))

    def cut(self, block: str, later: TextIO, first_row: int) -> tuple[bytes, int]:
        """The rows, each ended by the same byte, and the byte between cells. No cell has either."""
        lines, delimiter = evened(chain(StringIO(block), later), self.separator)
        if '"' not in block and " " not in self.separator:
            return block.encode(), ord(delimiter)
        # A quote that is left open at the end of a line swallows the next, so it must be sound.
        strict = any(line.count('"') % 2 for line in StringIO(block))
        rows = []
        try:
            for row in islice(split(lines, delimiter, strict), block.count("\n")):
                is_gap = row == [""] and self.width == 1
                rows.append(b"NA" if is_gap else "\0".join(row).encode())
        except csv.Error:
            n = first_row + len(rows)
            raise ValueError(f'Row {n} has a quote (") without its pair. Add one.') from None
        return ROW_END.join(rows) + ROW_END, 0

    def row(self, n: int) -> list[str]:
        start, end = self.starts[self.firsts[n : n + 2]]
        cells = self.data[start:end].decode().split("\0")
        return list(map(str.strip, cells[: self.widths[n]]))

    def column(self, k: int, rows: Array) -> list[tuple[Array, Array]]:
        """Cells of about one length: where they are among `rows`, and their bytes, padded with 0.

        They are fetched in words of eight bytes, which NumPy moves as fast as single ones.
        """
        at = (self.firsts[rows] + k) * (self.widths[rows] > k)
        starts = self.starts[at]
        lengths = self.starts[1:][at] - starts - 1
        sizes = lengths // 8 * 8 + 8
        parts = []
        for size in np.flatnonzero(np.bincount(sizes)).tolist():
            places = np.flatnonzero(sizes == size)
            windows = np.ndarray(len(self.data) - size + 1, f"V{size}", self.data, strides=1)
            words = windows[starts[places]][:, None].view(np.uint64)
            words[:, -1] &= FIRST_BYTES[lengths[places] & 7]
            parts.append((places, words.view(np.uint8)))
        return parts


def data_rows(
    cells: Cells, sample: Sample, first: int, needed: int, skip: set[int], notes: list[str]
) -> Array:
    """The numbers of the table's rows, once it is sure that each cell is in its own column."""
    rows = np.arange(first, len(cells.widths))
    rows = without_footnotes(rows[~np.isin(rows, list(skip))], cells, sample, notes)
    widths = cells.widths[rows]
    if len(empty := rows[widths == 0]):
        notes.append(f"Left out {count(len(empty), 'empty row')}, from row {empty[0]} on.")
    ragged = rows[(widths > 0) & (widths < needed) | (widths > cells.width)]
    # Some programs leave off empty cells at the end of a row. Spaces can hide a gap anywhere.
    if len(ragged) > FEW and widths.max() <= cells.width and " " not in sample.separator:
        notes.append(
            f"{len(ragged):,} rows, such as row {ragged[0]}, stop early: the rest is missing."
        )
    elif len(ragged):
        raise OddRows(
            f"Row {ragged[0]} has {count(cells.widths[ragged[0]], 'cell')} where the table has "
            f"{needed}, so it is not clear what belongs in which column.",
            ragged,
        )
    return rows[widths > 0]


def without_footnotes(rows: Array, cells: Cells, sample: Sample, notes: list[str]) -> Array:
    end, all_worded = len(rows), True
    for k in range(len(rows) - 1, 0, -1)[:SAMPLE_LINES]:
        row = cells.row(rows[k])[: cells.width]
        is_note, votes = not row or is_footnote(row, sample), sample.votes(row)
        if 1 in votes and not is_note:
            break
        # An empty row sets apart the words below it, but "Ana,," is a row of data with gaps.
        all_worded = all_worded and (filled(row) < 2 or bool(votes))
        if (is_note and end == k + 1) or (all_worded and not row):
            end = k
    if words := " ".join(chain(*map(cells.row, rows[end:]))).strip():
        notes.append(f"Left out the text below the table, from {words[:40]!r} on.")
    return rows[:end]


def is_footnote(row: list[str], sample: Sample) -> bool:
    """Whether this is a remark or a phrase, and does not fit in the table."""
    votes, is_whole = sample.votes(row), len(row) == sample.width
    if REMARK.match(" ".join(row)):
        is_label = any(":" in other[0] for other in sample.usual.values() if other != row)
        return not is_whole or ((-1 in votes or filled(row) == 1) and not is_label)
    if 1 in votes or (is_whole and filled(row) > 1):
        return False
    words = len(" ".join(row).split())
    is_sentence = words > 3 and row[0].endswith(".")
    return is_sentence or (len(row) == 1 and not is_whole) or (bool(votes) and words > 1)
