"""The lessons of the site that the page belongs to, and which of them a notebook is a copy of."""

import json
from functools import cached_property
from pathlib import Path

from ..notebook import CHECKED, parse_notebook
from ..site.script import Script
from .uploads import CodeCells, code_cells

FEWEST_SIGNS = 3  # any notebook may share a line or two with a lesson


class Lesson:
    def __init__(self, site: Path, name: str, title: str = "") -> None:
        self.name, self.title, self.folder = name, title, site / "_lessons"
        self.notebook = parse_notebook((self.folder / f"{name}.json").read_bytes())
        self.cells = code_cells(self.notebook)
        self.signs = signs_in(self.cells)

    @cached_property
    def script(self) -> Script:
        return Script.from_bytes((self.folder / f"{self.name}.zip").read_bytes())

    @cached_property
    def exercises(self) -> dict:
        """The cell of each, by the name that its check line gives it."""
        cells = self.script.cells.values()
        return {key: cell for cell in cells for key in CHECKED.findall(cell.check)}


def read_lessons(site: Path) -> list[Lesson]:
    index = json.loads((site / "_lessons" / "index.json").read_bytes())
    return [Lesson(site, **entry) for entry in index]


def checked_in(cells: CodeCells) -> list[str]:
    return [key for _, source in cells for key in CHECKED.findall(source)]


def signs_in(cells: CodeCells) -> set[str]:
    """What a copy is known by: its ids, its exercises, and its lines but for the commonplace."""
    lines = {line.strip() for _, source in cells for line in source.splitlines()}
    telling = {line for line in lines if len(line) > 12 and "import " not in line}
    return telling | {id for id, _ in cells if id} | set(checked_in(cells))


def lesson_of(cells: CodeCells, lessons: list[Lesson]) -> Lesson | None:
    """The lesson most like these cells, whatever the file is called."""
    signs = signs_in(cells)
    likest = max(lessons, key=lambda lesson: len(signs & lesson.signs))
    return likest if len(signs & likest.signs) >= FEWEST_SIGNS else None
