"""`read_table` on small files: what it reads, what it refuses, and that its advice works."""

import ast
import io
import re
import sys
import threading
from types import SimpleNamespace

import ipywidgets
import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.io import savemat

from gdlib import load, read_table
from gdlib.tables import reading, sources
from gdlib.tables.bundled import DATA
from gdlib.tables.cells import BLOCK

pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells:DeprecationWarning")

NAN = float("nan")
GRADES = {"hours": [1.5, 2, 4], "grade": [52, 57, 70]}
NAMELESS = {"column 1": [1.5, 2, 4], "column 2": [52, 57, 70]}


def upload(content, name="file.csv"):
    return {"name": name, "content": content.encode() if isinstance(content, str) else content}


def send_upload(button, name, content):
    """The message that a browser sends, under ipywidgets 7 or 8."""
    entry = {"name": name, "type": "", "size": len(content), "last_modified": 0}
    if button.has_trait("metadata"):
        button.set_state({"metadata": [entry], "data": [memoryview(content)], "_counter": 1})
    else:
        button.set_state({"value": [entry | {"content": memoryview(content)}]})


def read(content, **options):
    return read_table(upload(content), **options)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return upload(file.getvalue(), "book.XLSX")


def mat(**variables):
    savemat(file := io.BytesIO(), variables)
    return upload(file.getvalue(), "data.mat")


def assert_table(table, expected):
    pd.testing.assert_frame_equal(table, pd.DataFrame(expected), check_dtype=False)


def follow_advice(file, cause, option, **options):
    """Expects a refusal, and reads the file again with the option just as it was suggested."""
    with pytest.raises(ValueError, match=cause) as refusal:
        read_table(file, **options)
    value = re.search(rf"{option}=(\[.*?\]|'.*?'|\w+)", str(refusal.value))[1]
    return read_table(file, **options | {option: ast.literal_eval(value)})


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("hours;grade\n1,5;52\n2;57\n4;70", "are decimal marks"),
        ("hours grade\n1,5 52\n2,0 57\n4,0 70", "separated by spaces"),
        ("hours | grade\n----- | -----\n1.5 | 52\n2 | 57\n4 | 70", "separated by bars"),
        ("sep=;\nhours;grade\n1.5;52\n2;57\n4;70", "text above that row"),
        ('"Two\nlines",\nClass,7\n,\nhours,grade\n1.5,52\n2,57\n4,70', "names are in row 4"),
        ("Ozone 2 sets\n\nData:  hours  grade\n  1.5  52\n    2  57\n    4  70\n", "in row 3"),
        ("hours,grade\n1.5,52\n\n2,57\n , \n4,70\n,\n", "2 empty rows, from row 3"),
        ("hours,grade\n1.5,52\n2,57\n4,70\nSource: us, 2020, page 3", "below the table"),
        ("hours grade\n1.5 52\n2 57\n4 70\n\nMeasured indoors", "'Measured indoors'"),
        (",hours,grade\n2,1.5,52\n0,2,57\n1,4,70", "only numbers the rows"),
        ('"hours" "grade"\n"1" 1.5 52\n"2" 2 57\n"3" 4 70', "only numbers the rows"),
        ("hours,,grade,\n1.5,,52,\n2,,57,\n4,,70,", "'column 2', which is empty"),
        ("hours,grade\n1.5,52,\n2,57\n4,70,,", "separated by commas"),
        ("hours,grade\n1.5,52%\n2,57 %\n4,70%", "Took the % sign off"),
    ],
)
def test_the_same_table_with_a_note_on_what_was_decided(text, note):
    table = read(text)
    assert_table(table, GRADES)
    assert note in " ".join(table.attrs["notes"])


@pytest.mark.parametrize("above", ["", "Class data\n", "sep=,\n", "My class,\n\n"])
def test_a_file_without_names_keeps_its_first_row(above):
    assert_table(read(above + "1.5,52\n2,57\n4,70"), NAMELESS)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["$1,200", "-$3.50", "($40)", "0"], [1200, -3.5, -40, 0]),
        (["1.200,5 €", "−3 €", "1.250 €"], [1200.5, -3, 1250]),
        (["1 200,5", "2\u00a0000", "1'000"], [1200.5, 2000, 1000]),
        (["12,34,567", "1,234"], [1234567, 1234]),
        (["1,234", "950"], [1234, 950]),
        (["1.234", "25.461"], [1.234, 25.461]),
        (["1,234", "0,125"], [1.234, 0.125]),
        (["1,5E-3", "-,5"], [0.0015, -0.5]),
        (["?", "1", "***", "n/a ", "None", "2"], [NAN, 1, NAN, NAN, NAN, 2]),
    ],
)
def test_number_formats(cells, numbers):
    text = "x,y\n" + "".join(f'"{cell}",1\n' for cell in cells)
    np.testing.assert_array_equal(read(text)["x"], numbers)


