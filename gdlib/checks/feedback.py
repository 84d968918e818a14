"""What a check says back to the reader."""

import linecache
import sys
from dataclasses import dataclass
from textwrap import fill, shorten
from traceback import walk_tb
from types import FrameType
from typing import Any


@dataclass(frozen=True)
class Feedback:
    """Whether an answer is right, and what a teaching assistant would say about it."""

    ok: bool
    message: str

    def __bool__(self) -> bool:
        return bool(self.ok)

    def __repr__(self) -> str:
        return "\n".join(fill(line, 88) for line in self.message.splitlines())


NOT_TRIED = Feedback(False, "Not tried yet. Replace the ... with your answer and run this again.")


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
        if line and not in_library(frame):
            return f"Your line `{line}` raised {what}"
    return f"Running your answer raised {what}"


def in_library(frame: FrameType) -> bool:
    """Is this code part of gdlib, of Python itself or of an installed package?"""
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    file = str(frame.f_globals.get("__file__"))
    installed = "site-packages" in file or "dist-packages" in file
    return installed or package == "gdlib" or package in sys.stdlib_module_names
