"""The course on Colab's versions, in classic Notebook 6. .ci/run makes that environment."""

import os
import re
import secrets
import socket
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from browser import CHROMIUM, OFFLINE, wait_for_port, write_notebook
from playwright.sync_api import expect, sync_playwright

LIST = Path(__file__).parents[1] / ".ci/colab.txt"
PINS = dict(line.split("==") for line in LIST.read_text().splitlines() if not line.startswith("#"))
CELLS = {
    "lab": "import gdlib\ndays = gdlib.load('bananas')\n"
    "gdlib.lab(days['bananas'], days['monkeys'], learning_rate=0.05, start=[1, 1])",
    "form": "import gdlib\ngdlib.explore()",
}
PATIENCE = 60_000
ASKING_FOR_WIDGETS = "fetching individual model state"

pytestmark = pytest.mark.skipif(
    version("ipywidgets") != PINS["ipywidgets"] and not os.environ.get("REQUIRE_COLAB"),
    reason="needs the versions in .ci/colab.txt",
)


def test_installing_the_course_changed_none_of_colabs_versions():
    assert {name: version(name) for name in PINS} == PINS


@pytest.fixture(scope="module")
def run_cell(tmp_path_factory):
    """A function that opens a notebook of one cell, runs it and returns the page."""
    folder, token = tmp_path_factory.mktemp("classic"), secrets.token_hex()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    words = [sys.executable, "-m", "notebook", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    env = {f"JUPYTER_{kind}_DIR": str(folder / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    env = os.environ | env | {"JUPYTER_TOKEN": token}
    server = subprocess.Popen([*words, f"--port={port}", "--port-retries=0"], cwd=folder, env=env)
    try:
        wait_for_port(port)
        with sync_playwright() as playwright:
            chromium = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)

            def run(source):
                name = f"{secrets.token_hex(4)}.ipynb"
                write_notebook(folder / name, source)
                page = chromium.new_page(viewport={"width": 1280, "height": 900})
                page.set_default_timeout(PATIENCE)
                # A new page asks the kernel for its widgets, and the reply blanks any made since.
                # So wait for the question, and then for the reply to a later one.
                with page.expect_console_message(lambda said: ASKING_FOR_WIDGETS in said.text):
                    page.goto(f"http://127.0.0.1:{port}/notebooks/{name}?token={token}")
                page.evaluate("new Promise(done => Jupyter.notebook.kernel.kernel_info(done))")
                page.evaluate("Jupyter.notebook.execute_all_cells()")
                return page

            yield run
    finally:
        server.terminate()
        server.wait()


def test_dragging_the_rate_redraws_the_lab_and_changes_its_verdict(run_cell):
    page = run_cell(CELLS["lab"])
    verdict = page.locator(".gdlib-verdict:visible")
    expect(verdict).to_contain_text("Converged", timeout=PATIENCE)
    plot = page.locator(".gdlib-plot").first  # whose picture the page's own CSS can squash
    assert plot.locator("svg").first.bounding_box() == pytest.approx(plot.bounding_box(), abs=2)
    marks = page.locator(".gdlib-stage").inner_html()

    slider = page.locator(".widget-slider", has_text="learning rate")
    track = slider.locator(".ui-slider").bounding_box()
    slider.locator(".ui-slider-handle").hover()
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"], track["y"], steps=10)
    expect(verdict).to_contain_text("Diverged", timeout=PATIENCE)  # with the button still down
    page.mouse.up()
    assert page.locator(".gdlib-stage").inner_html() != marks

    page.get_by_role("button", name="reset").click()
    expect(verdict).to_contain_text("Converged", timeout=PATIENCE)
    assert page.locator(".output_error, .output_stderr").count() == 0


def test_the_form_fits_an_upload(run_cell, tmp_path):
    rows = "".join(f"{hours},{7.25 * hours + 3}\n" for hours in (1, 4, 2, 8, 5, 7, 3))
    (tmp_path / "grades.csv").write_text(f"hours,grade\n{rows}")
    page = run_cell(CELLS["form"])
    with page.expect_file_chooser() as chooser:
        page.locator(".widget-upload").first.click()
    chooser.value.set_files(tmp_path / "grades.csv")
    expect(page.locator(".output")).to_contain_text(re.compile("lope.*7.25"), timeout=PATIENCE)