def test_rows_with_missing_values_stay_even_first_and_last():
    table = read("name,x,y\nAl,,\nBo,1,2\nNA,NA,NA\nCy,3,\nDi,,")
    assert_table(table[["x", "y"]], {"x": [NAN, 1, NAN, 3, NAN], "y": [NAN, 2, NAN, NAN, NAN]})


def test_a_single_column_keeps_its_name_and_its_gaps():
    assert_table(read('x\nn/a\n1.5\n""\n2'), {"x": [NAN, 1.5, NAN, 2]})


def test_a_title_with_a_number_above_rows_without_names_is_asked_about():
    file = upload("Class,7,\n,,\nAl,1.5,52\nBo,2,57")
    assert list(follow_advice(file, "a title or data", "skip_rows")["column 2"]) == [1.5, 2]


def test_text_stays_text():
    table = read("film,rating,x\n300,average,1\nUp,None,2\nJaws,average,3")
    assert_table(
        table.iloc[:, :2], {"film": ["300", "Up", "Jaws"], "rating": ["average", "None", "average"]}
    )


def test_a_column_with_many_words_is_text_and_says_so():
    table = read("ticket,x\n" + "113803,1\n2651,2\nPC 17599,3\n" * 20)
    assert table["ticket"][0] == "113803"
    assert "Column 'ticket' is text: row 4 has 'PC 17599'." in table.attrs["notes"]


def test_aligned_text_may_have_spaces_in_its_cells():
    table = read("home town  study hours\nNew York   1.5\nSan Jose   2\nRome       4")
    assert_table(table, {"home town": ["New York", "San Jose", "Rome"], "study hours": [1.5, 2, 4]})


def test_aligned_text_with_gaps_is_never_shifted():
    with pytest.raises(ValueError, match="Row 4 has 2 cells"):
        read("a b  c d  e f\n" + "1    2    3\n1    2    3\n1         3\n" * 20)


def test_names_are_unique_and_otherwise_as_typed():
    assert list(read(' x , x,"<a> & ""$b""",\n1,2,3,4')) == ["x", "x (2)", '<a> & "$b"', "column 4"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hours,grade\n1.5,52\n\n3,absent\n2,57\n4,70", "Row 4 of column 'grade' has 'absent'"),
        ("hours,grade\nabout 3,60\n1.5,52\n2,57\n4,70", "Row 2 of column 'hours'"),
        ("hours,grade\n<0.5,?\n1.5,52\n2,57\n4,70", "Rows 1 and 2 could both"),
        ("hours,grade\n1.5,52\ninf,60\n2,57\n4,70", "Row 3 .* not a number"),
        ("hours,grade\n1.5,$52\n2,$57\n3,€60\n4,$70", r"Row 4 .* not in \$"),
        ("hours,grade\n1.5,52%\n2,57%\n3,0.6\n4,70%", "Row 4 .* percentages"),
        ("hours,grade\n1.5,52\n2,57\n4,70\nTotal,180", "Row 5 may be a total"),
        ("hours,grade\n1.5,52\n2,57\n4,70\nMean,62", "Row 5 may be a total"),
        ("hours,grade\n1.5,52\n60\n2,57\n4,70", "Row 3 has 1 cell where"),
        ("hours,grade\n1,5,52\n1.5,52\n2,57\n4,70", "Row 2 has 3 cells"),
        ("hours,grade\nh,points\n1.5,52\n2,57\n4,70", "Rows 1 and 2 could both"),
        ("hours,grade\n1.5,52\nhours,grade\n2,57\n4,70", "Row 3 of column 'hours'"),
    ],
)
def test_an_odd_row_is_named_and_can_be_skipped(text, cause):
    assert_table(follow_advice(upload(text), cause, "skip_rows"), GRADES)


