"""The lab for a classifier of two classes."""

from functools import partial
from typing import Any

import numpy as np

from ... import models
from ...descent import Array
from ...plots import INK, Marks, across, dashed, key, thin
from ...training import Run, Setup, costs_along, listing
from .. import Lab, Rate, Scene, Work, descent, run_length, values_of, weight_slider
from ..classes import Classes
from ..panels import cost_at, cost_panel, named, straight

FIRST = np.array([0.0, 1, 0])


def boundary_lab(X: Any, classes: Any, *, learning_rate: float = 1, steps: int = 1000) -> Lab:
    """Watch logistic regression separate two classes by two features, which it standardizes."""
    data = Classes(X, classes, 2)
    rate, length = Rate(learning_rate, 0.01, 300), run_length(steps, 3)
    names = [f"starting {name}" for name in [*data.names, "intercept"]]
    starts = list(map(weight_slider, names, FIRST, [(-5, 5)] * 3))

    def setup(start: Array, rate: float, steps: int, rows: Any = slice(None)) -> Setup:
        X, y = data.X[rows], data.y[rows]
        gradient = partial(models.log_loss_gradient, X=X, y=y)
        loss = partial(models.log_loss, X=X, y=y)
        return Setup(gradient, start, rate, steps, cost=loss, path_costs=loss, cost_name="loss")

    def solve() -> Work:
        return descent(setup(values_of(starts), rate.value, length.value))

    def numbers(run: Run, step: int) -> list[str]:
        weights = run.path[step]
        size = named("size of the weights", np.linalg.norm(weights))
        said = [f"weights {listing(weights, 3)}", size, cost_at(run, step, "loss")]
        return [f"step {step:,}", *said, *data.accuracy(data.X @ weights > 0)]

    def paint(run: Run, step: int) -> Marks:
        weights = run.path[step]
        marks = data.shading(np.outer([0, 1], weights))
        start = dashed(across(data.panel, run.path[0]))
        return [*marks, start, *straight(data.panel, weights, INK), *data.dots]

    # A bold run, on some of the rows, shows how low the loss axis has to reach.
    trial = setup(FIRST, 100, 1000, thin(len(data.y), 1000))
    lowest = max(np.min(costs_along(trial.path(), trial)), 1e-15)  # type: ignore[arg-type]

    def build() -> Scene:
        losses = cost_panel(length.value, lowest / 4, 6, name="loss")
        alt = (
            f"A lab with two panels: {' and '.join(data.kinds)} with the boundary and the "
            "probability, and the loss by step."
        )
        return Scene([data.panel, losses], solve, numbers, alt, starts)

    data.panel.fixed += [dashed(name="start"), key("boundary now", colour=INK)]
    data.panel.paint = paint
    return Lab(build, [rate], length)
