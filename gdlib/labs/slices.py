"""Work out a descent a little at a time, so that a lab can draw it as it grows."""

from collections.abc import Generator, Iterator
from itertools import islice
from time import perf_counter

import numpy as np

from ..training import Run, Setup, costs_along, examine
from .own_code import not_run

SLICE = 0.006  # seconds of work, which leave time to draw 60 frames a second
PIECE = 0.001  # seconds. A piece of work that is quicker than this is followed by a longer one.


def growing(setup: Setup) -> Generator[Run, None, Run]:
    """Yields the run so far, and returns all of it. None of them has a verdict."""
    steps = setup.each_step()
    path, costs = np.empty((setup.steps + 1, *setup.start.shape)), np.empty(setup.steps + 1)
    piece = [setup.start, *islice(steps, 1)]  # so that a drag shows a step, however slow steps are
    size, done, began = 1, 0, perf_counter()
    while piece:
        new = slice(done, done := done + len(piece))
        path[new] = piece
        costs[new] = costs_along(path[new], setup)
        if perf_counter() - began < PIECE:
            size *= 2
        yield Run(path[:done], costs[:done])
        began = perf_counter()
        piece = list(islice(steps, size))
    return Run(path[:done], costs[:done])


def descent(setup: Setup) -> Iterator[Run]:
    """The run as it grows, and last with `descend`'s verdict."""
    if setup.cost and not np.isfinite(setup.cost(setup.start)):
        yield not_run(setup.start, "Not run. The cost is no number at this start. Move it.")
        return
    run = yield from growing(setup)
    yield examine(setup, run.path, run.costs)
