"""The exercises of lesson 12."""

import numpy as np

from ...models import Array
from ..exercise import Exercise, Slip
from .common import floats


def adam_move(gradients: Array, learning_rate: float) -> float:
    v, s, t = 0.0, 0.0, len(gradients)
    for g in gradients:
        v = 0.9 * v + 0.1 * g
        s = 0.999 * s + 0.001 * g**2
    v_hat, s_hat = v / (1 - 0.9**t), s / (1 - 0.999**t)
    return -learning_rate * v_hat / (np.sqrt(s_hat) + 1e-8)


def uncorrected(gradients: Array, learning_rate: float) -> float:
    t = len(gradients)
    return adam_move(gradients, learning_rate) * (1 - 0.9**t) / np.sqrt(1 - 0.999**t)


EXERCISES = [
    Exercise(
        adam_move,
        [(floats(4, 1.5), 0.1), (floats(-2, -5, 3, 0.5), 0.03)],
        slips=[
            Slip(
                "no-bias-correction",
                "That is Adam without its bias correction. Both averages start at 0, so divide "
                "each by 1 - beta**t.",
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
    ),
]
