"""Edits that put in something that the learner left out."""

import ast
import re
from collections.abc import Iterator
from itertools import takewhile

from .kinds import Kind, Odds, Splice
from .site import Site, name_of, subject_of

LIKELY, POSSIBLE, RARE = Odds.LIKELY, Odds.POSSIBLE, Odds.RARE
VALUES = ast.BinOp, ast.UnaryOp, ast.Call, ast.Name, ast.Subscript, ast.Attribute, ast.Compare
FUNCTIONS = {
    "np.mean": Kind.NOT_GATHERED,
    "np.sum": Kind.NOT_GATHERED,
    "np.ravel": Kind.NOT_FLAT,
    "np.sqrt": Kind.NO_ROOT,
    "abs": Kind.NO_ABS,
}


def additions(site: Site) -> Iterator[Splice]:
    node = site.node
    if isinstance(node, ast.List | ast.ListComp):
        yield site.becomes(f"np.array({site.text()})", Kind.LIST_FOR_ARRAY, LIKELY, family="array")
    if isinstance(node, ast.List) and not node.elts:
        for name in site.scope.names:
            yield site.becomes(f"[{name}]", Kind.NO_FIRST_ENTRY, POSSIBLE)
    if not is_value(site):
        return
    if site.by_purpose():
        for one in "+ 1", "- 1":
            yield site.becomes(f"{site.held()} {one}", Kind.OFF_BY_ONE, POSSIBLE)
        for name in site.scope.names if isinstance(site.parents[0], ast.Slice) else ():
            for sign in "+-":
                yield site.becomes(f"{name} {sign} {site.held()}", Kind.OFF_BY_ONE, POSSIBLE)
        return
    if isinstance(node, ast.Name):
        yield from on_a_name(site)
    if getattr(site.parents[0], "iter", None) is node:
        yield site.becomes(f"reversed({site.text()})", Kind.DIRECTION, POSSIBLE)
        return
    if is_whole_term(site) and not is_plain_part(site):
        yield from factors(site)
        yield from terms(site)
    yield from functions(site)


def is_value(site: Site) -> bool:
    """Is this a number or an array that is being read, as far as the text can tell?"""
    node = site.node
    if not isinstance(node, VALUES) or isinstance(getattr(node, "ctx", None), ast.Store):
        return False
    is_called = getattr(site.parents[0], "func", None) is node
    is_module = site.text() in ("np", "math", "np.random", "rng", "gdlib")
    return not (is_called or is_module or name_of(node) in ("range", "zip", "append"))


def is_whole_term(site: Site) -> bool:
    """A factor can go anywhere in a product, so only whole products need to be given one."""
    parent = site.parents[0]
    if isinstance(parent, ast.UnaryOp | ast.Subscript):
        return False
    if isinstance(parent, ast.Call) and name_of(parent) not in site.vocabulary.callables:
        return subject_of(parent) is site.node or len(parent.args) < 3
    return not isinstance(getattr(parent, "op", None), ast.Mult | ast.Div) or isinstance(
        parent, ast.AugAssign
    )


def is_plain_part(site: Site) -> bool:
    """An input that is only passed on or unpacked, which nothing needs to be done to."""
    is_passed = (
        name_of(site.parents[0]) in site.vocabulary.callables and len(site.parents[0].args) > 1
    )
    is_unpacked = any(isinstance(t, ast.Tuple) for t in getattr(site.parents[0], "targets", ()))
    return site.text() in site.scope.inputs and (is_passed or is_unpacked)


def on_a_name(site: Site) -> Iterator[Splice]:
    name, parent = site.text(), site.parents[0]
    is_indexed = isinstance(parent, ast.Subscript) and parent.value is site.node
    indexes = [*site.scope.counters, *site.vocabulary.indexes]
    for index in [*indexes, "0", "1", "-1"]:
        if index != name and not is_indexed:
            odds = LIKELY if index in indexes else POSSIBLE
            yield site.becomes(f"{name}[{index}]", Kind.NO_INDEX, odds, family=f"{name}[{index}]")
    arrays = site.vocabulary.arrays if name in site.scope.counters else ()
    for container in (*site.scope.containers, *arrays) if name not in site.scope.inputs else ():
        new = f"{container}[{name}]"
        yield site.becomes(new, Kind.PLACE_FOR_ENTRY, POSSIBLE, family=new)
    for function in site.vocabulary.callables:
        if function in site.scope.inputs:
            yield site.becomes(f"{function}({name})", Kind.NO_FUNCTION, POSSIBLE, family=function)
    for attribute in site.vocabulary.attributes:
        kind = Kind.TRANSPOSE if attribute == "T" else Kind.HOLDER
        yield site.becomes(f"{name}.{attribute}", kind, LIKELY, family=attribute)
    if isinstance(parent, ast.Assign | ast.List | ast.Tuple) or name_of(parent) == "append":
        yield site.becomes(f"{name}.copy()", Kind.NOT_COPIED, LIKELY, family="copy")
        yield site.becomes(f"np.array({name}, float)", Kind.WHOLE_NUMBERS, POSSIBLE, family="float")
    elif isinstance(parent, ast.BinOp) and name not in site.scope.inputs:
        yield site.becomes(f"np.array({name})", Kind.LIST_FOR_ARRAY, POSSIBLE, family="array")
    if isinstance(parent, ast.For | ast.comprehension):
        yield site.becomes(f"range(len({name}))", Kind.ENTRIES_FOR_PLACES, LIKELY)
    if name in site.vocabulary.arrays and isinstance(parent, ast.BinOp | ast.Compare):
        for method in dict.fromkeys([".mean()", *site.vocabulary.methods]):
            kind = Kind.WHOLE_FOR_MEAN if method.startswith(".mean") else Kind.WHOLE_COLUMN
            yield site.becomes(name + method, kind, LIKELY, family=method)


