"""The exercises of lessons 05 to 07."""

from collections.abc import Callable

import numpy as np

from ...training.inputs import Array
from .declare import LINES, REPLACED, Exercise, described, floats, walked
from .first_steps import EXERCISES as EARLIER

COST = described("w[0]² × w[1] + w[1]³", lambda w: w[0] ** 2 * w[1] + w[1] ** 3)
SQUARES = described("the sum of the squares", lambda w: np.sum(np.square(w)))
RNG = np.random.default_rng(0)  # the checker copies its inputs, so every check draws alike


def nudged(cost: Callable, weights: Array) -> list:
    return [(cost(weights + h) - cost(weights - h)) / 2e-6 for h in 1e-6 * np.eye(len(weights))]


def path(gradient: Callable, start: Array, learning_rate: float, steps: int) -> list:
    return walked(lambda weights: weights - learning_rate * gradient(weights), start, steps)


EXERCISES = {
    "error-after": Exercise(
        lambda error, learning_rate, curvature, steps: (
            error * (1 - learning_rate * curvature) ** steps
        ),
        [(4.0, 0.1, 3.0, 2), (-2.0, 0.3, 6.0, 5)],
        {
            "That is one step. Each step multiplies again.": lambda e, r, L, n: e * (1 - r * L),
            "The factor is applied once for each step, which is a power: use **.": (
                lambda e, r, L, n: e * (1 - r * L) * n
            ),
            "That is the factor alone. Multiply the error by it.": lambda e, r, L, n: (
                (1 - r * L) ** n
            ),
        },
    ),
    "estimate-limit": Exercise(
        lambda x: 1 / (np.mean(x**2) + 1),
        [(x,) for _, x, _ in LINES],
        {
            "Square each x first, then take the mean.": lambda x: 1 / (x.mean() ** 2 + 1),
            "The intercept's curvature is missing.": lambda x: 1 / np.mean(x**2),
            "The squares are summed. Average them.": lambda x: 1 / (np.sum(x**2) + 1),
            "That is the curvature. The limit is 2 over it.": lambda x: 2 * np.mean(x**2) + 2,
        },
    ),
    "half-bananas": Exercise(
        0.0141,
        slips={
            "Doubling x makes x² four times as large, not twice.": 0.0275,
            "Larger numbers make the bowl steeper, so the limit falls.": 0.21,
        },
        tolerance=0.06,
    ),
    "best-rate": Exercise(
        lambda steepest, flattest: 2 / (steepest + flattest),
        [(9.0, 1.0), (4.0, 2.5)],
        {
            "That is the limit, where the steep direction bounces for ever.": lambda L, m: 2 / L,
            "That suits the steep direction alone. The flat one needs more.": lambda L, m: 1 / L,
        },
    ),
    "numeric-gradient": Exercise(
        nudged,
        [(COST, floats(1.5, -2.5)), (SQUARES, floats(0.5, 3.25, -1.75))],
        {
            "All the weights are nudged at once. Nudge one at a time.": (
                lambda cost, w: [sum(nudged(cost, w))] * len(w)
            ),
            "That nudges all the weights at once, and gives one slope. Nudge one at a time.": (
                lambda cost, w: sum(nudged(cost, w))
            ),
            "Up and down cost the same. Are both the same array, changed twice? Use copies.": (
                lambda cost, w: 0 * w
            ),
        },
        traps={
            "It works for floats, but in an integer array the nudge is lost: 2 + 0.000001 is "
            "stored as 2. Begin with np.array(weights, dtype=float).": (COST, np.array([2, 3]))
        },
        tolerance=1e-2,
        keeps_input=True,
    ),
    "repair-gradient": EARLIER["line-gradient"],
    "safe-cost": Exercise(
        lambda predictions, y: np.mean((np.ravel(y) - predictions) ** 2),
        [(x, y) for _, x, y in LINES],
        {
            "Your own reshaping sets shape (n, 1) against shape (n,). Make both flat.": (
                lambda p, y: np.mean((y[:, None] - p) ** 2)
            )
        },
        traps={
            "Labels of shape (n, 1) against predictions of shape (n,) still make an n by n table "
            "of residuals. Flatten the labels first.": (floats(1, 3, 4), floats([2], [9], [5]))
        },
    ),
    "every-step": Exercise(
        path,
        [(described("2 × weights", lambda w: 2 * w), floats(8, -4), 0.25, n) for n in (2, 4)],
        {
            "It takes one update too few. The path is the start and then every step.": (
                lambda g, w, r, n: path(g, w, r, n - 1)
            ),
            "The start is missing from the path.": lambda *a: path(*a)[1:],
            "Every row is the same array, which -= keeps changing. Write weights = weights - ...": (
                lambda g, w, r, n: path(g, w, r, n)[-1:] * (n + 1)
            ),
            REPLACED: lambda g, w, r, n: walked(lambda w: -r * g(w), w, n),
        },
    ),
    "read-a-slope": Exercise(
        0.4969,
        slips={
            "That is grams for each centimetre. Now change grams to kilograms.": 496.9,
            "That is kilograms for each millimetre. Now change to centimetres.": 0.04969,
        },
        tolerance=0.01,
    ),
    "outside-range": Exercise(
        lambda value, column: value < column.min() or value > column.max(),
        [(value, floats(3, 9, 2, 5)) for value in (4, 1, 10, 2, 9)],
        {
            "A value can also be too small.": lambda v, c: v > c.max(),
            "A value can also be too large.": lambda v, c: v < c.min(),
            "True and False are swapped.": lambda v, c: c.min() <= v <= c.max(),
            "The smallest and largest values were seen, so they count as inside.": (
                lambda v, c: not c.min() < v < c.max()
            ),
        },
    ),
    "split-rows": Exercise(
        cases=[(40, 10, RNG), (25, 6, RNG)],
        rules={
            "Return two lists of row numbers: training, then held out.": lambda s, *_: len(s) != 2,
            "The second list should have held_out rows, and the first all the rest.": (
                lambda s, n, k, _: (len(s[0]), len(s[1])) != (n - k, k)
            ),
            "Each row from 0 to n - 1 must be in exactly one list. Shuffle once, then cut.": (
                lambda s, n, *_: sorted([*s[0], *s[1]]) != list(range(n))
            ),
            "There is no shuffle: the held-out rows are all neighbours.": (
                lambda s, n, k, _: max(s[1]) - min(s[1]) < k
            ),
        },
    ),
}
