"""The course as linked web pages, in site/: jupyter nbconvert --config tools/web.py"""

import re
from html import escape
from typing import Any

from nbformat import NotebookNode

from gdlib.course.command import lessons

LESSON_LINK = re.compile(r"""((?:\]\(|href=")(?:\./)?\d\d_[\w-]+)\.ipynb""")


def as_img(output: NotebookNode) -> str:
    """A still as HTML, because nbconvert's own tag leaves out the saved alt text."""
    saved = output.metadata.get("image/png", {})
    attributes = " ".join(f'{name}="{escape(str(value))}"' for name, value in saved.items())
    return f'<img src="data:image/png;base64,{output.data["image/png"]}" {attributes}>'


def as_page(notebook: NotebookNode, resources: dict[str, Any]) -> tuple[NotebookNode, dict]:
    """Links lead to the other pages, the heading is the title, and stills keep their alt text."""
    prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    for cell in prose:
        cell.source = LESSON_LINK.sub(r"\1.html", cell.source)
    notebook.metadata.title = prose[0].source.splitlines()[0].removeprefix("# ")
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                output.data = {"text/html": as_img(output)}
    return notebook, resources


c = get_config()  # type: ignore[name-defined]  # noqa: F821  (Jupyter supplies it)
c.NbConvertApp.notebooks = [str(lesson) for lesson in lessons()]
c.NbConvertApp.export_format = "html"
c.FilesWriter.build_directory = "site"
c.HTMLExporter.preprocessors = [as_page]
