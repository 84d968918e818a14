"""The panels that several labs share, and the numbers under them."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from ..descent import Array
from ..plots import (
    BLUE,
    COLOURS,
    ORANGE,
    Axis,
    LogAxis,
    Mark,
    Marks,
    Note,
    Panel,
    StepAxis,
    across,
    dashes_through,
    data_dots,
    dots_at,
    key,
    line_through,
    padded,
    stars_at,
)
from ..training import Run, number

MOST_NAMED = 8  # weights


def data_panel(title: str, x: Array, y: Array, names: Sequence[str], width: float = 1) -> Panel:
    axes = Axis(names[0], *padded(x)), Axis(names[1], *padded(y, 0.15))
    return Panel(title, *axes, [data_dots(x, y)], width=width)


def straight(panel: Panel, line: Any, colour: str = ORANGE) -> Marks:
    """The line (a, b, c) where a x + b y + c = 0, or a note if it misses the panel."""
    if not (ends := across(panel, line)):
        return [Note("the line is off the picture")]
    return [line_through(ends, colour, 3.5, rim=True, traced=True)]


def level_line(axis: Axis, height: float, name: str = "", colour: str = BLUE) -> Mark:
    return dashes_through([[axis.low, height], [axis.high, height]], colour, 1.8, name)


def cost_axis(low: float, high: float, name: str = "cost") -> Axis:
    """Logarithmic if it can be, because on an even axis a stalled run looks finished."""
    if not np.isfinite([low, high]).all():
        low, high = 1, 10
    if low < 0:
        return Axis(name, *padded([low, high]))
    high = high or 1
    low = low if low > 1e-20 * high else 1e-7 * high
    margin = max(high / low, 10) ** 0.07
    return LogAxis(name, low / margin, max(high, 3 * low) * margin)


def history(panel: Panel, x: Any, y: Array, colour: str = ORANGE, floor: float = -np.inf) -> Marks:
    """A line with a dot at its end, and a note if that is out of sight. It stops at `floor`."""
    points = np.column_stack([x, np.maximum(y, floor)])
    marks: Marks = [
        line_through(points, colour, traced=True),
        dots_at(points[-1], colour, 9, rim=True),
    ]
    if points[-1, 1] > panel.y.high:
        marks.append(Note("above the picture"))
    if points[-1, 1] < panel.y.low:
        marks.append(Note("below the picture", 0))
    return marks


def cost_panel(
    steps: int, low: float, high: float, is_lowest: bool = False, name: str = "cost"
) -> Panel:
    """The cost by step. If `low` is the lowest cost there is, a dashed line marks it."""
    about_zero = is_lowest and abs(low) < 1e-7 * high
    floor = 1e-7 * high if about_zero else -np.inf
    low = max(low, floor)
    panel = Panel(f"the {name}", StepAxis(steps), cost_axis(low, high, name))
    if is_lowest:
        words = f"{name} about 0" if about_zero else f"lowest {name}"
        panel.fixed.append(level_line(panel.x, low, words))

    panel.paint = lambda run, k: history(panel, np.arange(k + 1), run.costs[: k + 1], floor=floor)
    return panel


def weights_panel(steps: int, names: list[str], limits: Any, best: Array) -> Panel:
    """Each weight by step. A star at the right shows where it should end."""
    panel = Panel("the weights", StepAxis(steps), Axis("weight", *padded(limits, 0.03)))
    for name, value, colour in zip(names, best, cycle(COLOURS)):
        panel.fixed.append(stars_at([panel.x.high, value], colour, 16))
        if len(names) <= len(COLOURS):
            panel.fixed.append(key(name, colour=colour))

    def paint(run: Run, step: int) -> Marks:
        # The axis is logarithmic, so late steps crowd: keep a few pairs, which shows a zigzag.
        some = np.geomspace(1, step + 1, 600 // len(names) + 2).astype(int)
        shown = np.unique(np.concatenate([some - 1, some]).clip(0, step))
        lines = zip(run.path[shown].T, cycle(COLOURS))
        return [line_through(np.column_stack([shown, w]), colour) for w, colour in lines]

    panel.paint = paint
    return panel


def named(name: str, value: Any, ran_away: bool = False) -> str:
    text = number(value) if np.isfinite(value) else "unknown"
    if ran_away and abs(value) > 1e9:
        return f"{name} beyond {'a' if value > 0 else 'minus a'} billion"
    return f"{name} = {text}" if len(name) == 1 else f"{name} {text}"


def cost_at(run: Run, step: int, name: str = "cost") -> str:
    first, now = run.costs[[0, step]]
    if abs(now) < 1e-10 * abs(first):  # the rest is rounding, and differs between computers
        return f"{name} about 0"
    return named(name, now, run.status == "diverged")


def without_dust(run: Run, step: int) -> Array:
    """The weights at a step. One that has fallen to zero, to six digits, reads better as 0."""
    weights = run.path[step].ravel()
    dust = 1e-6 * min(abs(run.path[[0, step]]).max(), 1)
    return np.where((abs(weights) < dust) & (step > 0), 0, weights)


def weights_and_cost(names: Sequence[str]) -> Callable[[Run, int], list[str]]:
    """The usual line of numbers."""

    def numbers(run: Run, step: int) -> list[str]:
        pairs = zip(names, without_dust(run, step), strict=True)
        parts = [named(*pair, run.status == "diverged") for pair in pairs]
        if len(parts) > MOST_NAMED:
            parts[MOST_NAMED - 1 :] = [f"and {len(parts) - MOST_NAMED + 1} more"]
        return [f"step {step:,}", *parts, cost_at(run, step)]

    return numbers
