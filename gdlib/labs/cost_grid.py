"""A cost of the reader's own, of one weight or two, on a grid that lies between some ends."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..descent import Array, Update
from ..plots import grid
from ..running import Endless, limited
from ..training import (
    Run,
    Setup,
    guarded_update,
    minimum_of,
    numbers,
    probing,
    quietly,
    starting_weights,
)
from .controls import values_of, weight_slider
from .own_code import bowl_of
from .slices import descent

MOST_MINIMA = 30


@quietly
def costs_at(cost: Callable, points: Array) -> Array:
    """The cost at each point (the last axis holds the weights), or NaN where it has none."""
    try:
        costs = np.array([*map(probing(cost, ()), points.reshape(-1, points.shape[-1]))])
    except Endless:  # the run will meet this too, and say so
        return np.full(points.shape[:-1], np.nan)
    return np.where(np.isfinite(costs), costs, np.nan).reshape(points.shape[:-1])


class CostGrid:
    """The reader's safe `cost` and `gradient`, a slider for each weight, and the minima.

    `shape` is () for one weight, which their code gets as a plain number, or else (2,).
    """

    @quietly  # the cost may have a pole or a hole
    def __init__(
        self, cost: Callable, gradient: Callable, start: Any, between: Any, shape: tuple
    ) -> None:
        self.cost, self.gradient, self.shape = cost, gradient, shape
        self.first, self.limits = place_of_start(start, between, shape)
        names = ["starting a", "starting b"] if shape else ["starting x"]
        self.sliders = list(map(weight_slider, names, self.first, self.limits))
        self.points = grid(self.limits, 101 if shape else 601)
        self.costs = costs_at(self.height, self.points)
        self.stars = minima(self.height, self.points, self.costs)
        self.limit = getattr(bowl_of(gradient, self.first.reshape(shape)), "limit", None)

    def height(self, point: Array) -> Array:
        return self.cost(point.reshape(self.shape)[()])

    def rule(self, update: Any) -> Update:
        return guarded_update(limited(update), self.shape)

    def descent(self, rate: float, steps: int, rule: Update) -> Iterator[Run]:
        start = values_of(self.sliders).reshape(self.shape)[()]
        return descent(Setup(self.gradient, start, rate, steps, rule, self.cost))


def inside(point: Array, limits: Array) -> np.bool:
    return ((limits[:, 0] <= point) & (point <= limits[:, 1])).all()


def place_of_start(start: Any, between: Any, shape: tuple) -> tuple[Array, Array]:
    """The start, flat, and a (low, high) for each of its weights."""
    first, ends = starting_weights(start), numbers(between, "between").astype(float)
    if first.shape != shape or ends.shape != (*shape, 2) or not np.isfinite(ends).all():
        example = "start=[1, 1], between=((-2, 2), (0, 3))" if shape else "start=1, between=(-2, 2)"
        raise ValueError(f"The start or between has the wrong form. Write them as in {example}.")
    limits = ends.reshape(-1, 2)
    if not inside(first, limits) or not np.diff(limits).all():
        raise ValueError(f"The start, {start}, must lie inside between={between}. Widen that.")
    return first.ravel(), limits


def minima(cost: Callable, points: Array, costs: Array) -> Array:
    """The minima on a grid, lowest first. Each place that is below its neighbours is tried."""
    width = costs.ndim
    around = sliding_window_view(np.pad(costs, 1, "edge"), [3] * width).reshape(*costs.shape, -1)
    dips = (costs == around.min(axis=-1)) & (costs < np.median(around, axis=-1))
    limits = points.reshape(-1, width)[[0, -1]].T
    cell, found = np.ptp(limits, axis=1) / (len(costs) - 1), np.empty((0, width))
    for guess in points[dips][costs[dips].argsort()][:MOST_MINIMA]:
        best = minimum_of(probing(cost, ()), guess, np.diag(cell), reach=5)
        if best is not None and inside(best, limits) and (abs(best - found) > cell).any(1).all():
            found = np.vstack([found, best])
    return found
