"""What a picture takes in: which rows, and which weights."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..descent import Array
from ..training import MSE, Columns, paired
from .colours import CLASS_COLOURS, GREY
from .drawing import Mark, Shape, dots_at

CLASS_SHAPES = [Shape.DOTS, Shape.SQUARES, Shape.DIAMONDS]


def thin(n: int, most: int) -> Array:
    """Row numbers of a fair sample: more dots than this only hide each other."""
    return np.sort(np.random.default_rng(0).choice(n, min(n, most), replace=False))


def padded(values: Any, by: float = 0.08) -> tuple[float, float]:
    low, high = np.min(values), np.max(values)
    margin = by * (high - low if high - low > 1e-12 * abs(high) else abs(high) or 1)
    return low - margin, high + margin


def window(mse: MSE, *points: Array) -> Array:
    """A (low, high) for each weight, holding the points, zero, the minimum and the way there."""
    best, steepest = mse.bowl.bottom, mse.bowl.directions[0]
    # Descent first drops to the valley floor, along the steepest direction.
    floors = [point - steepest * (steepest @ (point - best)) for point in points]
    corners = np.array([0 * best, best, *points, *floors])
    middle, reach = (corners.max(0) + corners.min(0)) / 2, 0.8 * np.ptp(corners, axis=0)
    # A weight that hardly has to move still gets enough room to matter.
    lever = np.sqrt(mse.hessian.diagonal())
    reach = np.maximum(reach, ((reach * lever).max() or lever.max()) / lever / 2)
    if reach.max() <= 10 * reach.min():
        reach[:] = reach.max()  # one scale, so that steps cross contours at right angles
    return around(middle, reach)


def around(middle: Array, reach: Any) -> Array:
    return np.column_stack([middle - reach, middle + reach])


def grid(limits: Any, size: int = 120) -> Array:
    return np.stack(np.meshgrid(*(np.linspace(low, high, size) for low, high in limits)), axis=-1)


def data_dots(x: Array, y: Array, colour: str = GREY, most: int = 2000, **look: Any) -> Mark:
    """A large table is thinned, but keeps its extremes. `look` sets other fields of the mark."""
    rows = np.union1d(thin(len(x), most), [x.argmin(), x.argmax(), y.argmin(), y.argmax()])
    size, opacity = (7, 0.75) if len(x) < 100 else (6, 0.8) if len(x) < 500 else (4, 0.45)
    dots = dots_at(np.column_stack([x, y])[rows], colour, size, opacity=opacity)
    return replace(dots, **look)


def class_dots(points: Array, k: int, **look: Any) -> Mark:
    """The points of class k, in its colour and shape."""
    x, y = points.T
    return data_dots(x, y, CLASS_COLOURS[k % 6], shape=CLASS_SHAPES[k % 3], **look)


def one_feature(x: Any, y: Any) -> Columns:
    data = paired(x, y)
    if len(data.names) > 2:
        raise ValueError("There is room here for one feature only. Give one column, as x.")
    data.require_finite()
    return data
