"""From a path or an upload to bytes, and from bytes to lines of text; and from rows to text."""

import codecs
import csv
import io
import re
from dataclasses import dataclass
from itertools import filterfalse, islice
from pathlib import Path
from typing import Any

MOST_MEGABYTES = 250
BYTE_ORDER_MARKS = {b"\xef\xbb\xbf": "utf-8-sig", b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}
# The detector uses the web's names, which stand for these wider encodings of Windows.
ON_WINDOWS = {"Shift_JIS": "cp932", "EUC-KR": "cp949", "Big5": "cp950"}
# Three letters in a row, not all ASCII. A lone £ or m² is no evidence of a language.
FOREIGN_WORD = re.compile(rb"(?![A-Za-z]{3})[A-Za-z\x80-\xff]{3}")


@dataclass
class Text:
    """Text that stays in its own bytes until its lines are wanted."""

    data: bytes
    encoding: str

    def lines(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding)


def csv_text(rows: Any, **dialect: Any) -> str:
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def name_and_bytes(source: Any) -> tuple[str, bytes]:
    """The file behind a path, an upload button, its value, or one entry of that."""
    match getattr(source, "value", source):
        case str() | Path() as typed:
            path = Path(typed).expanduser()
            if not path.is_file():
                raise ValueError(f"There is no file at {path.absolute()}. Check name and folder.")
            check_size(path.name, path.stat().st_size)
            return path.name, path.read_bytes()
        case [file]:
            return name_and_bytes(file)
        case {"content": data, "name": name} | {"content": data, "metadata": {"name": name}}:
            check_size(name, len(data))
            return name, bytes(data)
        case dict(files) if len(files) == 1:  # ipywidgets 7 keeps its files by name
            return name_and_bytes(*files.values())
    raise ValueError("Upload one file first, or give a file's path, such as 'grades.csv'.")


def check_size(name: str, size: int) -> None:
    if size == 0:
        raise ValueError(f"{name} is empty. Save or export it again.")
    if size > MOST_MEGABYTES * 1e6:
        raise ValueError(f"{name} is over the limit of {MOST_MEGABYTES} MB. Save a part of it.")


def detected_encoding(data: bytes) -> str:
    try:
        from chardetng_py import detect
    except ImportError:  # as in a browser
        raise ValueError(
            "This text is not Unicode, so name its encoding: encoding='cp1252' for Western, "
            "'cp1250' for Central European, 'cp1251' for Cyrillic, 'cp932' for Japanese or "
            "'gb18030' for Chinese. Or save the file as CSV UTF-8."
        ) from None
    lines = islice(filterfalse(bytes.isascii, io.BytesIO(data)), 1000)  # the detector is slow
    found = detect(b"".join(filter(FOREIGN_WORD.search, lines)))
    return codecs.lookup(ON_WINDOWS.get(found, found)).name


def as_text(data: bytes, asked: str | None, likely: str, notes: list[str]) -> Text:
    """The bytes with their encoding. `likely` is taken only if they are not Unicode."""
    if not asked and data.isascii() and 0 not in data:  # sound, with no need to decode it all
        return Text(data, "utf-8")
    encoding = BYTE_ORDER_MARKS.get(data[:3]) or BYTE_ORDER_MARKS.get(data[:2]) or asked
    if not encoding and data.decode(errors="ignore").encode() == data:
        encoding = "utf-8"
    encoding = encoding or (detected_encoding(data) if likely.startswith("utf") else likely)
    try:
        before, nul, _ = data.decode(encoding).partition("\0")
    except (UnicodeError, LookupError, TypeError):
        raise ValueError(
            f"This file cannot be read as {encoding} text. Save the table as CSV UTF-8 or .xlsx, "
            "or name its encoding, such as encoding='cp1250'."
        ) from None
    if nul:
        row = before.count("\n") + 1
        raise ValueError(
            f"Row {row} has a NUL character, which is not text. Save the table as CSV or .xlsx. "
            "If it is UTF-16 text, pass encoding='utf-16-le'."
        )
    if not (asked or encoding.startswith("utf")):
        notes.append(f"Read the text as {encoding}. If letters look wrong, pass encoding=.")
    return Text(data, encoding)
