"""Search for one common edit of the learner's code that passes, or else for two."""

import re
from functools import cached_property
from time import process_time
from typing import Any

import numpy as np

from ...running import FAILURES, Endless, Fault
from ..attempt import Attempt
from ..results import as_numbers
from ..source import Line, Program, parsed, program_of, rewritten, unread_names
from ..symptoms import row_count
from .edits import Edit, edits_of, vocabulary_of
from .isolation import OFF_LIMITS, Isolation, undisturbed
from .kinds import FACTORS, LOST_STEPS, PLENTIFUL, SIGNS, Kind
from .pointing import about_edits, about_pair, first_wrong_value, missed_step
from .workings import Working, key_of, keys_of, line_values, right_workings, workings

MOST_LINES = 40  # in an answer that is worth searching
TRIALS = 3000  # so that a search ends in the same place on every machine
SECONDS = 3  # unless the machine or the answer is slow


class Search:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.target = attempt, attempt.target
        self.right = program_of(attempt.exercise.right)
        self.cases = self.target.cases[: max(self.target.count, len(attempt.results))]
        self.trials, self.deadline = 0, process_time() + SECONDS

    @cached_property
    def program(self) -> Program:
        """The code to edit. Nothing, unless it behaves in isolation as it did in the notebook."""
        attempt, program = self.attempt, self.attempt.program
        if not 0 < len(program) <= MOST_LINES or OFF_LIMITS.search(str(program)):
            return ()
        lines = 3 * attempt.most_lines + 500  # an edit that makes it far longer is no repair
        self.isolation = Isolation(attempt.answer, program + self.right, self.target, lines)
        program = self.isolation.without_show(program)
        results: list = []
        try:
            results += self.isolation.results(program, self.cases)
        except FAILURES as error:
            return program if type(error) is type(attempt.error) else ()
        apart, real = (re.sub(r"0x\w+", "", repr(each)) for each in (results, attempt.results))
        return program if apart == real else ()

    def is_spent(self) -> bool:
        return self.trials > TRIALS or process_time() > self.deadline

    def failure(self, program: Program) -> Any:
        """What tells this program's way of failing from another's. None if it passes."""
        self.trials += 1
        try:
            for k, result in enumerate(self.isolation.results(program, self.cases)):
                if not self.target.accepts(result, k):
                    numbers = as_numbers(result)
                    return k, repr(result if numbers is None else key_of(numbers))
        except FAILURES as error:
            return str(error) if self.attempt.error else ""
        return None

    def right_work(self, program: Program) -> set[tuple]:
        """The right answer's values that this program works out too."""
        self.trials += 3  # noting them takes about three times as long
        theirs = workings(program, self.isolation, self.cases[0])
        return keys_of(right_workings(self.target, 0)) & {key_of(step.value) for step in theirs}

    def edits(self, program: Program) -> list[Edit]:
        """All but those that change a line whose value is one that the right answer names."""
        ours = right_workings(self.target, 0)
        named = keys_of([step for step in ours if step.is_whole and self.right[step.at].sets])
        theirs = line_values(workings(program, self.isolation, self.cases[0])).items()
        sound = [
            at for at, keys in theirs if len(named & {*keys}) == len(keys) and program[at].sets
        ]
        return edits_of(program, vocabulary_of(program, self.right, self.cases[0]), sound)

    def passing(self, program: Program, edits: list[Edit], failing: dict) -> list[Edit]:
        """The first edit that passes, and any others that would mend the same sign or factor."""
        found: list[Edit] = []
        unread = {
            *unread_names(program),
            *(n for line in program if line.opens("for") for n in line.sets),
        }
        for edit in edits:
            is_rival = not found or any(
                {edit.kind, found[0].kind} <= {*k} for k in (SIGNS, FACTORS)
            )
            if is_rival and not self.is_spent():
                if (failure := self.failure(new := edit.applied())) is not None:
                    failing.setdefault(failure, edit)
                elif unread.issuperset(unread_names(new)):  # or else it goes round their work
                    found.append(edit)
        return found

    @undisturbed()
    def repair(self, only: tuple[Kind, ...] = ()) -> Fault | None:
        if not (program := self.program):
            return None
        if self.attempt.exercise.margin:  # many runs end near enough, so an edit may pass by luck
            only = LOST_STEPS
        failing: dict = {self.failure(program): None}
        edits = [edit for edit in self.edits(program) if edit.kind in only or not only]
        if found := self.passing(program, edits, failing):
            return about_edits(found, program)
        if only or not self.right or isinstance(self.attempt.error, Endless):
            return None
        return self.pair(list(failing.values())[1:])

    def pair(self, firsts: list[Edit]) -> Fault | None:
        """Follow each edit that undoes no right work with a second, if it adds most first."""
        had = self.right_work(self.program)
        after = [(self.right_work(edit.applied()), edit) for edit in firsts if not self.is_spent()]
        for work, first in sorted(after, key=lambda pair: -len(pair[0])):
            if (work > had or (work == had and is_common(first))) and not self.is_spent():
                program = tuple(map(respelled, first.applied()))
                found = self.passing(program, list(filter(is_common, self.edits(program))), {})
                if found := [edit for edit in found if self.right_work(edit.applied()) >= work]:
                    second = about_edits(found, self.program)
                    # Two edits of one line may only cancel out, and a sign cancels most easily.
                    is_borne_out = work > had and first.kind not in SIGNS
                    if is_borne_out or second.line not in first.lines:
                        return about_pair(first, work > had, second, self.program)
        return None

    @undisturbed()
    def first_wrong_value(self, k: int) -> str:
        is_exact = not self.attempt.exercise.margin  # or right answers differ in their working too
        if not (is_exact and self.program and (ours := right_workings(self.target, k))):
            return ""
        theirs, rows = (
            workings(self.program, self.isolation, self.cases[k]),
            row_count(self.cases[k]),
        )
        given = [Working(0, "", False, x) for x in self.cases[k] if isinstance(x, np.ndarray)]
        # A running total has nothing to match, in a right answer that sums an array at once.
        has_loop = any(line.opens("for", "while") for line in self.right)
        steps = [step for step in theirs if has_loop or not is_total(self.program[step.at])]
        stray = first_wrong_value(self.program, steps, ours + given, rows)
        return f"{stray} {missed_step(self.right, ours, theirs, rows)}".strip()


def is_total(line: Line) -> bool:
    return bool(re.match(r"(\w+) (\+=|= \1 \+) ", line.text))


def is_common(edit: Edit) -> bool:
    return edit.kind not in PLENTIFUL or edit.new in unread_names(edit.program)


def respelled(line: Line) -> Line:
    """Without the spare brackets that an edit leaves."""
    return line._replace(text=rewritten(line.text, parsed(line.text)))
