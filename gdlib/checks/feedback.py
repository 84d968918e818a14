"""What a check says back to the reader."""

import re
from dataclasses import dataclass
from enum import Enum
from textwrap import fill
from typing import Any

from ..running import UNFINISHED, Endless, Fault, fault_of
from .exercise import Exercise
from .results import is_vast


class State(Enum):
    RIGHT = "right"
    WRONG = "wrong"
    NOT_TRIED = "not tried"
    COULD_NOT_RUN = "could not run"  # it never ends, or needs a name or a package that is missing
    CANNOT_TELL = "cannot tell"  # only from check_gradient


@dataclass(frozen=True)
class Feedback:
    """Whether an answer is right, and what a teaching assistant would say about it."""

    state: State
    message: str
    slip: str | None = None  # a short, stable name for the kind of mistake
    line: str | None = None  # the learner's line that the message points at
    error: BaseException | None = None  # what the answer raised

    @property
    def ok(self) -> bool:
        return self.state is State.RIGHT

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return "\n".join(wrapped(line) for line in self.message.splitlines())


def wrapped(text: str) -> str:
    """Lines of 88 characters, with no break inside a piece of code."""
    joined = re.sub("`[^`]*`", lambda code: code[0].replace(" ", "\0"), text)
    return fill(joined, 88, break_long_words=False, break_on_hyphens=False).replace("\0", " ")


NOT_TRIED = Feedback(State.NOT_TRIED, UNFINISHED.words)


def right(exercise: Exercise, answer: Any, note: str = "") -> Feedback:
    words = exercise.success(answer) if callable(exercise.success) else exercise.success
    return Feedback(State.RIGHT, " ".join(filter(None, ["Right.", words, note])))


def wrong(slip: str, words: str, line: str | None = None, opening: str = "") -> Feedback:
    message = f"{opening}\n{Fault(slip, words, line).message}"
    return Feedback(State.WRONG, message.strip(), slip, line)


def untried(value: Any, depth: int = 4) -> bool:
    """Is this the `...` of a starter cell, or does it hold one?"""
    if is_vast(value):
        return False
    if isinstance(value, dict):
        value = list(value.values())
    elif getattr(value, "dtype", None) == "object":
        value = value.tolist()
    if depth and isinstance(value, list | tuple | set):
        return any(untried(part, depth - 1) for part in value)
    return value is ...


def of_error(error: BaseException, file: str | None = None) -> Feedback:
    """What to say of an error, at the last line that it passed through in the learner's file."""
    fault = fault_of(error, file)
    if fault is UNFINISHED:
        return NOT_TRIED
    is_missing = isinstance(error, ImportError | MemoryError | Endless) or type(error) is NameError
    state = State.COULD_NOT_RUN if is_missing else State.WRONG
    return Feedback(state, fault.message, fault.slip, fault.line, error)
