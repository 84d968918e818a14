"""Rows such as Total and Mean, which would count as one more measurement, and a wild one."""

import re
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd

from ..training.rounding import count
from .formats import FEW, OddRows

TOTALS = (
    "total|totals|totale|totales|totaal|totalt|subtotal|sum|summe|somme|suma|soma|gesamt|"
    "insgesamt|gesamtergebnis|razem|celkem|toplam|итого|всего|合計|合计|总计"
)
OTHERS = (
    "averages?|avg|mean|median|mittelwert|durchschnitt|moyenne|média|promedio|gemiddelde|"
    r"среднее|平均|^(minimum|maximum|count|variance|range)|std?\.? ?dev|standard (deviation|error)"
)
MAY_SUM_UP = re.compile(rf"\b({TOTALS}|{OTHERS}|overall)\b|^(all( \w+)?|world|media)$", re.I)
# "Class average" and "Total of all shops" do. "Total Recall" does not.
SAYS_SO = re.compile(rf"\b({TOTALS}|{OTHERS})(\W*(\(.*\))?$| (of|for|all|across)\b)", re.I)
ALSO_NAMES = re.compile(r"(min|max|s\.?d|std|sem?|n)\W*", re.I)
GRADES = "good|great|ok|poor|bad|fair|excellent|high|low|large|small|tall|short|strong|weak"
GRADE = re.compile(rf"(very )?({GRADES})|(above|below) .*", re.I)
MIDDLE_GRADE = re.compile(r"((above|below) )?average", re.I)
EDGE = 50  # rows


def without_summaries(
    table: pd.DataFrame, words: list[pd.Series], notes: list[str]
) -> pd.DataFrame:
    """The rows that are measurements. `words` are the columns where a label could stand."""
    labels = labels_in(words, table)
    if len(labels) and (rows := labelled_summaries(table.select_dtypes("number"), labels)):
        notes.append(
            f"Left out {count(len(rows), 'row')} summing up others, from row {rows[0]} "
            f"({labels[rows[0]]!r}) on. To keep such rows, pass keep_totals=True."
        )
        table = table.drop(rows)
    refuse_unlabelled(table)
    return table


class Match(IntEnum):
    """How well a number sums up some others."""

    NONE = 0
    LOOSE = 1  # it could be chance
    MEAN = 2
    SUM = 3


def match(value: float, others: np.ndarray) -> Match:
    total = others.sum()
    if np.isnan(total):
        others = others[np.isfinite(others)]
        total = others.sum()
    decimals = np.format_float_positional(value).partition(".")[2]
    rounding = 0.5 * 10.0 ** -len(decimals) + 1e-9 * abs(value)
    if abs(value - total) <= rounding:
        is_telling = np.count_nonzero(others) > 1 and abs(value) > 5 * rounding
        return Match.SUM if is_telling else Match.LOOSE
    if len(others) and abs(value - total / len(others)) <= rounding:
        return Match.MEAN if others.std() > 20 * rounding else Match.LOOSE
    is_near_sum = abs(value - total) < 0.01 * abs(total)  # published parts are often rounded
    return Match.LOOSE if is_near_sum else Match.NONE


def row_match(row: np.ndarray, others: np.ndarray) -> Match:
    """One sum is enough, since a total's other cells may hold rates. A mean must hold for all."""
    found = [match(value, others[:, k]) for k, value in enumerate(row) if not np.isnan(value)]
    best = max(found, default=Match.NONE)
    return best if best is Match.SUM or all(found) else Match.NONE


