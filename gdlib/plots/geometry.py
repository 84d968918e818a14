"""The points of sticks, straight lines, regions and contours."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from ..descent import Array
from .drawing import Panel, Point


def sticks(starts: Any, ends: Any) -> Array:
    """Points for a line from each start to its end, with the pen lifted between them."""
    return np.stack([starts, ends, np.full(np.shape(starts), np.nan)], axis=1).reshape(-1, 2)


def mesh(points: Array) -> Array:
    """Points for a line along each row and each column of a square grid."""
    lines = np.vstack([points, points.swapaxes(0, 1)])
    return np.pad(lines, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).reshape(-1, 2)


def clipped(outline: list[Point], side: Any) -> Iterator[tuple[Point, bool]]:
    """The outline of its part where a x + b y + c > 0, and which points are new: on that line."""
    a, b, c = map(float, side)
    for (x0, y0), (x1, y1) in pairwise(outline + outline[:1]):
        here, there = a * x0 + b * y0 + c, a * x1 + b * y1 + c
        if here > 0:
            yield (x0, y0), False
        if (here > 0) != (there > 0):
            share = here / (here - there)
            yield (x0 + share * (x1 - x0), y0 + share * (y1 - y0)), True


def across(panel: Panel, line: Any) -> list[Point]:
    """The points, if any, where the line (a, b, c), a x + b y + c = 0, meets the panel's edge."""
    return [point for point, is_new in clipped(panel.corners, line) if is_new]


def region(panel: Panel, *sides: Any) -> list[Point]:
    """The outline of the part of the panel where a x + b y + c > 0, for every side (a, b, c)."""
    outline = panel.corners
    for side in sides:
        outline = [point for point, _ in clipped(outline, side)]
    return outline


def contour(heights: Array, level: float, limits: Any) -> Array:
    """Loops round the part of a grid that is below `level`, with NaN between loops.

    `limits` has the (low, high) of the columns, then of the rows.
    This is marching squares. matplotlib has it too, but a lab must run where matplotlib is not.
    """
    walled = np.pad(heights, 1, constant_values=np.nan)
    flat, width = walled.ravel(), walled.shape[1]
    firsts = np.arange(walled.size).reshape(walled.shape)[:-1, :-1]
    cells = firsts.reshape(-1, 1) + [0, 1, width + 1, width]
    below = (flat < level)[cells]
    crossed = below.any(axis=1) & ~below.all(axis=1)
    # An edge is (its corner below the level, its corner above). Going round a cell, the contour
    # joins each edge where we step down to the next edge where we step up.
    following = {}
    for corners, is_low in zip(cells[crossed].tolist(), below[crossed].tolist(), strict=True):
        for k in range(4):
            if is_low[k] and not is_low[k - 1]:
                last = next(j for j in range(k, k + 4) if not is_low[(j + 1) % 4])
                following[corners[k], corners[k - 1]] = corners[last % 4], corners[(last + 1) % 4]
    edges = []
    while following:
        edge = next(iter(following))
        while edge in following:
            edges.append(edge)
            edge = following.pop(edge)
        edges += [edge, (0, 0)]
    under, over = np.array(edges, dtype=int).reshape(-1, 2).T
    share = np.nan_to_num((level - flat[under]) / (flat[over] - flat[under]), nan=0.5)
    share[under == over] = np.nan
    here, there = (np.array([corner % width, corner // width]) for corner in (under, over))
    low, high = np.transpose(limits)
    cell = (high - low) / (np.flip(heights.shape) - 1)
    return low + cell * (here + share * (there - here) - 1).T
