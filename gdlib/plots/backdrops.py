"""Axes that both the labs and the still pictures use: data, cost map and step axes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from ..training.inputs import Array
from ..training.mse import MSE
from ..training.rounding import number
from .style import BLUE, COLOURS, GREY, axis_name


def thin(n: int, most: int) -> Array:
    """Row numbers of a fair sample: more dots than this only hide each other."""
    return np.sort(np.random.default_rng(0).choice(n, min(n, most), replace=False))


def padded(values: Any, by: float = 0.08) -> tuple[float, float]:
    low, high = np.min(values), np.max(values)
    margin = by * (high - low if high - low > 1e-12 * abs(high) else abs(high) or 1)
    return low - margin, high + margin


def name_axes(ax: Axes, x: str, y: str) -> None:
    ax.set(xlabel=axis_name(x), ylabel=axis_name(y))
    for axis in ax.xaxis, ax.yaxis:
        if axis.get_scale() == "linear":
            axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], min_n_ticks=3))


def dots(ax: Axes, x: Array, y: Array, groups: Any = None) -> None:
    """The data, in grey or by group. A large table is thinned, but keeps its extremes."""
    rows = np.union1d(thin(len(x), 2000), [x.argmin(), x.argmax(), y.argmin(), y.argmax()])
    look: Any = {"ms": 6 if len(x) < 100 else 4, "alpha": 0.8 if len(x) < 500 else 0.5, "mew": 0}
    if groups is None:
        ax.plot(x[rows], y[rows], "o", color=GREY, **look)
        return
    groups = np.asarray(groups).astype(str)
    for k, group in enumerate(np.unique(groups)):
        some = rows[groups[rows] == group]
        colour = COLOURS[[1, 4, 0, 2, 3, 5][k % 6]]
        ax.plot(x[some], y[some], "o^sDvP"[k % 6], color=colour, gid=group, **look | {"ms": 5.5})


def logarithmic(ax: Axes, which: str) -> None:
    """A log scale with plain numbers. Set the limits first."""
    ax.set(**{f"{which}scale": "log"})
    axis = getattr(ax, f"{which}axis")
    low, high = axis.get_view_interval()
    powers = 10.0 ** np.arange(np.floor(np.log10(low)), np.log10(high))
    ticks = np.outer(powers, [1, 2, 5] if high < 100 * low else [1]).ravel()
    if high < 4 * low:
        ticks = np.asarray(MaxNLocator(4).tick_values(low, high))
    ticks = ticks[ticks >= low]
    axis.set(
        major_locator=FixedLocator(ticks[:: len(ticks) // 7 + 1].tolist()),
        minor_locator=NullLocator(),
    )
    axis.set_major_formatter(
        FuncFormatter(lambda value, _: number(value).replace(",000,000", " million"))
    )


def step_axis(ax: Axes, steps: int) -> None:
    """Logarithmic from step 1 on, with room at the left for step 0."""
    ax.set_xscale("symlog", linthresh=1, linscale=0.4)
    ticks = [0, *(10**k for k in range(len(str(steps))))]
    ticks = ticks if len(ticks) < 6 else ticks[:1] + ticks[2::2]
    ax.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    ax.set_xlim(-0.15, 1.2 * max(steps, 1))
    ax.xaxis.set_minor_locator(NullLocator())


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


def cost_map(ax: Axes, points: Array, rise: Array, best: Array, names: Any) -> None:
    """Contours of how far the cost rises above its minimum: darker is higher."""
    levels = np.append(0, rise.max() * 3.0 ** np.arange(-7, 1))
    shades = [str(shade) for shade in np.linspace(1, 0.76, 8)]
    x, y = points[..., 0], points[..., 1]
    ax.contourf(x, y, rise.clip(0), levels, colors=shades)
    ax.contour(x, y, rise, levels[1:-1], colors="0.55", linewidths=0.7)
    ax.plot(*best, "*", color=BLUE, ms=21, mec="white", gid="minimum")
    ax.set(xlim=(x.min(), x.max()), ylim=(y.min(), y.max()), box_aspect=1)
    name_axes(ax, *names)


def line_map(ax: Axes, mse: MSE, limits: Array) -> None:
    points = grid(limits)
    cost_map(ax, points, mse.cost(points) - mse.lowest, mse.bowl.bottom, ["slope", "intercept"])
