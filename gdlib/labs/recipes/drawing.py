"""The drawing lab: the reader draws a digit, and their network reads it."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from ...descent import Array
from ...plots import FAINT, ORANGE, Mark, Marks, Panel, blank, boxes, pixels
from ...training import Run, on_arrays
from .. import Choice, Control, Lab, Scene
from ..own_code import own_model

# The course's digits were scanned at 32 × 32. They fill that height, but seldom this width.
SIDE, WIDEST, PEN = 32, 22, 32 / 5
BARS = 9.6 + 1.2 * np.arange(10)  # where they stand, beside the pixels
READY_MADE = {
    "three": "31,24 40,15 54,13 66,20 67,33 58,44 46,48 61,51 70,62 69,76 57,86 42,87 29,78",
    "four": "52,12 26,62 74,62;62,30 59,88",
    "seven": "27,15 73,15 44,88",
    "barred seven": "27,15 70,15 48,88;38,52 74,52",
    "cross": "28,18 72,82;72,18 28,82",
    "yours": "",
}


class Pad(Control):
    """Its value is strokes, "x,y x,y;x,y x,y", in hundredths of the pad with y downward."""

    kind = "pad"


def scanned(strokes: str) -> Array:
    """The 64 pixels of a drawing, made as the course's digits were."""
    if not strokes:
        return np.zeros(64)
    lines = [np.array(re.split("[ ,]", line), float).reshape(-1, 2) for line in strokes.split(";")]
    low, high = np.vstack(lines).min(axis=0), np.vstack(lines).max(axis=0)
    size = np.maximum(high - low, 1)
    scale = np.minimum((SIDE - PEN) / size.max(), [(WIDEST - PEN) / size[0], np.inf])
    dabs = []  # places of the pen, about a pixel apart
    for line in lines:
        points = (line - (low + high) / 2) * scale + SIDE / 2
        along = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
        even = np.linspace(0, along[-1], int(along[-1]) + 2)
        dabs.append([np.interp(even, along, axis) for axis in points.T])
    x, y = (np.hstack(dabs)[..., None] - np.arange(0.5, SIDE)) ** 2
    ink = (x[:, None, :] + y[:, :, None] < (PEN / 2) ** 2).any(axis=0)
    return ink.reshape(8, 4, 8, 4).mean(axis=(1, 3)).ravel()


class DrawingLab(Lab):
    """Draw a digit for `predict(pixels)`, which gives ten logits for each row of 64 pixels."""

    def __init__(self, predict: Callable) -> None:
        self.predict = on_arrays(own_model(predict, "predict function", "pixels"))
        self.pad = Pad("drawing", READY_MADE["three"])
        self.menu = Choice("ready-made", "three", list(READY_MADE))
        panel = Panel("", blank(0, 21), blank(9.4, -1.3), paint=paint, width=2, is_map=True)
        panel.fixed = [
            boxes(0, 8, 0, 8, FAINT, 0.6),
            bars(np.ones(10), FAINT),
            panel.label("what it sees", (4, -0.7)),
            panel.label("probability", (15, -0.7)),
            *(panel.label(str(digit), (x, 8.7)) for digit, x in enumerate(BARS)),
        ]
        alt = "A lab with a drawing as 8 × 8 pixels, and the probability of each digit."
        scene = Scene([panel], self.read, lambda run, step: [], alt)
        super().__init__(lambda: scene, extras=[self.pad, self.menu])

    def move(self, control: Control, given: Any, in_slices: bool = False) -> None:
        if control is self.menu and given != "yours":
            self.pad.value = READY_MADE[control.read(given)]
        elif control is self.pad and given != control.value:
            self.menu.value = "yours"
        super().move(control, given, in_slices)

    def read(self) -> Run:
        """A run of one step: its path is the pixels, and its costs are the probabilities."""
        seen = scanned(self.pad.value)
        z = np.asarray(self.predict(seen[None].copy()), dtype=float)
        if z.shape != (1, 10) or not np.isfinite(z).all():
            raise ValueError("For one row of pixels, predict must give one row of ten logits.")
        p = np.exp(z[0] - z.max())
        p /= p.sum()
        second, first = np.argsort(p)[-2:]
        verdict = (
            f"It reads {first}. It gives that a probability of {percent(p[first])}, and "
            f"its second choice, {second}, gets {percent(p[second])}."
        )
        if not seen.any():
            verdict = f"Nothing drawn. Even so, it gives {percent(p[first])} to the digit {first}."
        return Run(seen[None], p, "converged", verdict)


def percent(p: float) -> str:
    return "over 99.9%" if p > 0.999 else "under 0.1%" if p < 0.001 else f"{p:.1%}"


def bars(heights: Any, colour: str) -> Mark:
    return boxes(BARS - 0.5, BARS + 0.5, 8, 8 - 8 * heights, colour)


def paint(run: Run, step: int) -> Marks:
    if not run.path.size:  # the reader's function has failed
        return []
    return [*pixels(run.path.reshape(8, 8), levels=16), bars(run.costs, ORANGE)]


drawing_lab = DrawingLab
