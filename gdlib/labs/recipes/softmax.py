"""The lab for a classifier of three classes. It has no gradient of its own."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...autograd import Tensor, cross_entropy
from ...descent import Array
from ...plots import INK, Marks, line_through, region
from ...training import Run, Setup
from .. import Lab, Rate, Scene, Work, descent, run_length
from ..classes import Classes
from ..own_code import attempt, own
from ..panels import cost_at, cost_panel

START = np.zeros((3, 3))


def softmax_lab(
    X: Any, classes: Any, *, gradient: Callable, learning_rate: float = 1, steps: int = 100
) -> Lab:
    """Watch softmax separate three classes by two features, which it standardizes.

    `gradient(weights)` gets a row for each feature and one of intercepts, and a column a class.
    """
    data = Classes(X, classes, 3)
    slope, labels = own(gradient, "gradient", START.shape), data.y.astype(int)
    rate, length = Rate(learning_rate, 0.01, 100), run_length(steps, START.size)

    def loss(weights: Array) -> Array:
        return cross_entropy(Tensor(data.X @ weights), labels).value

    def solve() -> Work:
        setup = Setup(slope, START, rate.value, length.value, cost=loss, cost_name="loss")
        return attempt(lambda: descent(setup), START)  # no slider holds this start

    def numbers(run: Run, step: int) -> list[str]:
        predicted = (data.X @ run.path[step]).argmax(axis=1)
        return [f"step {step:,}", cost_at(run, step, "loss"), *data.accuracy(predicted)]

    def paint(run: Run, step: int) -> Marks:
        weights = run.path[step].T
        regions = [region(data.panel, *(weights[k] - weights[[k - 1, k - 2]])) for k in range(3)]
        outlines = [line_through(points + points[:1], INK, 1.5) for points in regions]
        return [*data.shading(weights), *outlines, *data.dots]

    def build() -> Scene:
        panels = [data.panel, cost_panel(length.value, 0.05, 3, name="loss")]
        alt = (
            f"A lab with two panels: the regions of {', '.join(data.kinds)}, and the loss by step."
        )
        # Trials on a learner's own autograd would take many seconds, so there is no advice.
        return Scene(panels, solve, numbers, alt, changes=None)

    data.panel.paint = paint
    return Lab(build, [rate], length)
