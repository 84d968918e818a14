"""The exercises of lessons 00 to 04."""

from typing import Any

import numpy as np

from ...models import mse_gradient, with_ones
from ...training.inputs import Array
from .declare import (
    LINES,
    N_NOT_N_MINUS_1,
    NO_RATE,
    REPLACED,
    SHAPES,
    TABLES,
    UPHILL,
    Exercise,
    described,
    floats,
    walked,
)


def misses(weights: Any, x: Array, y: Array) -> Array:
    return y - weights[0] * x - weights[1]


def line_gradient(weights: Any, x: Array, y: Array) -> Array:
    return mse_gradient(np.asarray(weights), with_ones(x), y)


def in_turn(first: int, m: float, b: float, x: Array, y: Array, rate: float) -> Array:
    weights = floats(m, b)
    for j in first, 1 - first:
        weights[j] -= rate * line_gradient(weights, x, y)[j]
    return weights


def z(values: Any, like: Array, ddof: int = 1, axis: Any = 0) -> Array:
    return (values - like.mean(axis)) / like.std(axis, ddof=ddof)


def sd(values: Array) -> Array:
    return values.std(axis=0, ddof=1)


def through_means(slope: Any, x: Array, y: Array) -> list:
    return [slope, y.mean() - slope * x.mean()]


STEP_IN_TURN = (
    "The second weight is updated from the new value of the first. Work out both partial "
    "derivatives from the old weights, and only then change either."
)
LEFT_STANDARDIZED = "The slope is still in standardized units. Convert it with the deviations."
UNSCALED = "The new input is left unscaled. Standardize it with the training mean and deviation."
ONES_STANDARDIZED = (
    "The column of ones was standardized too. Its deviation is 0, so that ruins it. "
    "Standardize first, and add the ones afterwards."
)
FEATURES = [X[:, :-1] ** 2 for _, X, _ in TABLES]

