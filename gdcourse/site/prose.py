"""A lesson's text as HTML, with links that lead to the site's own pages and files."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ..notebook.companions import contents

# Quotes are curled, but ... and -- stay as they are typed. node/katex.mjs sets the formulas.
MARKDOWN = MarkdownIt("js-default", {"html": True, "typographer": True}).disable("replacements")
MARKDOWN.use(dollarmath_plugin, double_inline=True).use(amsmath_plugin)


@dataclass
class Prose:
    """The text of one page. `folder` holds its lesson, and `pages` are the site's, by name."""

    folder: Path
    pages: Container[str]
    sections: dict[str, str] = field(default_factory=dict)  # each heading's words, by its id

    def html(self, text: str) -> str:
        page = BeautifulSoup(MARKDOWN.render(text), "html.parser")
        for heading in page.select("h2, h3"):
            name = re.sub(r"[^\w-]", "", heading.text.lower().replace(" ", "-"))
            while name in self.sections:
                name += "-"
            heading["id"], self.sections[name] = name, heading.text
        for kind in "href", "src":
            for tag in page.select(f"[{kind}]"):
                tag[kind] = self.address(str(tag[kind]))
                if not tag[kind]:  # a link to what is not on this site becomes its text
                    tag.unwrap()
        return f"<section>{page}</section>"

    def address(self, typed: str) -> str:
        scheme, server, path, _, heading = urlsplit(typed)
        if scheme or server:
            return typed
        if contents([unquote(path)], self.folder):
            return f"notebooks/{typed}"
        name, heading = Path(unquote(path)).stem, heading and f"#{heading.lower()}"
        return f"{quote(name)}.html{heading}" if name in self.pages else "" if path else heading
