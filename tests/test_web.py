import runpy
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from traitlets.config import Config

from gdlib.course.command import lessons

CONFIG = Path(__file__).parents[1] / "tools" / "web.py"


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    subprocess.run([sys.executable, "-m", "nbconvert", "--config", CONFIG], cwd=folder, check=True)
    return {
        page.name: BeautifulSoup(page.read_bytes(), "html.parser")
        for page in sorted((folder / "site").iterdir())
    }


def local_links(page):
    links = [urlsplit(link["href"]) for link in page.select("a[href]")]
    return [link for link in links if not link.scheme]


def test_each_lesson_has_a_page_titled_by_its_heading(pages):
    assert list(pages) == [f"{lesson.stem}.html" for lesson in lessons()]
    for page in pages.values():
        assert page.title.text == page.h1.text.removesuffix("¶")


def test_every_local_link_leads_somewhere(pages):
    for name, page in pages.items():
        for link in local_links(page):
            target = link.path.removeprefix("./") or name
            assert target in pages, f"{name} links to {target}"
            if link.fragment:
                anchors = {unquote(tag["id"]) for tag in pages[target].select("[id]")}
                assert unquote(link.fragment) in anchors, f"{name} links to {link.geturl()}"


def test_each_page_leads_to_the_next(pages):
    for name, following in pairwise(pages):
        assert following in {link.path.removeprefix("./") for link in local_links(pages[name])}


def test_every_still_is_there_with_its_alt_text(pages):
    for lesson in lessons():
        cells = nbformat.read(lesson, as_version=4).cells
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        saved = [
            o.metadata["image/png"]["alt"] for o in outputs if "image/png" in o.get("data", {})
        ]
        page = pages[f"{lesson.stem}.html"]
        assert saved and saved == [img["alt"] for img in page.select(".jp-OutputArea img")]
        for img in page.select("img"):
            assert len(img["alt"].split()) > 3 and not img["alt"].startswith("No description")


def test_alt_text_is_escaped_and_only_links_to_lessons_change():
    alt = 'The "cost" is < 5% & <b>falling</b>'
    still = new_output(
        "display_data", {"image/png": "AAAA"}, metadata={"image/png": {"alt": alt, "width": 600}}
    )
    text = "# A & B\n[next](01_a.ipynb#Recap), [theirs](https://example.org/01_a.ipynb), 01_a.ipynb"
    notebook = new_notebook(cells=[new_markdown_cell(text), new_code_cell(outputs=[still])])
    config = runpy.run_path(str(CONFIG), {"get_config": Config})["c"]
    page = BeautifulSoup(HTMLExporter(config).from_notebook_node(notebook)[0], "html.parser")
    assert (page.title.text, page.img["alt"], page.img["width"]) == ("A & B", alt, "600")
    links = [link["href"] for link in page.select("p a")]
    assert links == ["01_a.html#Recap", "https://example.org/01_a.ipynb"]
    assert page.p.text.endswith("01_a.ipynb")
