"""One line that says how a long run is going, and is wiped when the run ends."""

import sys
from collections.abc import Callable
from time import monotonic
from typing import Any


def follow(run: Any) -> None:
    """Take all the steps of a Training."""
    due, write = monotonic() + 2, None  # a short run says nothing
    try:
        for _ in run.take_steps():
            if monotonic() > due:
                due, write = monotonic() + 0.25, write or new_line()
                write(f"Epoch {run.progress:,.1f} of {run.epochs:,}: loss {run.losses[-1]:.4g}")
    finally:
        if write:
            write("")


def new_line() -> Callable[[str], None]:
    if type(sys.stderr).__module__.startswith("ipykernel"):
        from ..kernel import passing_line  # it needs IPython

        return passing_line()
    return lambda text: print(f"\r{text:60}\r", end="", file=sys.stderr, flush=True)
