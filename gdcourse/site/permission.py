"""Which of a teacher's files a site takes.

It takes the modules that a lesson imports and the files that its text links to. Whatever else the
lesson reads may show in its outputs and its data, so the teacher must name that with --include.
"""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gdlib.tables.bundled import DATA, HOME, PACKAGE

from ..files import Files
from ..notebook import Notebook
from ..notebook.companions import contents, imported_or_linked, modules, strings
from ..notebook.lessons import Refusal
from ..notebook.statements import statements
from ..notebook.text import cells_for_the_site
from .script import IN_A_BROWSER

COURSE = PACKAGE.with_name("gdcourse")
OURS = [PACKAGE, COURSE, HOME / "docs" / "teaching.md"]
INSTALLED = re.compile(r"/(site-packages|dist-packages|__pycache__|[^/]*\.(egg|dist)-info)/")
# Where libraries keep their settings, caches and fonts.
SYSTEM = re.compile(r"^/(usr|etc|proc|sys|System|Library)/|/\.|/(Fonts|Caches|Windows|AppData)/")

opened: dict[str, bool] = {}  # by the running lesson: a path -> did it make the file itself?


def course_tables() -> list[Path]:
    """Those that the course lists. A teacher may have put others beside them."""
    listed = (DATA / "README.md").read_text("utf-8")
    return [path for path in sorted(DATA.glob("*.csv")) if f"`{path.stem}`" in listed]


def note_opening(event: str, details: tuple[Any, ...]) -> None:
    """An audit hook: Python calls it whenever a file is opened."""
    if event in ("open", "sqlite3.connect") and not isinstance(details[0], int):
        is_made = event == "open" and bool(details[2] & (os.O_TRUNC | os.O_EXCL))
        opened.setdefault(os.path.abspath(os.fsdecode(details[0])), is_made)


def files_read(notebook: Notebook, folder: Path) -> set[Path]:
    """The teacher's files that this lesson has just read, or may have.

    A compiled library or another program opens files unseen, so one that the code names counts too.
    """
    cells = cells_for_the_site(notebook)
    named = {os.path.abspath(folder / name) for name in strings(cells, folder)}
    imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    paths = (named | opened.keys()) - imported
    read = {Path(path) for path in paths if os.path.isfile(path) and not opened.get(path)}
    return {path for path in read if is_the_teachers(path, folder)}


def is_the_teachers(path: Path, folder: Path) -> bool:
    if INSTALLED.search(path.as_posix()) or any(map(path.is_relative_to, OURS + course_tables())):
        return False
    is_pythons = path.is_relative_to(sys.prefix) or path.is_relative_to(sys.base_prefix)
    return path.is_relative_to(folder) or not (is_pythons or SYSTEM.search(path.as_posix()))


def permitted(
    notebooks: list[Notebook], read: set[Path], folder: Path, included: Sequence[Path]
) -> Files:
    """The files to publish beside the notebooks. Refuses if they have read any other."""
    names = [name for each in notebooks for name in imported_or_linked(each["cells"], folder)]
    allowed = {os.path.realpath(folder / name) for name in [*names, *map(str, included)]}
    unnamed = [os.path.relpath(path, folder) for path in read if str(path.resolve()) not in allowed]
    if unnamed:
        raise Refusal(
            "nothing was published. The lessons read or name these files, and anyone could "
            f"download them, or what was read from them: {', '.join(sorted(unnamed))}.\n"
            "If one is private, tag the cells that use it jupyter-only, or give them a file with "
            "only what the class may see.\n"
            f"To publish them whole, add: --include {shlex.join(sorted(unnamed))}"
        )
    return contents([*names, *(os.path.relpath(path, folder) for path in included)], folder)


def require_checks_can_run(notebook: Notebook, folder: Path) -> None:
    """A module of exercises is imported in the reader's browser."""
    for name, code in modules(notebook["cells"], folder).items():
        imports = [each.text for each in statements(code) if each.is_import and "Exercise(" in code]
        for package in (re.split("[ .]", text)[1] for text in imports):
            if package and package not in IN_A_BROWSER and not any(folder.glob(f"{package}*")):
                raise Refusal(
                    f"{name} imports {package}, which a browser lacks, so its checks could not "
                    "run there. Write them with NumPy alone."
                )
