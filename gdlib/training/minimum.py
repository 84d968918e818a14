"""Find a minimum, and make sure that it is one. Weights are flat, and a failed gradient is NaN."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..descent import Array
from .guard import quietly
from .slopes import slopes

MOST_MEASURED = 200  # weights; past this, a whole table of curvatures is too dear


def size(weights: ArrayLike) -> float:
    """The largest of the weights, whatever its sign."""
    return float(np.abs(weights).max())


def slanting(like: Array) -> Array:
    """A fixed direction that moves every weight, each by a different amount."""
    return np.cos(np.arange(like.size) ** 2 + 1)


@quietly
def minimum_of(cost: Callable, start: Array, moves: Array, reach: float) -> Array | None:
    """A minimum from the cost alone. It lies within `reach` times each row of `moves`."""
    found = []
    for nudge in 1e-4, 1e-9:  # a long nudge rises above rounding, and a short one follows a crease
        gradient = partial(slopes, lambda place: cost(start + place @ moves), nudge=nudge)
        place = find_minimum(gradient, np.zeros(len(moves)), reach, or_flat=True)
        found += [] if place is None else [start + place @ moves]
    return min(found, key=cost, default=None)


def find_minimum(gradient: Callable, start: Array, reach: float, or_flat: bool) -> Array | None:
    """A minimum within `reach` of `start`: a place that searches from both sides come back to.

    A place where some weight makes no difference, as in a dead unit, counts only `or_flat`.
    """
    nudge, newton = reach / 100, np.positive
    ignored = np.zeros(start.size, bool)
    if start.size <= MOST_MEASURED:
        table = np.nan_to_num(slopes(gradient, start, nudge), posinf=0, neginf=0)
        ignored = (table.diagonal() == 0) & (gradient(start) == 0)
        if table.diagonal().all():
            curvatures, directions = rescaled_curvatures(table)
            newton = (directions / np.maximum(abs(curvatures), 1e-6) @ directions.T).dot
    found = search(gradient, start, reach, 1e-8 * size(start) + 1e-9 * reach, newton)
    if found is None:
        return None
    aside = nudge * slanting(start)
    pulls = np.array([gradient(found + aside), gradient(found - aside)])
    if not or_flat and (ignored | ~pulls.any(axis=0)).any():
        return None
    if size(gradient(found + aside / 10)) > 5 * size(pulls):  # a bottomless pit, such as log |x|
        return None
    returns = (search(gradient, found + way, 20 * nudge, nudge / 1000) for way in (aside, -aside))
    return found if all(place is not None for place in returns) else None


def rescaled_curvatures(table: Array) -> tuple[Array, Array]:
    """Eigenvalues and columns of directions, with weights in any units given an equal say."""
    scale = np.sqrt(np.where(table.diagonal(), abs(table.diagonal()), size(table)))
    curvatures, directions = np.linalg.eigh((table + table.T) / 2 / np.outer(scale, scale))
    return curvatures, directions / scale[:, None]


def search(
    gradient: Callable, start: Array, reach: float, near: float, first: Callable = np.positive
) -> Array | None:
    """Go downhill by BFGS until the steps are shorter than `near`; None if that is out of reach.

    BFGS learns to turn a gradient into the step to the bottom, beginning from the guess `first`.
    """
    place, pull, lengths = start, gradient(start), [0.0]
    moves = lessons = np.empty((0, start.size))

    def step_for(pull: Array) -> Array:
        return first(pull) + (moves @ pull) @ lessons + (lessons @ pull) @ moves

    for _ in range(min(100, 5 + 300_000 // start.size)):  # each turn keeps two rows of weights
        way = -step_for(pull)
        if not way @ pull < 0:  # level, or as near as rounding allows
            return place if np.isfinite(pull).all() else None
        if not len(moves):  # the first guess may be on any scale
            way *= np.clip(size(way), near, reach / 2) / size(way)
        move, new_pull = far_enough(gradient, place, way, way @ pull, reach)
        place, change, pull = place + move, new_pull - pull, new_pull
        lengths.append(size(move))
        if size(place - start) > reach:
            return None
        if len(lengths) > 3 and max(lengths[-3:]) < near:
            break
        if (bend := move @ change) > 0:
            guess = step_for(change)
            lesson = ((1 + guess @ change / bend) / 2 * move - guess) / bend
            moves, lessons = np.vstack([moves, move]), np.vstack([lessons, lesson])
    return place if max(lengths[-3:]) < 1000 * near else None  # a float32 gradient is that rough


def far_enough(
    gradient: Callable, place: Array, way: Array, slope: float, reach: float
) -> tuple[Array, Array]:
    """A move along `way` to where the slope has eased, and the gradient there.

    It may cross a crease, such as the MAE's, which lets BFGS follow one (Lewis and Overton, 2013).
    """
    short, long, length = 0.0, np.inf, min(1, reach / size(way))
    for _ in range(50):
        pull = gradient(place + length * way)
        there = way @ pull
        is_lower = there < -0.01 * slope or there * (length - short) < -0.9 * slope * short
        if is_lower and (there > 0.9 * slope or length * size(way) > 2 * reach):
            break
        short, long = (length, long) if is_lower else (short, length)
        length = min((short + long) / 2, 4 * length)
    return length * way, pull
