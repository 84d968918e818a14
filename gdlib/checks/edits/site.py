"""A place in a line where an edit could be made."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from .kinds import Kind, Odds, Splice
from .vocabulary import Scope, Vocabulary


class Site(NamedTuple):
    node: Any
    parents: tuple[Any, ...]  # from the inside out
    line: str
    typed: str  # the line as the learner spelt it
    scope: Scope
    vocabulary: Vocabulary

    def text(self, node: Any = None) -> str:
        node = node or self.node
        return self.line[node.col_offset : node.end_col_offset]

    def held(self, node: Any = None) -> str:
        """The text, in brackets that keep it together wherever it is put."""
        return f"({self.text(node)})"

    def becomes(
        self, new: str, kind: Kind, odds: Odds, part: Any = None, family: str = ""
    ) -> Splice:
        node = self.node
        if kind in ABOUT_A_VALUE:
            kind, odds, part = self.by_purpose() or (kind, odds, part)
        new = new if isinstance(node, ast.stmt) else f"({new})"
        part = part if isinstance(part, str) else self.text(part)
        around = [
            p for p in (node, *self.parents) if isinstance(p, CONTEXTS) and self.text(p) != part
        ]
        within = self.text(around[0]) if around else ""
        return Splice(node.col_offset, node.end_col_offset, new, kind, odds, part, within, family)

    def by_purpose(self) -> tuple[Kind, Odds, Any] | None:
        """A wrong value is better named by what it is for: a range, an index, an axis, a count."""
        inner = self.node
        for outer in self.parents:
            if isinstance(outer, ast.Subscript) and inner is outer.slice:
                return Kind.INDEX, Odds.POSSIBLE, outer
            if isinstance(outer, ast.Call):
                option = getattr(inner, "arg", None)
                if option in OPTIONS:
                    return OPTIONS[option], Odds.LIKELY, outer
                if name_of(outer) == "range":
                    return Kind.RANGE, Odds.LIKELY, outer
                if name_of(outer) != "len":
                    return None
                if not any(name_of(call) == "range" for call in self.parents):
                    return Kind.COUNT, Odds.LIKELY, outer
            inner = outer
        return None


CONTEXTS = ast.BinOp, ast.Call, ast.Subscript, ast.Compare
OPTIONS = {"axis": Kind.AXIS, "ddof": Kind.DDOF}
ABOUT_A_VALUE = {Kind.NUMBER, Kind.OFF_BY_ONE, Kind.EXTRA_PART, Kind.WRONG_NAME}


def name_of(call: Any) -> str:
    """mean, for each of mean(x), np.mean(x) and x.mean()."""
    function = getattr(call, "func", None)
    return getattr(function, "attr", "") or getattr(function, "id", "")


def is_method(call: ast.Call) -> bool:
    if not isinstance(call.func, ast.Attribute):
        return False
    return ast.unparse(call.func.value).split(".")[0] not in ("np", "numpy", "math", "gdlib")


def subject_of(call: ast.Call) -> ast.expr | None:
    """x, for each of np.mean(x) and x.mean()."""
    if is_method(call) and isinstance(call.func, ast.Attribute):
        return call.func.value
    return call.args[0] if call.args else None


def sites_in(site: Site) -> Iterator[Site]:
    """This site, and all those inside it."""
    if name_of(site.node) == "print" or isinstance(site.node, ast.JoinedStr):
        return
    yield site
    for child in ast.iter_child_nodes(site.node):
        if not isinstance(child, ast.stmt):
            yield from sites_in(site._replace(node=child, parents=(site.node, *site.parents)))
