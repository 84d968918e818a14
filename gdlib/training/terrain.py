"""The lie of the land where a run ended: what a verdict is based on."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from .inputs import Array

NUDGE = 1e-4
MOST_MEASURED = 200  # curvature costs two gradients a weight; past this, use the main directions


@dataclass
class Bowl:
    """The quadratic that fits the cost near some point."""

    bottom: Array
    curvatures: Array
    directions: Array  # a row for each curvature
    exact: bool  # does the cost have this shape everywhere?
    blur: float = 1e-9  # how far the curvatures may be out, as a fraction of the steepest

    @property
    def limit(self) -> float:
        """The learning rate above which plain descent runs out of this bowl."""
        return float(2 / self.curvatures.max())


# Where there is no bowl, the terrain is one of the words that `survey` returns.
Terrain = Bowl | str


def survey(gradient: Callable, cost: Callable | None, path: Array) -> Terrain:
    """Feel round the end of a path with the gradient."""
    start, end = path[0].ravel(), path[-1].ravel()

    def slope(weights: Array) -> Array:
        # The run never went to these places, so a failure there is not the reader's problem.
        with suppress(ArithmeticError, ValueError, StopIteration):
            return gradient(weights.reshape(path.shape[1:])[()]).ravel()
        return np.full(start.size, np.nan)

    first = slope(start)
    if len(path) == 1 and not np.isfinite(first).all():
        raise ValueError(
            "The gradient at the start is not a finite number. Look for missing values, a "
            "division by zero or a log of zero, or start elsewhere."
        )
    if not all(agree(first, slope(start)) for _ in range(4)):
        return "noisy"
    exact = is_straight(slope, start, end)
    if not exact and falls_forever(slope, end):
        return "endless"
    here = start if exact and np.abs(end).max() > 1e6 * size(start) else end
    bowl = measure(slope, here, exact)
    if cost is not None and isinstance(bowl, Bowl) and arrived(path, bowl)[-1]:
        return "mismatch" if still_slopes(cost, path) else bowl
    return bowl


def size(weights: Array) -> float:
    return float(np.abs(weights).max()) or 1.0


def agree(a: Array, b: Array) -> bool:
    return bool(np.abs(a - b).max() <= 1e-9 * np.abs(a).max() + 1e-14)


def is_straight(slope: Callable, start: Array, end: Array) -> bool:
    """Does the gradient change at a steady rate, near the run and far from it?"""
    away = (1 + size(start)) * np.cos(np.arange(start.size) + 1)
    pairs = [(start + 3 * away, start - 2 * away), (start + away / 7, end)]
    slopes = [(slope(a), slope(b), slope(0.3 * a + 0.7 * b)) for a, b in pairs]
    return all(
        agree(np.array([a, b, mix]), np.array([a, b, 0.3 * a + 0.7 * b])) for a, b, mix in slopes
    )


def falls_forever(slope: Callable, end: Array) -> bool:
    """Does scaling up all the weights lead down, without end, to level ground?"""
    downhill = all(end @ slope(end * 2**k) <= 0 for k in range(20))
    return downhill and bool(end.any()) and not slope(end * 2**30).any()


def measure(slope: Callable, here: Array, exact: bool) -> Terrain:
    """Curvature is how fast the gradient changes, so nudge the weights and watch it."""
    pull = slope(here)
    nudge = (1 + size(here)) if exact else NUDGE * max(size(here), NUDGE)
    nudged, changes = list[Array](), list[Array]()
    way: Array = pull if pull.any() else np.ones(here.size)
    for j in range(here.size if here.size <= MOST_MEASURED else 40):
        if here.size <= MOST_MEASURED:
            way = np.eye(1, here.size, j)[0]
        else:  # follow where the gradient turns, at right angles to the ways already tried
            way = np.linalg.qr(np.array([*nudged, way]).T)[0][:, -1]
        nudged.append(way)
        way = (slope(here + nudge * way) - slope(here - nudge * way)) / (2 * nudge)
        changes.append(way)
    hessian = np.array(changes) @ np.array(nudged).T
    if not np.isfinite(hessian).all() or not np.isfinite(pull).all():
        return "unknown"
    curvatures, turns = np.linalg.eigh((hessian + hessian.T) / 2)
    directions = turns.T @ np.array(nudged)
    flat = np.abs(curvatures) <= (1e-14 if exact else 1e-9) * np.abs(curvatures).max()
    along = directions @ pull
    if flat.all():
        return "unknown" if pull.any() else "level"
    if (curvatures[~flat] < 0).any():
        if np.abs(pull).max() <= 1e-9 * np.abs(curvatures).max() * size(here):
            return "hilltop"
        return "dome" if exact else "unknown"
    if (np.abs(along[flat]) > 1e-13 * curvatures.max() * size(here)).any():
        return "unknown"  # a slope with no curvature to end it
    bottom = here - (along[~flat] / curvatures[~flat]) @ directions[~flat]
    far = np.abs(bottom - here).max() > 1e-6 * size(here)
    if far and not exact and not np.abs(slope(bottom)).max() < np.abs(pull).max() / 5:
        return "unknown"  # the ground is not level where this bowl has its bottom
    return Bowl(bottom, curvatures[~flat], directions[~flat], exact)


def tolerance(path: Array, bowl: Bowl) -> float:
    """Six digits of the largest weight; or, for a minimum near zero, of 1% of the start."""
    return 1e-6 * max(np.abs(bowl.bottom).max(), 0.01 * min(np.abs(path[0]).max(), 1))


def distances(path: Array, bowl: Bowl) -> Array:
    """For each step, the most that any weight is out by."""
    return np.abs(path.reshape(len(path), -1) - bowl.bottom).max(axis=1)


def arrived(path: Array, bowl: Bowl) -> Array:
    return distances(path, bowl) <= tolerance(path, bowl)


def still_slopes(cost: Callable, path: Array) -> bool:
    """Can a nudge lower the cost at the end, where the gradient says that it cannot?"""
    end = path[-1]
    nudge = 1e-3 * max(size(end), 0.01 * min(size(path[0]), 1))
    for j in range(min(end.size, MOST_MEASURED)):
        way = nudge * np.eye(1, end.size, j).reshape(end.shape)
        with suppress(ArithmeticError, ValueError):
            here = cost(end.copy())
            if min(cost(end + way), cost(end - way)) < here - 1e-9 * abs(here):
                return True
    return False