def test_advice_keeps_the_rows_that_are_already_skipped():
    file = upload("9,9\nhours,grade\n1.5,52\n2,57\n3,oops\n4,70")
    assert_table(follow_advice(file, "Row 5", "skip_rows", skip_rows=1), GRADES)


def test_a_total_without_a_label():
    file = upload("x,y\n1,10\n2,30\n3,20\n4,50\n10,110")
    assert list(follow_advice(file, "Row 6 may be a total", "skip_rows")["x"]) == [1, 2, 3, 4]


def test_columns_avoids_a_troublesome_column_but_not_a_total():
    text = "age,grade,hours\n9,52,1.5\nten,57,2\n11,70,4\n"
    assert_table(read(text, columns=["hours", "grade"]), GRADES)
    assert len(read(text + "Total,179,7.5", columns=["hours"])) == 3


@pytest.mark.parametrize(
    ("text", "with_point", "with_comma"),
    [
        ("x;y\n1.000;1\n2.000;2", [1, 2], [1000, 2000]),
        ("x\ty\n1,234\t1\n2,500\t2", [1234, 2500], [1.234, 2.5]),
    ],
)
def test_a_mark_that_could_be_either_needs_decimal(text, with_point, with_comma):
    with pytest.raises(ValueError, match="Row 2 of column 'x' .* decimal='.'"):
        read(text)
    assert list(read(text, decimal=".")["x"]) == with_point
    assert list(read(text, decimal=",")["x"]) == with_comma


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("town,2020\nAx,1500\nBy,2700", ["town", "2020"]),
        ("0,1,2\n5,6,7\n8,9,1", ["0", "1", "2"]),
        ("x,10\n5,6\n7,8", ["x", "10"]),
        ("Pupils,2\nname,grade\nAl,5\nBo,7", ["name", "grade"]),
        ("who,test\nname,grade\nAl,5\nBo,7", ["name", "grade"]),
    ],
)
def test_doubtful_names_need_header(text, names):
    table = follow_advice(upload(text), "names", "header")
    assert (list(table), len(table)) == (names, 2)


@pytest.mark.parametrize("separator", ",\t ")
def test_decimal_overrules_a_lone_point_but_not_a_clear_one(separator):
    table = read("x,y\n1.234,0.5\n25.461,1.5".replace(",", separator), decimal=",")
    assert_table(table, {"x": [1234, 25461], "y": [0.5, 1.5]})


def test_header_false_keeps_the_top_row():
    assert list(read("0,1,2\n5,6,7", header=False)["column 3"]) == [2, 7]


def test_a_table_far_down_is_reached_with_either_option():
    text = "A long preface\n" * 400 + "hours,grade\n1.5,52\n2,57\n4,70"
    with pytest.raises(ValueError, match="skip_rows"):
        read(text)
    assert_table(read(text, skip_rows=400), GRADES)
    assert_table(read(text, header=401), GRADES)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("Zed,absent,3", "'absent'"),
        ("Total,99.5,3", "a total"),
        ('Zed,"2,5",3', "decimal mark"),
        ("Zed,2,5,3", "4 cells"),
        ("Zed,3", "2 cells"),
    ],
)
def test_a_fault_far_below_the_sample(fault, cause):
    good = "Al,1.5,2\n" * 2000
    file = upload(f'Title\nname,x,y\n"two\nlines",1.5,2\n{good}{fault}\n{good}')
    table = follow_advice(file, f"Row 2004 .*{cause}", "skip_rows")
    assert list(table["x"]) == [1.5] * 4001


@pytest.mark.parametrize("platform", [sys.platform, "emscripten"])
def test_long_columns_with_threads_and_without(platform, monkeypatch):
    random, rows = np.random.default_rng(0), 60_000
    made = pd.DataFrame({"long": random.normal(size=rows), "n": random.integers(500, size=rows)})
    text = made.assign(price="$" + made["n"].astype(str), share="5%").to_csv(index=False)
    monkeypatch.setattr(reading, "sys", SimpleNamespace(platform=platform))
    if platform == "emscripten":
        monkeypatch.delattr(threading.Thread, "start")
    table = read(text)
    assert list(table) == ["long", "n", "price", "share"]
    np.testing.assert_allclose(table["long"], made["long"], rtol=1e-15)
    assert list(table["n"]) == list(table["price"]) == list(made["n"])
    assert [note[:10] for note in table.attrs["notes"][-2:]] == ["Took the $", "Took the %"]
    with pytest.raises(ValueError, match="Row 60002 of column 'price'"):  # the first of two faults
        read(text + "0.5,1,€1,1\n")


