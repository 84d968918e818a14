"""Labs on a linear model: by hand, and by descent."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np

from ..checks.gradients import check_gradient
from ..models import with_ones
from ..plots.backdrops import line_map, name_axes, padded, thin, window
from ..plots.style import BLUE
from ..training.fitting import descend_mse
from ..training.inputs import Array, features_and_label, require_rate, starting_weights, step_count
from ..training.mse import MSE, Summary
from ..training.rounding import number
from ..training.run import Run, descend
from .controls import Rate, weight_slider
from .frame import CONTROLS, Lab, Scene, panels
from .marks import Mark, Words
from .panels import (
    agreement_panel,
    cost_panel,
    data_panel,
    line_painter,
    path_painter,
    weights_panel,
)

MOST_SLIDERS = 200


def lab(
    x: Any,
    y: Any,
    *,
    learning_rate: float | None = None,
    start: Any = None,
    steps: int = 500,
    standardize: bool = False,
    controls: Sequence[str] = CONTROLS,
    gradient: Callable | None = None,
) -> Lab:
    """Watch descent fit y against one feature or several.

    Your own `gradient(weights, x, y)` or `gradient(weights)` drives the run, if you give one.
    """
    summary = Summary(features_and_label(x, y))
    width = len(summary.mean)
    if width > MOST_SLIDERS:
        raise ValueError(f"A lab shows at most {MOST_SLIDERS} weights. Use gdlib.fit instead.")
    first = np.zeros(width) if start is None else starting_weights(start, width)
    steps, standardize = step_count(steps, width), bool(standardize)
    mse = {side: MSE(summary, side) for side in (False, True)}
    if learning_rate is None:
        learning_rate = float(f"{mse[standardize].bowl.limit / 4:.1g}")
    require_rate(learning_rate)
    limits = [
        mse[side].bowl.limit for side in mse if side == standardize or "standardize" in controls
    ]

    def build(side: bool) -> Scene:
        return scene(mse[side], first if side == standardize else 0 * first, steps, side, gradient)

    rate = Rate(learning_rate, min(limits) / 200, 3 * max(limits))
    return Lab(build, rate, steps, controls, standardize)


def in_units(mse: MSE, rows: Any = slice(None)) -> tuple[Array, Array]:
    table = (mse.summary.data.rows(rows) - mse.units.centre) / mse.units.scale
    return table[:, :-1], table[:, -1]


def scene(
    mse: MSE, start: Array, steps: int, standardized: bool, gradient: Callable | None
) -> Scene:
    data, best, limits = mse.summary.data, mse.bowl.bottom, window(mse, start)
    names = [f"{name} (standardized)" if standardized else name for name in data.names]
    figure, (left, middle, right) = panels(1.1, 1, 1)
    X, y = in_units(mse, thin(len(data), 2000 if len(start) == 2 else 250))
    if len(start) == 2:
        weights = ["slope", "intercept"]
        data_panel(left, X[:, 0], y, names)
        left.set_ylim(padded([*y, *(start[0] * X[:, 0] + start[1])], 0.12))
        line_map(middle, mse, np.array([padded(ends, 0.03) for ends in limits]))
        painters = [line_painter(left), path_painter(middle, best)]
        alt = f"{names[1]} against {names[0]} with the line so far, its path on a map of the cost"
    else:
        weights = [*data.names[:-1], "intercept"]
        painters = [
            agreement_panel(left, with_ones(X).dot, y, names[-1]),
            weights_panel(middle, steps, weights, limits, best),
        ]
        alt = f"predicted against actual {names[-1]}, each weight by step"
    highest = mse.cost(limits.T).max()
    painters.append(cost_panel(right, steps, mse.lowest, highest))

    def solve(rate: float, start: Array) -> Run:
        return descend_mse(mse, start, rate, steps)

    sliders = [
        weight_slider(f"starting {name}", *place)
        for name, *place in zip(weights, start, limits, strict=True)
    ]
    alt = f"A lab with three panels: {alt}, and the cost by step."
    solver = solve if gradient is None else driven_by(gradient, mse, start, steps)
    return Scene(figure, painters, solver, alt, sliders, mse.bowl.limit)


def driven_by(gradient: Callable, mse: MSE, start: Array, steps: int) -> Callable:
    """Descend with the reader's gradient. If it is wrong, the verdict blames it, not the rate."""
    X, y = in_units(mse)
    x = X[:, 0] if X.shape[1] == 1 else with_ones(X)
    needed = [p for p in signature(gradient).parameters.values() if p.default is p.empty]

    def own(weights: Array) -> Any:
        return gradient(weights, x.copy(), y.copy()) if len(needed) > 1 else gradient(weights)

    feedback = check_gradient(own, mse.cost, start)

    def solve(rate: float, start: Array) -> Run:
        if feedback.message.startswith("Not tried"):
            waiting = "Not tried yet. Finish your gradient, run its cell, then run this one again."
            return Run(start[None], mse.cost(start[None]), "unfinished", waiting)
        run = descend(own, start, learning_rate=rate, steps=steps)
        run = replace(run, costs=mse.cost(run.path))
        if feedback.ok:
            return run
        status = "diverged" if run.status == "diverged" else "unfinished"
        blame = f"Wrong gradient. Mend it before you tune the rate. {feedback.message}"
        return replace(run, status=status, verdict=blame)

    return solve


