"""The exercises of lesson 06."""

from collections.abc import Callable

import numpy as np

from ...models import Array
from ..exercise import Exercise, Slip, Trap
from .common import LINES, described, floats
from .lesson02 import GRADIENT_SLIPS, line_gradient


def numeric_gradient(cost: Callable, weights: Array) -> Array:
    slopes = []
    for j in range(len(weights)):
        nudge = np.zeros(len(weights))
        nudge[j] = 1e-6
        slope = (cost(weights + nudge) - cost(weights - nudge)) / 2e-6
        slopes.append(slope)
    return np.array(slopes)


def safe_cost(predictions: Array, y: Array) -> float:
    residuals = np.ravel(y) - predictions
    return np.mean(residuals**2)


def every_step(gradient: Callable, start: Array, learning_rate: float, steps: int) -> list:
    weights, path = start, [start]
    for _ in range(steps):
        weights = weights - learning_rate * gradient(weights)
        path.append(weights)
    return path


COST = described("w[0]² × w[1] + w[1]³", lambda w: w[0] ** 2 * w[1] + w[1] ** 3)
SQUARES = described("the sum of the squares", lambda w: np.sum(np.square(w)))


def fit_and_predict(x: Array, y: Array, new_x: float) -> float:
    z = (x - x.mean()) / x.std()
    m, b = 0.0, 0.0
    for _ in range(200):
        errors = np.ravel(y) - (m * z + b)
        m = m + 0.1 * 2 * np.mean(errors * z)
        b = b + 0.1 * 2 * np.mean(errors)
    new_z = (new_x - x.mean()) / x.std()
    return m * new_z + b


def with_bugs(broadcast: bool, slow: bool, unscaled: bool) -> Callable:
    """The exercise's listing, with some of its bugs left in."""

    def wrong(x: Array, y: Array, new_x: float) -> float:
        m, b = np.mean((x - x.mean()) / x.std() * np.ravel(y)), np.mean(y)
        arrived = 1 - (1 - 2 * 0.0001) ** 200 if slow else 1
        new_z = new_x if unscaled else (new_x - x.mean()) / x.std()
        return arrived * (b if broadcast else m * new_z + b)

    return wrong


BROADCAST = (
    "The slope stays at 0. Print the shape of `errors`: a column has met a flat array, so every "
    "label is compared with every prediction."
)
SLOW = "The weights have not arrived. Run ten times as long, and they move: the rate is too small."
UNSCALED = "The fit is right, but `new_x` goes in raw. Standardize it as `x` was standardized."


EXERCISES = [
    Exercise(
        numeric_gradient,
        [(COST, floats(1.5, -2.5)), (SQUARES, floats(0.5, 3.25, -1.75))],
        slips=[
            Slip(
                "nudged-together",
                "All the weights are nudged at once. Nudge one at a time.",
                lambda cost, w: [sum(numeric_gradient(cost, w))] * len(w),
            ),
            Slip(
                "nudged-together",
                "That nudges all the weights at once, and gives one slope. Nudge one at a time.",
                lambda cost, w: sum(numeric_gradient(cost, w)),
            ),
        ],
        traps=[
            Trap(
                "integer-array",
                "It works for floats, but an array of whole numbers drops any fraction put in "
                "it: 2 + 0.000001 is stored as 2. Start from weights * 1.0, or np.zeros.",
                (described("w[0] / w[1]", lambda w: w[0] / w[1]), np.array([2, 3])),
            ),
        ],
        tolerance=1e-2,
        keeps_input=True,
    ),
    Exercise(
        line_gradient, LINES, GRADIENT_SLIPS, name="repair-gradient", without=["mse_gradient"]
    ),
    Exercise(
        safe_cost,
        [(x, y) for _, x, y in LINES],
        slips=[
            Slip(
                "column-meets-flat",
                "Your own reshaping sets shape (n, 1) against shape (n,). Make both flat.",
                lambda p, y: np.mean((y[:, None] - p) ** 2),
            ),
        ],
        traps=[
            Trap(
                "column-meets-flat",
                "Labels of shape (n, 1) against predictions of shape (n,) still make an n by n "
                "table of residuals. Flatten the labels first.",
                (floats(1, 3, 4), floats([2], [9], [5])),
            ),
        ],
    ),
    Exercise(
        every_step,
        [
            (described("2 × weights", lambda w: 2 * w), floats(10, -5), 0.2, 3),
            (described("weights² - 1", lambda w: w**2 - 1), floats(2, 0.5, -0.3), 0.1, 5),
        ],
    ),
    Exercise(
        fit_and_predict,
        [(x, y[:, None], new_x) for (_, x, y), new_x in zip(LINES, (8, -3.5, 2), strict=True)],
        name="three-bugs",
        slips=[
            Slip("column-meets-flat", BROADCAST, with_bugs(True, True, True)),
            Slip("column-meets-flat", BROADCAST, with_bugs(True, False, True)),
            Slip("not-arrived", SLOW, with_bugs(False, True, True)),
            Slip("not-arrived", SLOW, with_bugs(False, True, False)),
            Slip("input-unscaled", UNSCALED, with_bugs(False, False, True)),
        ],
        margin=0.01,  # any rate and length will do, if the run arrives
        without=["fit", "polyfit", "lstsq"],
    ),
]
