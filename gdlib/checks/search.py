"""Search for the smallest edit of the learner's own code that passes."""

import heapq
import re
from collections.abc import Iterator
from itertools import count
from types import FunctionType
from typing import NamedTuple

import numpy as np

from .attempt import Attempt
from .budget import Endless
from .edits import Edit, Kind, Odds, edits_of, respelled
from .edits.vocabulary import parts_of, vocabulary_of
from .nearness import nearness
from .results import as_numbers
from .sandbox import Sandbox, is_harmless, undisturbed
from .source import (
    Program,
    in_library,
    inputs_of,
    outside_names,
    own_functions,
    program_of,
    unread_names,
)
from .target import Target
from .trials import Outcome, Trials

WORK = 1_100_000  # for a whole search; see trials.py
PER_EDIT = 12  # the work of listing one
MOST_EDITS = 4
MOST_RIVALS = 8
# Each of these can make up for a slip that was made somewhere else.
PATCHES = {
    Kind.NO_MINUS,
    Kind.NO_CONSTANT,
    Kind.NO_FACTOR,
    Kind.NO_TERM,
    Kind.NOT_AVERAGED,
    Kind.UPSIDE_DOWN,
}
MOST_LINES = 60  # in an answer that is worth searching


class Step(NamedTuple):
    """A program on the way from the learner's to a right one."""

    edits: tuple[Edit, ...]
    program: Program
    nearness: float


class Repair(NamedTuple):
    edits: tuple[Edit, ...]
    whole: bool = True  # or else they put only part of the result right
    rivals: tuple[Edit, ...] = ()  # single edits of other lines that work just as well


def repair(attempt: Attempt) -> Repair | None:
    answer, program = attempt.answer, attempt.program
    if not isinstance(answer, FunctionType) or not 0 < len(program) <= MOST_LINES:
        return None
    if not all(map(is_harmless, own_functions(answer).values())):
        return None
    lines_used = [budget.used for budget in attempt.budgets[: len(attempt.results)]]
    with undisturbed():
        return Search(answer, program, attempt.target, lines_used).run()


