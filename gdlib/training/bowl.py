"""A cost whose curvature is the same everywhere, where plain descent has a formula."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..descent import Array
from .formatting import rounded
from .guard import on_flat_weights, quietly
from .minimum import MOST_MEASURED, rescaled_curvatures, size, slanting
from .motion import tolerance
from .slopes import slopes

SHARES = np.r_[0.2:0.9:0.01, 0.9:1:0.002, 1]  # of the limit; a thin valley wants nearly all of it
COUNTS = np.unique(np.geomspace(1, 1e9, 800).round())  # of steps, under 3% apart


@dataclass(frozen=True, eq=False)
class Bowl:
    """Along each of its directions, a plain step multiplies the error by 1 - rate × curvature."""

    bottom: Array
    curvatures: Array  # steepest first
    directions: Array  # a row for each curvature

    @classmethod
    def from_root(cls, bottom: Array, root: Array) -> "Bowl":
        """For the cost |root @ (weights - bottom)|². The root keeps a thin valley's digits."""
        _, sizes, directions = np.linalg.svd(root, full_matrices=False)
        return cls(bottom, 2 * sizes**2, directions)

    @property
    def limit(self) -> float:
        """The largest stable rate: above it, plain descent runs out of this bowl."""
        return float(2 / self.curvatures[0])

    def errors(self, weights: Array) -> Array:
        """How far the weights are from the bottom, along each direction."""
        return self.directions @ (weights.ravel() - self.bottom)

    def distance_after(self, weights: Array, rates: ArrayLike, steps: ArrayLike) -> Array:
        """The most that any weight is out by, for each of many rates or many step counts."""
        factors = 1 - np.reshape(rates, (-1, 1)) * self.curvatures
        errors = self.errors(weights) * factors ** np.reshape(steps, (-1, 1))
        return abs(errors @ self.directions).max(axis=1)

    def steps_needed(self, weights: Array, rate: float, near: float) -> float:
        """About how many plain steps bring every weight within `near`; at most a billion."""
        return COUNTS[1:][self.distance_after(weights, rate, COUNTS[:-1]) > near].max(initial=1)

    def arrives(self, start: Array, rates: ArrayLike, steps: int) -> Array:
        """For each rate, is plain descent safely at the bottom after so many steps?"""
        near = 0.99 * tolerance(start, self.bottom)
        return (self.distance_after(start, rates, steps) <= near) & np.less(rates, self.limit)

    def rate_that_arrives(self, start: Array, steps: int, low: float, high: float) -> float | None:
        """The roundest from `low` to `high`, and of those the quickest; or None."""
        choices = min(self.limit * (1 - 1e-6), high) * SHARES
        if not self.arrives(start, choices, steps).any():
            return None
        for digits in 1, 2, 3:
            rates = np.unique([rounded(rate, digits) for rate in choices])
            rates = rates[(low <= rates) & (rates <= high) & self.arrives(start, rates, steps)]
            if rates.size:
                slowest = abs(1 - np.outer(rates, self.curvatures[[0, -1]])).max(axis=1)
                return float(rates[slowest.argmin()])
        return None


@quietly
def exact_bowl(gradient: Callable, start: Array, *visited: Array) -> Bowl | None:
    """The cost's bowl, if one bowl gives its gradient near, far and at the `visited` places."""
    slope, start = on_flat_weights(gradient, start.shape, start.size), start.ravel()
    away = (1 + size(start)) * slanting(start)
    ahead, behind = slope(start + 3 * away), slope(start - 2 * away)
    bend = size(0.4 * ahead + 0.6 * behind - slope(start))
    if start.size > MOST_MEASURED or not bend < 1e-9 * size([ahead, behind]):
        return None
    # If the curvature is the same everywhere, then the longer the nudge, the less the rounding.
    table = slopes(slope, start, 2.0**30 * size(away))
    if not 0 < size(table) < np.inf:
        return None
    curvatures, directions = rescaled_curvatures(table)
    curved = curvatures > 1e-14 * size(curvatures)
    directions = directions[:, curved] / np.sqrt(curvatures[curved])
    bottom = start
    for _ in range(4):  # the first jump lands there, and the others mend its rounding
        bottom = bottom - directions @ (slope(bottom) @ directions)
    root, scale = directions.T @ table, np.sqrt(abs(table.diagonal()))
    for place in start + away / 7, *np.linspace(start, bottom, 8), *visited:
        rounding = 1e-9 * scale * (scale @ (abs(place) + abs(bottom) + abs(start) / 1000))
        if not (abs(slope(place) - root @ (place - bottom) @ root) <= rounding).all():
            return None
    return Bowl.from_root(bottom, root / np.sqrt(2))
