"""A place in a line where an edit could be made."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..source import name_of
from .kinds import Kind

PURPOSES = {"axis": Kind.AXIS, "ddof": Kind.DDOF, "range": Kind.RANGE, "len": Kind.COUNT}


class Splice(NamedTuple):
    """New text for part of a line."""

    start: int
    end: int
    text: str
    kind: Kind
    part: str = ""  # the piece of the old line to name in a message
    new: str = ""  # and the name that the edit brings in


class Site(NamedTuple):
    node: Any
    parents: tuple[Any, ...]  # from the inside out
    line: str

    def span(self, node: Any) -> tuple[int, int]:
        """Where a node lies in the line. Python counts its columns in bytes."""
        typed = self.line.encode()
        return len(typed[: node.col_offset].decode()), len(typed[: node.end_col_offset].decode())

    def text(self, node: Any = None) -> str:
        return self.line[slice(*self.span(node or self.node))]

    def purpose(self) -> tuple[Kind, str] | None:
        """A wrong value is better named by what it is for: an index, a power, a range, an axis."""
        for inner, outer in zip((self.node, *self.parents), self.parents, strict=False):
            match outer:
                case ast.Subscript(slice=index) if inner is index:
                    return Kind.INDEX, self.text(outer)
                case ast.BinOp(op=ast.Pow(), right=ast.Constant() as power) if inner is power:
                    return Kind.POWER, self.text(outer)
                case ast.Call():
                    kind = PURPOSES.get(getattr(inner, "arg", name_of(outer)))
                    return (kind, self.text(outer)) if kind else None
        return None

    def inside(self) -> Iterator["Site"]:
        """Every expression in this site, from the outside in."""
        for child in ast.iter_child_nodes(self.node):
            if not isinstance(child, ast.stmt | ast.JoinedStr):
                site = Site(child, (self.node, *self.parents), self.line)
                if isinstance(child, ast.expr):
                    yield site
                yield from site.inside()
