"""Run the reader's own functions in a lab, whether they are unfinished, broken or endless."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ..descent import Array
from ..running import UNFINISHED, Endless, explain, fault_of, limited
from ..training import (
    Bowl,
    NothingReturned,
    Run,
    exact_bowl,
    guarded,
    listing,
    probing,
    require_function,
    written,
)

NOT_TRIED = (
    "Not tried yet. This lab runs your function, which gives nothing back so far. Finish it and, "
    "in a notebook, run this lab's cell again."
)


def own_model(function: Callable, name: str, inputs: str) -> Callable:
    """The reader's function of these inputs, made to end and to give something back."""
    require_function(function, name, inputs)
    safe = limited(function)
    return lambda *given: written(safe(*given), name)


def own(function: Callable, name: str, shape: tuple[int, ...]) -> Callable:
    """The reader's function of the weights, made safe to run."""
    require_function(function, name)
    return guarded(limited(function), name, shape)


def not_run(start: Array, verdict: str) -> Run:
    return Run(start[None], np.full(1, np.nan), "unfinished", verdict)


def attempt(solve: Callable, start: Array, so_far: Run | None = None) -> Iterator[Run]:
    """The slices of a run. An error becomes its verdict, as in a callback it would not be seen."""
    try:
        work = solve()
        yield from work if isinstance(work, Iterator) else [work]
    except (Exception, Endless) as error:
        words = why_stopped(error)
        if so_far and words != NOT_TRIED:
            so_far = replace(so_far, verdict=f"{so_far.verdict} {explain(error)}")
        yield so_far or not_run(start, words)


def why_stopped(error: BaseException) -> str:
    is_unfinished = isinstance(error, NothingReturned) or fault_of(error) is UNFINISHED
    return NOT_TRIED if is_unfinished else f"Stopped. {explain(error)}"


def blamed(run: Run, steps: int, verdict: str) -> Run:
    """A run on wrong code. No rate will mend that, so it gets no advice."""
    return Run(run.path, run.costs, "diverged" if len(run.path) <= steps else "unfinished", verdict)


def wrong_gradient(gradient: Callable, right: Callable, start: Array, case: str = "") -> str:
    """A verdict, if the reader's gradient is over 1% from the right one."""

    def differs(place: Array) -> bool:
        return abs(gradient(place) - right(place)).max() > 0.01 * abs(right(place)).max()

    # Round numbers may lie on a corner of the cost, or hide a slip, so test beside them.
    beside = start * 1.0137 + 0.0291
    if not differs(beside):
        return ""
    place = start if differs(start) else beside
    return (
        f"Wrong gradient. At {listing(place)}{case} yours is {listing(gradient(place), 3)}, but "
        f"the cost's slopes are {listing(right(place), 3)}. No rate will mend that."
    )


def bowl_of(gradient: Callable, start: Array) -> Bowl | None:
    """The cost's bowl, if it is exactly one."""
    try:
        return exact_bowl(probing(gradient, start.shape), start)
    except Endless:  # the run will meet this too, and say so
        return None
