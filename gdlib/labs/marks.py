"""The moving parts of a lab, described once and drawn two ways: live SVG, or a saved still."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.text import Text

from ..plots.style import DPI, INK, ORANGE
from ..training.inputs import Array

POINT = DPI / 72  # pixels in a typographer's point


@dataclass
class Mark:
    """A "line", "dashes", "dots" or "sticks" (pairs of points), in the units of the axes."""

    ax: Axes
    kind: str
    points: Any
    size: float = 2.5
    colour: str = ORANGE

    def pixels(self) -> Array:
        """Where the points fall on the figure, less those that would add nothing."""
        points = np.fmax(np.fmin(self.points, 1e250), -1e250).reshape(-1, 2)  # no inf, no NaN
        middle = (self.ax.bbox.p0 + self.ax.bbox.p1) / 2
        offsets = self.ax.transData.transform(points) - middle
        far = np.maximum(*np.abs(offsets.T))[:, None]
        # Browsers give up on huge coordinates, so pull those in without changing their bearing.
        pixels = np.rint(middle + offsets * (2e4 / np.maximum(far, 2e4))).astype(int)
        if self.kind == "sticks" or len(pixels) <= 2:
            return pixels
        pixels = pixels[: np.flatnonzero(far < 1500).max(initial=0) + 2]
        keep = np.ones(len(pixels), dtype=bool)
        keep[1:-1] = (pixels[1:-1] >> 1 != pixels[:-2] >> 1).any(axis=1)
        return pixels[keep]

    def svg(self, height: int) -> str:
        pixels = self.pixels() * [1, -1] + [0, height]
        count = len(pixels)
        shape = {"dots": "M%d %dh0" * count, "sticks": "M%d %d %d %d" * (count // 2)}
        path = shape.get(self.kind, "M" + "%d %d " * count) % tuple(pixels.ravel().tolist())
        dashes = ' stroke-dasharray="14 16"' if self.kind == "dashes" else ""
        width = round(self.size * POINT)
        return f'<path d="{path}" stroke="{self.colour}" stroke-width="{width}"{dashes}/>'

    def artist(self) -> Line2D:
        pixels = self.pixels().astype(float)
        if self.kind == "sticks":
            pixels = np.insert(pixels, slice(2, None, 2), np.nan, axis=0)
        line = Line2D(*pixels.T, color=self.colour, lw=self.size, clip_box=self.ax.bbox)
        if self.kind == "dots":
            line.set(ls="", marker="o", ms=self.size, mew=0)
        if self.kind == "dashes":
            line.set_linestyle("--")
        return line


@dataclass
class Words:
    """A line of text, centred at a height measured in fractions of the axes."""

    ax: Axes
    text: str
    height: float = 1.04

    def place(self) -> tuple[float, float]:
        x, y = self.ax.transAxes.transform((0.5, self.height))
        half = len(self.text) * 3.1 * POINT  # slide a long title in from the figure's edge
        return min(max(x, half), self.ax.figure.bbox.width - half), y

    def svg(self, height: int) -> str:
        x, y = self.place()
        return f'<text x="{x:.0f}" y="{height - y:.0f}">{escape(self.text)}</text>'

    def artist(self) -> Text:
        halo: Any = [withStroke(linewidth=3, foreground="white")]
        return Text(*self.place(), self.text, ha="center", size=11, path_effects=halo)


def svg(marks: list[Mark | Words], width: int, height: int) -> str:
    panels = []
    for ax in dict.fromkeys(mark.ax for mark in marks):
        # An inner <svg> whose view box is its own outline cuts the marks off at the axes.
        x, y, w, h = (round(v) for v in (ax.bbox.x0, height - ax.bbox.y1, *ax.bbox.size))
        paths = "".join(m.svg(height) for m in marks if isinstance(m, Mark) and m.ax is ax)
        box = f'x="{x}" y="{y}" width="{w}" height="{h}" viewBox="{x} {y} {w} {h}"'
        panels.append(f"<svg {box}>{paths}</svg>")
    words = "".join(mark.svg(height) for mark in marks if isinstance(mark, Words))
    return (
        f'<svg viewBox="0 0 {width} {height}" aria-hidden="true" fill="none" '
        f'stroke-linecap="round" stroke-linejoin="round">{"".join(panels)}'
        f'<g fill="{INK}" stroke="white" stroke-width="8" paint-order="stroke" '
        f'font-size="{12 * POINT:.0f}" text-anchor="middle">{words}</g></svg>'
    )
