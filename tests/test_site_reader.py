"""A teacher's own small course, built by the command and used as a reader would use it."""

import json
import sys
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect
from site_browser import (
    PATIENCE,
    chromium,
    require,
    serious_violations,
    served,
    settled,
    submit,
    wait_for_python,
    without_python,
)

from gdcourse.command import main
from gdcourse.notebook.lessons import Refusal
from gdcourse.site import packages
from gdcourse.site.publishing import RECORD, publish

pytestmark = pytest.mark.slow

EXERCISES = """
import gdlib

def slope(x):
    return 2 * x - 4

exercise = gdlib.Exercise(slope, [(3.0,), (-1.5,), (7.0,)], name="our-slope")
"""
STATIC = Path(packages.__file__).parent / "static"
HOSTILE = "<img src=x onerror=alert(1)>"
RIGHT = "def my_slope(x):\n    return 2 * x - 4"
STARTER = "def my_slope(x):\n    return ..."


def tagged(tag, source, cell=new_code_cell):
    return cell(source, metadata={"tags": [tag]})


CELLS = [
    new_markdown_cell("# Week 1 & after\n\nSee $x^2$, [this](gone.ipynb) and ![A dot](dot.png)."),
    tagged("jupyter-only", "Only in Jupyter.", new_markdown_cell),
    new_markdown_cell("Run this cell.", metadata={"gdlib": {"site": "Read this cell."}}),
    new_code_cell(
        "%matplotlib inline\nimport matplotlib.pyplot as plt\nimport numpy as np\n"
        "import pandas as pd\nimport gdlib\nfrom ours import exercise\n"
        f'table = pd.DataFrame({{"{HOSTILE}": [0, 1, 2, 3, 4], "y": [1, 3, 4, 7, 9]}})\n'
        "plt.plot([1, 2]);"
    ),
    new_markdown_cell("**Predict first:** will it *arrive*? Then try."),
    new_code_cell('gdlib.lab(table.iloc[:, 0], table["y"], learning_rate=0.1, start=[0, 0])'),
    new_markdown_cell(
        "<details><summary>What happens</summary>\n\n"
        "1. Set `learning rate = 1`: *Diverged*.\n2. Set `nothing = 1`.\n\n</details>"
    ),
    tagged("exercise", f"{STARTER}\n\n\ngdlib.check(exercise, my_slope)"),
    new_markdown_cell(
        "<details><summary>Hint</summary>\n\nTwice.\n\n</details>\n\n"
        "<details><summary>Solution</summary>\n\nzanzibar\n\n</details>"
    ),
    new_code_cell(
        "gdlib.curve_lab(lambda x: (x - 2) ** 2, lambda x: my_slope(x), between=(-5, 9), start=7)"
    ),
    tagged(
        "editable",
        "gdlib.surface_lab(lambda w: w @ w, lambda w: 2 * w, "
        "between=((-2, 2), (-2, 2)), start=[1, 1])",
    ),
    new_code_cell("scale = 10\nprint('a slope of', my_slope(3))", id="plain"),
    new_code_cell("print('a scale of', scale)", id="below"),
    tagged("exercise", "steep = ...\n\ngdlib.check(gdlib.Exercise(16, name='steep'), steep)"),
]


def zip_of(content):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("file", content)
    return file.getvalue()


def gdlib_site(*words):
    main(["site", *map(str, words)])


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    require("npm")
    course, site = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("host") / "site"
    nbformat.write(new_notebook(cells=CELLS), course / "week 1.ipynb")
    (course / "ours.py").write_text(EXERCISES)
    (course / "private.py").write_text("marks = 'zanzibar'")
    Image.new("RGB", (4, 4)).save(course / "dot.png")
    gdlib_site(site, "--from", course, "--without-solutions")
    return site


@pytest.fixture(scope="module")
def visit(site):
    with served(site) as root, chromium() as browser:
        yield browser, f"{root}week%201.html"


