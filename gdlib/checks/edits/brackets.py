"""Edits that keep every part of a formula, and change the order in which the parts combine."""

import ast
import re
from collections.abc import Iterator
from itertools import accumulate

from .kinds import Kind, Odds, Splice
from .site import Site, name_of, sites_in, subject_of
from .vocabulary import SYMBOLS


def bracket_moves(statement: Site) -> Iterator[Splice]:
    """Add a pair of brackets, drop a pair, or move one bracket of a pair."""
    line = statement.line
    if re.search(r"""['"].*[()\[\]{}].*['"]""", re.sub(r"'\w*'", "", line)):
        return  # brackets in text need not pair up
    nodes = [site.node for site in sites_in(statement) if isinstance(site.node, ast.expr)]
    depths = [0, *accumulate((c in "([{") - (c in ")]}") for c in line)]
    pairs = [(k, depths.index(depths[k], k + 1)) for k, c in enumerate(line) if c == "("]
    groups = [(a, b) for a, b in pairs if not re.match(r"[\w)\]]", line[a - 1 : a])]
    starts = sorted({node.col_offset for node in nodes} | {a for a, _ in groups})
    ends = sorted({node.end_col_offset or 0 for node in nodes} | {b for _, b in groups})

    def surface(start: int, end: int) -> str:
        """The text that is not inside further brackets, if this stretch could be bracketed."""
        if start >= end or not depths[start] == depths[end] == min(depths[start:end]):
            return ","
        return "".join(line[k] for k in range(start, end) if depths[k] == depths[start])

    def is_formula(start: int, end: int) -> bool:
        return not re.search(r"[,:]|\s[-+*/]?=\s|\b(for|in|if|else)\b", surface(start, end))

    def splice(
        start: int,
        end: int,
        new: str,
        kind: Kind = Kind.BRACKET_MISPLACED,
        odds: Odds = Odds.POSSIBLE,
    ) -> Splice:
        return Splice(start, end, new, kind, odds, "", family=f"{line[start:end]} {new}")

    whole = {(node.col_offset, node.end_col_offset) for node in nodes}
    for a in starts:
        for b in ends:
            if (a, b) not in whole and is_formula(a, b) and " " in surface(a, b):
                is_likely = re.search(r" [-+<>] ", surface(a, b)) or line[:a].endswith("/ ")
                odds = Odds.LIKELY if is_likely else Odds.POSSIBLE
                yield splice(a, b, f"({line[a:b]})", Kind.NO_BRACKETS, odds)
    for a, b in pairs:
        inside = line[a + 1 : b - 1]
        if (a, b) in groups:
            yield splice(a, b, inside, Kind.EXTRA_BRACKETS)
        for end in ends:
            if is_formula(b, end):
                yield splice(a, end, f"({inside}{line[b:end]})")
            elif end < b - 1 and is_formula(a + 1, end) and re.search("[A-Za-z]", line[a:end]):
                yield splice(a, b, f"{line[a:end]}){line[end : b - 1]}")
        for start in starts if (a, b) in groups else ():
            if is_formula(start, a):
                yield splice(start, b, f"({line[start:a]}{inside})")
            elif start > a + 1 and is_formula(start, b - 1):
                yield splice(a, b, f"{line[a + 1 : start]}({line[start:b]}")


def reorderings(site: Site) -> Iterator[Splice]:
    """Do two steps the other way round: np.mean(x) ** 2 and np.mean(x ** 2), say."""
    outer = site.node
    for inner in operands(outer):
        for core in operands(inner):
            has_call = (
                isinstance(outer, ast.Call)
                or isinstance(inner, ast.Call)
                or site.text(inner).endswith(".T")
            )
            new = around(site, inner, core, around(site, outer, inner, site.text(core)))
            odds = Odds.LIKELY if has_call else Odds.RARE
            yield site.becomes(new, Kind.ORDER_OF_STEPS, odds, family=name_of(inner))
    if isinstance(getattr(outer, "op", None), ast.Mult) and isinstance(outer, ast.BinOp):
        first = getattr(outer.left, "right", outer.left)
        if {name_of(first), name_of(outer.right)} <= {"sum", "mean"}:
            rows, others = operands(first), operands(outer.right)
            if rows and others:
                product = f"{site.held(rows[0])} * {site.held(others[0])}"
                yield site.becomes(
                    around(site, outer.left, rows[0], product), Kind.PRODUCT_OF_SUMS, Odds.LIKELY
                )


def operands(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and type(node.op) in SYMBOLS:
        return [side for side in (node.left, node.right) if not isinstance(side, ast.Constant)]
    if isinstance(node, ast.Call) and name_of(node) not in ("len", "range", "append"):
        return [subject] if (subject := subject_of(node)) else []
    if isinstance(node, ast.Subscript) or getattr(node, "attr", None) == "T":
        return [node.value]  # type: ignore[attr-defined]
    return []


def around(site: Site, step: ast.expr, operand: ast.expr, new: str) -> str:
    """The text of a step, done to something new."""
    before = site.line[step.col_offset : operand.col_offset]
    return f"{before}({new}){site.line[operand.end_col_offset : step.end_col_offset]}"
