"""The course's models. Each is a cost and its gradient; the loop in descent.py is the same.

X has a row for each observation and ends in a column of ones, so the intercept is the last weight.
"""

from collections.abc import Iterator

import numpy as np

Array = np.ndarray


def standardize(X: Array) -> Array:
    """Give each column a mean of 0 and a standard deviation of 1."""
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)


def with_ones(X: Array) -> Array:
    return np.column_stack([X, np.ones(len(X))])


def batches(n: int, size: int, seed: int = 0) -> Iterator[Array]:
    """Row numbers, `size` at a time, without end. Each epoch has a fresh shuffle."""
    if n < 1 or size < 1:
        raise ValueError("The number of rows and the batch size must each be at least 1.")
    rng = np.random.default_rng(seed)
    while True:
        order = rng.permutation(n)
        for first in range(0, n, size):
            yield order[first : first + size]


def mse(weights: Array, X: Array, y: Array) -> float:
    """The mean squared error."""
    residuals = y - X @ weights
    return np.mean(residuals**2)


def mse_gradient(weights: Array, X: Array, y: Array) -> Array:
    residuals = y - X @ weights
    return -2 / len(y) * (X.T @ residuals)


def mae(weights: Array, X: Array, y: Array) -> float:
    """The mean absolute error."""
    residuals = y - X @ weights
    return np.mean(np.abs(residuals))


def mae_gradient(weights: Array, X: Array, y: Array) -> Array:
    residuals = y - X @ weights
    return -1 / len(y) * (X.T @ np.sign(residuals))


def ridge(weights: Array, X: Array, y: Array, penalty: float) -> float:
    """The MSE, plus a charge for large slopes. The intercept goes free."""
    return mse(weights, X, y) + penalty * np.sum(weights[:-1] ** 2)


def ridge_gradient(weights: Array, X: Array, y: Array, penalty: float) -> Array:
    return mse_gradient(weights, X, y) + 2 * penalty * np.append(weights[:-1], 0)


def sigmoid(scores: Array) -> Array:
    with np.errstate(over="ignore"):  # a very low score gives 1 / infinity, which is rightly 0
        return 1 / (1 + np.exp(-scores))


def log_loss(weights: Array, X: Array, y: Array) -> Array:
    """For labels of 0 and 1, and for one set of weights or a whole path of them."""
    scores = weights @ X.T
    against_the_truth = (1 - 2 * y) * scores
    # Minus the log of the probability given to the truth, without ever taking the log of 0.
    return np.logaddexp(0, against_the_truth).mean(axis=-1)


def log_loss_gradient(weights: Array, X: Array, y: Array) -> Array:
    p = sigmoid(X @ weights)
    return -1 / len(y) * (X.T @ (y - p))


def layers(weights: Array) -> tuple[Array, Array, Array, float]:
    """The hidden units' slopes and intercepts, then the output's slopes and intercept."""
    a, c, m = weights[:-1].reshape(3, -1)
    return a, c, m, weights[-1]


def network(weights: Array, x: Array) -> Array:
    a, c, m, b = layers(weights)
    hidden = np.tanh(np.outer(a, x) + c[:, None])  # a row for each unit
    return m @ hidden + b


def backpropagate(weights: Array, x: Array, y: Array) -> tuple[float, Array]:
    """The network's MSE and its gradient, which share most of their work."""
    a, c, m, b = layers(weights)
    hidden = np.tanh(np.outer(a, x) + c[:, None])
    residuals = y - (m @ hidden + b)
    blame = -2 / len(y) * residuals  # the slope of the cost for each prediction
    steepness = 1 - hidden**2  # the slope of tanh
    per_a = m * (steepness @ (blame * x))
    per_c = m * (steepness @ blame)
    per_m = hidden @ blame
    per_b = blame.sum()
    return residuals @ residuals / len(y), np.concatenate([per_a, per_c, per_m, [per_b]])


def network_gradient(weights: Array, x: Array, y: Array) -> Array:
    return backpropagate(weights, x, y)[1]


def network_start(units: int, seed: int) -> Array:
    """Random, so that no two hidden units begin alike."""
    return np.random.default_rng(seed).normal(size=3 * units + 1)
