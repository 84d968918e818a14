"""The labs in real JupyterLab and Notebook 7, at the size of a projector."""

import os

import pytest
from browser import (
    CHROMIUM,
    command,
    drag,
    handle,
    jupyter,
    run_all,
    wait_until_idle,
    write_notebook,
)
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)
LAB = """import gdlib
days = gdlib.load("bananas")
gdlib.lab(days["bananas"], days["monkeys"], learning_rate=0.01, start=[1, 1])"""
TALLEST = """birds = gdlib.load("penguins").dropna()
gdlib.lab(birds.iloc[:, 2:5], birds["body_mass_g"], standardize=True)"""
RACE = """rules = {"plain": None, "momentum": gdlib.momentum(), "Adam": gdlib.adam()}
ground = lambda w: w @ w, lambda w: 2 * w
gdlib.surface_lab(*ground, between=[(-2, 2)] * 2, start=[1, 1], updates=rules)"""
NAMES = """import gdlib
gdlib.lab({"$a$ <b>": [1, 2, 4, 7], "c": [0, 3, 1, 1]}, [1, 2, 3, 5])"""
COUNT = "import ipywidgets; print('widgets:', len(ipywidgets.widgets.widget._instances))"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if not CHROMIUM:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("no chromium on PATH")
    folder = tmp_path_factory.mktemp("notebooks")
    with jupyter(folder) as open_notebook:
        yield folder, open_notebook


@pytest.fixture(scope="module")
def jupyterlab(server):
    """One page for the tests that need no fresh start, because it takes seconds to load."""
    folder, open_notebook = server
    write_notebook(folder / "blank.ipynb", "")
    return open_notebook("blank.ipynb")


def switch_to(page, name):
    page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    page.wait_for_function("jupyterapp.shell.currentWidget?.title.label == 'Launcher'")
    command(page, "docmanager:open", path=name)
    page.wait_for_function("n => jupyterapp.shell.currentWidget?.context?.path == n", arg=name)
    wait_until_idle(page)


@pytest.fixture
def running(server, jupyterlab, request):
    folder, open_notebook = server
    pages = []

    def run(*cells, front_end="lab", fresh=False):
        name = f"{request.node.originalname}_{front_end}.ipynb"
        write_notebook(folder / name, *cells)
        if fresh or front_end != "lab":
            pages.append(page := open_notebook(name, front_end))
        else:
            switch_to(page := jupyterlab, name)
        run_all(page)
        return page, page.locator(".gdlib-lab").first

    yield run
    for page in pages:
        page.close()


def verdict(lab):
    return expect(lab.get_by_role("status"))


def box(lab, name):
    return lab.get_by_role("textbox", name=name, exact=True)


def type_in(lab, name, text):
    box(lab, name).select_text()
    box(lab, name).press_sequentially(text)
    box(lab, name).press("Enter")


@pytest.mark.parametrize("front_end", ["lab", pytest.param("notebook", marks=pytest.mark.sweep)])
def test_drag_type_and_press_keys(running, front_end):
    page, lab = running(LAB, front_end=front_end)
    verdict(lab).to_contain_text("Try a larger rate")
    expect(page.locator(".gdlib-still")).to_be_attached()
    expect(page.locator(".gdlib-still")).to_be_hidden()
    rate, typed = handle(lab, "learning rate"), expect(box(lab, "learning rate"))
    drag(page, rate, 0.1, 0.9, 0.2, 1.05)
    verdict(lab).to_contain_text("3.2 is above")
    verdict(lab).to_contain_text("Try a smaller rate")  # once the drag has rested
    typed.to_have_value("3.2")
    type_in(lab, "learning rate", "0,055")
    verdict(lab).to_contain_text("0.055 is above")
    rate.focus()
    for _ in range(15):  # a held key
        page.keyboard.press("ArrowRight")
    typed.to_have_value("0.32")
    verdict(lab).to_contain_text("0.32 is above")
    type_in(lab, "learning rate", "0.05")
    type_in(lab, "step", "451")
    verdict(lab).to_contain_text("At the end, step 500: Converged")
    lab.locator(".widget-play button").first.click()
    expect(box(lab, "step")).to_have_value("500")
    type_in(lab, "learning rate", "0")
    verdict(lab).to_contain_text("must be a positive number")
    type_in(lab, "run length", "1,000")
    expect(box(lab, "step")).to_have_value("1000")
    handle(lab, "starting slope").focus()
    page.keyboard.press("Tab")
    page.keyboard.type("3\n")
    expect(box(lab, "starting slope")).to_have_value("3")
    lab.get_by_role("button", name="reset").click()
    verdict(lab).to_contain_text("1,800 more steps")
    typed.to_have_value("0.01")
    expect(box(lab, "step")).to_have_value("500")


