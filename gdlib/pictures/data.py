"""Pictures of the rows of a table, and of a model's fit to them."""

from typing import Any

import numpy as np

from ..models import Array, with_ones
from ..plots import (
    BLUE,
    COLOURS,
    GREY,
    Labelled,
    Mark,
    Panel,
    Picture,
    class_dots,
    dashes_through,
    data_dots,
    dots_at,
    grid,
    line_through,
    mesh,
    one_feature,
    padded,
    sticks,
    thin,
)
from ..training import Columns, features_and_classes, fitting, listing, number, paired
from .framing import framed, in_3d
from .graphs import DASHES, extent, series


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
    data = one_feature(x, y)
    xs, ys = data.rows().T
    across = side_by_side(xs) if residuals else xs
    marks = [data_dots(across, ys)]
    alt = f"Scatter plot of {data.names[1]} ({extent(ys)}) against {data.names[0]} ({extent(xs)})."
    if groups is not None:
        grouped, kinds = features_and_classes(x, groups)
        marks = []
        for k, kind in enumerate(kinds):
            rows = grouped.rows()[:, -1] == k
            marks.append(class_dots(np.column_stack([across, ys])[rows], k, name=kind))
            middle = ", ".join(map(number, np.median(data.rows(rows), axis=0)))
            alt += f" {kind} lies around ({middle})."
    span = np.append(across, xs[0] if reach is None else reach)
    along = np.linspace(span.min(), span.max(), 200)
    models = {name: f if callable(f) else np.poly1d(f) for name, f in (lines or {}).items()}
    curves, words = series({name: (along, predict(along)) for name, predict in models.items()})
    if residuals and models:
        ends = np.column_stack([across, ys, next(iter(models.values()))(xs)])[thin(len(xs), 2000)]
        points = sticks(ends[:, :2], ends[:, ::2])
        marks.insert(0, line_through(points, BLUE, 1.5, "residuals"))
        words += " A vertical stick joins each point to the first line."
    return Picture([framed(marks + curves, data.names)], alt + words)


def side_by_side(x: Array) -> Array:
    """Move equal values a little apart, so that each one's residual shows."""
    order, ranked = x.argsort(), np.sort(x)
    middle = (ranked.searchsorted(x) + ranked.searchsorted(x, "right") - 1) / 2
    aside = order.argsort() - middle  # how far each is from the middle of its equals
    gap = np.diff(np.unique(x)).min(initial=np.ptp(x) or 1)
    return x + 0.25 * gap * aside / (aside.max() + 0.5)


def clusters(x: Any, y: Any, count: int) -> Picture:
    """The data in groups that k-means finds without any labels."""
    points = one_feature(x, y).rows()
    points = points / points.std(axis=0).clip(1e-300)
    centres = np.quantile(points, np.linspace(0.1, 0.9, count), axis=0)
    for _ in range(50):
        nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
        centres = np.array([points[nearest == k].mean(axis=0) for k in np.unique(nearest)])
    return scatter(x, y, groups=[f"group {k + 1}" for k in nearest])


def residuals(predictions: Any, y: Any) -> Picture:
    """Predicted against actual, and what is left over against predicted."""
    data = one_feature(predictions, y)
    name, (predicted, actual) = data.names[1], data.rows().T
    diagonal = dashes_through(np.outer(padded(actual), [1, 1]), BLUE, name="perfect prediction")
    zero = dashes_through(np.outer(padded(predicted), [1, 0]), BLUE)
    panels = [
        framed([data_dots(actual, predicted), diagonal], [f"actual {name}", "predicted"]),
        framed([data_dots(predicted, actual - predicted), zero], ["predicted", "residual"]),
    ]
    alt = (
        f"Predicted against actual {name}, and the residuals against the predictions. "
        f"The residuals run from {extent((actual - predicted).round(9))}."
    )
    return Picture(panels, alt)


def planes_panel(data: Columns, planes: dict[str, Any]) -> Panel:
    rows = data.rows(thin(len(data), 2000))
    floor = mesh(grid([padded(rows[:, 0]), padded(rows[:, 1])], 7))
    marks = [dots_at(rows, GREY, 4.5, opacity=0.8)]
    for k, (name, weights) in enumerate(planes.items()):
        points = np.column_stack([floor, with_ones(floor) @ weights])
        marks.append(Mark(DASHES[k], points, COLOURS[k], 1.5, name))
    return in_3d(marks, data.names, turn=50)


def plane(X: Any, y: Any) -> Picture:
    """The best plane through two features and a label, seen from above and from its edge."""
    data = paired(X, y)
    if len(data.names) != 3:
        raise ValueError("A plane needs exactly two features. Give two columns, as X.")
    model, actual = fitting.fit(X, y), data.rows()[:, 2]
    weights, predicted = np.append(model.slopes, model.intercept), np.asarray(model.predict(X))
    # Seen along its level lines, the whole plane is one line.
    line = line_through(np.outer(padded(predicted), [1, 1]), size=3)
    edge = framed([data_dots(predicted, actual), line], ["", data.names[2]])
    edge.x = Labelled("the plane, seen from its edge", edge.x.low, edge.x.high)
    alt = (
        f"{data.names[2]} over {data.names[0]} and {data.names[1]}, with the best plane, weights "
        f"{listing(weights, 3)}. From its edge, the dots lie {extent(actual - predicted)} from it."
    )
    return Picture([planes_panel(data, {"the best plane": weights}), edge], alt)


def fit(X: Any, y: Any, start: Any, fitted: Any) -> Picture:
    """The data with two sets of weights: as lines, as planes or, past that, as residuals."""
    data = paired(X, y)
    if len(data.names) == 2:
        return scatter(X, y, {"fitted": fitted, "start": start})
    if len(data.names) > 3:
        return residuals(with_ones(data.rows()[:, :-1]) @ fitted, y)
    alt = (
        f"{data.names[2]} over {data.names[0]} and {data.names[1]} in three dimensions, with a "
        f"starting plane, weights {listing(start, 3)}, and a fitted one, {listing(fitted, 3)}."
    )
    return Picture([planes_panel(data, {"fitted": fitted, "start": start})], alt)