def hand_lab(x: Any, y: Any) -> Lab:
    """Move a line by hand, and see its cost beside the lowest that any line has."""
    data = features_and_label(x, y)
    if len(data.names) > 2:
        raise ValueError("A line can be moved by hand for one feature only. Give one column.")
    mse = MSE(Summary(data), standardize=False)
    start = np.array([0, float(f"{mse.summary.mean[1]:.1g}")])
    xs, ys = data.rows(thin(len(data), 200)).T

    def solve(_: float, weights: Array) -> Run:
        cost = mse.cost(weights)
        scores = f"Your line scores {number(cost)}, and the computer's {number(mse.lowest)}."
        status, verdict = (
            "unfinished",
            f"Behind. {scores} Lower is better: shorten the long misses.",
        )
        if cost <= 1.02 * mse.lowest + 1e-12:
            status, verdict = "converged", f"Level. {scores} No line can do better than that."
        return Run(weights[None], cost[None], status, verdict)

    def build(_: bool) -> Scene:
        figure, (left, right) = panels(2.2, 1)
        data_panel(left, xs, ys, data.names)
        top = 1.5 * mse.cost(start) or 1
        right.plot([1, 1], [0, mse.lowest], color=BLUE, lw=40, solid_capstyle="butt")
        right.set(xlim=(-0.7, 1.7), ylim=(0, top))
        name_axes(right, "", "score")
        right.set_xticks([0, 1], ["you", "computer"])

        def paint(run: Run, step: int) -> list[Mark | Words]:
            (slope, intercept), cost = run.weights, float(mse.cost(run.weights))
            misses = np.column_stack([xs, ys, xs, slope * xs + intercept])
            heights = np.linspace(-0.3, 0.3, 60)
            bar = np.column_stack([heights, 0 * heights, heights, 0 * heights + min(cost, top)])
            score = Words(right, f"your score: {number(cost)}")
            return [Mark(left, "sticks", misses, 1, BLUE), Mark(right, "sticks", bar, 1.5), score]

        places = zip(["slope", "intercept"], start, window(mse, start), strict=True)
        alt = (
            f"A lab with two panels: {data.names[1]} against {data.names[0]} with your line and "
            "its misses, and your score beside the computer's."
        )
        sliders = [weight_slider(*place) for place in places]
        return Scene(figure, [paint, line_painter(left, with_start=False)], solve, alt, sliders)

    return Lab(build, Rate(1, 1, 10), 0, ["start"])
