"""Graphs of one number against another: curves, costs by step, and a slope."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..descent import Array
from ..plots import (
    COLOURS,
    GREEN,
    GREY,
    INK,
    PAPER,
    PURPLE,
    Mark,
    Picture,
    Shape,
    StepAxis,
    dots_at,
    line_through,
)
from ..training import number, paired
from .framing import framed

DASHES = [Shape.LINE, Shape.DASHES, Shape.DOTTED]
WIDEST = 1e12  # a log axis that spans more than this factor has no detail left to show


def extent(values: Array) -> str:
    return f"{number(np.nanmin(values))} to {number(np.nanmax(values))}"


def series(lines: dict[str, tuple]) -> tuple[list[Mark], str]:
    """A line for each named (x, y), and words for them."""
    marks, alt = [], ""
    for k, (name, (x, y)) in enumerate(lines.items()):
        points = np.column_stack([x, y]).astype(float)
        marks.append(Mark(DASHES[k % 3], points, COLOURS[k % 6], 3, str(name)))
        first, last = map(number, points[[0, -1], 1].round(9))
        alt += f" The line '{name}' goes from {first} to {last}."
        across, lowest = points[points[:, 1].argmin()]
        if lowest < points[[0, -1], 1].min() - 1e-6:
            alt += f" It is lowest at {number(across)}."
    return marks, alt


def curves(
    x: Any, lines: dict[str, Any], *, axes: tuple[str, str], log: str = "", dots: Any = None
) -> Picture:
    """Named lists of heights against x. `log` is "x", "y" or "xy"; `dots` is an (x, y) of data."""
    marks, alt = series({name: (x, heights) for name, heights in lines.items()})
    if dots is not None:
        rows = paired(*dots).rows()
        marks.append(dots_at(rows, INK, 7, "data", rim=True))
        alt += f" {len(rows)} dots of data run from {extent(rows[:, 1])}."
    return Picture(
        [framed(marks, axes, log)], f"Graph of {axes[1]} against {axes[0]} ({extent(x)}).{alt}"
    )


def costs(histories: dict[str, Any], lowest: float | None = None) -> Picture:
    """Named lists of costs against the step, with both axes logarithmic."""
    lines = {}
    for name, history in histories.items():
        shown = until_too_large(history)
        if len(shown) < len(history):
            name = f"{name} (too large after step {len(shown) - 1:,})"
        lines[name] = np.arange(len(shown)), shown
    if not any((shown > 0).any() for _, shown in lines.values()):
        raise ValueError("A logarithmic axis needs costs above 0. Use pictures.curves instead.")
    (marks, alt), steps = series(lines), max(map(len, histories.values())) - 1
    if lowest is not None:
        marks.append(Mark(Shape.DOTTED, [[0, lowest], [steps, lowest]], GREY, name="lowest cost"))
        alt += f" The lowest possible cost is {number(lowest)}."
    panel = framed(marks, ["step", "cost"], "y")
    panel.x = StepAxis(steps)
    return Picture([panel], f"Cost against step, on logarithmic axes.{alt}")


def until_too_large(history: Any) -> Array:
    """A run that explodes is drawn while it is still a number, and of a size worth drawing."""
    history = np.asarray(history, dtype=float)
    if not history.size or not np.isfinite(history[0]):
        raise ValueError("Each list of costs must begin with a finite number.")
    fits = history <= WIDEST * (abs(history[0]) or 1)
    return history if fits.all() else history[: fits.argmin()]


def nudge(curve: Callable, *, at: float, by: float) -> Picture:
    """A nudge along a curve, the rise that it brings, and the tangent where it began."""
    here, rise = curve(at), curve(at + by) - curve(at)
    slope = (curve(at + by / 1e6) - curve(at - by / 1e6)) / (2 * by / 1e6)
    xs = np.linspace(at - by, at + 1.4 * by, 100)
    tangent = xs, here + slope * (xs - at)
    marks, _ = series({"the curve": (xs, [curve(x) for x in xs]), f"tangent at x = {at}": tangent})
    corners = np.array([[at, here], [at + by, here], [at + by, here + rise]])
    marks += [
        line_through(corners[:2], GREEN, 5, f"nudge {number(by)}"),
        line_through(corners[1:], PURPLE, 5, f"rise {number(rise)}"),
        dots_at(corners[::2], INK, 10),
    ]
    alt = (
        f"The curve near x = {at}. A nudge of {number(by)} brings a rise of {number(rise)}, "
        f"which is {number(rise / by)} for each unit. The tangent's slope is {number(slope)}."
    )
    panel = framed(marks, "xy")
    panel.fixed += [panel.label(side.name, side.points.mean(axis=0), PAPER) for side in marks[2:4]]
    return Picture([panel], alt)
