"""The lab for a curve of one variable."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..plots.backdrops import name_axes, padded, step_axis
from ..plots.style import BLUE, GREY, INK
from ..training.inputs import Array, require_rate, step_count
from ..training.rounding import number
from ..training.run import Run, descend, shaped
from ..training.terrain import Bowl, survey
from .controls import Rate, weight_slider
from .frame import Lab, Scene, panels
from .marks import Mark, Words
from .panels import across, key, trail


def curve_lab(
    curve: Callable,
    derivative: Callable,
    *,
    between: tuple[float, float],
    start: float,
    learning_rate: float = 0.1,
    steps: int = 100,
    controls: Sequence[str] = ("learning_rate", "start", "step"),
) -> Lab:
    """Watch descent walk down `curve`, which is drawn `between` two values of x."""
    require_rate(learning_rate)
    steps = step_count(steps, 1)
    if not between[0] <= start <= between[1] or between[0] == between[1]:
        raise ValueError(f"The start, {start}, must lie inside between={between}. Widen that.")
    xs = np.linspace(*between, 400)
    ys = np.array([curve(x) for x in xs])
    valleys = 1 + np.flatnonzero((ys[1:-1] < ys[:-2]) & (ys[1:-1] <= ys[2:]))
    terrain = survey(shaped(derivative, ()), None, np.array([float(start)]))
    limit = terrain.limit if isinstance(terrain, Bowl) and terrain.exact else None

    def solve(rate: float, start: Array) -> Run:
        return descend(derivative, start[0].round(12), learning_rate=rate, steps=steps, cost=curve)

    def build(_: bool) -> Scene:
        figure, (left, right) = panels(1.5, 1)
        left.plot(xs, ys, color=GREY)
        left.plot(xs[valleys], ys[valleys], "*", color=BLUE, ms=19, gid="minimum")
        left.set(xlim=padded(xs, 0.03), ylim=padded(ys, 0.1))
        key(left, "steps", "o-")
        key(left, "tangent", "--", INK)
        step_axis(right, steps)
        right.set_ylim(left.get_xlim())
        right.hlines(xs[valleys], *right.get_xlim(), colors=BLUE, linestyles=":")
        name_axes(left, "x", "y")
        name_axes(right, "step", "x")

        def paint(run: Run, step: int) -> list[Mark | Words]:
            path, heights = run.path[: step + 1], np.asarray(run.costs)[: step + 1]
            x, y, slope = path[-1], heights[-1], derivative(path[-1])
            shown: Any = (number(round(value, 4)) for value in (x, y, slope))
            marks = [
                Mark(left, "dashes", across(left, slope, -1, y - slope * x), 1.8, INK),
                *trail(left, np.column_stack([path, heights])),
                *trail(right, np.column_stack([np.arange(step + 1), path])),
                Words(left, "x = {}, y = {}, slope = {}".format(*shown)),
                Words(right, f"step {step}"),
            ]
            gone = not between[0] <= x <= between[1]
            return marks + [Words(left, "left the picture", 0.9)] * gone

        alt = "A lab with two panels: the curve with each step and the tangent, and x by step."
        slider = weight_slider("starting x", start, between)
        return Scene(figure, [paint], solve, alt, [slider], limit)

    scale = limit or 10 * learning_rate
    return Lab(build, Rate(learning_rate, scale / 500, 2 * scale), steps, controls)
