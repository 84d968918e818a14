"""The lab for a small network of one feature."""

from dataclasses import replace
from typing import Any

import numpy as np

from .. import models
from ..descent import Array
from ..plots.colours import BLUE, GOLD, GREEN, GREY, INK, PINK, PURPLE, SKY
from ..training.advice import Reach
from ..training.inputs import features_and_label
from ..training.run import Run
from .axes import Axis
from .controls import Rate, run_length, whole_slider
from .frame import Lab
from .marks import Mark, Marks, Note, Panel, Shape, key
from .network_fit import NetworkFit, Settings
from .panels import cost_at, cost_panel, data_panel, level_line, named
from .recipes import recipe
from .scene import Scene

UNITS = [BLUE, GREEN, PURPLE, GOLD, PINK, SKY]
SEEDS = 40


@recipe
def network_lab(x: Any, y: Any, *, learning_rate: float = 0.1, steps: int = 300) -> Lab:
    """Watch a small network bend to fit y against one feature, with momentum 0.9."""
    data = features_and_label(x, y)
    if len(data.names) > 2:
        raise ValueError("This lab draws a curve, so it takes one feature. Give one column.")
    rows, (z, labels) = data.rows(), data.standardized().T
    centre, scale = rows.mean(axis=0), rows.std(axis=0, ddof=1)
    fit = NetworkFit(z, labels, scale[1])
    rate, length = Rate(learning_rate, 0.001, 2), run_length(steps, 3 * len(UNITS) + 1)
    units = whole_slider("hidden units", 4, range(1, len(UNITS) + 1))
    seed = whole_slider("starting seed", 0, range(SEEDS))
    along = np.linspace(z.min(), z.max(), 80)
    xs = centre[0] + scale[0] * along

    def settings() -> Settings:
        return Settings(rate.value, length.value, units.value, seed.value)

    def curve(weights: Array) -> Array:
        return np.column_stack([xs, centre[1] + scale[1] * models.network(weights, along)])

    def paint_curve(run: Run, step: int) -> Marks:
        now = curve(run.path[step])
        start = Mark(Shape.DASHES, curve(run.path[0]), INK, 1.8)
        marks: Marks = [start, Mark(Shape.LINE, now, size=4, rim=True, traced=True)]
        return marks if whole.holds(now).any() else [*marks, Note("the curve is off the picture")]

    def paint_shares(run: Run, step: int) -> Marks:
        a, c, m, _ = models.layers(run.path[step])
        lines = scale[1] * m[:, None] * np.tanh(np.outer(a, along) + c[:, None])
        pairs = zip(lines, UNITS, strict=False)
        return [Mark(Shape.LINE, np.column_stack([xs, line]), colour) for line, colour in pairs]

    def numbers(run: Run, step: int) -> list[str]:
        cost, weights = np.asarray(run.costs)[step], run.path[step]
        ran_away = run.status == "diverged"
        miss = named("typical miss", scale[1] * np.sqrt(cost), ran_away)
        largest = named(f"largest of {len(weights)} weights", np.abs(weights).max(), ran_away)
        return [f"step {step:,}", cost_at(run, step), miss, largest]

    def advise(run: Run, reach: Reach) -> Run:
        advice = fit.advice(settings(), run, reach, len(UNITS), SEEDS)
        return replace(run, verdict=f"{run.verdict} {advice}".strip(), advice=advice)

    whole = data_panel("the network", rows[:, 0], rows[:, 1], data.names, width=1.3)
    whole.fixed += [key("start", Shape.DASHES, INK, 1.8), key("now")]
    whole.paint = paint_curve
    reach = 0.75 * (whole.y.high - whole.y.low)
    share = Axis("what it adds", -reach, reach)
    shares = Panel("each unit's share", whole.x, share, [level_line(whole.x, 0, "", GREY)])
    shares.paint = paint_shares

    def build() -> Scene:
        costs = cost_panel(length.value, max(0.9 * fit.floor, 1e-4), 12)
        costs.fixed.append(level_line(costs.x, fit.good, "a good fit", GREEN))
        alt = (
            f"A lab with three panels: {data.names[1]} against {data.names[0]} with the network's "
            "curve, each unit's share of it, and the cost by step."
        )
        panels = [whole, shares, costs]
        return Scene(panels, lambda: fit.run(settings()), numbers, alt, advise=advise)

    return Lab(build, [rate], length, [units, seed])
