"""The course as a wheel, from which a downloaded notebook installs it. It is not on PyPI.

A site serves its own, which has no teacher's guide, and no lesson or solution that the site lacks.
"""

from base64 import urlsafe_b64encode
from collections.abc import Container, Iterable
from hashlib import sha256
from importlib.metadata import distribution
from pathlib import Path

from nbformat.v4 import new_code_cell

from gdlib.tables.bundled import DATA, LESSONS, PACKAGE

from ..files import Files, zipped
from ..notebook import Notebook, as_bytes
from .pages import render
from .permission import COURSE, course_tables

INSTALLED = distribution("gdlib")
NAME = f"gdlib-{INSTALLED.version}"
WHEEL = f"{NAME}-py3-none-any.whl"
SETUP = "get-the-course"  # a cell's id
LEFT_OUT = {"notebooks", "docs", "data", "__pycache__", ".ipynb_checkpoints"}


def code_and_data() -> Files:
    """Both packages and the course's tables, laid out as they are when installed."""
    files = {"gdlib/notebooks/.keep": b""}  # a teacher's site may have none of our lessons
    for path in sorted([*PACKAGE.rglob("*.*"), *COURSE.rglob("*.*")]):
        name = path.relative_to(PACKAGE.parent)
        if path.is_file() and LEFT_OUT.isdisjoint(name.parts):
            files[name.as_posix()] = path.read_bytes()
    for path in *course_tables(), DATA / "README.md":
        files[f"gdlib/data/{path.name}"] = path.read_bytes()
    return files


def wheel(notebooks: dict[Path, Notebook]) -> bytes:
    files = code_and_data()
    for path, notebook in notebooks.items():
        if path.parent == LESSONS:
            files[f"gdlib/notebooks/{path.name}"] = as_bytes(notebook)
    for name in "METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE":
        files[f"{NAME}.dist-info/{name}"] = (INSTALLED.read_text(name) or "").encode()
    record = f"{NAME}.dist-info/RECORD"
    rows = [f"{record},,"]
    for name, content in files.items():
        digest = urlsafe_b64encode(sha256(content).digest()).decode().rstrip("=")
        rows.append(f"{name},sha256={digest},{len(content)}")
    return zipped(files | {record: "\n".join(rows).encode()})


def with_setup(notebook: Notebook, published: Container[str], used: Iterable[str]) -> Notebook:
    """A first cell fetches what the lesson needs. The page puts the site's address in it.

    The stamp does not list that cell, so an update keeps it as the learner's own.
    """
    stamp = notebook["metadata"]["gdlib"]
    stamp["files"] = {name: mark for name, mark in stamp["files"].items() if name in published}
    files = sorted({*stamp["files"], *used})
    source = render("setup.txt", wheel=WHEEL, files=files)
    cells = [cell for cell in notebook["cells"] if cell["id"] != SETUP]  # a teacher's may have one
    return notebook | {"cells": [new_code_cell(source, id=SETUP), *cells]}