EXERCISES = {
    "first-prediction": Exercise(
        4700,
        slips={
            "That is 50 times the flipper length. The rule then takes away 5800.": 10500,
            "The 5800 is taken away, not added.": 16300,
            "That is the prediction for 200 mm. This flipper is 210 mm.": 4200,
        },
    ),
    "kilograms": Exercise(
        lambda grams: grams / 1000,
        [(floats(3250, 500, 6100),)],
        {
            "A kilogram is 1000 grams, so divide rather than multiply.": lambda g: g * 1000,
            "// throws away the fraction. Divide with a single /.": lambda g: g // 1000,
        },
    ),
    "average-miss": Exercise(
        lambda actual, predicted: np.abs(actual - predicted).mean(),
        [(floats(2, 9, 5), floats(1, 3, 7)), (floats(4, 1, 6, 2), floats(9, 0, 7, 4))],
        {
            "Misses above and below are cancelling. Use abs() on them before the mean.": (
                lambda a, p: (a - p).mean()
            ),
            "The misses cancel before abs() sees them. Take abs() first, then the mean.": (
                lambda a, p: abs((a - p).mean())
            ),
            "That is the size of each miss. Now take their mean.": lambda a, p: abs(a - p),
        },
    ),
    "measure-slope": Exercise(
        lambda curve, x, nudge: (curve(x + nudge) - curve(x)) / nudge,
        [(described("x³", lambda x: x**3), 2, 1e-4), (described("1/x", lambda x: 1 / x), 3, 1e-5)],
        {
            "That is the rise. Divide it by the nudge.": lambda f, x, h: f(x + h) - f(x),
            "Only the second height is divided by the nudge. Put brackets round the rise.": (
                lambda f, x, h: f(x + h) - f(x) / h
            ),
        },
        traps={
            "The nudge that is passed in makes no difference. Use it, not a fixed number.": (
                # A nudge of 0.001 is lost in rounding beside an x this large.
                described("3x", lambda x: 3 * x),
                2.0**60,
                2.0**20,
            )
        },
        tolerance=1e-3,
    ),
    "fourth-step": Exercise(
        0.048,
        slips={
            UPHILL: 1.072,
            NO_RATE: -4.56,
            "That is the slope at 0.56. Now use it to take the step.": 5.12,
            "That is the length of the step. Take it away from 0.56.": 0.512,
        },
        tolerance=0.05,
    ),
    "walk-downhill": Exercise(
        lambda derivative, start, learning_rate, steps: walked(
            lambda x: x - learning_rate * derivative(x), start, steps
        )[-1],
        [
            (described("2x - 6", lambda x: 2 * x - 6), 1.0, 0.25, 2),
            (described("x³", lambda x: x**3), 1.5, 0.1, 5),
        ],
        {
            REPLACED: lambda d, x, r, n: walked(lambda x: -r * d(x), x, n)[-1],
            UPHILL: lambda d, x, r, n: walked(lambda x: x + r * d(x), x, n)[-1],
            NO_RATE: lambda d, x, r, n: walked(lambda x: x - d(x), x, n)[-1],
            "Every step uses the slope at the start. Measure it again where you now stand.": (
                lambda d, x, r, n: x - n * r * d(x)
            ),
            "That is one step. Is the return in the loop, or does each step begin at `start`?": (
                lambda d, x, r, n: x - r * d(x)
            ),
        },
    ),
    "bracket-slope": Exercise(
        lambda x: -6 * (10 - 3 * x),
        [(1.0,), (4.5,)],
        {
            "That is the outer slope. Multiply it by the slope of the inside.": (
                lambda x: 2 * (10 - 3 * x)
            ),
            "That is the curve itself, not its derivative.": lambda x: (10 - 3 * x) ** 2,
        },
    ),
    "typical-miss": Exercise(
        lambda weights, x, y: np.sqrt(np.mean(misses(weights, x, y) ** 2)),
        LINES,
        {
            "That is the MSE. Take its square root.": lambda *a: np.mean(misses(*a) ** 2),
            "The squares are summed. Average them.": lambda *a: np.linalg.norm(misses(*a)),
            "The root comes last: square, mean, then root.": lambda *a: abs(misses(*a)).mean(),
            "Square each residual before you take the mean.": lambda *a: abs(misses(*a).mean()),
        },
    ),
    "line-gradient": Exercise(
        line_gradient,
        LINES,
        {
            "The x is left out of the slope's partial derivative. Multiply each residual by its "
            "own x before you average.": lambda *a: line_gradient(*a)[[1, 1]],
            "The residuals are multiplied by the weights, where they should be multiplied by the "
            "features: by x for the slope, and by 1 for the intercept.": (
                lambda w, x, y: line_gradient(w, x, y)[1] * w
            ),
            "The slope's partial multiplies the residuals by the slope. That is a weight in place "
            "of a feature: multiply by x.": lambda w, x, y: (
                line_gradient(w, x, y)[1] * floats(w[0], 1)
            ),
            "That is the cost, not its gradient. The gradient is two slopes of the cost, one for "
            "each weight.": lambda *a: np.mean(misses(*a) ** 2),
            "Both entries are the cost, not its gradient. A derivative has no square in it here.": (
                lambda *a: [np.mean(misses(*a) ** 2)] * 2
            ),
            "The two are swapped. The slope's comes first.": lambda *a: line_gradient(*a)[::-1],
        },
    ),
    "one-step": Exercise(
        lambda slope, intercept, x, y, learning_rate: (
            floats(slope, intercept) - learning_rate * line_gradient([slope, intercept], x, y)
        ),
        [(*map(float, weights), x, y, 0.02) for weights, x, y in LINES],
        {
            REPLACED: lambda m, b, x, y, r: -r * line_gradient([m, b], x, y),
            UPHILL: lambda m, b, x, y, r: floats(m, b) + r * line_gradient([m, b], x, y),
            NO_RATE: lambda m, b, x, y, r: floats(m, b) - line_gradient([m, b], x, y),
            STEP_IN_TURN: lambda *a: in_turn(0, *a),
            f"{STEP_IN_TURN} Here the intercept moved first.": lambda *a: in_turn(1, *a),
            "The step uses the cost in place of its gradient. The cost says how high you are, "
            "not which way is down.": (
                lambda m, b, x, y, r: floats(m, b) - r * np.mean(misses([m, b], x, y) ** 2)
            ),
        },
    ),
    "z-score": Exercise(
        lambda value, column: z(value, column),
        [(6.0, y) for _, _, y in LINES],
        {
            N_NOT_N_MINUS_1: lambda v, c: z(v, c, ddof=0),
            "That is centred. Now divide by the standard deviation.": lambda v, c: v - c.mean(),
            "That is scaled but not centred. Subtract the mean first.": lambda v, c: v / sd(c),
            "Only the mean is divided. Put brackets round the subtraction.": (
                lambda v, c: v - c.mean() / sd(c)
            ),
        },
    ),
    "predict-grade": Exercise(
        lambda new_x, z_slope, x, y: y.mean() + sd(y) * z_slope * z(new_x, x),
        [(5.0, 0.6, x, y) for _, x, y in LINES],
        {
            UNSCALED: lambda new, r, x, y: y.mean() + sd(y) * r * new,
            f"{UNSCALED} Then convert the result back.": lambda new, r, x, y: r * new,
            "The prediction is still in standardized units. Convert it back with the mean and "
            "deviation of y.": lambda new, r, x, y: r * z(new, x),
            N_NOT_N_MINUS_1: lambda new, r, x, y: y.mean() + y.std() * r * z(new, x),
        },
    ),
    "own-units": Exercise(
        lambda z_slope, x, y: through_means(z_slope * sd(y) / sd(x), x, y),
        [(0.6, x, y) for _, x, y in LINES],
        {
            LEFT_STANDARDIZED: through_means,
            f"{LEFT_STANDARDIZED} So is the intercept.": lambda r, x, y: [r, 0],
            "The ratio is upside down. A slope is y for each x, so y's deviation goes on top.": (
                lambda r, x, y: through_means(r * sd(x) / sd(y), x, y)
            ),
            "The slope is right. The line has the mean of y at the mean of x, not at x = 0.": (
                lambda r, x, y: [r * sd(y) / sd(x), y.mean()]
            ),
        },
    ),
    "halved-rate": Exercise(
        0.15,
        slips={
            "The other way round: the MSE's gradient is twice as large, so it needs less.": 0.6,
            "The MSE's gradient is twice J's, so the same rate would step twice as far.": 0.3,
        },
    ),
    "matrix-by-hand": Exercise(
        [7, 13, 2],
        slips={"The last column counts too: add 1 times the intercept to each row.": [2, 8, -3]},
    ),
    "halved-gradient": Exercise(
        lambda weights, X, y: mse_gradient(weights, X, y) / 2,
        TABLES,
        {
            "You divide by the number of columns. Have rows and features been confused? n is the "
            "number of rows, len(y).": lambda w, X, y: X.T @ (X @ w - y) / len(w),
            "That is the MSE's gradient. J is half the MSE, so the 2 cancels.": mse_gradient,
            "A column, shape (n, 1), has met a flat array, shape (n,), so every label is compared "
            "with every prediction. Keep both flat.": (
                lambda w, X, y: X.mean(axis=0) * np.mean(X @ w - y)
            ),
        },
        errors=SHAPES,
    ),
    "prepare-rows": Exercise(
        lambda X_new, X_train: with_ones(z(X_new, X_train)),
        [(X[:3] + 1, X) for X in FEATURES],
        {
            UNSCALED: lambda new, X: with_ones(new),
            ONES_STANDARDIZED: lambda new, X: z(with_ones(new), with_ones(X)),
            f"{ONES_STANDARDIZED} Yours became zeros.": lambda new, X: np.pad(
                z(new, X), [(0, 0), (0, 1)]
            ),
            "The new rows are scaled by their own mean and deviation. Use those of X_train.": (
                lambda new, X: with_ones(z(new, new))
            ),
            "The ones go last, with the intercept.": lambda n, X: np.roll(with_ones(z(n, X)), 1, 1),
            "All the features share one mean. Each column needs its own: use axis=0.": (
                lambda new, X: with_ones(z(new, X, axis=None))
            ),
            "The column of ones is missing.": z,
            N_NOT_N_MINUS_1: lambda new, X: with_ones(z(new, X, ddof=0)),
        },
        errors={
            "broadcast": "Have rows and features been confused? axis=0 works down each column."
        },
    ),
    "mass-difference": Exercise(
        462.6,
        slips={
            "That is the flipper's part. Add the bill depth's.": 502.7,
            "The second bird's bill is shallower, so that part is subtracted.": 542.8,
        },
        tolerance=0.01,
    ),
}
