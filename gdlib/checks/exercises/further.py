"""The exercises of lessons 08 to 10."""

from typing import Any

import numpy as np

from ...models import log_loss, log_loss_gradient, mse_gradient, network_gradient, sigmoid
from ...training.inputs import Array
from .declare import LINES, SHAPES, TABLES, Exercise, floats
from .troubles import RNG


def adam_move(gradients: Array, learning_rate: float, corrected: Any = (True, True)) -> float:
    ages, betas = np.arange(len(gradients))[::-1], floats([0.9], [0.999])
    averages = ((1 - betas) * betas**ages * [gradients, gradients**2]).sum(axis=1)
    mean, square = averages / (1 - betas.ravel() ** len(gradients) * corrected)
    return -learning_rate * mean / (np.sqrt(square) + 1e-8)


def loss(scores: Array, y: Array) -> Array:
    return log_loss(floats(1), scores[:, None], y)


def unit_gradient(weights: Array, x: Array, y: Array) -> Array:
    return network_gradient(weights, x, y)[0]


def blame(weights: Array, x: Array, y: Array) -> Array:
    a, c, m, b = weights
    return -2 * (y - m * np.tanh(a * x + c) - b)


CLASSES = [(weights / 5, X, (y > 3).astype(float)) for weights, X, y in TABLES]
ROWS = [(*table, np.array([3, 0, 2])) for table in TABLES]

