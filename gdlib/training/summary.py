"""All that a linear fit needs to know about a table, from one pass over its rows.

The mean squared error depends on the rows only through their means and covariances.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from ..descent import Array
from .guard import quietly
from .inputs import Columns, constant_feature

MOST_LOST = 1e4  # centring may be skipped if that makes the sums' rounding at most this much worse
WORTH_SKIPPING = 100_000  # numbers in the table


def blocks(data: Columns, centre: Array) -> Iterator[tuple[Array, Array]]:
    """Features and labels minus `centre`, a block at a time. Under the labels is a row of ones.

    A block stays in the processor's cache, and is laid out as the data are: by row or by column.
    """
    *parts, label = data.parts
    by_row = parts[0].flags.c_contiguous and parts[0].shape[1] > 4
    order: Literal["C", "F"] = "C" if by_row else "F"
    as_they_are = can_be_multiplied(data) and not centre[:-1].any()
    height = min(len(data), block_height(data, copied_by_row=by_row and not as_they_are))
    features = np.empty((0 if as_they_are else height, len(centre) - 1), order=order)
    shift = centre[None, :-1]
    if by_row and height < len(data):  # one long subtraction beats many short ones
        shift = np.tile(shift, (len(features), 1))
    labels = np.ones((2, height))
    for top in range(0, len(data), height):
        rows = min(height, len(data) - top)
        np.subtract(label[top : top + rows, 0], centre[-1:], out=labels[0, :rows])
        if as_they_are:
            yield parts[0][top : top + rows], labels[:, :rows]
            continue
        for j, part in enumerate(parts):  # one wide part, or a part for each column
            here = np.s_[:rows, j : j + part.shape[1]]
            np.subtract(part[top : top + rows], shift[here], features[here], order=order)
        yield features[:rows], labels[:, :rows]


def block_height(data: Columns, copied_by_row: bool) -> int:
    """Each block costs a few calls for each part, so tall blocks are best, with two exceptions."""
    if len(data.parts) == 2 and 8 < len(data.names) <= 40:
        return 1000  # NumPy would share a taller product between cores, which is slower here
    return 2000 if copied_by_row else 16_000  # a copy by row has to fit in the cache


def can_be_multiplied(data: Columns) -> bool:
    """Are the features one array that NumPy's fast products can read where it lies?"""
    features = data.parts[0]
    return len(data.parts) == 2 and features.dtype == float and 8 in features.strides


def choose_centre(data: Columns, careful: bool) -> Array:
    """What to subtract from each row: subtracting large squares afterwards loses digits."""
    sample = np.sort(data.rows(slice(None, None, len(data) // 64 + 1)), axis=0)
    centre = sample[len(sample) // 2]
    if careful or len(data) * len(centre) < WORTH_SKIPPING or not can_be_multiplied(data):
        return centre
    if (centre**2 < MOST_LOST * sample.var(axis=0))[:-1].all():
        centre[:-1] = 0
    return centre


def moments(data: Columns, centre: Array) -> tuple[Array, Array]:
    """The mean of each column, and the covariance of each pair (dividing by n)."""
    d = len(centre) - 1
    sums = np.zeros((d + 2, d + 1))  # of products: each feature, the label and 1, by each column
    for x, (y, ones) in blocks(data, centre):
        sums[:d, :d] += x.T @ x
        sums[d, :d] += y @ x
        sums[d, d] += y @ y
        sums[-1, :d] += ones @ x
        sums[-1, d] += ones @ y
    sums[:d, d] = sums[d, :d]
    products, offset = sums[:-1] / len(data), sums[-1] / len(data)
    if not np.isfinite(products).all():
        data.require_finite()
        name = data.names[np.argmin(np.isfinite(products.diagonal()))]
        raise ValueError(f"The values of {name!r} are too large to square. Use larger units.")
    return centre + offset, products - offset[:, None] * offset


def duplicates(names: list[str], correlation: Array, least: float) -> ValueError:
    """The error for columns whose valley has almost no curvature in some direction."""
    curvatures, directions = np.linalg.eigh(correlation)
    flat = curvatures <= max(least * curvatures[-1], curvatures[0])
    share = abs(directions[:, flat]).max(axis=1)
    culprits = [repr(names[j]) for j in np.flatnonzero(share > 1e-3 * share.max())]
    if len(culprits) > 10:
        culprits[10:] = [f"and {len(culprits) - 10} more"]
    return ValueError(
        f"The columns {', '.join(culprits)} duplicate each other, or very nearly: one can "
        "be worked out from the rest (they are collinear), so their slopes are not unique. "
        "Leave one of them out."
    )


class Summary:
    """Means, spreads and correlations, in the data's own units. The label comes last."""

    @quietly
    def __init__(self, data: Columns, least_curvature: float = 1e-13) -> None:
        self.data, self.n, self.features = data, len(data), data.names[:-1]
        self.measure(careful=False)
        if self.lost > 2 * MOST_LOST or (self.lost > 100 and self.lost * self.condition > 1e10):
            self.measure(careful=True)
        if self.condition > 1 / least_curvature:
            raise duplicates(self.features, self.correlation, least_curvature)
        # The gradient is known at one set of slopes, the anchor, and changes steadily from there.
        self.anchor, self.pull = np.zeros(len(self.features)), self.covariance[:-1, -1]
        # A formula for the minimum lets a verdict say how far off a run is.
        self.slopes = self.solve(self.pull)
        self.lowest = self.covariance[-1, -1] - self.slopes @ self.pull
        nearly_perfect = self.lowest < 1e-8 * max(self.lost, 100) * self.covariance[-1, -1]
        if nearly_perfect or self.lost * self.condition > 1e5:
            self.sharpen()

    def measure(self, careful: bool) -> None:
        self.centre = choose_centre(self.data, careful)
        self.mean, self.covariance = moments(self.data, self.centre)
        self.spread = np.sqrt(np.maximum(self.covariance.diagonal(), 0))
        spread = self.spread[:-1]
        if (constant := spread <= 2e-16 * abs(self.mean[:-1])).any():
            name, column = list(self.data)[np.argmax(constant)]
            if 0 < abs(column).max() < 1e-140:
                raise ValueError(f"The values of {name!r} are too small to square. Rescale them.")
            raise constant_feature(name)
        self.lost = 1 + np.max(((self.mean - self.centre)[:-1] / spread) ** 2)
        self.correlation = self.covariance[:-1, :-1] / spread / spread[:, None]
        flattest, steepest = np.linalg.eigvalsh(self.correlation)[[0, -1]]
        self.condition = steepest / flattest if flattest > 0 else np.inf

    def solve(self, pull: Array) -> Array:
        spread = self.spread[:-1]
        return np.linalg.solve(self.correlation, pull / spread) / spread

    def sharpen(self) -> None:
        """Near a perfect fit, or in a thin valley, the sums cancel: measure the residuals."""
        offset = self.mean - self.centre
        intercept = offset[-1] - offset[:-1] @ self.slopes
        pull, total, squares, n = np.zeros_like(self.slopes), 0.0, 0.0, self.n
        for x, (y, ones) in blocks(self.data, self.centre):
            residuals = y - x @ self.slopes
            residuals -= intercept
            pull += residuals @ x
            total, squares = total + residuals @ ones, squares + residuals @ residuals
        self.anchor, self.pull = self.slopes, (pull - total * offset[:-1]) / n
        correction = self.solve(self.pull)
        self.slopes = self.anchor + correction
        self.lowest = max(squares / n - (total / n) ** 2 - correction @ self.pull, 0)
