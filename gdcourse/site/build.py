"""Build the site: run the lessons, write their pages, and add what a browser loads."""

import json
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell

from ..files import Files
from ..handout.edition import download
from ..notebook import Notebook, as_bytes
from ..notebook.lessons import Refusal, read
from .assets import STATIC, assets
from .packages import require_node, set_formulas
from .pages import DOCS, Page, lesson_page, render
from .permission import files_read, note_opening, opened, permitted, require_checks_can_run
from .prose import Prose
from .publishing import publish, require_room
from .wheel import WHEEL, wheel, with_setup

OWN_PAGES = "index", "search", "glossary", "mark"


def home_notebook() -> Notebook:
    code, text = render("home.md").split("+++")
    lab = new_code_cell(code, id="home", metadata={"tags": ["remove-input"]})
    return {"cells": [lab, new_markdown_cell(text)]}


def run_watched(pages: list[str], path: Path, notebook: Notebook) -> tuple[Page, set[Path]]:
    """The lesson's page, and the teacher's files that went into it."""
    opened.clear()
    page = lesson_page(path, notebook, pages)
    modules = {path.parent / name for name in page.script.files}
    return page, files_read(notebook, path.parent) - modules


def run_all(notebooks: dict[Path, Notebook]) -> list[tuple[Page, set[Path]]]:
    """In other processes, so that no lesson's code can disturb the build."""
    workers = min(os.cpu_count() or 1, 4, (len(notebooks) + 1) // 2)
    run = partial(run_watched, [*OWN_PAGES, *(path.stem for path in notebooks)])
    with ProcessPoolExecutor(
        workers, get_context("spawn"), sys.addaudithook, (note_opening,)
    ) as pool:
        return list(pool.map(run, notebooks, notebooks.values()))


def pages_of(home: Page, lessons: list[Page]) -> Files:
    glossary = Prose(DOCS, OWN_PAGES).html((DOCS / "glossary.md").read_text("utf-8"))
    html = partial(render, lessons=lessons, home=home, glossary=glossary)
    pages = {name: html(f"{name}.html", name=name) for name in OWN_PAGES}
    pages |= {page.name: html("lesson.html", name=page.name, lesson=page) for page in lessons}
    listing = [{"name": page.name, "title": page.title} for page in lessons]
    return {
        **{f"{name}.html": text.encode() for name, text in set_formulas(pages).items()},
        **{f"_lessons/{page.name}.zip": page.script.to_bytes() for page in [home, *lessons]},
        "_lessons/index.json": json.dumps(listing).encode(),
    }


def build(
    folder: Path, lessons: list[Path], solutions: bool = True, included: Sequence[Path] = ()
) -> None:
    """The lessons are in one folder. `included` are the teacher's files that may be published."""
    # The likely refusals come first, before the slow work.
    require_node()
    require_room(folder, {"index.html", *(f"{path.stem}.html" for path in lessons)})
    course = lessons[0].parent.resolve()
    notebooks = {course / path.name: download(course / path.name, solutions) for path in lessons}
    for path, notebook in notebooks.items():
        if path.stem.lower() in OWN_PAGES:
            raise Refusal(f"the site has a page called {path.stem} already. Rename {path}.")
        require_checks_can_run(notebook, course)

    print(f"Lessons to run: {len(lessons)}.", flush=True)
    (home, _), *ran = run_all({STATIC / "index.ipynb": home_notebook()} | notebooks)
    seen = {path for _, paths in ran for path in paths}
    files = permitted(list(notebooks.values()), seen, course, included)
    site = assets() | {WHEEL: wheel(notebooks)}
    for (path, notebook), (page, paths) in zip(notebooks.items(), ran, strict=True):
        page.part = read(path)["metadata"].get("gdlib", {}).get("part", "")  # a stamp replaces it
        # The browser runs a lesson's code again, and may open its files too.
        page.script.files |= {name: files[name] for name in files if course / name in paths}
        files |= page.script.files  # with any module that it imported by a worked-out name
        content = as_bytes(with_setup(notebook, files, page.script.files))
        # The second is for the pages' own use: some servers refuse files that they do not know.
        site[f"notebooks/{path.name}"] = site[f"_lessons/{path.stem}.json"] = content
    site |= {f"notebooks/{name}": content for name, content in files.items()}
    publish(site | pages_of(home, [page for page, _ in ran]), folder)
    others = {*files, *(os.path.relpath(path, course) for path in seen)}
    print(f"Published: {', '.join([path.name for path in lessons] + sorted(others))}.")
