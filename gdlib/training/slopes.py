"""Measure slopes by nudging the weights."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..descent import Array

SHARES = np.array([-1, -(0.5**1.5), 0.5**1.5, 1])  # of a nudge; uneven, so rounding cannot line up


class Slope(NamedTuple):
    value: float
    doubt: float  # how far off the value might be; infinite if nothing could be measured


def slopes(function: Callable, at: Array, nudge: Any) -> Array:
    """Row j is how fast `function` changes with weight j. `nudge` may differ for each weight.

    The slopes of a cost are its gradient, and the slopes of a gradient are its curvatures.
    """
    ways = np.eye(len(at)) * nudge
    return np.array([(function(at + way) - function(at - way)) / (2 * way.sum()) for way in ways])


def slope_along(cost: Callable, at: Array, way: Array, length: float = 1) -> Slope:
    """The slope of cost(at + t × way) at t = 0, from nudges of up to `length` on each side."""
    here, nudges = cost(at), length * SHARES
    rises = np.array([cost(at + t * way) for t in nudges]) - here
    far_left, left, right, far_right = rises / nudges
    wide, narrow = (far_left + far_right) / 2, (left + right) / 2
    # On a smooth cost the slopes to the left and right close in as the nudge shrinks.
    corner = (right - left) - (far_right - far_left) * SHARES[2]
    rounding = np.spacing(abs(here) + abs(rises).max()) / nudges[2]
    doubt = 4 * (abs(wide - narrow) + abs(corner)) + rounding
    # Unless the five costs lie close to a parabola, even the doubt is a guess.
    return Slope(narrow, doubt if doubt * length < abs(rises).max() / 4 else np.inf)


def best_slope(cost: Callable, at: Array, way: Array) -> Slope:
    """The surest such slope: a long nudge feels the curve, and a short one is lost in rounding.

    It stops at a doubt of five digits of the slope.
    """
    found = []
    for power in sorted(range(-13, 1), key=lambda power: abs(power + 5)):
        found.append(slope := slope_along(cost, at, way, 10.0**power))
        if slope.doubt < 1e-5 * abs(slope.value):
            return slope
    return min(found, key=lambda slope: slope.doubt)
