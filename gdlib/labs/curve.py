"""The lab for a curve of one variable."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..descent import Array, Update
from ..plots.colours import BLUE, GREY, INK
from ..plots.limits import padded
from ..training.run import Run, examine
from ..training.setup import Setup
from .axes import Axis, StepAxis
from .controls import Rate, run_length, weight_slider
from .frame import Lab
from .ground import heights_of, minima
from .maps import trail
from .marks import Mark, Marks, Note, Panel, Shape, across, key
from .own_code import advise_other_starts, limit_of, not_run, own, own_update, place_of_start
from .panels import level_line, named
from .recipes import recipe
from .scene import Scene


@recipe
def curve_lab(
    curve: Callable,
    derivative: Callable,
    *,
    between: tuple[float, float],
    start: float,
    learning_rate: float = 0.1,
    steps: int = 100,
    controls: Sequence[str] = ("learning_rate", "start", "step"),
    update: Update | None = None,
) -> Lab:
    """Watch descent walk down `curve`, which is drawn `between` two values of x."""
    first, limits = place_of_start(start, between, ())
    ends = limits[0]
    height, slope = own(curve, "curve", ()), own(derivative, "derivative", ())
    rule, length = own_update(update, ()), run_length(steps, 1)
    if not np.isfinite(height(first[()])):
        raise ValueError(f"The curve has no height at the start, {start}. Start elsewhere.")
    xs = np.linspace(ends[0], ends[1], 601)[:, None]
    ys = heights_of(lambda x: height(x[0]), xs)
    valleys = minima(lambda x: height(x[0]), xs, ys).ravel()
    limit = None if update else limit_of(slope, first)
    rate = Rate.around(learning_rate, limit)
    slider = weight_slider("starting x", float(first), ends)

    def setup() -> Setup:
        return Setup(slope, np.array(slider.value), rate.value, length.value, rule, height)

    def solve() -> Run:
        start = setup().start
        if not np.isfinite(height(start[()])):
            return not_run(start, "Not run. The curve has no height at this start. Move it.")
        return examine(setup())

    def now(run: Run, step: int) -> Any:
        x = run.path.ravel()[step]
        return x, *(float(heights_of(lambda x, f=f: f(x[0]), x[None])) for f in (height, slope))

    def paint_curve(run: Run, step: int) -> Marks:
        x, y, steepness = now(run, step)
        points = np.column_stack([run.path.ravel(), np.asarray(run.costs)])[: step + 1]
        points[-1] = x, y
        tangent = Mark(Shape.DASHES, across(left, steepness, -1, y - steepness * x), INK, 1.8)
        marks = [tangent, Mark(Shape.DOTS, points[0], INK, 11, rim=True), *trail(left, points)]
        return marks if left.holds([x, y]).all() else [*marks, Note("left the picture")]

    def numbers(run: Run, step: int) -> list[str]:
        values = zip(["x", "y", "slope"], now(run, step), strict=True)
        known = [(name, value) for name, value in values if np.isfinite(value)]
        dust, ran_away = 1e-6 * min(np.ptp(ends), 1), run.status == "diverged"
        said = [named(name, value * (abs(value) > dust), ran_away) for name, value in known]
        return [f"step {step:,}", *said]

    left = curve_panel(xs[:, 0], ys, [[x, height(x)] for x in valleys], float(height(first[()])))
    left.paint, left.drags = paint_curve, (slider.name,)

    def build() -> Scene:
        right = steps_panel(length.value, left.x, valleys)
        alt = "A lab with two panels: the curve with each step and the tangent, and x by step."
        advise = advise_other_starts(setup, [slider])
        return Scene([left, right], solve, numbers, alt, [slider], limit, advise)

    return Lab(build, [rate], length, controls=controls)


def steps_panel(steps: int, x: Axis, valleys: Array) -> Panel:
    panel = Panel("x by step", StepAxis(steps), x)
    panel.fixed += [level_line(panel.x, valley, "") for valley in valleys]

    def paint(run: Run, step: int) -> Marks:
        return trail(panel, np.column_stack([np.arange(step + 1), run.path.ravel()[: step + 1]]))

    panel.paint = paint
    return panel


def curve_panel(xs: Array, ys: Array, valleys: list, at_start: float) -> Panel:
    # Near a pole the curve is so tall that it would flatten all the rest.
    low, high = np.nanquantile(np.append(ys, at_start), [0.04, 0.96])
    shown = np.append(ys[(ys >= 2 * low - high) & (ys <= 2 * high - low)], at_start)
    x, y = Axis("x", *padded(xs, 0.03)), Axis("y", *padded(shown, 0.1))
    leaps = np.abs(np.diff(ys.clip(y.low, y.high), append=ys[-1])) >= y.high - y.low
    line = np.column_stack([xs, np.where(leaps, np.nan, ys)])
    fixed: Marks = [
        Mark(Shape.LINE, line, GREY, 3),
        key("start", Shape.DOTS, INK, 10),
        key("steps"),
        key("tangent", Shape.DASHES, INK, 1.8),
    ]
    if valleys:
        fixed.append(Mark(Shape.STARS, valleys, BLUE, 26, "minimum"))
    return Panel("the curve", x, y, fixed, width=1.5)
