"""The whole course as a site: its pages, and every lab and exercise in a browser."""

import json
import re
from contextlib import redirect_stdout
from io import StringIO
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from site_browser import (
    PATIENCE,
    chromium,
    firefox,
    serious_violations,
    served,
    settled,
    submit,
    wait_for_python,
    whole_site,
    without_python,
)

from gdcourse.notebook.lessons import lessons, read
from gdcourse.site.settings import INSTRUCTION, settings_in
from gdlib.labs import Lab
from gdlib.running.cells import execute
from gdlib.tables.form.notebook import NotebookForm

pytestmark = pytest.mark.slow

NAMES = [path.stem for path in lessons()]
# A sweep takes the others. Tests of their own also run parts of 13, 15 and 16 in a browser.
ALWAYS = "02", "07", "10", "14"
IN_A_BROWSER = [
    pytest.param(path, id=name[:2], marks=[] if name[:2] in ALWAYS else pytest.mark.sweep)
    for name, path in zip(NAMES, lessons(), strict=True)
]
SOLUTION = re.compile(r"<summary>Solution.*?```python\n(.*?)```", re.DOTALL)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return whole_site(tmp_path_factory)


@pytest.fixture(scope="module")
def pages(site):
    return {p.stem: BeautifulSoup(p.read_bytes(), "html.parser") for p in site.glob("*.html")}


@pytest.fixture(scope="module")
def root(site):
    with served(site) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with chromium("--process-per-site") as started:
        yield started


@pytest.fixture(scope="module")
def phone(browser, root):
    """A tab stays open, so that the other tabs in its process get Python already compiled."""
    size = {"width": 390, "height": 844}
    with browser.new_context(viewport=size, reduced_motion="reduce") as context:
        home = context.new_page()
        home.goto(f"{root}index.html")
        wait_for_python(home)
        yield context


def test_every_address_in_a_page_leads_to_a_file_of_the_site(site, pages):
    for name, page in pages.items():
        for tag in page.select("[href], [src]"):
            address = urlsplit(tag.get("href") or tag["src"])
            if address.scheme:
                assert tag.name == "a", f"{name} loads {address.geturl()}"
                continue
            target = site / (unquote(address.path) or f"{name}.html")
            assert target.is_file() and not address.path.startswith("/"), (name, address)
            if address.fragment:
                assert pages[target.stem].find(id=unquote(address.fragment)), (name, address)


def test_the_lessons_are_listed_and_lead_to_each_other(pages):
    addresses = [f"{name}.html" for name in NAMES]
    assert [link["href"] for link in pages["index"].select(".lessons a")] == addresses
    for before, after in pairwise(NAMES):
        assert pages[before].find(rel="next")["href"] == f"{after}.html"
        assert pages[after].find(rel="prev")["href"] == f"{before}.html"


def test_a_page_is_whole_without_scripts(pages):
    for path in lessons():
        page, cells = pages[path.stem].main, read(path)["cells"]
        assert all(len(still["aria-label"].split()) > 3 for still in page.select("[role=img]"))
        assert not page.select(".katex-error, .math") and "$$" not in page.text
        assert bool(page.select(".katex")) >= any("$$" in cell["source"] for cell in cells)
        assert page.select(".lab, .notice")
        for lab in page.select(".lab"):
            assert lab.select(".gdlib-marks > svg") and lab.select_one("[role=status]").text
        assert "Run All" not in page.text, f"{path.name} names a menu that the site lacks"


def test_no_style_needs_a_newer_browser_than_python_does(site):
    for path in [*site.glob("_*/*.css"), site / "index.html"]:
        assert not re.search(r"light-dark\(|popover", path.read_text("utf-8")), path.name


def worked_with_solutions(path):
    """Run the notebook itself. Give its solutions, and each line of settings with its verdict."""
    cells, names, lab = read(path)["cells"], {"__name__": "__main__"}, None
    solutions, verdicts = [], []
    for cell, following in pairwise([*cells, None]):
        source = cell["metadata"].get("gdlib", {}).get("site", cell["source"])
        tags = cell["metadata"].get("tags", [])
        if "exercise" in tags:
            solutions.append(SOLUTION.search(following["source"])[1])
            execute(solutions[-1], names)
        elif cell["cell_type"] == "code":
            value = execute(source, names)
            value = value.form.lab if isinstance(value, NotebookForm) else value
            lab = value if isinstance(value, Lab) else lab
        elif "jupyter-only" not in tags:
            for line in source.splitlines():
                if (found := INSTRUCTION.search(line)) and (
                    found[0][0].isupper() or lab and found[1] in lab.controls
                ):
                    lab.reset()
                    for name, text in settings_in(line):
                        lab.set(name, text)
                    if lab.waits and lab.step.name not in dict(settings_in(line)):
                        lab.set(lab.step.name, lab.step.notches[-1])  # as the button plays it
                    shown = BeautifulSoup(lab.frame().verdict, "html.parser").find_all("b")
                    verdicts.append((line, [words.text for words in shown]))
    return solutions, verdicts