def test_one_slip_does_not_turn_decimals_into_thousands():
    file = upload("x,y\n" + "12.345,1\n" * 2000 + '"123,5",1\n')
    with pytest.raises(ValueError, match="decimals or for thousands"):
        read_table(file)
    assert set(follow_advice(file, "Row 2002", "skip_rows", decimal=".")["x"]) == {12.345}


def test_stray_quotes_do_not_swallow_rows():
    with pytest.raises(ValueError, match="Row 1002 has a quote"):
        read("name,x\n" + "Al,1\n" * 1000 + '"Bo,2\nCy,3\n"Di,4\nEd,5')


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Température (°C)", "cp1252"), ("増減（▲は減）", "cp932"), ("Оценка", "utf-16")],
)
def test_encodings(name, encoding):
    text = f"{name},y\n1,2\n"
    assert list(read(text.encode(encoding))) == [name, "y"]
    assert list(read(text.encode("utf-16-be"), encoding="utf-16-be")) == [name, "y"]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("Площадь;Цена", "cp1251"),
        ("学生姓名;成绩", "gb18030"),
        ("Łódź;ilość", "cp1250"),
        ("①の身長;体重", "cp932"),
        ("price (£);m²", "cp1252"),
    ],
)
def test_a_local_encoding_is_detected_or_else_asked_for(names, encoding, monkeypatch):
    data = f"{names}\r\n1;2\r\n".encode(encoding)
    assert list(read(data)) == names.split(";")
    assert f"Read the text as {encoding}" in read(data).attrs["notes"][0]
    monkeypatch.setitem(sys.modules, "chardetng_py", None)  # as in a browser
    with pytest.raises(ValueError, match=f"not Unicode.*{encoding}"):
        read(data)
    assert list(read(data, encoding=encoding)) == names.split(";")


def test_paths_and_uploads(tmp_path):
    path = tmp_path / "my grades.csv"
    path.write_text("hours,grade\n1.5,52\n2,57\n4,70")
    button = ipywidgets.FileUpload()
    send_upload(button, path.name, path.read_bytes())
    (entry,) = button.value.values() if isinstance(button.value, dict) else button.value
    for source in (path, str(path), button, button.value, entry):
        assert_table(read_table(source), GRADES)


def test_a_workbook_is_read_like_text():
    rows = [["Class 7"], [], [None, "hours", "grade"], [None, 1.5, "52"], [None, 2, 57]]
    rows += [[None, 3, "absent"], [None, 4, 70], [], ["Source: us"]]
    assert_table(follow_advice(workbook(a=rows), "Row 6 of column 'grade'", "skip_rows"), GRADES)


@pytest.mark.parametrize("decimal", [".", ","])
def test_a_stored_number_is_never_reinterpreted(decimal):
    file = workbook(a=[["x", "y"], [1.234, "1,234"], [2.125, "2,125"]])
    table = read_table(file, decimal=decimal)
    assert list(table["x"]) == [1.234, 2.125]
    assert table["y"][0] == (1234 if decimal == "." else 1.234)


def test_several_filled_sheets():
    file = workbook(about=[["Class", 7]], marks=[list(GRADES), *zip(*GRADES.values(), strict=True)])
    assert_table(follow_advice(file, "'about', 'marks'", "sheet"), GRADES)
    assert_table(read_table(file, sheet=3), GRADES)  # a new workbook starts with an empty sheet


