"""A panel and what is drawn on it: described once, and shown as SVG or as a PNG."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from typing import Any

import numpy as np

from ..descent import Array
from .axes import Axis
from .colours import INK, ORANGE

Point = tuple[float, float]
FAR = 10  # panel widths: browsers give up on points that are much further off


class Shape(StrEnum):
    LINE = "line"
    DASHES = "dashes"
    DOTTED = "dotted"
    DOTS = "dots"
    SQUARES = "squares"
    DIAMONDS = "diamonds"
    STARS = "stars"
    AREA = "area"  # the inside of its outline; `size` is the width of the outline
    SCALE = "scale"  # the colours of cost, in the key


@dataclass(frozen=True, eq=False)
class Mark:
    """Points (x, y) in the units of a panel's axes. A point of NaN lifts the pen."""

    shape: Shape
    points: Any
    colour: str = ORANGE
    size: float = 2.5  # in pixels, where the text is 14 pixels
    name: str = ""  # what the key calls it
    opacity: float = 1
    rim: bool = False  # an edge in the page's colour, to stand out on a map
    traced: bool = False  # it stays, faintly, behind the next run
    drawn: dict = field(default_factory=dict, init=False, repr=False)  # its SVG, by panel


line_through = partial(Mark, Shape.LINE)
dashes_through = partial(Mark, Shape.DASHES)
dots_at = partial(Mark, Shape.DOTS)
stars_at = partial(Mark, Shape.STARS)
area_inside = partial(Mark, Shape.AREA)


@dataclass
class Note:
    """Words centred at fractions of a panel. At a height of 0 or 1 they are just inside it."""

    text: str
    height: float = 1
    across: float = 0.5
    box: str = ""  # the colour of a box round them


Marks = list[Mark | Note]


@dataclass(eq=False)
class Panel:
    """A box with two axes. `fixed` stands still, and `paint(run, step)` gives what moves."""

    title: str
    x: Axis
    y: Axis
    fixed: Marks = field(default_factory=list)
    paint: Callable[[Any, int], Marks] = lambda run, step: []
    width: float = 1  # its share of the row
    is_map: bool = False  # a map keeps its shape: `width` times as wide as it is high
    drags: Sequence = ()  # the sliders that a drag sets: along x, then along y

    @property
    def is_bare(self) -> bool:
        """A diagram has no axes to show."""
        return not (self.x.name or self.y.name)

    @property
    def corners(self) -> list[Point]:
        x, y = self.x, self.y
        return [(x.low, y.low), (x.high, y.low), (x.high, y.high), (x.low, y.high)]

    def place(self, points: Any) -> Array:
        """Points as fractions of the box. Far ones are pulled in, keeping their bearing."""
        offsets = np.array(points, dtype=float).reshape(-1, 2)
        offsets[:, 0] = self.x.place(offsets[:, 0]) - 0.5
        offsets[:, 1] = self.y.place(offsets[:, 1]) - 0.5
        if not abs(offsets).max(initial=0) <= FAR:
            offsets = offsets.clip(-1e300, 1e300)
            nearer = offsets * FAR / abs(offsets).max(axis=1, keepdims=True).clip(FAR)
            offsets = np.where(abs(offsets) <= 0.5, offsets, nearer)  # a step stays at its step
        return offsets + 0.5

    def holds(self, points: Any) -> Array:
        """For each point, is it inside the box?"""
        return (abs(self.place(points) - 0.5) <= 0.5).all(axis=1)

    def label(self, text: str, point: Any, box: str = "") -> Note:
        """Words centred on a point."""
        across, height = self.place(point)[0]
        return Note(text, height, across, box)


def key(name: str, shape: Shape = Shape.LINE, colour: str = ORANGE, size: float = 3) -> Mark:
    """An entry in the key, for something that moves."""
    return Mark(shape, [], colour, size, name)


def dashed(points: Any = (), name: str = "") -> Mark:
    """A thin line to compare with, such as where a fit began."""
    return dashes_through(points, INK, 1.8, name)


def in_the_key(panels: list[Panel]) -> dict[str, Mark]:
    marks = [mark for panel in panels for mark in panel.fixed if isinstance(mark, Mark)]
    return {mark.name: mark for mark in marks if mark.name}
