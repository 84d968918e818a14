"""A panel, and the geometry of the marks on it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..descent import Array
from ..plots.colours import ORANGE
from ..plots.marks import Mark, Marks, Note, Shape
from ..training.run import Run
from .axes import Axis

__all__ = ["Mark", "Marks", "Note", "Panel", "Shape", "across", "key", "region", "sticks"]

FAR = 10  # panel widths: browsers give up on points that are much further off


@dataclass
class Panel:
    """A box with two axes. `fixed` stands still, and `paint(run, step)` gives what moves."""

    title: str
    x: Axis
    y: Axis
    fixed: Marks = field(default_factory=list)
    paint: Callable[[Run, int], Marks] = lambda run, step: []
    width: float = 1  # its share of the row
    is_map: bool = False  # a map keeps its shape: `width` times as wide as it is high
    drags: tuple[str, ...] = ()  # the controls that a drag sets: along x, then along y

    @property
    def corners(self) -> Array:
        x, y = self.x, self.y
        return np.array([[x.low, y.low], [x.high, y.low], [x.high, y.high], [x.low, y.high]])

    def place(self, points: Any) -> Array:
        """Points as fractions of the box. Far ones are pulled in, keeping their bearing."""
        points = np.asarray(points, dtype=float).reshape(-1, 2)
        offsets = np.empty(points.shape)
        offsets[:, 0] = self.x.place(points[:, 0]) - 0.5
        offsets[:, 1] = self.y.place(points[:, 1]) - 0.5
        if not np.abs(offsets).max(initial=0) <= FAR:
            offsets = offsets.clip(-1e300, 1e300)
            nearer = offsets * FAR / np.maximum(np.abs(offsets).max(axis=1, keepdims=True), FAR)
            offsets = np.where(np.abs(offsets) <= 0.5, offsets, nearer)  # a step stays at its step
        return offsets + 0.5

    def holds(self, points: Any) -> Array:
        """For each point, is it inside the box?"""
        return (np.abs(self.place(points) - 0.5) <= 0.5).all(axis=1)


def key(name: str, shape: Shape = Shape.LINE, colour: str = ORANGE, size: float = 3) -> Mark:
    """An entry in the key, for something that moves."""
    return Mark(shape, [], colour, size, name)


def sticks(starts: Any, ends: Any) -> Array:
    """Points for a line from each start to its end, with the pen lifted between them."""
    return np.stack([starts, ends, np.full(np.shape(starts), np.nan)], axis=1).reshape(-1, 2)


def across(panel: Panel, a: float, b: float, c: float) -> Array:
    """Two points, just beyond the panel, on the line a x + b y + c = 0."""
    low, high = panel.corners[::2]
    middle, size = (low + high) / 2, high - low
    normal = np.array([a, b]) * size
    length = np.hypot(*normal)
    if not length:
        return np.array([middle + 9 * size] * 2)
    normal /= length
    nearest = -normal * np.clip((middle @ [a, b] + c) / length, -9, 9)
    return middle + size * (nearest + np.outer([-1, 1], [-normal[1], normal[0]]))


def region(panel: Panel, *sides: Any) -> list[tuple[float, float]]:
    """The outline of the part of the panel where a x + b y + c > 0, for every side (a, b, c)."""
    outline = [(x, y) for x, y in panel.corners.tolist()]
    for side in sides:
        a, b, c = map(float, side)
        kept = []
        for (x0, y0), (x1, y1) in zip(outline, outline[1:] + outline[:1], strict=True):
            here, there = a * x0 + b * y0 + c, a * x1 + b * y1 + c
            if here > 0:
                kept.append((x0, y0))
            if (here > 0) != (there > 0):
                share = here / (here - there)
                kept.append((x0 + share * (x1 - x0), y0 + share * (y1 - y0)))
        outline = kept
    return outline
