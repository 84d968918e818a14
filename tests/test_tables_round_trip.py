"""Tables written in every ordinary form come back as they were."""

import csv
import io

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from gdlib import read_table

PEOPLE = ["Ana", "Bo Li", "O'Neil, Pat", 'Al "Red" Fox', "x;y"]
CENTS = st.integers(-(10**9), 10**9)


@st.composite
def written_column(draw, length):
    """Some amounts, and the same as cells in one number format."""
    decimal, thousands = draw(
        st.sampled_from([(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", " ")])
    )
    dress = draw(st.sampled_from(["{}", "${}", "{} €", "{}%"]))
    gaps = draw(st.sets(st.integers(1, length - 1), max_size=length // 3))
    missing = draw(st.sampled_from(["", "NA", "?", "***", "n/a"]))
    amounts = np.array(draw(st.lists(CENTS, min_size=length, max_size=length))) / 100
    marks = str.maketrans({".": decimal, ",": thousands})
    cells = [dress.format(f"{amount:,.2f}".translate(marks)) for amount in amounts]
    for k in gaps:
        amounts[k], cells[k] = np.nan, missing
    return amounts, cells


@st.composite
def written_table(draw):
    length = draw(st.integers(4, 12))
    columns = draw(st.lists(written_column(length), min_size=2, max_size=4))
    separator = draw(st.sampled_from(",;\t| "))
    people = draw(st.lists(st.sampled_from(PEOPLE), min_size=length, max_size=length))
    rows = [list(row) for row in zip(*(cells for _, cells in columns), people, strict=True)]
    names = [f"column {k + 1}" for k in range(len(columns) + 1)]
    if draw(st.booleans()):
        names = [*["hours", "grade (%)", "x_3", "cost, net"][: len(columns)], "name"]
        rows.insert(0, [f" {name} " for name in names])
        if separator != " " and draw(st.booleans()):  # a saved row index
            rows = [[str(k - 1) if k else "", *row] for k, row in enumerate(rows)]
    if separator == " ":
        rows = [[cell or "NA" for cell in row] for row in rows]
    elif draw(st.booleans()):  # an empty column
        rows = [[*row, ""] for row in rows]
    if draw(st.booleans()):
        rows.insert(draw(st.integers(1, length)), [])
    above = draw(st.sampled_from([[], [["Results"]], [["Results"], []]]))
    below = draw(st.sampled_from([[], [["Source: school"]], [[], ["Rounded"]]]))
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(above + rows + below)
    text = file.getvalue().replace("\r\n", draw(st.sampled_from(["\n", "\r\n", "\r"])))
    content = text.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))
    return content, names, [amounts for amounts, _ in columns], people


@settings(max_examples=120)
@given(written_table())
def test_a_written_table_is_read_back(written):
    content, names, columns, people = written
    table = read_table({"name": "table.txt", "content": content}, stand_ins=False)
    assert list(table) == names
    assert list(table[names[-1]]) == people
    np.testing.assert_allclose(table[names[:-1]].to_numpy().T, columns, rtol=1e-14)
