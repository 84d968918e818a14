"""The lab that maps every pair of learning rate and momentum by the steps that it needs."""

from typing import Any

import numpy as np

from ...descent import Array, momentum, momentum_step
from ...plots import (
    GREEN,
    GREY,
    INK,
    PINK,
    Axis,
    Marks,
    Panel,
    Shape,
    area_inside,
    bands,
    dots_at,
    key,
    region,
    stars_at,
)
from ...training import MSE, Run, number, quietly, rounded
from .. import Lab, Scene, Slider, weight_slider, whole_slider
from ..panels import cost_panel, level_line
from .race import FINISH, race_course

STEPS = 300
MOST_FEATURES = 20  # the map is about 10,000 runs, and each feature adds to all of them


@quietly  # many of the runs diverge
def momentum_lab(X: Any, y: Any) -> Lab:
    """Tune the rate and the momentum of a linear fit, on standardized data."""
    mse, start, finish = race_course(X, y)
    limit = mse.bowl.limit
    if len(start) > MOST_FEATURES + 1:
        raise ValueError(f"This lab takes at most {MOST_FEATURES} features. Use fewer.")
    rate = weight_slider("learning rate", rounded(0.8 * limit, 1), (limit / 100, 2.2 * limit))
    beta = Slider("momentum", 0.0, [k / 100 for k in range(100)])

    def solve() -> Run:
        path = mse.setup(start, rate.value, STEPS, momentum(beta.value)).path()
        costs, stable = mse.cost(path), limit * (1 + beta.value)
        status, verdict = "unfinished", f"Too slow. At step {STEPS} it is above the finish line."
        if rate.value > stable:
            cause = f"With this momentum, the largest stable rate is {number(stable)}."
            status, verdict = "diverged", f"Diverged. {cause}"
        elif costs[-1] <= finish:
            touch = np.argmax(costs <= finish)
            stay = np.flatnonzero(costs > finish).max(initial=-1) + 1
            verdict = f"Finished. It is below the finish line from step {stay}"
            verdict += "." if touch == stay else f", after first touching it at step {touch}."
        return Run(path, costs, status, verdict)

    def paint(run: Run, step: int) -> Marks:
        return [dots_at([rate.value, beta.value], size=13, rim=True)]

    rates, betas = np.meshgrid(rate.notches, beta.notches)
    ends = rates[0, [0, -1]]
    steps = steps_to_finish(mse, rates.ravel(), betas.ravel(), finish).reshape(rates.shape)
    steps[rates > limit * (1 + betas)] = np.inf
    axes = Axis("learning rate", 0, ends[1]), Axis("momentum", -0.03, 1)
    the_map = Panel("steps to finish and stay", *axes, paint=paint, width=1.2, is_map=True)
    the_map.drags = rate, beta
    quickest = [rates.flat[steps.argmin()], betas.flat[steps.argmin()]]
    the_map.fixed += [
        area_inside(the_map.corners, GREY, 0, f"over {STEPS} steps", opacity=0.5),
        *bands(np.log(np.where(steps <= STEPS, steps + 1, np.nan)), [ends, (0, 0.99)]),
        key("more steps", Shape.SCALE),
        area_inside(region(the_map, (1, -limit, -limit)), PINK, 0, "diverges"),
        stars_at(quickest, INK, 22, "quickest"),
        key("your run", Shape.DOTS, size=10),
    ]
    costs = cost_panel(STEPS, finish / FINISH, 2 * mse.cost(start))
    costs.fixed.append(level_line(costs.x, finish, "finish line", GREEN))

    alt = "A lab with two panels: the steps that each rate and momentum need, and the cost by step."
    scene = Scene([the_map, costs], solve, lambda *_: [], alt, [rate, beta])
    return Lab(lambda: scene, length=whole_slider("run length", STEPS, []), controls=["start"])


def steps_to_finish(mse: MSE, rates: Any, betas: Any, finish: float) -> Array:
    """For many runs at once, a column for each: the step from which the cost stays finished.

    The first touch would not do: with much momentum that is luck, and the cost swings up again.
    """
    errors = np.outer(-mse.best, np.ones(len(rates)))  # the weights, less the best ones
    steps, memory = np.zeros(len(rates)), dict[str, Array]()
    for step in range(STEPS + 1):
        gradient = mse.hessian @ errors
        cost = mse.lowest + (errors * gradient).sum(axis=0) / 2
        steps[cost > finish] = step + 1
        errors = momentum_step(betas, errors, gradient, rates, memory)
    return steps