def labels_in(words: list[pd.Series], table: pd.DataFrame) -> pd.Series:
    """The cells that may call their row a summary, by row number."""
    labels: dict[Any, str] = {}
    rows = table.index
    # A long column is searched if it has one near an end, or beside a largest number.
    peaks = [column.idxmax() for _, column in table.select_dtypes("number").items() if column.any()]
    for column in words:
        glance = {*column.iloc[:EDGE], *column.iloc[-EDGE:], *(column.get(n, "") for n in peaks)}
        if not any(MAY_SUM_UP.search(word) or ALSO_NAMES.fullmatch(word) for word in glance):
            continue
        suspects = set(filter(MAY_SUM_UP.search, column.unique()))
        if any(map(GRADE.fullmatch, glance)):
            suspects = {word for word in suspects if not MIDDLE_GRADE.fullmatch(word)}
        found = column[column.isin(suspects)]
        if len(found) <= max(FEW, len(rows) / 2):  # more is a name, such as "Population, total"
            labels |= found.to_dict()
        # Max and SD are also a boy and a state, so they count only in company, at the very end.
        last = column.loc[rows[-FEW:][0] :]
        short = last[[bool(ALSO_NAMES.fullmatch(word)) for word in last]]
        run = run_at_start(rows[::-1], {*labels, *short.index})
        if sum(n in short for n in run) == 1 and run[-1] in short:
            run.pop()
        labels |= short[short.index.isin(run)].to_dict()
    return pd.Series(labels).sort_index()


def run_at_start(rows: pd.Index, among: set[int]) -> list[int]:
    length = next((k for k in range(len(rows)) if rows[k] not in among), len(rows))
    return list(rows[:length])


def labelled_summaries(numbers: pd.DataFrame, labels: pd.Series) -> list[int]:
    """The labelled rows whose numbers bear the label out. Refuses if that is left in doubt."""
    data = numbers.drop(labels.index)
    if len(data) < 2:
        return []
    values, own = data.to_numpy(float), numbers.loc[labels.index].to_numpy(float)
    # The labels cut the data into groups. Each may sum up the one above it or the one below.
    cuts = data.index.searchsorted(labels.index)
    starts = np.append(0, cuts)[np.searchsorted(cuts, cuts)]
    ends = np.append(cuts, len(data))[np.searchsorted(cuts, cuts, side="right")]
    at_edge = (cuts == 0) | (cuts == len(data))
    largest = data.max().to_numpy()
    sure, doubtful = [], []
    for label, places in labels.groupby(labels).indices.items():
        found = []
        for k in places:
            groups = [values[starts[k] : cuts[k]], values[cuts[k] : ends[k]]]
            groups += [values] if at_edge[k] else []
            found.append(max(row_match(own[k], group) for group in groups))
            if not found[-1]:
                break
        stands_out = len(places) == 1 and (at_edge[k] or (own[k] > largest).any())
        if all(found) and max(found) > Match.LOOSE:
            sure += list(labels.index[places])
        elif (all(found) or stands_out) and SAYS_SO.search(str(label)):
            doubtful += list(labels.index[places])
    below = list(labels.index[cuts == len(data)])
    if set(below) & set(sure):
        sure += below
    elif len(below) > 1 and labels[below].is_unique:
        doubtful += below
    elif sure and min(sure) > numbers.index[0]:  # a few rows below a Mean may be its quartiles
        after = numbers.index[numbers.index > max(sure)]
        doubtful += list(after) if len(after) <= FEW else []
    if doubtful := sorted(set(doubtful) - set(sure)):
        label = f" ({labels[doubtful[0]]!r})" if doubtful[0] in labels else ""
        refuse(f"Row {doubtful[0]}{label} may sum up other rows.", doubtful)
    return sorted(set(sure))


def refuse_unlabelled(table: pd.DataFrame) -> None:
    """The same doubt for a first or last row that sums up the rest, whatever it is called."""
    if len(table) < 5:
        return
    numeric = [name for name in table.columns if table[name].dtype.kind in "iuf"]
    for place, rest in (-1, slice(-1)), (0, slice(1, None)):
        row, found = table.iloc[place], []
        for name in row[numeric].dropna().index:
            found.append(match(float(row[name]), table[name].to_numpy(float)[rest]))
            if not found[-1]:
                break
        telling = sum(one > Match.LOOSE for one in found)
        if not (all(found) and telling):
            continue
        # One match can be chance, unless the last row's label is blank, or is a grade's Average.
        words = row.drop(numeric).dropna().astype(str)
        is_suspect = any(map(MIDDLE_GRADE.fullmatch, words)) or (words.empty and row.hasnans)
        if telling > 1 or (place == -1 and is_suspect):
            refuse(f"Row {row.name} is the total or mean of the others.", [table.index[place]])


def refuse(fault: str, rows: list[int]) -> None:
    raise OddRows(f"{fault} If it is a measurement like them, pass keep_totals=True.", rows)
