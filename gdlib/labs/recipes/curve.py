"""The lab for a curve of one variable."""

from collections.abc import Callable, Sequence

import numpy as np

from ...descent import Array, Update
from ...plots import (
    BLUE,
    GREY,
    INK,
    Axis,
    Marks,
    Note,
    Panel,
    Shape,
    StepAxis,
    across,
    dashed,
    dots_at,
    key,
    line_through,
    padded,
    stars_at,
    trail,
)
from ...training import Run, quietly
from .. import CONTROLS, Lab, Rate, Scene, Work, run_length
from ..cost_grid import CostGrid, costs_at
from ..own_code import own
from ..panels import level_line, named


@quietly
def curve_lab(
    curve: Callable,
    derivative: Callable,
    *,
    between: tuple[float, float],
    start: float,
    learning_rate: float = 0.1,
    steps: int = 100,
    controls: Sequence[str] = CONTROLS,
    update: Update | None = None,
) -> Lab:
    """Watch descent walk down `curve`, which is drawn `between` two values of x."""
    height, slope = own(curve, "curve", ()), own(derivative, "derivative", ())
    drawn = CostGrid(height, slope, start, between, ())
    if not np.isfinite(at_start := height(drawn.first[0])):
        raise ValueError(f"The curve has no height at the start, {start}. Start elsewhere.")
    rule, limit = drawn.rule(update), None if update else drawn.limit
    rate, length = Rate.around(learning_rate, limit), run_length(steps, 1)

    def solve() -> Work:
        return drawn.descent(rate.value, length.value, rule)

    def now(run: Run, step: int) -> list:
        x = run.path.reshape(-1, 1)[step]
        return [x[0], costs_at(drawn.height, x), costs_at(lambda x: slope(x[0]), x)]

    def paint_curve(run: Run, step: int) -> Marks:
        x, y, steepness = now(run, step)
        points = np.column_stack([run.path, run.costs])[: step + 1]
        points[-1] = x, y
        tangent = dashed(across(left, [steepness, -1, y - steepness * x]))
        marks = [tangent, dots_at(points[0], INK, 11, rim=True), *trail(left, points)]
        return marks if left.holds([x, y]) else [*marks, Note("left the picture")]

    def numbers(run: Run, step: int) -> list[str]:
        dust, ran_away = 1e-6 * min(np.ptp(between), 1), run.status == "diverged"
        values = zip(["x", "y", "slope"], now(run, step), strict=True)
        said = [named(name, value * (abs(value) > dust), ran_away) for name, value in values]
        return [f"step {step:,}", *said]

    valleys = drawn.stars[:, 0]
    left = curve_panel(drawn.points[:, 0], drawn.costs, [[x, height(x)] for x in valleys], at_start)
    left.paint, left.drags = paint_curve, drawn.sliders

    def build() -> Scene:
        right = Panel("x by step", StepAxis(length.value), left.x)
        right.fixed += [level_line(right.x, valley) for valley in valleys]
        right.paint = lambda run, k: trail(
            right, np.column_stack([range(k + 1), run.path[: k + 1]])
        )
        alt = "A lab with two panels: the curve with each step and the tangent, and x by step."
        return Scene([left, right], solve, numbers, alt, drawn.sliders, limit)

    return Lab(build, [rate], length, controls=controls)


def curve_panel(xs: Array, ys: Array, valleys: list, at_start: Array) -> Panel:
    # Near a pole the curve is so tall that it would flatten all the rest.
    low, high = np.nanquantile(np.append(ys, at_start), [0.04, 0.96])
    shown = np.append(ys[(ys >= 2 * low - high) & (ys <= 2 * high - low)], at_start)
    x, y = Axis("x", *padded(xs, 0.03)), Axis("y", *padded(shown, 0.1))
    leaps = abs(np.diff(ys.clip(y.low, y.high), append=ys[-1])) >= y.high - y.low
    line = np.column_stack([xs, np.where(leaps, np.nan, ys)])
    fixed: Marks = [
        line_through(line, GREY, 3),
        key("start", Shape.DOTS, INK, 10),
        key("steps"),
        dashed(name="tangent"),
    ]
    if valleys:
        fixed.append(stars_at(valleys, BLUE, 26, "minimum"))
    return Panel("the curve", x, y, fixed, width=1.5)
