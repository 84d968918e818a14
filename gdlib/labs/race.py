"""The lab that races mini-batches and momentum against plain descent."""

from dataclasses import replace
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..descent import momentum
from ..models import batches, mse_gradient, with_ones
from ..plots.backdrops import cost_map, grid, logarithmic, name_axes, window
from ..plots.style import GREEN, INK
from ..training.fitting import descend_mse
from ..training.inputs import Array, features_and_label, require_rate
from ..training.mse import MSE, Summary
from ..training.rounding import number
from ..training.run import Run, descend
from .controls import Rate
from .frame import Lab, Scene, panels
from .linear import in_units
from .marks import Mark, Words
from .panels import cost_axis, key, path_painter

STEPS = 2000
FINISH = 1.05  # times the lowest cost


def race_lab(X: Any, y: Any, *, learning_rate: float = 0.1, batch_size: int | None = 32) -> Lab:
    """Cost against rows looked at, on standardized data. A `batch_size` of None is all rows."""
    require_rate(learning_rate)
    mse = MSE(Summary(features_and_label(X, y)), standardize=True)
    features, labels = in_units(mse)
    # Rows are quickest to pick when each is in one piece.
    features, labels = np.ascontiguousarray(with_ones(features)), labels.copy()
    n, best = len(labels), mse.bowl.bottom
    start = np.zeros(len(best))
    sizes = sorted({k for k in [*2 ** np.arange(10), batch_size or n] if k < n})
    options = [*((str(k), int(k)) for k in sizes), ("all", n)]
    size = widgets.SelectionSlider(
        options=options, value=min(batch_size or n, n), description="batch size"
    )
    beta = widgets.FloatSlider(0, max=0.99, step=0.01, description="momentum")

    def solve(rate: float, _: Array) -> Run:
        if size.value == n:
            return descend_mse(mse, start, rate, STEPS, momentum(beta.value))
        supply = batches(n, size.value)

        def gradient(weights: Array) -> Array:
            rows = next(supply)
            return mse_gradient(weights, features.take(rows, axis=0), labels.take(rows))

        run = descend(gradient, start, learning_rate=rate, steps=STEPS, update=momentum(beta.value))
        return replace(run, costs=mse.cost(run.path))

    def build(_: bool) -> Scene:
        figure, (left, right) = panels(2, 1)
        left.set_xlim(1, 2 * n * STEPS)
        logarithmic(left, "x")
        bottom = cost_axis(left, None, float(mse.cost(start)), mse.lowest)
        left.axhline(FINISH * mse.lowest, color=GREEN, ls=":", gid="finish line")
        rival = descend_mse(mse, start, 0.99 * mse.bowl.limit, STEPS)
        left.plot(
            *race_track(rival, n, bottom).T, "--", color=INK, gid="plain descent, near its limit"
        )
        key(left, "your runner")
        name_axes(left, "rows looked at", "cost")
        # Map the two weights that make the thinnest valley, with the others at their best.
        pair = np.sort(np.argsort(np.abs(mse.bowl.directions[-1]))[-2:])
        points = grid(window(mse, start)[pair])
        rise = (points - best[pair]) @ mse.root[:, pair].T
        names = np.array([*(f"{name} slope" for name in mse.summary.features), "intercept"])
        cost_map(right, points, (rise**2).sum(axis=-1), best[pair], names[pair])

        def paint(run: Run, step: int) -> list[Mark | Words]:
            track = race_track(run, size.value, bottom)[: step + 2]
            crossed = np.flatnonzero(track[:, 1] <= FINISH * mse.lowest)
            title = "has not reached the finish line"
            if crossed.size:
                title = f"reached the finish line after {number(track[crossed[0], 0])} rows"
            return [
                Mark(left, "line", track, 2),
                Mark(left, "dots", track[-1], 9),
                Words(left, title),
            ]

        alt = "A lab with two panels: a race of cost against rows looked at, and a map of the cost."
        return Scene(figure, [paint, path_painter(right, best[pair], pair)], solve, alt)

    rate = Rate(learning_rate, mse.bowl.limit / 500, 4 * mse.bowl.limit)
    return Lab(build, rate, STEPS, ["learning_rate", "step"], extras=[size, beta])


def race_track(run: Run, size: int, bottom: float) -> Array:
    """Rows looked at and cost. Nothing changes until the whole first batch has been seen."""
    costs = np.asarray(run.costs).clip(bottom)
    rows = np.arange(1, len(costs)) * size
    return np.column_stack([[1, size, *rows], np.append(costs[0], costs)])
