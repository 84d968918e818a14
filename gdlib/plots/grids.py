"""Grids of pixels and of counts, as marks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..descent import Array
from .axes import Labelled, blank
from .colours import BLUE, FAINT, INK, ORANGE
from .drawing import Mark, Marks, Panel, area_inside


def boxes(left: Any, right: Any, bottom: Any, top: Any, colour: str, opacity: float = 1) -> Mark:
    """Any number of rectangles, as one mark."""
    gap = np.nan
    corners = np.broadcast_arrays(left, bottom, right, bottom, right, top, left, top, gap, gap)
    return area_inside(np.stack(corners, -1).reshape(-1, 2), colour, 0, opacity=opacity)


def pixels(shades: Array, colour: str = INK, levels: int = 8) -> Marks:
    """Shades from 0 to 1. Row r and column c fill the square from (c, r) to (c + 1, r + 1)."""
    marks: Marks = []
    for level in range(levels):
        is_inked = shades > (level + 0.5) / levels
        rows, columns = np.nonzero(np.diff(is_inked, prepend=False, append=False))
        # Each layer covers enough of those under it to make the shades even.
        opacity = 1 / (1.1 * levels - level)
        marks.append(boxes(columns[::2], columns[1::2], rows[::2], rows[::2] + 1, colour, opacity))
    return marks


def gallery_panel(title: str, rows: int, columns: int) -> Panel:
    """Room for digits of 8 × 8, each in a cell of 12 × 14 with a caption at its foot."""
    axes = blank(0, 12 * columns), blank(14 * rows, 0)
    return Panel(title, *axes, width=12 * columns / (14 * rows), is_map=True)


def gallery(panel: Panel, digits: Array, captions: Sequence[str]) -> Marks:
    sheet = np.zeros((int(panel.y.low), int(panel.x.high)))
    rows, columns = np.divmod(np.arange(len(digits)), sheet.shape[1] // 12)
    x, y = 12 * columns + 2, 14 * rows + 1
    for left, top, digit in zip(x, y, digits, strict=True):
        sheet[top : top + 8, left : left + 8] = digit.reshape(8, 8)
    notes = map(panel.label, captions, np.column_stack([x + 4, y + 10.4]))
    return [boxes(x, x + 8, y, y + 8, FAINT, 0.6), *pixels(sheet), *notes]


def confusion_panel(classes: Sequence[Any]) -> Panel:
    size, words = len(classes), {k + 0.5: str(name) for k, name in enumerate(classes)}
    axes = Labelled("guess", 0, size, words), Labelled("label", size, 0, words)
    return Panel("confusion matrix", *axes, is_map=True)


def confusion_counts(panel: Panel, labels: Array, guesses: Array) -> Marks:
    """Blue where the guess is right and orange where it is wrong, darker where there are more."""
    size = int(panel.x.high)
    counts = np.bincount(size * labels + guesses, minlength=size**2).reshape(size, size)
    shades = 0.6 * np.sqrt(counts / counts.max())
    right = shades * np.eye(size)
    notes = [panel.label(str(counts[*cell]), cell[::-1] + 0.5) for cell in np.argwhere(counts)]
    return [*pixels(right, BLUE, 12), *pixels(shades - right, ORANGE, 12), *notes]
