"""Measure a cost's slopes by nudging the weights, and say how far each can be trusted."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..models import Array

Height = Callable[[Array], float]  # a cost that gives NaN wherever it fails
TOLERANCE = 1e-5  # slopes that agree to five digits are the same
SHARP = 7e-3  # a slope measured this well would show up a mistake of 1%
ROUNDING = np.finfo(float).eps
NUDGES = np.array([-1, -(0.5**1.5), 0.5**1.5, 1])  # uneven, so that rounding cannot line up


class Slope(NamedTuple):
    value: float
    doubt: float  # how far off the value might be
    flat: bool  # the cost did not change at all


def shares(w: Array) -> Array:
    """A number from 0.1 to 0.3 for each weight, all different."""
    return 0.1 + 0.2 * (np.arange(1, w.size + 1) * 0.618 % 1).reshape(w.shape)


def nearby(cost: Height, at: Array) -> list[Array]:
    """A point on each side of `at`, close enough that the cost at most about doubles."""
    here, points = cost(at), []
    for move in np.copysign(np.maximum(abs(at), 1), at), np.where(at == 0, -1, -at):
        for shrink in 0.1 ** np.arange(9):
            w = np.asarray(at + shrink * shares(at) * move)
            if (rise := abs(cost(w) - here)) <= abs(here) + 1:
                break
        if np.isfinite(rise):
            points.append(w)
    return points


def difference(cost: Height, w: Array, here: float, j: int, h: float) -> Slope:
    """The slope along weight j, from nudges of up to h on each side."""
    unit = (np.arange(w.size) == j).reshape(w.shape)
    x = (w.flat[j] + h * NUDGES) - w.flat[j]  # the nudges as they are after rounding
    rises = np.array([cost(w + nudge * unit) for nudge in x]) - here
    far_left, left, right, far_right = rises / x
    wide, narrow = (far_left + far_right) / 2, (left + right) / 2
    # On a smooth cost the slopes to the left and right close in as the nudge shrinks.
    corner = (right - left) - (far_right - far_left) * NUDGES[2]
    rounding = ROUNDING * (abs(here) + abs(rises).max()) / x[2]
    doubt = 4 * (abs(wide - narrow) + abs(corner)) + rounding
    # Unless the five costs lie close to a parabola, even the doubt is a guess.
    return Slope(narrow, doubt if doubt * h < abs(rises).max() / 4 else np.inf, not rises.any())


def partial(cost: Height, w: Array, here: float, j: int, enough: float) -> Slope:
    """The best such slope: a long nudge feels the curve, and a short one is lost in rounding."""
    scale, found = np.log10(abs(w.flat[j]) or 1), []
    powers = np.arange(scale - 13, max(scale, 0) + 1)
    for power in sorted(powers, key=lambda power: abs(power - max(scale, -1) + 5)):
        found.append(slope := difference(cost, w, here, j, 10**power))
        if slope.doubt < TOLERANCE * max(abs(slope.value), enough):
            return slope
    best = min(found, key=lambda slope: (slope.doubt > SHARP * abs(slope.value), slope.doubt))
    for power in powers[-1] + np.arange(1, 9):  # a very gentle slope needs longer nudges still
        slope = difference(cost, w, here, j, 10**power)
        if slope.doubt > best.doubt:
            break
        best = slope
    if best.doubt < np.inf:
        return best
    # Nothing measurable. If an ordinary nudge leaves the cost as it was, the slope is near 0.
    flat = found[0].flat
    return Slope(0, 1e-7 * max(abs(here), 1) if flat else np.inf, flat)


def is_jagged(cost: Height, w: Array) -> bool:
    """Over a short stretch, a smooth cost matches a polynomial to many digits."""
    along = np.linspace(-1, 1, 16)
    heights = np.array([cost(w * (1 + t / 50)) for t in along])
    if not np.isfinite(heights).all():
        return True
    smooth = np.polyval(np.polyfit(along, heights, 8), along)
    return abs(heights - smooth).max() > 1e-9 * np.ptp(heights) + 1e3 * ROUNDING * abs(heights[0])


def rough_slopes(cost: Height, w: Array) -> Array:
    """The slopes of smooth curves through a jagged cost, and under them, their doubts."""
    reach = np.maximum(abs(w.ravel()), abs(w).mean() / 10 or 1) / 10
    directions = [*np.diag(reach), w.ravel() / 10]  # the last only helps to find the jitter
    along = np.linspace(-1, 1, 24)
    heights = np.array([[cost(w + t * d.reshape(w.shape)) for d in directions] for t in along])
    if not np.isfinite(heights).all() or not np.ptp(heights):
        return np.array([0 * reach, np.inf * reach])
    curves = np.polyfit(along, heights, 4)
    jitter = abs(heights - np.vander(along, 5) @ curves).max()
    return np.array([curves[-2, :-1] / reach, 6 * jitter / reach])


def has_corner(cost: Height, w: Array, j: int) -> bool:
    """At a corner, the slopes to the left and right stay apart however short the nudge."""
    unit, here = (np.arange(w.size) == j).reshape(w.shape), cost(w)
    h = max(abs(w.flat[j]), 1) * np.array([1e-5, 1e-6, 1e-7])
    gaps = abs(np.array([cost(w + n * unit) - 2 * here + cost(w - n * unit) for n in h])) / h
    return bool(gaps.min() > 0.8 * gaps.max() and gaps.min() > 100 * ROUNDING * abs(here) / h[-1])
