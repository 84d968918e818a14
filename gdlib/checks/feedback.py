"""What a check says back to the reader."""

import linecache
from dataclasses import dataclass
from enum import Enum
from textwrap import fill, shorten
from traceback import walk_tb
from typing import Any

from .source import in_library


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

    @property
    def ok(self) -> bool:
        return self.state is State.RIGHT

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return "\n".join(fill(line, 88) for line in self.message.splitlines())


NOT_TRIED = Feedback(
    State.NOT_TRIED, "Not tried yet. Replace the ... with your answer and run this again."
)


def wrong(slip: str, message: str, line: str | None = None) -> Feedback:
    return Feedback(State.WRONG, message, slip, line)


def untried(value: Any) -> bool:
    """Is this the `...` of a starter cell, or does it hold one?"""
    if isinstance(value, dict):
        value = list(value.values())
    elif getattr(value, "dtype", None) == "object":
        value = value.tolist()
    return value is ... or isinstance(value, list | tuple | set) and any(map(untried, value))


def explain(error: BaseException) -> str:
    """The error, and the reader's own line that led to it."""
    text = shorten(str(error), 160, placeholder=" ...")
    what = f"{type(error).__name__}: {text}" if text else type(error).__name__
    what += "" if what.endswith((".", "?", "!")) else "."
    for frame, number in reversed(list(walk_tb(error.__traceback__))):
        # Notebooks keep the text of their cells in linecache, as if each were a file.
        line = linecache.getline(frame.f_code.co_filename, number).strip()
        if line and not in_library(frame.f_globals):
            return f"Your line `{line}` raised {what}"
    return f"Running your answer raised {what}"