def test_mat_variables():
    file = mat(X=[[1, 2], [3, 4], [5, 6]], y=[7, 8, 9], rate=0.1, title="words")
    table = follow_advice(file, "'rate': 1", "columns")
    assert_table(table, {"X_1": [1, 3, 5], "X_2": [2, 4, 6], "y": [7, 8, 9]})


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        ("no such file.csv", {}, "There is no file"),
        ((), {}, "Upload one file"),
        (upload(""), {}, "is empty"),
        (upload("\n \n"), {}, "No rows of data"),
        (upload("x,y\n"), {}, "No rows of data"),
        (upload(bytes(range(256))), {}, "text. Save the table"),
        (upload("x,y\n1,2\n" + "3,4\n" * 500 + "5\x006,7"), {}, "Row 503 has a NUL"),
        (upload("x,y\n1,5,2\n3,5,4"), {}, "2 names, but the rows below have 3"),
        (upload(workbook()["content"][:900], "a.xlsx"), {}, "workbook cannot be opened"),
        (upload("x,y\n1,2", "a.mat"), {}, r"load\('a.mat'\); save\('a-v7.mat'"),
        (upload("Class data\n1,52\n2,57"), {}, "one number or two"),
        (upload("x,y\n1,2\n1e999,3"), {}, "Row 3 of column 'x' is infinite"),
        (upload("x,y\n1,2"), {"stand_ins": "NA"}, "stand_ins is"),
        (workbook(a=[[1]]), {"sheet": "b"}, "No filled sheet.*'a'"),
        (workbook(), {}, "No filled sheet"),
        (mat(title="words"), {}, "no vector or matrix"),
        (upload("é,y\n1,2"), {"encoding": "ascii"}, "cannot be read as ascii"),
        (upload("x,y\n1,2"), {"columns": ["z"]}, r"no column 'z'.*\['x', 'y'\]"),
        (upload("x,y\n1,2"), {"header": 0}, "top row is row 1"),
        (upload("x,y\n\n1,2"), {"header": 2}, "Row 2 cannot be the header"),
        (upload("x,y\n1,2"), {"skip_rows": [0]}, "skip_rows is a count"),
        (upload("x,y\n1,2"), {"decimal": ";"}, "decimal must be"),
    ],
)
def test_refusals(file, options, cause):
    with pytest.raises(ValueError, match=cause):
        read_table(file, **options)


def test_a_file_past_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MOST_MEGABYTES", 0.001)
    path = tmp_path / "big.csv"
    path.write_text("1,2\n" * 300)
    for source in (path, upload(path.read_bytes())):
        with pytest.raises(ValueError, match="over the limit"):
            read_table(source)


def test_a_cell_of_two_lines_may_straddle_two_blocks():
    for before in range(BLOCK - 3, BLOCK + 1):
        table = read("town,x\n" + "Oslo,1.50\n" * before + '"New\nYork",2\n Oslo ,3')
        assert table["town"].value_counts().to_dict() == {"Oslo": before + 1, "New\nYork": 1}
        assert table["x"].sum() == 1.5 * before + 5


def test_numbers_are_those_that_python_reads():
    random = np.random.default_rng(0)
    values = random.normal(size=600) * 10.0 ** random.integers(-8, 9, 600)
    cells = [f"{value:.{random.integers(1, 16)}g}" for value in values]
    text = "x,y\n" + "".join(f"{cell},{value}\n" for cell, value in zip(cells, values, strict=True))
    table = read(text, stand_ins=False)
    assert list(table["x"]) == list(map(float, cells))
    np.testing.assert_allclose(table["y"], values, rtol=3e-16)


def test_text_is_read_without_pandas(monkeypatch):
    for package in "pandas", "python_calamine":
        monkeypatch.setitem(sys.modules, package, None)
    table = reading.read(upload("Title\nx;ok;who\n1,5;True;Al\n;False;"), reading.Options())
    expected = {"x": [1.5, NAN], "ok": [True, False], "who": ["Al", NAN]}
    np.testing.assert_equal({k: list(v) for k, v in table.columns.items()}, expected)
    assert list(table.rows) == [3, 4]
    with pytest.raises(ValueError, match="Save the table as CSV"):
        reading.read(upload(b"PK\x03\x04"), reading.Options())


@pytest.mark.parametrize("path", sorted(DATA.glob("*.csv")), ids=lambda path: path.stem)
def test_the_courses_tables_are_as_pandas_reads_them(path):
    expected = pd.read_csv(path, keep_default_na=False, na_values="")
    pd.testing.assert_frame_equal(load(path.stem), expected)


def test_many_subtotals_are_not_taken_for_data():
    assert list(read("who,a,b\n" + "Al,1,5\nBo,2,7\nTotal,3,12\n" * 12)["a"]) == [1, 2] * 12


def test_a_hidden_sheet_is_read_only_if_asked_for_and_a_number_may_be_a_name():
    book = openpyxl.Workbook()
    book.active.append([1, 2])
    hidden = book.create_sheet("2024")
    hidden.sheet_state = "hidden"
    for row in [3, 4], [5, 6]:
        hidden.append(row)
    book.save(file := io.BytesIO())
    assert read(file.getvalue()).shape == (1, 2)
    assert read(file.getvalue(), sheet=2024).shape == (2, 2)
