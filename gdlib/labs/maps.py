"""A map of a cost of two weights, with paths on it."""

from typing import Any

import numpy as np

from ..descent import Array
from ..plots.colours import COST_SCALE, GREY, INK, ORANGE
from ..plots.limits import shades
from ..training.rounding import number
from .axes import Axis
from .ground import contour
from .marks import Mark, Marks, Note, Panel, Shape, key, sticks


def cost_map(names: Any, points: Array, heights: Array, stars: Any) -> Panel:
    """`heights` are the costs at a grid of `points`. The origin is marked by its two axes."""
    low, high = points[0, 0], points[-1, -1]
    x, y = (Axis(*ends) for ends in zip(names, low, high, strict=True))
    panel = Panel("cost map", x, y, is_map=True)
    if np.isnan(heights).any():
        panel.fixed.append(Mark(Shape.AREA, panel.corners, GREY, 0, "no cost here", opacity=0.5))
    if not np.isnan(heights).all():
        places = shades(heights).clip(max=2 * len(COST_SCALE))
        for k in reversed(range(len(COST_SCALE))):
            level = k + 1 if k + 1 < len(COST_SCALE) else np.inf
            loops = low + contour(places, min(level, 99)) * (high - low) / (len(heights) - 1)
            panel.fixed.append(Mark(Shape.AREA, loops, COST_SCALE[k], 0.7))
        panel.fixed.append(key("cost, low to high", Shape.SCALE))
    zeros = sticks([[x.low, 0], [0, y.low]], [[x.high, 0], [0, y.high]])
    panel.fixed.append(Mark(Shape.LINE, zeros, INK, 1, opacity=0.3))
    if panel.holds([0, 0]).all():
        panel.fixed.append(Mark(Shape.SQUARES, [0, 0], GREY, 6, "origin", rim=True))
    if len(stars):
        panel.fixed.append(Mark(Shape.STARS, stars, INK, 24, "minimum"))
    return panel


def trail(points: Array, colour: str = ORANGE, shape: Shape = Shape.DOTS) -> Marks:
    """A path, with a dot for each early step and a large one where it is now."""
    return [
        Mark(Shape.LINE, points, colour, 2, rim=True, traced=True),
        Mark(shape, points[1:25], colour, 5),
        Mark(shape, points[-1], colour, 9, rim=True),
    ]


def start_dot(point: Any) -> Marks:
    return [Mark(Shape.DOTS, point, INK, 11, rim=True)]


def path_on(panel: Panel, path: Array, stars: Any) -> Marks:
    """One path on a map, with a note when it cannot be seen."""
    marks = trail(path) + start_dot(path[0])
    if not panel.holds(path[-1]).all():
        marks.append(Note("left the picture", 0.14))
    elif len(path) > 1 and np.ptp(panel.place(path), axis=0).max() < 0.025:
        marks.append(Note("too short to see", 0.14))
    if isinstance(marks[-1], Note) and len(stars):
        distance = np.abs(path[-1] - np.asarray(stars)).max(axis=1).min()
        marks.append(Note(f"{number(distance, 2)} from the minimum", 0.04))
    return marks