def with_operation(site: Site, operation: str, kind: Kind, odds: Odds) -> Splice:
    # The entries of one list tend to share a slip, and so do lines of the same form.
    side = site.node is getattr(site.parents[0], "left", None)
    form = [type(parent).__name__ for parent in site.parents]
    family = f"{operation} {form} {side} {site.scope.in_loop}"
    sums = takewhile(lambda parent: isinstance(parent, ast.BinOp) and is_sum(parent), site.parents)
    part = [site.node, *sums][-1] if kind is Kind.NO_TERM else None
    return site.becomes(f"{site.held()} {operation}", kind, odds, part, family)


def is_sum(node: ast.AST) -> bool:
    return isinstance(getattr(node, "op", None), ast.Add | ast.Sub)


def factors(site: Site) -> Iterator[Splice]:
    # A sign, a 2 or a count is mostly lost from a whole formula, and seldom from deep inside one.
    is_inside = any(isinstance(p, ast.BinOp) for p in site.parents)
    likely, possible = (POSSIBLE, RARE) if is_inside else (LIKELY, POSSIBLE)
    if not is_sum(site.parents[0]):
        yield with_operation(site, "* -1", Kind.NO_MINUS, likely)
    for constant, odds in ("* 2", likely), ("/ 2", possible), ("* -2", possible):
        yield with_operation(site, constant, Kind.NO_CONSTANT, odds)
    for name in site.vocabulary.counted:
        yield with_operation(site, f"/ len({name})", Kind.NOT_AVERAGED, likely)
    yield site.becomes(f"1 / {site.held()}", Kind.WRONG_PART, RARE)
    for name in site.scope.names:
        if name not in site.vocabulary.callables:
            is_unused = name in site.scope.unused
            yield with_operation(site, f"* {name}", Kind.NO_FACTOR, LIKELY if is_unused else RARE)
            if is_unused:
                yield with_operation(site, f"/ {name}", Kind.NO_FACTOR, POSSIBLE)
        is_indexed = name in site.vocabulary.arrays + site.scope.containers
        for counter in site.scope.counters if is_indexed else ():
            yield with_operation(site, f"* {name}[{counter}]", Kind.NO_FACTOR, POSSIBLE)


def terms(site: Site) -> Iterator[Splice]:
    for operation in site.vocabulary.operations:
        odds = POSSIBLE if len(operation) < 30 else RARE
        yield with_operation(site, operation, Kind.WRONG_PART, odds)
    for name in site.scope.unused:
        for sign in "+-":
            yield with_operation(site, f"{sign} {name}", Kind.NO_TERM, POSSIBLE)
    for name in site.scope.names if isinstance(site.parents[0], ast.Compare) else ():
        yield with_operation(site, f"- {name}", Kind.NO_TERM, RARE)
    yield with_operation(site, "+ 1", Kind.OFF_BY_ONE, RARE)
    yield site.becomes(f"1 - {site.held()}", Kind.NO_TERM, RARE)


def functions(site: Site) -> Iterator[Splice]:
    known, is_term = site.vocabulary.functions, is_whole_term(site)
    for function in dict.fromkeys([*known, *FUNCTIONS] if is_term else known):
        odds = (
            POSSIBLE
            if is_term and (function in known or function in ("np.mean", "np.sqrt"))
            else RARE
        )
        kind = FUNCTIONS.get(function, Kind.NO_FUNCTION)
        family = f"{function} {len(site.parents)}"
        yield site.becomes(f"{function}({site.text()})", kind, odds, family=family)
    yield site.becomes(f"{site.held()} ** 2", Kind.NOT_SQUARED, POSSIBLE if is_term else RARE)
    if site.text() in site.scope.counters or site.text() == "t":
        for one in "+ 1", "- 1":
            yield site.becomes(f"{site.text()} {one}", Kind.OFF_BY_ONE, LIKELY, family=one)


def replacements(site: Site) -> Iterator[Splice]:
    """Where no small edit works, replace a whole part: by a name, or by a piece of the solution."""
    is_returned = all(isinstance(p, ast.Return | ast.Tuple | ast.List) for p in site.parents)
    is_own_name = isinstance(site.node, ast.Name) and site.text() not in site.scope.inputs
    if is_value(site) and not isinstance(site.node, ast.Name) and len(site.text()) < 25:
        for name in site.scope.names:
            odds = POSSIBLE if name in site.scope.unused else RARE
            if not re.search(rf"\b{name}\b", site.text()):
                yield site.becomes(name, Kind.WRONG_NAME, odds, family=f"{site.text()} {name}")
    if is_value(site) and not is_returned and not is_own_name and not site.by_purpose():
        for piece in site.vocabulary.pieces:
            yield site.becomes(piece, Kind.WRONG_PART, Odds.LAST_RESORT)
