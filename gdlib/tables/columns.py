"""From a column's cells to numbers or text.

With their digits made alike, a million cells have only a few shapes, such as -11.1 and $1,111.
Each shape is examined once, and NumPy then reads all the cells that have it.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, starmap

import numpy as np

from ..descent import Array
from .layout import vote
from .notation import (
    GAPS,
    OTHER,
    SIGN,
    are_months,
    as_number,
    gaps_in_text,
    marks_of,
    plain,
    sign_of,
)
from .refusals import FEW, OddRows

CODE = re.compile(r"0\d{2,}|\d{16,}|\+[\d ]{9,}")  # 007, a long id, a phone number
ZERO, ONE, POINT = b"01."


@dataclass
class Style:
    """What the rest of a file suggests about its decimal mark."""

    separator: str  # "" for a single column, a workbook or a .mat file
    shown: set[str]  # the marks that some cell leaves no doubt about
    asked: str | None  # the option decimal=
    is_stored: bool  # its numbers were not text, as in a workbook

    @property
    def mark(self) -> str:
        """The mark of most of its numbers. Semicolons come from lands with a decimal comma."""
        if len(self.shown) == 1:
            return min(self.shown)
        return self.asked or ("," if self.separator == ";" and not self.shown else ".")


def text_of(cells: Array) -> str:
    """The cells, or their keys, with a zero between them."""
    return b"\0".join(cells.view(f"S{cells[:1].nbytes}").ravel().tolist()).decode()


def keys_of(cells: Array) -> Array:
    """One value for each cell. A short one is an integer, which is far quicker to compare."""
    return cells.view(np.uint64 if cells.shape[1] == 8 else f"S{cells.shape[1]}")[:, 0]


@dataclass
class Group:
    """The cells of one shape: where they are in their column, and their bytes, a row for each."""

    shape: str
    places: Array
    bytes: Array

    def numbers(self, mark: str) -> Array:
        ones = self.shape.replace("0", "1")
        digits = ones.count("1")
        if digits > 19 or "e" in ones.lower():  # too long for an integer, or like 1e-5
            return np.array(plain(text_of(self.bytes), mark, sign_of(ones)).split("\0"), float)
        whole = np.zeros(len(self.places), np.uint64)
        for byte in self.bytes.T[self.bytes[0] - ZERO < 10]:
            whole *= 10
            whole += byte - ZERO
        # The shape -11.1 shows that its digits, taken as a whole number, are -10 times too large.
        scale = float(f"{int(digits * '1') / as_number(ones, mark):.0e}") if digits else 1
        return whole.astype(float if digits <= 15 else np.longdouble) / scale  # a float holds 15


def by_shape(places: Array, cells: Array) -> Iterator[Group]:
    """The cells in groups. A leading zero stays in a shape, since it tells a code."""
    flat = cells.ravel()
    is_digit = flat - ZERO < 10
    becomes_one = is_digit & ((flat != ZERO) | np.roll(is_digit | (flat == POINT), 1))
    shapes = (flat - (flat - ONE) * becomes_one).reshape(cells.shape)
    left = np.arange(len(places))
    while left.size:
        sample = np.unique_counts(keys_of(shapes[:: left.size // 99 + 1]))
        shape = sample.values[[sample.counts.argmax()]]  # the commonest leaves least to do
        words = shapes.view(np.uint64).T
        differs = np.not_equal(words, shape.view(np.uint64)[:, None], order="C").any(axis=0)
        same = left.compress(~differs)
        yield Group(text_of(shape).strip(), places[same], cells.take(same, axis=0))
        left = left.compress(differs)
        shapes = shapes.compress(differs, axis=0)


def size(groups: list[Group]) -> int:
    return sum(len(group.places) for group in groups)


def having(pattern: str, groups: list[Group]) -> list[Group]:
    return [group for group in groups if re.search(pattern, group.shape)]


@dataclass
class Column:
    """One column's cells. After `read`, `strays` are the words among its numbers."""

    name: str
    parts: list[tuple[Array, Array]]  # as `Cells.column` gives them
    rows: Array
    notes: list[str]
    strays: list[Group] = field(default_factory=list)

    def read(self, style: Style) -> Array:
        """Numbers, True and False, or text. A gap is NaN."""
        numbers: list[Group] = []
        words: list[Group] = []
        for group in chain.from_iterable(starmap(by_shape, self.parts)):
            if group.shape not in GAPS:
                (numbers if marks_of(group.shape) else words).append(group)
            if CODE.fullmatch(group.shape) or size(words) > FEW:
                return self.as_text([group])
        if (words and size(words) >= size(numbers)) or are_months(self.glance()):
            return self.as_text([])
        self.strays = words
        mark = self.decimal_mark(numbers, style)
        misfits = [group for group in numbers if mark not in marks_of(group.shape)]
        self.refuse(misfits, f"does not have {mark!r} as its decimal mark")
        if sign := self.shared_sign(numbers):
            self.notes.append(f"Took the {sign} sign off the numbers in column {self.name!r}.")
        values = np.full(len(self.rows), np.nan)
        for group in numbers:
            values[group.places] = group.numbers(mark)
        return values

    def glance(self) -> list[str]:
        """Some cells of each length."""
        text = "\0".join(text_of(cells[:100]) for _, cells in self.parts)
        return list(map(str.strip, text.split("\0")))

    def as_text(self, cause: list[Group]) -> Array:
        values = np.empty(len(self.rows), object)
        gaps = dict.fromkeys(gaps_in_text(self.glance()), np.nan)
        for places, cells in self.parts:
            distinct = np.unique(keys := keys_of(cells))
            text = unicodedata.normalize("NFC", text_of(distinct))
            words = [gaps.get(word, word) for word in map(str.strip, text.split("\0"))]
            values[places] = np.array(words, object)[distinct.searchsorted(keys)]
        if cause and sum(map(vote, map(str, values[:100]))) > 0:
            row, cell = self.first_of(cause)
            self.notes.append(f"Column {self.name!r} is text: row {row} has {cell!r}.")
        if all(str(cell).lower() in ("true", "false") for cell in values):
            return np.char.lower(values.astype(str)) == "true"
        return values

    def decimal_mark(self, groups: list[Group], style: Style) -> str:
        """The column's own evidence first, then `decimal`, then the rest of the file."""
        points, commas, either = (
            [group for group in groups if marks_of(group.shape) == marks]
            for marks in (".", ",", ".,")
        )
        mark, clear = (",", commas) if size(commas) > size(points) else (".", points)
        doubtful = having("[.,]", either)
        lone = "".join(mark for mark in ".," if having(f"[{mark}]", doubtful))
        # Among the likes of 950,5 or 2,50 € a 1.250 is a thousand and more. One 2,5 may be a slip.
        is_supported = FEW * size(having(r"\d{3}[.,]|[$€£]", clear)) >= size(doubtful)
        is_stored = style.is_stored and (style.asked or ".") in lone
        if all(having(f"[{mark}]", clear) for mark in lone) or (is_supported and not is_stored):
            if mark == ",":
                self.notes.append("The commas in numbers such as 2,5 are decimal marks.")
            return mark
        row, cell = self.first_of(doubtful)
        chosen = style.asked or (None if clear or lone[1:] else likely_mark(lone, groups, style))
        if not chosen:
            raise ValueError(
                f"Row {row} of column {self.name!r} has {cell!r}, and the file does not show "
                "whether that mark is for decimals or for thousands. Pass decimal='.' if one "
                "and a half is written 1.5, or decimal=',' if it is 1,5."
            )
        if not (is_stored or style.shown == {lone}):
            self.notes.append(
                f"In column {self.name!r}, the mark in {cell} is taken to be for "
                f"{'decimals' if chosen in cell else 'thousands'}. "
                f"If it is not, pass decimal={OTHER[chosen]!r}."
            )
        return chosen

    def shared_sign(self, groups: list[Group]) -> str:
        """The column's one currency or percent sign. Dollars among euros are another scale."""
        signed = having(SIGN, groups)
        if not signed:
            return ""
        sign = sign_of(max(signed, key=lambda group: len(group.places)).shape)
        others = [group for group in signed if sign_of(group.shape) != sign]
        self.refuse(others, f"is not in {sign} like the other rows")
        if sign == "%":  # a bare 12 is in dollars like the rest, but 0.5 could be 0.5% or 50%
            bare = having("^(?!0$)[^%]*$", groups)
            self.refuse(min(bare, signed, key=size), "mixes percentages with plain numbers")
        return sign

    def first_of(self, groups: list[Group]) -> tuple[int, str]:
        first = min(groups, key=lambda group: group.places[0])
        return self.rows[first.places[0]], text_of(first.bytes[:1]).strip()

    def refuse(self, groups: list[Group], fault: str) -> None:
        if groups:
            row, cell = self.first_of(groups)
            raise OddRows(
                f"Row {row} of column {self.name!r} has {cell[:60]!r}, which {fault}. "
                "If you do not need this column, list the ones you do need in columns=[...].",
                chain(*(self.rows[group.places] for group in groups)),
            )


