"""The files beside a lesson that it imports, links to or names in its code."""

import ast
import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from ..files import Files
from .reading import Cell
from .statements import IMPORTS, MAGIC, OTHER_LANGUAGE, parse_with_magics
from .text import links, site_source


def code_in(cells: list[Cell]) -> list[str]:
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    return [source for cell in code for source in (cell["source"], site_source(cell))]


@cache
def nodes_in(code: str) -> list[ast.AST]:
    """Of code that is not Python as a whole, such as a starter to mend, each line is read alone."""
    lines = code.splitlines()
    try:
        return list(ast.walk(parse_with_magics(lines)))
    except (SyntaxError, ValueError):
        return [node for line in lines for node in nodes_in(line.strip())] if lines[1:] else []


def imported(code: str, package: Path) -> Iterator[Path]:
    """Each file that its imports would look for. `package` is where a relative one starts."""
    for node in nodes_in(code):
        for alias in node.names if isinstance(node, IMPORTS) else []:
            level, module = getattr(node, "level", 0), getattr(node, "module", "") or ""
            path = Path(*package.parts[: len(package.parts) + 1 - level]) if level else Path()
            for part in f"{module} {alias.name}".replace(".", " ").split():
                path /= part
                yield from (path.with_suffix(".py"), path / "__init__.py")


def modules(cells: list[Cell], folder: Path) -> dict[str, str]:
    """The code of those in the folder that the cells import, and of those that they import."""
    found: dict[str, str] = {}
    paths = [path for code in code_in(cells) for path in imported(code, Path())]
    for path in paths:  # which grows
        if (name := path.as_posix()) not in found and os.path.isfile(folder / path):
            found[name] = (folder / path).read_text("utf-8-sig", errors="replace")
            paths += imported(found[name], path.parent)
    return found


def strings(cells: list[Cell], folder: Path) -> Iterator[str]:
    """What may name a file, in the cells' code and their modules: strings, and magics' words."""
    for code in [*code_in(cells), *modules(cells, folder).values()]:
        yield from (str(node.value) for node in nodes_in(code) if isinstance(node, ast.Constant))
        for line in code.split("\n"):
            if MAGIC.match(line) or OTHER_LANGUAGE.match(code):
                yield from line.split()


def imported_or_linked(cells: list[Cell], folder: Path) -> list[str]:
    return [*modules(cells, folder), *(link for cell in cells for link in links(cell))]


def contents(names: Iterable[str], folder: Path) -> Files:
    """Of those that are files. None goes that is hidden, outside the folder, or a notebook."""
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in map(Path, names)
        if os.path.isfile(folder / path) and not path.anchor and path.suffix.lower() != ".ipynb"
        if not any(part.startswith(".") for part in path.parts)
    }


def companions(cells: list[Cell], folder: Path) -> Files:
    return contents([*imported_or_linked(cells, folder), *strings(cells, folder)], folder)