def test_the_step_goes_to_the_end_of_a_run_that_grows(running):
    page, lab = running(LAB)
    for back in 0, 1:
        type_in(lab, "run length", "5")
        expect(box(lab, "step")).to_have_value("5")
        if back:
            handle(lab, "step").press("ArrowLeft")
            expect(box(lab, "step")).to_have_value("4")
        lab.get_by_role("button", name="reset").click()
        expect(box(lab, "run length")).to_have_value("500")
        wait_until_idle(page)
        expect(box(lab, "step")).to_have_value("500")
        expect(handle(lab, "step")).to_have_attribute("aria-valuenow", "500.0")


def test_labs_fit_the_screen_grow_stack_and_play(running):
    page, first = running(LAB, TALLEST, RACE, fresh=True)
    second, third = (page.locator(".gdlib-lab").nth(k) for k in (1, 2))
    verdict(third).to_contain_text("Adam")
    room = page.locator(".jp-NotebookPanel-notebook").bounding_box()["height"]
    assert max(lab.bounding_box()["height"] for lab in (second, third)) < room
    second.locator(".widget-play button").first.click()
    expect(second.locator(".gdlib-numbers")).not_to_contain_text("step 500")
    second.get_by_label("standardize", exact=True).uncheck()
    verdict(second).to_contain_text("Diverged")
    second.get_by_role("button", name="reset").click()
    verdict(second).to_contain_text("Converged")
    second.locator(".widget-play button").nth(1).click()
    expect(second.locator(".gdlib-numbers")).to_contain_text("step 0")
    verdict(first).to_contain_text("Nearly there")

    def boxes(selector):
        return first.locator(selector).evaluate_all(
            "all => all.map(one => one.getBoundingClientRect().toJSON())"
        )

    command(page, "application:toggle-left-area")
    for width in 390, 960, 1920:
        page.set_viewport_size({"width": width, "height": 1000})
        lab_width = "document.querySelector('.gdlib-lab').clientWidth"
        page.wait_for_function(f"{width - 250} < {lab_width} && {lab_width} < {width}")
        plots = boxes(".gdlib-plot")
        assert plots[:3] == plots[3:]  # the marks lie exactly over their backdrops
        assert len({plot["top"] for plot in plots}) == (3 if width == 390 else 1)
        assert min(plot["width"] for plot in plots) > max(width / 7, 140)
        assert min(track["width"] for track in boxes(".noUi-base")) > 60
        assert min(label["height"] for label in boxes(".gdlib-plot text")) > 11


def test_running_again_restarting_and_reopening(running):
    page, lab = running(LAB, COUNT, fresh=True)
    count = page.locator(".jp-OutputArea-output", has_text="widgets:")
    before, still = count.inner_text(), page.get_by_alt_text("A lab with three panels")
    expect(still).to_be_hidden()
    run_all(page)
    expect(page.locator(".jp-InputPrompt").nth(1)).to_have_text("[4]:")
    assert count.inner_text() == before
    type_in(lab, "learning rate", "0.05")
    verdict(lab).to_contain_text("Converged")
    command(page, "docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(page.locator(".gdlib-lab:not(.jupyter-widgets-disconnected)")).to_have_count(0)
    page.reload()
    wait_until_idle(page)
    expect(still).to_be_visible()
    expect(page.locator("small", has_text="Run > Run All Cells")).to_be_visible()
    expect(page.get_by_text("model not found")).to_be_attached()
    expect(page.get_by_text("model not found")).to_be_hidden()
    run_all(page)
    verdict(lab).to_contain_text("Nearly there")


def test_names_stay_text_and_a_picture_has_alt_text(running):
    page, lab = running(NAMES, "gdlib.pictures.scatter([1, 2, 3], [2, 4, 5])")
    expect(page.get_by_role("img", name="Scatter plot of y")).to_be_visible()
    expect(page.get_by_alt_text("Scatter plot of y")).to_be_hidden()  # the PNG
    expect(box(lab, "starting $a$ <b>")).to_be_visible()
    expect(lab.locator(".gdlib-key")).to_contain_text("$a$ <b>")
    assert page.locator("mjx-container").count() == 0


def test_the_pad_is_read_and_the_training_lab_plays(running):
    reader = "lambda pixels: np.eye(10)[[int(pixels.sum() > 14)]]"  # 1 if there is much ink
    page, lab = running(
        f"import gdlib, numpy as np\ngdlib.drawing_lab({reader})", "gdlib.layers_lab()"
    )
    verdict(lab).to_contain_text("It reads 1.")
    lab.locator(".gdlib-pad > svg").click()  # a dot takes the place of the ready-made three
    verdict(lab).to_contain_text("It reads 0.")
    lab.get_by_role("button", name="clear").click()
    verdict(lab).to_contain_text("Nothing drawn.")
    lab.get_by_role("combobox").select_option("seven")
    expect(lab.locator(".gdlib-pad path")).to_have_attribute("d", "M27,15 73,15 44,88h0")
    layers = page.locator(".gdlib-lab").last
    verdict(layers).to_contain_text("Not trained yet.")
    layers.locator(".widget-play button").first.click()
    verdict(layers).to_contain_text("In 200 epochs")
