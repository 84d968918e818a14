"""Labs for the models that are not a straight line: a classifier and a small network."""

from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any

import ipywidgets as widgets
import numpy as np

from .. import models
from ..descent import momentum
from ..plots.style import INK
from ..training.inputs import Array, features_and_label, require_rate
from ..training.mse import MSE, Summary
from ..training.rounding import number
from ..training.run import Run, descend
from .controls import Rate, weight_slider
from .frame import Lab, Scene, panels
from .linear import in_units
from .marks import Mark, Words
from .panels import across, cost_panel, data_panel, key, note_if_unseen, straight


def boundary_lab(X: Any, classes: Any, *, learning_rate: float = 1, steps: int = 1000) -> Lab:
    """Watch logistic regression separate two classes by two features, which it standardizes."""
    require_rate(learning_rate)
    kinds, y = np.unique(np.asarray(classes).astype(str), return_inverse=True)
    if len(kinds) != 2 or np.shape(X)[1:] != (2,):
        raise ValueError("This lab needs two feature columns and exactly two classes.")
    data = features_and_label(X, y)
    Z = models.with_ones(in_units(MSE(Summary(data), standardize=True))[0])
    y, start = y.ravel().astype(float), np.array([0.0, 1, 0])

    def solve(rate: float, start: Array) -> Run:
        run = descend(
            lambda w: models.log_loss_gradient(w, Z, y), start, learning_rate=rate, steps=steps
        )
        parts = np.array_split(run.path, 1 + run.path.size * len(y) // 10**6)
        return replace(run, costs=np.concatenate([models.log_loss(part, Z, y) for part in parts]))

    def build(_: bool) -> Scene:
        figure, (left, right) = panels(1.5, 1)
        names = [f"{name} (standardized)" for name in data.names[:2]]
        data_panel(left, Z[:, 0], Z[:, 1], names, kinds[y.astype(int)])
        key(left, "start", "--", INK)
        key(left, "boundary now")

        def paint(run: Run, step: int) -> list[Mark | Words]:
            weights = run.path[step]
            wrong = np.sum((Z @ weights > 0) != y)
            size = number(np.linalg.norm(weights))
            return [
                Mark(left, "dashes", across(left, *run.path[0]), 1.8, INK),
                *straight(left, *weights),
                Words(left, f"{wrong} of {len(y)} wrong; size of the weights {size}"),
            ]

        floor = np.min(np.asarray(solve(10, start).costs)) / 2
        ends = (-5, 5)  # of each starting slider
        highest = models.log_loss(np.array(list(product(ends, repeat=3))), Z, y).max()
        painters = [paint, cost_panel(right, steps, None, highest / 2, floor)]
        named = zip([*data.names[:2], "intercept"], start, strict=True)
        sliders = [weight_slider(f"starting {name}", value, ends) for name, value in named]
        alt = (
            f"A lab with two panels: {' and '.join(kinds)} with the boundary, and the cost by step."
        )
        return Scene(figure, painters, solve, alt, sliders)

    return Lab(build, Rate(learning_rate, 0.01, 300), steps, ["learning_rate", "start", "step"])


def network_lab(x: Any, y: Any, *, learning_rate: float = 0.1, steps: int = 300) -> Lab:
    """Watch a small network bend to fit y against one feature, with momentum 0.9."""
    require_rate(learning_rate)
    data = features_and_label(x, y)
    if len(data.names) > 2:
        raise ValueError("This lab draws a curve, so it takes one feature. Give one column.")
    line = MSE(Summary(data), standardize=True)
    z, labels = (np.ravel(part) for part in in_units(line))
    centre, scale = line.units.centre, line.units.scale
    units = widgets.IntSlider(4, min=1, max=6, description="hidden units")
    seed = widgets.IntSlider(0, max=39, description="starting seed")

    def solve(rate: float, _: Array) -> Run:
        @cache  # the cost and the gradient at a step come from one pass
        def both(*weights: float) -> tuple[float, Array]:
            return models.backpropagate(np.array(weights), z, labels)

        return descend(
            lambda weights: both(*weights)[1],
            models.network_start(units.value, seed.value),
            learning_rate=rate,
            steps=steps,
            cost=lambda weights: both(*weights)[0],
            update=momentum(0.9),
        )

    def build(_: bool) -> Scene:
        figure, (left, right) = panels(1.7, 1)
        xs, ys = data.rows().T
        data_panel(left, xs, ys, data.names)
        key(left, "start", "--", INK)
        key(left, "now")
        along = np.linspace(z.min(), z.max(), 80)

        def curve(weights: Array) -> Array:
            heights = models.network(weights, along).clip(-10, 10)
            return centre + scale * np.column_stack([along, heights])

        def paint(run: Run, step: int) -> list[Mark | Words]:
            error = scale[1] * np.sqrt(np.asarray(run.costs)[step])
            now = curve(run.path[step])
            return [
                Mark(left, "dashes", curve(run.path[0]), 1.8, INK),
                Mark(left, "line", now, 3.5),
                Words(left, f"typical miss {number(error)}"),
                *note_if_unseen(left, now[:, 1], "the curve is off the picture", 0.9),
            ]

        floor = np.min(np.asarray(solve(0.1, along).costs))
        alt = (
            f"A lab with two panels: {data.names[1]} against {data.names[0]} with the network's "
            "curve, and the cost by step."
        )
        return Scene(figure, [paint, cost_panel(right, steps, None, 5, floor)], solve, alt)

    rate = Rate(learning_rate, 0.001, 2)
    return Lab(build, rate, steps, ["learning_rate", "step"], extras=[units, seed])
