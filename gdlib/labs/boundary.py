"""The lab for a classifier of two classes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..descent import Array
from ..models import with_ones
from ..plots.colours import BLUE, INK, ORANGE
from ..plots.limits import padded, thin
from ..training.advice import Reach
from ..training.inputs import features_and_classes
from ..training.rounding import listing
from ..training.run import Run, examine, with_advice
from ..training.setup import Setup
from .axes import Axis
from .controls import Rate, run_length, weight_slider
from .frame import Lab, Scene
from .marks import Mark, Marks, Panel, Shape, across, key, region
from .panels import close_up_panel, cost_panel, data_dots, named, straight
from .recipes import recipe

CLASSES = [(BLUE, Shape.DOTS), (ORANGE, Shape.SQUARES)]
SURE = np.array([0.55, 0.65, 0.75, 0.85, 0.95])  # the probabilities at which the shade deepens


@recipe
def boundary_lab(X: Any, classes: Any, *, learning_rate: float = 1, steps: int = 1000) -> Lab:
    """Watch logistic regression separate two classes by two features, which it standardizes."""
    data, kinds = features_and_classes(X, classes)
    if len(kinds) != 2 or len(data.names) != 3:
        raise ValueError("This lab needs two feature columns and exactly two classes.")
    Z, y = with_ones(data.standardized()[:, :2]), data.rows()[:, 2]
    rate, length = Rate(learning_rate, 0.01, 300), run_length(steps, 3)
    names = [*data.names[:2], "intercept"]
    starts = [
        weight_slider(f"starting {n}", w, (-5, 5)) for n, w in zip(names, [0, 1, 0], strict=True)
    ]
    gradient, cost = log_loss_of(Z, y)

    def solve() -> Run:
        start = np.array([slider.value for slider in starts])
        return examine(Setup(gradient, start, rate.value, length.value, cost=cost), costs=cost)

    def advise(run: Run, reach: Reach) -> Run:
        return with_advice(run, replace(reach, effort=min(30, 200_000 // len(y))))

    def numbers(run: Run, step: int) -> list[str]:
        weights = run.path[step]
        wrong = f"{np.sum((Z @ weights > 0) != y):,} of {len(y):,} wrong"
        size = named("size of the weights", np.linalg.norm(weights))
        cost = named("cost", np.asarray(run.costs)[step])
        return [f"step {step:,}", f"weights {listing(weights, 3)}", size, cost, wrong]

    def build() -> Scene:
        # Two trial runs, on some of the rows, show how low the cost axis has to reach.
        some = thin(len(y), 1000)
        slope, height = log_loss_of(Z[some], y[some])
        paths = [Setup(slope, np.array([0.0, 1, 0]), r, length.value).path() for r in (10, 100)]
        lowest = max(min(height(path[-1]) for path in paths), 1e-15)
        panels = [classes_panel(Z, y, names, kinds), cost_panel(length.value, lowest / 2, 6)]
        panels.append(close_up_panel(length.value))
        alt = (
            f"A lab with three panels: {' and '.join(kinds)} with the boundary and the "
            "probability, the cost by step, and the later costs close up."
        )
        return Scene(panels, solve, numbers, alt, starts, advise=advise)

    return Lab(build, [rate], length)


def log_loss_of(X: Array, y: Array) -> tuple[Callable, Callable]:
    """models.log_loss_gradient and log_loss, with the part that never changes done once."""
    signed = np.asfortranarray(X * (2 * y - 1)[:, None])  # so that a right score is positive
    scores, total = signed.dot, (signed.T / -len(y)).dot

    def gradient(weights: Array) -> Array:
        return total(np.reciprocal(1.0 + np.exp(scores(weights))))

    def cost(weights: Array) -> Array:
        if weights.size * len(y) > 100_000 and weights.ndim > 1:  # keep within the cache
            parts = np.array_split(weights, min(len(weights), weights.size * len(y) // 50_000))
            return np.concatenate([block(part) for part in parts])
        return block(weights)

    def block(weights: Array) -> Array:
        against = -weights @ signed.T
        losses = np.log1p(np.exp(against.clip(-700, 700)))
        return np.maximum(losses, against).mean(axis=-1)

    return gradient, cost


def classes_panel(Z: Array, y: Array, names: list[str], kinds: list[str]) -> Panel:
    axes = [Axis(f"{names[j]} (standardized)", *padded(Z[:, j])) for j in (0, 1)]
    panel = Panel("the probability", axes[0], axes[1], width=2.3)
    dots = []
    for k, (colour, shape) in enumerate(CLASSES):
        some = data_dots(*Z[y == k, :2].T, colour, shape, most=300)
        dots.append(replace(some, opacity=1, rim=True, size=5.5))
        panel.fixed.append(key(kinds[k], shape, colour, 8))
    panel.fixed += [key("start", Shape.DASHES, INK, 1.8), key("boundary now", colour=INK)]
    for kind, (colour, _) in zip(kinds, CLASSES, strict=True):
        panel.fixed.append(replace(key(f"sure of {kind}", Shape.AREA, colour, 0), opacity=0.27))

    def paint(run: Run, step: int) -> Marks:
        weights, marks = run.path[step], list[Any]()
        for sign, (colour, _) in zip([-1, 1], CLASSES, strict=True):
            for score in np.log(SURE / (1 - SURE)):
                surer = region(panel, sign * weights - [0, 0, score])
                marks.append(Mark(Shape.AREA, surer, colour, 0, opacity=0.06))
        start = Mark(Shape.DASHES, across(panel, *run.path[0]), INK, 1.8)
        return [*marks, start, *straight(panel, *weights, colour=INK), *dots]

    panel.paint = paint
    return panel
