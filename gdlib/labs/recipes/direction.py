"""The lab where one short step is turned round a point, to find the steepest way down."""

from typing import Any

import numpy as np

from ...descent import Array
from ...pictures.cost_maps import line_cost, line_map
from ...plots import (
    GREY,
    INK,
    ORANGE,
    PURPLE,
    Labelled,
    Mark,
    Marks,
    Panel,
    Shape,
    around,
    dashes_through,
    dots_at,
    key,
    line_through,
    window,
)
from ...training import Run, listing, number, starting_weights
from .. import Lab, Scene, values_of, weight_slider, whole_slider
from ..panels import level_line

DEGREES = np.arange(361)
WAYS = np.column_stack([np.cos(np.radians(DEGREES)), np.sin(np.radians(DEGREES))])
CLOSE = 3  # degrees: a finger on a phone's slider can get this near
ARROW = np.array([[0, 0], [1, 0], [0.8, 0.1], [1, 0], [0.8, -0.1]])  # along it, and across it


def direction_lab(x: Any, y: Any, *, at: Any = (0, 0)) -> Lab:
    """Turn a step round the point `at` (slope, intercept), and see how the cost changes."""
    mse, first = line_cost(x, y), starting_weights(at, 2)
    limits = window(mse, first)
    width = np.ptp(limits, axis=1).max()
    limits = around(limits.mean(axis=1), width / 2)  # one scale, so a right angle looks like one
    length = 10 ** np.floor(np.log10(width / 1000))  # so short that the bowl's curve is not felt
    sliders = list(map(weight_slider, ["slope", "intercept"], first, limits))
    uphill = 90 * round(bearing(mse.gradient(first)) / 90)  # well away from the answer
    direction = whole_slider("direction", uphill, DEGREES)

    def changes(point: Array) -> Array:
        return mse.cost(point + length * WAYS) - mse.cost(point)

    def solve() -> Run:
        point = values_of(sliders)
        verdict = verdict_on(changes(point), mse.gradient(point), direction.value)
        status = "converged" if verdict.startswith("Steepest") else "unfinished"
        return Run(point[None], mse.cost(point[None]), status, verdict)

    def arrow(point: Array, way: Array, colour: str) -> Mark:
        (a, b), size = way, width / 6 / np.hypot(*way)
        return line_through(point + size * ARROW @ [[a, b], [-b, a]], colour, 3, rim=True)

    def paint_map(run: Run, step: int) -> Marks:
        point, bowl = run.weights, mse.bowl
        radii = np.sqrt(2 * (mse.cost(point) - mse.lowest) / bowl.curvatures)
        marks: Marks = [dashes_through(bowl.bottom + radii * WAYS @ bowl.directions, INK, 1.5)]
        if run.status == "converged":
            marks.append(arrow(point, mse.gradient(point), PURPLE))
        marks.append(arrow(point, WAYS[direction.value], ORANGE))
        return [*marks, dots_at(point, INK, 9, rim=True)]

    def paint_changes(run: Run, step: int) -> Marks:
        """The curve is drawn only as far as the reader has turned, until the best is found."""
        change = changes(run.weights)
        curve = np.column_stack([DEGREES, change / abs(change).max()])
        low, high = (0, 360) if run.status == "converged" else sorted([uphill, direction.value])
        seen = curve[low : high + 1 : 3]
        return [line_through(seen), dots_at(curve[direction.value], size=11, rim=True)]

    def numbers(run: Run, step: int) -> list[str]:
        change = changes(run.weights)[direction.value]
        move = listing(length * WAYS[direction.value], 2)
        return [f"direction {direction.value}°", f"step {move}", f"change in cost {number(change)}"]

    the_map = line_map(mse, limits, "cost map")
    the_map.paint, the_map.drags = paint_map, sliders
    the_map.fixed += [key("your step, magnified"), key("contour", Shape.DASHES, INK, 1.5)]
    turn = Labelled("direction", -8, 368, {k: f"{k}°" for k in range(0, 361, 90)})
    change = Labelled("change in cost", -1.3, 1.3, {-1: "falls", 0: "0", 1: "rises"})
    zero = level_line(turn, 0, "", GREY)
    panels = [the_map, Panel("what each direction does", turn, change, [zero], paint_changes)]
    alt = "A lab with two panels: a step on a map of the cost, and the change in cost by direction."
    return Lab(lambda: Scene(panels, solve, numbers, alt, sliders), extras=[direction])


def bearing(way: Array) -> int:
    """In degrees: 0 is along the slope's axis, and 90 along the intercept's."""
    return round(np.degrees(np.arctan2(way[1], way[0]))) % 360


def verdict_on(changes: Array, gradient: Array, direction: int) -> str:
    if changes.min() >= 0:
        return "At the minimum. A step in any direction raises the cost. Move the point."
    best = bearing(-gradient)
    off = abs((direction - best + 180) % 360 - 180)
    if off <= CLOSE:
        return (
            f"Steepest descent. The cost falls fastest at {best}°: against the gradient (the "
            "purple arrow), at a right angle to the contour."
        )
    if abs(off - 90) <= CLOSE:
        return "Level. This step runs along the contour, so the cost hardly changes."
    if changes[direction] < 0:
        return "Downhill. The cost falls, but it falls faster in another direction."
    return "Uphill. The cost rises. Turn the step."
