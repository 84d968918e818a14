"""Apply the tables of rules.py to a line."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from ..source import parsed
from . import rules
from .kinds import ABOUT_A_VALUE, Kind
from .site import Site, Splice

VALUES = ast.BinOp | ast.UnaryOp | ast.Call | ast.Name | ast.Subscript | ast.Attribute | ast.Compare
RETYPED = re.compile(r"\w+(?=\()|(?<= )([-+*/^@<>=!]+|and|or)(?= )")
BLANK = re.compile(r"\$\w+|\b[A-Z]\b")
Words = tuple[str, ...]
Pieces = dict[str, str]  # the code that each blank of a pattern stands for


class Vocabulary(NamedTuple):
    """The words that an edit may bring in."""

    name: Words  # the learner's own
    unused: Words  # those that nothing reads
    factor: Words  # those that do not count a loop
    array: Words  # the inputs that have a length
    index: Words  # type: ignore[assignment]  # the loops' counters, and row numbers
    function: Words  # these and the rest come from the right answer
    method: Words
    attribute: Words
    number: Words
    key: Words


@cache
def rows_of(table: str) -> list[tuple[Kind, str, str]]:
    rows = re.findall(r"(\w+) +(.*?)  ->  (.*)", table)
    return [(Kind[name], old, new) for name, old, news in rows for new in news.split(" | ")]


def retypings(statement: Site) -> Iterator[Splice]:
    sites = [statement, *statement.inside()]
    for word in RETYPED.finditer(statement.line):
        start, end = word.span()
        *_, around = (site for site in sites if start in range(*site.span(site.node)))
        part = word[0] if word[0].isidentifier() else around.text()
        for kind, olds, news in rows_of(rules.RETYPINGS):
            for new in news.split() if word[0] in olds.split() else ():
                yield Splice(start, end, new, kind, part, word[0])


def tables_for(site: Site, words: Vocabulary) -> Iterator[str]:
    """The rules that make sense at an expression."""
    node, parent = site.node, site.parents[0]
    if getattr(parent, "func", None) is node or site.text() == "np":
        return
    yield rules.CHANGES
    if getattr(parent, "iter", None) is node:
        yield rules.IN_A_LOOPS_HEAD
    elif isinstance(node, VALUES) and getattr(parent, "targets", []) != [node]:
        if site.purpose() or site.text() in words.index:
            yield rules.IN_A_COUNT
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
            yield rules.ON_A_NAME
        if not site.purpose():
            yield rules.ON_A_VALUE
            # A factor can go anywhere in a product, so only whole terms need to be given one.
            if isinstance(getattr(parent, "op", ast.Add()), ast.Add | ast.Sub | ast.boolop):
                yield rules.ON_A_TERM


def fits(pattern: Any, node: Any, pieces: Pieces) -> bool:
    """Does the code have this form? If so, `pieces` gets what each letter stands for."""
    letter = str(getattr(pattern, "id", pattern))
    if letter in rules.PIECES:
        pieces[letter] = ast.unparse(node) if isinstance(node, ast.AST) else str(node)
        return bool(re.fullmatch(rules.PIECES[letter], pieces[letter]))
    if type(pattern) is not type(node):
        return isinstance(pattern, ast.expr_context)
    if isinstance(pattern, ast.AST):
        return all(fits(part, getattr(node, key), pieces) for key, part in ast.iter_fields(pattern))
    if isinstance(pattern, list):
        pairs = zip(pattern, node, strict=False)
        return len(pattern) == len(node) and all(fits(*pair, pieces) for pair in pairs)
    return pattern == node


def filled(template: str, pieces: Pieces) -> str:
    return BLANK.sub(lambda blank: pieces.get(blank[0], blank[0]), template.replace("`", ""))


def marked(template: str, pieces: Pieces) -> str:
    return filled("".join(template.split("`")[1:2]), pieces)


def rewritings(site: Site, table: str, words: Vocabulary) -> Iterator[Splice]:
    for kind, old, new in rows_of(table):
        pattern, pieces = parsed(old.replace("`", "")), Pieces()
        if not fits(pattern.value if site.parents else pattern, site.node, pieces):
            continue
        held = {letter: f"({piece})" for letter, piece in pieces.items()}
        part = marked(old, pieces) or site.text()
        part = part if part in site.text() else marked(old, held)
        if kind in ABOUT_A_VALUE:
            kind, part = site.purpose() or (kind, part)
        sort = "".join(re.findall(r"\$(\w+)", new))
        for word in getattr(words, sort, [""]):
            chosen = {f"${sort}": word}
            text = filled(f"({new})" if site.parents else new, held | chosen)
            yield Splice(*site.span(site.node), text, kind, part, marked(new, pieces | chosen))
