"""What a picture takes in: which rows, which weights and which heights. NumPy alone."""

from typing import Any

import numpy as np

from ..training.inputs import Array
from ..training.mse import MSE
from .colours import COST_SCALE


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


def grid(limits: Array, size: int = 120) -> Array:
    return np.stack(np.meshgrid(*(np.linspace(low, high, size) for low, high in limits)), axis=-1)


def shown_rows(x: Array, y: Array, most: int = 2000) -> Array:
    """A large table is thinned, but keeps its extremes."""
    return np.union1d(thin(len(x), most), [x.argmin(), x.argmax(), y.argmin(), y.argmax()])


def shades(costs: Array) -> Array:
    """Each cost's place on the colour scale: shade k runs from k to k + 1. No cost gives NaN."""
    costs = np.where(np.isfinite(costs), costs, np.nan)
    low, middle, high = np.nanquantile(costs, [0, 0.5, 0.98])
    if middle - low > 50 * (middle - np.nanquantile(costs, 0.002)) > 0:
        low = np.nanquantile(costs, 0.002)  # a bottomless pit would take the whole scale
    rise = (costs - low).clip(0) / (high - low or 1)
    # Steep walls would leave one shade for the whole valley, so bend the scale until half of
    # the ground is in its lower half. A plateau is left alone, and looks as flat as it is.
    power = np.clip(-np.log2(np.nanmedian(rise) + 1e-9), 1, 3)
    return len(COST_SCALE) * rise ** (1 / power)
