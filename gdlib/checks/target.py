"""Run a function on an exercise's cases, and say whether each result is right."""

from collections.abc import Callable
from copy import deepcopy
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ..running import Printed
from .exercise import Exercise
from .results import as_numbers, bounded, matches, parts_of


def fresh(case: tuple) -> tuple:
    """A copy of a case that a function is free to spoil."""
    return tuple(item.copy() if type(item) is np.ndarray else deepcopy(item) for item in case)


class Target:
    """An exercise, with the results that it expects worked out once."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.cases = [*exercise.cases, *(trap.case for trap in exercise.traps)]
        self.count = len(exercise.cases)  # those before the traps
        self.wanted = self.expected("the right function", exercise.right) if exercise.right else []
        self.others = {note: self.expected(repr(note), f) for note, f in exercise.also.items()}
        if not all(map(self.same, self.wanted, self.wanted)):
            words = "the right function must return numbers, or `observe` must make it do so."
            raise ValueError(f"Exercise {exercise.name!r}: {words}")

    @cached_property
    def slips(self) -> list[list]:
        """The results of each of the exercise's own slips."""
        slips = self.exercise.slips
        return [self.expected(f"slip {name!r}", wrong, self.count) for name, _, wrong in slips]

    def expected(self, what: str, function: Callable, count: int | None = None) -> list:
        try:
            with Printed():
                return [self.run(function, fresh(case)) for case in self.cases[:count]]
        except Exception as error:
            words = f"{what} fails on one of its cases, with {error!r}."
            raise ValueError(f"Exercise {self.exercise.name!r}: {words}") from error

    def run(self, function: Callable, inputs: tuple) -> Any:
        return self.exercise.observe(lambda *a, **k: bounded(function(*a, **k)), *inputs)

    def same(self, got: Any, wanted: Any) -> bool:
        if (numbers := as_numbers(wanted)) is not None:
            return matches(as_numbers(got), numbers, self.exercise.tolerance, self.exercise.margin)
        parts = parts_of(got, wanted).values()
        return bool(parts) and all(self.same(*pair) for pair in parts)

    def accepts(self, result: Any, k: int) -> bool:
        if self.exercise.broken_rule(result, *self.cases[k]):
            return False
        rights = [self.wanted, *self.others.values()]
        return not self.wanted or any(self.same(result, wanted[k]) for wanted in rights)


target_of = lru_cache(128)(Target)