@pytest.fixture(scope="module")
def page(visit):
    """One page for the tests that need no fresh start, because Python takes seconds to load."""
    browser, address = visit
    page = browser.new_context(viewport={"width": 1280, "height": 720}, has_touch=True).new_page()
    page.on("pageerror", lambda error: print(error.stack))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(address)
    wait_for_python(page)
    return page


@pytest.fixture
def device(visit):
    """Opens the lesson in a browser of its own, whose Python never starts."""
    browser, address = visit
    with ExitStack() as stack:

        def opened(stored=None):
            context = stack.enter_context(browser.new_context())
            without_python(context)
            page = context.new_page()
            page.goto(address)
            for (lesson, name), entry in (stored or {}).items():
                key = json.dumps(["gdlib", 1, "/site/", lesson, name], separators=",:")
                page.evaluate("pair => localStorage.setItem(...pair)", [key, json.dumps(entry)])
            page.reload()
            return page

        yield opened


@pytest.fixture
def lab(page):
    lab = page.get_by_role("group", name="Lab 1", include_hidden=True)
    lab.get_by_role("button", name="Reset").click()
    settled(lab)
    return lab


@pytest.fixture
def editor(page):
    return page.locator(".editor[data-name=our-slope]")


def swipe(page, *places):
    touch = page.context.new_cdp_session(page).send
    for number, (x, y) in enumerate(places):
        kind = "touchMove" if number else "touchStart"
        touch("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    page.wait_for_timeout(150)  # at rest, so that the page is not flung
    touch("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def box(lab, name):
    return lab.get_by_role("textbox", name=f"{name}, as a number")


def test_the_page_follows_the_notebook(page):
    text = page.get_by_role("main").inner_text()
    assert "Read this cell." in text and "Run this cell." not in text and "Only in" not in text
    assert HOSTILE in text and not page.locator("img[onerror]").count()
    assert not page.get_by_role("link", name="this", exact=True).count()
    assert page.locator(".katex").count() == 1 and page.locator(".try").count() == 1
    page.locator("main img").last.scroll_into_view_if_needed()
    page.wait_for_function("[...document.querySelectorAll('main img')].every(i => i.naturalWidth)")
    assert page.locator("main img").count() == 2


def test_no_solution_or_private_file_is_published(site):
    for path in site.rglob("*"):
        assert path.is_dir() or b"zanzibar" not in path.read_bytes(), path
    assert b"Twice" in (site / "notebooks" / "week 1.ipynb").read_bytes()
    assert (site / "notebooks" / "ours.py").read_text() == EXERCISES
    with ZipFile(site / "_python" / "gdlib.zip") as archive:
        assert not [name for name in archive.namelist() if name.endswith(".ipynb")]


def test_controls_have_names_and_true_values(lab):
    rate = lab.get_by_role("slider", name="learning rate")
    rate.press("End")
    assert settled(lab).startswith("Diverged")
    box(lab, "learning rate").fill("0,123")
    box(lab, "learning rate").press("Enter")
    assert settled(lab).startswith("Converged") and rate.get_attribute("aria-valuetext") == "0.123"
    box(lab, "learning rate").fill(HOSTILE)
    box(lab, "learning rate").press("Enter")
    settled(lab)
    assert HOSTILE in lab.locator(".lab-note").inner_text()
    assert box(lab, "learning rate").input_value() == "0.123"
    switch = lab.get_by_role("checkbox", name="standardize")
    switch.press("Space")
    settled(lab)
    expect(switch).to_be_focused()
    assert "(standardized)" in lab.inner_text()


def test_the_start_is_dragged_by_mouse_and_by_touch(page, lab):
    plot = lab.locator(".gdlib-drags .gdlib-plot")
    plot.scroll_into_view_if_needed()
    area = plot.bounding_box()

    def place(across, down):
        return area["x"] + across * area["width"], area["y"] + down * area["height"]

    def shares():
        settled(lab)
        sliders = lab.get_by_role("slider", name="starting").all()
        return [slider.evaluate("slider => slider.value / slider.max") for slider in sliders]

    page.mouse.move(*place(0.5, 0.5))
    page.mouse.down()
    page.mouse.move(*place(0.8, 0.9), steps=4)
    page.mouse.up()
    assert shares() == pytest.approx([0.8, 0.1], abs=0.05)
    swipe(page, place(0.8, 0.8), place(0.6, 0.8), place(0.4, 0.5), place(0.3, 0.2))
    assert shares() == pytest.approx([0.3, 0.8], abs=0.05)


@pytest.mark.parametrize("part", [".gdlib-drags .gdlib-plot", "[type=range]"])
def test_a_swipe_up_scrolls_the_page_and_moves_nothing(page, lab, part):
    lab.locator(part).first.evaluate("part => part.scrollIntoView({block: 'center'})")
    area, scrolled = lab.locator(part).first.bounding_box(), page.evaluate("scrollY")
    x, y = area["x"] + 0.1 * area["width"], area["y"] + area["height"] / 2
    swipe(page, *((x + up / 20, y - up) for up in range(0, 120, 20)))
    settled(lab)
    assert page.evaluate("scrollY") > scrolled and "?" not in page.url
    page.touchscreen.tap(x, y - page.evaluate("scrollY") + scrolled)
    page.wait_for_url("**/*?*=*")


def test_play_goes_through_the_steps_and_pauses(lab):
    lab.get_by_role("button", name="Play").click()
    expect(box(lab, "step")).not_to_have_value("500", timeout=PATIENCE)
    lab.get_by_role("button", name="Reset").click()
    settled(lab)
    assert box(lab, "step").input_value() == "500"
    expect(lab.get_by_role("button", name="Play")).to_be_visible()
    lab.get_by_role("button", name="One step back").click()
    expect(box(lab, "step")).to_have_value("499", timeout=PATIENCE)


def test_present_asks_reveals_and_goes_on_to_the_next_lab(page, lab, editor):
    submit(editor, RIGHT)
    lab.get_by_role("button", name="Present").click()
    stage = page.get_by_role("dialog")
    expect(stage.get_by_role("heading")).to_have_text("Will it arrive?")
    settled(lab)
    assert "learning rate =" not in stage.inner_text() and "Diverged" not in stage.inner_text()
    assert lab.locator("[aria-label='step, as a number']").input_value() == "0"
    assert serious_violations(page) == {}
    page.keyboard.press("PageDown")
    assert "Diverged" in settled(lab)
    assert "learning rate = 1" in stage.inner_text() and "Diverged" in stage.inner_text()
    size = lab.get_by_role("status").evaluate("verdict => getComputedStyle(verdict).fontSize")
    assert float(size.removesuffix("px")) >= 26
    for _ in range(2):
        page.keyboard.press("PageDown")
    assert "Converged" in settled(stage.get_by_role("group", name="Lab 2"))
    stage.get_by_role("button", name="Close").click()
    expect(page.get_by_role("main").get_by_role("group", name="Lab 1")).to_be_visible()
    assert settled(lab).startswith("Converged")


def test_present_gives_nothing_away_before_python_has_started(device):
    page = device()
    page.get_by_role("button", name="Present").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    expect(page.get_by_role("dialog").locator(".gdlib-marks").first).to_be_hidden()
    assert "Converged" not in page.get_by_role("dialog").inner_text()


def test_typing_indents_and_the_keyboard_can_leave(page, editor):
    area = editor.get_by_role("textbox")
    area.fill("")
    area.press_sequentially("def f(p):\nif p:\na\n")
    area.press("Backspace")
    area.press_sequentially("b")
    editor.get_by_role("button", name="Indent more").click()
    area.press("Shift+Tab")
    editor.get_by_role("button", name="Indent less").click()
    area.press("Tab")
    assert area.input_value() == "def f(p):\n    if p:\n        a\n    b"
    area.press("Escape")
    area.press("Tab")
    expect(editor.get_by_role("button", name="Check")).to_be_focused()


def test_an_answer_is_checked_and_drives_its_lab(page, editor):
    lab = page.get_by_role("group", name="Lab 2")
    assert submit(editor, STARTER) == "not tried" and settled(lab).startswith("Not tried")
    assert submit(editor, "def my_slope(x):\n    return 2 * x + 4") == "wrong"
    assert submit(editor, f"print('{HOSTILE}')\nraise ValueError('{HOSTILE}')") == "could not run"
    assert editor.inner_text().count(HOSTILE) >= 3 and not page.locator("img[onerror]").count()
    assert submit(editor, "table.groupby('y')") == "could not run"
    assert "pandas" in editor.get_by_role("status").inner_text()
    submit(editor, "print(np.mean(np.array([200000, 300000]) ** 2), table.head(1), sep='\\n')")
    assert editor.locator(".editor-printed").inner_text().startswith("65000000000.0")
    submit(editor, "print(np.array([3e5]).astype(int) ** 2)")
    assert editor.locator(".editor-printed").inner_text().startswith("[90000000000]")
    submit(editor, "tabel")
    assert "Did you mean table?" in editor.get_by_role("status").inner_text()
    assert submit(editor, RIGHT) == "right" and settled(lab).startswith("Converged")


def test_what_is_on_screen_is_what_runs_and_what_is_marked(page, editor):
    lab, area = page.get_by_role("group", name="Lab 2"), editor.get_by_role("textbox")
    assert submit(editor, RIGHT) == "right" and settled(lab).startswith("Converged")
    area.press("Space")
    assert editor.get_attribute("data-state") == "" and "has changed" in settled(lab)
    area.press("Backspace")
    assert editor.get_attribute("data-state") == "right" and settled(lab).startswith("Converged")
    assert page.locator(".progress").text_content() == "1 of 2 right"
    submit(editor, RIGHT.replace(":", ""))
    assert "cannot read" in settled(lab)

    area.fill(f"import time\ntime.sleep(0.5)\n{RIGHT}")
    editor.locator("[data-do=run]").evaluate(
        """async button => {
          button.click();
          await new Promise(go => setTimeout(go, 100));
          const area = button.closest('.editor').querySelector('textarea');
          area.value = 'wrong';
          area.dispatchEvent(new Event('input'));
        }"""
    )
    expect(editor).to_have_attribute("data-state", "", timeout=PATIENCE)
    assert "Right" not in editor.inner_text()
    editor.get_by_role("button", name="Start again").click()
    assert area.input_value() == STARTER and settled(lab).startswith("Not tried")


def test_an_ordinary_cell_is_edited_and_reset_and_follows_an_answer(page, editor):
    cell, below = (page.locator(f".code-cell[data-name={name}]") for name in ("plain", "below"))
    submit(editor, RIGHT)
    cell.scroll_into_view_if_needed()
    expect(cell).to_contain_text("a slope of 2", timeout=PATIENCE)
    cell.get_by_role("button", name="Edit").click()
    submit(cell.locator(".editor"), "scale = 99\nprint('now', scale)")
    assert "now 99" in cell.inner_text() and "a slope of" not in cell.inner_text()
    below.get_by_role("button", name="Edit").click()
    submit(below.locator(".editor"))
    assert "a scale of 10" in below.inner_text()
    for each in below, cell:
        each.get_by_role("button", name="Reset").click()
    expect(cell.locator(".live-output")).to_have_text("a slope of 2", timeout=PATIENCE)
    assert page.get_by_role("button", name="Edit").count() == 4, "none where pandas is used"


def test_a_mark_follows_the_answers_that_it_was_earned_with(page, editor):
    steep = page.locator(".editor[data-name=steep]")
    submit(editor, RIGHT)
    assert submit(steep, "steep = my_slope(10)") == "right"
    editor.get_by_role("textbox").fill("def my_slope(x):\n    return x")
    assert steep.get_attribute("data-state") == ""
    submit(editor)
    expect(steep).to_have_attribute("data-state", "wrong", timeout=PATIENCE)
    steep.get_by_role("button", name="Start again").click()


def test_an_editable_cell_makes_its_lab_again(page):
    editor, lab = page.locator(".editor").nth(1), page.get_by_role("group", name="Lab 3")
    code = editor.get_by_role("textbox").input_value()
    before = lab.locator(".gdlib-plot").first.inner_html()
    submit(
        editor,
        code.replace("w @ w", "50 * w[0] ** 2 + w[1] ** 2").replace("2 * w,", "[100, 2] * w,"),
    )
    assert settled(lab).startswith("Diverged")
    assert lab.locator(".gdlib-plot").first.inner_html() != before
    submit(editor, "1 + 1")
    assert settled(lab).startswith("Stopped")
    assert editor.locator("..").locator(".live-output").inner_text().strip() == "2"
    submit(editor, code)
    assert settled(lab).startswith("Converged")


def test_endless_code_is_stopped_and_nothing_is_lost(page, editor, lab):
    page.locator(".try").dispatch_event("click")
    for code in [
        "a = [1]\nwhile True:\n    a = a + a",
        "def my_slope(x):\n    while True:\n        pass",
    ]:
        assert submit(editor, code) == "could not run"
    editor.get_by_role("textbox").fill("sum(range(10**15))")  # one line, so no count can stop it
    editor.get_by_role("button", name="Check").click()
    editor.get_by_role("button", name="Stop").click(timeout=PATIENCE)
    expect(editor.get_by_role("status")).to_contain_text("stopped")
    assert editor.get_by_role("textbox").input_value() == "sum(range(10**15))"
    lab.get_by_role("slider", name="step", exact=True).press("Home")
    assert "Diverged" in settled(lab), "the new Python has the lab's settings"


def test_answers_progress_and_settings_survive_a_reload(page, editor, lab):
    submit(editor, RIGHT)
    page.locator(".try").dispatch_event("click")
    settled(lab)
    assert page.url.endswith("?learning+rate=1#lab-1")
    page.goto(page.url.replace("#", f"&{quote(HOSTILE)}=1#"))
    assert settled(lab).startswith("Diverged")
    assert (
        HOSTILE in lab.locator(".lab-note").inner_text()
        and not page.locator("img[onerror]").count()
    )
    assert settled(page.get_by_role("group", name="Lab 2")).startswith("Converged")
    assert editor.get_by_role("textbox").input_value() == RIGHT
    assert page.locator(".progress").text_content() == "1 of 2 right"

    page.get_by_role("textbox", name="Your name").fill("Ana Ruiz")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my work").click()
    work = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(work)
    assert download.value.suggested_filename == "Ana Ruiz - week 1.ipynb"
    assert work.metadata.gdlib_learner == "Ana Ruiz"
    assert [cell.id for cell in work.cells[-len(CELLS) :]] == [cell.id for cell in CELLS]
    assert work.cells[7 - len(CELLS)].source == f"{RIGHT}\n\n\ngdlib.check(exercise, my_slope)"


def test_answers_stored_by_the_second_release_still_load(device):
    right = {"text": RIGHT, "ran": RIGHT, "state": "right", "message": "Right."}
    gone = {"text": "dropped = 1", "state": ""}
    page = device({("week 1", "our-slope"): right, ("week 1", "a"): gone, ("week 0", "b"): gone})
    editor = page.locator(".editor[data-name=our-slope]")
    assert editor.get_by_role("textbox").input_value() == RIGHT
    assert editor.get_attribute("data-state") == "right"
    assert page.locator("#earlier pre").all_text_contents() == ["dropped = 1"]
    page.get_by_role("link", name="Gradient descent").first.click()
    expect(page.locator("#earlier pre")).to_have_text(["dropped = 1"])


def test_work_goes_to_another_device_and_no_version_is_lost(device, tmp_path):
    def text_in(page, name="our-slope"):
        return page.locator(f".editor[data-name={name}] textarea")

    def bring_back(page, file):
        page.locator("#work-file").set_input_files(file)
        expect(page.locator("#work-status")).not_to_be_empty()
        return page.locator("#work-status").text_content()

    first, fresh, later = device({("week 1", "plain"): {"text": "scale = 1"}}), device(), device()
    text_in(first).fill("older")
    first.get_by_role("button", name="Unsaved work").click()
    with first.expect_download() as download:
        first.get_by_role("button", name="Save all my work").click()
    expect(first.locator("#work-state")).to_have_text("My work")
    bring_back(fresh, download.value.path())
    expect(text_in(fresh)).to_have_value("older")
    expect(text_in(fresh, "plain")).to_have_value("scale = 1")
    expect(fresh.locator("#work-state")).to_have_text("My work")

    text_in(later).fill("newer")
    assert "had other code" in bring_back(later, download.value.path())
    expect(text_in(later)).to_have_value("newer")
    assert later.locator("#earlier pre").all_text_contents() == ["older"]
    (tmp_path / "other.json").write_text('{"format": "gdlib work 1", "work": [{"text": 3}]}')
    assert "Nothing has changed" in bring_back(device(), tmp_path / "other.json")


@pytest.mark.parametrize(
    "file, answer, reason",
    [
        ("numpy.zip", {"status": 404}, "404 for _python/numpy.zip"),
        ("python_stdlib.zip", {"body": "<!doctype html>Sign in"}, "web page in place of"),
        ("pyodide.wasm.zip", {"body": zip_of(b"no WebAssembly")}, "WebAssembly"),
        ("gdlib.zip", None, "nothing of _python/"),
    ],
)
def test_if_python_cannot_start_the_page_says_why(visit, file, answer, reason):
    browser, address = visit
    with browser.new_context() as context:
        context.route(f"**/{file}", lambda route: answer and route.fulfill(**answer))
        if (
            not answer
        ):  # it stalls, and so that the test need not wait, the page's patience is short
            script = (STATIC / "python.js").read_text().replace("STALL = 20", "STALL = 1")
            context.route("**/_python/*", lambda _: None)
            context.route(
                "**/python.js", lambda r: r.fulfill(body=script, content_type="text/javascript")
            )
        page = context.new_page()
        page.goto(address)
        expect(page.get_by_role("alert")).to_contain_text(reason, timeout=PATIENCE)
        assert settled(page.locator(".lab").first).startswith("Converged")
        assert submit(page.locator(".editor").first, RIGHT) == "could not run"


def test_a_build_replaces_and_deletes_only_its_own_files(tmp_path):
    (target := tmp_path / "site").mkdir()
    (target / "mine").write_text("teacher's")
    publish({"page": b"1", "old": b"1"}, target)
    (tmp_path / "outside").write_text("teacher's")
    (target / RECORD).write_text(json.dumps(["page", "old", "../outside"]))
    publish({"page": b"2"}, target)
    with pytest.raises(Refusal, match="mine was not written by gdlib site"):
        publish({"page": b"3", "mine": b"3"}, target)
    left = {path.name: path.read_text() for path in target.glob("[!.]*")}
    assert left == {"mine": "teacher's", "page": "2"} and (tmp_path / "outside").exists()


def test_what_is_missing_is_named(tmp_path, monkeypatch):
    with pytest.raises(SystemExit, match="holds no notebooks"):
        gdlib_site(tmp_path / "site", "--from", tmp_path)
    monkeypatch.setattr(packages, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="node is needed.*Install Node.js"):
        gdlib_site(tmp_path / "site")
    monkeypatch.setitem(sys.modules, "mdit_py_plugins", None)
    with pytest.raises(SystemExit, match=r"needs mdit_py_plugins.*\[site\]"):
        gdlib_site(tmp_path / "site")
    assert list(tmp_path.iterdir()) == []


def test_a_lesson_that_fails_is_named_with_its_cell(tmp_path):
    require("npm")
    nbformat.write(new_notebook(cells=[new_code_cell("x = 1 / 0")]), tmp_path / "bad.ipynb")
    with pytest.raises(SystemExit, match="bad.ipynb .* `x = 1 / 0`, with ZeroDivisionError"):
        gdlib_site(tmp_path / "site", "--from", tmp_path)
    assert not (tmp_path / "site").exists()
