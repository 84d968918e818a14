"""The exercises of lesson 04."""

import numpy as np

from ...models import Array, with_ones
from ..exercise import Exercise, Rule, Slip
from .common import BLOWN_UP, SHAPES, TABLES


def halved_gradient(weights: Array, X: Array, y: Array) -> Array:
    residuals = y - X @ weights
    return -X.T @ residuals / len(y)


def prepare_rows(X_new: Array, X_train: Array) -> Array:
    return with_ones((X_new - X_train.mean(axis=0)) / X_train.std(axis=0, ddof=1))


def z(values: Array, like: Array) -> Array:
    return (values - like.mean(axis=0)) / like.std(axis=0, ddof=1)


ONES_STANDARDIZED = (
    "The column of ones was standardized too. Its deviation is 0, so that ruins it. "
    "Standardize first, and add the ones afterwards."
)
FEATURES = [X[:, :-1] ** 2 for _, X, _ in TABLES]

NOT_ARRIVED = (
    "That is believable, but it is not the best fit's answer. Take ten times the steps. If the "
    "weights move, they had not arrived. If they stay, check axis=0 and then your gradient."
)
FAR_OFF = (
    "No flat here has such a rent. Print your new row: its three features should be within a few "
    "deviations of 0. Are the means, deviations and weights all the flats', and none the penguins'?"
)
SAME_ROUTE = "It must take the same route as the table, with the table's means and deviations."
IN_DEVIATIONS = (
    "That is in deviations of the rent. Translate it back, or leave the rents as they are."
)


EXERCISES = [
    Exercise(
        [7, 13, 2],
        name="matrix-by-hand",
        slips=[
            Slip(
                "no-intercept",
                "The last column counts too: add 1 times the intercept to each row.",
                [2, 8, -3],
            ),
            Slip(
                "lost-minus",
                "The second weight is -1, so the second column is subtracted.",
                [9, 15, 8],
            ),
            Slip(
                "down-the-columns",
                "That works down the columns. Multiply along each row, and add up.",
                [0, 17, 7],
            ),
        ],
    ),
    Exercise(
        halved_gradient,
        TABLES,
        slips=[
            Slip(
                "not-halved",
                "That is the MSE's gradient. J is half the MSE, so the 2 cancels.",
                lambda *case: 2 * halved_gradient(*case),
            ),
            Slip(
                "column-meets-flat",
                "A column, shape (n, 1), has met a flat array, shape (n,), so every label is "
                "compared "
                "with every prediction. Keep both flat.",
                lambda w, X, y: X.mean(axis=0) * np.mean(X @ w - y),
            ),
        ],
        errors=SHAPES,
    ),
    Exercise(
        prepare_rows,
        [(X[:3] * 2 - 3, X) for X in FEATURES],
        slips=[
            Slip(
                "input-unscaled",
                "The new rows are left unscaled. Standardize them with the training mean and "
                "deviation.",
                lambda new, X: with_ones(new),
            ),
            Slip(
                "ones-standardized",
                ONES_STANDARDIZED,
                lambda new, X: z(with_ones(new), with_ones(X)),
            ),
            Slip(
                "ones-standardized",
                f"{ONES_STANDARDIZED} Yours became zeros.",
                lambda new, X: np.pad(z(new, X), [(0, 0), (0, 1)]),
            ),
            Slip(
                "own-ruler",
                "The new rows are scaled by their own mean and deviation. Use those of X_train.",
                lambda new, X: with_ones(z(new, new)),
            ),
            Slip(
                "ones-first",
                "The ones go last, with the intercept.",
                lambda new, X: np.roll(prepare_rows(new, X), 1, axis=1),
            ),
            Slip("no-ones", "The column of ones is missing.", z),
        ],
        errors={
            "broadcast": "Have rows and features been confused? axis=0 works down each column."
        },
    ),
    Exercise(
        462.6,
        name="mass-difference",
        slips=[
            Slip("flipper-only", "That is the flipper's part. Add the bill depth's.", 502.7),
            Slip(
                "depth-added",
                "The second bird's bill is shallower, so that part is subtracted.",
                542.8,
            ),
            Slip(
                "per-deviation",
                "Those weights are grams for each deviation. Use the slopes for each millimetre.",
                6989.8,
            ),
            Slip("depth-only", "That is the bill depth's part. Add the flipper's.", -40.1),
            Slip(
                "slopes-only",
                "A slope is grams for one millimetre. Multiply each by its change.",
                30.2,
            ),
        ],
        tolerance=0.01,
    ),
    Exercise(
        1327.265,
        name="whole-fit",
        slips=[
            Slip("input-unscaled", f"The new flat is not standardized. {SAME_ROUTE}", 26497.0),
            Slip("input-unscaled", f"The new flat is not standardized. {SAME_ROUTE}", 26176.6),
            Slip(
                "input-uncentred", f"The new flat is scaled but not centred. {SAME_ROUTE}", 1906.7
            ),
            Slip("input-centred", f"The new flat is centred but not scaled. {SAME_ROUTE}", 6389.5),
            Slip("input-centred", f"The new flat is centred but not scaled. {SAME_ROUTE}", 6322.0),
            Slip("own-ruler", f"The new flat is measured against itself. {SAME_ROUTE}", 1440.63),
            Slip("own-ruler", f"The new flat is measured against itself. {SAME_ROUTE}", 1527.27),
            Slip(
                "no-ones",
                "That is how far this rent is above the average. The intercept is missing: "
                "the table and the new flat both need a column of ones.",
                300.515,
            ),
            Slip("label-standardized", IN_DEVIATIONS, 1.18217),
            Slip("label-standardized", IN_DEVIATIONS, 1.19723),
        ],
        rules=[
            Rule("blown-up", BLOWN_UP, lambda rent: abs(rent) < 1e6),
            Rule("not-arrived", NOT_ARRIVED, lambda rent: not 0 < rent < 2000),
            Rule("far-off", FAR_OFF, lambda rent: 0 < rent < 2000),
        ],
        tolerance=0.001,
    ),
]
