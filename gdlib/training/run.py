"""Gradient descent: the one loop that every lesson and lab runs on."""

from collections.abc import Callable
from dataclasses import dataclass
from textwrap import fill
from typing import Any

import numpy as np

from ..descent import Update, plain, walk
from .inputs import Array, require_rate, starting_weights, step_count
from .rounding import listing
from .terrain import survey
from .verdicts import judge


@dataclass(frozen=True, eq=False)
class Run:
    """Where a descent went. Row 0 of `path` and `costs` is the start."""

    path: Array
    costs: Array | None
    status: str  # "converged", "unfinished" or "diverged"
    verdict: str

    @property
    def weights(self) -> Array:
        """Where it ended, shaped like the start."""
        return self.path[-1].copy()

    def __repr__(self) -> str:
        ending = f"Weights at step {len(self.path) - 1:,}: {listing(self.weights)}"
        return f"{fill(self.verdict, 88)}\n{ending}"


@np.errstate(all="ignore")  # overflow is a result here, and the verdict reports it
def descend(
    gradient: Callable,
    start: Any,
    *,
    learning_rate: float,
    steps: int = 1000,
    cost: Callable | None = None,
    update: Update | None = None,
) -> Run:
    """Walk downhill from `start`, and say how it went.

    `gradient` and `cost` are functions of the weights. `update` is the step rule.
    """
    start = starting_weights(start)
    require_rate(learning_rate)
    steps = step_count(steps, start.size)
    gradient, update = shaped(gradient, start.shape), update or plain
    path = walk(gradient, start, learning_rate, steps, update)
    costs = None
    if cost is not None:
        costs = finite_costs(cost, path)
        path = path[: len(costs)]
    terrain = survey(gradient, cost, path)
    return Run(path, costs, *judge(path, terrain, learning_rate, steps, update is plain))


def on_a_copy(function: Callable, weights: Array, shape: tuple[int, ...]) -> Any:
    """The reader's function may change its argument, or overflow where NumPy would give inf."""
    try:
        return function(weights.copy())
    except OverflowError:
        return np.full(shape, np.inf)


def shaped(gradient: Callable, shape: tuple[int, ...]) -> Callable:
    """The same gradient, made to return an array like the weights or to say why it cannot."""
    if not callable(gradient):
        raise ValueError("The gradient must be a function. Pass its name, without brackets.")

    def checked(weights: Array) -> Array:
        result = on_a_copy(gradient, weights, shape)
        if result is None or result is ...:
            raise ValueError("The gradient function gave nothing back. End it with a return.")
        result = np.array(result, dtype=float)
        if result.shape != shape:
            raise ValueError(
                f"The gradient has shape {result.shape}, but the start has shape {shape}. "
                "Return one number for each weight."
            )
        return result

    return checked


def finite_costs(cost: Callable, path: Array) -> Array:
    """The cost at each step, up to the first that is not a finite number."""
    costs = []
    for weights in path:
        value = on_a_copy(cost, weights, ())
        if value is None or np.size(value) != 1:
            raise ValueError("The cost function must return one number. Is a mean missing?")
        if not np.isfinite(value):
            break
        costs.append(value)
    if not costs:
        raise ValueError("The cost at the start is not a finite number. Start elsewhere.")
    return np.ravel(costs).astype(float)
