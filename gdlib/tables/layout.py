"""What the top of a text shows: its separator, and what a row of its data looks like."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse, islice
from typing import Any

from .notation import GAPS, are_months, marks_of

SAMPLE_LINES, SAMPLE_CELLS = 300, 2000  # how much is looked at to settle the layout
# Commas and spaces come last, because they also occur inside numbers and names.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
SEPARATORS["  "] = "runs of spaces"  # leaves "New York" in one piece
RULED = re.compile(r"([-=_:+ ]{3,})?")
REMARK = re.compile(r"\W*(notes?|sources?|quelle|fuente|fonte)\s*:|(#|\*+) \w|```|sep=", re.I)


class Sample:
    """The top rows, cut at one separator. `usual` are those with a number and the usual width."""

    def __init__(self, head: list[str], separator: str, skip: set[int], header: Any) -> None:
        self.separator = separator
        numbered = enumerate(split(*evened(head, separator)), 1)
        rows = {n: list(map(str.strip, row)) for n, row in numbered if n not in skip}
        self.rows = {n: row for n, row in rows.items() if not all(map(RULED.fullmatch, row))}
        numeric = {n: row for n, row in self.rows.items() if any(map(marks_of, row))}
        if type(header) is int:  # that row is names, even if they are numbers
            numeric.pop(header, None)
        widths = Counter(map(len, numeric.values()))
        self.width = max(widths, key=lambda width: (widths[width], width), default=0)
        self.usual = {n: row for n, row in numeric.items() if len(row) == self.width}
        # A wide table is judged by fewer rows, from the far end, where no title is.
        judged = list(self.usual.values())[-10 - SAMPLE_CELLS // (self.width + 1) :]
        columns = enumerate(zip(*judged, strict=True))
        self.number_columns = {k: cells for k, cells in columns if sum(map(vote, cells)) > 0}

    def votes(self, row: list[str]) -> set[int]:
        """What the row has where numbers belong."""
        return {vote(row[k]) for k in self.number_columns if k < len(row)} - {0}

    def clear_marks(self) -> set[str]:
        """The decimal marks that some cell leaves no doubt about."""
        cells = chain(*filterfalse(are_months, self.number_columns.values()))
        return set(map(marks_of, cells)) & {".", ","}


def vote(cell: str) -> int:
    """1 for a number, -1 for a word, 0 for a gap."""
    return 0 if cell in GAPS else 1 if marks_of(cell) else -1


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def used(row: list[str]) -> int:
    """The row's length without the empty cells at its end."""
    return next((k for k in range(len(row), 0, -1) if row[k - 1].strip()), 0)


def evened(lines: Iterable[str], separator: str) -> tuple[Iterator[str], str]:
    """The lines with one character between their cells, and that character."""
    if " " not in separator:
        return iter(lines), separator or "\t"
    lines = (line.strip().replace("\t", "  ") + "\n" for line in lines)
    if separator == " ":
        return lines, " "
    return (re.sub("  +", "\t", line) for line in lines), "\t"


def split(lines: Iterable[str], delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def best_sample(head: list[str], skip: set[int], header: Any) -> Sample | None:
    """Cut at the separator that the row of names shares with the rows. None for one column."""
    text = "".join(head).replace("\t", "\t  ")
    samples = [
        Sample(head, separator, skip, header) for separator in SEPARATORS if separator in text
    ]
    samples = [sample for sample in samples if sample.width > 1 and sample.number_columns]
    most = max((len(sample.usual) for sample in samples), default=0)
    fitting = [sample for sample in samples if len(sample.usual) >= 0.7 * most]  # allow for titles
    return max(fitting, key=merit, default=None)


def merit(sample: Sample) -> tuple[bool, int, float]:
    """Tabs first; then one that the row above the numbers shares, or else the most top rows."""
    *_, start = islice(sample.usual, 3)  # past any titles with a number in them
    misfits = [n for n, row in sample.rows.items() if n < start and len(row) != sample.width]
    is_shared = len(sample.rows.get(min(sample.usual) - 1, [])) == sample.width
    share = 1 if sample.separator in ";|" else len(sample.number_columns) / sample.width
    return sample.separator == "\t", 0 if is_shared else -max(misfits, default=0), share


def is_one_column(uncut: Sample, cut: Sample, decimal: str | None) -> bool:
    """Whether the separator is only the mark in numbers such as 1 200 or 2,5, below one name."""
    first = min(uncut.usual, default=0)
    name, *_ = uncut.rows.get(first - 1, [""])
    is_shared = len(cut.rows.get(first - 1, [])) in (0, cut.width)
    if (
        is_shared
        or REMARK.match(name)
        or any(n > first and n not in uncut.usual for n in cut.usual)
    ):
        return False
    if " " in name and not decimal and cut.separator == "," and len(cut.usual) == len(uncut.usual):
        raise ValueError(
            f"Row {first} could be one number or two. Pass decimal=',' if it is one, in a "
            f"column called {name!r}, or header=False if that is a title above two columns."
        )
    return True
