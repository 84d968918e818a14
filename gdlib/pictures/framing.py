"""Put a panel round some marks, seen flat or in three dimensions."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..descent import Array
from ..plots import GREY, Axis, LogAxis, Mark, Panel, blank, line_through, padded, short
from ..training import rounded

TILT = np.radians(22)  # from which a box is seen


def axis_round(name: str, values: Array, logarithmic: bool) -> Axis:
    values = values[np.isfinite(values)]
    if logarithmic and (values > 0).any():
        return LogAxis(name, *10 ** np.array(padded(np.log10(values[values > 0]), 0.05)))
    return Axis(name, *padded(values, 0.05))


def framed(marks: list[Mark], names: Any, log: str = "") -> Panel:
    """A panel that holds all the marks. `log` is "x", "y" or "xy"."""
    x, y = np.vstack([np.reshape(mark.points, (-1, 2)) for mark in marks]).T
    return Panel(
        "", axis_round(names[0], x, "x" in log), axis_round(names[1], y, "y" in log), [*marks]
    )


def in_3d(marks: list[Mark], names: Any, turn: float) -> Panel:
    """Marks of (x, y, z) in a box, which is turned by some degrees. The last is on top."""
    points = np.vstack([mark.points for mark in marks])
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    view = np.array([[cos, sin * np.sin(TILT)], [-sin, cos * np.sin(TILT)], [0, np.cos(TILT)]])
    edges = [[0, 1, 1], [0, 1, 0], [0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]] @ view
    panel = Panel("", blank(-sin - 0.3, cos + 0.25), blank(-0.2, 1.5), is_map=True, width=1.2)
    panel.fixed.append(line_through(edges, GREY, 1))
    for mark in marks:
        shares = (mark.points - low) / np.where(high > low, high - low, 1)
        panel.fixed.append(replace(mark, points=shares @ view))
    places = [[0.4, -0.4, -0.05], [-0.25, 0.5, -0.12], [0.05, 1, 1.12]] @ view
    for name, place, *ends in zip(names, places, low, high, strict=True):
        extent = " to ".join(short(rounded(end, 2)) for end in ends)
        panel.fixed.append(panel.label(f"{name}\n{extent}", place))
    return panel
