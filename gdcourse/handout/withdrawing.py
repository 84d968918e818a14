"""A folder without solutions may be sent out again, so it keeps nothing that was withdrawn."""

from contextlib import suppress
from pathlib import Path

from ..files import write
from ..notebook import as_bytes
from ..notebook.companions import companions, contents
from ..notebook.lessons import Refusal, read
from .copying import earlier_versions
from .folder import Folder
from .stamp import Stamp, digest, is_as_stamped, stamp_of


def withdraw(folder: Folder, stamps: list[Stamp]) -> None:
    """Once the copies have these new stamps."""
    newest = {stamp.lesson: stamp for stamp in stamps if not stamp.solutions}
    for path in earlier_versions(folder.path):
        with suppress(Refusal):
            withdraw_cells(path, newest)
    stamps = [copy.stamp for copy in folder.copies if copy.stamp.lesson in newest]
    delivered = {file for stamp in stamps for file in stamp.files.items()}
    cells = []
    for path in folder.path.glob("*.ipynb") if delivered else []:
        with suppress(Refusal):
            cells += read(path)["cells"]
    used = companions(cells, folder.path)
    for name, content in contents(dict(delivered), folder.path).items():
        if name not in used and (name, digest(content)) in delivered:
            (folder.path / name).unlink()
            folder.news[name] = "withdrawn."


def withdraw_cells(path: Path, newest: dict[str, Stamp]) -> None:
    """Leave in an earlier version only what the learner typed, and what the lesson still has."""
    notebook = read(path)
    if (stamp := stamp_of(notebook)) and stamp.lesson in newest:
        given = [cell for cell in notebook["cells"] if is_as_stamped(cell, stamp)]
        gone = [cell for cell in given if not is_as_stamped(cell, newest[stamp.lesson])]
        if gone and given == notebook["cells"]:
            path.unlink()
        elif gone:
            cells = [cell for cell in notebook["cells"] if cell not in gone]
            write(path, as_bytes(notebook | {"cells": cells}))