class Search:
    def __init__(
        self, answer: FunctionType, program: Program, target: Target, used: list[int]
    ) -> None:
        right = target.exercise.right
        lessons = {
            name: value
            for name, value in answer.__globals__.items()
            if isinstance(value, FunctionType)
            and not in_library(value.__globals__)
            and name not in own_functions(answer)
            and name not in target.exercise.without
        }
        lessons = dict(list(lessons.items())[:8])
        tools = outside_names(right) if isinstance(right, FunctionType) else {}
        classes = {k: v for k, v in answer.__globals__.items() if type(v) is type}
        sandbox = Sandbox(answer, tools | lessons | classes)
        # An edit may make a loop longer, but one that makes it far longer is no repair.
        lines = [3 * n + 600 for n in used] + [600] + [WORK // 4] * target.count
        self.trials = Trials(target, sandbox, lines[: target.count])
        self.vocabulary = vocabulary_of(
            program_of(right), inputs_of(program[0]), target.cases[0], list(lessons)
        )
        self.target = target
        solution = program_of(right)
        self.right_parts_of_formulas = (
            parts_of(solution, inputs_of(program[0])) if solution else set()
        )
        self.unread = [name for name in inputs_of(program[0]) if name in unread_names(program)]
        first = self.trials.outcome(program)
        self.start = Step((), program, nearness(first, target))
        self.seen = {first.key}
        self.ways: list[Step] = []  # each distinct wrong result, by the first edits that gave it
        self.is_reproduced = not self.trials.passes(first)

    def run(self) -> Repair | None:
        if not self.is_reproduced:
            return None
        edits = self.edits(self.start)
        small = [edit for edit in edits if edit.odds < Odds.LAST_RESORT]
        return (
            self.single(small, 0.6 * WORK)
            or self.several(0.85 * WORK)
            or self.single(edits[len(small) :], WORK)
            or self.several(WORK)
            or self.partial()
        )

    def edits(self, step: Step) -> list[Edit]:
        edits = edits_of(respelled(step.program), self.vocabulary)
        self.trials.work += PER_EDIT * len(edits) / (3 if step.edits else 1)
        return edits

    def works(self, step: Step, edit: Edit) -> bool:
        program = edit.applied()
        outcome = self.trials.outcome(program)
        if self.trials.passes(outcome):
            return True
        if outcome.key not in self.seen and edit.odds < Odds.LAST_RESORT:
            self.seen.add(outcome.key)
            further = Step((*step.edits, edit), program, self.promise(program, outcome))
            # Any two edits may be the learner's two slips. A longer chain has to earn each link.
            if (
                not step.edits
                or further.nearness > step.nearness + 0.05
                or step.nearness > self.start.nearness + 0.05 <= further.nearness
            ):
                self.ways.append(further)
        return False

    def promise(self, program: Program, outcome: Outcome) -> float:
        text = " ".join(line.text for line in program[1:])
        mended = sum(bool(re.search(rf"\b{name}\b", text)) for name in self.unread)
        return nearness(outcome, self.target) + 0.15 * mended

    def single(self, edits: list[Edit], work: float) -> Repair | None:
        """The best of the edits that work, among those as likely as the first that does."""
        working: list[Edit] = []
        for edit in edits:
            if self.trials.work > work or (working and edit.odds > working[0].odds):
                break
            if self.works(self.start, edit):
                working.append(edit)
                if edit.odds is Odds.LAST_RESORT or len(working) == MOST_RIVALS:
                    break
        if not working:
            return None
        best, *rest = sorted(working, key=self.awkwardness)
        rivals = [edit for edit in rest if set(edit.lines).isdisjoint(best.lines)]
        rivals = [edit for edit in rivals if edit.kind not in PATCHES or best.kind in PATCHES]
        return Repair((best,), rivals=tuple(rivals))

    def awkwardness(self, edit: Edit) -> tuple[int, bool, int]:
        """A teacher keeps the learner's lines in use, and steers them towards the solution."""
        program = respelled(edit.applied())
        shared = parts_of(program, inputs_of(program[0])) & self.right_parts_of_formulas
        if edit.kind in PATCHES:
            return len(unread_names(program)), True, 0
        return len(unread_names(program)), False, -len(shared)

    def several(self, work: float) -> Repair | None:
        """Edit the most promising programs again, giving each its likeliest edits first."""
        queue: list[tuple[float, int, Step, Iterator[Edit] | None]] = []
        order = count()
        while self.trials.work < work:
            for step in self.ways[self.queued :]:
                if len(step.edits) < MOST_EDITS:
                    heapq.heappush(queue, (self.delay(step, Odds.LIKELY), next(order), step, None))
            self.queued = len(self.ways)
            if not queue:
                break
            _, place, step, edits = heapq.heappop(queue)
            edits = edits or iter(self.edits(step))
            edit = next(edits, None)
            if edit is None or edit.odds is Odds.LAST_RESORT:
                continue
            if self.works(step, edit):
                return Repair((*step.edits, edit))
            heapq.heappush(queue, (self.delay(step, edit.odds), place, step, edits))
        return None

    queued = 0

    def delay(self, step: Step, odds: Odds) -> float:
        """How far down the queue a program's next edits wait."""
        return odds + sum(0.6 * edit.odds for edit in step.edits) - 8 * step.nearness

    def partial(self) -> Repair | None:
        """A likely edit that puts a part of the result exactly right on every case."""
        before = self.right_parts(self.start.program)
        singles = [step for step in self.ways if len(step.edits) == 1]
        for step in sorted(singles, key=lambda step: self.delay(step, Odds.LIKELY))[:3]:
            if step.edits[0].odds <= Odds.POSSIBLE and self.right_parts(step.program) > before:
                return Repair(step.edits, whole=False)
        return None

    def right_parts(self, program: Program) -> set[int]:
        wanted = self.target.wanted[: self.target.count]
        if len({numbers.shape for numbers in wanted}) != 1 or wanted[0].size < 2:
            return set()
        try:
            pairs = zip(self.trials.results(program), wanted, strict=True)
            right = np.array([self.target.matches(as_numbers(got), n) for got, n in pairs], bool)
            return set(np.flatnonzero(right.all(axis=0) & (np.ptp(wanted, axis=0) > 0)))
        except (Exception, Endless):
            return set()
