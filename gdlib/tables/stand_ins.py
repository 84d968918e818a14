"""Numbers such as -999, which many files write where a value is missing."""

from enum import Enum

import numpy as np
import pandas as pd

from ..training.rounding import count

NINES = {
    float(f"{sign}{'9' * whole}.{'9' * decimals}")
    for sign in "+-"
    for whole in range(10)
    for decimals in range(5)
    if whole + decimals > 1
}
USUAL = NINES | {-9.0, -888.0, -8888.0, -7777.0, -32768.0, -999.25, -9.99e33, 1e20, 9.96921e36}


class Standing(Enum):
    REAL = 1
    DOUBTFUL = 2
    MISSING = 3


def without_stand_ins(column: pd.Series, asked: bool | list | None, notes: list[str]) -> pd.Series:
    """The column with NaN for its stand-ins. `asked` is the option stand_ins=."""
    if asked is False:
        return column
    found = asked if isinstance(asked, list) else stand_ins_of(column, trusting=bool(asked))
    for value in found:
        if (rows := column == value).any():
            where = f"{count(rows.sum(), 'row')} of column {column.name!r}"
            notes.append(f"Took {value:.15g} for a missing value, in {where}.")
            column = column.mask(rows)
    return column


def stand_ins_of(column: pd.Series, trusting: bool) -> list[float]:
    """The values at either end of a column that do not belong with the rest."""
    suspects, rest = peeled(column.to_numpy())
    if not len(rest):
        return suspects if len(suspects) == 1 and suspects[0] <= -99 else []
    standings = {value: judged(value, int((column == value).sum()), rest) for value in suspects}
    for value, standing in standings.items():
        if standing is Standing.DOUBTFUL and not trusting:
            raise ValueError(
                f"Row {(column == value).idxmax()} of column {column.name!r} has {value:.15g}, far "
                f"from the others ({rest.min():.15g} to {rest.max():.15g}). Pass "
                "stand_ins=True if such numbers mark gaps, or stand_ins=False if they are real."
            )
    return [value for value in suspects if standings[value] is not Standing.REAL]


def peeled(values: np.ndarray) -> tuple[list[float], np.ndarray]:
    """The suspects at the two ends, and the values that lie between them."""
    suspects = []
    while len(values):
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        is_only_negative = low < 0 and not ((low < values) & (values < 0)).any()
        if not (low in USUAL or high in USUAL or is_only_negative):
            break
        suspects.append(low if low in USUAL or is_only_negative else high)
        values = values[(values < suspects[-1]) | (values > suspects[-1])]
    return suspects, values


def judged(value: float, times: int, rest: np.ndarray) -> Standing:
    low, high, kinds = float(rest.min()), float(rest.max()), len(np.unique(rest[:1000]))
    spread = high - low if kinds > 2 else max(-low, high, 1)
    gap = max(low - value, value - high) / spread
    is_repeated, is_only_negative = times > 1, value < 0 <= low
    if value not in USUAL:  # such as -1 among heights
        is_doubtful = is_repeated and kinds > 4 and (gap > 2 or (value == -1 and low >= 10))
    elif value > 0:  # 99.99 is also a price, and 999 a count
        is_price = f"{high:.15g}".endswith(("99", "95"))
        is_doubtful = value >= 99 and gap > (2 if is_repeated else 8) and not is_price
    else:
        is_far = gap > (0.25 if is_repeated else 1)
        if value <= -888 and (is_far or is_only_negative):
            return Standing.MISSING
        if value <= -99 and gap > 2:
            return Standing.MISSING
        if is_repeated and is_only_negative and value not in (-9, -9.9):  # those are temperatures
            return Standing.MISSING
        is_doubtful = is_far and (is_repeated or value <= -99)
    return Standing.DOUBTFUL if is_doubtful else Standing.REAL
