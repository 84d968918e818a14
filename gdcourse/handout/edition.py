"""A lesson as a learner gets it: what may go out of the teacher's notebook, and its files."""

from dataclasses import dataclass
from pathlib import Path

from ..files import Files
from ..notebook import Cell, Notebook
from ..notebook.companions import companions
from ..notebook.lessons import LESSONS, read
from ..notebook.solutions import without_solutions
from ..notebook.text import links
from .stamp import Stamp, digest, fingerprints, stamped, with_cells

# Any other metadata may be private: widgets' state, an author's name, Colab's record of each run.
PUBLIC_METADATA = {"kernelspec", "language_info", "tags", "gdlib", "jupyter", "slideshow"}


@dataclass
class Edition:
    notebook: Notebook  # stamped
    stamp: Stamp
    files: Files


def edition_of(lesson: Path, solutions: bool, way: str | None, only: list[str] | None) -> Edition:
    notebook = read(lesson)
    notebook = with_cells(notebook, notebook["cells"])
    if not solutions:
        notebook = without_solutions(notebook, lesson.name)
    cells = list(map(public_cell, notebook["cells"]))
    notebook = public(notebook, "nbformat", "nbformat_minor") | {"cells": cells}
    files = companions(notebook["cells"], lesson.parent)
    digests = {name: digest(content) for name, content in files.items()}
    stamp = Stamp(lesson.name, solutions, way, only, fingerprints(notebook), digests)
    return Edition(stamped(notebook, stamp), stamp, files)


def public(part: dict, *keys: str) -> dict:
    metadata = {key: value for key, value in part["metadata"].items() if key in PUBLIC_METADATA}
    return {key: part[key] for key in keys if key in part} | {"metadata": metadata}


def public_cell(cell: Cell) -> Cell:
    """It has no output, and no pasted picture that its text does not show."""
    clean = public(cell, "id", "cell_type", "source")
    if cell["cell_type"] == "code":
        return clean | {"outputs": [], "execution_count": None}
    pasted = cell.get("attachments", {})
    shown = {name: pasted[name] for name in pasted if f"attachment:{name}" in links(cell)}
    return clean | {"attachments": shown} if shown else clean


def download(lesson: Path, solutions: bool = True) -> Notebook:
    """One lesson to hand out by itself, stamped so that `gdlib update` can correct it later."""
    way = None if lesson.parent == LESSONS else lesson.parent.name
    return edition_of(lesson, solutions, way, only=[lesson.name]).notebook
