"""What an exercise is made of."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

from ..running import LINES
from ..training import takes
from .results import as_numbers


class Slip(NamedTuple):
    """A mistake of understanding, known by the results that it gives."""

    name: str
    message: str
    answer: Any  # in the form of the right answer: a number or a function


class Trap(NamedTuple):
    """A case that catches an answer which is right on all the others."""

    name: str
    message: str
    case: tuple


class Rule(NamedTuple):
    """What must hold of a result, where many results are right."""

    name: str
    message: str
    holds: Callable  # (result, *case) -> bool


def call(function: Callable, *case: Any) -> Any:
    return function(*case)


@dataclass(eq=False)
class Exercise:
    """`right` is a number, a list of numbers, or a function to try on `cases`."""

    right: Any = None
    cases: Sequence[tuple] = ()
    slips: Any = ()  # each a Slip or its three parts; or {message: answer}
    _: KW_ONLY
    name: str = ""  # for gradebooks; by default, the name of the right function
    traps: Sequence[Trap] = ()
    rules: Sequence[Rule] = ()
    errors: dict[str, str] = field(default_factory=dict)  # a pattern in an error's text -> a hint
    observe: Callable = call  # (function, *case) -> the numbers to compare
    without: Sequence[Any] = ()  # the names of functions that would do the learner's work
    also: dict[str, Any] = field(default_factory=dict)  # a note on another right answer -> it
    success: str | Callable = ""  # what follows "Right.", or a function of the answer that gives it
    method: str = "Put the numbers in, and work it through one step at a time."  # for a value
    stages: Callable | None = None  # (work) -> each (slip, message, line) that a blank cell has
    refusals: Callable | None = None  # the same, for what rules out even an answer that passes
    tolerance: float = 1e-6  # as a share of each right number
    margin: float = 0.0  # and as an amount
    keeps_input: bool = False  # must the inputs be left as they were?
    lines: int = LINES  # the most lines of Python that one case may take

    def __post_init__(self) -> None:
        if isinstance(self.slips, dict):
            self.slips = [(slug(text), text, answer) for text, answer in self.slips.items()]
        self.slips = each_as(Slip, self.slips)
        self.traps, self.rules = each_as(Trap, self.traps), each_as(Rule, self.rules)
        self.name = self.name or slug(getattr(self.right, "__name__", "exercise"))
        if problem := fault_in(self):
            raise ValueError(f"Exercise {self.name!r}: {problem}")

    def broken_rule(self, result: Any, *case: Any) -> Rule | None:
        for rule in self.rules:
            with suppress(Exception):  # the result has not even the form that the rule is about
                if rule.holds(result, *case):
                    continue
            return rule
        return None


def slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", str(text).lower())[:6])


def each_as(kind: Any, entries: Any) -> list:
    try:
        return [kind(*entry) for entry in entries]
    except TypeError:
        parts = ", ".join(kind._fields)
        raise ValueError(f"Give the {kind.__name__.lower()}s as a list of ({parts}).") from None


def fault_in(exercise: Exercise) -> str | None:
    """What is wrong with a declaration, as far as shows without running it."""
    right, cases = exercise.right, exercise.cases
    if not all(
        isinstance(n, int | float) and n >= 0 for n in (exercise.tolerance, exercise.margin)
    ):
        return "tolerance and margin must be numbers, 0 or more."
    if isinstance(exercise.without, str):
        return f"give `without` as a list of names: [{exercise.without!r}]."
    if not isinstance(cases, list | tuple) or not all(isinstance(case, tuple) for case in cases):
        return "cases must be a list of tuples of inputs. With one input, write [(3,), (5,)]."
    if any(callable(slip.answer) != bool(cases) for slip in exercise.slips):
        return "each slip needs a wrong answer of the same kind as the right one."
    if not cases:
        if callable(right):
            return "a function needs cases to be tried on, such as cases=[(3,), (5,)]."
        if as_numbers(right) is None and not (right is None and exercise.rules):
            return "the right answer must be a number, a list of numbers or a function."
    elif not callable(right):
        if right is not None or not exercise.rules or exercise.traps or exercise.slips:
            return "cases need a right function to compare with, or else rules alone."
    elif exercise.observe is call:
        for case in [*cases, *(trap.case for trap in exercise.traps)]:
            if not takes(right, len(case)):
                return f"the right function cannot take a case of {len(case)} inputs."
    return None
