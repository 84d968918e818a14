"""A linear model as a lab runs it: with the MSE, or with the reader's cost, gradient or loop."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from inspect import signature
from typing import Any

import numpy as np

from ..descent import Array, has_run_away
from ..models import with_ones
from ..running import LINES, Endless, limited
from ..training import (
    MSE,
    Bowl,
    Run,
    Setup,
    costs_along,
    examine,
    guarded,
    minimum_of,
    probing,
    require_function,
    takes,
    written,
)
from ..training.slopes import slopes
from .own_code import blamed, bowl_of, not_run, wrong_gradient
from .slices import descent, growing

WHOLE_PATH = "It must return a list of weights: the start, and then one for each step."


def in_units(mse: MSE, rows: Any = slice(None)) -> tuple[Array, Array]:
    table = (mse.summary.data.rows(rows) - mse.centre) / mse.scale
    return table[:, :-1], table[:, -1]


def takes_data(function: Callable, name: str) -> bool:
    """Is it function(weights, x, y), rather than function(weights)?"""
    if not takes(function, 1):
        require_function(function, name, "weights, x, y")
        return True
    return {"x", "y"} <= {name.lower() for name in signature(function).parameters}


class Linear:
    """The cost and gradient in one set of units, with any minimum and, if it is one, the bowl."""

    def __init__(self, mse: MSE, cost: Any = None, gradient: Any = None, loop: Any = None) -> None:
        self.mse, self.own_cost, self.loop = mse, cost, loop
        self.cost: Callable = mse.cost
        self.right_gradient: Callable = mse.gradient
        self.bowl: Bowl | None = mse.bowl
        self.stars = mse.bowl.bottom[None]
        if cost:
            self.use_cost(self.on_the_data(cost, "cost", ()))
        self.gradient = self.right_gradient
        if gradient:
            self.gradient = self.on_the_data(gradient, "gradient", mse.bowl.bottom.shape)

    @cached_property
    def data(self) -> tuple[Array, Array]:
        """As the reader's functions get it: x is flat, or a matrix that ends in ones."""
        X, y = in_units(self.mse)
        return X[:, 0] if X.shape[1] == 1 else with_ones(X), y

    def on_the_data(self, function: Callable, name: str, shape: tuple[int, ...]) -> Callable:
        x, y = self.data
        watched = limited(function, LINES + 10 * x.size)
        if not takes_data(function, name):
            return guarded(watched, name, shape)
        return guarded(lambda weights: watched(weights, x.copy(), y.copy()), name, shape)

    def use_cost(self, cost: Callable) -> None:
        # These moves change the predictions equally, so any cost is fairly round along them.
        spread = self.mse.summary.spread[-1] / self.mse.scale[-1] or 1
        moves = spread * np.linalg.inv(self.mse.root).T
        far = abs(moves).max(axis=0)  # what is a long way, for each weight
        self.cost, self.bowl, self.stars = cost, None, self.stars[:0]

        def by_nudges(share: float, weights: Array) -> Array:
            return slopes(cost, weights, share * far * (1 + abs(weights / far).max()))

        with suppress(Endless):  # the run will meet this too, and say so
            best = minimum_of(probing(cost, ()), self.mse.bowl.bottom, moves, reach=100)
            if best is not None:
                self.stars, self.bowl = best[None], bowl_of(partial(by_nudges, 1), best)
        # In a bowl a long nudge is exact, and has less rounding.
        self.right_gradient = partial(by_nudges, 1 if self.bowl else 1e-7)

    def setup(self, start: Array, rate: float, steps: int) -> Setup:
        at_once = None if self.own_cost else self.cost
        return Setup(
            self.gradient, start, rate, steps, cost=self.cost, bowl=self.bowl, path_costs=at_once
        )

    def solve(self, setup: Setup) -> Iterator[Run]:
        is_own = self.gradient is not self.right_gradient
        if self.loop:
            yield from self.by_loop(setup)
        elif is_own and (fault := wrong_gradient(self.gradient, self.right_gradient, setup.start)):
            run = yield from growing(setup)
            yield blamed(run, setup.steps, fault)
        else:
            yield from descent(setup)

    def by_loop(self, setup: Setup) -> Iterator[Run]:
        """The reader's loop cannot be paused, so it is asked for longer and longer runs."""
        (x, y), start, steps = self.data, setup.start, 4
        loop = limited(self.loop, LINES + setup.steps * (50 + 10 * x.size))
        while True:
            steps = min(2 * steps, setup.steps)
            whole = as_path(loop(start.copy(), x.copy(), y.copy(), setup.learning_rate, steps))
            if whole.shape[1:] != start.shape or not len(whole) or has_run_away(whole[0]):
                yield not_run(start, f"Wrong loop. {WHOLE_PATH}")
                return
            path = whole[: next((k for k, row in enumerate(whole) if has_run_away(row)), None)]
            run = Run(path, costs_along(path, setup))
            if steps == setup.steps:
                break
            yield run
        fault = wrong_step(path, setup)
        if not fault and (len(whole) != steps + 1 or (path[0] != start).any()):
            fault = WHOLE_PATH
        yield blamed(run, len(whole) - 1, f"Wrong loop. {fault}") if fault else examine(setup, path)


def as_path(result: Any) -> Array:
    written(result, "loop")
    with suppress(ValueError):  # its rows differ in length
        return np.array(result, dtype=float)
    return np.empty(0)


def wrong_step(path: Array, setup: Setup) -> str:
    """Check some steps, each from where the loop stood, so that rounding cannot pile up."""
    for k in np.unique(np.geomspace(1, len(path), 30).astype(int) - 1)[:-1]:
        move = -setup.learning_rate * setup.gradient(path[k])
        slack = 1e-4 * abs(move).max() + 1e-9 * abs(path[k]).max()
        if abs(path[k] + move - path[k + 1]).max() > slack:
            return f"Its step {k + 1:,} is not minus the rate times the gradient."
    return ""