@pytest.mark.parametrize("path", IN_A_BROWSER)
def test_a_lesson_does_in_the_browser_what_it_does_in_python(path, pages, root, phone):
    with redirect_stdout(StringIO()):
        solutions, verdicts = worked_with_solutions(path)
    with phone.new_page() as page:
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{root}{path.stem}.html")
        for lab in page.locator(".lab").all():
            lab.get_by_role("button", name="Reset").dispatch_event("click")
            settled(lab)
            built = pages[path.stem].find(id=lab.get_attribute("id"))
            labels = ".gdlib-key, .gdlib-plot > span, .gdlib-plot > svg text"
            assert lab.locator(labels).all_text_contents() == [x.text for x in built.select(labels)]
        editors = page.locator(".editor:has(.editor-check)").all()
        for editor, solution in zip(editors, solutions, strict=True):
            assert submit(editor) in ("not tried", "wrong"), editor.text_content()
            assert submit(editor, solution) == "right", editor.text_content()
        for lab in page.locator(".lab").all():
            assert not settled(lab).startswith(("Stopped", "Not tried"))
        lines = page.locator("main :is(p, li):has(> .try)").all()
        for line, (text, verdict) in zip(lines, verdicts, strict=True):
            button = line.locator(".try").last
            button.dispatch_event("click")
            lab = page.locator(f".lab[data-name='{button.get_attribute('data-lab')}']")
            settled(lab)
            assert lab.locator("[role=status] b").all_text_contents() == verdict, text
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert not errors and all(url.startswith((root, "blob:")) for url in requests)
        assert f"{root}_python/numpy.zip" in requests, "those of its worker are heard too"


@pytest.mark.parametrize("scheme, width", [("light", 390), ("dark", 1280)])
def test_axe_finds_no_serious_violation(root, browser, scheme, width):
    size = {"width": width, "height": 800}
    with browser.new_context(color_scheme=scheme, viewport=size) as context:
        without_python(context)
        page = context.new_page()
        for name in ["index", NAMES[0], NAMES[3], "glossary", "search"]:
            page.goto(f"{root}{name}.html")
            page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
            assert serious_violations(page) == {}, name


def test_search_leads_to_the_paragraph_and_shows_nothing_folded(root, browser):
    with browser.new_context() as context:
        without_python(context)
        page = context.new_page()

        def results(words):
            page.goto(f"{root}search.html")
            page.get_by_role("textbox").fill(words)
            page.keyboard.press("Enter")
            expect(page.get_by_role("status")).to_contain_text(
                re.compile("Found|No para"), timeout=PATIENCE
            )
            return page.locator("ul.search a")

        assert not results("def kilograms grams / 1000").count(), "that is a solution"
        assert "\\" not in "".join(results("MSE").all_text_contents()), "no formula's source"
        results("broadcasting").first.click()
        expect(page.locator(".found")).to_contain_text("broadcasting", ignore_case=True)
        expect(page.locator(".found")).to_be_in_viewport()


def test_present_runs_an_unsolved_lab_on_the_solutions(root, browser):
    with browser.new_context(reduced_motion="reduce") as context:
        page = context.new_page()
        page.goto(f"{root}13_autograd.html")  # whose last solution calls an earlier one
        page.get_by_role("button", name="Present").last.click()
        expect(page.get_by_role("dialog")).to_contain_text("With the lesson's solution")
        page.keyboard.press("PageDown")
        expect(page.get_by_role("dialog")).to_contain_text("Diverged", timeout=PATIENCE)


IN_FIREFOX = """async solutions => {
  const until = async done => { while (!done()) await new Promise(go => setTimeout(go, 100)) };
  const states = [];
  for (const editor of document.querySelectorAll('.editor')) {
    editor.querySelector('textarea').value = solutions.shift();
    editor.querySelector('textarea').dispatchEvent(new Event('input'));
    editor.querySelector('[data-do=run]').click();
    await until(() => editor.dataset.state !== 'running');
    states.push(editor.dataset.state);
  }
  const rate = document.querySelector('[aria-label="learning rate"]'), lab = rate.closest('.lab');
  rate.value = rate.max;
  rate.dispatchEvent(new Event('input'));
  await until(() => lab.ariaBusy === 'false');
  return JSON.stringify([states, lab.querySelector('[role=status]').textContent]);
}"""


@pytest.mark.sweep
def test_a_lesson_also_runs_in_firefox(root, tmp_path):
    path = lessons()[2]
    solutions = SOLUTION.findall("".join(cell["source"] for cell in read(path)["cells"]))
    with firefox(f"{root}{path.stem}.html", tmp_path) as evaluate:
        states, verdict = json.loads(evaluate(f"({IN_FIREFOX})({json.dumps(solutions)})"))
    assert solutions and states == ["right"] * len(solutions) and verdict.startswith("Diverged")
