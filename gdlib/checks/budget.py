"""Stop code that never ends, by counting its lines: a browser has no signals or threads."""

import linecache
import sys
from types import FrameType
from typing import Any, Self

from .source import in_library

LINES = 500_000
GRACE = 200  # lines to wait for the head of a loop


class Endless(BaseException):
    """The budget ran out. It is no Exception, so that `except Exception` cannot swallow it."""


class Budget:
    """`with Budget():` raises Endless once the functions called in it have run too many lines.

    Lines inside gdlib, Python's own library and installed packages are free.
    """

    def __init__(self, lines: int = LINES) -> None:
        self.lines, self.used = lines, 0
        self.called: dict[Any, bool] = {}  # the code of each function called: do its lines count?

    def __enter__(self) -> Self:
        self.outer = sys.gettrace()
        sys.settrace(self.on_call)
        return self

    def __exit__(self, *_: object) -> None:
        sys.settrace(self.outer)

    def on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        counts = self.called.get(frame.f_code)
        if counts is None:
            counts = self.called[frame.f_code] = not in_library(frame.f_globals)
        return self.on_line if counts else None

    def on_line(self, frame: FrameType, event: str, _: Any) -> Any:
        self.used += 1
        if self.used > self.lines:
            # The head of a loop is the line to quote, and is outside any `try` in its body.
            line = linecache.getline(frame.f_code.co_filename, frame.f_lineno).lstrip()
            if line.startswith("while") or self.used > self.lines + GRACE:
                raise Endless(f"Still running after {self.lines:,} lines.")
        return self.on_line
