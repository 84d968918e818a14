"""Rows such as Total and Mean, which would count as one more measurement, and a wild one."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import filterfalse
from typing import Any

import numpy as np

from ..descent import Array
from ..training import count
from .refusals import FEW, OddRows

TOTAL = (
    "total|totals|totale|totales|totaal|totalt|subtotal|sum|summe|somme|suma|soma|gesamt|"
    "insgesamt|gesamtergebnis|razem|celkem|toplam|итого|всего|合計|合计|总计"
)
MEAN = "averages?|avg|mean|mittelwert|durchschnitt|moyenne|média|promedio|gemiddelde|среднее|平均"
SPREAD = r"std?\.? ?dev|standard (deviation|error)|^variance|^range"
POSSIBLE = r"(max\w*\.?|full|possible) (points|marks?|score)|(points|marks) (possible|available)"
# "Class average" and "Total of all shops" say that they sum up other rows. "Total Recall" does not.
SAYS_SO = re.compile(
    rf"\b({TOTAL}|{MEAN}|{SPREAD}|{POSSIBLE}|median|^minimum|^maximum|^count|^out of)"
    r"(\W*(\(.*\))?$| (of|for|all|across)\b)",
    re.I,
)
ALSO_A_NAME = re.compile(r"(min|max|s\.?d|std|n|media)\W*", re.I)  # a boy, a state, a trade
HINT = re.compile(rf"(overall|highest|lowest|all|world)|{ALSO_A_NAME.pattern}", re.I)
MIDDLE_GRADE = re.compile("((above|below) )?average", re.I)
GRADE = re.compile(r"(very )?(good|great|ok|poor|bad|fair|excellent|high|low|large|small)", re.I)
# What a row with such a label holds, in each column. The first pattern that is found counts.
HOLDS: dict[str, Any] = {
    "median": [np.median],
    f"{MEAN}|media": [np.mean],
    f"{TOTAL}|overall|all|world": [np.sum, np.mean],
    "min|lowest": [np.min],
    "max|highest": [np.max],
    r"s\.?d|std|dev": [np.std, partial(np.std, ddof=1)],
    "count|^n$": [len],
    "": [],
}
EDGE = 50  # rows at each end that are searched for labels


def find_totals(
    numbers: list[Array], texts: list[Array], rows: Array, notes: list[str]
) -> list[int]:
    """The places of the rows to leave out. `texts` are the columns where a label could stand."""
    labels = labels_in(texts, numbers)
    sure, doubtful = judged(labels, np.transpose(numbers)) if labels else ([], [])
    if len(rows) > 4 and not (sure or doubtful):
        doubtful = [k for k in (0, -1) if is_unlabelled_total(k, numbers, texts)]
    if doubtful:
        raise OddRows(
            f"Row {rows[doubtful[0]]} may be a total or summary of other rows. "
            "If it is a measurement like them, pass keep_totals=True.",
            rows[doubtful],
        )
    if sure:
        notes.append(
            f"Left out {count(len(sure), 'row')} summing up others, from row {rows[sure[0]]} "
            f"({labels[sure[0]]!r}) on. To keep such rows, pass keep_totals=True."
        )
    return sure


def labels_in(texts: list[Array], numbers: list[Array]) -> dict[int, str]:
    """The cells that may call their row a summary, by place."""
    labels: dict[int, str] = {}
    # A long column is searched only if it has a label near an end, or beside a largest number.
    peaks = [np.argmax(column == np.fmax.reduce(column)) for column in numbers]
    for text in texts:
        glance = set(map(str, [*text[:EDGE], *text[-EDGE:], *text[peaks]]))
        searched = map(str, set(text)) if any(map(SAYS_SO.search, glance)) else []
        said = {word for word in searched if SAYS_SO.search(word)}
        if any(map(GRADE.fullmatch, glance)):
            said = set(filterfalse(MIDDLE_GRADE.fullmatch, said))
        found = {k: cell for k, cell in enumerate(text if said else []) if cell in said}
        if len(found) <= max(FEW, len(text) / 2):  # more is a name, such as "Population, total"
            labels |= found
        ends = 0, *range(len(text))[-FEW:]
        labels |= {k: text[k] for k in ends if HINT.fullmatch(str(text[k]))}
    return labels


def judged(labels: dict[int, str], table: Array) -> tuple[list[int], list[int]]:
    """The labelled rows that every column bears out, and those that are left in doubt."""
    data = np.delete(table, list(labels), axis=0)
    places = sorted(
        k
        for k, label in labels.items()
        if SAYS_SO.search(label) or bears_out(table[k], label, data)
    )
    data = np.delete(table, places, axis=0)
    if len(data) < 2 or (len(places) == 1 and ALSO_A_NAME.fullmatch(labels[places[0]])):
        return [], []
    largest, uses = np.fmax.reduce(data), Counter(labels.values())
    bounds = [-1, *places, len(table)]
    borne_out, suspected = Counter[str](), Counter[str]()
    for i, k in enumerate(places):
        row, label, is_at_end = table[k], labels[k], k - i in (0, len(data))
        # It may sum up the rows since the last label, those up to the next, or all of them.
        groups = (
            table[bounds[i] + 1 : k],
            table[k + 1 : bounds[i + 2]],
            data if is_at_end else data[:0],
        )
        fits = any(bears_out(row, label, group) for group in groups)
        stands_out = uses[label] == 1 and (is_at_end or any(row > largest))
        # Published parts are often rounded, so that they miss their total by up to 1%.
        is_near = any(any(abs(row - np.nansum(group, axis=0)) < abs(row) / 100) for group in groups)
        borne_out[label] += fits
        suspected[label] += fits or stands_out or is_near
    sure = [k for k in places if borne_out[labels[k]] == uses[labels[k]]]
    doubtful = [k for k in places if suspected[labels[k]] > uses[labels[k]] / 2]
    if sure and sure[0] and len(table) - sure[-1] <= FEW:  # below a Mean may be its quartiles
        doubtful += range(sure[-1] + 1, len(table))
    return sure, sorted(set(doubtful) - set(sure))


def rounding_of(value: float) -> float:
    """How far from the true figure a number may be, given the digits that it shows."""
    decimals = np.format_float_positional(value).partition(".")[2]
    return 0.5 * 10.0 ** -len(decimals) + 1e-9 * abs(value)


def holds(value: float, statistic: Callable, others: Array) -> bool:
    others = others[~np.isnan(others)]
    return len(others) > 1 and abs(value - statistic(others)) <= rounding_of(value)


def bears_out(row: Array, label: str, group: Array) -> bool:
    """Whether each number in the row is what its label says of the group."""
    statistics = next(HOLDS[words] for words in HOLDS if re.search(words, label, re.I))
    filled = np.flatnonzero(~np.isnan(row))
    return len(filled) > 0 and all(
        any(holds(row[j], statistic, group[:, j]) for statistic in statistics) for j in filled
    )


def is_unlabelled_total(k: int, numbers: list[Array], texts: list[Array]) -> bool:
    """Whether each number in the first or last row is the sum or the mean of its column."""
    telling = 0
    for column in numbers:
        value, others = column[k], np.delete(column, k)
        if holds(value, np.sum, others):
            telling += abs(value) > 5 * rounding_of(value)  # a sum of 0, 1 or 2 comes by chance
        elif holds(value, np.mean, others):
            telling += np.nanstd(others) > 20 * rounding_of(value)  # so does a mean of close values
        elif not np.isnan(value):
            return False
    # One column can match by chance, unless the row's label is blank, or is a grade's Average.
    is_suspect = k and any(str(text[k]) in ("nan", "Average") for text in texts)
    return telling > (0 if is_suspect else 1)
