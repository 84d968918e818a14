"""The mean squared error of a linear model, from a few sums over the rows.

The cost depends on the rows only through their means and covariances. Those are summed
once, and after that a step takes as long for a million rows as for ten.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .inputs import Array, Columns
from .terrain import Bowl


def blocks(data: Columns, centre: Array) -> Iterator[tuple[Array, Array]]:
    """Features and labels minus `centre`, a block at a time. Under the labels is a row of ones.

    A block stays in the processor's cache, and is laid out as the data are: by row or by column.
    """
    *parts, label = data.parts
    by_row = parts[0].flags.c_contiguous and parts[0].shape[1] > 4
    order: Literal["C", "F"] = "C" if by_row else "F"
    height = min(len(data), 1000 if by_row else 16_000)
    shift = np.tile(centre[:-1], (height if by_row else 1, 1))
    features = np.empty((height, len(centre) - 1), order=order)
    labels = np.ones((2, height))
    for top in range(0, len(data), height):
        rows = min(height, len(data) - top)
        for j, part in enumerate(parts):  # one wide part, or a part for each column
            here = np.s_[:rows, j : j + part.shape[1]]
            np.subtract(part[top : top + rows], shift[here], features[here], order=order)
        np.subtract(label[top : top + rows, 0], centre[-1:], out=labels[0, :rows])
        yield features[:rows], labels[:, :rows]


@np.errstate(all="ignore")
def moments(data: Columns) -> tuple[Array, Array]:
    """The mean of each column, and the covariance of each pair (dividing by n)."""
    # Centre first, on a typical row: subtracting large squares afterwards loses the digits.
    sample = data.rows(slice(None, None, len(data) // 64 + 1))
    centre = np.sort(sample, axis=0)[len(sample) // 2]
    d = len(centre) - 1
    xx, yx, yy = np.zeros((d, d)), np.zeros((2, d)), np.zeros((2, 2))
    for x, y in blocks(data, centre):
        xx += x.T @ x
        yx += y @ x
        yy[0] += y @ y[0]
    yy[1] = yy[0, 1], len(data)
    products = np.block([[xx, yx.T], [yx, yy]]) / len(data)
    if not np.isfinite(products).all():
        data.require_finite()
        name = data.names[np.argmin(np.isfinite(products.diagonal()))]
        raise ValueError(f"The values of {name!r} are too large to square. Use larger units.")
    offset = products[-1, :-1]
    return centre + offset, products[:-1, :-1] - np.outer(offset, offset)


def condition_number(names: list[str], correlation: Array, least: float) -> float:
    """Steepest curvature over flattest. Almost none means that columns repeat each other."""
    curvatures, directions = np.linalg.eigh(correlation)
    if (flat := curvatures < least * curvatures[-1]).any():
        share = np.abs(directions[:, flat]).max(axis=1)
        culprits = [repr(names[j]) for j in np.flatnonzero(share > 1e-3 * share.max())]
        raise ValueError(
            f"The columns {', '.join(culprits)} duplicate each other, or very nearly: one can "
            "be worked out from the rest (they are collinear), so their slopes are not unique. "
            "Leave one of them out."
        )
    return curvatures[-1] / curvatures[0]


class Summary:
    """All that a linear fit needs to know about the rows, in the data's own units."""

    def __init__(self, data: Columns, least_curvature: float = 1e-13) -> None:
        self.data, self.features, self.label = data, data.names[:-1], data.names[-1]
        self.mean, covariance = moments(data)
        self.spread = np.sqrt(covariance.diagonal().clip(0))
        constant = self.spread <= 2e-16 * np.abs(self.mean)
        if constant[:-1].any():
            raise ValueError(
                f"{self.features[np.argmax(constant)]!r} is constant: it has the same value in "
                "every row, so it cannot have a slope. Leave it out; the intercept does its job."
            )
        spread, self.covariance = self.spread[:-1], covariance[:-1, :-1]
        self.correlation = self.covariance / np.outer(spread, spread)
        self.condition = condition_number(self.features, self.correlation, least_curvature)
        # A formula for the minimum lets a verdict say how far off a run is. Descent is not told.
        self.slopes = self.solve(covariance[:-1, -1])
        self.lowest = covariance[-1, -1] - self.slopes @ covariance[:-1, -1]
        # The gradient is known at one set of slopes, the anchor, and changes steadily from there.
        self.anchor, self.pull = np.zeros_like(spread), covariance[:-1, -1]
        if self.lowest < 1e-6 * covariance[-1, -1] or self.condition > 1e5:
            self.sharpen()

    def solve(self, pull: Array) -> Array:
        spread = self.spread[:-1]
        return np.linalg.solve(self.correlation, pull / spread) / spread

    def sharpen(self) -> None:
        """Near a perfect fit, or in a thin valley, the sums cancel: measure the residuals."""
        pull, total, squares, n = np.zeros_like(self.slopes), 0.0, 0.0, len(self.data)
        for x, (y, _) in blocks(self.data, self.mean):
            residuals = y - x @ self.slopes
            pull += residuals @ x
            total, squares = total + residuals.sum(), squares + residuals @ residuals
        self.anchor, self.pull = self.slopes, pull / n
        correction = self.solve(self.pull)
        self.slopes = self.anchor + correction
        self.lowest = max(squares / n - (total / n) ** 2 - correction @ self.pull, 0)


