"""The work behind an answer that is a value: the statements that led to it, and what they left."""

import ast
import linecache
import sys
from collections.abc import Iterator
from traceback import walk_stack
from typing import Any

from ..running import HISTORY, Names, in_library, nodes_of, quoted
from .source import names_in


class Work:
    """Read from the latest run of the cell that made the answer, and from no other cell."""

    def __init__(self, answer: Any) -> None:
        self.answer, self.cell = answer, ""
        self.statements: list[ast.stmt] = []  # those of the cell that the answer depends on
        self.names: Names = {}  # all of the notebook's
        frames = (frame for frame, _ in walk_stack(sys._getframe()))
        if frame := next((frame for frame in frames if not in_library(frame.f_globals)), None):
            self.names = {**frame.f_globals, **frame.f_locals}
            if frame.f_code.co_name == "<module>":
                self.read_cell(
                    "".join(linecache.getlines(frame.f_code.co_filename)), frame.f_lineno
                )
        used = [node.id for node, _ in self.nodes(ast.Name)]
        self.values = {name: self.names[name] for name in used if name in self.names}

    def read_cell(self, checking: str, line: int) -> None:
        """The check is on this line. The answer is set above it, or else in an earlier cell."""
        *above, check = [s for s in statements_in(checking) if s.lineno <= line] or [ast.Pass()]
        earlier = [(cell, statements_in(cell)) for cell in reversed(self.names.get(HISTORY, ()))]
        for cell, statements in (checking, above), *earlier:
            if needed := needed_for(set(names_in(check)), statements):
                self.cell, self.statements = cell, needed
                return

    def nodes(self, kind: Any) -> Iterator[tuple[Any, str]]:
        """Each part of the work that is of this kind, in order, with its statement's first line."""
        for statement in self.statements:
            for node in ast.walk(statement):
                if isinstance(node, kind):
                    yield node, quoted(self.cell, node if isinstance(node, ast.stmt) else statement)


def statements_in(cell: str) -> list[ast.stmt]:
    return [statement for module in nodes_of(cell)[:1] for statement in module.body]


def names_set(statement: ast.stmt) -> list[str]:
    """What it sets or may change: the a of `a = `, `a[0] = `, `a.pop()`, `step(a)` or `def a`."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    names = []
    for node in ast.walk(statement):
        match node:
            case ast.Name(ctx=ast.Store()):
                names.append(node.id)
            case (
                ast.Subscript(value=whole, ctx=ast.Store())
                | ast.Attribute(value=whole, ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(value=ast.Name() as whole)))
            ) if ast.unparse(whole) not in ("gdlib", "np"):
                names += names_in(whole)[:1]
            case ast.Expr(ast.Call(ast.Name(called), inputs)) if called != "print":
                names += [each.id for each in inputs if isinstance(each, ast.Name)]
    return names


def needed_for(wanted: set[str], statements: list[ast.stmt]) -> list[ast.stmt]:
    """The statements that give these names their values."""
    needed: list[ast.stmt] = []
    for statement in reversed(statements):
        if wanted.intersection(names_set(statement)):
            needed.insert(0, statement)
            if isinstance(statement, ast.Assign):
                wanted -= set(names_in(statement, ast.Store))
            wanted |= set(names_in(statement))
    return needed
