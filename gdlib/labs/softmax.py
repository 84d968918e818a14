"""The lab for a classifier of three classes. It has no gradient of its own."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..descent import Array
from ..models import with_ones
from ..plots.colours import BLUE, GREEN, INK, ORANGE
from ..plots.limits import padded
from ..training.advice import Reach
from ..training.inputs import features_and_classes
from ..training.run import Run, examine
from ..training.setup import Setup
from .axes import Axis
from .controls import Rate, run_length
from .frame import Lab, Scene
from .marks import Mark, Marks, Panel, Shape, region
from .own_code import own
from .panels import cost_panel, data_dots, named
from .recipes import recipe

CLASSES = [(BLUE, Shape.DOTS), (ORANGE, Shape.SQUARES), (GREEN, Shape.DOTS)]
LEADS = [0.5, 1, 2, 3]  # over both other scores, at which the shade deepens


@recipe
def softmax_lab(
    X: Any, classes: Any, *, gradient: Callable, learning_rate: float = 1, steps: int = 100
) -> Lab:
    """Watch softmax separate three classes by two features, which it standardizes.

    `gradient(weights)` gets a row for each feature and one of intercepts, and a column a class.
    """
    data, kinds = features_and_classes(X, classes)
    if len(kinds) != 3 or len(data.names) != 3:
        raise ValueError("This lab needs two feature columns and exactly three classes.")
    Z, y = with_ones(data.standardized()[:, :2]), data.rows()[:, 2].astype(int)
    start, slope = np.zeros((3, 3)), own(gradient, "gradient", (3, 3))
    rate, length = Rate(learning_rate, 0.01, 100), run_length(steps, start.size)

    def cost(weights: Array) -> float:
        scores = weights.T @ Z.T
        scores -= scores.max(axis=0)  # the same probabilities, and no overflow
        return np.mean(np.log(np.exp(scores).sum(axis=0)) - scores[y, np.arange(len(y))])

    def solve() -> Run:
        return examine(Setup(slope, start, rate.value, length.value, cost=cost))

    def advise(run: Run, reach: Reach) -> Run:
        return run  # trials on a learner's own autograd would hold up the sliders for seconds

    def numbers(run: Run, step: int) -> list[str]:
        if not run.path.size:
            return []
        wrong = np.sum((Z @ run.path[step]).argmax(axis=1) != y)
        height = named("cost", np.asarray(run.costs)[step])
        return [f"step {step:,}", height, f"{wrong:,} of {len(y):,} wrong"]

    def build() -> Scene:
        panels = [regions_panel(Z, y, data.names, kinds), cost_panel(length.value, 0.05, 3)]
        alt = f"A lab with two panels: the regions of {', '.join(kinds)}, and the cost by step."
        return Scene(panels, solve, numbers, alt, advise=advise)

    return Lab(build, [rate], length)


def regions_panel(Z: Array, y: Array, names: list[str], kinds: list[str]) -> Panel:
    axes = [Axis(f"{names[j]} (standardized)", *padded(Z[:, j])) for j in (0, 1)]
    panel = Panel("deeper shade: surer of the class", axes[0], axes[1], width=1.5)
    for k, (colour, shape) in enumerate(CLASSES):
        dots = data_dots(Z[y == k, 0], Z[y == k, 1], colour, shape)
        panel.fixed.append(replace(dots, name=kinds[k]))

    def paint(run: Run, step: int) -> Marks:
        marks: Marks = []
        for k, (colour, _) in enumerate(CLASSES if run.path.size else []):
            weights = run.path[step].T
            ahead = weights[k] - np.delete(weights, k, axis=0)  # of each rival's score
            for lead in LEADS:
                surer = region(panel, *(ahead - [0, 0, lead]))
                marks.append(Mark(Shape.AREA, surer, colour, 0, opacity=0.07))
            if outline := region(panel, *ahead):
                marks.append(Mark(Shape.LINE, [*outline, outline[0]], INK, 1.5))
        return marks

    panel.paint = paint
    return panel
