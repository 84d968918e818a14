"""Numbers such as -999, which many files write in place of a missing value."""

import re

import numpy as np

from ..descent import Array
from ..training import count
from .refusals import FEW

NINES = r"-?99+(\.9+)?|-9(\.9+)?"
CODE = re.compile(rf"{NINES}|-(1|8888?|7777|32768|999\.25|9\.99e\+33)|1e\+20|9\.96921e\+36")
AMOUNT = re.compile(r"pri[cx]|preis|cost|amount|balance|count(?![ry])|quantity|sales|[$€£]", re.I)


def without_gap_codes(
    name: str, values: Array, rows: Array, asked: bool | list | None, notes: list[str]
) -> Array:
    """The column with NaN for its gap codes. `asked` is the option stand_ins=."""
    suspects, rest = peeled(values) if asked in (None, True) else ([], values)
    codes = asked if isinstance(asked, list) else []
    for value in suspects:
        places = np.flatnonzero(values == value)
        is_code = judged(value, len(places) > 1, rest, bool(AMOUNT.search(name)))
        if is_code is None and not asked:
            raise ValueError(
                f"Row {rows[places[0]]} of column {name!r} has {value:.15g}, far from the others "
                f"({rest.min():.15g} to {rest.max():.15g}). Pass "
                "stand_ins=True if such numbers mark gaps, or stand_ins=False if they are real."
            )
        if is_code is not False:
            codes.append(value)
    for code in codes:
        if n := np.sum(values == code):
            notes.append(f"Took {code:.15g} for a gap, in {count(n, 'row')} of column {name!r}.")
            values = np.where(values == code, np.nan, values)
    return values


def peeled(values: Array) -> tuple[list[float], np.ndarray]:
    """The possible codes at the two ends of a column, and the values that lie between them."""
    suspects, rest = [], values[values == values]
    for end_of in np.min, np.max:
        while len(rest) and CODE.fullmatch(f"{(end := end_of(rest)):.15g}"):
            suspects.append(end)
            rest = rest[rest != end]
    return suspects if len(rest) else [], rest


def judged(value: float, is_repeated: bool, rest: Array, is_amount: bool) -> bool | None:
    """True for a gap code, False for a measurement, and None where it could be either."""
    low, high = rest.min(), rest.max()
    size = max(-low, high, 1)
    has_range = ((low < rest) & (rest < high)).any()  # two values show no range
    distance = max(low - value, value - high) / (high - low if has_range else size)  # in ranges
    if value > 0:  # 999 is also a price, and a lone one may be just the largest value
        is_price = is_amount or str(high).endswith("99")
        return None if distance > (1e6 if is_price else 2 if is_repeated else 10) else False
    if value > -99:  # -1 and -9.99 are everyday numbers
        return None if is_repeated and has_range and distance > 1 and not is_amount else False
    if distance > 2 and (-value > size or len(rest) > FEW) and not is_amount:
        return True
    return None if distance > (0.25 if is_repeated or low >= 0 else 1) else False
