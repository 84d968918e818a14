"""From cells to numbers, column by column: 1,234.5 and 1.234,5 and $12 and n/a."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

FEW = 10  # up to this many odd rows are slips to point out; more are how the file is written


class OddRows(ValueError):
    """A refusal that leaving out some rows would settle. `read_table` adds how."""

    def __init__(self, fault: str, rows: Iterable[int]) -> None:
        super().__init__(fault)
        self.rows = {int(row) for row in rows}


@dataclass(frozen=True)
class Style:
    """What the rest of a file suggests about its decimal mark."""

    separator: str
    shown: set[str]  # the marks that some cell leaves no doubt about
    asked: str | None  # the option decimal=
    is_workbook: bool
    is_quoted: bool = False  # names in quotes above bare numbers, as save_table writes

    @property
    def mark(self) -> str:
        """The mark of most of its numbers. Semicolons come from lands with a decimal comma."""
        if len(self.shown) == 1:
            return min(self.shown)
        return self.asked or ("," if self.separator == ";" and not self.shown else ".")


GAP_WORDS = ["na", "n/a", "n.a.", "<na>", "nan", "null", "missing", "no data"]
GAP_WORDS += ["#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#nv", "#wert!"]
MISSING_NUMBER = {"None", "Na", "Nan"}  # among words these are an answer, sodium and a name
MISSING = {case(word) for word in GAP_WORDS for case in (str, str.upper, str.title)}
MISSING |= {"", "NaN", "\\N", "?", ":", ".", "..", "...", "-", "--", "–", "—"}
MISSING = (MISSING | {"*" * length for length in range(1, 9)}) - MISSING_NUMBER
SIGN = r"(?:R|US)?[$€£¥￥₹₩₽₺%円元]|USD|EUR|GBP|CHF|kr|zł|Kč|Ft"
CODE = re.compile(r"0\d{2,}|\d{16,}|\+[\d ]{9,}")  # 007, a long id, a phone number
NOUGHT = re.compile(r"[$€£] *-|- *€")  # as accountants write it
INITIALS = re.compile("[A-Z]{2}")
MONTH = re.compile(r"(0?[1-9]|1[0-2])\.(19|20)\d\d")
OTHER = {".": ",", ",": "."}
GAPS = " \u00a0\u202f\u2009'’"  # these only ever separate thousands


def pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    """A number with these marks, perhaps with a currency or percent sign."""
    group = f"[{thousands}{GAPS}]"
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{2,3}})*{group}[0-9]{{3}})"
    digits = rf"(?:{whole}(?:[{decimal}](?:-|[0-9]*))?|[{decimal}][0-9]+)"
    amount = rf"(?:(?:{SIGN})\s*)?{digits}(?:\s?(?:{SIGN}))?"
    # Accountants write a negative amount in brackets.
    negative = rf"(?:{SIGN})\s*(?:[-−]{digits}|\({digits}\))|\({amount}\)"
    return re.compile(rf"[-+−]?(?:{amount}|{digits}[eE][-+]?[0-9]+)|{negative}|{NOUGHT.pattern}")


WRITTEN_WITH = {mark: pattern(mark, other) for mark, other in OTHER.items()}


@lru_cache(maxsize=10_000)
def marks_of(cell: str) -> str:
    """The decimal marks that make the cell a number: "." for 1.5, ".," for 1.234 and 7."""
    return "".join(mark for mark, form in WRITTEN_WITH.items() if form.fullmatch(cell))


def clear_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell leaves no doubt about."""
    return {marks_of(cell) for cell in cells} & {".", ","}


def plain(text: str, mark: str, sign: str) -> str:
    """Numbers written with this decimal mark and sign, as Python writes them."""
    for unwanted in (sign, OTHER[mark], f"{mark}-", ")", *GAPS):
        text = text.replace(unwanted, "")
    return text.replace(mark, ".").replace("−", "-").replace("(", "-")


def as_number(cell: str, mark: str) -> float:
    sign = "".join(re.findall(SIGN, cell)[:1])
    return 0.0 if NOUGHT.fullmatch(cell) else float(plain(cell, mark, sign))