EXERCISES = {
    "batch-gradient": Exercise(
        lambda weights, X, y, rows: mse_gradient(weights, X[rows], y[rows]),
        ROWS,
        {
            "The batch's sum is divided by n, the size of the whole table, so the gradient is "
            "too small. Divide by the number of rows in the batch.": (
                lambda w, X, y, rows: mse_gradient(w, X[rows], y[rows]) * len(rows) / len(y)
            ),
            "That uses every row. Keep only X[rows] and y[rows].": (
                lambda w, X, y, rows: mse_gradient(w, X, y)
            ),
        },
        errors=SHAPES,
    ),
    "one-epoch": Exercise(
        cases=[(20, 5, RNG), (23, 4, RNG)],
        rules={
            "Return a list of batches, each a list of row numbers.": lambda e, *_: (
                np.ndim(e[0]) != 1
            ),
            "Some rows are repeated or left out. An epoch uses each row once, even if that "
            "leaves the last batch short.": lambda e, n, *_: (
                sorted(np.concatenate(e)) != [*range(n)]
            ),
            "A batch should have `size` rows; only the leftovers make a shorter one.": (
                lambda e, n, size, _: len(e) != -(-n // size) or max(map(len, e)) != size
            ),
            "There is no shuffle: each batch is a run of neighbours. Shuffle the rows, then cut.": (
                lambda e, *_: all(np.ptp(batch) < len(batch) for batch in e)
            ),
        },
    ),
    "shrinking-rate": Exercise(
        lambda first_rate, epoch, batch, batches_per_epoch: (
            first_rate / (1 + (epoch * batches_per_epoch + batch) / 100)
        ),
        [(0.3, 2, 10, 45), (0.1, 0, 7, 20), (0.5, 5, 0, 30)],
        {
            "The schedule restarts each epoch, so the rate jumps back up. Count the updates of "
            "earlier epochs too.": lambda r, epoch, batch, per: r / (1 + batch / 100),
            "t counts updates, not epochs.": lambda r, epoch, batch, per: r / (1 + epoch / 100),
            "An epoch is batches_per_epoch updates, not one.": (
                lambda r, epoch, batch, per: r / (1 + (epoch + batch) / 100)
            ),
        },
    ),
    "top-speed": Exercise(
        20,
        slips={"That is the velocity after two steps. It keeps growing; where does it stop?": 1.95},
        tolerance=0.01,
    ),
    "adam-move": Exercise(
        lambda gradients, learning_rate: adam_move(gradients, learning_rate),
        [(floats(4, 1), 0.1), (floats(-2, 5, 3, 0.5), 0.01)],
        {
            "That is Adam without its bias correction. Both averages start at 0, so divide "
            "each by 1 - beta**t.": lambda g, r: adam_move(g, r, (False, False)),
            "The bias correction of the squares is missing.": lambda g, r: adam_move(g, r, (1, 0)),
            "The bias correction of the mean is missing.": lambda g, r: adam_move(g, r, (0, 1)),
        },
        tolerance=1e-4,
    ),
    "score-to-probability": Exercise(
        0.9526,
        slips={
            "That is the probability of the other class. Mind the minus in exp(-score).": 0.0474,
            "That is the score. Now pass it through the sigmoid.": 3,
            "Give a number between 0 and 1, not a percentage.": 95.26,
        },
        tolerance=0.01,
    ),
    "safe-loss": Exercise(
        loss,
        [(X @ weights, y) for weights, X, y in CLASSES],
        {"The two classes are swapped.": lambda scores, y: loss(scores, 1 - y)},
        traps={
            "It fails for a score of 800, where exp overflows and a probability of exactly 1 "
            "leads to log(0). Use np.logaddexp on the scores.": (
                floats(800, -800, 1),
                floats(1, 0, 0),
            )
        },
    ),
    "count-wrong": Exercise(
        lambda scores, y: np.sum((scores > 0) != y),
        [(floats(2, -1, 0.3, -4, 1), floats(1, 1, 1, 0, 0)), (floats(0.2, -3, 5), floats(0, 0, 1))],
        {
            "A probability of 0.5 is a score of 0, so compare the scores with 0.": (
                lambda scores, y: np.sum((scores > 0.5) != y)
            ),
            "That counts the right ones.": lambda scores, y: np.sum((scores > 0) == y),
        },
    ),
    "penalized-gradient": Exercise(
        lambda weights, X, y, strength: log_loss_gradient(weights, X, y) + 2 * strength * weights,
        [(*case, 0.3) for case in CLASSES],
        {
            "The penalty's gradient is missing.": lambda w, X, y, s: log_loss_gradient(w, X, y),
            "The slope of w² is 2w. The 2 is missing from the penalty.": (
                lambda w, X, y, s: log_loss_gradient(w, X, y) + s * w
            ),
            "The scores are used as if they were probabilities. Apply the sigmoid.": (
                lambda w, X, y, s: mse_gradient(w, X, y) / 2 + 2 * s * w
            ),
            "The log loss's gradient is summed over the rows. Average it.": (
                lambda w, X, y, s: X.T @ (sigmoid(X @ w) - y) + 2 * s * w
            ),
        },
        errors={"matmul": "Use the X and y that are passed in; `gradient` uses the penguins."},
    ),
    "count-weights": Exercise(
        31,
        slips={
            "The output has an intercept too.": 30,
            "Each unit also has a slope m in the output.": 21,
            "The output's intercept is shared by all the units.": 40,
        },
    ),
    "unit-gradient": Exercise(
        unit_gradient,
        [(floats(0.4, -0.7, 3, 1), x, y) for _, x, y in LINES],
        {
            "The slope of tanh is missing from the chain.": (
                lambda w, x, y: np.mean(blame(w, x, y) * w[2] * x)
            ),
            "The output's slope m is missing from the chain.": (
                lambda w, x, y: unit_gradient(w, x, y) / w[2]
            ),
            "That is the partial for c. The one for a has one more link: x.": (
                lambda w, x, y: network_gradient(w, x, y)[1]
            ),
        },
    ),
    "small-start": Exercise(
        cases=[(3, RNG), (5, RNG)],
        rules={
            "Return a flat list: three weights for each unit, and one more.": (
                lambda w, units, _: np.shape(w) != (3 * units + 1,)
            ),
            "Some hidden units start equal. They will get equal gradients, and stay equal for "
            "ever. Give every weight its own random number.": (
                lambda w, units, _: np.unique(np.reshape(w[:-1], (3, -1)), axis=1).shape[1] < units
            ),
            "Keep every weight between -1 and 1.": lambda w, *_: not np.abs(w).max() <= 1,
        },
    ),
}
