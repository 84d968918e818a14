"""Every small edit of a program, with the likeliest first."""

import ast
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from ..source import Line, Program, parsed
from .additions import additions, replacements
from .brackets import bracket_moves, reorderings
from .changes import changes, exchanges
from .kinds import Kind, Odds, Splice
from .site import Site, sites_in
from .statements import moves, stores
from .vocabulary import Scope, Vocabulary, scope_at

RANKS = {kind: rank for rank, kind in enumerate(Kind)}
LACKS = Kind.NO_FUNCTION, Kind.NO_FACTOR, Kind.NO_TERM, Kind.WRONG_PART
LONGEST = 300  # characters in a line that is worth editing


class Edit(NamedTuple):
    kind: Kind
    odds: Odds
    program: Program  # before the splices
    splices: tuple[tuple[int, Splice], ...]  # each with the number of its line
    lines: tuple[Line, ...]  # the ones to point at
    part: str

    @property
    def is_natural(self) -> bool:
        """Does it undo a common slip? A rare edit, or a graft from the solution, proves less."""
        is_common = self.odds <= Odds.POSSIBLE or not self.splices
        return is_common and self.kind is not Kind.WRONG_PART

    def brings_in(self, names: set[str]) -> bool:
        return bool(names and self.splices) and any(
            name in self.splices[0][1].new for name in names
        )

    def applied(self) -> Program:
        lines = list(self.program)
        for at, splice in reversed(self.splices):
            depth, text, quote = lines[at]
            lines[at] = Line(depth, text[: splice.start] + splice.new + text[splice.end :], quote)
        return tuple(lines)


def edits_of(program: Program, vocabulary: Vocabulary) -> list[Edit]:
    found = [
        Edit(move.kind, move.odds, move.program, (), (program[move.at],), move.part)
        for move in moves(program)
    ]
    families: dict[tuple, list[tuple[int, Splice]]] = defaultdict(list)
    for at, line in enumerate(program):
        if line.opens("def") or len(line.text) > LONGEST:
            continue
        for splice in splices_of(line, scope_at(program, at), vocabulary):
            if splice.odds is not Odds.ONLY_TOGETHER:
                found.append(
                    Edit(splice.kind, splice.odds, program, ((at, splice),), (line,), splice.part)
                )
            if splice.family:
                families[splice.kind, splice.family, None].append((at, splice))
                families[splice.kind, splice.family, at].append((at, splice))
    for splices in dict.fromkeys(tuple(sorted(family, key=place)) for family in families.values()):
        first = splices[0][1]
        if len(splices) > 1 and not overlap(splices):
            lines = tuple(dict.fromkeys(program[at] for at, _ in splices))
            if first.kind is Kind.STORED_ELSEWHERE:
                lines = lines[:1]
            odds = Odds.POSSIBLE if first.odds is Odds.ONLY_TOGETHER else first.odds
            if first.kind is not Kind.STORED_ELSEWHERE or first.odds is not Odds.ONLY_TOGETHER:
                found.append(Edit(first.kind, odds, program, splices, lines, first.part))
    return sorted(found, key=preference)


def preference(edit: Edit) -> tuple[int, ...]:
    size = len(edit.part) if edit.kind is Kind.WRONG_PART else 0
    # What a name lacks was mostly left out where the name was set.
    is_late = edit.kind in LACKS and edit.part.isidentifier()
    # Of two lines that would do, the later is nearer to the result, and disturbs less.
    return edit.odds, RANKS[edit.kind], is_late, size, -edit.splices[0][0] if edit.splices else 0


def place(numbered: tuple[int, Splice]) -> tuple[int, int]:
    return numbered[0], numbered[1].start


def overlap(splices: tuple[tuple[int, Splice], ...]) -> bool:
    pairs = zip(splices, splices[1:], strict=False)
    return any(i == j and a.end > b.start for (i, a), (j, b) in pairs)


@lru_cache(256)
def splices_of(line: Line, scope: Scope, vocabulary: Vocabulary) -> list[Splice]:
    statement = Site(parsed(line.text), (), line.text, line.quote, scope, vocabulary)
    found = [*stores(statement), *bracket_moves(statement), *exchanges(statement)]
    for site in sites_in(statement):
        if isinstance(site.node, ast.expr):
            found += [*changes(site), *reorderings(site), *additions(site), *replacements(site)]
    return found


def respelled(program: Program) -> Program:
    """The program in standard spelling again, without the spare brackets that edits leave."""
    return tuple(line._replace(text=standard(line.text)) for line in program)


@lru_cache(4096)
def standard(text: str) -> str:
    statement = parsed(text)
    if isinstance(statement, ast.Pass):
        return text
    return "el" * text.startswith("elif ") + ast.unparse(statement).split("\n")[0]


__all__ = ["Edit", "Kind", "Odds", "edits_of", "respelled"]
