"""Of the edits that pass, choose the one that a teacher would make, and doubt coincidences."""

from typing import NamedTuple

from .edits import Edit, Kind, Odds, respelled
from .source import Program, unread_names
from .trials import Trials
from .workings import Workings, right_workings, workings

FACTORS = Kind.NO_CONSTANT, Kind.NOT_AVERAGED


class Repair(NamedTuple):
    edits: tuple[Edit, ...]
    whole: bool = True  # or else they put only part of the result right
    rivals: tuple[str, ...] = ()  # other lines where a sign or a factor would do as well


class Awkwardness(NamedTuple):
    """What counts against an edit, with the gravest first."""

    unread: int  # names that it leaves unused
    undone: int  # right workings that it loses
    is_unnatural: bool
    is_patch: bool
    wanting: int  # right lines fewer than the edit that leaves most
    lines: int
    splices: int
    unlike: int  # the more right workings it has, the lower


class Chooser:
    def __init__(self, program: Program, trials: Trials) -> None:
        self.trials, self.unread = trials, unread_names(program)
        self.own = self.shared(program)

    def shared(self, program: Program) -> Workings:
        return workings(program, self.trials).among(right_workings(self.trials.target))

    def spoils(self, program: Program) -> bool:
        return not self.own.parts <= self.shared(program).parts

    def improves(self, program: Program) -> bool:
        return self.own.parts < self.shared(program).parts

    def is_believable(self, edits: tuple[Edit, ...]) -> bool:
        """Edits that undo right work, or go round the learner's lines, pass by coincidence."""
        program = edits[-1].applied()
        if all(edit.is_natural for edit in edits):
            return len(edits) == 1 or not self.spoils(program)
        if unread_names(program) - self.unread or self.spoils(program):
            return False
        # One edit may finish a line that is right as far as it goes. Several have less excuse.
        if len({edit.lines[0].quote for edit in edits}) == 1:
            return True
        return len(edits) == 2 and self.own.lines <= self.shared(program).lines

    def ranked(self, edits: list[Edit]) -> list[tuple[Awkwardness, Edit]]:
        shares = [self.shared(edit.applied()) for edit in edits]
        most = max(len(shared.lines) for shared in shares)
        found = []
        for edit, shared in zip(edits, shares, strict=True):
            spoils_a_line = len(shared.lines) < most and not self.own.lines <= shared.lines
            awkwardness = Awkwardness(
                unread=len(unread_names(edit.applied())),
                undone=len(self.own.parts - shared.parts) + spoils_a_line,
                is_unnatural=not edit.is_natural,
                is_patch=edit.kind.is_patch,
                wanting=most - len(shared.lines),
                lines=len(edit.lines),
                splices=max(1, len(edit.splices)),
                unlike=-len(shared.parts),
            )
            found.append((awkwardness, edit))
        return sorted(found, key=lambda pair: pair[0])

    def single(self, working: list[Edit]) -> Repair:
        """The best of the edits that pass, claiming no more than the others leave sure."""
        (least, best), *rest = self.ranked(working)
        rivals = [
            edit.lines[0].quote
            for awkwardness, edit in rest
            if awkwardness[:3] == least[:3] and is_rival(edit, best)
        ]
        flips = [e for e in working if e.kind is Kind.NO_MINUS and e.lines == best.lines]
        tied = [edit for awkwardness, edit in rest if awkwardness == least]
        if flips and best.kind in (Kind.NO_MINUS, Kind.WRONG_WAY_ROUND):
            best = best._replace(kind=Kind.A_SIGN, splices=())  # any of its signs would do
        elif best.odds > Odds.LIKELY and any(disagree(edit, best) for edit in tied):
            best = best._replace(kind=Kind.WRONG_PART)
        return Repair((best,), rivals=tuple(dict.fromkeys(rivals))[:2])


def is_rival(edit: Edit, best: Edit) -> bool:
    """A sign or a factor can be put right anywhere on its way to the result."""
    is_alike = (edit.kind.is_sign and best.kind.is_sign) or edit.kind is best.kind in FACTORS
    is_worse = edit.kind.is_patch and not best.kind.is_patch and len(best.lines) == 1
    is_worse = is_worse or (edit.kind.is_patch and edit.part.isidentifier())
    return is_alike and not is_worse and set(edit.lines).isdisjoint(best.lines)


def disagree(a: Edit, b: Edit) -> bool:
    """Do they mend one line in different ways, so that the kind of slip is in doubt?"""
    if not (a.splices and b.splices) or a.lines != b.lines or a.kind is b.kind:
        return False
    return respelled(a.applied()) != respelled(b.applied())
