"""Every common edit of a program, in the order in which to try them."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..source import Line, Program, loops_round, own_names, parsed, unread_names
from . import rules
from .brackets import bracket_moves
from .kinds import ADDITIONS, RANKS, Kind
from .moves import moves
from .rewriting import Vocabulary, retypings, rewritings, tables_for
from .site import Site, Splice

LONGEST = 200  # characters in a line that is worth editing
# The functions, methods and attributes in code, such as np.sqrt, relu and value.
CALLED = r"(?<![\w.])((?:np\.)?\w+)\(", r"\.(\w+)\(\)", r"(?<!np)\.([a-z]\w*)(?![\w(])"


class Edit(NamedTuple):
    kind: Kind
    program: Program  # before the splices
    splices: tuple[tuple[int, Splice], ...]  # each with the number of its line
    lines: tuple[str, ...]  # the ones to point at
    part: str
    new: str = ""

    def applied(self) -> Program:
        lines = list(self.program)
        for at, splice in reversed(self.splices):
            depth, text, quote = lines[at]
            lines[at] = Line(depth, text[: splice.start] + splice.text + text[splice.end :], quote)
        return tuple(lines)


def vocabulary_of(program: Program, right: Program, case: tuple) -> Vocabulary:
    given = dict(zip(program[0].inputs, case, strict=False))
    arrays = [name for name in given if isinstance(given[name], list | np.ndarray)]
    counters = [name for line in program if line.opens("for") for name in line.sets]
    rows = [name for name in arrays if getattr(given[name], "dtype", None) == "int"]
    text = " ".join(line.text for line in right[1:])
    functions, methods, attributes = (re.findall(pattern, text) for pattern in CALLED)
    both = " ".join(line.text for line in right + program)
    lists = (
        own_names(program),
        unread_names(program),
        [name for name in own_names(program) if name not in counters],
        arrays,
        [name for name in counters + rows if name != "_"],
        [name for name in given if callable(given[name])] + functions,
        methods,
        attributes,
        [n for n in re.findall(r"\b\d[\d.]*(?:e-?\d+)?", both) if n not in "01"],
        re.findall(r"'\w+'", both),
    )
    return Vocabulary(*(tuple(dict.fromkeys(words)) for words in lists))


def edits_of(program: Program, words: Vocabulary, sound: list[int]) -> list[Edit]:
    """The formulas on the `sound` lines are left alone."""
    found, groups = [], defaultdict(list)
    for at, line in enumerate(program):
        if line.opens("def", "pass") or len(line.text) > LONGEST:
            continue
        for new, kind, part in moves(program, at):
            found.append(Edit(kind, new, (), (line.quote,), part))
        for splice, place in splices_of(
            line, words, bool(loops_round(program, at)), at in sound
        ).items():
            old = line.text[splice.start : splice.end]
            # A slip is often made throughout a line or a function, or in all places of one form.
            keys = (
                (at, splice),
                (at, old, splice.text),
                (old, splice.text),
                (place, splice.text.replace(old, "")),
            )
            for key in keys:
                groups[splice.kind, key].append((at, splice))
    for group in dict.fromkeys(tuple(sorted(group, key=position)) for group in groups.values()):
        if all(i < j or a.end <= b.start for (i, a), (j, b) in pairwise(group)):
            first, lines = group[0][1], dict.fromkeys(program[at].quote for at, _ in group)
            found.append(Edit(first.kind, program, group, tuple(lines), first.part, first.new))
    # What a name lacks was mostly left out where it was set. Otherwise the later of two lines is
    # nearer to the result, and disturbs less.
    order = {line.quote: -at for at, line in enumerate(program)}
    return sorted(
        found,
        key=lambda e: (
            RANKS[e.kind],
            e.kind in ADDITIONS and e.part.isidentifier(),
            len(e.splices) and order[e.lines[0]],
        ),
    )


def position(numbered: tuple[int, Splice]) -> tuple[int, int]:
    return numbered[0], numbered[1].start


@lru_cache(256)
def splices_of(line: Line, words: Vocabulary, in_loop: bool, is_sound: bool) -> dict[Splice, str]:
    """Each with the form of the place that it is in."""
    statement = Site(parsed(line.text), (), line.text)
    stores = rules.STORES
    if set(line.sets).isdisjoint(line.reads):
        stores += rules.AFRESH + rules.AFRESH_IN_A_LOOP * in_loop
    found = dict.fromkeys(rewritings(statement, stores, words), str(in_loop))
    if not is_sound:
        found |= dict.fromkeys([*bracket_moves(statement), *retypings(statement)], "")
        for site in statement.inside():
            is_left = site.node is getattr(site.parents[0], "left", None)
            place = str([in_loop, is_left, *map(type, site.parents)])
            for table in tables_for(site, words):
                found |= dict.fromkeys(rewritings(site, table, words), place)
    return found
