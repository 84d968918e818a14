"""The lab that races mini-batches and momentum against plain descent."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ... import models
from ...descent import Array, momentum
from ...plots import GREEN, LogAxis, Marks, Panel, cost_map, dashed, grid, key, path_on, window
from ...training import MSE, Run, Setup, Summary, features_and_label, number, whole_number
from .. import Lab, Rate, Scene, Slider, Work, descent, run_length, whole_slider
from ..linear_model import in_units
from ..panels import cost_at, cost_axis, history, level_line

STEPS = 2000
FINISH = 1.05  # times the lowest cost


def race_course(X: Any, y: Any) -> tuple[MSE, Array, float]:
    """The cost on standardized data, the start, and the cost at the finish line."""
    mse = MSE(Summary(features_and_label(X, y)), standardize=True)
    start = np.zeros_like(mse.best)
    return mse, start, max(FINISH * mse.lowest, 1e-6 * mse.cost(start))


def race_lab(X: Any, y: Any, *, learning_rate: float = 0.1, batch_size: int | None = 32) -> Lab:
    """Cost against rows looked at, on standardized data. A `batch_size` of None is all rows."""
    mse, start, finish = race_course(X, y)
    features, labels = in_units(mse)
    rows = np.ascontiguousarray(models.with_ones(features))
    n = len(labels)
    first = n if batch_size is None else min(whole_number(batch_size, "batch_size"), n)
    size = whole_slider("batch size", first, np.minimum([*2 ** np.arange(10), n], n))
    size.words = {n: "all"}
    beta = Slider("momentum", 0.0, [k / 100 for k in range(100)])
    rate = Rate(learning_rate, mse.bowl.limit / 500, 4 * mse.bowl.limit)
    length = run_length(STEPS, len(start))
    rival = mse.cost(mse.setup(start, 0.99 * mse.bowl.limit, STEPS).path())
    valley = thinnest_valley(mse, start)

    def by_batches(size: int) -> Callable:
        """A mini-batch gradient. Each new one meets the same batches in the same order."""
        supply = models.batches(n, size)

        def gradient(weights: Array) -> Array:
            batch = next(supply)
            return models.mse_gradient(weights, rows.take(batch, axis=0), labels[batch])

        return gradient

    def setup(size: int, beta: float) -> Setup:
        whole = mse.setup(start, rate.value, length.value, momentum(beta))
        if size == n:
            return whole
        return replace(whole, gradient=by_batches(size), fresh_gradient=partial(by_batches, size))

    def solve() -> Work:
        return descent(setup(size.value, beta.value))

    def changes() -> dict[str, Setup]:
        others = {}
        if beta.value:
            others["Set the momentum to 0"] = setup(size.value, 0)
        if size.value < n:
            others["Set the batch size to all"] = setup(n, beta.value)
        return others

    def numbers(run: Run, step: int) -> list[str]:
        crossed = np.flatnonzero(run.costs[: step + 1] <= finish)
        result = "has not reached the finish line"
        if crossed.size:
            result = f"reached the finish line after {number(crossed[0] * size.value)} rows"
        return [f"step {step:,}", cost_at(run, step), result]

    def build() -> Scene:
        seen = LogAxis("rows looked at", 1, 2 * n * length.value)
        race = Panel("the race", seen, cost_axis(finish / FINISH, 2 * mse.cost(start)), width=1.8)
        name = "plain descent, near its largest stable rate"
        race.fixed += [
            key("your runner"),
            dashed(np.column_stack(track(rival, n)), name),
            level_line(seen, finish, "finish line", GREEN),
        ]

        def paint(run: Any, step: int) -> Marks:
            return history(race, *track(run.costs[: step + 1], size.value), floor=race.y.low)

        race.paint = paint
        alt = "A lab with two panels: a race of cost against rows looked at, and a map of the cost."
        return Scene([race, valley], solve, numbers, alt, changes=changes)

    return Lab(build, [rate], length, [size, beta])


def track(costs: Array, size: int) -> tuple[Array, Array]:
    """Rows looked at, and the cost. Nothing changes until the whole first batch has been seen."""
    rows = np.append([1, size], size * np.arange(1.0, len(costs)))
    return rows, np.append(costs[0], costs)


def thinnest_valley(mse: MSE, start: Array) -> Panel:
    """A map of the two weights that make the thinnest valley, with the others at their best."""
    pair = np.sort(np.argsort(abs(mse.bowl.directions[-1]))[-2:])
    best, limits = mse.bowl.bottom[pair], window(mse, start)[pair]
    rise = (grid(limits) - best) @ mse.root[:, pair].T
    names = np.array([*(f"{name} slope" for name in mse.summary.features), "intercept"])
    panel = cost_map(names[pair].tolist(), limits, (rise**2).sum(axis=-1), [best])
    panel.paint = lambda run, step: path_on(panel, run.path[:, pair], step)
    return panel