def likely_mark(lone: str, groups: list[Group], style: Style) -> str | None:
    """The decimal mark of a column whose only marks are like 1.234, or like 1,234."""
    if style.shown == {lone}:
        return lone
    text = "\0".join(text_of(group.bytes[:1000]) for group in groups)
    ends_in_zero = re.search(r"[.,]\d\d0", text)
    has_hundreds = having(r"^\D*111\D*$", groups)
    # What writes 950 with no decimals would not write 1.2 as 1.200.
    looks_grouped = has_hundreds and ends_in_zero
    if lone == ",":
        is_english = style.separator == "," or style.shown or having("[$£]", groups)
        is_possible = "," not in style.shown and style.mark == "."
        return "." if is_possible and (is_english or looks_grouped) else None
    is_round = not re.search(r"\.\d\d[1-9]", text)
    if style.shown == {","} and (style.separator != "," or is_round or looks_grouped):
        return ","
    if style.separator == ";" or having(r"R\$|[^\d\s.$£%()+−-]", groups):  # or a sign such as €
        return "," if looks_grouped else None
    is_odd = (has_hundreds and not style.is_stored) or (ends_in_zero and having("^[^.]*1$", groups))
    is_plain_csv = style.separator == "," and "," not in style.shown
    return "." if is_plain_csv or not is_odd else None
