"""The learner's cells: run one, tell their code from a library's, and quote a line of it."""

import ast
import linecache
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import count
from types import CodeType, FunctionType
from typing import Any

CELL_NUMBERS = count(1)
HISTORY = "_ih"  # the name under which IPython lists the cells that have been run
Names = dict[str, Any]  # variables, and what they hold


def execute(source: str, names: Names) -> Any:
    """Run code as a notebook would, and return its last expression. Checks can read its lines."""
    file = f"<learner's cell {next(CELL_NUMBERS)}>"
    linecache.cache[file] = (len(source), None, f"{source}\n".splitlines(keepends=True), file)
    names[HISTORY] = [*names.get(HISTORY, ()), source]
    # In a browser, NumPy would take `int` to mean 32 bits.
    body = ast.parse(source.replace(".astype(int)", ".astype('i8')"), file).body
    last: Any = body.pop() if body and isinstance(body[-1], ast.Expr) else None
    exec(compile(ast.Module(body, []), file, "exec"), names)
    return last and eval(compile(ast.Expression(last.value), file, "eval"), names)


def in_library(names: Names) -> bool:
    """Are these the globals of part of gdlib, of Python itself or of an installed package?"""
    package = str(names.get("__name__")).partition(".")[0]
    file = str(names.get("__file__"))
    installed = "site-packages" in file or "dist-packages" in file
    standard = package in sys.stdlib_module_names and package != "builtins"
    return installed or standard or package in ("gdlib", "gdcourse", "numpy")


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from codes_in(inner)


def outside_names(function: FunctionType) -> Names:
    """What a function may read apart from its inputs."""
    wanted = [name for code in codes_in(function.__code__) for name in code.co_names]
    names = {name: function.__globals__[name] for name in wanted if name in function.__globals__}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # a name that is not set yet
            names[name] = cell.cell_contents
    return names


@lru_cache(32)
def nodes_of(text: str) -> list[Any]:
    """Every part of a cell's code, from the outside in."""
    try:
        return list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError):
        return []


def statement_at(file: str, number: int, kind: type) -> str | None:
    """The innermost statement of this kind that line `number` of a cell is part of."""
    text = "".join(linecache.getlines(file))
    for node in reversed(nodes_of(text)):
        if isinstance(node, kind) and node.lineno <= number <= node.end_lineno:  # type: ignore
            return quoted(text, node)
    return linecache.getline(file, number).strip() if kind is ast.stmt else None


def quoted(text: str, node: Any) -> str:
    """A statement on one line, without its comments. Of a block, only the head."""
    if node.lineno != node.end_lineno and not hasattr(node, "body"):
        return ast.unparse(node)
    typed = text.split("\n")[node.lineno - 1].encode()
    end = node.end_col_offset if node.lineno == node.end_lineno else None
    return typed[node.col_offset : end].decode().partition("  #")[0].strip()
