"""Run the learner's own function on an exercise's cases, and note all that it does."""

from functools import cached_property
from typing import Any

import numpy as np

from ..running import FAILURES, Budget, Printed
from .results import as_numbers, matches
from .source import Program, program_of
from .target import Target, fresh


class Attempt:
    def __init__(self, answer: Any, target: Target) -> None:
        self.answer, self.target, self.exercise = answer, target, target.exercise
        self.results: list[Any] = []
        self.failures: list[int] = []  # the cases whose results are wrong
        self.error: BaseException | None = None  # what the case after the last result raised
        self.most_lines, self.changes_input = 0, False
        self.budget, self.printed = Budget.for_lines(self.exercise.lines), Printed()
        try:
            with self.printed:
                self.run()
        except FAILURES as error:
            self.error = error

    def run(self) -> None:
        for k, case in enumerate(self.target.cases):
            if k >= self.target.count and self.failures:  # a trap is for an answer right so far
                return
            inputs = fresh(case)
            with self.budget:
                self.results.append(self.target.run(self.answer, inputs))
            self.most_lines = max(self.most_lines, self.budget.used)
            if not self.target.accepts(self.results[k], k):
                self.failures.append(k)
            if self.exercise.keeps_input:
                self.changes_input |= not all(map(is_kept, case, inputs))

    @cached_property
    def program(self) -> Program:
        return program_of(self.answer)

    @property
    def only_line(self) -> str | None:
        """In an answer of one line, any slip is in that line."""
        return self.program[1].quote if len(self.program) == 2 else None


def is_kept(before: Any, after: Any) -> bool:
    return not isinstance(before, np.ndarray | list) or matches(as_numbers(after), before, 1e-12)
