"""Turn a lesson into its page: its text, with its labs and live cells."""

import re
from base64 import b64encode
from collections.abc import Container
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from gdlib.labs import Lab
from gdlib.plots import Picture
from gdlib.tables.form.notebook import NotebookForm

from ..notebook import Cell, Notebook, tags
from ..notebook.lessons import LESSONS
from ..notebook.text import cells_for_the_site
from .form import LAB, fields_of
from .prose import MARKDOWN, Prose
from .running import Ran, run_lesson
from .script import Script
from .settings import INSTRUCTION, Settings, guide_questions, settings_in
from .worker import view

DOCS = LESSONS.with_name("docs")
TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True)
TEMPLATES.filters.update(markdown=MARKDOWN.render, base64=b64encode)
PREDICT = re.compile(r"\*\*Predict first:\*\*\s*(.+?)(?:\n\n|\Z)", re.DOTALL)


def render(template: str, **values: Any) -> str:
    return TEMPLATES.get_template(template).render(values)


@dataclass
class Page:
    name: str
    title: str
    summary: str  # its first paragraph, in Markdown
    body: str
    sections: dict[str, str]
    thumbnail: str
    script: Script
    part: str = ""  # of the course, if this lesson begins one

    @property
    def exercises(self) -> list[str]:
        return [name for name, cell in self.script.cells.items() if cell.check]


@dataclass
class LabOnPage:
    """A lab, and what the text around it asks."""

    ran: Ran
    number: int
    place: int  # in the page. It is filled in last, when the text below the lab has been read.
    prediction: str
    tries: list[Settings] = field(default_factory=list)  # the first is what the prediction is about

    def accepts(self, settings: Settings) -> bool:
        try:
            for name, text in settings:
                self.ran.value.set(name, text)
        except ValueError:
            return False
        finally:
            self.ran.value.reset()
        return True

    def html(self, title: str) -> str:
        guide = (DOCS / "teaching.md").read_text("utf-8")
        rows = [row for row in guide_questions(guide, title, self.number) if self.accepts(row[1])]
        first, *others = self.tries or [[]]
        rows = rows or [(self.prediction, first), *(("", settings) for settings in others)]
        slides = [(MARKDOWN.renderInline(question), settings) for question, settings in rows]
        frame = self.ran.value.frame()
        shown = view(self.ran.value, frame)
        return render("lab.html", lab=self, frame=frame, view=shown, slides=slides)


class PageWriter:
    def __init__(self, prose: Prose) -> None:
        self.prose, self.prediction, self.is_folded = prose, "", False
        self.parts: list[str] = []
        self.labs: list[LabOnPage] = []

    def add_text(self, text: str, pasted: dict) -> None:
        for question in PREDICT.findall(text):
            self.prediction = question[0].upper() + "".join(question[1:].rpartition("?")[:2])
        html = self.prose.html("\n".join(map(self.with_buttons, text.split("\n"))))
        for name, forms in pasted.items():
            for kind, content in forms.items():
                html = html.replace(f'"attachment:{name}"', f'"data:{kind};base64,{content}"')
        self.parts.append(html)

    def with_buttons(self, line: str) -> str:
        """Make each "Set ..." a button for the latest lab, if that lab has such controls."""
        so_far: Settings = []
        self.is_folded = (self.is_folded or "<details" in line) and "</details" not in line

        def button(instruction: re.Match) -> str:
            so_far.extend(settings_in(instruction[0]))
            if not self.labs or not self.labs[-1].accepts(so_far):
                return instruction[0]
            lab = self.labs[-1]
            if not (lab.tries or self.is_folded):  # an outcome on show is no prediction's
                lab.tries.append([])
            lab.tries.append(list(so_far))
            return f"{render('try.html', lab=lab, set=so_far)}{instruction[0]}</button>"

        return INSTRUCTION.sub(button, line)

    def add_code(self, cell: Cell, ran: Ran) -> None:
        form = ran.value.form if isinstance(ran.value, NotebookForm) else None
        self.parts.append(render("cell.html", cell=cell, ran=ran, tags=tags(cell), form=form))
        if form:  # the page has its own view of it, and its lab is then like any other
            self.parts.append(render("form.html", form=form, fields=fields_of(form)))
            ran = replace(ran, cell=replace(ran.cell, name=LAB), value=form.lab, uses=[])
        if isinstance(ran.value, Lab):
            self.labs.append(LabOnPage(ran, len(self.labs) + 1, len(self.parts), self.prediction))
            self.parts.append("")
            self.prediction = ""


def thumbnail_of(cells: list[Cell], ran: dict[str, Ran]) -> str:
    """The first panel of the cell tagged thumbnail, or else of the first that draws any."""
    for cell in sorted(cells, key=lambda cell: "thumbnail" not in tags(cell)):
        if isinstance(value := ran[cell["id"]].value, Lab | Picture):
            return re.findall("(?s)<figure.*?</figure>", value.html())[0]
    return ""


def lesson_page(path: Path, notebook: Notebook, pages: Container[str]) -> Page:
    """Run this version of the lesson at `path`. IPython takes over the process's __main__."""
    cells, title, opening = cells_for_the_site(notebook), path.stem.replace("_", " "), ""
    if cells and cells[0]["cell_type"] == "markdown" and cells[0]["source"].startswith("# "):
        title, _, opening = cells[0]["source"][2:].partition("\n")
        cells[0]["source"] = opening
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    ran, script = run_lesson(code, path)
    writer = PageWriter(prose := Prose(path.parent, pages))
    for cell in cells:
        if cell["cell_type"] == "markdown":
            writer.add_text(cell["source"], cell.get("attachments", {}))
        elif cell["cell_type"] == "code":
            writer.add_code(cell, ran[cell["id"]])
    for lab in writer.labs:
        writer.parts[lab.place] = lab.html(title)
    summary, body = opening.strip().partition("\n\n")[0], "\n".join(writer.parts)
    return Page(path.stem, title, summary, body, prose.sections, thumbnail_of(code, ran), script)
