"""The lab where a line is moved by hand."""

from typing import Any

import numpy as np

from ...pictures.cost_maps import line_cost
from ...plots import (
    BLUE,
    ORANGE,
    Axis,
    Labelled,
    Marks,
    Note,
    Panel,
    boxes,
    key,
    line_through,
    sticks,
    thin,
    window,
)
from ...training import Run, number, rounded
from .. import Lab, Scene, values_of, weight_slider
from ..panels import cost_at, data_panel, straight


def hand_lab(x: Any, y: Any) -> Lab:
    """Move a line by hand, and see its cost beside the lowest that any line has."""
    mse = line_cost(x, y)
    data, start = mse.summary.data, np.array([0, rounded(mse.summary.mean[1], 1)])
    sliders = list(map(weight_slider, ["slope", "intercept"], start, window(mse, start)))
    xs, ys = data.rows(thin(len(data), 200)).T

    def solve() -> Run:
        path = values_of(sliders)[None]
        cost = mse.cost(path)
        both = f"Your line's cost is {number(cost[0])}, and the computer's is {number(mse.lowest)}."
        status, verdict = "unfinished", f"Behind. {both} Shorten the long residuals."
        if cost <= 1.01 * mse.lowest + 1e-12 * mse.cost(start):  # the lowest may be 0
            status, verdict = "converged", f"Level. {both} No line can beat the computer's."
        elif cost <= 1.05 * mse.lowest:
            verdict = f"Nearly level. {both} Try small moves of both weights."
        return Run(path, cost, status, verdict)

    def paint_line(run: Run, step: int) -> Marks:
        slope, intercept = run.weights
        ends = np.column_stack([xs, ys]), np.column_stack([xs, slope * xs + intercept])
        return [line_through(sticks(*ends), BLUE, 1.3), *straight(line, [slope, -1, intercept])]

    def paint_cost(run: Run, step: int) -> Marks:
        cost = float(mse.cost(run.weights))
        return [
            boxes(-0.3, 0.3, 0, min(cost, top), ORANGE),
            Note("above the picture" * (cost > top)),
        ]

    def numbers(run: Run, step: int) -> list[str]:
        weights = [f"{slider.name} {number(slider.value, 6)}" for slider in sliders]
        return [*weights, cost_at(run, 0, "your cost")]

    line = data_panel("your line", xs, ys, data.names, width=2)
    line.fixed += [key("your line"), key("residuals", colour=BLUE, size=1.3)]
    line.paint = paint_line
    top = 1.5 * float(mse.cost(start)) or 1
    axes = Labelled("", -0.6, 1.6, {0: "you", 1: "computer"}), Axis("cost", 0, top)
    costs = Panel("lower is better", *axes, [boxes(0.7, 1.3, 0, mse.lowest, BLUE)], paint_cost)
    alt = (
        f"A lab with two panels: {data.names[1]} against {data.names[0]} with your line and "
        "its residuals, and your cost beside the computer's."
    )
    return Lab(lambda: Scene([line, costs], solve, numbers, alt, sliders))
