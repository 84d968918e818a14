"""Pictures of a line's cost, over its slope and intercept."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..descent import Array
from ..plots import (
    INK,
    ORANGE,
    PURPLE,
    Axis,
    Panel,
    Picture,
    Shape,
    around,
    bands,
    cost_map,
    grid,
    key,
    line_through,
    mesh,
    one_feature,
    path_on,
    stars_at,
    window,
)
from ..training import MSE, Summary, listing, number
from .framing import in_3d


def line_cost(x: Any, y: Any) -> MSE:
    return MSE(Summary(one_feature(x, y)), standardize=False)


def line_map(mse: MSE, limits: Array, title: str = "") -> Panel:
    costs = mse.cost(grid(limits))
    return cost_map(["slope", "intercept"], limits, costs, [mse.bowl.bottom], title)


def bowl(x: Any, y: Any) -> Picture:
    """The cost of every line, as a surface and as a map of that surface."""
    mse = line_cost(x, y)
    best = mse.bowl.bottom
    limits = around(best, abs(best).max() or 1)
    flat = [
        *bands(mse.cost(grid(limits)), limits),
        line_through(mesh(grid(limits, 17)), INK, 0.7, opacity=0.3),
        stars_at(best[None], INK, 22),
    ]
    lifted = [replace(m, points=np.column_stack([m.points, mse.cost(m.points)])) for m in flat]
    alt = (
        "The cost over slope and intercept, as a long valley in three dimensions and as a contour "
        f"map of nested ovals. A star marks the minimum, at {listing(best, 3)}."
    )
    return Picture([in_3d(lifted, ["slope", "intercept", "cost"], 20), line_map(mse, limits)], alt)


def square_maps(lines: dict[str, tuple[MSE, Any]]) -> Picture:
    """A map for each named cost and path of [slope, intercept] rows. The path may be None."""
    ends = [path[k] for _, path in lines.values() if path is not None for k in (0, -1)]
    panels, alt = [], "Contour maps of the cost."
    for name, (mse, path) in lines.items():
        best, limits = mse.bowl.bottom, window(mse, *np.array(ends))
        middle = limits.mean(axis=1) if ends else best
        panels.append(
            panel := line_map(mse, around(middle, np.ptp(limits, axis=1).max() / 2), name)
        )
        stretch = np.sqrt(mse.bowl.curvatures[0] / mse.bowl.curvatures[-1])
        shape = f"{number(stretch, 2)} times as long as they are wide" if stretch > 1.1 else "round"
        alt += f" In '{name}' the contours are {shape}."
        if ends:
            panel.fixed += [key("path"), *path_on(panel, np.array(path), len(path) - 1)]
            alt += f" A path goes from {listing(path[0], 3)} to {listing(path[-1], 3)};"
            alt += f" the minimum is at {listing(best, 3)}."
    return Picture(panels, alt)


def maps(tables: dict[str, tuple[Any, Any]], path: Any = None) -> Picture:
    """A cost map for each named (x, y), with a path of [slope, intercept] rows if given."""
    return square_maps({name: (line_cost(*table), path) for name, table in tables.items()})


def paths(x: Any, y: Any, runs: dict[str, Any]) -> Picture:
    """One cost map, drawn once for each named path."""
    return square_maps({name: (line_cost(x, y), path) for name, path in runs.items()})


def valley(x: Any, y: Any) -> Picture:
    """The steepest and flattest directions on the map, and the cost along each."""
    mse = line_cost(x, y)
    best, (steepest, flattest) = mse.bowl.bottom, mse.bowl.curvatures
    reach = 0.7 * (abs(best).max() or 1)
    left = line_map(mse, around(best, 1.2 * reach))
    across = Axis("distance from minimum", -1.1 * reach, 1.1 * reach)
    right = Panel("", across, Axis("cost", 0, mse.lowest + 5 * flattest * reach**2))
    distances = np.linspace(-reach, reach, 101)
    cuts = [
        key(f"across: L = {number(steepest)}", Shape.LINE, ORANGE),
        key(f"along: μ = {number(flattest, 2)}", Shape.DASHES, PURPLE),
    ]
    for direction, cut in zip(mse.bowl.directions, cuts, strict=True):
        points = best + np.outer(distances, direction)
        left.fixed.append(replace(cut, points=points))
        right.fixed.append(replace(cut, points=np.column_stack([distances, mse.cost(points)])))
    alt = (
        "A map of the cost, with one line across the valley and one along it, and the cost on "
        f"each line. Across is a narrow parabola, with curvature L = {number(steepest)}; along "
        f"is a wide one, with μ = {number(flattest, 2)}. Their ratio is "
        f"{number(steepest / flattest, 2)}."
    )
    return Picture([left, right], alt)
