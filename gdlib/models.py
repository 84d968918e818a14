"""The models of lessons 08 to 10. Each is a cost and its gradient; the loop is the same."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def with_ones(X: Array) -> Array:
    return np.column_stack([X, np.ones(len(X))])


def batches(n: int, size: int, seed: int = 0) -> Iterator[Array]:
    """Row numbers, `size` at a time, without end. Each epoch has a fresh shuffle."""
    if n < 1 or size < 1:
        raise ValueError("The number of rows and the batch size must each be at least 1.")
    rng = np.random.default_rng(seed)
    while True:
        order = rng.permutation(n)
        yield from (order[first : first + size] for first in range(0, n, size))


def mse_gradient(weights: Array, X: Array, y: Array) -> Array:
    return (X.dot(weights) - y).dot(X) * (2 / len(y))


def sigmoid(scores: Array) -> Array:
    """1 / (1 + exp(-score)), written so that no score can overflow."""
    return np.exp(-np.logaddexp(0, -scores))


def log_loss(weights: Array, X: Array, y: Array) -> Array:
    """For labels of 0 and 1. It works from the scores, so it never takes the log of 0."""
    return np.logaddexp(0, (1 - 2 * y) * (weights @ X.T)).mean(axis=-1)


def log_loss_gradient(weights: Array, X: Array, y: Array) -> Array:
    return (sigmoid(X @ weights) - y) @ X / len(y)


def layers(weights: Array) -> tuple[Array, Array, Array, float]:
    """The hidden units' slopes and intercepts, then the output's slopes and intercept."""
    a, c, m = weights[:-1].reshape(3, -1)
    return a, c, m, weights[-1]


def network(weights: Array, x: Array) -> Array:
    a, c, m, b = layers(weights)
    return m @ np.tanh(np.outer(a, x) + c[:, None]) + b


def backpropagate(weights: Array, x: Array, y: Array) -> tuple[float, Array]:
    """The network's MSE and its gradient, which share most of their work."""
    a, c, m, b = layers(weights)
    hidden = np.tanh(np.outer(a, x) + c[:, None])  # a row for each unit
    residuals = y - m @ hidden - b
    blame, steepness = -2 / len(y) * residuals, 1 - hidden**2
    per_a, per_c = m * (steepness @ (blame * x)), m * (steepness @ blame)
    gradient = np.concatenate([per_a, per_c, hidden @ blame, [blame.sum()]])
    return residuals @ residuals / len(y), gradient


def network_gradient(weights: Array, x: Array, y: Array) -> Array:
    return backpropagate(weights, x, y)[1]


def network_start(units: int, seed: int) -> Array:
    """Random, so that no two hidden units begin alike."""
    return np.random.default_rng(seed).normal(size=3 * units + 1)
