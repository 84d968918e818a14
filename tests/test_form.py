"""Lesson 07's form, driven from Python, and `save_table`."""

import csv
import subprocess
import sys
from pathlib import Path

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from test_tables import mat, send_upload, workbook

import gdlib

pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells:DeprecationWarning")

GRADES = "name,hours,grade\n=1+1,1,52\nBo,2,54\nCy,,60\nDi,4,58\nEd,5,\n"
TOWNS = "town,hours,grade\nAx,1,52\nAx,2,54\nBy,1,62\nBy,3,66\nCo,2,49\nCo,5,55\n"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("grades.csv").write_text(GRADES)


def upload(opener, name, content):
    send_upload(opener.upload, name, content.encode() if isinstance(content, str) else content)


def form_on(content, name="mine.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return gdlib.explore(name)


def pasted(form):
    names = {"gdlib": gdlib}
    exec(form.code, names)
    assert set(names) == {"gdlib", "__builtins__", "my_table", "my_rows", "my_model"}
    return names["my_model"]


def saved(form):
    form.new_rows.save_button.click()
    (path,) = Path().glob("predictions*")
    return path.read_text("utf-8-sig")


def test_it_fits_and_names_the_rows_left_out_as_skip_rows_does():
    form = gdlib.explore("grades.csv")
    assert_allclose([*form.fitted.model.slopes, form.fitted.model.intercept], [2, 50])
    assert "1 row with no hours: row 4" in form.report.value
    assert "not listed: name" in form.hint.value
    form.file.options.value = "skip_rows=[4]"
    assert "no hours" not in form.report.value and "Fitted to 3 rows" in form.report.value
    assert_allclose(pasted(form).slopes, [2])


@pytest.mark.filterwarnings("error::pandas.errors.ChainedAssignmentError")
def test_a_column_of_kinds_is_encoded_in_the_form_and_in_its_code():
    form = gdlib.explore()
    assert form.report.value.count("Left out") == 1 and "rows 5, 273" in form.report.value
    form.features.value = ["species", "flipper_length_mm", "sex"]
    birds = gdlib.load("penguins").dropna()
    X = pd.get_dummies(birds[["species", "flipper_length_mm", "sex"]], drop_first=True)
    X = np.c_[X.iloc[:, [1, 2, 0, 3]], np.ones(len(X))].astype(float)
    expected = np.linalg.lstsq(X, birds["body_mass_g"])[0][:-1]
    assert_allclose(form.fitted.model.slopes, expected, rtol=1e-6)
    assert_allclose(pasted(form).slopes, expected, rtol=1e-6)
    assert "when species is Gentoo and not Adelie" in form.report.value


def test_the_code_runs_after_an_upload_and_no_file_is_replaced():
    form = gdlib.explore()
    for slope in 3, 3, 4:
        upload(form.file, "../grades.csv", f'x,"it\'s y"\n1,{slope}\n2,{2 * slope}\n4,{4 * slope}')
        assert_allclose(pasted(form).slopes, [slope])
    assert sorted(path.name for path in Path("uploads").iterdir()) == ["grades-2.csv", "grades.csv"]
    assert Path("grades.csv").read_text() == GRADES


def test_enter_reads_a_corrected_file_and_what_was_picked_stays():
    form = form_on(TOWNS)
    form.features.value = ["town", "hours"]
    form.file.options.value = "skip_rows="
    form.file.options.value = "header=1"
    Path("mine.csv").write_text(TOWNS + "Co,6,57\n")
    form.file.path._handle_custom_msg({"event": "submit"}, [])
    assert "Fitted to 7 rows" in form.report.value
    assert_allclose(form.fitted.model.slopes, [10, -5, 2])


def test_mostly_empty_columns_are_not_the_first_choice():
    form = form_on("a,b,y,z\n1,5,9,\n2,3,7,1\n,6,8,\n,1,2,\n,4,3,\n,9,9,2\n,2,6,\n")
    assert (form.features.value, form.label.value) == (("b",), "y")


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("3", "grade: 56</p></b>"),
        ("2,5", "grade: 55<"),
        (" 2.5", "grade: 55<"),
        ("20", "range, 1 to 4"),
        ("1,234", "Type 1234 or 1.234"),
        ("three", "Type a number for hours"),
    ],
)
def test_a_typed_number(typed, answer):
    new = gdlib.explore("grades.csv").new_rows
    new.boxes["hours"].value = typed
    assert answer in new.prediction.value


