"""The still pictures of the lessons. Each one writes its own alt text from what it draws."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..models import with_ones
from ..training.inputs import Array, columns, features_and_label
from ..training.mse import MSE, Summary
from ..training.rounding import listing, number
from .backdrops import (
    around,
    dots,
    grid,
    line_map,
    logarithmic,
    name_axes,
    padded,
    step_axis,
    thin,
    window,
)
from .style import BLUE, COLOURS, DASHES, GREY, INK, ORANGE, Picture, axis_name, new_figure, styled


def extent(values: Array) -> str:
    return f"{number(np.nanmin(values))} to {number(np.nanmax(values))}"


def series(ax: Axes, k: int, name: str, x: Any, y: Any) -> str:
    """Draw the k-th line of a picture, and return words for it."""
    ax.plot(x, y, DASHES[k % 4], color=COLOURS[k % 6], gid=name)
    first, last = (number(round(value, 9)) for value in (y[0], y[-1]))
    return f" The line '{name}' goes from {first} to {last}."


@styled()
def scatter(
    x: Any,
    y: Any,
    lines: dict[str, Any] | None = None,
    *,
    residuals: bool = False,
    groups: Any = None,
    reach: float | None = None,
) -> Picture:
    """The data. Each of `lines` is [slope, intercept] or a function, drawn as far as `reach`."""
    data = features_and_label(x, y)
    (x_name, x), (y_name, y) = data
    data.require_finite()
    figure = new_figure(7, 3.8)
    ax = figure.subplots()
    dots(ax, x, y, groups)
    alt = f"Scatter plot of {y_name} ({extent(y)}) against {x_name} ({extent(x)})."
    if groups is not None:
        names = np.asarray(groups).astype(str)
        for name in np.unique(names):
            middle = ", ".join(number(np.median(v[names == name])) for v in (x, y))
            alt += f" {name} lies around ({middle})."
    ends = [x.min(), x.max(), x.max() if reach is None else reach]
    along = np.linspace(min(ends), max(ends), 200)
    for k, (name, line) in enumerate((lines or {}).items()):
        predict: Callable = line if callable(line) else np.poly1d(line)
        alt += series(ax, k, name, along, predict(along))
        if residuals and k == 0:
            ax.vlines(x, y, predict(x), colors=BLUE, lw=1.2, zorder=1)
            ax.plot([], [], color=BLUE, lw=1.2, gid="residuals")
            alt += " A vertical stick joins each point to it."
    name_axes(ax, x_name, y_name)
    return Picture.of(figure, alt)


def clusters(x: Any, y: Any, count: int) -> Picture:
    """The data in groups that k-means finds without any labels."""
    from scipy.cluster.vq import kmeans2, whiten  # slow to import, and used only here

    points = whiten(features_and_label(x, y).rows())
    seeds = np.quantile(points, np.linspace(0.1, 0.9, count), axis=0)
    return scatter(x, y, groups=[f"group {k + 1}" for k in kmeans2(points, seeds, iter=50)[1]])


@styled()
def curves(x: Any, lines: dict[str, Any], *, axes: tuple[str, str], log: str = "") -> Picture:
    """Named lists of heights against x. `log` is "x", "y" or "xy"."""
    figure = new_figure(7, 3.8)
    ax = figure.subplots()
    alt = f"Graph of {axes[1]} against {axes[0]} ({extent(np.asarray(x))})."
    for k, (name, heights) in enumerate(lines.items()):
        heights = np.asarray(heights)
        alt += series(ax, k, name, x, heights)
        if 0 < heights.argmin() < len(heights) - 1 and heights.min() < heights[-1] - 1e-6:
            alt += f" It is lowest at {number(np.asarray(x)[heights.argmin()])}."
    for which in log:
        ax.set(**{f"{which}scale": "log"})
        logarithmic(ax, which)
    name_axes(ax, *axes)
    return Picture.of(figure, alt)


@styled()
def costs(histories: dict[str, Any], lowest: float | None = None) -> Picture:
    """Named lists of costs against the step, with both axes logarithmic."""
    figure = new_figure(7, 3.8)
    ax = figure.subplots()
    alt = "Cost against step, on logarithmic axes."
    for k, (name, history) in enumerate(histories.items()):
        alt += series(ax, k, name, np.arange(len(history)), np.asarray(history))
    if lowest is not None:
        ax.axhline(lowest, color=GREY, ls=":", gid="lowest cost")
        alt += f" The lowest possible cost is {number(lowest)}."
    step_axis(ax, max(map(len, histories.values())) - 1)
    ax.set_yscale("log")
    logarithmic(ax, "y")
    name_axes(ax, "step", "cost")
    return Picture.of(figure, alt)


def line_cost(x: Any, y: Any) -> MSE:
    data = features_and_label(x, y)
    if len(data.names) > 2:
        raise ValueError("A map has room for one slope and the intercept. Give one feature.")
    return MSE(Summary(data), standardize=False)


def axes_3d(figure: Any, place: int, names: list[str]) -> Any:
    ax = figure.add_subplot(place, projection="3d", computed_zorder=False)
    ax.set(xlabel=axis_name(names[0]), ylabel=axis_name(names[1]), zlabel=axis_name(names[2]))
    ax.locator_params(nbins=4)
    ax.xaxis.labelpad = ax.yaxis.labelpad = ax.zaxis.labelpad = 9
    ax.set_box_aspect(None, zoom=0.92)
    return ax


@styled()
def bowl(x: Any, y: Any) -> Picture:
    """The cost of every line, as a surface and as a map of that surface."""
    mse, figure = line_cost(x, y), new_figure(9, 4.3)
    best = mse.bowl.bottom
    reach = 1.5 * (np.abs(best).max() or 1)
    # Rings round the minimum, so that the surface ends in a level rim.
    radius, angle = np.meshgrid(np.linspace(0, 1, 11), np.linspace(0, 2 * np.pi, 37))
    circles = radius[..., None] * np.stack([np.cos(angle), np.sin(angle)], axis=-1)
    stretch = np.sqrt(mse.bowl.curvatures[-1] / mse.bowl.curvatures)
    points = best + (reach * stretch * circles) @ mse.bowl.directions
    ax = axes_3d(figure, 121, ["slope", "intercept", "cost"])
    ax.plot_surface(
        *points.T, mse.cost(points).T, color="0.9", ec="0.45", lw=0.4, alpha=0.6, shade=False
    )
    ax.plot(*best, mse.lowest, "*", color=BLUE, ms=17, mec="white", zorder=5)
    ax.view_init(28, -58)
    line_map(figure.add_subplot(122), mse, around(best, reach))
    alt = (
        "The cost over slope and intercept, as a long bowl in three dimensions and as a contour "
        f"map of nested ovals. A star marks the minimum, at {listing(best, 3)}."
    )
    return Picture.of(figure, alt)


@styled()
def maps(tables: dict[str, tuple[Any, Any]], path: Any = None) -> Picture:
    """A cost map for each named (x, y), with a path of [slope, intercept] rows if given."""
    figure = new_figure(max(3 * len(tables), 4.6), 3.7 if len(tables) > 1 else 4.4)
    alt = "Contour maps of the cost."
    for ax, (name, (x, y)) in zip(
        figure.subplots(1, len(tables), squeeze=False)[0], tables.items(), strict=True
    ):
        mse = line_cost(x, y)
        ends: Any = [] if path is None else np.asarray(path, dtype=float)[[0, -1]]
        limits = window(mse, *ends)
        middle = mse.bowl.bottom if path is None else limits.mean(axis=1)
        line_map(ax, mse, around(middle, np.ptp(limits, axis=1).max() / 2))
        ax.set_title(name)
        stretch = np.sqrt(mse.bowl.curvatures.max() / mse.bowl.curvatures.min())
        shape = f"{number(stretch, 2)} times as long as they are wide" if stretch > 1.1 else "round"
        alt += f" In '{name}' the contours are {shape}."
        if path is not None:
            ax.plot(
                *np.transpose(path), "o-", color=ORANGE, lw=0.8, ms=9, markevery=[-1], gid="path"
            )
            ax.plot(*ends[0], "o", color=INK, ms=9, gid="start")
            alt += f" A path goes from {listing(ends[0], 3)} to {listing(ends[1], 3)};"
            alt += f" the minimum is at {listing(mse.bowl.bottom, 3)}."
    return Picture.of(figure, alt)


@styled()
def residuals(predictions: Any, y: Any) -> Picture:
    """Predicted against actual, and what is left over against predicted."""
    data = features_and_label(predictions, y)
    (_, predicted), (name, actual) = data
    figure = new_figure(9, 3.8)
    left, right = figure.subplots(1, 2)
    dots(left, actual, predicted)
    left.plot(padded(actual), padded(actual), "--", color=BLUE, lw=2, gid="perfect prediction")
    name_axes(left, f"actual {name}", "predicted")
    dots(right, predicted, actual - predicted)
    right.axhline(0, ls="--", color=BLUE, lw=2)
    name_axes(right, "predicted", "residual")
    alt = (
        f"Predicted against actual {name}, and the residuals against the predictions. "
        f"The residuals run from {extent((actual - predicted).round(9))}."
    )
    return Picture.of(figure, alt)


@styled()
def fit(X: Any, y: Any, start: Any, fitted: Any) -> Picture:
    """The data with two sets of weights: as lines, as planes or, past that, as residuals."""
    data = features_and_label(X, y)
    if len(data.names) == 2:
        return scatter(X, y, {"fitted": fitted, "start": start})
    if len(data.names) > 3:
        return residuals(with_ones(columns(X, "x").rows()) @ fitted, y)
    figure, rows = new_figure(7, 4.8), data.rows(thin(len(data), 2000))
    ax = axes_3d(figure, 111, data.names)
    corners = grid(np.array([padded(rows[:, 0]), padded(rows[:, 1])]), 7)
    for name, weights, k in ("start", start, 1), ("fitted", fitted, 0):
        heights = corners @ np.asarray(weights)[:2] + np.asarray(weights)[2]
        look = {"color": COLOURS[k], "ls": DASHES[k]}
        ax.plot_wireframe(*corners.T, heights.T, lw=1.2, **look)
        ax.plot([], [], [], gid=name, **look)
    ax.plot(*rows.T, "o", color=GREY, ms=3.5, mew=0, alpha=0.8)
    ax.view_init(18, -125)
    alt = (
        f"{data.names[2]} over {data.names[0]} and {data.names[1]} in three dimensions, with a "
        f"starting plane, weights {listing(start, 3)}, and a fitted one, {listing(fitted, 3)}."
    )
    return Picture.of(figure, alt)
