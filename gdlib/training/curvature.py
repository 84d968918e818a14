"""Find the bottom of a cost from how its gradient changes when the weights are nudged.

A `slope` is the gradient as a function of flat weights. It gives NaN where it fails.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..descent import Array
from .bowl import Bowl, size, tolerance

MOST_MEASURED = 200  # weights; past this, the whole table of curvatures is too dear
MOST_DIRECTIONS = 60  # that are followed instead


def changes(slope: Callable, here: Array, pull: Array, nudges: Array) -> Array:
    """Column j is how fast the gradient, now `pull`, changes as weight j is nudged."""
    rows = [slope(here + nudge) - pull for nudge in np.diag(nudges)]
    return np.transpose(rows) / nudges


@dataclass
class Hessian:
    """A table of curvatures, rescaled so that weights in any units get an equal say."""

    scale: Array
    curvatures: Array
    directions: Array  # a column for each curvature
    flat: Array  # the directions with no curvature to speak of

    @classmethod
    def of_a_bowl(cls, table: Array, blur: float) -> "Hessian | None":
        """None, unless it curves upward or not at all. `blur` is the error in the table."""
        if not np.isfinite(table).all() or (table.diagonal() < 0).any() or not table.any():
            return None
        scale = np.sqrt(np.where(table.diagonal() > 0, table.diagonal(), size(table)))
        curvatures, directions = np.linalg.eigh((table + table.T) / 2 / np.outer(scale, scale))
        if curvatures[0] < -blur * curvatures[-1]:
            return None
        curved = curvatures > blur * curvatures[-1]
        return cls(scale, curvatures[curved], directions[:, curved], directions[:, ~curved])

    def step_to_bottom(self, pull: Array) -> Array:
        along = (pull / self.scale) @ self.directions
        step = -(self.directions @ (along / self.curvatures)) / self.scale
        if self.flat.size:  # of many equal minima, descent goes to the nearest
            level = np.linalg.qr(self.flat / self.scale[:, None])[0]
            step -= level @ (step @ level)
        return step

    def bottom(self, slope: Callable, here: Array, pull: Array, start: Array) -> Array | None:
        """Step to where this bowl has its bottom, until the gradient there agrees."""
        last = np.inf
        for _ in range(12):
            step = self.step_to_bottom(pull)
            if not size(step) < 0.7 * last:
                return None
            here, last = here + step, size(step)
            pull = slope(here)
            if last <= 0.01 * tolerance(start, here):
                # A slope with no curvature to end it means that the bottom is somewhere else.
                unspent = np.abs((pull / self.scale) @ self.flat).max(initial=0)
                rounding = 1e-13 * max(size(self.scale * here), size(self.scale * start) / 100)
                return here if unspent <= rounding else None
        return None


def measure_exact_bowl(slope: Callable, start: Array, *visited: Array) -> Bowl | None:
    """The cost's bowl, if one bowl gives its gradient near, far and at the `visited` places."""
    if start.size > MOST_MEASURED:
        return None
    pull = slope(start)
    away = (1 + size(start)) * np.cos(np.arange(start.size) + 1)
    ahead, behind = slope(start + 3 * away), slope(start - 2 * away)
    if not size(0.4 * ahead + 0.6 * behind - pull) <= 1e-9 * (size(ahead) + size(behind)):
        return None
    # If the curvature is the same everywhere, then the longer the nudge, the less the rounding.
    table = changes(slope, start, pull, np.full(start.size, 2.0**30 * (1 + size(start))))
    hessian = Hessian.of_a_bowl(table, blur=1e-14)
    if hessian is None or size((table - table.T) / np.outer(hessian.scale, hessian.scale)) > 1e-9:
        return None
    bottom = hessian.bottom(slope, start, pull, start)
    if bottom is None:
        return None
    on_the_way = np.linspace(start, bottom, 9)[1:-1]
    for place in start + away / 7, *on_the_way, *visited:
        rounding = 1e-9 * np.abs(table) @ (np.abs(place) + np.abs(bottom) + np.abs(start) / 1000)
        if not (np.abs(slope(place) - table @ (place - bottom)) <= rounding).all():
            return None
    root = np.sqrt(hessian.curvatures / 2)[:, None] * hessian.directions.T * hessian.scale
    return Bowl.from_root(bottom, root)


def step_by_few_directions(slope: Callable, here: Array, pull: Array, near: float) -> Array | None:
    """The step to the bottom by conjugate gradients, or None once it is longer than `near`."""
    step, left = np.zeros_like(here), -pull
    way = left if pull.any() else np.cos(np.arange(here.size))
    for _ in range(MOST_DIRECTIONS):
        nudge = 10 * near / size(way)
        change = (slope(here + nudge * way) - pull) / nudge
        if not way @ change > 0:
            return None
        length = left @ left / (way @ change)
        step, before, left = step + length * way, left, left - length * change
        if size(step) > near:
            return None
        if size(left) <= 1e-9 * size(pull):
            break
        way = left + (left @ left) / (before @ before) * way
    return step