def are_whole(values: np.ndarray) -> bool:
    """Whether those that are not missing could be integers."""
    return not (np.floor(values) < values).any() and not (np.abs(values) >= 2**53).any()


def has_few_gaps(numbers: pd.Series | pd.Index) -> bool:
    """Whether these could be row numbers after a `dropna`."""
    return bool(numbers.max() - numbers.min() + 1 - len(numbers) <= len(numbers) // FEW * 3)


def are_months(cells: Iterable[str]) -> bool:
    """Whether these are like 01.2020 and 02.2020. Rates such as 1.2019 and 1.2020 are not."""
    cells = set(cells) - MISSING
    if not all(map(MONTH.fullmatch, cells)):
        return False
    months = {cell.partition(".")[0] for cell in cells}
    return len(months) > 1 or any(month.startswith("0") for month in months)


def missing_among(cells: Iterable[str]) -> set[str]:
    """The cells that mean "missing" here. Beside + a dash is minus; among DE, FR, NA is Namibia."""
    words = set(cells) - MISSING
    if words & {"+", "++"}:
        return MISSING - {"-", "--", "–"}
    return MISSING - {"NA"} if len(words) > 2 and all(map(INITIALS.fullmatch, words)) else MISSING


def tidied(column: pd.Series) -> pd.Series:
    """The cells that are not missing, without the spaces round them."""
    has_gaps = infer_dtype(np.asarray(column), skipna=False) != "string"  # quicker than isna
    cells = column.dropna() if has_gaps else column
    text = "\0".join(["", *np.asarray(cells).tolist(), ""])  # one long text is quick to search
    spaces = [space for space in " \t\n\u00a0\u3000" if space in text]
    is_padded = any(f"{space}\0" in text or f"\0{space}" in text for space in spaces)
    if not is_padded and unicodedata.is_normalized("NFC", text):
        return cells
    cells = cells.str.strip().str.normalize("NFC")
    return cells[~cells.isin(missing_among(cells.iloc[:1000]))]


def read_column(cells: pd.Series, style: Style, notes: list[str]) -> pd.Series:
    """The numbers among these cells, or all of them if they are text. The index is row numbers."""
    glance = [cell for cell in cells.iloc[:: len(cells) // 500 + 1] if cell not in MISSING_NUMBER]
    if sum(bool(marks_of(cell)) for cell in glance) * 2 <= len(glance) or are_months(glance):
        return cells
    # With its digits made alike, a column of a million cells has only a few shapes to examine.
    text = "\0".join(np.asarray(cells).tolist())
    for digit in "23456789":
        text = text.replace(digit, "1")
    shapes = pd.Series(text.split("\0"), cells.index, dtype=object).astype("category")
    forms = shapes.cat.categories
    words = shapes.isin([form for form in forms if not marks_of(form)])
    codes = cells[shapes.isin(filter(CODE.fullmatch, forms))]
    for odd, most in (codes, 0), (cells[words & ~shapes.isin(MISSING_NUMBER)], FEW):
        if len(odd) > most:
            notes.append(f"Column {cells.name!r} is text: row {odd.index[0]} has {odd.iloc[0]!r}.")
            return cells
    if words.any():
        cells, shapes = cells[~words], shapes[~words].cat.remove_unused_categories()
    marks = shapes.map(marks_of)
    mark = decimal_mark(cells, shapes, marks, style, notes)
    refuse_cells(cells[~marks.isin([mark, ".,"])], f"does not have {mark!r} as its decimal mark")
    sign = shared_sign(cells, shapes)
    if sign:
        notes.append(f"Took the {sign} sign off the numbers in column {cells.name!r}.")
    cells = cells.mask(shapes.isin(filter(NOUGHT.fullmatch, forms)), "0")
    numbers = plain("\0".join(np.asarray(cells).tolist()), mark, sign).split("\0")
    return pd.Series(np.array(numbers, float), cells.index, name=cells.name)


def decimal_mark(
    cells: pd.Series, shapes: pd.Series, marks: pd.Series, style: Style, notes: list[str]
) -> str:
    """The column's own evidence first, then `decimal`, then the rest of the file."""
    forms = list(shapes.cat.categories)
    doubtful = [form for form in forms if marks_of(form) == ".," and re.search("[.,]", form)]
    lone = {mark for mark in ".," if mark in "".join(doubtful)}
    mark: str | None = "," if (marks == ",").sum() > (marks == ".").sum() else "."
    clear = [form for form in forms if marks_of(form) == mark]
    example = cells[shapes.isin(doubtful)]
    # Among the likes of 950,5 or 2,50 € a 1.250 is a thousand and more. One 2,5 may be a slip.
    support = shapes.isin([form for form in clear if re.search(r"\d{3}[.,]|[$€£]", form)]).sum()
    is_stored = style.is_workbook and bool({style.asked or "."} & lone)
    if not lone <= set("".join(clear)) and (is_stored or support * FEW < len(example)):
        mark = style.asked or (None if clear or len(lone) > 1 else likely_mark(forms, style))
        if mark is None:
            raise ValueError(
                f"Row {example.index[0]} of column {cells.name!r} has {example.iloc[0]!r}, and "
                "the file does not show whether that mark is for decimals or for thousands. "
                "Pass decimal='.' if one and a half is written 1.5, or decimal=',' if it is 1,5."
            )
        role = "decimals" if mark in example.iloc[0] else "thousands"
        notes.append(
            f"In column {cells.name!r}, the mark in {example.iloc[0]} is taken to be for {role}. "
            f"If it is not, pass decimal={OTHER[mark]!r}."
        )
    elif mark == ",":
        notes.append(f"Column {cells.name!r} has a decimal comma.")
    return mark or "."


def likely_mark(forms: list[str], style: Style) -> str | None:
    """The decimal mark of a column whose only marks are like 1.234, or like 1,234."""
    text = " ".join(forms)
    lone = "." if "." in text else ","
    bare = " ".join(form for form in forms if lone not in form)
    has_hundreds = bool(re.search(r"\d{3}", bare))
    ends_in_zero = bool(re.search(r"[.,]\d\d0", text))
    looks_grouped = has_hundreds and ends_in_zero  # 1.200 and 950: a hint, but never enough alone
    if style.shown == {lone}:
        return lone
    if lone == ",":
        is_english = style.separator == "," or style.shown or re.search("[$£]", text)
        is_possible = "," not in style.shown and style.mark == "."
        return "." if is_possible and (is_english or looks_grouped) else None
    is_round = not re.search(r"\.\d\d1", text)
    if style.shown == {","} and (style.separator != "," or is_round or looks_grouped):
        return ","
    if style.separator == ";" or re.search(r"R\$|[^\d\s.$£%()+−-]", text):  # or a sign such as €
        return "," if looks_grouped else None
    is_odd = (has_hundreds and not style.is_workbook) or ("1" in bare and ends_in_zero)
    is_plain_csv = style.separator == "," and "," not in style.shown
    return "." if is_plain_csv or not is_odd else None


def shared_sign(cells: pd.Series, shapes: pd.Series) -> str:
    """The column's one currency or percent sign. Dollars among euros are not the same scale."""
    signs = shapes.map(lambda shape: "".join(re.findall(SIGN, shape)))
    counts = signs[signs != ""].value_counts()
    sign = str(counts.idxmax()) if counts.any() else ""
    if sign == "%":  # a bare 12 is in dollars like the rest, but 0.5 could be 0.5% or 50%
        bare = (signs == "") & (cells != "0")
        odd = bare if bare.sum() <= counts[sign] else signs == sign
        refuse_cells(cells[odd], "mixes percentages with plain numbers")
    refuse_cells(cells[~signs.isin(["", sign])], f"is not in {sign} like the other rows")
    return sign


def refuse_cells(odd: pd.Series, fault: str) -> None:
    if len(odd):
        raise OddRows(
            f"Row {odd.index[0]} of column {odd.name!r} has {odd.iloc[0][:60]!r}, which {fault}. "
            "If you do not need this column, list the ones you do need in columns=[...].",
            odd.index,
        )
