"""The mean squared error of a linear model, as fast for a million rows as for ten.

The table is boiled down to one stand-in row for each weight. Their MSE differs from the whole
table's by a constant, so they have the same gradient everywhere.
"""

from functools import cached_property

import numpy as np

from ..descent import Array, Update, plain
from ..models import mse_gradient
from .bowl import Bowl
from .setup import Setup
from .summary import Summary


class MSE:
    """The cost and its gradient as functions of the weights, in raw or standardized units."""

    def __init__(self, summary: Summary, standardize: bool) -> None:
        self.summary = summary
        spread, width = summary.spread[:-1], len(summary.mean)
        # Each column, with the label last, has its centre subtracted and is divided by its scale.
        self.centre, self.scale = np.zeros(width), np.ones(width)
        if standardize:
            deviation = summary.spread * (summary.n / (summary.n - 1)) ** 0.5
            self.centre, self.scale = summary.mean, np.where(deviation > 0, deviation, 1)
        x_scale, y_scale = self.scale[:-1], self.scale[-1]
        mean = (summary.mean - self.centre) / self.scale

        # root.T @ root is XᵀX / n, ones column included. Its last row is the mean row.
        triangle = np.linalg.cholesky(summary.correlation).T
        self.root = np.zeros((width, width))
        self.root[:-1, :-1] = triangle * (spread / x_scale)
        self.root[-1, :-1], self.root[-1, -1] = mean[:-1], 1
        labels = mean.copy()
        at_anchor = triangle @ (summary.anchor * spread)
        labels[:-1] = (at_anchor + np.linalg.solve(triangle.T, summary.pull / spread)) / y_scale
        self.X, self.y = self.root * width**0.5, labels * width**0.5
        self.gradient_at_zero = mse_gradient(np.zeros(width), self.X, self.y)

        self.best = np.empty(width)
        self.best[:-1] = summary.slopes * x_scale / y_scale
        self.best[-1] = mean[-1] - self.best[:-1] @ mean[:-1]
        self.lowest = summary.lowest / y_scale**2

    def line(self, weights: Array) -> tuple[Array, float]:
        """Slopes and intercept in the data's own units."""
        slopes = weights[:-1] * self.scale[-1] / self.scale[:-1]
        intercept = self.centre[-1] + weights[-1] * self.scale[-1] - slopes @ self.centre[:-1]
        return slopes, float(intercept)

    @cached_property
    def bowl(self) -> Bowl:
        return Bowl.from_root(self.best, self.root)

    @cached_property
    def hessian(self) -> Array:
        return 2 * self.root.T @ self.root

    def gradient(self, weights: Array) -> Array:
        """It changes at a steady rate, so one product gives it. A lab's long runs feel that."""
        return self.gradient_at_zero + self.hessian.dot(weights)

    def cost(self, weights: Array) -> Array:
        """For one set of weights, or for a whole path of them."""
        rise = (weights - self.best) @ self.root.T
        return self.lowest + np.einsum("...i,...i", rise, rise)

    def setup(self, start: Array, rate: float, steps: int, update: Update = plain) -> Setup:
        return Setup(
            self.gradient, start, rate, steps, update, self.cost, self.bowl, path_costs=self.cost
        )
