"""The exercises of lesson 04."""

import numpy as np

from ...models import Array, with_ones
from ..exercise import Exercise, Slip
from .common import BY_N, READY_MADE, SHAPES, TABLES, UNSEEN
from .whole_fit import WholeFit


def halved_gradient(weights: Array, X: Array, y: Array) -> Array:
    predictions = X @ weights
    residuals = y - predictions
    return -X.T @ residuals / len(y)


def prepare_rows(X_new: Array, X_train: Array) -> Array:
    column_means = X_train.mean(axis=0)
    standard_deviations = X_train.std(axis=0, ddof=1)
    standardized_rows = (X_new - column_means) / standard_deviations
    return with_ones(standardized_rows)


def z(values: Array, like: Array, ddof: int) -> Array:
    return (values - like.mean(axis=0)) / like.std(axis=0, ddof=ddof)


ONES_STANDARDIZED = (
    "The column of ones was standardized too. Its standard deviation is 0, so that ruins it. "
    "Standardize first, and add the ones afterwards."
)
FEATURES = [X[:, :-1] ** 2 for _, X, _ in TABLES]

SAME_ROUTE = "It must take the table's route, with the table's means and standard deviations."
IN_DEVIATIONS = (
    "That is in standard deviations of the rent. Convert it back, or leave the rents as they are."
)


def slips_in_preparing(ddof: int) -> list[Slip]:
    return [
        Slip(
            "ones-standardized",
            ONES_STANDARDIZED,
            lambda new, X: z(with_ones(new), with_ones(X), ddof),
        ),
        Slip(
            "ones-standardized",
            f"{ONES_STANDARDIZED} Yours became zeros.",
            lambda new, X: np.pad(z(new, X, ddof), [(0, 0), (0, 1)]),
        ),
        Slip(
            "own-ruler",
            "The new rows are scaled by their own means and standard deviations. Use X_train's.",
            lambda new, X: with_ones(z(new, new, ddof)),
        ),
        Slip(
            "ones-first",
            "The ones go last, with the intercept.",
            lambda new, X: np.roll(with_ones(z(new, X, ddof)), 1, axis=1),
        ),
        Slip("no-ones", "The column of ones is missing.", lambda new, X: z(new, X, ddof)),
    ]


EXERCISES = [
    Exercise(
        [7, 13, 2],
        name="matrix-by-hand",
        method="Multiply each entry of that row by its weight, and add up the products.",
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
        also={BY_N: lambda new, X: with_ones(z(new, X, 0))},
        slips=[
            Slip(
                "input-unscaled",
                "The new rows are left unscaled. Use the means and standard deviations of X_train.",
                lambda new, X: with_ones(new),
            ),
            *slips_in_preparing(0),
            *slips_in_preparing(1),
        ],
        errors={
            "broadcast": "Have rows and features been confused? axis=0 works down each column."
        },
    ),
    Exercise(
        462.6,
        name="mass-difference",
        method="Multiply each feature's change, sign included, by its slope, and add them up.",
        slips=[
            Slip("flipper-only", "That is the flipper's part. Add the bill depth's.", 502.7),
            Slip(
                "depth-added",
                "The second bird's bill is shallower, so that part is subtracted.",
                542.8,
            ),
            Slip(
                "per-deviation",
                "Those weights are grams for each standard deviation. Use the slopes for each "
                "millimetre.",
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
            Slip("own-ruler", f"Is the new flat measured against itself? {SAME_ROUTE}", 1440.63),
            Slip("own-ruler", f"Is the new flat measured against itself? {SAME_ROUTE}", 1527.27),
            Slip(
                "no-ones",
                "That is how far this rent is above the average, so the average is missing. Do the "
                "table and the new flat both end in ones? If you standardized the rents, add their "
                "mean back.",
                300.515,
            ),
            Slip("label-standardized", IN_DEVIATIONS, 1.18217),
            Slip("label-standardized", IN_DEVIATIONS, 1.19723),
        ],
        stages=WholeFit(40, [95, 3, 25], "rents", "flat_columns"),
        method=UNSEEN,
        without=READY_MADE,
        success="You have trained a model from a table of numbers, with a loop of your own: you "
        "standardized, descended to the minimum, and priced a flat that it had never seen.",
        tolerance=0.001,
    ),
]
