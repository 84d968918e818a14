"""A map of a cost of two weights, with paths on it."""

from typing import Any

import numpy as np

from ..descent import Array
from .axes import Axis
from .colours import COST_SCALE, GREY, INK, ORANGE
from .drawing import (
    Mark,
    Marks,
    Note,
    Panel,
    Shape,
    area_inside,
    dots_at,
    key,
    line_through,
    stars_at,
)
from .geometry import contour


def shades(costs: Array) -> Array:
    """Each cost's place on the colour scale: shade k runs from k to k + 1. No cost gives NaN."""
    # The very lowest and highest are left out, or a pit or a pole would take the whole scale.
    low, high = np.nanquantile(costs, [0.002, 0.98])
    rise = ((costs - low) / (high - low or 1)).clip(0, 1)
    # Steep walls would leave one shade for the whole valley, so bend the scale until half of
    # the map is in its lower half. A plateau is left alone, and looks as flat as it is.
    power = np.clip(-np.log2(np.nanmedian(rise) + 1e-9), 1, 3)
    return (len(COST_SCALE) - 0.01) * rise ** (1 / power)


def bands(costs: Array, limits: Any) -> list[Mark]:
    """An area for each shade of a grid of costs, the highest first."""
    places = shades(costs)
    areas = enumerate(COST_SCALE, 1)
    return [area_inside(contour(places, k, limits), colour, 0.7) for k, colour in areas][::-1]


def cost_map(names: Any, limits: Any, costs: Array, stars: Any, title: str = "cost map") -> Panel:
    """`costs` are those of `grid(limits)`, and NaN where there is none."""
    x, y = Axis(names[0], *limits[0]), Axis(names[1], *limits[1])
    panel = Panel(title, x, y, is_map=True)
    if np.isnan(costs).any():
        panel.fixed.append(area_inside(panel.corners, GREY, 0, "no cost here", opacity=0.5))
    if not np.isnan(costs).all():
        panel.fixed += [*bands(costs, limits), key("cost, low to high", Shape.SCALE)]
    if panel.holds([0, 0]):
        panel.fixed.append(Mark(Shape.SQUARES, [0, 0], GREY, 6, "origin", rim=True))
    if len(stars):
        panel.fixed.append(stars_at(stars, INK, 27, "minimum"))
    return panel


def trail(
    panel: Panel, points: Array, colour: str = ORANGE, size: float = 1, rim: bool = True
) -> Marks:
    """A path with a dot for each step, while there is room, and a large one where it is now."""
    strides = abs(np.diff(panel.place(points[:150]), axis=0)).max(axis=1)
    return [
        line_through(points, colour, 2 * size, rim=rim, traced=True),
        dots_at(points[1:150][strides > 0.015][:60], colour, 3 + 2 * size),
        dots_at(points[-1], colour, 9.5 * size**0.7, rim=True),
    ]


def start_of(panel: Panel, path: Array, remarks: list[str]) -> Marks:
    """A named dot at the start, and any remarks at the other end of the map, clear of it."""
    (across, up), (_, later) = panel.place(path[[0, min(len(path) - 1, 3)]])
    is_below = up > 0.88 or later > up > 0.12  # the side that the path does not take
    name = Note("start", up + (-0.07 if is_below else 0.07), np.clip(across, 0.08, 0.92))
    remark = Note("\n".join(remarks), height=int(up < 0.5))
    return [dots_at(path[0], INK, 11, rim=True), name, remark]


def path_on(panel: Panel, whole: Array, step: int) -> Marks:
    """One path on a map as far as `step`, with a remark when it cannot be seen."""
    path, remarks = whole[: step + 1], []
    if not panel.holds(path[-1]):
        remarks.append("left the picture")
    elif step and np.ptp(panel.place(path), axis=0).max() < 0.025:
        remarks.append("too short to see")
    *route, now = trail(panel, path)
    return [*route, *start_of(panel, whole, remarks), now]