def test_typed_rows_are_saved_in_the_files_own_form_and_survive_a_new_fit():
    head, foot = "Class 7\n\nid;hours;grade", "\nSource: made up\n"
    form = form_on(f'{head}\n"007"; 1,50;53\n-;2;54\nNA;4;58\n+44 20 7946;;1\n{foot}')
    form.new_rows.boxes["hours"].value = "2.25"
    form.new_rows.keep_button.click()
    form.new_rows.boxes["hours"].value = "3,5"
    form.file.options.value = "header=3"
    assert saved(form) == (
        f'{head};predicted grade\n"007"; 1,50;53;53\n-;2;54;54\nNA;4;58;58\n+44 20 7946;;1;\n'
        f";2,25;;54,5\n;3,5;;57\n{foot}"
    )


def test_a_second_file_gets_predictions_from_the_same_model():
    form = form_on(TOWNS)
    form.features.value = ["town", "hours"]
    upload(form.new_rows.second, "new.csv", "hours;who;town\n1,25;01;By\n9;02;Ax\n2;03;Du\n;04;Co")
    shown = form.new_rows.results.value
    assert "row 4: town is missing, or of a new kind" in shown and "row 5: hours is" in shown
    assert "hours in row 3 is outside" in shown
    assert saved(form) == (
        "hours;who;town;predicted grade\n1,25;01;By;62,5\n9;02;Ax;68\n2;03;Du;\n;04;Co;\n"
    )


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        (TOWNS, "minutes\n5\n", "no column &#x27;hours"),
        (TOWNS, "hours,n\nfew,1\nmany,2\n", "must be numbers"),
        ("1,5,7\n2,4,9\n3,9,1\n4,1,2\n", "6,1\n8,2\n", "no names"),
    ],
)
def test_new_rows_that_do_not_suit_the_model_save_nothing(first, second, cause):
    form = form_on(first)
    if "column 1" in form.label.options:
        form.label.value, form.features.value = "column 1", ["column 2"]
    new = form.new_rows
    upload(new.second, "new.csv", second)
    new.save_button.click()
    assert cause in new.second.preview.value + new.results.value
    assert "alert" in new.saved.value and not list(Path().glob("predictions*"))


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (
            workbook(a=[["id", "x", "y"], ["01234", 1.125, 3], ["b", 2.125, 5], ["c", 4.125, 9]]),
            "id,x,y,predicted y\n01234,1.125,3,3\nb,2.125,5,5\nc,4.125,9,9\n",
        ),
        (mat(x=[1, 2, 4], y=[3, 5, 9]), "x,y,predicted y\n1,3,3\n2,5,5\n4,9,9\n"),
        (
            {"name": "a.dat", "content": "Made up here today\n\n# x y\n1.0 3\n2.0 5\n4.0 9\n"},
            "Made up here today\n\nx,y,predicted y\n1.0,3,3\n2.0,5,5\n4.0,9,9\n",
        ),
        ({"name": "a.txt", "content": "1,3\n2,5\n4,9"}, "1,3,3\n2,5,5\n4,9,9\n"),
        (
            {"name": "a.csv", "content": 'n,x,y\n"a\nb",1,3,\nc,2,5\n\nd,4,9\nTotal,7,17\n'},
            'n,x,y,,predicted y\n"a\nb",1,3,,3\nc,2,5,,5\n\nd,4,9,,9\nTotal,7,17\n',
        ),
    ],
    ids=["workbook", "mat", "spaces", "no names", "untidy"],
)
def test_saving_other_kinds_of_file(file, expected):
    assert saved(form_on(file["content"], file["name"])).replace('""', "") == expected


