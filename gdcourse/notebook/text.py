"""Parse a lesson's text as a browser would show it."""

import re
from urllib.parse import unquote

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from .reading import Cell, Notebook, tags

MARKDOWN = MarkdownIt().disable("code")  # so that HTML is still HTML when it is indented
MAY_LINK = re.compile(r"\][(:]|href|src", re.IGNORECASE)  # most text need not be parsed


def as_html(text: str) -> BeautifulSoup:
    return BeautifulSoup(MARKDOWN.render(text), "html.parser")


def site_source(cell: Cell) -> str:
    """What a cell has for the site in place of its own source. Empty if it has nothing."""
    return "".join(cell["metadata"].get("gdlib", {}).get("site", ""))


def cells_for_the_site(notebook: Notebook) -> list[Cell]:
    return [
        cell | {"source": site_source(cell) or cell["source"]}
        for cell in notebook["cells"]
        if site_source(cell) or ("jupyter-only" not in tags(cell) and cell["source"].strip())
    ]


def links(cell: Cell) -> list[str]:
    """The addresses that a text cell links to or shows, less any ?query or #heading."""
    texts = [cell["source"], site_source(cell)] if cell["cell_type"] == "markdown" else []
    found = as_html("\n\n".join(filter(MAY_LINK.search, texts))).select("[href], [src]")
    return [unquote(re.split("[?#]", str(tag.get("href") or tag.get("src")))[0]) for tag in found]