@dataclass
class Units:
    """What is subtracted from each column and what it is divided by. The label comes last."""

    centre: Array
    scale: Array

    def line(self, weights: Array) -> tuple[Array, float]:
        """Slopes and intercept in the data's own units."""
        slopes = weights[:-1] * self.scale[-1] / self.scale[:-1]
        intercept = self.centre[-1] + weights[-1] * self.scale[-1] - slopes @ self.centre[:-1]
        return slopes, float(intercept)


class MSE:
    """The cost and its gradient as functions of the weights, in raw or standardized units."""

    def __init__(self, summary: Summary, standardize: bool) -> None:
        n, width = len(summary.data), len(summary.mean)
        self.summary, self.units = summary, Units(np.zeros(width), np.ones(width))
        if standardize:
            deviation = summary.spread * np.sqrt(n / (n - 1))
            self.units = Units(summary.mean, np.where(deviation > 0, deviation, 1))
        x_scale, y_scale = self.units.scale[:-1], self.units.scale[-1]
        mean = (summary.mean - self.units.centre) / self.units.scale

        def through_the_means(slopes: Array) -> Array:
            slopes = slopes * x_scale / y_scale
            return np.append(slopes, mean[-1] - slopes @ mean[:-1])

        # root.T @ root is XᵀX / n, ones column included, and keeps twice as many digits.
        self.root = np.zeros((width, width))
        triangle = np.linalg.cholesky(summary.correlation).T
        self.root[:-1, :-1] = triangle * summary.spread[:-1] / x_scale
        self.root[-1] = np.append(mean[:-1], 1)
        self.hessian = 2 * self.root.T @ self.root
        self.anchor = through_the_means(summary.anchor)
        self.at_anchor = np.append(-2 * summary.pull / x_scale / y_scale, 0)
        self.lowest = summary.lowest / y_scale**2
        _, sizes, directions = np.linalg.svd(self.root)
        self.bowl = Bowl(through_the_means(summary.slopes), 2 * sizes**2, directions, True, 1e-14)

    def gradient(self, weights: Array) -> Array:
        return self.hessian.dot(weights - self.anchor) + self.at_anchor

    def cost(self, weights: Array) -> Array:
        """For one set of weights, or for a whole path of them."""
        rise = (weights - self.bowl.bottom) @ self.root.T
        return self.lowest + np.einsum("...i,...i", rise, rise)
