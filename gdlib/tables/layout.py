"""Where the table is in a text: its separator, its usual row and its footnotes."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from .formats import MISSING, marks_of

Rows = dict[int, list[str]]  # cells by row number, counted from 1 as a spreadsheet does
SAMPLE = 300  # lines that are looked at to settle the layout
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
SEPARATORS["  "] = "runs of spaces"  # leaves "New York" in one piece
RULED = re.compile(r"([-=_:+ ]{3,})?")
REMARK = re.compile(r"\W*(notes?|sources?|quelle|fuente|fonte)\s*:|(#|\*+) \w|```|sep=", re.I)


@dataclass
class Shape:
    """What most rows with a number in them look like."""

    rows: Rows
    width: int
    number_columns: list[int]

    @classmethod
    def of(cls, sample: Rows) -> "Shape":
        rows = {n: row for n, row in sample.items() if any(map(marks_of, row))}
        widths = Counter(map(len, rows.values()))
        width = max(widths, key=lambda width: (widths[width], width), default=0)
        rows = {n: row for n, row in rows.items() if len(row) == width}
        votes = [sum(map(vote, column)) for column in zip(*rows.values(), strict=True)]
        return cls(rows, width, [k for k in range(width) if votes[k] > 0])

    def votes(self, row: list[str]) -> set[int]:
        """What the row has where numbers belong."""
        return {vote(row[k]) for k in self.number_columns if k < len(row)} - {0}


def vote(cell: str) -> int:
    """1 for a number, -1 for a word, 0 for a missing value."""
    return 0 if cell in MISSING else 1 if marks_of(cell) else -1


def evened(text: str, separator: str) -> tuple[str, str]:
    """The text with one character between its columns, and that character."""
    if separator not in (" ", "  "):
        return text, separator
    text = "\n".join(map(str.strip, text.replace("\t", "  ").split("\n")))
    return (text, " ") if separator == " " else (re.sub("  +", "\x1f", text), "\x1f")


def split(text: str, separator: str, skip: set[int]) -> Rows:
    """The rows that have something in them other than a ruled line."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = {n: list(map(str.strip, row)) for n, row in enumerate(reader, 1) if n not in skip}
    return {n: row for n, row in rows.items() if not all(map(RULED.fullmatch, row))}


def find_separator(head: str, skip: set[int]) -> str:
    """The separator that cuts the most rows into equally many cells, with numbers among them."""
    counts, merits = {}, {}
    for separator in SEPARATORS:
        text, mark = evened(head, separator)
        sample = split(text, mark, skip) if mark in text else {}
        shape = Shape.of(sample)
        if shape.width > 1 and shape.number_columns:
            counts[separator] = len(shape.rows)
            named = len(sample.get(min(shape.rows) - 1, [])) == shape.width
            merits[separator] = (named, len(shape.number_columns) / shape.width)
    good = [separator for separator in counts if counts[separator] >= 0.7 * max(counts.values())]
    # Commas and spaces also occur inside numbers and names, so they need more evidence.
    rare = [separator for separator in good if separator in "\t;|"]
    return rare[0] if rare else max(good, key=lambda separator: merits[separator], default="")


def is_one_column(sample: Rows, separator: str, decimal: str | None) -> bool:
    """Whether the separator is only the mark in numbers such as 1 200 or 2,5, below one name."""
    numbers = {n: row for n, row in sample.items() if any(map(marks_of, row))}
    first = min(numbers, default=0)
    name = " ".join(sample.get(first - 1, []))
    if separator not in (",", " ") or not name or REMARK.match(name):
        return False
    lines = [separator.join(row) for row in numbers.values() if not REMARK.match(" ".join(row))]
    if not all(map(marks_of, lines)) or len(sample[first - 1]) == Shape.of(sample).width:
        return False
    if separator == "," and " " in name and not decimal and all("," in line for line in lines):
        raise ValueError(
            f"Row {first} ({lines[0]}) could be one number or two. Pass decimal=',' if it is one, "
            f"in a column called {name!r}, or header=False if that is a title above two columns."
        )
    return True


def has_quoted_names(head: str) -> bool:
    """Whether quotes set a CSV file's top row apart from bare numbers, whatever that row says."""
    bare_top, _, bare_rest = re.sub('"[^"]*"', "", head).partition("\n")
    if bare_top.strip(",") or not re.search(r"\d", bare_rest):
        return False
    rows = split(head, ",", set())
    top, second = rows.get(1, []), rows.get(2, [])
    may_be_data = any(cell in MISSING or ("," in cell and marks_of(cell)) for cell in top)
    return len(top) == len(second) and not may_be_data and any(vote(c) >= 0 for c in second)


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def used(row: list[str]) -> int:
    """The row's length without the empty cells at its end."""
    return next((k for k in range(len(row), 0, -1) if row[k - 1]), 0)


def start_of_row(head: str, separator: str, n: int) -> int:
    """Where row `n` starts in the text. A row is several lines if a cell has a line break."""
    lines = io.StringIO(head)
    list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), n - 1))
    return lines.tell()


def end_of_data(text: str, separator: str, shape: Shape, notes: list[str]) -> int:
    """Where the remarks and empty rows at the end of the text start."""
    lines = text[-100_000:].split("\n")
    end, worded = len(lines), True
    for k in range(len(lines) - 1, 0, -1):
        row = split(lines[k], separator, set()).get(1, [])
        votes = shape.votes(row)
        remark = row and REMARK.match(" ".join(row)) and (1 not in votes or ":" in row[0])
        if lines[k].count('"') % 2 or (1 in votes and not remark):
            break
        # "Ana,," has no number, yet it is a row of data unless an empty row sets it apart.
        worded = worded and (filled(row) < 2 or bool(votes))
        is_lone = filled(row) == 1 and not (shape.width == 1 and row[0] in MISSING)
        phrase = is_lone and (votes or len(row) == 1 or row[0].endswith("."))
        footnote = remark or phrase or (votes and len(row) != shape.width)
        if (footnote and end == k + 1) or (not row and (worded or end == k + 1)):
            end = k
    for row in list(split("\n".join(lines[end:]), separator, set()).values())[:1]:
        notes.append(f"Left out the text below the table, from {' '.join(row).strip()[:60]!r} on.")
    return len(text) - sum(len(line) + 1 for line in lines[end:])