def test_saving_overwrites_nothing_and_runs_nothing():
    Path("predictions.csv").write_text("mine")
    new = gdlib.explore("grades.csv").new_rows
    new.save_button.click()
    assert Path("predictions.csv").read_text() == "mine"
    table = pd.read_csv("predictions-2.csv")
    assert table["name"][0] == "'=1+1" and "apostrophe before 1 cell" in new.saved.value
    assert_allclose(table["predicted grade"], [52, 54, np.nan, 58, 60])


def test_save_table_guards_formulas_and_nothing_else():
    risky = ["\t-2+3", "=A1", "@SUM(1)", "+1+cmd|' /C x'!A0", "-1+SUM(2)"]
    harmless = ["-", "-1,5", "+44 (20) 7946-0000", "-$12", "a=b"]
    table = pd.DataFrame({"@x": -1.5, "kind": pd.Categorical(risky + harmless)})
    with open(gdlib.save_table(table), encoding="utf-8-sig", newline="") as file:
        names, *rows = csv.reader(file)
    assert names == ["'@x", "kind"] and table.columns[0] == "@x"
    assert rows == [["-1.5", cell] for cell in [f"'{cell}" for cell in risky] + harmless]


def test_save_table_keeps_row_labels_but_not_row_numbers():
    birds = gdlib.load("penguins").dropna()
    assert list(pd.read_csv(gdlib.save_table(birds))) == list(birds)
    means = birds.groupby("species")["body_mass_g"].mean()
    assert list(pd.read_csv(gdlib.save_table(means))["species"]) == list(means.index)
    for table, path in (np.ones(3), "a.csv"), (birds, "a.xlsx"), (birds, "no/a.csv"), (birds, 1):
        with pytest.raises(ValueError):
            gdlib.save_table(table, path)


def test_a_refused_file_clears_the_old_fit_and_an_option_settles_it():
    form = gdlib.explore()
    form.file.path.value = "nowhere.csv"
    assert "There is no file" in form.file.preview.value
    upload(form.file, "a&b.csv", "<b>a</b>,$b$\n1,3\n2,five\n3,7\n4,9\n")
    assert "skip_rows=[3]" in form.file.preview.value
    assert not (form.results.children or form.report.value or form.lab)
    assert form.new_rows.widget.layout.display == "none"
    form.file.options.value = "skip_rows=[3]"
    assert_allclose(form.fitted.model.slopes, [2])
    form.new_rows.keep_button.click()
    shown = form.file.preview.value + form.report.value + form.new_rows.list.value
    assert "&lt;b&gt;a" in shown and "<b>a" not in shown and "a&b" not in shown


@pytest.mark.parametrize("options", ["header=print(1)", "1", "header=", "colour=1", "**{'a': 1}"])
def test_bad_options_are_explained(options):
    form = gdlib.explore("grades.csv")
    form.file.options.value = options
    assert "Write the options" in form.file.preview.value


def test_picking_again_and_closing_leave_no_widgets_behind():
    registry = getattr(ipywidgets.widgets.widget, "_instances", None)
    registry = ipywidgets.Widget.widgets if registry is None else registry
    at_first = len(registry)
    form = gdlib.explore()
    before = len(registry)
    form.features.value = ["species", "bill_depth_mm"]
    form.features.value = ["body_mass_g"]
    assert "different feature" in form.report.value
    form.features.value = ["bill_depth_mm"]
    assert len(registry) == before
    form.close()
    assert len(registry) == at_first


def test_loading_the_courses_data_does_not_import_the_reader():
    code = (
        "import gdlib, sys; gdlib.load('bananas'); assert 'gdlib.tables.reading' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(gdlib.__file__).parents[1])
