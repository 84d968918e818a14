"""The exercises of lesson 12."""

from collections.abc import Callable

import numpy as np

from ...descent import adam
from ...models import Array
from ..exercise import Exercise, Slip
from .common import NO_RATE, described, floats


def adam_move(gradients: Array, learning_rate: float) -> float:
    m, v = 0.0, 0.0
    for t, g in enumerate(gradients, 1):
        m = 0.9 * m + 0.1 * g
        v = 0.999 * v + 0.001 * g**2
        m_hat = m / (1 - 0.9**t)
        v_hat = v / (1 - 0.999**t)
    return -learning_rate * m_hat / (np.sqrt(v_hat) + 1e-8)


def uncorrected(gradients: Array, learning_rate: float) -> float:
    t = len(gradients)
    return adam_move(gradients, learning_rate) * (1 - 0.9**t) / np.sqrt(1 - 0.999**t)


def sign_step(weights: Array, g: Array, learning_rate: float, memory: dict) -> Array:
    return weights - learning_rate * np.sign(g)


def lowest_end(cost: Callable, ends: list) -> Array:
    return min(ends, key=cost)


SCATTERED = np.random.default_rng(0).integers(-9, 10, size=(12, 5, 2)) + floats(0.3, 0.1)
OFF_CENTRE = described("(a - 3)² + (b + 1)²", lambda w: (w[0] - 3) ** 2 + (w[1] + 1) ** 2)


def best_of(
    cost: Callable, gradient: Callable, starts: list, learning_rate: float, steps: int
) -> Array:
    ends = []
    for weights in starts:
        memory: dict = {}
        for _ in range(steps):
            weights = adam()(weights, gradient(weights), learning_rate, memory)
        ends.append(weights)
    return min(ends, key=cost)


def remembering(forgets: bool) -> Callable:
    """`best_of` with a new memory for every step, or else with one for all the starts."""

    def wrong(cost: Callable, gradient: Callable, starts: list, rate: float, steps: int) -> Array:
        shared: dict = {}
        ends = []
        for weights in starts:
            for _ in range(steps):
                weights = adam()(weights, gradient(weights), rate, {} if forgets else shared)
            ends.append(weights)
        return min(ends, key=cost)

    return wrong


VALLEYS = (
    described("sum(w**4 - 4 * w**2 + w)", lambda w: np.sum(w**4 - 4 * w**2 + w)),
    described("4 * w**3 - 8 * w + 1", lambda w: 4 * w**3 - 8 * w + 1),
)


EXERCISES = [
    Exercise(
        adam_move,
        [(floats(4, 1.5), 0.1), (floats(-2, -5, 3, 0.5), 0.03)],
        slips=[
            Slip(
                "no-bias-correction",
                "That is Adam without its bias correction. Both averages start at 0, so each "
                "has to be corrected, and the move has to use the corrected ones.",
                uncorrected,
            ),
            Slip(
                "last-gradient-only",
                "Only the last gradient is used. Adam's two averages take in all of them, oldest "
                "first.",
                lambda g, r: adam_move(g[-1:], r),
            ),
        ],
        tolerance=1e-4,
        without=["adam", "adam_step"],
    ),
    Exercise(
        sign_step,
        [
            (floats(2, -1, 5), floats(0.003, -40, 7), 0.1, {}),
            (floats(-3, 0.5), floats(0, -0.2), 0.03, {}),
            (floats(1, 4, -2, 6), floats(-5, 0.3, 0, -0.01), 0.25, {}),
        ],
        slips=[
            Slip(
                "plain-step",
                "That is plain descent: a steep slope still makes a long step. Keep only its sign.",
                lambda w, g, rate, memory: w - rate * g,
            ),
            Slip(
                "zero-moves",
                "A weight whose slope is 0 moves too. The sign of 0 is 0, so it should stay.",
                lambda w, g, rate, memory: w - rate * np.where(g > 0, 1, -1),
            ),
            Slip(
                "move-only",
                "That is the move. An update rule returns the new weights.",
                lambda w, g, rate, memory: -rate * np.sign(g),
            ),
        ],
    ),
    Exercise(
        1.04,
        name="saddle-factor",
        method="Take one step from b = 1: subtract the rate times the slope there.",
        slips=[
            Slip("lost-minus", "The slope is negative, so subtracting it makes b larger.", 0.96),
            Slip(
                "change-only", "That is the share that a step adds. The old b is there too.", 0.04
            ),
            Slip("change-only", "That is the rate times the slope. Take it away from b.", -0.04),
            Slip("no-rate", NO_RATE, 5),
        ],
    ),
    Exercise(
        lowest_end,
        [
            (OFF_CENTRE, [floats(0, 1), floats(3, 0), floats(2, -3), floats(5, 5)]),
            (OFF_CENTRE, [floats(3, -1), floats(-4, 2), floats(1, 0)]),
            (
                described("-a - b", lambda w: -w[0] - w[1]),
                [floats(1, 2), floats(-6, 1), floats(4, 7)],
            ),
            *[(OFF_CENTRE, list(ends)) for ends in SCATTERED],
        ],
        slips=[
            Slip(
                "cost-for-weights",
                "That is the lowest cost. Return the weights that have it.",
                lambda cost, ends: min(map(cost, ends)),
            ),
            Slip(
                "position-for-weights",
                "That is where the best end is in the list. Return the weights themselves.",
                lambda cost, ends: np.argmin(list(map(cost, ends))),
            ),
        ],
    ),
    Exercise(
        best_of,
        [
            (*VALLEYS, [floats(1.4), floats(-0.4), floats(2)], 0.3, 4),
            (*VALLEYS, [floats(2, 1), floats(0.5, -2), floats(-2.2, -0.5)], 0.1, 9),
            (*VALLEYS, [floats(-1, -2), floats(0.7, 0.9)], 0.2, 6),
        ],
        name="best-of-starts",
        slips=[
            Slip(
                "memory-lost",
                "Adam gets an empty memory at every step. Make just one for each start.",
                remembering(forgets=True),
            ),
            Slip(
                "memory-shared",
                "Each run inherits the last one's averages. Make a new memory for each start.",
                remembering(forgets=False),
            ),
            Slip(
                "cost-for-weights",
                "That is the lowest cost. Return the weights that have it.",
                lambda cost, *rest: cost(best_of(cost, *rest)),
            ),
        ],
        without=["descend"],
    ),
]
