"""What a copy remembers of its lesson, so that an update can tell what the learner has typed.

The stamp is in the notebook's own metadata, so it survives renaming, zipping and uploading.
"""

from dataclasses import asdict, dataclass
from hashlib import sha256

from ..notebook import Cell, Notebook, id_of

Fingerprints = dict[str, str]


@dataclass(frozen=True)
class Stamp:
    lesson: str  # its file's name in the source
    solutions: bool
    source: str | None  # the way from the copy to a teacher's folder; None for the course
    only: list[str] | None  # the lessons chosen to go with it; None for all
    cells: Fingerprints  # id -> fingerprint, in order
    files: Fingerprints  # what came with it -> fingerprint


def digest(content: bytes | str) -> str:
    content = content.encode(errors="replace") if isinstance(content, str) else content
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:12]


def text_fingerprint(cell: Cell) -> str:
    return digest(f"{cell['cell_type']} {cell['source'].strip()}")


def fingerprint(cell: Cell) -> str:
    """Of its text, and then of each picture pasted in it. Version 0.2.0 stamped the text alone."""
    pictures = [data for forms in cell.get("attachments", {}).values() for data in forms.values()]
    return text_fingerprint(cell) + "".join(sorted(digest("".join(data)) for data in pictures))


def is_as_stamped(cell: Cell, stamp: Stamp) -> bool:
    return not {fingerprint(cell), text_fingerprint(cell)}.isdisjoint(stamp.cells.values())


def fingerprints(notebook: Notebook) -> Fingerprints:
    return {cell["id"]: fingerprint(cell) for cell in notebook["cells"]}


def with_cells(notebook: Notebook, cells: list[Cell]) -> Notebook:
    """The notebook holding these cells, each under an id that no other has."""
    named: dict[str, Cell] = {}
    for cell in cells:
        name = id_of(cell) or text_fingerprint(cell)
        while name in named:
            name = digest(name)
        named[name] = cell | {"id": name}
    minor = max(notebook.get("nbformat_minor", 0), 5)
    return notebook | {"cells": list(named.values()), "nbformat_minor": minor}


def stamp_of(notebook: Notebook) -> Stamp | None:
    try:
        saved = notebook["metadata"]["gdlib"]
        return Stamp(**saved | {"cells": dict(line.rsplit(" ", 1) for line in saved["cells"])})
    except (KeyError, TypeError, ValueError, AttributeError):
        return None


def stamped(notebook: Notebook, stamp: Stamp) -> Notebook:
    cells = [f"{name} {mark}" for name, mark in stamp.cells.items()]  # Jupyter would sort a dict
    saved = asdict(stamp) | {"cells": cells}
    return notebook | {"metadata": notebook["metadata"] | {"gdlib": saved}}
